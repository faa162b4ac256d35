//! Inlines calls, and hands those of intrinsics to their rows.

use spirv::StorageClass;

use super::places::{PlaceId, PlaceKind};
use super::values::Pick;
use super::variables::Frame;
use super::{Held, Lowerer};
use crate::hir::{Argument, ExprId, ExprKind, FunctionId, LocalId, Modifiers, Program, Run};
use crate::intrinsics::Intrinsic;
use crate::ir::Value;
use crate::types::{Object, Type, TypeId};

/// How a parameter gets its argument.
#[derive(Clone, Copy)]
pub enum Passed {
    /// It starts with this value. After the call, an `out` parameter has its last value here.
    Copy(Held),
    Reference(PlaceId),
}

/// The evaluated arguments of an intrinsic.
#[derive(Clone)]
pub struct Invocation {
    pub receiver: Held,
    pub object: Option<Object>,
    /// One for each parameter of the row; `None` where the call leaves it out or the receiver lacks it.
    pub arguments: Vec<Option<Operand>>,
    pub result: TypeId,
}

#[derive(Clone, Copy)]
pub struct Operand {
    /// `Held::Unset` for an `out` or reference parameter.
    pub held: Held,
    /// The type of the parameter.
    pub ty: TypeId,
    pub place: Option<PlaceId>,
}

impl Invocation {
    /// The receiver and the first argument: no other is ever a resource.
    fn resources(&mut self) -> impl Iterator<Item = &mut Held> {
        [&mut self.receiver]
            .into_iter()
            .chain(self.arguments.first_mut().into_iter().flatten().map(|operand| &mut operand.held))
    }
    pub fn get(&self, index: usize) -> Option<Operand> {
        *self.arguments.get(index)?
    }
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
                        && effects.written[index] == 0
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
            if let (Passed::Copy(last), true) = (passed[index], effects.written[index] != 0 || own != parameter) {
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
            return !is_temporary || self.effects.function(function).written[index] == 0;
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

    pub(super) fn intrinsic(&mut self, row: Intrinsic, arguments: Run, result: TypeId) -> Held {
        let program = self.program;
        let mut arguments = arguments.of(&program.arguments);
        if row.is_arithmetic() {
            let mut values = [Value::NONE; 4];
            for (value, argument) in values.iter_mut().zip(arguments) {
                *value = self.value(argument.expr());
            }
            let ty = self.value_type(result);
            return Held::Value(row.compute(&mut self.builder, ty, &values[..arguments.len()]));
        }
        let mut call = Invocation { receiver: Held::Unset, object: None, arguments: Vec::with_capacity(8), result };
        if let (true, [receiver, rest @ ..]) = (row.is_method(), arguments) {
            (call.receiver, call.object) =
                (self.expr(receiver.expr()), program.types.object(program[receiver.expr()].ty));
            arguments = rest;
        }
        for &argument in arguments {
            while !row.has_parameter(call.arguments.len(), call.object) {
                call.arguments.push(None);
            }
            let own = program[argument.expr()].ty;
            let place = (!matches!(argument, Argument::In(_))).then(|| self.place(argument.expr()));
            let (held, ty) = match (argument, place) {
                (Argument::InOut(_, ty), Some(place)) => {
                    let held = self.read(place);
                    (self.convert(held, own, ty), ty)
                }
                (Argument::Out(_, ty), _) => (Held::Unset, ty),
                (Argument::In(value), _) => (self.expr(value), own),
                _ => (Held::Unset, own),
            };
            call.arguments.push(Some(Operand { held, ty, place }));
        }
        if self.builder.is_reachable() { self.invoke(row, &mut call) } else { Held::Unset }
    }

    /// A resource that is one of several bindings gets a branch for each.
    fn invoke(&mut self, row: Intrinsic, call: &mut Invocation) -> Held {
        let Some((position, (options, index))) = (0..).zip(call.resources()).find_map(|(position, held)| match *held {
            Held::Choice(options, index) => Some((position, (options, index))),
            _ => None,
        }) else {
            return row.invoke(self, call);
        };
        let (options, mut each) = (self.parts.options(options), call.clone());
        self.for_each_option(&options, call.result, index, &mut |this, option| {
            each.resources().skip(position).take(1).for_each(|held| *held = option);
            this.invoke(row, &mut each)
        })
    }

    /// The value of an argument, if the call has it.
    pub fn optional(&mut self, call: &Invocation, index: usize) -> Option<Value> {
        call.get(index).map(|operand| self.value_of(operand.held, operand.ty))
    }

    /// The value of an argument that every call of the row has.
    pub fn argument(&mut self, call: &Invocation, index: usize) -> Value {
        self.optional(call, index).unwrap_or_else(|| self.builder.uint(0))
    }

    /// An argument that must be a constant, or `default` if the call has none.
    pub fn constant_argument(&mut self, call: &Invocation, index: usize, default: u32) -> u32 {
        let Some(value) = self.optional(call, index) else { return default };
        self.builder.as_constant(value).map(|constant| constant as u32).unwrap_or_else(|| {
            self.error(format!("argument {} must be a constant", index + 1));
            default
        })
    }

    /// Sets an `out` argument, if the call has it, to a number of any scalar type.
    pub fn give(&mut self, call: &Invocation, index: usize, value: Value) {
        if let Some(operand) = call.get(index) {
            let scalar = self.value_type(operand.ty).scalar();
            let converted = Held::Value(self.builder.convert(value, scalar));
            self.give_held(operand, converted);
        }
    }

    /// Sets an `out` argument to a value of the parameter's type.
    pub fn give_held(&mut self, operand: Operand, held: Held) {
        if let Some(place) = operand.place {
            let converted = self.convert(held, operand.ty, self.place_at(place).ty);
            self.write(place, converted);
        }
    }
}
