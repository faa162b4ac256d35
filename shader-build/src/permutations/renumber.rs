//! Gives a finished module other bindings and locations.

use std::collections::HashMap;

use spirv::{Decoration, Op, StorageClass};

/// Pairs of a set and a binding, from old to new.
pub type BindingMoves = HashMap<(u32, u32), (u32, u32)>;
/// Locations, from old to new.
pub type LocationMoves = HashMap<u32, u32>;

const HEADER_WORDS: usize = 5;

/// Rewrites the decorations of `words`, a module of our own.
pub fn renumber(words: &mut [u32], bindings: &BindingMoves, inputs: &LocationMoves, outputs: &LocationMoves) {
    // Where the value of each decoration lies, by its target and kind.
    let mut places = HashMap::new();
    let mut at = HEADER_WORDS;
    while at < words.len() {
        let (opcode, end) = (words[at] & 0xffff, at + (words[at] >> 16) as usize);
        match words[at + 1..end] {
            [target, decoration, _] if opcode == Op::Decorate as u32 => _ = places.insert((target, decoration), at + 3),
            [_, variable, class, ..] if opcode == Op::Variable as u32 => {
                let place = |decoration: Decoration| places.get(&(variable, decoration as u32)).copied();
                if let (Some(set), Some(binding)) = (place(Decoration::DescriptorSet), place(Decoration::Binding))
                    && let Some(&moved) = bindings.get(&(words[set], words[binding]))
                {
                    (words[set], words[binding]) = moved;
                }
                let locations = if class == StorageClass::Input as u32 { inputs } else { outputs };
                if let Some(location) = place(Decoration::Location)
                    && let Some(&moved) = locations.get(&words[location])
                {
                    words[location] = moved;
                }
            }
            _ if opcode == Op::Function as u32 => return,
            _ => {}
        }
        at = end;
    }
}
