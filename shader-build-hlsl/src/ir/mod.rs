//! The intermediate form: SSA instructions with SPIR-V's opcodes, in nested regions.
//!
//! Every call is inlined, so an entry point is one region. A construct (`if`, `switch` or loop) is an instruction that
//! owns regions, and each region ends in a [`Terminator`]. Blocks and labels first appear in `emit`.
//!
//! The rules, which [`verify`] checks:
//! - A value is used only where its definition is sure to have run. Constants and variables lie in no region.
//! - A region leaves the `if` that owns it, or the innermost `switch` or loop, or continues the innermost loop.
//! - Phis directly follow the construct whose exits they merge, or open a region of their loop.
//! - No resource is stored, selected or merged: each use loads it from its variable.

mod builder;
mod interface;
mod print;
mod types;
mod verify;

pub use builder::{Builder, Lane};
pub use interface::{Decoration, EntryPoint, Need, StageVariable, Variable};
pub use print::print;
pub use types::{ImageType, InlineOperand, Member, StructType, Ty, TypeDef, TypeTable};
pub use verify::verify;

use spirv::Op;

use crate::hir::{Hint, Run};
use crate::source::Span;

/// The result of an instruction or, as an operand, a small literal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(pub u32);

const LITERAL: u32 = 1 << 31;

impl Value {
    /// Ends a list of instructions. No instruction has this index.
    pub const NONE: Value = Value(0);

    /// A literal operand below 2^31. `Builder::wide_literal` takes any.
    pub const fn literal(word: u32) -> Value {
        Value(word | LITERAL)
    }

    pub const fn is_literal(self) -> bool {
        self.0 & LITERAL != 0
    }

