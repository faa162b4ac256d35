//! Where the parts of a type lie in a buffer. Decorations, `sizeof` and reflection all read these offsets.

use shader_build_reflect::layout::{Extent, Packing};
use shader_build_reflect::sort;

use super::{Field, Scalar, Shape, Type, TypeId, Types};
use crate::hash::HashMap;
use crate::hir::{AttributeKind, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayoutId(pub u32);

#[derive(Clone, Debug)]
pub struct Layout {
    pub ty: TypeId,
    pub extent: Extent,
    pub parts: Parts,
}

#[derive(Clone, Debug)]
pub enum Parts {
    /// Consecutive scalars: a scalar, an enum, a vector, or a matrix of one row or column that lies as a vector.
    Vector(Scalar, u8),
    /// `vectors` columns, or rows if `row_major`, of `length` scalars each, `Extent::stride` bytes apart.
    Matrix {
        scalar: Scalar,
        vectors: u8,
        length: u8,
        row_major: bool,
    },
    Array(LayoutId, Option<u32>),
    /// One member for each field, in the order of declaration.
    Struct(Vec<Member>),
    /// A buffer pointer or an inline SPIR-V type.
    Whole,
    /// An object, or an array of them: it takes no room.
    Absent,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub offset: u32,
    pub layout: LayoutId,
    /// A bit-field's first bit and width in the scalar at `offset`, which it may share with its neighbours.
    pub bits: Option<(u8, u8)>,
}

/// The layouts asked for so far.
#[derive(Clone, Debug, Default)]
pub struct Layouts {
    all: Vec<Layout>,
    ids: HashMap<(TypeId, Packing, bool), LayoutId>,
}

impl std::ops::Index<LayoutId> for Layouts {
    type Output = Layout;

    fn index(&self, id: LayoutId) -> &Layout {
        &self.all[id.0 as usize]
    }
}

impl Layouts {
    /// Lays out `ty`. `row_major` orders a matrix or an array of them; fields carry their own order.
    pub fn of(&mut self, types: &Types, ty: TypeId, packing: Packing, row_major: bool) -> LayoutId {
        let row_major = row_major && matches!(types.innermost(ty).as_numeric(), Some((_, Shape::Matrix(..))));
        if let Some(&id) = self.ids.get(&(ty, packing, row_major)) {
            return id;
        }
        let vector = |scalar: Scalar, count: u8| {
            (packing.vector(scalar.size(), count as u32), Parts::Vector(scalar.stored(), count))
        };
        let traits = types.traits(ty);
        let (extent, parts) = match types.get(ty) {
            Type::Struct(_) if traits.data || !traits.opaque => self.of_fields(types, types.fields(ty), packing),
            _ if traits.opaque && !traits.data => (Extent { size: 0, alignment: 1, stride: 0 }, Parts::Absent),
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                let (vectors, length) = if row_major { (rows, columns) } else { (columns, rows) };
                if packing.matrix_is_vector(vectors as u32, length as u32) {
                    vector(scalar, rows * columns)
                } else {
                    let extent = packing.array(vector(scalar, length).0, vectors as u32);
                    (extent, Parts::Matrix { scalar: scalar.stored(), vectors, length, row_major })
                }
            }
            Type::Numeric(scalar, shape) => vector(scalar, shape.count() as u8),
            Type::Enum(id) => vector(types.enums[id.0 as usize].underlying, 1),
            Type::Array(element, length) => {
                let element = self.of(types, element, packing, row_major);
                (packing.array(self[element].extent, length.unwrap_or(0)), Parts::Array(element, length))
            }
            Type::BufferPointer(..) => (packing.vector(8, 1), Parts::Whole),
            Type::Spirv(id)
                if types.spirv_types[id.0 as usize].size == 0
                    && let Some((scalar, length)) = types.spirv_number(id) =>
            {
                (vector(scalar, length).0, Parts::Whole)
            }
            Type::Spirv(id) => {
                let definition = &types.spirv_types[id.0 as usize];
                (Extent { size: definition.size, alignment: definition.alignment.max(1), stride: 0 }, Parts::Whole)
            }
            _ => (Extent { size: 0, alignment: 1, stride: 0 }, Parts::Absent),
        };
        let id = LayoutId(self.all.len() as u32);
        self.all.push(Layout { ty, extent, parts });
        self.ids.insert((ty, packing, row_major), id);
        id
    }

    /// The step between the elements of a structured buffer.
    pub fn stride(&self, element: LayoutId, packing: Packing) -> u32 {
        packing.array(self[element].extent, 1).stride
    }

    fn of_fields(&mut self, types: &Types, fields: &[Field], packing: Packing) -> (Extent, Parts) {
        let mut members = Vec::with_capacity(fields.len());
        for field in fields {
            let row_major = field.declaration.modifiers.has(Modifiers::ROW_MAJOR);
            let layout = self.of(types, field.declaration.ty, packing, row_major);
            members.push(Member { offset: 0, layout, bits: None });
        }
        // Loose globals with a `c` register come first, in its order; the others follow them.
        let mut order: Vec<usize> = (0..fields.len()).collect();
        sort::by_key(&mut order, |&index| constant_register(&fields[index]).unwrap_or(u32::MAX));

        let (mut end, mut furthest, mut alignment) = (0, 0, 1);
        let mut previous: Option<Member> = None;
        for index in order {
            let (field, member) = (&fields[index], &mut members[index]);
            let layout = &self[member.layout];
            if matches!(layout.parts, Parts::Absent) {
                member.offset = end;
                continue;
            }
            let fixed = fixed_offset(field);
            let is_vector = matches!(layout.parts, Parts::Vector(_, 2..));
            member.offset = fixed.unwrap_or_else(|| packing.place(end, layout.extent, is_vector));
            member.bits = field.bits.map(|width| (0, width));
            if let (Some(width), None, Some(Member { offset, layout: shared, bits: Some((first, taken)) })) =
                (field.bits, fixed, previous)
                && self.scalar_of(shared) == self.scalar_of(member.layout)
                && width > 0
                && (first + taken + width) as u32 <= layout.extent.size * 8
            {
                (member.offset, member.bits) = (offset, Some((first + taken, width)));
            }
            end = member.offset.saturating_add(layout.extent.size);
            furthest = furthest.max(end);
            alignment = alignment.max(layout.extent.alignment);
            previous = Some(*member);
        }
        (packing.structure(furthest, alignment), Parts::Struct(members))
    }

    fn scalar_of(&self, id: LayoutId) -> Option<Scalar> {
        match self[id].parts {
            Parts::Vector(scalar, _) => Some(scalar),
            _ => None,
        }
    }
}

fn constant_register(field: &Field) -> Option<u32> {
    field.declaration.find(|kind| match *kind {
        AttributeKind::ConstantRegister(number) => Some(number.saturating_mul(16)),
        _ => None,
    })
}

/// The offset that the source gives a field.
pub fn fixed_offset(field: &Field) -> Option<u32> {
    let written = field.declaration.find(|kind| match *kind {
        AttributeKind::Offset(bytes) => Some(bytes),
        _ => None,
    });
    let packed = field.declaration.find(|kind| match *kind {
        AttributeKind::PackOffset(bytes) => Some(bytes),
        _ => None,
    });
    written.or(packed).or(constant_register(field))
}
