//! Plain data: types, their places in buffers, and constants.

use super::{Position, Reflection};

/// A scalar type as memory holds it: without 16-bit types, `half` and `min16float` are `Float32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names give kind and width")]
pub enum Scalar {
    /// Four bytes in a buffer.
    Bool,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Float16,
    Float32,
    Float64,
}

impl Scalar {
    /// Its size in a buffer, in bytes.
    pub fn size(self) -> u32 {
        match self {
            Scalar::Int8 | Scalar::Uint8 => 1,
            Scalar::Int16 | Scalar::Uint16 | Scalar::Float16 => 2,
            Scalar::Bool | Scalar::Int32 | Scalar::Uint32 | Scalar::Float32 => 4,
            Scalar::Int64 | Scalar::Uint64 | Scalar::Float64 => 8,
        }
    }

    /// Whether it is a floating-point type.
    pub fn is_float(self) -> bool {
        matches!(self, Scalar::Float16 | Scalar::Float32 | Scalar::Float64)
    }

    /// Whether it is a signed integer.
    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::Int8 | Scalar::Int16 | Scalar::Int32 | Scalar::Int64)
    }
}

/// A plain-data type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// One number or `bool`.
    Scalar(Scalar),
    /// A vector and its length.
    Vector(Scalar, u32),
    /// `floatRxC`, in HLSL's terms.
    Matrix {
        /// The type of an element.
        scalar: Scalar,
        /// R.
        rows: u32,
        /// C.
        columns: u32,
        /// Whether memory holds it row after row.
        row_major: bool,
    },
    /// An array and its length.
    Array(Box<Type>, u32),
    /// An index into [`Reflection::structs`](super::Reflection::structs).
    Struct(usize),
    /// An index into [`Reflection::enums`](super::Reflection::enums).
    Enum(usize),
    /// A `vk::BufferPointer` and what it points to.
    Pointer(Box<Type>),
}

impl Type {
    /// The type inside all the arrays around it.
    pub fn innermost(&self) -> &Type {
        match self {
            Type::Array(element, _) => element.innermost(),
            other => other,
        }
    }

    /// The lengths of the arrays around the innermost type, outermost first.
    pub fn array_lengths(&self) -> Vec<u32> {
        let (mut lengths, mut ty) = (Vec::new(), self);
        while let Type::Array(element, length) = ty {
            lengths.push(*length);
            ty = element;
        }
        lengths
    }
}

impl Reflection {
    /// The size of a value's structured form, if its arrays and matrices have no padding and are not transposed.
    pub fn tight_size(&self, ty: &Type, placement: &Placement) -> Option<u32> {
        let mut size = match *ty.innermost() {
            Type::Scalar(scalar) => scalar.size(),
            Type::Vector(scalar, length) => scalar.size() * length,
            Type::Matrix { scalar, rows, columns, row_major: false }
                if placement.matrix_stride == scalar.size() * rows =>
            {
                placement.matrix_stride * columns
            }
            Type::Struct(index) => self.structs[index].structured_size,
            Type::Enum(index) => self.enums[index].scalar.size(),
            Type::Pointer(_) => 8,
            Type::Matrix { .. } | Type::Array(..) => return None,
        };
        for (&length, &stride) in ty.array_lengths().iter().zip(&placement.array_strides).rev() {
            size = size.checked_mul(length).filter(|_| stride == size)?;
        }
        Some(size)
    }
}

/// Where a value lies in one form of a buffer, in bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Placement {
    /// From the start of the struct that holds it.
    pub offset: u32,
    /// One stride for each [`Type::Array`] around the value's innermost type, outermost first.
    pub array_strides: Vec<u32>,
    /// If the innermost type is a matrix, the distance between its columns, or its rows if it is row-major.
    pub matrix_stride: u32,
}

/// A struct of plain data, with its layout in both forms.
///
/// The *constant* form is that of constant buffers. The *structured* form is that of structured buffers, push
/// constants and buffer pointers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Struct {
    /// Its name, with any namespaces (`lights::Spot`) and template arguments (`Pair<float>`).
    pub name: String,
    /// The comment above it, without the comment marks.
    pub doc: String,
    /// Where it is declared.
    pub position: Position,
    /// Its fields, inherited ones first. Resources and static members are left out.
    pub fields: Vec<Field>,
    /// Its size in the constant form.
    pub constant_size: u32,
    /// Its size in the structured form, which is also its stride in a structured buffer.
    pub structured_size: u32,
}

/// A field of a [`Struct`].
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// The comment above or after it.
    pub doc: String,
    /// Its type.
    pub ty: Type,
    /// Its place in the constant form.
    pub constant: Placement,
    /// Its place in the structured form.
    pub structured: Placement,
    /// For a bit-field, its bits within the integer of type `ty` that the placements locate.
    pub bits: Option<Bits>,
    /// The initializer of a loose global, as in [`Constant::value`]. Empty if there is none.
    pub default: Vec<u64>,
}

/// The bits of a bit-field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    /// The lowest bit.
    pub offset: u32,
    /// How many bits.
    pub width: u32,
}

/// An HLSL enum.
#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    /// Its name, with any namespaces. The values of an unnamed enum are [`Constant`]s instead.
    pub name: String,
    /// The comment above it.
    pub doc: String,
    /// Where it is declared.
    pub position: Position,
    /// Its underlying type.
    pub scalar: Scalar,
    /// Its named values.
    pub values: Vec<Enumerator>,
}

/// A named value of an [`Enum`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Enumerator {
    /// Its name.
    pub name: String,
    /// The comment above or after it.
    pub doc: String,
    /// Its bits; see [`Constant::value`].
    pub value: u64,
}

/// A `static const` global.
#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    /// Its name, with any namespaces.
    pub name: String,
    /// The comment above it.
    pub doc: String,
    /// Its type.
    pub ty: Type,
    /// The bits of each scalar, in the order of an HLSL initializer list, so a matrix goes row after row.
    ///
    /// Only as many low bits count as the scalar has. A float has the IEEE bits of its own width; a `bool` is 0 or 1.
    pub value: Vec<u64>,
}
