//! Source text and line numbers, for debuggers.

use spirv::{Op, SourceLanguage};

use super::Emitter;
use super::words::INSTRUCTION_LIMIT;
use crate::source::{SourceMap, Span};

pub struct Lines<'a> {
    map: &'a SourceMap,
    /// The id of each file's name.
    files: Vec<u32>,
    /// The file and line in force.
    current: Option<(usize, u32)>,
}

impl Lines<'_> {
    pub fn new(map: &SourceMap) -> Lines<'_> {
        Lines { map, files: Vec::new(), current: None }
    }

    /// A line holds only to the end of its block.
    pub fn forget(&mut self) {
        self.current = None;
    }
}

const SHADER_MODEL: u32 = 600;

impl Emitter<'_> {
    pub(super) fn sources(&mut self) {
        let debug = self.options.debug;
        if !debug.files && !debug.lines && !debug.source {
            return self.strings.add(Op::Source, &[SourceLanguage::HLSL as u32, SHADER_MODEL]);
        }
        for (path, mut text) in self.lines.map.files() {
            let file = self.string(&path.to_string_lossy());
            self.lines.files.push(file);
            let mut instruction = (Op::Source, &[SourceLanguage::HLSL as u32, SHADER_MODEL, file][..]);
            // naga has no use for the text, and cannot read a long one.
            if !debug.source || self.module.for_wgpu {
                self.strings.add(instruction.0, instruction.1);
                continue;
            }
            loop {
                let (piece, rest) = text.split_at(text.floor_char_boundary((INSTRUCTION_LIMIT - 8) * 4));
                self.strings.with_text(instruction.0, instruction.1, piece, &[]);
                (instruction, text) = ((Op::SourceContinued, &[][..]), rest);
                if text.is_empty() {
                    break;
                }
            }
        }
    }

    pub(super) fn line(&mut self, span: Span) {
        let Some((file, line, column)) = self.lines.map.position(span) else { return };
        if self.lines.current.replace((file, line)) != Some((file, line)) {
            self.code.add(Op::Line, &[self.lines.files[file], line, column]);
        }
    }
}
