//! Building and taking apart vectors, matrices, arrays and structs.

use spirv::Op;

use super::Builder;
use crate::ir::{Ty, Value};

/// Where one component of a vector comes from: a scalar, or a component of a vector that was not put together here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Lane {
    pub source: Value,
    pub index: u32,
}

impl Lane {
    pub const NONE: Lane = Lane { source: Value::NONE, index: 0 };
}

/// The most parts that an array may have for a change of one to rebuild it.
const REBUILT_PARTS: u32 = 16;

impl Builder {
    pub fn lane(&self, mut source: Value, mut index: u32) -> Lane {
        let module = &self.module;
        loop {
            let is_scalar = self.ty(source).is_scalar();
            match self.op(source) {
                Op::CompositeExtract if is_scalar && self.ty(module.operand(source, 0)).is_flat() => {
                    return Lane { source: module.operand(source, 0), index: module.operand(source, 1).word() };
                }
                _ if is_scalar => return Lane { source, index: 0 },
                Op::CompositeConstruct | Op::ConstantComposite => {
                    let mut position = 0;
                    while index >= self.ty(module.operand(source, position)).length() {
                        index -= self.ty(module.operand(source, position)).length();
                        position += 1;
                    }
                    source = module.operand(source, position);
                }
                Op::VectorShuffle => {
                    let picked = module.operand(source, 2 + index).word();
                    let first = self.ty(module.operand(source, 0)).length();
                    (source, index) = (
                        module.operand(source, (picked >= first) as u32),
                        picked - if picked >= first { first } else { 0 },
                    );
                }
                Op::CompositeInsert => {
                    source = module.operand(source, (module.operand(source, 2).word() != index) as u32)
                }
                _ => return Lane { source, index },
            }
        }
    }

    pub fn lane_value(&mut self, lane: Lane) -> Value {
        let ty = self.ty(lane.source);
        if ty.is_scalar() {
            return lane.source;
        }
        self.pure(Op::CompositeExtract, ty.part(), &[lane.source, Value::literal(lane.index)])
    }

    /// The vector, or scalar, of one to four lanes of one scalar type, by the shortest instruction that gives it.
    pub fn assemble(&mut self, lanes: &[Lane]) -> Value {
        let (count, first) = (lanes.len(), lanes[0].source);
        if count == 1 {
            return self.lane_value(lanes[0]);
        }
        let ty = self.ty(first).with_length(count as u32);
        let mut operands = [first, first, Value::NONE, Value::NONE, Value::NONE, Value::NONE];
        let (mut scalars, mut constants, mut two_sources, mut index) = (0, 0, true, 0);
        while index < count {
            let Lane { source, index: picked } = lanes[index];
            scalars += self.ty(source).is_scalar() as usize;
            constants += self.is_constant(source) as usize;
            if source.0 != first.0 && operands[1].0 == first.0 {
                operands[1] = source;
            }
            two_sources &= source.0 == first.0 || source.0 == operands[1].0;
            operands[2 + index] =
                Value::literal(picked + if source.0 == first.0 { 0 } else { self.ty(first).length() });
            index += 1;
        }
        if self.whole_run(lanes) == count {
            return first;
        }
        if scalars == 0 && two_sources {
            return self.pure(Op::VectorShuffle, ty, &operands[..2 + count]);
        }
        if scalars == 1 && two_sources && count > 2 {
            let changed = lanes.iter().position(|lane| self.ty(lane.source).is_scalar()).unwrap_or(0);
            let base = lanes[(changed + 1) % count].source;
            if self.ty(base) == ty && (0..count).all(|at| at == changed || lanes[at].index == at as u32) {
                return self.pure(
                    Op::CompositeInsert,
                    ty,
                    &[lanes[changed].source, base, Value::literal(changed as u32)],
                );
            }
        }
        let (mut filled, mut index) = (0, 0);
        while index < count {
            let run = self.whole_run(&lanes[index..]);
            operands[filled] = if run > 0 { lanes[index].source } else { self.lane_value(lanes[index]) };
            (filled, index) = (filled + 1, index + run.max(1));
        }
        match constants == count {
            true => self.unique(Op::ConstantComposite, ty, &operands[..filled], 0, true),
            false => self.pure(Op::CompositeConstruct, ty, &operands[..filled]),
        }
    }

