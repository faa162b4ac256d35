//! HLSL's types, interned so that equality compares integers.
//!
//! A type has no qualifiers: `const`, matrix order and `unorm` belong to the declaration (`hir::Modifiers`).

mod display;
pub mod fold;
pub mod layout;
mod object;
mod scalar;

pub use object::{Access, Dimension, Image, Object, ObjectKind};
pub use scalar::{Scalar, Shape};

use crate::hash::HashMap;
use crate::hir::{Declaration, Run};
use crate::source::{Span, Symbol};

/// A type. Numeric types are encoded in the id itself, so they need no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EnumId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpirvTypeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// The type of what failed to check; it silences every consequence.
    Error,
    String,
    /// What indexing a descriptor heap gives. The checker turns it into `ExprKind::Heap` when it meets a type.
    HeapElement,
    Numeric(Scalar, Shape),
    /// A length of `None` is an unbounded array.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Enum(EnumId),
    Object(Object),
    /// `vk::BufferPointer<pointee, alignment>`; the alignment is 0 where it is not given.
    BufferPointer(TypeId, u32),
    Spirv(SpirvTypeId),
}

/// A struct or class, an instance of a template of one, or the members of a `cbuffer`.
#[derive(Clone)]
pub struct Struct {
    /// With template arguments for an instance, as in `Stack<int, 2>`; without namespaces.
    pub name: Symbol,
    /// The enclosing namespaces and structs, outermost first.
    pub scope: Vec<Symbol>,
    pub span: Span,
    /// Instance fields in order. Each base struct comes first, as one field with `is_base` set.
    pub fields: std::sync::Arc<[Field]>,
    /// The union of the fields' traits, set by [`Types::define_struct`].
    traits: Traits,
    /// A run of `Types::first_leaves`.
    first_leaves: Run,
}

#[derive(Clone)]
pub struct Field {
    pub declaration: Declaration,
    pub is_base: bool,
    /// The width of a bit-field.
    pub bits: Option<u8>,
}

#[derive(Clone)]
pub struct Enum {
    pub name: Symbol,
    pub scope: Vec<Symbol>,
    pub span: Span,
    pub underlying: Scalar,
    /// Each enumerator with its constant (see [`fold`]).
    pub variants: Vec<(Symbol, Span, u64)>,
}

/// `vk::SpirvType`, `vk::SpirvOpaqueType` or a `vk::ext_type`.
#[derive(Clone, PartialEq)]
pub struct SpirvType {
    pub opcode: u32,
    /// Size and alignment in bytes; both 0 for an opaque type.
    pub size: u32,
    pub alignment: u32,
    pub operands: Vec<SpirvOperand>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SpirvOperand {
    Type(TypeId),
    /// `vk::integral_constant`.
    Constant(Scalar, u64),
    /// `vk::Literal`.
    Literal(Scalar, u64),
}

/// What a type is or contains, at any depth.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Traits {
    /// Numbers, enums, pointers or inline SPIR-V types.
    pub data: bool,
    /// Objects or strings.
    pub opaque: bool,
    pub arrays: bool,
    pub booleans: bool,
    pub bit_fields: bool,
    /// Scalars and objects in all, saturating; an unbounded array counts one element.
    pub leaves: u32,
}

const SHAPES: u32 = 32;
const FIRST_SPECIAL: u32 = Scalar::ALL.len() as u32 * SHAPES;
const FIRST_INTERNED: u32 = FIRST_SPECIAL + 4;

impl TypeId {
    pub const VOID: TypeId = TypeId(FIRST_SPECIAL);
    pub const ERROR: TypeId = TypeId(FIRST_SPECIAL + 1);
    pub const STRING: TypeId = TypeId(FIRST_SPECIAL + 2);
    pub const HEAP_ELEMENT: TypeId = TypeId(FIRST_SPECIAL + 3);
    pub const BOOL: TypeId = TypeId::scalar(Scalar::Bool);
    pub const INT: TypeId = TypeId::scalar(Scalar::I32);
    pub const UINT: TypeId = TypeId::scalar(Scalar::U32);
    pub const FLOAT: TypeId = TypeId::scalar(Scalar::F32);

    pub const fn numeric(scalar: Scalar, shape: Shape) -> TypeId {
        let shape = match shape {
            Shape::Scalar => 0,
            Shape::Vector(length) => length,
            Shape::Matrix(rows, columns) => rows * 4 + columns,
        };
        TypeId(scalar as u32 * SHAPES + shape as u32)
    }

