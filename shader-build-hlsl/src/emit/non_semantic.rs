//! Sources, functions and lines as `NonSemantic.Shader.DebugInfo.100`, which lets RenderDoc step through the source.

use spirv::{Op, SourceLanguage};

use super::Emitter;
use crate::ir::{EntryPoint, Ty};

const COMPILATION_UNIT: u32 = 1;
const TYPE_FUNCTION: u32 = 8;
const FUNCTION: u32 = 20;
const SCOPE: u32 = 23;
const SOURCE: u32 = 35;
const FUNCTION_DEFINITION: u32 = 101;
const SOURCE_CONTINUED: u32 = 102;
const LINE: u32 = 103;
const ENTRY_POINT: u32 = 107;

/// The flags of a function that is public.
const PUBLIC: u32 = 3;

/// The ids that later instructions refer to. All are 0 unless the options ask for this information.
#[derive(Default)]
pub struct Described {
    set: u32,
    unit: u32,
    /// One for each file.
    sources: Vec<u32>,
    function: u32,
}

impl Emitter<'_> {
    pub(super) fn is_described(&self) -> bool {
        self.options.debug.non_semantic && !self.module.for_wgpu
    }

    /// `names` has the id of each file's name.
    pub(super) fn describe_sources(&mut self, names: &[u32], texts: &[&str]) {
        self.described.set = self.fresh();
        self.preamble.with_text(Op::ExtInstImport, &[self.described.set], "NonSemantic.Shader.DebugInfo.100", &[]);
        for (&name, text) in names.iter().zip(texts) {
            let mut pieces = super::debug::pieces(text).filter(|_| self.options.debug.source);
            let first = pieces.next().map(|piece| self.string(piece));
            let source = self.describe(SOURCE, &[&[name], first.as_slice()].concat());
            self.described.sources.push(source);
            for piece in pieces {
                let piece = self.string(piece);
                self.describe(SOURCE_CONTINUED, &[piece]);
            }
        }
        let [version, dwarf_version, language] = [1, 4, SourceLanguage::HLSL as u32].map(|number| self.uint(number));
        self.described.unit =
            self.describe(COMPILATION_UNIT, &[version, dwarf_version, self.described.sources[0], language]);
    }

    /// Every call is inlined, so the entry point is the scope of all code.
    pub(super) fn describe_function(&mut self, entry: &EntryPoint, function: u32) {
        let (file, line, column) = self.lines.map.position(entry.span).unwrap_or_default();
        let [line, column, flags] = [line, column, PUBLIC].map(|number| self.uint(number));
        let [name, compiler, nothing] = [&entry.name, "shader-build", ""].map(|text| self.string(text));
        let (void, source, unit) = (self.type_id(Ty::VOID), self.described.sources[file], self.described.unit);
        let ty = self.describe(TYPE_FUNCTION, &[flags, void]);
        let described = self.describe(FUNCTION, &[name, ty, source, line, column, unit, nothing, flags, line]);
        self.describe(ENTRY_POINT, &[described, unit, compiler, nothing]);
        self.described.function = described;
        self.describe_in_code(FUNCTION_DEFINITION, &[described, function]);
    }

    /// A scope, like a line, holds only to the end of its block.
    pub(super) fn describe_line(&mut self, file: usize, line: u32, column: u32, opens_block: bool) {
        if opens_block {
            self.describe_in_code(SCOPE, &[self.described.function]);
        }
        let [line, column] = [line, column].map(|number| self.uint(number));
        self.describe_in_code(LINE, &[self.described.sources[file], line, line, column, column]);
    }

    fn head(&mut self, instruction: u32) -> [u32; 4] {
        [self.type_id(Ty::VOID), self.fresh(), self.described.set, instruction]
    }

    fn describe(&mut self, instruction: u32, operands: &[u32]) -> u32 {
        let head = self.head(instruction);
        self.declarations.joined(Op::ExtInst, &head, operands);
        head[1]
    }

    fn describe_in_code(&mut self, instruction: u32, operands: &[u32]) {
        let head = self.head(instruction);
        self.code.joined(Op::ExtInst, &head, operands);
    }
}
