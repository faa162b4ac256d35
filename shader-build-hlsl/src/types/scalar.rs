//! Scalar types and the shapes built from them.

/// A scalar type as the source spells it. Several share one representation: see [`Scalar::stored`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    // With 16-bit types enabled the checker maps the next six to `F16`, `I16` and `U16`, so these are 32 bits wide.
    Half,
    Min10Float,
    Min16Float,
    Min12Int,
    Min16Int,
    Min16Uint,
    /// `int8_t4_packed`.
    PackedS8,
    /// `uint8_t4_packed`.
    PackedU8,
    /// An integer literal without a suffix: 64 bits wide until it meets a type. Never reaches the typed tree.
    LiteralInt,
    /// A floating literal without a suffix, likewise.
    LiteralFloat,
}

use Scalar::*;

impl Scalar {
    pub const ALL: [Scalar; 20] = [
        Bool,
        I16,
        U16,
        I32,
        U32,
        I64,
        U64,
        F16,
        F32,
        F64,
        Half,
        Min10Float,
        Min16Float,
        Min12Int,
        Min16Int,
        Min16Uint,
        PackedS8,
        PackedU8,
        LiteralInt,
        LiteralFloat,
    ];

    /// The one of the first ten variants that holds this type's values.
    pub const fn stored(self) -> Scalar {
        match self {
            Half | Min10Float | Min16Float => F32,
            Min12Int | Min16Int => I32,
            Min16Uint | PackedS8 | PackedU8 => U32,
            LiteralInt => I64,
            LiteralFloat => F64,
            _ => self,
        }
    }

    /// The type that a literal takes when nothing else decides; any other type is itself.
    pub const fn concrete(self) -> Scalar {
        match self {
            LiteralInt => I32,
            LiteralFloat => F32,
            _ => self,
        }
    }

    pub const fn is_literal(self) -> bool {
        matches!(self, LiteralInt | LiteralFloat)
    }

    pub const fn is_bool(self) -> bool {
        matches!(self, Bool)
    }

    pub const fn is_float(self) -> bool {
        matches!(self, F16 | F32 | F64 | Half | Min10Float | Min16Float | LiteralFloat)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, I16 | I32 | I64 | Min12Int | Min16Int | LiteralInt)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self, U16 | U32 | U64 | Min16Uint | PackedS8 | PackedU8)
    }

    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// Bytes in a buffer.
    pub const fn size(self) -> u32 {
        match self {
            I16 | U16 | F16 => 2,
            I64 | U64 | F64 | LiteralInt | LiteralFloat => 8,
            _ => 4,
        }
    }

    pub const fn bits(self) -> u32 {
        self.size() * 8
    }

    /// The integer type of a size in bytes.
    pub const fn integer(size: u32, signed: bool) -> Scalar {
        match (size, signed) {
            (2, true) => I16,
            (2, false) => U16,
            (8, true) => I64,
            (8, false) => U64,
            (_, true) => I32,
            (_, false) => U32,
        }
    }

    /// Orders types for the usual arithmetic conversions: an operation takes the higher of its operands.
    pub const fn rank(self) -> u8 {
        match self {
            Bool => 0,
            LiteralInt => 1,
            Min12Int => 2,
            Min16Int => 3,
            Min16Uint => 4,
            I16 => 5,
            U16 => 6,
            I32 => 7,
            PackedS8 | PackedU8 => 8,
            U32 => 9,
            I64 => 10,
            U64 => 11,
            LiteralFloat => 12,
            Min10Float => 13,
            Min16Float => 14,
            F16 => 15,
            Half => 16,
            F32 => 17,
            F64 => 18,
        }
    }

    /// The type in which two operands meet. A literal stays one only beside another literal.
    pub const fn common(self, other: Scalar) -> Scalar {
        let higher = if self.rank() >= other.rank() { self } else { other };
        if self.is_literal() && other.is_literal() { higher } else { higher.concrete() }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            I16 => "int16_t",
            U16 => "uint16_t",
            I32 | LiteralInt => "int",
            U32 => "uint",
            I64 => "int64_t",
            U64 => "uint64_t",
            F16 => "float16_t",
            F32 | LiteralFloat => "float",
            F64 => "double",
            Half => "half",
            Min10Float => "min10float",
            Min16Float => "min16float",
            Min12Int => "min12int",
            Min16Int => "min16int",
            Min16Uint => "min16uint",
            PackedS8 => "int8_t4_packed",
            PackedU8 => "uint8_t4_packed",
        }
    }
}

/// How many scalars a numeric type has. Each count is 1 to 4; `float1` and `float1x1` differ from `float`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    /// Rows, then columns.
    Matrix(u8, u8),
}

impl Shape {
    pub const fn count(self) -> u32 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(length) => length as u32,
            Shape::Matrix(rows, columns) => (rows * columns) as u32,
        }
    }

    /// A scalar for one component, else a vector.
    pub const fn of_length(length: u8) -> Shape {
        if length == 1 { Shape::Scalar } else { Shape::Vector(length) }
    }

    /// The shape in which two operands meet: one component spreads, and otherwise the larger is truncated.
    pub fn common(self, other: Shape) -> Option<Shape> {
        match (self, other) {
            (Shape::Scalar, shape) | (shape, Shape::Scalar) => Some(shape),
            _ if other.count() == 1 => Some(self),
            _ if self.count() == 1 => Some(other),
            (Shape::Vector(a), Shape::Vector(b)) => Some(Shape::Vector(a.min(b))),
            (Shape::Matrix(a, b), Shape::Matrix(c, d)) if a <= c && b <= d => Some(self),
            (Shape::Matrix(a, b), Shape::Matrix(c, d)) if a >= c && b >= d => Some(other),
            (Shape::Matrix(..), Shape::Matrix(..)) => None,
            _ if self.count() == other.count() => Some(self),
            (Shape::Vector(_), Shape::Matrix(rows, columns)) | (Shape::Matrix(rows, columns), Shape::Vector(_)) => {
                (rows == 1 || columns == 1).then_some(if self.count() < other.count() { self } else { other })
            }
        }
    }
}