    pub const fn scalar(scalar: Scalar) -> TypeId {
        TypeId(scalar as u32 * SHAPES)
    }

    pub const fn vector(scalar: Scalar, length: u8) -> TypeId {
        TypeId(scalar as u32 * SHAPES + length as u32)
    }

    /// The parts of a scalar, vector or matrix. An enum is not numeric: see [`Types::arithmetic`].
    pub const fn as_numeric(self) -> Option<(Scalar, Shape)> {
        if self.0 >= FIRST_SPECIAL {
            return None;
        }
        let shape = match (self.0 % SHAPES) as u8 {
            0 => Shape::Scalar,
            length @ 1..=4 => Shape::Vector(length),
            code => Shape::Matrix((code - 1) / 4, (code - 1) % 4 + 1),
        };
        Some((Scalar::ALL[(self.0 / SHAPES) as usize], shape))
    }

    pub const fn is_numeric(self) -> bool {
        self.0 < FIRST_SPECIAL
    }

    /// A dense index for side tables over the types that are not numeric.
    pub const fn table_index(self) -> usize {
        (self.0 - FIRST_SPECIAL) as usize
    }
}

/// The types of one translation unit.
#[derive(Clone, Default)]
pub struct Types {
    interned: Vec<Type>,
    ids: HashMap<Type, TypeId>,
    /// For each field, how many leaves of its struct precede it.
    first_leaves: Vec<u32>,
    pub structs: Vec<Struct>,
    pub enums: Vec<Enum>,
    pub spirv_types: Vec<SpirvType>,
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Numeric(scalar, shape) => TypeId::numeric(scalar, shape),
            Type::Void => TypeId::VOID,
            Type::Error => TypeId::ERROR,
            Type::String => TypeId::STRING,
            Type::HeapElement => TypeId::HEAP_ELEMENT,
            _ => *self.ids.entry(ty).or_insert_with(|| {
                self.interned.push(ty);
                TypeId(FIRST_INTERNED + self.interned.len() as u32 - 1)
            }),
        }
    }

    pub fn get(&self, id: TypeId) -> Type {
        if id.0 >= FIRST_INTERNED {
            return self.interned[(id.0 - FIRST_INTERNED) as usize];
        }
        match id.as_numeric() {
            Some((scalar, shape)) => Type::Numeric(scalar, shape),
            None => [Type::Void, Type::Error, Type::String, Type::HeapElement][id.table_index()],
        }
    }

    /// Declares a struct, which has no fields until [`Types::define_struct`].
    pub fn declare_struct(&mut self, name: Symbol, scope: Vec<Symbol>, span: Span) -> (StructId, TypeId) {
        let id = StructId(self.structs.len() as u32);
        let (fields, traits, first_leaves) = Default::default();
        self.structs.push(Struct { name, scope, span, fields, traits, first_leaves });
        (id, self.intern(Type::Struct(id)))
    }

    pub fn struct_type(&self, id: StructId) -> TypeId {
        self.ids[&Type::Struct(id)]
    }

    pub fn define_struct(&mut self, id: StructId, fields: Vec<Field>) {
        let mut all = Traits::default();
        let first_leaves = Run { start: self.first_leaves.len() as u32, len: fields.len() as u32 };
        for field in &fields {
            self.first_leaves.push(all.leaves);
            let traits = self.traits(field.declaration.ty);
            all.data |= traits.data;
            all.opaque |= traits.opaque;
            all.arrays |= traits.arrays;
            all.booleans |= traits.booleans;
            all.bit_fields |= traits.bit_fields || field.bits.is_some();
            all.leaves = all.leaves.saturating_add(traits.leaves);
        }
        let definition = &mut self.structs[id.0 as usize];
        (definition.fields, definition.traits, definition.first_leaves) = (fields.into(), all, first_leaves);
    }

    pub fn add_enum(&mut self, definition: Enum) -> (EnumId, TypeId) {
        let id = EnumId(self.enums.len() as u32);
        self.enums.push(definition);
        (id, self.intern(Type::Enum(id)))
    }

    pub fn intern_spirv(&mut self, definition: SpirvType) -> TypeId {
        let index = self.spirv_types.iter().position(|known| *known == definition).unwrap_or_else(|| {
            self.spirv_types.push(definition);
            self.spirv_types.len() - 1
        });
        self.intern(Type::Spirv(SpirvTypeId(index as u32)))
    }

    /// The scalar and the length of an inline SPIR-V type that is one of our scalars or vectors.
    pub fn spirv_number(&self, id: SpirvTypeId) -> Option<(Scalar, u8)> {
        use SpirvOperand::Literal;
        let definition = &self.spirv_types[id.0 as usize];
        match (spirv::Op::from_u32(definition.opcode)?, &definition.operands[..]) {
            (spirv::Op::TypeBool, []) => Some((Scalar::Bool, 1)),
            (spirv::Op::TypeInt, &[Literal(_, bits @ (16 | 32 | 64)), Literal(_, signed)]) => {
                Some((Scalar::integer(bits as u32 / 8, signed != 0), 1))
            }
            (spirv::Op::TypeFloat, &[Literal(_, bits @ (16 | 32 | 64))]) => {
                Some(([Scalar::F16, Scalar::F32, Scalar::F64][bits as usize / 32], 1))
            }
            (spirv::Op::TypeVector, &[SpirvOperand::Type(part), Literal(_, length @ 2..=4)]) => match self.get(part) {
                Type::Spirv(part) => self.spirv_number(part),
                _ => part.as_numeric().map(|(scalar, _)| (scalar, 1)),
            }
            .map(|(scalar, _)| (scalar, length as u8)),
            _ => None,
        }
    }

    /// The fields of a struct; any other type has none.
    pub fn fields(&self, id: TypeId) -> &[Field] {
        match self.get(id) {
            Type::Struct(id) => &self.structs[id.0 as usize].fields,
            _ => &[],
        }
    }

    pub fn object(&self, id: TypeId) -> Option<Object> {
        match self.get(id) {
            Type::Object(object) => Some(object),
            _ => None,
        }
    }

    /// The parts of a numeric type, or of the integer that underlies an enum.
    pub fn arithmetic(&self, id: TypeId) -> Option<(Scalar, Shape)> {
        match self.get(id) {
            Type::Numeric(scalar, shape) => Some((scalar, shape)),
            Type::Enum(id) => Some((self.enums[id.0 as usize].underlying, Shape::Scalar)),
            _ => None,
        }
    }

    /// The type of the first scalar inside a type.
    pub fn first_scalar(&self, id: TypeId) -> Option<Scalar> {
        match self.get(id) {
            Type::Array(element, _) => self.first_scalar(element),
            Type::Struct(_) => self.fields(id).iter().find_map(|field| self.first_scalar(field.declaration.ty)),
            _ => self.arithmetic(id).map(|(scalar, _)| scalar),
        }
    }

    /// The type of the scalar or object at `index` when `ty` is flattened.
    pub fn leaf_at(&self, mut ty: TypeId, mut index: u32) -> TypeId {
        loop {
            match self.get(ty) {
                Type::Numeric(scalar, _) => return TypeId::scalar(scalar),
                Type::Array(element, _) => (ty, index) = (element, index % self.traits(element).leaves.max(1)),
                Type::Struct(id) => {
                    let definition = &self.structs[id.0 as usize];
                    if index >= definition.traits.leaves {
                        return TypeId::ERROR;
                    }
                    let first_leaves = definition.first_leaves.of(&self.first_leaves);
                    let field = first_leaves.partition_point(|&first| first <= index) - 1;
                    (ty, index) = (definition.fields[field].declaration.ty, index - first_leaves[field]);
                }
                _ => return ty,
            }
        }
    }

    /// The type under all array dimensions.
    pub fn innermost(&self, mut id: TypeId) -> TypeId {
        while let Type::Array(element, _) = self.get(id) {
            id = element;
        }
        id
    }

    pub fn traits(&self, id: TypeId) -> Traits {
        match self.get(id) {
            Type::Void | Type::Error => Traits::default(),
            Type::Numeric(scalar, shape) => {
                Traits { data: true, booleans: scalar.is_bool(), leaves: shape.count(), ..Traits::default() }
            }
            Type::Enum(_) | Type::BufferPointer(..) | Type::Spirv(_) => {
                Traits { data: true, leaves: 1, ..Traits::default() }
            }
            Type::String | Type::HeapElement | Type::Object(_) => {
                Traits { opaque: true, leaves: 1, ..Traits::default() }
            }
            Type::Array(element, length) => {
                let element = self.traits(element);
                Traits { arrays: true, leaves: element.leaves.saturating_mul(length.unwrap_or(1)), ..element }
            }
            Type::Struct(id) => self.structs[id.0 as usize].traits,
        }
    }
}