    /// How many of the first lanes are the whole of their source, in order; 0 if they are not.
    fn whole_run(&self, lanes: &[Lane]) -> usize {
        let length = self.ty(lanes[0].source).length() as usize;
        let mut index = 0;
        while index < length {
            if index >= lanes.len() || lanes[index].source.0 != lanes[0].source.0 || lanes[index].index != index as u32
            {
                return 0;
            }
            index += 1;
        }
        length
    }

    pub fn swizzle(&mut self, vector: Value, components: &[u8]) -> Value {
        let mut lanes = [Lane::NONE; 4];
        let mut index = 0;
        while index < components.len() {
            lanes[index] = self.lane(vector, components[index] as u32);
            index += 1;
        }
        self.assemble(&lanes[..components.len()])
    }

    /// `count` components from `start` on.
    pub fn slice(&mut self, vector: Value, start: u32, count: u32) -> Value {
        self.swizzle(vector, &[0, 1, 2, 3][start as usize..(start + count) as usize])
    }

    /// The vector of the components of some scalars and vectors.
    pub fn concatenate(&mut self, parts: &[Value]) -> Value {
        let (mut lanes, mut count) = ([Lane::NONE; 4], 0);
        for &part in parts {
            for index in 0..self.ty(part).length() {
                lanes[count] = self.lane(part, index);
                count += 1;
            }
        }
        self.assemble(&lanes[..count])
    }

    /// A scalar in every component of a numeric type.
    pub fn splat(&mut self, ty: Ty, scalar: Value) -> Value {
        if ty.is_scalar() {
            return scalar;
        }
        let lanes = [self.lane(scalar, 0); 4];
        let vector = self.assemble(&lanes[..ty.length() as usize]);
        if ty.is_matrix() { self.construct(ty, &[vector; 4][..ty.vectors() as usize]) } else { vector }
    }

    /// The lane that every component of a vector or matrix is.
    pub fn as_splat_lane(&self, value: Value) -> Option<Lane> {
        if !matches!(self.op(value), Op::CompositeConstruct | Op::ConstantComposite | Op::VectorShuffle) {
            return None;
        }
        if self.ty(value).is_matrix() {
            let rows = self.module.operands_of(value);
            return rows.iter().all(|&row| row == rows[0]).then(|| self.as_splat_lane(rows[0]))?;
        }
        let first = self.lane(value, 0);
        (1..self.ty(value).length()).all(|index| self.lane(value, index) == first).then_some(first)
    }

    pub(super) fn as_splat(&self, value: Value) -> Option<Value> {
        self.as_splat_lane(value).map(|lane| lane.source)
    }

    /// A composite of all its parts.
    pub fn construct(&mut self, ty: Ty, parts: &[Value]) -> Value {
        if ty.is_flat() {
            return self.concatenate(parts);
        }
        if parts.iter().all(|&part| self.is_constant(part)) {
            return if parts.is_empty() {
                self.zero(ty)
            } else {
                self.unique(Op::ConstantComposite, ty, parts, 0, true)
            };
        }
        if matches!(self.op(parts[0]), Op::CompositeExtract) {
            let whole = self.module.operand(parts[0], 0);
            let is_part = |(&part, index)| {
                matches!(self.op(part), Op::CompositeExtract)
                    && self.module.operands_of(part) == [whole, Value::literal(index)]
            };
            if self.ty(whole) == ty && parts.iter().zip(0..).all(is_part) {
                return whole;
            }
        }
        self.pure(Op::CompositeConstruct, ty, parts)
    }

