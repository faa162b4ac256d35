//! Pointers into buffers and variables. A pointer is a path that the compiler knows; it becomes an instruction only
//! where it is loaded or stored.

mod access;
mod descriptors;
mod handles;
mod layout_rules;
mod resources;
mod spelling;
mod words;

pub use resources::Handle;

use shader_build_reflect::layout::Packing;
use spirv::{Op, StorageClass};

use super::values::Pick;
use super::{Held, Lowerer};
use crate::hash::HashMap;
use crate::ir::{Ty, TypeDef, Value};
use crate::resources::DescriptorKind;
use crate::types::fold::BinaryOp;
use crate::types::layout::{LayoutId, Layouts, Member, Parts};
use crate::types::{Type, TypeId};
use spelling::{Form, SpellingId, Spellings};

/// The most parts that one instruction can put together.
pub const COMPOSITE_LIMIT: usize = 65_532;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PointerId(u32);

#[derive(Clone, Copy)]
pub struct Pointer {
    /// A variable, or a physical address.
    pub base: Value,
    pub class: StorageClass,
    /// The last step of the access chain, as an index into `Memory::steps` plus one; 0 for none.
    path: u32,
    pub ty: TypeId,
    /// How a buffer spells the pointee. Without one, it has the type of a value.
    spelling: Option<SpellingId>,
    /// In a buffer that is declared as bare words, the byte offset. The path then leads to the array of words.
    offset: Option<words::Offset>,
    /// The row meant, while the spelling is still that of a column-major matrix.
    row: Value,
    /// The first bit and the width of a bit-field.
    bits: Option<(u8, u8)>,
    /// A condition without which nothing may be accessed; `Value::NONE` if there is none.
    guard: Value,
    /// What a physical address is a multiple of.
    alignment: u32,
    /// Whether what it points to never changes.
    pub is_constant: bool,
    is_coherent: bool,
    /// The resources among the members of a block.
    objects: Held,
    /// The latest value that it depends on.
    pub newest: Value,
}

impl Pointer {
    /// Whether it points to all of its variable.
    pub fn is_whole(&self) -> bool {
        self.path == 0
    }

    /// Whether it points into a buffer of bare unsigned words.
    pub fn is_in_words(&self) -> bool {
        self.offset.is_some()
    }
}

#[derive(Default)]
pub struct Memory {
    pointers: Vec<Pointer>,
    /// Each step with the one before it.
    steps: Vec<(u32, Value)>,
    layouts: Layouts,
    /// The structs whose offsets have been checked.
    checked: rustc_hash::FxHashSet<LayoutId>,
    spellings: Spellings,
    /// The variable of each descriptor, for words of 16, 32 and 64 bits.
    variables: Vec<Option<descriptors::Bound>>,
    /// Room for the operands of an access chain.
    operands: Vec<Value>,
    blocks: HashMap<descriptors::BlockKey, descriptors::Block>,
}

impl std::ops::Index<PointerId> for Memory {
    type Output = Pointer;

    fn index(&self, id: PointerId) -> &Pointer {
        &self.pointers[id.0 as usize]
    }
}

impl Memory {
    pub fn add(&mut self, pointer: Pointer) -> PointerId {
        self.pointers.push(pointer);
        PointerId(self.pointers.len() as u32 - 1)
    }
}

/// The largest power of two that divides both; 0 is a multiple of all.
fn common_alignment(alignment: u32, offset: u32) -> u32 {
    1 << (alignment | offset).trailing_zeros().min(31)
}

