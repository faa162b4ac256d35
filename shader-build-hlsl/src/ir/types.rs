//! The IR's types, which are SPIR-V's with their layout.

use spirv::{Dim, ImageFormat, StorageClass};

use super::{Text, Value};
use crate::hash::HashMap;
use crate::types::{Scalar, Shape};

/// A type. A numeric one is encoded in the id: some vectors (more than one for a matrix) of some scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty(pub u32);

const NUMERIC: u32 = 10 * 16;

impl Ty {
    /// The type of an instruction without a result.
    pub const NONE: Ty = Ty(NUMERIC);
    pub const VOID: Ty = Ty(NUMERIC + 1);
    pub const BOOL: Ty = Ty::vector(Scalar::Bool, 1);
    pub const INT: Ty = Ty::vector(Scalar::I32, 1);
    pub const UINT: Ty = Ty::vector(Scalar::U32, 1);
    pub const FLOAT: Ty = Ty::vector(Scalar::F32, 1);
    const FIRST_DEFINED: u32 = NUMERIC + 2;

    /// With a length of one, a scalar.
    pub const fn vector(scalar: Scalar, length: u32) -> Ty {
        Ty(scalar.stored() as u32 * 16 + length - 1)
    }

    /// With one vector, or vectors of one, a vector. Matrices of other than floats are emitted as arrays.
    pub const fn matrix(scalar: Scalar, vectors: u32, length: u32) -> Ty {
        if vectors == 1 || length == 1 {
            return Ty::vector(scalar, vectors * length);
        }
        Ty(Ty::vector(scalar, length).0 + (vectors - 1) * 4)
    }

    /// The type of an HLSL value. Each HLSL row is one vector, which SPIR-V calls a column.
    pub const fn of(scalar: Scalar, shape: Shape) -> Ty {
        match shape {
            Shape::Matrix(rows, columns) => Ty::matrix(scalar, rows as u32, columns as u32),
            _ => Ty::vector(scalar, shape.count()),
        }
    }

    pub const fn is_numeric(self) -> bool {
        self.0 < NUMERIC
    }

    pub const fn is_scalar(self) -> bool {
        self.0 < NUMERIC && self.0.is_multiple_of(16)
    }

    /// Whether it is a scalar or a vector.
    pub const fn is_flat(self) -> bool {
        self.0 < NUMERIC && self.0 % 16 < 4
    }

    pub const fn is_matrix(self) -> bool {
        self.0 < NUMERIC && self.0 % 16 >= 4
    }

    /// This and the next methods are for numeric types.
    pub const fn scalar(self) -> Scalar {
        Scalar::ALL[(self.0 / 16) as usize]
    }

    pub const fn length(self) -> u32 {
        self.0 % 4 + 1
    }

    pub const fn vectors(self) -> u32 {
        self.0 % 16 / 4 + 1
    }

    /// The same shape with another scalar.
    pub const fn with(self, scalar: Scalar) -> Ty {
        Ty(scalar.stored() as u32 * 16 + self.0 % 16)
    }

    pub const fn with_length(self, length: u32) -> Ty {
        Ty(self.0 / 16 * 16 + length - 1)
    }

