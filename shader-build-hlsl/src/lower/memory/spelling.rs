//! The SPIR-V types that declare a layout.
//!
//! Verbatim, each HLSL type keeps its shape and gets its offsets. Where Vulkan's standard layout or naga would refuse
//! that, a storage buffer declares its misaligned vectors as arrays of scalars, and a constant buffer is declared as
//! bare rows (see `words`), because it may hold no array with a stride below 16.

use spirv::StorageClass;

use shader_build_reflect::sort;

use super::access::stored_scalar;
use super::common_alignment;
use crate::hash::HashMap;
use crate::hir::Run;
use crate::ir::{self, StructType, Text, Ty, TypeDef};
use crate::lower::Lowerer;
use crate::types::layout::{LayoutId, Layouts, Member, Parts, fixed_offset};
use crate::types::{Scalar, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SpellingId(u32);

#[derive(Clone, Copy)]
pub struct Spelling {
    pub ty: Ty,
    pub form: Form,
    /// The stride of the matrix that it is, or is an array of; the enclosing member states it. Otherwise 0.
    pub matrix_stride: u32,
    /// The alignment and size that WGSL gives the type.
    alignment: u32,
    size: u32,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// `is_split`: it is an array of scalars.
    Vector {
        scalar: Scalar,
        length: u32,
        component: SpellingId,
        is_split: bool,
    },
    /// `is_native`: it is a SPIR-V matrix, and not an array of vectors.
    Matrix {
        vector: SpellingId,
        vectors: u32,
        stride: u32,
        row_major: bool,
        is_native: bool,
    },
    Array {
        element: SpellingId,
        stride: u32,
    },
    /// A run of `Spellings::members`, one for each field.
    Struct(Run),
    Whole,
    Absent,
}

#[derive(Clone, Copy)]
pub struct SpelledMember {
    /// Its position in the SPIR-V struct, where bit-fields share a member and gaps may have one.
    pub index: u32,
    pub offset: u32,
    pub spelling: SpellingId,
    pub bits: Option<(u8, u8)>,
}

#[derive(Default)]
pub struct Spellings {
    all: Vec<Spelling>,
    pub members: Vec<SpelledMember>,
    known: HashMap<(LayoutId, Option<u32>), SpellingId>,
    wrappers: HashMap<SpellingId, Ty>,
}

impl std::ops::Index<SpellingId> for Spellings {
    type Output = Spelling;

    fn index(&self, id: SpellingId) -> &Spelling {
        &self.all[id.0 as usize]
    }
}

impl Spellings {
    fn add(&mut self, spelling: Spelling) -> SpellingId {
        self.all.push(spelling);
        SpellingId(self.all.len() as u32 - 1)
    }
}

/// No type is aligned more strictly than a vector of four doubles.
pub const FULLY_ALIGNED: u32 = 32;

pub(super) fn vector_alignment(scalar: Scalar, length: u32) -> u32 {
    scalar.size() * length.next_power_of_two()
}

/// A bit-field of no bits only ends the word before it.
pub(super) fn takes_room(layouts: &Layouts, member: &Member) -> bool {
    layouts[member.layout].extent.size > 0 && !matches!(member.bits, Some((_, 0)))
}

/// What is still known of the alignment at an offset, or at every multiple of a stride.
fn at(alignment: Option<u32>, offset: u32) -> Option<u32> {
    alignment.map(|alignment| common_alignment(alignment, offset))
}

impl Lowerer<'_> {
    /// Spells a layout verbatim or, given the alignment that its start is sure to have, by the standard rules.
    pub(super) fn spell(&mut self, layout: LayoutId, alignment: Option<u32>) -> SpellingId {
        if let Some(&known) = self.memory.spellings.known.get(&(layout, alignment)) {
            return known;
        }
        let (ty, extent) = (self.memory.layouts[layout].ty, self.memory.layouts[layout].extent);
        let id = match self.memory.layouts[layout].parts.clone() {
            Parts::Vector(scalar, length) => self.spell_vector(scalar, length as u32, alignment),
            Parts::Matrix { scalar, vectors, length, row_major } => {
                let (vectors, length, stride) = (vectors as u32, length as u32, extent.stride);
                let vector = self.spell_vector(scalar, length, at(alignment, stride));
                let array = self.spell_array(vector, Some(vectors), stride);
                let is_whole =
                    matches!(self.memory.spellings[vector].form, Form::Vector { is_split: false, length: 2.., .. });
                // A native matrix takes all of its last stride, where Direct3D may put the next member.
                let is_native = scalar.is_float() && is_whole && extent.size == vectors * stride;
                let form = Form::Matrix { vector, vectors, stride, row_major, is_native };
                let native = Spelling { ty: Ty::matrix(scalar, vectors, length), matrix_stride: stride, form, ..array };
                self.memory.spellings.add(if is_native { native } else { Spelling { form, ..array } })
            }
            Parts::Array(element, length) => {
                let element = self.spell(element, at(alignment, extent.stride));
                let array = self.spell_array(element, length, extent.stride);
                self.memory.spellings.add(array)
            }
            Parts::Struct(members) => self.spell_struct(layout, &members, at(alignment, extent.size)),
            Parts::Whole if matches!(self.program.types.get(ty), Type::BufferPointer(..)) => {
                self.spell_vector(Scalar::U64, 1, alignment)
            }
            parts => {
                let form = if matches!(parts, Parts::Whole) { Form::Whole } else { Form::Absent };
                let ty = self.value_type(ty);
                self.memory.spellings.add(Spelling {
                    ty,
                    form,
                    matrix_stride: 0,
                    alignment: extent.alignment,
                    size: extent.size,
                })
            }
        };
        self.memory.spellings.known.insert((layout, alignment), id);
        id
    }

    fn spell_vector(&mut self, scalar: Scalar, length: u32, known: Option<u32>) -> SpellingId {
        let component = if length > 1 {
            self.spell_vector(scalar, 1, None)
        } else {
            SpellingId(self.memory.spellings.all.len() as u32)
        };
        let alignment = vector_alignment(scalar, length);
        let is_split = length > 1 && known.is_some_and(|known| known < alignment);
        let form = Form::Vector { scalar, length, component, is_split };
        let spelling = match is_split {
            true => Spelling { form, ..self.spell_array(component, Some(length), scalar.size()) },
            false => Spelling {
                ty: Ty::vector(stored_scalar(scalar), length),
                form,
                matrix_stride: 0,
                alignment,
                size: scalar.size() * length,
            },
        };
        self.memory.spellings.add(spelling)
    }

    pub(super) fn spell_array(&mut self, element: SpellingId, length: Option<u32>, stride: u32) -> Spelling {
        let part = self.memory.spellings[element];
        // SPIR-V has no stride of zero, which an array of empty structs would have.
        let ty = self.builder.module.types.intern(TypeDef::Array {
            element: part.ty,
            length,
            stride: if stride == 0 { 4 } else { stride },
        });
        Spelling { ty, form: Form::Array { element, stride }, size: stride.saturating_mul(length.unwrap_or(0)), ..part }
    }

    fn spell_struct(&mut self, layout: LayoutId, members: &[Member], known: Option<u32>) -> SpellingId {
        let (ty, size) = (self.memory.layouts[layout].ty, self.memory.layouts[layout].extent.size);
        let fields = self.program.types.fields(ty);
        let mut spelled: Vec<_> = members
            .iter()
            .map(|member| {
                let mut spelling = self.spell(member.layout, at(known, member.offset));
                if matches!(member.bits, Some((_, 0))) {
                    let absent = Spelling { form: Form::Absent, ..self.memory.spellings[spelling] };
                    spelling = self.memory.spellings.add(absent);
                }
                SpelledMember { index: 0, offset: member.offset, spelling, bits: member.bits }
            })
            .collect();
        let mut order: Vec<_> =
            (0..members.len()).filter(|&index| takes_room(&self.memory.layouts, &members[index])).collect();
        sort::by_key(&mut order, |&index| members[index].offset);

        let pads = known.is_some() && self.for_wgpu();
        let (mut declared, mut end, mut occupied, mut alignment) = (Vec::new(), 0u32, 0, 1);
        for index in order {
            let (member, spelling) = (members[index], self.memory.spellings[spelled[index].spelling]);
            if member.bits.is_none_or(|(first, _)| first == 0) {
                let declaration = &fields[index].declaration;
                if member.offset < occupied {
                    let at_fault =
                        if fixed_offset(&fields[index]).is_some() { "its offset" } else { "an earlier offset" };
                    self.error_at(
                        declaration.span,
                        format!("{at_fault} makes `{}` overlap another member", self.names.text(declaration.name)),
                    );
                }
                if pads && member.offset < end && member.offset >= occupied {
                    let name = self.names.text(declaration.name);
                    let text = format!("wgpu cannot place `{name}` in the padding at the end of the struct before it");
                    self.error_at(declaration.span, text);
                }
                if pads && end.next_multiple_of(spelling.alignment) < member.offset {
                    declared.push(self.padding(end, member.offset));
                }
                let name = self.builder.module.add_text(self.names.text(declaration.name));
                declared.push(ir::Member {
                    name,
                    ty: spelling.ty,
                    offset: Some(member.offset),
                    matrix_stride: spelling.matrix_stride,
                });
                (end, alignment) = (member.offset.saturating_add(spelling.size), alignment.max(spelling.alignment));
                occupied = member.offset.saturating_add(self.memory.layouts[member.layout].extent.size);
            }
            spelled[index].index = declared.len() as u32 - 1;
        }
        if pads && end.next_multiple_of(alignment) < size {
            declared.push(self.padding(end, size));
        } else if pads && declared.is_empty() {
            declared.push(self.padding(0, 4));
        }
        let name = self.program.types.display(ty, self.names);
        let name = self.builder.module.add_text(&name);
        let ty = self.add_struct(StructType { name, members: declared, ..StructType::default() });
        let size = size.checked_next_multiple_of(alignment).unwrap_or(size);
        let form = Form::Struct(Run::append(&mut self.memory.spellings.members, &spelled));
        self.memory.spellings.add(Spelling { ty, form, matrix_stride: 0, alignment, size })
    }

    /// WGSL has no offsets, so a gap needs a member.
    fn padding(&mut self, start: u32, end: u32) -> ir::Member {
        let scalar = if (start | end).is_multiple_of(4) { Scalar::U32 } else { Scalar::F16 };
        let array = TypeDef::Array {
            element: Ty::vector(scalar, 1),
            length: Some((end - start) / scalar.size()),
            stride: scalar.size(),
        };
        ir::Member {
            name: Text::default(),
            ty: self.builder.module.types.intern(array),
            offset: Some(start),
            matrix_stride: 0,
        }
    }

    /// A block whose only member is `spelling`.
    pub(super) fn wrapped(&mut self, spelling: SpellingId, class: StorageClass) -> Ty {
        if let Some(&known) = self.memory.spellings.wrappers.get(&spelling) {
            return known;
        }
        let ty = self.block_around(self.memory.spellings[spelling], class, false);
        self.memory.spellings.wrappers.insert(spelling, ty);
        ty
    }

    pub(super) fn block_around(&mut self, spelling: Spelling, class: StorageClass, read_only: bool) -> Ty {
        let member = ir::Member {
            name: Text::default(),
            ty: spelling.ty,
            offset: Some(0),
            matrix_stride: spelling.matrix_stride,
        };
        self.add_struct(StructType { name: Text::default(), members: vec![member], block: Some(class), read_only })
    }
}
