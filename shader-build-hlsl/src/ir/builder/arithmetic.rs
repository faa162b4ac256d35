//! HLSL's operators, as the opcodes that their types ask for.

use spirv::Op;

use super::Builder;
use crate::ir::{Ty, Value};
use crate::types::Scalar;
use crate::types::fold::{self, BinaryOp, UnaryOp};

/// The opcodes for floats, signed integers, unsigned integers and booleans.
const fn opcodes(op: BinaryOp) -> [Op; 4] {
    use Op::*;
    match op {
        BinaryOp::Add => [FAdd, IAdd, IAdd, LogicalOr],
        BinaryOp::Subtract => [FSub, ISub, ISub, LogicalNotEqual],
        BinaryOp::Multiply => [FMul, IMul, IMul, LogicalAnd],
        BinaryOp::Divide => [FDiv, SDiv, UDiv, LogicalAnd],
        BinaryOp::Remainder => [FRem, SRem, UMod, Nop],
        BinaryOp::ShiftLeft => [Nop, ShiftLeftLogical, ShiftLeftLogical, Nop],
        BinaryOp::ShiftRight => [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
        BinaryOp::And => [Nop, BitwiseAnd, BitwiseAnd, LogicalAnd],
        BinaryOp::Or => [Nop, BitwiseOr, BitwiseOr, LogicalOr],
        BinaryOp::Xor => [Nop, BitwiseXor, BitwiseXor, LogicalNotEqual],
        BinaryOp::Equal => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        BinaryOp::NotEqual => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        BinaryOp::Less => [FOrdLessThan, SLessThan, ULessThan, Nop],
        BinaryOp::LessOrEqual => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        BinaryOp::Greater => [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        BinaryOp::GreaterOrEqual => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop],
    }
}

impl Builder {
    /// Picks from choices for floats, signed integers, unsigned integers and booleans.
    pub fn class_of(scalar: Scalar) -> usize {
        match scalar {
            Scalar::F16 | Scalar::F32 | Scalar::F64 => 0,
            Scalar::I16 | Scalar::I32 | Scalar::I64 => 1,
            Scalar::Bool => 3,
            _ => 2,
        }
    }

    pub fn unary(&mut self, op: UnaryOp, value: Value) -> Value {
        let ty = self.ty(value);
        if ty.is_matrix() {
            return self.by_rows(ty, &[value], &|builder, _, row| builder.unary(op, row[0]));
        }
        if let Some(folded) = self.fold(ty, &[value], &|scalar, input| Some(fold::unary(op, scalar, input[0]))) {
            return folded;
        }
        let opcode = match op {
            UnaryOp::Negate if ty.scalar().is_float() => Op::FNegate,
            UnaryOp::Negate if ty.scalar().is_unsigned() => {
                let zero = self.zero(ty);
                return self.binary(BinaryOp::Subtract, zero, value);
            }
            UnaryOp::Negate => Op::SNegate,
            UnaryOp::Not => Op::LogicalNot,
            UnaryOp::Complement => Op::Not,
        };
        if self.op(value) == opcode { self.module.operand(value, 0) } else { self.pure(opcode, ty, &[value]) }
    }

    /// Operates on two values of one numeric type.
    pub fn binary(&mut self, op: BinaryOp, a: Value, mut b: Value) -> Value {
        let ty = self.ty(a);
        let scalar = ty.scalar();
        let result = if op.is_comparison() { ty.with(Scalar::Bool) } else { ty };
        if ty.is_flat() && (self.is_constant(a) || self.is_constant(b)) {
            let folded = self.fold(result, &[a, b], &|scalar, input| fold::binary(op, scalar, input[0], input[1]));
            if let Some(simpler) = folded.or_else(|| self.identity(op, a, b)) {
                return simpler;
            }
        }
        if matches!(op, BinaryOp::Multiply) && scalar.is_float() && !ty.is_scalar() {
            for (whole, factor) in [(a, b), (b, a)] {
                if let Some(lane) = self.as_splat_lane(factor).filter(|_| !self.is_constant(whole)) {
                    let factor = self.lane_value(lane);
                    let opcode = if ty.is_matrix() { Op::MatrixTimesScalar } else { Op::VectorTimesScalar };
                    return self.pure(opcode, ty, &[whole, factor]);
                }
            }
        }
        if ty.is_matrix() {
            return self.by_rows(result, &[a, b], &|builder, _, rows| builder.binary(op, rows[0], rows[1]));
        }
        match op {
            // HLSL takes the count modulo the width, where SPIR-V leaves a large one undefined.
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                if self.module.for_wgpu {
                    b = self.convert(b, Scalar::U32);
                }
                b = self.binary_with(BinaryOp::And, b, scalar.bits() as u64 - 1);
            }
            BinaryOp::And | BinaryOp::Or if a == b => return a,
            // naga reads these only on scalars.
            BinaryOp::And if self.module.for_wgpu && scalar.is_bool() && !ty.is_scalar() => {
                return self.select(a, b, a);
            }
            BinaryOp::Or if self.module.for_wgpu && scalar.is_bool() && !ty.is_scalar() => return self.select(a, a, b),
            // naga refuses a constant divisor of zero, where Direct3D gives all ones.
            BinaryOp::Divide | BinaryOp::Remainder if scalar.is_integer() && self.is_number(b, 0.0) => {
                return self.constant(ty, fold::integer(scalar, u64::MAX));
            }
            BinaryOp::Divide | BinaryOp::Remainder
                if self.module.for_wgpu
                    && scalar.is_integer()
                    && (0..ty.length()).any(|at| self.is_number(self.lane(b, at).source, 0.0)) =>
            {
                let parts = (0..ty.length()).map(|at| {
                    let (a, b) = (self.extract(a, at), self.extract(b, at));
                    self.binary(op, a, b)
                });
                let parts: Vec<_> = parts.collect();
                return self.concatenate(&parts);
            }
            _ => {}
        }
        self.pure(opcodes(op)[Builder::class_of(scalar)], result, &[a, b])
    }

    /// Operates on a value and a constant of its type.
    pub fn binary_with(&mut self, op: BinaryOp, value: Value, constant: u64) -> Value {
        let constant = self.constant(self.ty(value), constant);
        self.binary(op, value, constant)
    }

    /// Operates on a value and a number.
    pub fn binary_number(&mut self, op: BinaryOp, value: Value, number: f64) -> Value {
        self.binary_with(op, value, fold::number(self.ty(value).scalar(), number))
    }

    /// The operand that is the result, where the other is a constant that makes it so.
    fn identity(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        use BinaryOp::*;
        let scalar = self.ty(a).scalar();
        let commutes = matches!(op, Add | Multiply | And | Or | Xor);
        let (value, other) = if commutes && self.is_constant(a) { (b, a) } else { (a, b) };
        let constant = self.as_uniform_constant(other)?;
        let exact = !scalar.is_float() || self.relaxed_floats;
        let all_ones = if scalar.is_bool() { 1 } else { fold::integer(scalar, u64::MAX) };
        match op {
            Add | Subtract | Or | Xor | ShiftLeft | ShiftRight if constant == 0 && exact => Some(value),
            Multiply | And if constant == 0 && exact => Some(other),
            Multiply | Divide if constant == fold::number(scalar, 1.0) => Some(value),
            And if constant == all_ones => Some(value),
            Or if constant == all_ones => Some(other),
            // The same mask again, as when a shift's count was already masked.
            And if matches!(self.op(value), Op::BitwiseAnd) && self.module.operand(value, 1) == other => Some(value),
            // A boolean that went through a number.
            NotEqual if constant == 0 && matches!(self.op(value), Op::Select) => {
                let &[condition, yes, no] = self.module.operands_of(value) else { return None };
                (self.is_number(yes, 1.0) && self.is_number(no, 0.0)).then_some(condition)
            }
            _ => None,
        }
    }

    /// Picks between two values of any type, by a scalar condition or by one of their shape.
    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let ty = self.ty(yes);
        if let Some(constant) = self.as_uniform_constant(condition).filter(|_| self.ty(condition).is_flat()) {
            return if constant != 0 { yes } else { no };
        }
        if yes == no {
            return yes;
        }
        if !ty.is_flat() {
            let parts = (0..self.module.types.part_count(ty)).map(|index| {
                let by = if self.ty(condition).is_matrix() { self.extract(condition, index) } else { condition };
                let (yes, no) = (self.extract(yes, index), self.extract(no, index));
                self.select(by, yes, no)
            });
            let parts: Vec<_> = parts.collect();
            return self.construct(ty, &parts);
        }
        let condition =
            if self.ty(condition).is_scalar() { self.splat(ty.with(Scalar::Bool), condition) } else { condition };
        if self.is_constant(condition) {
            let pick = |index| {
                self.lane(if self.as_constant(self.lane(condition, index).source) == Some(0) { no } else { yes }, index)
            };
            let lanes: Vec<_> = (0..ty.length()).map(pick).collect();
            return self.assemble(&lanes);
        }
        self.pure(Op::Select, ty, &[condition, yes, no])
    }

    /// The sum of the products of two scalars' or vectors' components.
    pub fn dot(&mut self, a: Value, b: Value) -> Value {
        let ty = self.ty(a);
        if ty.scalar().is_float() && !ty.is_scalar() && !(self.is_constant(a) && self.is_constant(b)) {
            return self.pure(Op::Dot, ty.part(), &[a, b]);
        }
        let products = self.binary(BinaryOp::Multiply, a, b);
        self.reduce(BinaryOp::Add, products)
    }

    /// Combines all components of a numeric value, from the first on.
    pub fn reduce(&mut self, op: BinaryOp, value: Value) -> Value {
        let ty = self.ty(value);
        if ty.is_scalar() {
            return value;
        }
        if ty.is_flat() && ty.scalar().is_bool() && !self.is_constant(value) {
            return self.pure(if op == BinaryOp::And { Op::All } else { Op::Any }, Ty::BOOL, &[value]);
        }
        let mut total = Value::NONE;
        for index in 0..self.module.types.part_count(ty) {
            let part = self.extract(value, index);
            let part = self.reduce(op, part);
            total = if index == 0 { part } else { self.binary(op, total, part) };
        }
        total
    }
}