    /// A matrix's vector, or a vector's scalar.
    pub const fn part(self) -> Ty {
        self.with_length(if self.is_matrix() { self.length() } else { 1 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeDef {
    /// A stride of 0 is none: the array is in no buffer. Without a length it is a runtime array.
    Array {
        element: Ty,
        length: Option<u32>,
        stride: u32,
    },
    /// An index into `TypeTable::structs`.
    Struct(u32),
    Pointer(StorageClass, Ty),
    Image(ImageType),
    Sampler,
    SampledImage(Ty),
    AccelerationStructure,
    RayQuery,
    /// An index into `TypeTable::inline`.
    Inline(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    pub texel: Scalar,
    pub dim: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    pub storage: bool,
    pub format: ImageFormat,
}

#[derive(Clone, Default)]
pub struct StructType {
    pub name: Text,
    pub members: Vec<Member>,
    /// For the outermost struct of a buffer, the class of that buffer.
    pub block: Option<StorageClass>,
    pub read_only: bool,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub name: Text,
    pub ty: Ty,
    pub offset: Option<u32>,
    /// Not 0 for a matrix, or an array of them, in a buffer. All are `ColMajor`, typed as they lie in memory.
    pub matrix_stride: u32,
}

/// An operand of a type from inline SPIR-V.
#[derive(Clone, Copy, PartialEq)]
pub enum InlineOperand {
    Type(Ty),
    /// A constant or a literal.
    Value(Value),
}

#[derive(Clone, Default)]
pub struct TypeTable {
    defined: Vec<TypeDef>,
    ids: HashMap<TypeDef, Ty>,
    pub structs: Vec<StructType>,
    pub inline: Vec<(u32, Vec<InlineOperand>)>,
}

impl TypeTable {
    pub fn reserve(&mut self, count: usize) {
        self.defined.reserve(count);
        self.ids.reserve(count);
    }

    pub fn intern(&mut self, definition: TypeDef) -> Ty {
        *self.ids.entry(definition).or_insert_with(|| {
            self.defined.push(definition);
            Ty(Ty::FIRST_DEFINED + self.defined.len() as u32 - 1)
        })
    }

    pub fn add_struct(&mut self, definition: StructType) -> Ty {
        self.structs.push(definition);
        self.defined.push(TypeDef::Struct(self.structs.len() as u32 - 1));
        Ty(Ty::FIRST_DEFINED + self.defined.len() as u32 - 1)
    }

    pub fn array(&mut self, element: Ty, length: u32) -> Ty {
        self.intern(TypeDef::Array { element, length: Some(length), stride: 0 })
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Ty) -> Ty {
        self.intern(TypeDef::Pointer(class, pointee))
    }

    /// One more than the greatest id.
    pub fn bound(&self) -> usize {
        Ty::FIRST_DEFINED as usize + self.defined.len()
    }

    /// `None` for a numeric type and for void.
    pub fn get(&self, ty: Ty) -> Option<TypeDef> {
        if ty.0 < Ty::FIRST_DEFINED { None } else { Some(self.defined[(ty.0 - Ty::FIRST_DEFINED) as usize]) }
    }

    /// The type of one part of a composite.
    pub fn part(&self, ty: Ty, index: u32) -> Ty {
        match self.get(ty) {
            Some(TypeDef::Array { element, .. }) => element,
            Some(TypeDef::Struct(id)) => self.structs[id as usize].members[index as usize].ty,
            _ => ty.part(),
        }
    }

    /// How many parts a composite has; 0 for any other type.
    pub fn part_count(&self, ty: Ty) -> u32 {
        match self.get(ty) {
            Some(TypeDef::Array { length, .. }) => length.unwrap_or(0),
            Some(TypeDef::Struct(id)) => self.structs[id as usize].members.len() as u32,
            _ if ty.is_matrix() => ty.vectors(),
            _ if ty.is_flat() && !ty.is_scalar() => ty.length(),
            _ => 0,
        }
    }

    /// Whether a value of this type stands for a resource.
    pub fn is_handle(&self, ty: Ty) -> bool {
        use TypeDef::*;
        matches!(self.get(ty), Some(Image(_) | Sampler | SampledImage(_) | AccelerationStructure))
    }

    /// The image type under any pointers, arrays and samplers.
    pub fn image(&self, ty: Ty) -> Option<ImageType> {
        match self.get(ty)? {
            TypeDef::Image(image) => Some(image),
            TypeDef::SampledImage(inner) | TypeDef::Pointer(_, inner) | TypeDef::Array { element: inner, .. } => {
                self.image(inner)
            }
            _ => None,
        }
    }
}
