//! Appends instructions, folding constants and reusing equal values as it goes.

mod arithmetic;
mod composite;
mod constants;
mod control;
mod conversion;

pub use composite::Lane;

use spirv::{GlslStd450Op, Op, StorageClass};

use super::{Instruction, Module, Region, RegionId, Terminator, Ty, Value, Variable, flag, pseudo};
use crate::hir::Run;
use crate::source::Span;

pub struct Builder {
    pub module: Module,
    /// Given to each new instruction.
    pub span: Span,
    /// Whether folds may ignore NaN, infinities and the sign of zero.
    pub relaxed_floats: bool,
    /// Whether `min`, `max` and `clamp` may ignore NaN.
    pub finite_math: bool,
    region: RegionId,
    /// An open-addressed table of pure instructions, with their hashes.
    known: Vec<(u32, Value)>,
    known_count: usize,
    glsl: Value,
}

impl Builder {
    pub fn new(for_wgpu: bool) -> Builder {
        let mut module = Module { for_wgpu, ..Module::default() };
        module.instructions.reserve(256);
        module.operands.reserve(512);
        module.regions.reserve(16);
        module.variables.reserve(16);
        module.text.reserve(512);
        module.types.reserve(24);
        let (first, last, owner) = (Value::NONE, Value::NONE, Value::NONE);
        for open in [true, false] {
            module.regions.push(Region { first, last, owner, terminator: Terminator::Unreachable, open });
        }
        let mut builder = Builder {
            module,
            span: Span::default(),
            relaxed_floats: false,
            finite_math: false,
            region: RegionId::GLOBAL,
            known: vec![(0, Value::NONE); 256],
            known_count: 0,
            glsl: Value::NONE,
        };
        builder.create(Op::Undef, Ty::NONE, &[], 0, RegionId::GLOBAL);
        builder.glsl = builder.text(Op::ExtInstImport, "GLSL.std.450");
        builder
    }

    pub fn ty(&self, value: Value) -> Ty {
        self.module.instructions[value.0 as usize].ty
    }

    pub fn op(&self, value: Value) -> Op {
        let instruction = &self.module.instructions[value.0 as usize];
        if instruction.flags & flag::INLINE == 0 { instruction.op } else { Op::Undef }
    }

    /// Makes an instruction that is in no list yet.
    fn create(&mut self, op: Op, ty: Ty, operands: &[Value], payload: u64, region: RegionId) -> Value {
        let module = &mut self.module;
        let run = Run { start: module.operands.len() as u32, len: operands.len() as u32 };
        let (mut flags, mut index) = (0, 0);
        while index < operands.len() {
            let operand = operands[index];
            if !operand.is_literal() {
                flags |= module.instructions[operand.0 as usize].flags & flag::NON_UNIFORM;
            }
            module.operands.push(operand);
            index += 1;
        }
        let (next, span) = (Value::NONE, self.span);
        let value = Value(module.instructions.len() as u32);
        module.instructions.push(Instruction { op, ty, operands: run, payload, region, next, span, flags });
        if flags != 0
            && matches!(op, Op::Store)
            && operands.get(1).is_some_and(|&it| !it.is_literal() && module[it].flags & flags != 0)
        {
            module.late_non_uniform.push(value);
        }
        value
    }

    fn append(&mut self, op: Op, ty: Ty, operands: &[Value], payload: u64) -> Value {
        let value = self.create(op, ty, operands, payload, self.region);
        self.link(value)
    }

    fn link(&mut self, value: Value) -> Value {
        let region = &mut self.module.regions[self.region.0 as usize];
        if region.last.0 == 0 {
            region.first = value;
        } else {
            self.module.instructions[region.last.0 as usize].next = value;
        }
        region.last = value;
        value
    }

    /// The equal instruction that is sure to have run, or else a new one.
    fn unique(&mut self, op: Op, ty: Ty, operands: &[Value], payload: u64, global: bool) -> Value {
        const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
        let mut hash =
            ((payload ^ payload >> 29).wrapping_mul(MIX) ^ ((op as u64) << 16 | ty.0 as u64)).wrapping_mul(MIX);
        let mut index = 0;
        while index < operands.len() {
            hash = (hash ^ hash >> 32 ^ operands[index].0 as u64).wrapping_mul(MIX);
            index += 1;
        }
        let hash = (hash >> 32) as u32;
        let mask = self.known.len() - 1;
        let mut slot = hash as usize & mask;
        loop {
            let (known_hash, known) = self.known[slot];
            if known.0 == 0 {
                self.known_count += 1;
                break;
            }
            if known_hash == hash {
                let found = &self.module.instructions[known.0 as usize];
                let same = found.op as u32 == op as u32 && found.ty.0 == ty.0 && found.payload == payload;
                if same && found.operands.of(&self.module.operands) == operands {
                    if self.module.regions[found.region.0 as usize].open {
                        return known;
                    }
                    break;
                }
            }
            slot = (slot + 1) & mask;
        }
        let value = match global {
            true => self.create(op, ty, operands, payload, RegionId::GLOBAL),
            false => self.append(op, ty, operands, payload),
        };
        self.known[slot] = (hash, value);
        if self.known_count * 2 > mask {
            self.grow();
        }
        value
    }

