//! Source text and line numbers, for debuggers.

use spirv::{Op, SourceLanguage};

use super::Emitter;
use super::words::INSTRUCTION_LIMIT;
use crate::source::{SourceMap, Span};

pub struct Lines<'a> {
    pub map: &'a SourceMap,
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

/// `text` in at least one piece, each of which fits an instruction.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut left = Some(text);
    std::iter::from_fn(move || {
        let (piece, rest) = left?.split_at(left?.floor_char_boundary((INSTRUCTION_LIMIT - 8) * 4));
        left = Some(rest).filter(|rest| !rest.is_empty());
        Some(piece)
    })
}

impl Emitter<'_> {
    pub(super) fn sources(&mut self) {
        let debug = self.options.debug;
        if !debug.files && !debug.lines && !debug.source {
            return self.strings.add(Op::Source, &[SourceLanguage::HLSL as u32, SHADER_MODEL]);
        }
        for (path, text) in self.lines.map.files() {
            let file = self.string(&path.to_string_lossy());
            self.lines.files.push(file);
            let mut instruction = (Op::Source, &[SourceLanguage::HLSL as u32, SHADER_MODEL, file][..]);
            // naga has no use for the text, and cannot read a long one.
            if !debug.source || self.module.for_wgpu || self.is_described() {
                self.strings.add(instruction.0, instruction.1);
                continue;
            }
            for piece in pieces(text) {
                self.strings.with_text(instruction.0, instruction.1, piece, &[]);
                instruction = (Op::SourceContinued, &[][..]);
            }
        }
        if self.is_described() {
            let texts: Vec<_> = self.lines.map.files().map(|(_, text)| text).collect();
            self.describe_sources(&self.lines.files.clone(), &texts);
        }
    }

    pub(super) fn line(&mut self, span: Span) {
        let Some((file, line, column)) = self.lines.map.position(span) else { return };
        match self.lines.current.replace((file, line)) {
            Some(earlier) if earlier == (file, line) => {}
            earlier if self.is_described() => self.describe_line(file, line, column, earlier.is_none()),
            _ => self.code.add(Op::Line, &[self.lines.files[file], line, column]),
        }
    }
}
