//! Evaluates the arguments of intrinsics, and hands them to their rows.

use super::places::PlaceId;
use super::{Held, Lowerer};
use crate::hir::{Argument, Run};
use crate::intrinsics::Intrinsic;
use crate::ir::Value;
use crate::types::{Object, TypeId};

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

impl Lowerer<'_> {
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