impl Lowerer<'_> {
    /// A pointer to the whole of a variable that holds a value of type `ty`.
    pub fn pointer_to(&mut self, base: Value, ty: TypeId) -> Pointer {
        let class = match self.builder.module.types.get(self.builder.ty(base)) {
            Some(TypeDef::Pointer(class, _)) => class,
            _ => StorageClass::Function,
        };
        Pointer {
            base,
            class,
            path: 0,
            ty,
            spelling: None,
            offset: None,
            row: Value::NONE,
            bits: None,
            guard: Value::NONE,
            alignment: 0,
            is_constant: false,
            is_coherent: false,
            objects: Held::Unset,
            newest: if self.builder.is_global(base) { Value::NONE } else { base },
        }
    }

    pub fn held_at(&mut self, pointer: Pointer) -> Held {
        let id = self.memory.add(pointer);
        if pointer.is_constant { Held::Deferred(id) } else { Held::Memory(id) }
    }

    /// What lies at a device address. An alignment of 0 is that of the type.
    pub fn at_address(&mut self, address: Value, ty: TypeId, alignment: u32) -> Held {
        let packing = DescriptorKind::PushConstants(ty).packing(self.options.layout);
        let layout = self.checked_layout(ty, packing, false);
        let alignment = if alignment == 0 { self.memory.layouts[layout].extent.alignment } else { alignment };
        let spelling = self.spell(layout, self.options.portable_layout.then_some(alignment));
        // Only a member of a struct can say how a matrix lies.
        let is_wrapped = !ty.is_numeric() || self.memory.spellings[spelling].matrix_stride != 0;
        let mut stored = self.memory.spellings[spelling].ty;
        if is_wrapped {
            stored = self.wrapped(spelling, StorageClass::PhysicalStorageBuffer);
        }
        let pointer_ty = self.builder.module.types.pointer(StorageClass::PhysicalStorageBuffer, stored);
        let base = self.builder.pure(Op::ConvertUToPtr, pointer_ty, &[address]);
        let mut pointer = Pointer { spelling: Some(spelling), alignment, ..self.pointer_to(base, ty) };
        if is_wrapped {
            self.step(&mut pointer, Pick::Fixed(0));
        }
        self.held_at(pointer)
    }

    /// Where a field of a struct lies when it is packed tightly.
    pub(in crate::lower) fn packed_member(&mut self, holder: TypeId, index: u32) -> Option<Member> {
        let layout = self.memory.layouts.of(&self.program.types, holder, Packing::Scalar, false);
        let Parts::Struct(members) = &self.memory.layouts[layout].parts else { return None };
        members.get(index as usize).copied()
    }

    /// Adds one index to the access chain.
    pub(in crate::lower) fn step(&mut self, pointer: &mut Pointer, pick: Pick) {
        let index = self.index_value(pick);
        self.memory.steps.push((pointer.path, index));
        pointer.path = self.memory.steps.len() as u32;
        if let Pick::Computed(index) = pick {
            pointer.newest.0 = pointer.newest.0.max(index.0);
        }
    }

    /// Moves to one of several parts that lie `stride` bytes apart.
    fn advance(&mut self, pointer: &mut Pointer, pick: Pick, stride: u32, part: SpellingId) {
        pointer.spelling = Some(part);
        pointer.alignment = match pick {
            Pick::Fixed(index) => common_alignment(pointer.alignment, index.wrapping_mul(stride)),
            Pick::Computed(_) => common_alignment(pointer.alignment, stride),
        };
        if pointer.offset.is_some() { self.displace(pointer, pick, stride) } else { self.step(pointer, pick) }
    }

    pub(in crate::lower) fn add_guard(&mut self, pointer: &mut Pointer, condition: Value) {
        pointer.guard = match pointer.guard {
            Value::NONE => condition,
            guard => self.builder.binary(BinaryOp::And, guard, condition),
        };
        pointer.newest.0 = pointer.newest.0.max(pointer.guard.0);
    }

    pub(in crate::lower) fn pointer_part(&mut self, id: PointerId, pick: Pick) -> Held {
        let pointer = self.project(self.memory[id], pick);
        if pointer.objects != Held::Unset && !self.program.types.traits(pointer.ty).data {
            return pointer.objects;
        }
        self.held_at(pointer)
    }

    /// Makes a variable that a thread group shares.
    pub(in crate::lower) fn group_variable(
        &mut self,
        name: &str,
        class: StorageClass,
        ty: TypeId,
        is_atomic: bool,
    ) -> Pointer {
        // naga lays out a boolean in one byte, and NVIDIA's driver in four, so there it is stored as in a buffer.
        // So is what holds an atomic, which naga can copy only part by part.
        let spelling = (self.for_wgpu() && (is_atomic || self.program.types.traits(ty).booleans)).then(|| {
            let layout = self.memory.layouts.of(&self.program.types, ty, Packing::Std430, false);
            self.spell(layout, Some(spelling::FULLY_ALIGNED))
        });
        let stored = if let Some(it) = spelling { self.memory.spellings[it].ty } else { self.value_type(ty) };
        let variable = self.builder.variable(name, class, stored);
        Pointer { spelling, ..self.pointer_to(variable, ty) }
    }

    /// The pointer to a field, an element, a row or a component.
    fn project(&mut self, mut pointer: Pointer, mut pick: Pick) -> Pointer {
        let (ty, count) = (pointer.ty, self.part_count(pointer.ty));
        pointer.ty = self.part_type(ty, if let Pick::Fixed(index) = pick { index } else { 0 });
        if pointer.objects != Held::Unset {
            pointer.objects = self.part(pointer.objects, ty, pick);
        }
        let is_bounded = !matches!(self.program.types.get(ty), Type::Array(_, None) | Type::Struct(_));
        match pick {
            Pick::Fixed(index) if is_bounded && index >= count => {
                let never = self.builder.boolean(false);
                self.add_guard(&mut pointer, never);
                pick = Pick::Fixed(0);
            }
            Pick::Computed(index) if is_bounded && self.options.bounds_checks => {
                let inside = self.is_below(index, count);
                self.add_guard(&mut pointer, inside);
            }
            _ => {}
        }
        // The only row of a matrix, or the only component of a vector, lies where the whole does.
        let is_only_part = ty.is_numeric() && count == 1;
        let Some(spelling) = pointer.spelling else {
            if !is_only_part {
                self.step(&mut pointer, pick);
            }
            return pointer;
        };
        match self.memory.spellings[spelling].form {
            Form::Struct(members) => {
                let Pick::Fixed(field) = pick else { return pointer };
                let member = self.memory.spellings.members[(members.start + field) as usize];
                (pointer.spelling, pointer.bits) = (Some(member.spelling), member.bits);
                pointer.alignment = common_alignment(pointer.alignment, member.offset);
                match pointer.offset {
                    Some(_) => self.displace(&mut pointer, Pick::Fixed(member.offset), 1),
                    None => self.step(&mut pointer, Pick::Fixed(member.index)),
                }
            }
            Form::Array { element, stride } => self.advance(&mut pointer, pick, stride, element),
            Form::Matrix { row_major: false, .. } if pointer.row == Value::NONE => {
                pointer.row = self.index_value(pick);
                pointer.newest.0 = pointer.newest.0.max(pointer.row.0);
            }
            Form::Matrix { vector, stride, .. } => {
                self.advance(&mut pointer, pick, stride, vector);
                let row = std::mem::replace(&mut pointer.row, Value::NONE);
                if row != Value::NONE {
                    let row = self.pick(row);
                    pointer = self.component_of(pointer, row);
                }
            }
            Form::Vector { .. } if !is_only_part => pointer = self.component_of(pointer, pick),
            _ => {}
        }
        pointer
    }

    /// Moves within a spelled vector. The HLSL type is left as it is.
    fn component_of(&mut self, mut pointer: Pointer, pick: Pick) -> Pointer {
        if let Some(Form::Vector { scalar, length: 2.., component, .. }) =
            pointer.spelling.map(|it| self.memory.spellings[it].form)
        {
            self.advance(&mut pointer, pick, scalar.size(), component);
        }
        pointer
    }

    /// The instruction that gives the address of the path's end, where a value of type `stored` lies.
    fn chain(&mut self, pointer: Pointer, stored: Ty) -> Value {
        if pointer.path == 0 {
            return pointer.base;
        }
        let (operands, mut step) = (&mut self.memory.operands, pointer.path);
        operands.clear();
        while step != 0 {
            let (previous, index) = self.memory.steps[step as usize - 1];
            operands.push(self.builder.module.resolve(index));
            step = previous;
        }
        operands.push(pointer.base);
        operands.reverse();
        let ty = self.builder.module.types.pointer(pointer.class, stored);
        self.builder.pure(Op::AccessChain, ty, operands)
    }

    /// The address of the pointee, for an instruction that works in place.
    pub fn address_of(&mut self, pointer: Pointer) -> Value {
        if pointer.offset.is_some() {
            return self.word_address(pointer);
        }
        if pointer.row != Value::NONE || pointer.bits.is_some() {
            self.error("a bit-field, or a row of a column-major matrix, has no address");
        }
        let stored = match pointer.spelling {
            Some(spelling) => self.memory.spellings[spelling].ty,
            None => self.value_type(pointer.ty),
        };
        self.chain(pointer, stored)
    }

    pub fn pointer(&self, id: PointerId) -> Pointer {
        self.memory[id]
    }
}