    fn grow(&mut self) {
        let mask = self.known.len() * 4 - 1;
        for entry in std::mem::replace(&mut self.known, vec![(0, Value::NONE); mask + 1]) {
            if entry.1.0 != 0 {
                let mut slot = entry.0 as usize & mask;
                while self.known[slot].1.0 != 0 {
                    slot = (slot + 1) & mask;
                }
                self.known[slot] = entry;
            }
        }
    }

    /// An instruction whose result depends on its operands alone.
    pub fn pure(&mut self, op: Op, ty: Ty, operands: &[Value]) -> Value {
        self.unique(op, ty, operands, 0, false)
    }

    /// An instruction whose result may differ each time, and which does nothing else.
    pub fn observe(&mut self, op: Op, ty: Ty, operands: &[Value]) -> Value {
        self.append(op, ty, operands, 0)
    }

    /// An instruction that must run.
    pub fn effect(&mut self, op: Op, ty: Ty, operands: &[Value]) -> Value {
        let value = self.append(op, ty, operands, 0);
        if self.is_reachable() {
            self.module[value].flags |= flag::EFFECT;
        }
        value
    }

    /// A function of `GLSL.std.450` with up to three arguments, not folded.
    pub fn glsl(&mut self, function: GlslStd450Op, ty: Ty, arguments: &[Value]) -> Value {
        let mut operands = [self.glsl, Value::literal(function as u32), Value::NONE, Value::NONE, Value::NONE];
        operands[2..2 + arguments.len()].copy_from_slice(arguments);
        self.pure(Op::ExtInst, ty, &operands[..2 + arguments.len()])
    }

    /// An `OpString` or an `OpExtInstImport`.
    pub fn text(&mut self, op: Op, text: &str) -> Value {
        let payload = self.module.add_text(text).to_payload();
        self.create(op, Ty::NONE, &[], payload, RegionId::GLOBAL)
    }

    /// A literal operand that takes the words of its type.
    pub fn wide_literal(&mut self, ty: Ty, bits: u64) -> Value {
        self.unique(pseudo::LITERAL, ty, &[], bits, true)
    }

    pub fn variable(&mut self, name: &str, class: StorageClass, ty: Ty) -> Value {
        let pointer = self.module.types.pointer(class, ty);
        self.declare(Op::Variable, pointer, &[], name, class, ty)
    }

    /// A specialization constant, which is listed among the variables for its name and decorations.
    pub fn specialization_constant(&mut self, name: &str, default: Value) -> Value {
        let ty = self.ty(default);
        self.declare(Op::SpecConstant, ty, &[default], name, StorageClass::Generic, ty)
    }

    fn declare(&mut self, op: Op, result: Ty, operands: &[Value], name: &str, class: StorageClass, ty: Ty) -> Value {
        let value = self.create(op, result, operands, self.module.variables.len() as u64, RegionId::GLOBAL);
        let name = self.module.add_text(name);
        self.module.variables.push(Variable {
            value,
            name,
            class,
            ty,
            initializer: None,
            descriptor: None,
            built_in: None,
            decorations: Vec::new(),
            kept: false,
        });
        value
    }

    pub fn variable_mut(&mut self, variable: Value) -> &mut Variable {
        let index = self.module[variable].payload as usize;
        &mut self.module.variables[index]
    }

    /// Adds an instruction before all others of an entry point's body.
    pub fn prepend(&mut self, body: RegionId, op: Op, ty: Ty, operands: &[Value]) -> Value {
        let value = self.create(op, ty, operands, 0, body);
        let region = &mut self.module.regions[body.0 as usize];
        if region.last.0 == 0 {
            region.last = value;
        }
        self.module.instructions[value.0 as usize].next = std::mem::replace(&mut region.first, value);
        value
    }

    /// Stores `value` right where it is defined, so that the variable holds it wherever the value may be used.
    pub fn store_at_definition(&mut self, variable: Value, value: Value) {
        let region = self.module[value].region;
        if region == RegionId::UNREACHED {
            return;
        }
        let store = self.create(Op::Store, Ty::NONE, &[variable, value], 0, region);
        self.module[store].flags |= flag::EFFECT;
        let mut before = value;
        while self.module[before].next.0 != 0
            && matches!(self.module[self.module[before].next].op, Op::Phi | pseudo::FORWARD)
        {
            before = self.module[before].next;
        }
        self.module[store].next = std::mem::replace(&mut self.module[before].next, store);
        let region = &mut self.module.regions[region.0 as usize];
        if region.last == before {
            region.last = store;
        }
    }
}