    /// One part of a composite. A scalar is its own first part.
    pub fn extract(&mut self, mut whole: Value, index: u32) -> Value {
        let ty = self.ty(whole);
        if ty.is_flat() {
            let lane = self.lane(whole, index);
            return self.lane_value(lane);
        }
        let part = self.module.types.part(ty, index);
        loop {
            match self.op(whole) {
                Op::CompositeConstruct | Op::ConstantComposite => return self.module.operand(whole, index),
                Op::ConstantNull => return self.zero(part),
                Op::CompositeInsert if self.module.operand(whole, 2).word() == index => {
                    return self.module.operand(whole, 0);
                }
                Op::CompositeInsert => whole = self.module.operand(whole, 1),
                _ => return self.pure(Op::CompositeExtract, part, &[whole, Value::literal(index)]),
            }
        }
    }

    /// The composite with one part replaced.
    pub fn insert(&mut self, whole: Value, index: u32, part: Value) -> Value {
        let ty = self.ty(whole);
        if ty.is_flat() {
            return self.insert_lanes(whole, &[index as u8], part);
        }
        let count = self.module.types.part_count(ty);
        if count <= REBUILT_PARTS && (self.is_constant(whole) || matches!(self.op(whole), Op::CompositeConstruct)) {
            let parts: Vec<_> = (0..count).map(|at| if at == index { part } else { self.extract(whole, at) }).collect();
            return self.construct(ty, &parts);
        }
        self.pure(Op::CompositeInsert, ty, &[part, whole, Value::literal(index)])
    }

    /// The vector with some components replaced by those of `parts`.
    pub fn insert_lanes(&mut self, vector: Value, components: &[u8], parts: Value) -> Value {
        let length = self.ty(vector).length();
        let mut lanes = [Lane::NONE; 4];
        for index in 0..length {
            lanes[index as usize] = self.lane(vector, index);
        }
        for (&component, index) in components.iter().zip(0..) {
            lanes[component as usize] = self.lane(parts, index);
        }
        self.assemble(&lanes[..length as usize])
    }

    /// Applies `apply` to the arguments, or to each of their rows if the result is a matrix.
    pub fn by_rows(
        &mut self,
        ty: Ty,
        arguments: &[Value],
        apply: &dyn Fn(&mut Builder, Ty, &[Value]) -> Value,
    ) -> Value {
        if !ty.is_matrix() {
            return apply(self, ty, arguments);
        }
        let mut rows = [Value::NONE; 4];
        for row in 0..ty.vectors() {
            let mut parts = [Value::NONE; 4];
            for (part, &argument) in parts.iter_mut().zip(arguments) {
                *part = if self.ty(argument).is_matrix() { self.extract(argument, row) } else { argument };
            }
            rows[row as usize] = apply(self, ty.part(), &parts[..arguments.len()]);
        }
        self.construct(ty, &rows[..ty.vectors() as usize])
    }

    /// Applies `apply` to each component of a scalar or vector.
    pub fn by_components(&mut self, value: Value, apply: &dyn Fn(&mut Builder, Value) -> Value) -> Value {
        let parts: Vec<_> = (0..self.ty(value).length())
            .map(|at| {
                let part = self.extract(value, at);
                apply(self, part)
            })
            .collect();
        self.concatenate(&parts)
    }

    pub fn transpose(&mut self, matrix: Value) -> Value {
        let ty = self.ty(matrix);
        if !ty.is_matrix() {
            return matrix;
        }
        if matches!(self.op(matrix), Op::Transpose) {
            return self.module.operand(matrix, 0);
        }
        let result = Ty::matrix(ty.scalar(), ty.length(), ty.vectors());
        if ty.scalar().is_float() && !self.is_constant(matrix) {
            return self.pure(Op::Transpose, result, &[matrix]);
        }
        let rows: Vec<_> = (0..ty.vectors()).map(|row| self.extract(matrix, row)).collect();
        let columns = (0..ty.length()).map(|column| {
            let lanes: Vec<_> = rows.iter().map(|&row| self.lane(row, column)).collect();
            self.assemble(&lanes)
        });
        let columns: Vec<_> = columns.collect();
        self.construct(result, &columns)
    }
}
