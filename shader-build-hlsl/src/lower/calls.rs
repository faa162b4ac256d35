//! Inlines calls.

use spirv::StorageClass;

use super::places::{PlaceId, PlaceKind};
use super::values::Pick;
use super::variables::Frame;
use super::{Held, Lowerer};
use crate::hir::{Argument, ExprId, ExprKind, FunctionId, LocalId, Modifiers, Program, Run};
use crate::ir::Value;
use crate::types::{Type, TypeId};

/// How a parameter gets its argument.
#[derive(Clone, Copy)]
pub enum Passed {
    /// It starts with this value. After the call, an `out` parameter has its last value here.
    Copy(Held),
    Reference(PlaceId),
}

/// Whether evaluating the expression may change a variable.
fn may_write(program: &Program, id: ExprId) -> bool {
    let mut found = match program[id].kind {
        ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Call(..) => true,
        ExprKind::Intrinsic(_, arguments) => {
            arguments.of(&program.arguments).iter().any(|it| !matches!(it, Argument::In(_)))
        }
        _ => false,
    };
    program.for_each_operand(id, &mut |operand| found = found || may_write(program, operand));
    found
}

impl Lowerer<'_> {
    pub(super) fn call(&mut self, id: FunctionId, arguments: Run) -> Held {
        let (program, effects) = (self.program, self.effects.function(id));
        let arguments = arguments.of(&program.arguments);
        if program[id].body.is_none() {
            return self.inline_instruction(id, arguments);
        }
        let changes_nothing = effects.globals.is_empty() && arguments.iter().all(|it| matches!(it, Argument::In(_)));
        let mut passed = Vec::with_capacity(arguments.len());
        for (&argument, index) in arguments.iter().zip(0..) {
            passed.push(match argument {
                Argument::In(value) if program[value].ty.is_numeric() => Passed::Copy(self.expr(value)),
                Argument::In(value) => {
                    let (mut held, ty) = (self.peek_expr(value), program[value].ty);
                    // An array that cannot change before the call ends needs no copy.
                    let is_steady = changes_nothing
                        && effects.written[index].is_empty()
                        && !matches!(held, Held::Memory(it) if self.memory[it].class != StorageClass::Function)
                        && !(held.has_storage()
                            && arguments[index + 1..].iter().any(|it| may_write(program, it.expr())));
                    if !is_steady {
                        held = self.snapshot(held, ty);
                    }
                    Passed::Copy(self.without_bound(held, ty, program[id].locals[index].ty))
                }
                _ => Passed::Reference(self.place(argument.expr())),
            });
        }
        let mut copied_back = Vec::new();
        for index in 0..passed.len() {
            let Passed::Reference(place) = passed[index] else { continue };
            let (own, parameter) = (self.place_at(place).ty, program[id].locals[index].ty);
            if own == parameter && self.stays_in_place(id, arguments[index], index, &passed) {
                continue;
            }
            // What an `out` parameter leaves unset keeps its value, where that costs nothing.
            let is_read = !matches!(arguments[index], Argument::Out(..))
                || own == parameter && self.root_slot(place).is_some() && !self.is_storage(place);
            let initial = if is_read { self.read(place) } else { Held::Unset };
            copied_back.push((index, place, self.convert(initial, own, parameter)));
        }
        for &(index, _, initial) in &copied_back {
            passed[index] = Passed::Copy(initial);
        }
        let result = self.inline(id, &mut passed);
        for (index, place, _) in copied_back {
            let (own, parameter) = (self.place_at(place).ty, program[id].locals[index].ty);
            if let (Passed::Copy(last), true) = (passed[index], !effects.written[index].is_empty() || own != parameter)
            {
                let converted = self.convert(last, parameter, own);
                self.write(place, converted);
            }
        }
        result
    }

    /// What a parameter of type `parameter` holds for an argument, if that may be an array without a length.
    fn without_bound(&mut self, held: Held, ty: TypeId, parameter: TypeId) -> Held {
        let types = &self.program.types;
        let (Type::Array(_, Some(length)), Type::Array(_, None)) = (types.get(ty), types.get(parameter)) else {
            return held;
        };
        match held {
            _ if !types.traits(ty).opaque || types.traits(ty).data => {
                self.error("the parameter needs a length, since it is an array of data");
                Held::Unset
            }
            Held::Resource(_, Value::NONE) if !self.is_split_array(held) => held,
            // The row of a larger array starts at a multiple of its length, which the parameter does not know.
            Held::Resource(node, row) if !self.is_split_array(held) => {
                Held::Resource(node, self.row_start(row, length))
            }
            _ => self.group_with(ty, &mut |this, index, _| this.part(held, ty, Pick::Fixed(index))),
        }
    }

    fn is_storage(&mut self, place: PlaceId) -> bool {
        let held = self.peek(place);
        held.has_storage() || matches!(held, Held::Stage(..))
    }

    /// Whether an argument is used where it lies. HLSL copies in and out, which costs nothing for plain values; this
    /// is for receivers, for what a copy would break, and for arrays where no one could tell the difference.
    fn stays_in_place(&mut self, function: FunctionId, argument: Argument, index: usize, passed: &[Passed]) -> bool {
        let Passed::Reference(place) = passed[index] else { return false };
        let (held, ty) = (self.peek(place), self.place_at(place).ty);
        let has_arrays = self.program.types.traits(ty).arrays;
        let class = if let Held::Memory(pointer) = held { Some(self.memory[pointer].class) } else { None };
        if matches!(argument, Argument::Reference(_)) {
            let is_temporary = self.root_slot(place).is_none() && class.is_none() && !matches!(held, Held::Stage(..));
            return !is_temporary || self.effects.function(function).written[index].is_empty();
        }
        match (class, held) {
            (Some(StorageClass::IncomingRayPayloadKHR), _) => true,
            (Some(StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT | StorageClass::Output), _)
            | (_, Held::Stage(..))
                if has_arrays =>
            {
                true
            }
            (Some(_), _) if self.effects.function(function).atomic.contains(&LocalId(index as u32)) => true,
            _ => {
                let root = self.root_slot(place);
                let shares_root = |(at, other): (usize, &Passed)| {
                    at != index && matches!(*other, Passed::Reference(other) if self.root_slot(other) == root)
                };
                let is_local =
                    root.zip(self.variables.frames.first()).is_some_and(|(slot, first)| slot.0 > first.result.0);
                has_arrays && is_local && !passed.iter().enumerate().any(shares_root)
            }
        }
    }

    /// Walks the body of a function, and returns its result.
    pub(super) fn inline(&mut self, id: FunctionId, passed: &mut [Passed]) -> Held {
        let function = &self.program[id];
        let (Some(body), true) = (function.body, self.builder.is_reachable()) else { return Held::Unset };
        self.require_inline_features(&function.declaration);
        let result = self.temporary(function.result());
        for local in function.locals.iter() {
            self.temporary(local.ty);
        }
        self.variables.frames.push(Frame { function: id, call: self.builder.span, result });
        for (&argument, local) in passed.iter().zip((0..).map(LocalId)) {
            let slot = self.local_slot(local);
            match argument {
                Passed::Copy(held) => self.declare_local(local, held),
                Passed::Reference(place) => self.variables.slots[slot.0 as usize].alias = Some(place),
            }
        }
        let span = self.builder.span;
        self.function_body(body, self.effects.function(id).returns);
        self.builder.span = span;
        for (index, parameter) in function.parameters().iter().enumerate() {
            if let (Passed::Copy(held), true) =
                (&mut passed[index], parameter.modifiers.has(Modifiers::OUT.with(Modifiers::THIS)))
            {
                *held = self.snapshot(self.variables[self.local_slot(LocalId(index as u32))].held, parameter.ty);
            }
        }
        self.variables.frames.pop();
        let result = self.take_temporary(result);
        if function.declaration.modifiers.has(Modifiers::PRECISE) {
            self.mark_precise(result);
        }
        result
    }

    /// Passes storage, such as a stage's outputs, as it is.
    pub(super) fn by_reference(&mut self, held: Held, ty: TypeId) -> Passed {
        Passed::Reference(self.add_place(PlaceKind::Held(held), ty))
    }
}
