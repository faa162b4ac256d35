//! One entry of the tables.

use spirv::GlslStd450Op;

use super::pattern::{Family, PLAIN, Parameter, Pattern, VOID};
use super::{Call, Signature};
use crate::ir::{Builder, Ty, Value};
use crate::lower::{Held, Invocation, Lowerer};
use crate::types::{Object, Scalar, Types};

/// Computes one component of a result from one constant of each argument, all of the given type.
pub type Fold = fn(Scalar, &[u64]) -> u64;

/// Gives the signature of a row that patterns cannot spell.
pub type Solver = fn(&Call, &mut Types) -> Option<Signature>;

#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub(super) parameters: &'static [Parameter],
    /// How many of the last parameters a call may leave out.
    pub(super) optional: u8,
    pub(super) result: Pattern,
    pub(super) family: Family,
    /// The objects that have this method.
    pub(super) receivers: Option<fn(Object) -> bool>,
    pub(super) solver: Option<Solver>,
    /// Present where each component of the result follows from the same component of the arguments, which all have
    /// one type. The constant that it returns has the result's scalar type.
    pub fold: Option<Fold>,
    /// The type that it gives to an integer literal which is not negative, where the sign of `T` matters.
    pub natural_literals: Option<Scalar>,
    lowering: Lowering,
}

/// Builds a result of the given type from the values of the arguments.
pub type Formula = fn(&mut Builder, Ty, &[Value]) -> Value;

#[derive(Clone, Copy)]
pub enum Lowering {
    /// The functions of `GLSL.std.450` for floats, signed and unsigned integers. Matrices go row by row.
    Glsl([GlslStd450Op; 3]),
    /// A formula for scalars and vectors. Matrices go row by row.
    Each(Formula),
    /// A formula for whole arguments.
    Whole(Formula),
    /// Anything with effects, objects or `out` parameters.
    Custom(fn(&mut Lowerer, &Invocation) -> Held),
}

pub const fn row(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
    family: Family,
    lowering: Lowering,
) -> Row {
    Row {
        name,
        parameters,
        optional: 0,
        result: result.pattern,
        family,
        receivers: None,
        solver: None,
        fold: None,
        natural_literals: None,
        lowering,
    }
}

/// A row whose signature is computed.
pub const fn solved(name: &'static str, solver: Solver, lower: fn(&mut Lowerer, &Invocation) -> Held) -> Row {
    Row { solver: Some(solver), ..row(name, &[], VOID, PLAIN, Lowering::Custom(lower)) }
}

/// A row without a `T` that is lowered by a function.
pub const fn custom(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
    lower: fn(&mut Lowerer, &Invocation) -> Held,
) -> Row {
    row(name, parameters, result, PLAIN, Lowering::Custom(lower))
}

impl Row {
    pub const fn folds(self, fold: Fold) -> Row {
        Row { fold: Some(fold), ..self }
    }

    pub const fn natural_literals(self, scalar: Scalar) -> Row {
        Row { natural_literals: Some(scalar), ..self }
    }

    pub const fn optional(self, optional: u8) -> Row {
        Row { optional, ..self }
    }

    /// Makes it a method of the objects that `receivers` accepts.
    pub const fn of(self, receivers: fn(Object) -> bool) -> Row {
        Row { receivers: Some(receivers), ..self }
    }

    pub fn is_method(&self) -> bool {
        self.receivers.is_some()
    }

    /// Whether a call on this receiver gives an argument for the parameter at `index`.
    pub fn has_parameter(&self, index: usize, receiver: Option<Object>) -> bool {
        self.parameters.get(index).is_none_or(|parameter| parameter.pattern.applies_to(receiver))
    }

    /// Whether it takes at most four numbers, and does nothing but give one.
    pub fn is_arithmetic(&self) -> bool {
        !matches!(self.lowering, Lowering::Custom(_))
    }

    /// Lowers an arithmetic row.
    pub fn compute(&self, builder: &mut Builder, ty: Ty, arguments: &[Value]) -> Value {
        match self.lowering {
            Lowering::Whole(formula) => formula(builder, ty, arguments),
            _ if ty.is_matrix() => builder.by_rows(ty, arguments, &|builder, ty, row| self.compute(builder, ty, row)),
            _ if let Some(folded) =
                self.fold.and_then(|fold| builder.fold(ty, arguments, &|scalar, input| Some(fold(scalar, input)))) =>
            {
                folded
            }
            Lowering::Glsl(functions) => builder.glsl(functions[Builder::class_of(ty.scalar())], ty, arguments),
            Lowering::Each(formula) => formula(builder, ty, arguments),
            Lowering::Custom(_) => builder.zero(ty),
        }
    }

    /// Lowers a row that is not arithmetic.
    pub fn invoke(&self, lowerer: &mut Lowerer, call: &Invocation) -> Held {
        match self.lowering {
            Lowering::Custom(lower) => lower(lowerer, call),
            _ => Held::Unset,
        }
    }
}
