//! The edits that a module gets between its file and a pipeline.

mod code;
mod link;
#[cfg(feature = "wgpu")]
mod widen;

#[cfg(feature = "wgpu")]
pub(crate) use code::capability;
pub use link::link;

use crate::info::EntryInfo;

const HEADER_WORDS: usize = 5;

/// The SPIR-V of one entry point.
#[derive(Clone, Debug)]
pub struct Module {
    /// The entry point.
    pub info: &'static EntryInfo,
    /// The words, ready for the API.
    pub words: Vec<u32>,
}

struct Instruction<'a> {
    /// The index of its first word.
    at: usize,
    opcode: u32,
    operands: &'a [u32],
}

impl Module {
    /// They end early in a damaged module, which the API then reports.
    fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        let mut next = HEADER_WORDS;
        std::iter::from_fn(move || {
            let (at, first) = (next, *self.words.get(next)?);
            next += (first >> 16) as usize;
            Some(Instruction { at, opcode: first & 0xffff, operands: self.words.get(at + 1..next)? })
        })
    }

    /// The instructions before the first function.
    fn declarations(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.instructions().take_while(|instruction| instruction.opcode != code::FUNCTION)
    }

    /// The ids that have a decoration with one operand, each with that operand.
    fn decorated(&self, decoration: u32) -> Vec<(u32, u32)> {
        let find = |instruction: Instruction<'_>| match (instruction.opcode, instruction.operands) {
            (code::DECORATE, &[id, found, operand]) if found == decoration => Some((id, operand)),
            _ => None,
        };
        self.declarations().filter_map(find).collect()
    }

    /// Makes `values` the defaults of their constants. Unlike wgpu's overrides, this keeps all 64 bits, and allows a
    /// constant that the entry point does not use.
    pub(crate) fn specialize(&mut self, values: &[(u32, u64)]) {
        if values.is_empty() {
            return;
        }
        let ids = self.decorated(code::SPEC_ID);
        let value = |result: u32| {
            let (_, spec_id) = ids.iter().find(|(id, _)| *id == result)?;
            values.iter().find(|(id, _)| id == spec_id).map(|&(_, bits)| bits)
        };
        let mut edits = Vec::new();
        for Instruction { at, opcode, operands } in self.declarations() {
            match (opcode, operands) {
                (code::SPEC_CONSTANT_TRUE | code::SPEC_CONSTANT_FALSE, &[_, result]) => {
                    let opcode = |bits| if bits == 0 { code::SPEC_CONSTANT_FALSE } else { code::SPEC_CONSTANT_TRUE };
                    edits.extend(value(result).map(|bits| (at, 3 << 16 | opcode(bits))));
                }
                (code::SPEC_CONSTANT, &[_, result, ref literal @ ..]) => {
                    let halves = value(result).into_iter().flat_map(|bits| [bits as u32, (bits >> 32) as u32]);
                    edits.extend((at + 3..).zip(halves.take(literal.len())));
                }
                _ => {}
            }
        }
        for (at, word) in edits {
            self.words[at] = word;
        }
    }

    /// The size of a thread group, which a permutation or specialization constants may have changed.
    pub fn thread_group_size(&self) -> [u32; 3] {
        let (built_ins, own) = (self.decorated(code::BUILT_IN), self.entry_point().map(|(function, _)| function));
        let mut size = self.info.thread_group_size;
        let value = |id: u32| {
            self.declarations().find_map(|instruction| match (instruction.opcode, instruction.operands) {
                (code::CONSTANT | code::SPEC_CONSTANT, &[_, result, value]) if result == id => Some(value),
                _ => None,
            })
        };
        for instruction in self.declarations() {
            let values = match (instruction.opcode, instruction.operands) {
                (code::EXECUTION_MODE, &[function, code::LOCAL_SIZE, x, y, z]) if Some(function) == own => {
                    [x, y, z].map(Some)
                }
                (code::EXECUTION_MODE_ID, &[function, code::LOCAL_SIZE_ID, x, y, z]) if Some(function) == own => {
                    [x, y, z].map(value)
                }
                (code::SPEC_CONSTANT_COMPOSITE, &[_, id, x, y, z])
                    if built_ins.contains(&(id, code::WORKGROUP_SIZE)) =>
                {
                    [x, y, z].map(value)
                }
                _ => continue,
            };
            size = [0, 1, 2].map(|axis| values[axis].unwrap_or(size[axis]));
        }
        size
    }

    /// The function and interface of its entry point. An imported module may have several.
    fn entry_point(&self) -> Option<(u32, &[u32])> {
        let name = self.info.name.bytes().chain([0]);
        self.declarations().find_map(|instruction| match (instruction.opcode, instruction.operands) {
            (code::ENTRY_POINT, [_, function, rest @ ..]) => {
                let (spelt, interface) = rest.split_at_checked(self.info.name.len() / 4 + 1)?;
                let bytes = spelt.iter().flat_map(|word| word.to_le_bytes());
                name.clone().zip(bytes).all(|(wanted, found)| wanted == found).then_some((*function, interface))
            }
            _ => None,
        })
    }
}

/// The words of a module that is stored as little-endian bytes.
pub(crate) fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word))
}

/// The capabilities that a module declares, which follow its header.
#[cfg(feature = "wgpu")]
pub(crate) fn capabilities(words: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
    let mut words = words.skip(HEADER_WORDS);
    std::iter::from_fn(move || (words.next()? == 2 << 16 | code::CAPABILITY).then(|| words.next())?)
}

/// How many thread groups of `size` cover `threads`.
#[cfg(any(feature = "ash", feature = "wgpu"))]
#[inline]
pub(crate) fn groups_for(threads: [u32; 3], size: [u32; 3]) -> [u32; 3] {
    [0, 1, 2].map(|axis| threads[axis].div_ceil(size[axis].max(1)))
}
