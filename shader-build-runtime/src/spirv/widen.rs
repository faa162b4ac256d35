//! Fits a module's textures to layouts that other shaders have widened.
//!
//! wgpu wants a shader to declare a texture exactly as the layout does. A module is compiled alone, and cannot know
//! that another file compares with its texture, or writes one that it only reads.

use std::collections::{HashMap, HashSet};

use super::{HEADER_WORDS, Instruction, Module, code};
use crate::info::{Kind, Usage};

const ID_BOUND: usize = 3;

impl Module {
    /// Declares each texture as the use of all the package's shaders makes it.
    pub(crate) fn widen_textures(&mut self) {
        let (sets, bindings) = (self.decorated(code::DESCRIPTOR_SET), self.decorated(code::BINDING));
        for (set, binding) in
            self.info.sets.iter().flat_map(|set| set.bindings.iter().map(|binding| (set.set, binding)))
        {
            let variable =
                || bindings.iter().find(|&&(id, number)| number == binding.binding && sets.contains(&(id, set)));
            match binding.kind {
                Kind::Texture { .. } if binding.usage.has(Usage::COMPARED) => {
                    variable().map(|&(id, _)| self.make_depth(id))
                }
                Kind::StorageTexture { .. } if binding.usage.has(Usage::READ) && binding.usage.has(Usage::WRITTEN) => {
                    variable().map(|&(id, _)| self.make_writable(id))
                }
                _ => None,
            };
        }
    }

    fn make_writable(&mut self, variable: u32) {
        let read_only = |found: &Instruction<'_>| {
            found.opcode == code::DECORATE && found.operands == [variable, code::NON_WRITABLE]
        };
        let decoration = self.declarations().find(read_only).map(|found| found.at);
        decoration.into_iter().for_each(|at| drop(self.words.drain(at..at + 3)));
    }

    /// The image type that `variable` holds, unless it is a depth image already.
    fn plain_image(&self, variable: u32) -> Option<u32> {
        let mut inner = HashMap::new();
        for Instruction { opcode, operands, .. } in self.declarations() {
            match (opcode, operands) {
                (code::TYPE_IMAGE, &[id, _, _, depth, ..]) if depth != 1 => inner.insert(id, id),
                (code::TYPE_ARRAY | code::TYPE_RUNTIME_ARRAY, &[id, held, ..])
                | (code::TYPE_POINTER, &[id, _, held]) => {
                    inner.get(&held).copied().and_then(|image| inner.insert(id, image))
                }
                (code::VARIABLE, &[ty, id, ..]) if id == variable => return inner.get(&ty).copied(),
                _ => None,
            };
        }
        None
    }

    /// Other variables may share the image type, so it and the types around it get copies. Whatever comes from the
    /// variable then gets those.
    fn make_depth(&mut self, variable: u32) {
        let Some(image) = self.plain_image(variable) else { return };
        let (mut words, mut copies, mut derived) =
            (self.words[..HEADER_WORDS].to_vec(), HashMap::new(), HashSet::from([variable]));
        for Instruction { at, opcode, operands } in self.instructions() {
            let (start, original) = (words.len(), &self.words[at..=at + operands.len()]);
            words.extend(original);
            let change = match (opcode, operands) {
                (code::TYPE_IMAGE, &[id, _, _, _, ..]) if id == image => Some((4, 1)),
                (code::TYPE_SAMPLED_IMAGE | code::TYPE_ARRAY | code::TYPE_RUNTIME_ARRAY, [_, held, ..]) => {
                    copies.get(held).map(|&copy| (2, copy))
                }
                (code::TYPE_POINTER, [_, _, held]) => copies.get(held).map(|&copy| (3, copy)),
                (_, &[ty, result, source, ..])
                    if opcode == code::VARIABLE && result == variable
                        || code::DERIVING.contains(&opcode) && derived.contains(&source) =>
                {
                    derived.insert(result);
                    words[start + 1] = copies.get(&ty).copied().unwrap_or(ty);
                    None
                }
                _ => None,
            };
            if let Some((index, word)) = change {
                let (start, copy) = (words.len(), words[ID_BOUND]);
                words.extend(original);
                (words[ID_BOUND], words[start + 1], words[start + index]) = (copy.wrapping_add(1), copy, word);
                copies.insert(original[1], copy);
            }
        }
        self.words = words;
    }
}
