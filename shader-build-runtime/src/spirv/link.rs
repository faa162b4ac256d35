//! Linking two stages by semantic.

use super::{Instruction, Module, code};
use crate::Result;
use crate::info::{Stage, Varying, pipeline_error};

/// A variable that has a location.
struct Located {
    id: u32,
    location: u32,
    /// The index of the word that holds the location.
    word: usize,
}

/// Gives the inputs of `next` the locations at which `previous` writes the same semantics. If `next` is a pixel
/// shader, those outputs also get its interpolation, which decides in Direct3D and must agree in wgpu.
///
/// Pipeline builders call this. Call it once on a fresh pair of modules to build a pipeline without them.
///
/// # Errors
/// If `next` reads a semantic that `previous` does not write.
pub fn link(previous: &mut Module, next: &mut Module) -> Result<()> {
    let error = |problem: String| pipeline_error(&[previous.info, next.info], problem);
    let mut moves: Vec<(u32, u32)> = Vec::new();
    for &Varying { semantic, location, continues } in next.info.inputs {
        let written = previous.info.outputs.iter().find(|output| output.semantic == semantic);
        let to = written.ok_or_else(|| error(format!("`{semantic}` is read but not written")))?.location;
        if continues && moves.last().is_some_and(|&(_, before)| before + 1 != to) {
            return Err(error(format!(
                "`{semantic}` is read as part of an array, but is not written next to the rest"
            )));
        }
        moves.push((location, to));
    }

    let inputs = next.located(code::INPUT);
    let outputs = previous.located(code::OUTPUT);
    let mut pairs = Vec::new();
    for input in &inputs {
        let Some(&(_, to)) = moves.iter().find(|(from, _)| *from == input.location) else { continue };
        next.words[input.word] = to;
        pairs.extend(outputs.iter().find(|output| output.location == to).map(|output| (output, input)));
    }
    if next.info.stage == Stage::Pixel {
        copy_interpolation(previous, next, &pairs);
    }
    Ok(())
}

/// The id and decoration of an instruction that sets interpolation.
fn interpolation(instruction: &Instruction<'_>) -> Option<(u32, u32)> {
    match (instruction.opcode, instruction.operands) {
        (code::DECORATE, &[id, decoration]) if code::INTERPOLATION.contains(&decoration) => Some((id, decoration)),
        _ => None,
    }
}

fn copy_interpolation(previous: &mut Module, pixel: &Module, pairs: &[(&Located, &Located)]) {
    let wanted: Vec<(u32, u32)> = pixel.declarations().filter_map(|instruction| interpolation(&instruction)).collect();
    let (mut words, mut copied) = (Vec::with_capacity(previous.words.len()), 0);
    for instruction in previous.declarations().filter(|instruction| instruction.opcode == code::DECORATE) {
        let end = instruction.at + 1 + instruction.operands.len();
        let Some((output, input)) = pairs.iter().find(|(output, _)| instruction.operands.first() == Some(&output.id))
        else {
            continue;
        };
        let replaced = interpolation(&instruction).is_some();
        words.extend(&previous.words[copied..if replaced { instruction.at } else { end }]);
        copied = end;
        if output.word + 1 == end {
            let own = wanted.iter().filter(|(id, _)| *id == input.id);
            words.extend(own.flat_map(|&(_, decoration)| [3 << 16 | code::DECORATE, output.id, decoration]));
        }
    }
    words.extend(&previous.words[copied..]);
    previous.words = words;
}

impl Module {
    /// The entry point's variables of one storage class that have a location.
    fn located(&self, class: u32) -> Vec<Located> {
        let interface = self.entry_point().map_or(&[][..], |(_, interface)| interface);
        let variable = |instruction: Instruction<'_>| match (instruction.opcode, instruction.operands) {
            (code::VARIABLE, &[_, id, found, ..]) if found == class && interface.contains(&id) => Some(id),
            _ => None,
        };
        let variables: Vec<u32> = self.declarations().filter_map(variable).collect();
        let located = |instruction: Instruction<'_>| match (instruction.opcode, instruction.operands) {
            (code::DECORATE, &[id, code::LOCATION, location]) if variables.contains(&id) => {
                Some(Located { id, location, word: instruction.at + 3 })
            }
            _ => None,
        };
        self.declarations().filter_map(located).collect()
    }
}
