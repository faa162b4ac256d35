//! Constants, and folding over their components.

use spirv::Op;

use super::Builder;
use crate::ir::{Ty, Value};
use crate::types::{Scalar, fold};

impl Builder {
    /// A scalar with these bits.
    pub fn bits(&mut self, ty: Ty, bits: u64) -> Value {
        self.unique(Op::Constant, ty, &[], bits, true)
    }

    /// A constant (see `types::fold`) in every component of a numeric type.
    pub fn constant(&mut self, ty: Ty, constant: u64) -> Value {
        let scalar = self.bits(ty.with_length(1), fold::to_bits(ty.scalar(), constant));
        self.splat(ty, scalar)
    }

    pub fn number(&mut self, ty: Ty, number: f64) -> Value {
        self.constant(ty, fold::number(ty.scalar(), number))
    }

    pub fn uint(&mut self, value: u32) -> Value {
        self.bits(Ty::UINT, value as u64)
    }

    pub fn boolean(&mut self, value: bool) -> Value {
        self.bits(Ty::BOOL, value as u64)
    }

    pub fn zero(&mut self, ty: Ty) -> Value {
        if ty.is_numeric() { self.constant(ty, 0) } else { self.unique(Op::ConstantNull, ty, &[], 0, true) }
    }

    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Constant | Op::ConstantComposite | Op::ConstantNull)
    }

    /// The constant that a scalar is.
    pub fn as_constant(&self, value: Value) -> Option<u64> {
        let instruction = &self.module.instructions[value.0 as usize];
        match instruction.op {
            Op::Constant => Some(fold::from_bits(instruction.ty.scalar(), instruction.payload)),
            _ => None,
        }
    }

    /// The constant that every component of a scalar or vector is.
    pub fn as_uniform_constant(&self, value: Value) -> Option<u64> {
        match self.op(value) {
            Op::Constant => self.as_constant(value),
            Op::ConstantComposite => self.as_constant(self.as_splat(value)?),
            _ => None,
        }
    }

    /// Whether every component of a scalar or vector is this number.
    pub fn is_number(&self, value: Value, number: f64) -> bool {
        self.as_uniform_constant(value).is_some_and(|it| it == fold::number(self.ty(value).scalar(), number))
    }

    /// Applies `compute` to each component, if all arguments (at most three scalars or vectors) are constants.
    pub fn fold(
        &mut self,
        ty: Ty,
        arguments: &[Value],
        compute: &dyn Fn(Scalar, &[u64]) -> Option<u64>,
    ) -> Option<Value> {
        let mut index = 0;
        while index < arguments.len() {
            if !self.is_constant(arguments[index]) {
                return None;
            }
            index += 1;
        }
        let scalar = self.ty(arguments[0]).scalar();
        let mut results = [Value::NONE; 4];
        for lane in 0..ty.length() {
            let mut inputs = [0; 3];
            for (input, &argument) in inputs.iter_mut().zip(arguments) {
                *input = self.as_constant(self.lane(argument, lane).source)?;
            }
            results[lane as usize] = self.constant(ty.with_length(1), compute(scalar, &inputs[..arguments.len()])?);
        }
        Some(self.construct(ty, &results[..ty.length() as usize]))
    }
}