    pub const fn word(self) -> u32 {
        self.0 & !LITERAL
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RegionId(pub u32);

impl RegionId {
    /// Where constants and variables are said to lie.
    pub const GLOBAL: RegionId = RegionId(0);
    /// Takes what is appended after a terminator, such as the rest of an expression whose call never returns.
    pub const UNREACHED: RegionId = RegionId(1);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ConstructId(pub u32);

/// Opcodes that the IR gives a meaning of its own.
pub mod pseudo {
    use spirv::Op;

    /// A construct, whose id is the payload. An `if` or `switch` has its condition as the operand.
    pub const CONSTRUCT: Op = Op::Label;
    /// A phi that proved needless. Its payload is the value that stands for it.
    pub const FORWARD: Op = Op::Nop;
    /// A literal operand of any size, in the payload.
    pub const LITERAL: Op = Op::NoLine;
}

#[derive(Clone, Copy)]
pub struct Instruction {
    pub op: Op,
    /// `Ty::NONE` for an instruction without a result.
    pub ty: Ty,
    pub operands: Run,
    /// A constant's bits, a variable's or construct's index, a string's [`Text`], or a phi's [`Merge`].
    pub payload: u64,
    pub region: RegionId,
    pub next: Value,
    pub span: Span,
    pub flags: u8,
}

pub mod flag {
    /// It is kept even if its result is unused.
    pub const EFFECT: u8 = 1;
    /// It derives from `NonUniformResourceIndex`.
    pub const NON_UNIFORM: u8 = 2;
    pub const PRECISE: u8 = 4;
    /// Set by `remove_dead` on what remains.
    pub const LIVE: u8 = 8;
    /// It comes from inline SPIR-V, so its opcode says nothing that the compiler may rely on.
    pub const INLINE: u8 = 16;
}

/// The edges that a phi's operands belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Merge {
    /// `Construct::exits`.
    After(ConstructId),
    /// `Construct::continues`.
    Continuing(ConstructId),
    /// The way into a loop, then its back edge.
    Header(ConstructId),
}

impl Merge {
    fn to_payload(self) -> u64 {
        match self {
            Merge::After(id) => id.0 as u64,
            Merge::Continuing(id) => id.0 as u64 | 1 << 32,
            Merge::Header(id) => id.0 as u64 | 2 << 32,
        }
    }

    pub fn of(phi: &Instruction) -> Merge {
        [Merge::After, Merge::Continuing, Merge::Header][(phi.payload >> 32) as usize](ConstructId(phi.payload as u32))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Terminator {
    /// Goes on after the construct.
    Exit(ConstructId),
    /// Goes to the loop's second region.
    Continue(ConstructId),
    /// Ends a loop's second region: goes round again if the condition holds or is `Value::NONE`, and else exits.
    Repeat(ConstructId, Value),
    /// The last instruction ends the invocation.
    Stop,
    Return,
    Unreachable,
}

#[derive(Clone)]
pub struct Region {
    pub first: Value,
    pub last: Value,
    pub terminator: Terminator,
    /// The instruction of the construct that owns it; `Value::NONE` for an entry point's.
    pub owner: Value,
    /// While building: whether code appended now comes after all of this region's.
    pub open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstructKind {
    /// Two regions: the true arm and the false.
    If,
    /// A region for each list of `labels`, then the default. With only that, it is a block that can be left early.
    Switch,
    /// The body, then what runs before each further round.
    Loop,
}

#[derive(Clone)]
pub struct Construct {
    pub kind: ConstructKind,
    pub hint: Hint,
    pub instruction: Value,
    pub regions: Vec<RegionId>,
    pub labels: Vec<Vec<u64>>,
    pub exits: Vec<RegionId>,
    pub continues: Vec<RegionId>,
}

/// A string in `Module::text`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Text {
    start: u32,
    len: u32,
}

impl Text {
    pub fn to_payload(self) -> u64 {
        (self.start as u64) << 32 | self.len as u64
    }

    pub fn of(instruction: &Instruction) -> Text {
        Text { start: (instruction.payload >> 32) as u32, len: instruction.payload as u32 }
    }
}

#[derive(Clone, Default)]
pub struct Module {
    pub types: TypeTable,
    pub instructions: Vec<Instruction>,
    pub operands: Vec<Value>,
    pub regions: Vec<Region>,
    pub constructs: Vec<Construct>,
    pub variables: Vec<Variable>,
    pub entry_points: Vec<EntryPoint>,
    /// What the source asks for by name, then what `passes::requirements` finds; each with a place that needs it.
    pub needs: Vec<(Need, Span)>,
    /// The loop phis and the stores that took a non-uniform value, which what was built from them does not know.
    pub late_non_uniform: Vec<Value>,
    /// Whether this is the spelling for naga.
    pub for_wgpu: bool,
    text: String,
}

impl std::ops::Index<Value> for Module {
    type Output = Instruction;

    fn index(&self, value: Value) -> &Instruction {
        &self.instructions[value.0 as usize]
    }
}

impl std::ops::IndexMut<Value> for Module {
    fn index_mut(&mut self, value: Value) -> &mut Instruction {
        &mut self.instructions[value.0 as usize]
    }
}

impl Module {
    pub fn operands_of(&self, value: Value) -> &[Value] {
        self[value].operands.of(&self.operands)
    }

    pub fn operand(&self, value: Value, index: u32) -> Value {
        self.operands[(self[value].operands.start + index) as usize]
    }

    pub fn set_operands(&mut self, value: Value, operands: &[Value]) {
        self[value].operands = Run::append(&mut self.operands, operands);
    }

    pub fn region(&self, id: RegionId) -> &Region {
        &self.regions[id.0 as usize]
    }

    pub fn construct(&self, id: ConstructId) -> &Construct {
        &self.constructs[id.0 as usize]
    }

    /// The construct that an instruction is, if it is one.
    pub fn as_construct(&self, value: Value) -> Option<ConstructId> {
        let instruction = &self[value];
        matches!(instruction.op, pseudo::CONSTRUCT).then_some(ConstructId(instruction.payload as u32))
    }

    /// The value itself, or the one that stands for it.
    pub fn resolve(&self, mut value: Value) -> Value {
        while !value.is_literal() && matches!(self.instructions[value.0 as usize].op, pseudo::FORWARD) && value.0 != 0 {
            value = Value(self.instructions[value.0 as usize].payload as u32);
        }
        value
    }

    /// The index of the variable that a pointer, an image or a sampler comes from.
    pub fn variable_of(&self, mut value: Value) -> Option<usize> {
        while !value.is_literal() {
            let instruction = &self[value];
            match instruction.op {
                _ if instruction.flags & flag::INLINE != 0 => break,
                Op::Variable => return Some(instruction.payload as usize),
                Op::AccessChain | Op::ImageTexelPointer | Op::SampledImage | Op::Image => {}
                Op::Load if self.types.is_handle(instruction.ty) => {}
                _ => break,
            }
            value = self.operand(value, 0);
        }
        None
    }

    /// Whether a variable is an array of resources.
    pub fn is_resource_array(&self, variable: usize) -> bool {
        let variable = &self.variables[variable];
        variable.descriptor.is_some() && matches!(self.types.get(variable.ty), Some(TypeDef::Array { .. }))
    }

    /// Whether a pointer, an image or a sampler comes from an array of resources.
    pub fn is_array_element(&self, value: Value) -> bool {
        self.variable_of(value).is_some_and(|variable| self.is_resource_array(variable))
    }

    /// Calls `visit` for each instruction of a region and of the regions within it, in order.
    pub fn walk(&self, region: RegionId, visit: &mut dyn FnMut(Value)) {
        let mut value = self.region(region).first;
        while value.0 != 0 {
            visit(value);
            if let Some(id) = self.as_construct(value) {
                for &inner in &self.construct(id).regions {
                    self.walk(inner, visit);
                }
            }
            value = self[value].next;
        }
    }

    pub fn add_text(&mut self, text: &str) -> Text {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        Text { start, len: text.len() as u32 }
    }

    pub fn text(&self, text: Text) -> &str {
        &self.text[text.start as usize..(text.start + text.len) as usize]
    }
}
