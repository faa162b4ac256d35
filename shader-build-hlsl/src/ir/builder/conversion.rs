//! Changing the scalar type of a numeric value.

use spirv::Op;

use super::Builder;
use crate::ir::{Ty, Value};
use crate::types::Scalar;
use crate::types::fold::{self, BinaryOp};

impl Builder {
    /// Converts each component by its value.
    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        let (ty, to) = (self.ty(value), to.stored());
        let (from, result) = (ty.scalar(), ty.with(to));
        if ty.0 == result.0 {
            return value;
        }
        if ty.is_matrix() {
            return self.by_rows(result, &[value], &|builder, _, row| builder.convert(row[0], to));
        }
        if let Some(folded) = self.fold(result, &[value], &|from, input| Some(fold::convert(from, to, input[0]))) {
            return folded;
        }
        let op = match (from, to) {
            (_, Scalar::Bool) => return self.binary_with(BinaryOp::NotEqual, value, 0),
            (Scalar::Bool, _) => {
                let (one, zero) = (self.number(result, 1.0), self.zero(result));
                return self.select(value, one, zero);
            }
            _ if from.is_float() => [Op::FConvert, Op::ConvertFToS, Op::ConvertFToU][Builder::class_of(to)],
            _ if to.is_float() && from.is_signed() => Op::ConvertSToF,
            _ if to.is_float() => Op::ConvertUToF,
            _ if from.size() == to.size() => return self.bitcast(value, to),
            _ => {
                let resized = ty.with(Scalar::integer(to.size(), from.is_signed()));
                let resized = self.pure(if from.is_signed() { Op::SConvert } else { Op::UConvert }, resized, &[value]);
                return self.bitcast(resized, to);
            }
        };
        self.pure(op, result, &[value])
    }

    /// Gives the bits of each component another type of the same size.
    pub fn bitcast(&mut self, value: Value, to: Scalar) -> Value {
        let ty = self.ty(value);
        let result = ty.with(to);
        match self.op(value) {
            _ if ty.0 == result.0 => value,
            _ if ty.is_matrix() => self.by_rows(result, &[value], &|builder, _, row| builder.bitcast(row[0], to)),
            Op::Constant => self.bits(result, self.module[value].payload),
            Op::ConstantComposite => self.by_components(value, &|builder, part| builder.bitcast(part, to)),
            Op::Bitcast if self.ty(self.module.operand(value, 0)).with(to) == result => {
                self.bitcast(self.module.operand(value, 0), to)
            }
            _ => self.pure(Op::Bitcast, result, &[value]),
        }
    }

    /// The 64-bit scalar whose halves are two `uint`s.
    pub fn join_words(&mut self, low: Value, high: Value, to: Scalar) -> Value {
        if self.module.for_wgpu || self.is_constant(low) && self.is_constant(high) {
            // naga cannot cast between vectors of different lengths.
            let (low, high) = (self.convert(low, Scalar::U64), self.convert(high, Scalar::U64));
            let high = self.binary_with(BinaryOp::ShiftLeft, high, 32);
            let whole = self.binary(BinaryOp::Or, low, high);
            return self.bitcast(whole, to);
        }
        let words = self.concatenate(&[low, high]);
        self.pure(Op::Bitcast, Ty::vector(to, 1), &[words])
    }

    /// The `uint2` of a 64-bit scalar's low and high half.
    pub fn split_words(&mut self, value: Value) -> Value {
        if self.module.for_wgpu || self.is_constant(value) {
            let whole = self.bitcast(value, Scalar::U64);
            let high = self.binary_with(BinaryOp::ShiftRight, whole, 32);
            let halves = self.concatenate(&[whole, high]);
            return self.convert(halves, Scalar::U32);
        }
        self.pure(Op::Bitcast, Ty::vector(Scalar::U32, 2), &[value])
    }

    /// Some bits of an integer, extended by their sign if it is signed.
    pub fn bit_field(&mut self, value: Value, first: u32, width: u32) -> Value {
        let bits = self.ty(value).scalar().bits();
        if width == 0 {
            return self.zero(self.ty(value));
        }
        if self.ty(value).scalar().is_signed() {
            let raised = self.binary_with(BinaryOp::ShiftLeft, value, (bits - first - width) as u64);
            return self.binary_with(BinaryOp::ShiftRight, raised, (bits - width) as u64);
        }
        let lowered = self.binary_with(BinaryOp::ShiftRight, value, first as u64);
        if first + width == bits { lowered } else { self.binary_with(BinaryOp::And, lowered, (1 << width) - 1) }
    }

    /// An integer with some bits replaced by the lowest of `field`.
    pub fn with_bit_field(&mut self, value: Value, first: u32, width: u32, field: Value) -> Value {
        let mask = u64::MAX.checked_shr(64 - width).unwrap_or(0) << first;
        let kept = self.binary_with(BinaryOp::And, value, !mask);
        let raised = self.binary_with(BinaryOp::ShiftLeft, field, first as u64);
        let new = self.binary_with(BinaryOp::And, raised, mask);
        self.binary(BinaryOp::Or, kept, new)
    }
}
