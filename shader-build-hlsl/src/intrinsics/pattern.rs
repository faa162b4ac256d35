//! The vocabulary in which rows spell their parameters and results.

use super::Mode;
use crate::types::{Dimension, Object, ObjectKind, Scalar, Shape};

/// The type of a parameter or result, in terms of the row's `T` and the method's receiver.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Void,
    /// `T` itself.
    Generic,
    /// `T`'s scalar, in a given shape.
    GenericScalar(Shape),
    /// A given scalar, in `T`'s shape.
    GenericShape(Scalar),
    /// `T` with rows and columns exchanged.
    Transposed,
    Fixed(Scalar, Shape),
    /// The argument's own type, which is a struct: a payload, or hit attributes.
    Record,
    RayDesc,
    AccelerationStructure,
    /// The receiver's element type.
    Element,
    /// Four of the element's scalars.
    Gathered,
    /// The receiver's coordinate, with some more components.
    Coordinate(Scalar, u8),
    /// A vector along the receiver's axes.
    Axes(Scalar),
    /// A texel offset. Cubes and buffers lack it.
    Offset,
    /// A sampler that compares, one that does not, or either. A combined texture lacks it.
    Sampler(Option<bool>),
}

impl Pattern {
    /// Whether a call on this receiver has such a parameter at all.
    pub fn applies_to(self, receiver: Option<Object>) -> bool {
        match (self, receiver.map(|object| object.kind)) {
            (Pattern::Offset, Some(ObjectKind::Image(image))) => {
                !matches!(image.dimension, Dimension::Cube | Dimension::Buffer)
            }
            (Pattern::Sampler(_), Some(ObjectKind::Image(image))) => !image.combined,
            _ => true,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub mode: Mode,
    pub pattern: Pattern,
}

const fn input(pattern: Pattern) -> Parameter {
    Parameter { mode: Mode::In, pattern }
}

pub const fn of(scalar: Scalar, length: u8) -> Parameter {
    input(Pattern::Fixed(scalar, Shape::of_length(length)))
}

pub const fn matrix(rows: u8, columns: u8) -> Parameter {
    input(Pattern::Fixed(Scalar::F32, Shape::Matrix(rows, columns)))
}

/// `scalar` in the shape of `T`.
pub const fn like(scalar: Scalar) -> Parameter {
    input(Pattern::GenericShape(scalar))
}

/// A vector of `T`'s scalar; with a length of one, the scalar.
pub const fn t(length: u8) -> Parameter {
    input(Pattern::GenericScalar(Shape::of_length(length)))
}

pub const fn coordinate(scalar: Scalar, extra: u8) -> Parameter {
    input(Pattern::Coordinate(scalar, extra))
}

pub const fn out(parameter: Parameter) -> Parameter {
    Parameter { mode: Mode::Out, ..parameter }
}

pub const fn inout(parameter: Parameter) -> Parameter {
    Parameter { mode: Mode::InOut, ..parameter }
}

pub const fn reference(parameter: Parameter) -> Parameter {
    Parameter { mode: Mode::Reference, ..parameter }
}

pub const T: Parameter = input(Pattern::Generic);
pub const TRANSPOSED: Parameter = input(Pattern::Transposed);
pub const VOID: Parameter = input(Pattern::Void);
pub const BOOL: Parameter = of(Scalar::Bool, 1);
pub const INT: Parameter = of(Scalar::I32, 1);
pub const UINT: Parameter = of(Scalar::U32, 1);
pub const FLOAT: Parameter = of(Scalar::F32, 1);
pub const RECORD: Parameter = input(Pattern::Record);
pub const RAY_DESC: Parameter = input(Pattern::RayDesc);
pub const SCENE: Parameter = input(Pattern::AccelerationStructure);
pub const ELEMENT: Parameter = input(Pattern::Element);
pub const GATHERED: Parameter = input(Pattern::Gathered);
pub const GRADIENT: Parameter = input(Pattern::Axes(Scalar::F32));
pub const OFFSET: Parameter = input(Pattern::Offset);
pub const SAMPLER: Parameter = input(Pattern::Sampler(Some(false)));
pub const COMPARER: Parameter = input(Pattern::Sampler(Some(true)));
pub const ANY_SAMPLER: Parameter = input(Pattern::Sampler(None));

/// The types that a row's `T` ranges over.
#[derive(Clone, Copy)]
pub struct Family {
    /// One bit for each stored scalar type.
    scalars: u16,
    pub shapes: Shapes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shapes {
    All,
    Scalars,
    /// Scalars count as vectors of one.
    Vectors,
    Matrices,
    SquareMatrices,
}

impl Family {
    pub const fn of(scalars: &[Scalar]) -> Family {
        let (mut set, mut index) = (0, 0);
        while index < scalars.len() {
            set |= 1 << scalars[index] as u16;
            index += 1;
        }
        Family { scalars: set, shapes: Shapes::All }
    }

    const fn and(self, other: Family) -> Family {
        Family { scalars: self.scalars | other.scalars, ..self }
    }

    pub const fn only(self, shapes: Shapes) -> Family {
        Family { shapes, ..self }
    }

    pub const fn admits(self, scalar: Scalar) -> bool {
        self.scalars & 1 << scalar.stored() as u16 != 0
    }

    /// The member to which arguments of type `scalar` are converted.
    pub fn nearest(self, scalar: Scalar) -> Option<Scalar> {
        use Scalar::*;
        let scalar = scalar.concrete();
        let preferred = match scalar {
            _ if scalar.is_float() => [scalar, F32, F64, F16, I32, U32],
            _ if scalar.is_unsigned() => [scalar, U32, I32, F32, F64, U16],
            Bool => [scalar, I32, U32, F32, F64, I16],
            _ => [scalar, Scalar::integer(scalar.size(), false), I32, F32, F64, I16],
        };
        let longest = if scalar.is_unsigned() { U64 } else { I64 };
        preferred.into_iter().find(|&candidate| self.admits(candidate)).or(self.admits(longest).then_some(longest))
    }
}

/// For a row without a `T`.
pub const PLAIN: Family = Family::of(&[]);
/// The floats for which Vulkan has transcendental functions.
pub const SINGLES: Family = Family::of(&[Scalar::F16, Scalar::F32]);
pub const FLOATS: Family = SINGLES.and(Family::of(&[Scalar::F64]));
pub const UNSIGNED: Family = Family::of(&[Scalar::U16, Scalar::U32, Scalar::U64]);
pub const INTEGERS: Family = UNSIGNED.and(Family::of(&[Scalar::I16, Scalar::I32, Scalar::I64]));
pub const NUMBERS: Family = FLOATS.and(INTEGERS);
pub const ANY: Family = NUMBERS.and(Family::of(&[Scalar::Bool]));
