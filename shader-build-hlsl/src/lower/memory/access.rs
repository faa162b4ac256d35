//! Loads and stores, which convert between how a buffer spells a type and its value.

use spirv::{MemoryAccess, Op, Scope, StorageClass};

use super::Pointer;
use super::spelling::Form;
use crate::ir::{Ty, Value};
use crate::lower::values::Pick;
use crate::lower::{Held, Lowerer};
use crate::types::{Scalar, Type};

/// The most elements that are copied to or from a buffer one by one, without a loop.
const COPIED_IN_LINE: u32 = 64;

impl Lowerer<'_> {
    /// Runs `access` if the pointer's indices are in range. Otherwise the result is zero.
    pub fn guarded(&mut self, pointer: Pointer, access: &mut dyn FnMut(&mut Self, Pointer) -> Held) -> Held {
        if pointer.guard == Value::NONE {
            return access(self, pointer);
        }
        let (guard, unguarded) =
            (self.builder.module.resolve(pointer.guard), Pointer { guard: Value::NONE, ..pointer });
        self.choose(guard, pointer.ty, &mut |this, inside| {
            if inside { access(this, unguarded) } else { Held::Value(this.value_of(Held::Unset, pointer.ty)) }
        })
    }

    pub fn load(&mut self, pointer: Pointer) -> Held {
        if pointer.guard != Value::NONE {
            return self.guarded(pointer, &mut |this, pointer| this.load(pointer));
        }
        let Some(spelling) = pointer.spelling else {
            let stored = self.value_type(pointer.ty);
            return Held::Value(self.load_as(pointer, stored));
        };
        let spelled = self.memory.spellings[spelling];
        Held::Value(match spelled.form {
            Form::Vector { .. } => self.load_vector(pointer),
            Form::Whole if pointer.offset.is_none() => self.load_as(pointer, spelled.ty),
            Form::Whole => return self.refuse_inline_words(),
            Form::Absent => return pointer.objects,
            // Of a matrix that cannot change, one load serves all rows.
            Form::Matrix { is_native: true, row_major, .. }
                if pointer.offset.is_none()
                    && (pointer.row == Value::NONE || pointer.is_constant && self.builder.is_constant(pointer.row)) =>
            {
                let stored = self.load_as(pointer, spelled.ty);
                let matrix = if row_major { stored } else { self.builder.transpose(stored) };
                self.builder.as_constant(pointer.row).map_or(matrix, |row| self.builder.extract(matrix, row as u32))
            }
            Form::Matrix { vector, vectors, stride, row_major, .. } if pointer.row == Value::NONE => {
                let parts = (0..vectors).map(|index| {
                    let mut part = pointer;
                    self.advance(&mut part, Pick::Fixed(index), stride, vector);
                    self.load_vector(part)
                });
                let parts: Vec<_> = parts.collect();
                let part = self.builder.ty(parts[0]);
                let stored = self.builder.construct(Ty::matrix(part.scalar(), vectors, part.length()), &parts);
                if row_major { stored } else { self.builder.transpose(stored) }
            }
            Form::Array { .. } if self.is_copied_by_loop(pointer) => return self.load_by_loop(pointer),
            _ => {
                let parts = self.group_with(pointer.ty, &mut |this, index, _| {
                    let part = this.project(pointer, Pick::Fixed(index));
                    this.load(part)
                });
                if !pointer.ty.is_numeric() {
                    return parts;
                }
                self.value_of(parts, pointer.ty)
            }
        })
    }

    fn refuse_inline_words(&mut self) -> Held {
        self.error("this buffer is declared as bare words, from which no inline SPIR-V type can be made");
        Held::Unset
    }

    fn is_copied_by_loop(&mut self, pointer: Pointer) -> bool {
        if matches!(self.program.types.get(pointer.ty), Type::Array(_, None)) {
            self.error("an array without a length cannot be copied");
        }
        self.part_count(pointer.ty) > COPIED_IN_LINE && !self.program.types.traits(pointer.ty).opaque
    }

    fn load_by_loop(&mut self, pointer: Pointer) -> Held {
        let stored = self.value_type(pointer.ty);
        let variable = self.builder.variable("", StorageClass::Function, stored);
        let copy = self.pointer_to(variable, pointer.ty);
        self.count_up_to(self.part_count(pointer.ty), &mut |this, index| {
            let (from, to) = (this.project(pointer, Pick::Computed(index)), this.project(copy, Pick::Computed(index)));
            let element = this.load(from);
            this.store(to, element);
        });
        self.load(copy)
    }

    fn load_vector(&mut self, pointer: Pointer) -> Value {
        let Some(spelled) = pointer.spelling.map(|it| self.memory.spellings[it]) else { return Value::NONE };
        let Form::Vector { scalar, length, is_split, .. } = spelled.form else { return Value::NONE };
        let stored = if pointer.offset.is_some() {
            self.load_words(pointer, Ty::vector(stored_scalar(scalar), length))
        } else if is_split {
            let parts = (0..length).map(|index| {
                let component = self.component_of(pointer, Pick::Fixed(index));
                self.load_as(component, Ty::vector(stored_scalar(scalar), 1))
            });
            let parts: Vec<_> = parts.collect();
            self.builder.concatenate(&parts)
        } else {
            self.load_as(pointer, spelled.ty)
        };
        let value =
            pointer.bits.map_or(stored, |(first, width)| self.builder.bit_field(stored, first as u32, width as u32));
        self.builder.convert(value, scalar)
    }

    pub(super) fn load_as(&mut self, pointer: Pointer, stored: Ty) -> Value {
        let address = self.chain(pointer, stored);
        let mut operands = [address; 4];
        let count = 1 + self.memory_operands(pointer, stored, MemoryAccess::MAKE_POINTER_VISIBLE, &mut operands[1..]);
        let value = match pointer.is_constant {
            true => self.builder.pure(Op::Load, stored, &operands[..count]),
            false => self.builder.observe(Op::Load, stored, &operands[..count]),
        };
        // An index that was read from a non-uniform resource says nothing of another.
        self.builder.module[value].flags &= !crate::ir::flag::NON_UNIFORM;
        value
    }

    pub(super) fn store_as(&mut self, pointer: Pointer, value: Value) {
        let stored = self.builder.ty(value);
        let mut operands = [self.chain(pointer, stored), value, value, value, value];
        let count = 2 + self.memory_operands(pointer, stored, MemoryAccess::MAKE_POINTER_AVAILABLE, &mut operands[2..]);
        self.builder.effect(Op::Store, Ty::NONE, &operands[..count]);
    }

    /// Fills `operands` and returns their number. `publish` is how a coherent access meets those of others.
    fn memory_operands(
        &mut self,
        pointer: Pointer,
        stored: Ty,
        publish: MemoryAccess,
        operands: &mut [Value],
    ) -> usize {
        let (mut mask, mut count) = (MemoryAccess::NONE, 1);
        if pointer.class == StorageClass::PhysicalStorageBuffer {
            let least = if stored.is_numeric() { stored.scalar().size() } else { 1 };
            (mask, operands[1], count) =
                (MemoryAccess::ALIGNED, Value::literal(pointer.alignment.clamp(least, 1 << 30)), 2);
        }
        if self.options.vulkan_memory_model && !pointer.is_constant {
            use StorageClass::*;
            let is_shared = pointer.is_coherent || self.entry().thread_group_size.is_some();
            if is_shared && matches!(pointer.class, Workgroup | StorageBuffer | PhysicalStorageBuffer) {
                let scope = if pointer.is_coherent { Scope::QueueFamily } else { Scope::Workgroup };
                (mask, operands[count]) =
                    (mask | publish | MemoryAccess::NON_PRIVATE_POINTER, self.builder.uint(scope as u32));
                count += 1;
            }
        }
        operands[0] = Value::literal(mask.bits());
        if mask.is_empty() { 0 } else { count }
    }

    /// Storing what is unset leaves the memory as it is.
    pub fn store(&mut self, pointer: Pointer, held: Held) {
        if held == Held::Unset {
            return;
        }
        if pointer.guard != Value::NONE {
            let (guard, unguarded) =
                (self.builder.module.resolve(pointer.guard), Pointer { guard: Value::NONE, ..pointer });
            return self.when(guard, &mut |this| this.store(unguarded, held));
        }
        let spelled = pointer.spelling.map(|spelling| self.memory.spellings[spelling]);
        match spelled.map(|spelled| spelled.form) {
            Some(Form::Absent) => {}
            None | Some(Form::Whole)
                if pointer.offset.is_none() && self.part_count(pointer.ty) as usize <= super::COMPOSITE_LIMIT
                    || !matches!(held, Held::Parts(_)) && spelled.is_none() =>
            {
                let value = self.value_of(held, pointer.ty);
                self.store_as(pointer, value);
            }
            Some(Form::Whole) => _ = self.refuse_inline_words(),
            Some(Form::Vector { .. }) => {
                let value = self.value_of(held, pointer.ty);
                self.store_vector(pointer, value);
            }
            Some(Form::Matrix { vector, vectors, stride, row_major, is_native }) if pointer.row == Value::NONE => {
                let value = self.value_of(held, pointer.ty);
                let stored = if row_major { value } else { self.builder.transpose(value) };
                if is_native && pointer.offset.is_none() {
                    return self.store_as(pointer, stored);
                }
                for index in 0..vectors {
                    let (mut part, value) = (pointer, self.builder.extract(stored, index));
                    self.advance(&mut part, Pick::Fixed(index), stride, vector);
                    self.store_vector(part, value);
                }
            }
            Some(Form::Array { .. }) if self.is_copied_by_loop(pointer) => {
                let whole = Held::Value(self.value_of(held, pointer.ty));
                self.count_up_to(self.part_count(pointer.ty), &mut |this, index| {
                    this.store_part(pointer, whole, Pick::Computed(index))
                });
            }
            _ => {
                for index in 0..self.part_count(pointer.ty) {
                    if !self.spend() {
                        break;
                    }
                    self.store_part(pointer, held, Pick::Fixed(index));
                }
            }
        }
    }

    fn store_part(&mut self, pointer: Pointer, whole: Held, pick: Pick) {
        let (target, part) = (self.project(pointer, pick), self.part(whole, pointer.ty, pick));
        self.store(target, part);
    }

    fn store_vector(&mut self, pointer: Pointer, value: Value) {
        let Some(Form::Vector { scalar, length, is_split, .. }) =
            pointer.spelling.map(|it| self.memory.spellings[it].form)
        else {
            return;
        };
        let mut stored = self.builder.convert(value, stored_scalar(scalar));
        if let Some((first, width)) = pointer.bits {
            let word = match pointer.offset {
                Some(_) => self.load_words(pointer, self.builder.ty(stored)),
                None => self.load_as(pointer, self.builder.ty(stored)),
            };
            stored = self.builder.with_bit_field(word, first as u32, width as u32, stored);
        }
        if pointer.offset.is_some() {
            self.store_words(pointer, stored);
        } else if is_split {
            for index in 0..length {
                let (component, value) =
                    (self.component_of(pointer, Pick::Fixed(index)), self.builder.extract(stored, index));
                self.store_as(component, value);
            }
        } else {
            self.store_as(pointer, stored);
        }
    }
}

/// A boolean has no bits of its own, so a buffer holds a `uint`.
pub(super) fn stored_scalar(scalar: Scalar) -> Scalar {
    if scalar.is_bool() { Scalar::U32 } else { scalar }
}
