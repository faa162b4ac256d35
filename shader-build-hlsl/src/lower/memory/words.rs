//! Buffers that are declared as bare words and addressed in bytes: raw buffers, and constant buffers whose layout
//! cannot be declared, which are arrays of `uint4` rows.

use spirv::{GlslStd450Op, Op, StorageClass};

use super::{Pointer, common_alignment};
use crate::ir::{Ty, Value};
use crate::lower::Lowerer;
use crate::lower::values::Pick;
use crate::resources::DescriptorId;
use crate::types::Scalar;
use crate::types::fold::BinaryOp;

#[derive(Clone, Copy)]
pub struct Offset {
    /// A `uint`, or `Value::NONE`.
    pub computed: Value,
    /// What `computed` is a multiple of.
    pub alignment: u32,
    pub fixed: u32,
    pub buffer: DescriptorId,
    /// The element of an array of buffers, or `Value::NONE`.
    pub element: Value,
}

impl Lowerer<'_> {
    pub(super) fn displace(&mut self, pointer: &mut Pointer, pick: Pick, stride: u32) {
        let Some(offset) = &mut pointer.offset else { return };
        match pick {
            Pick::Fixed(index) => offset.fixed = offset.fixed.wrapping_add(index.wrapping_mul(stride)),
            Pick::Computed(index) => {
                let index = self.builder.bitcast(index, Scalar::U32);
                let distance = self.builder.binary_with(BinaryOp::Multiply, index, stride as u64);
                (offset.computed, offset.alignment) = match offset.computed {
                    Value::NONE => (distance, common_alignment(0, stride)),
                    computed => (
                        self.builder.binary(BinaryOp::Add, computed, distance),
                        common_alignment(offset.alignment, stride),
                    ),
                };
                pointer.newest.0 = pointer.newest.0.max(offset.computed.0);
            }
        }
    }

    /// The index of the `unit` bytes that hold the byte `extra` after the pointer, and that byte's place in them.
    fn locate(&mut self, offset: Offset, extra: u32, unit: u32) -> (Pick, Pick) {
        let (fixed, shift) = (offset.fixed.wrapping_add(extra), unit.trailing_zeros() as u64);
        if offset.computed == Value::NONE {
            return (Pick::Fixed(fixed / unit), Pick::Fixed(fixed % unit));
        }
        let (computed, builder) = (self.builder.module.resolve(offset.computed), &mut self.builder);
        if offset.alignment >= unit {
            let start = builder.binary_with(BinaryOp::ShiftRight, computed, shift);
            let index = builder.binary_with(BinaryOp::Add, start, (fixed / unit) as u64);
            return (self.pick(index), Pick::Fixed(fixed % unit));
        }
        let byte = builder.binary_with(BinaryOp::Add, computed, fixed as u64);
        let (index, within) = (
            builder.binary_with(BinaryOp::ShiftRight, byte, shift),
            builder.binary_with(BinaryOp::And, byte, unit as u64 - 1),
        );
        (self.pick(index), self.pick(within))
    }

    /// A pointer to the element, of type `word`, that holds the byte `extra` after the pointer.
    fn word_at(&mut self, pointer: Pointer, offset: Offset, extra: u32, word: Scalar) -> Pointer {
        let mut array = if word == Scalar::U32 {
            pointer
        } else {
            Pointer { guard: pointer.guard, ..self.words_of(offset.buffer, offset.element, word) }
        };
        let (index, _) = self.locate(offset, extra, word.size());
        self.step(&mut array, index);
        array
    }

    /// The `uint` that holds the byte `extra` after the pointer.
    fn load_word(&mut self, mut pointer: Pointer, offset: Offset, extra: u32) -> Value {
        if pointer.class == StorageClass::PushConstant && self.for_wgpu() {
            let (index, _) = self.locate(offset, extra, 4);
            return self.load_word_member(pointer, index);
        }
        if pointer.class != StorageClass::Uniform {
            let word = self.word_at(pointer, offset, extra, Scalar::U32);
            return self.load_as(word, Ty::UINT);
        }
        let (row, byte) = self.locate(offset, extra, 16);
        self.step(&mut pointer, row);
        let (row, byte) = (self.load_as(pointer, Ty::vector(Scalar::U32, 4)), self.index_value(byte));
        let lane = self.builder.binary_with(BinaryOp::ShiftRight, byte, 2);
        match self.pick(lane) {
            Pick::Fixed(lane) => self.builder.extract(row, lane),
            Pick::Computed(lane) => self.builder.pure(Op::VectorExtractDynamic, Ty::UINT, &[row, lane]),
        }
    }

    /// One member of a struct of words. A computed index picks from a copy of all.
    fn load_word_member(&mut self, mut pointer: Pointer, index: Pick) -> Value {
        let Pick::Computed(index) = index else {
            self.step(&mut pointer, index);
            return self.load_as(pointer, Ty::UINT);
        };
        let block = self.builder.variable_mut(pointer.base).ty;
        let words: Vec<_> = (0..self.builder.module.types.part_count(block))
            .map(|at| self.load_word_member(pointer, Pick::Fixed(at)))
            .collect();
        let array = self.builder.module.types.array(Ty::UINT, words.len() as u32);
        let array = self.builder.construct(array, &words);
        let (copy, pointer) =
            (self.spilled(array), self.builder.module.types.pointer(StorageClass::Function, Ty::UINT));
        let address = self.builder.pure(Op::AccessChain, pointer, &[copy, index]);
        self.builder.pure(Op::Load, Ty::UINT, &[address])
    }

    /// Loads a scalar or a vector.
    pub(super) fn load_words(&mut self, pointer: Pointer, ty: Ty) -> Value {
        let (Some(offset), scalar) = (pointer.offset, ty.scalar()) else { return Value::NONE };
        let mut parts = [Value::NONE; 4];
        for index in 0..ty.length() {
            let extra = index * scalar.size();
            let word = self.load_word(pointer, offset, extra);
            parts[index as usize] = match scalar.size() {
                4 => word,
                8 => {
                    let high = self.load_word(pointer, offset, extra + 4);
                    self.builder.join_words(word, high, scalar)
                }
                _ => {
                    let shift = self.bit_in_word(offset, extra);
                    let low = self.builder.binary(BinaryOp::ShiftRight, word, shift);
                    self.narrowed(low, scalar)
                }
            };
        }
        let whole = self.builder.concatenate(&parts[..ty.length() as usize]);
        self.builder.bitcast(whole, scalar)
    }

    fn bit_in_word(&mut self, offset: Offset, extra: u32) -> Value {
        let (_, byte) = self.locate(offset, extra, 4);
        let byte = self.index_value(byte);
        self.builder.binary_with(BinaryOp::Multiply, byte, 8)
    }

    /// The 16-bit scalar in the low half of a word.
    fn narrowed(&mut self, word: Value, scalar: Scalar) -> Value {
        if scalar == Scalar::F16 && self.for_wgpu() {
            let halves = self.builder.glsl(GlslStd450Op::UnpackHalf2x16, Ty::vector(Scalar::F32, 2), &[word]);
            let low = self.builder.extract(halves, 0);
            return self.builder.convert(low, scalar);
        }
        let bits = self.builder.convert(word, Scalar::U16);
        self.builder.bitcast(bits, scalar)
    }

    /// Stores a scalar or a vector. A 16-bit scalar must not disturb its neighbour, which may be another thread's.
    pub(super) fn store_words(&mut self, pointer: Pointer, value: Value) {
        let (Some(offset), ty) = (pointer.offset, self.builder.ty(value)) else { return };
        let size = ty.scalar().size();
        if size == 2 && self.for_wgpu() {
            self.error("wgpu cannot store 16-bit values in a raw buffer");
        }
        let word = if size == 2 { Scalar::U16 } else { Scalar::U32 };
        let value = if size == 8 { value } else { self.builder.bitcast(value, word) };
        for index in 0..ty.length() {
            let component = self.builder.extract(value, index);
            let pieces = if size == 8 { self.builder.split_words(component) } else { component };
            for piece in 0..size.div_ceil(4) {
                let (target, bits) = (
                    self.word_at(pointer, offset, index * size + piece * 4, word),
                    self.builder.extract(pieces, piece),
                );
                self.store_as(target, bits);
            }
        }
    }

    /// The address of the unsigned word that the pointer's scalar is.
    pub(super) fn word_address(&mut self, pointer: Pointer) -> Value {
        let Some(offset) = pointer.offset else { return pointer.base };
        let word = Scalar::integer(self.program.types.first_scalar(pointer.ty).map_or(4, Scalar::size), false);
        let target = self.word_at(pointer, offset, 0, word);
        self.chain(target, Ty::vector(word, 1))
    }
}
