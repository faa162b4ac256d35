//! Functions across the lanes of a wave or a quad.

use spirv::{BuiltIn, GroupOperation, Scope};

use super::prelude::*;

const MASK: Parameter = of(U32, 4);
const REDUCE: GroupOperation = GroupOperation::Reduce;
const PREFIX: GroupOperation = GroupOperation::ExclusiveScan;
const PARTITIONED: GroupOperation = GroupOperation::PartitionedExclusiveScanEXT;

/// The opcodes for floats, signed and unsigned integers.
const SUM: [Op; 3] = [Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd];
const PRODUCT: [Op; 3] = [Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul];
const LEAST: [Op; 3] = [Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin];
const GREATEST: [Op; 3] = [Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax];
const AND: [Op; 3] = [Op::GroupNonUniformBitwiseAnd; 3];
const OR: [Op; 3] = [Op::GroupNonUniformBitwiseOr; 3];
const XOR: [Op; 3] = [Op::GroupNonUniformBitwiseXor; 3];

macro_rules! combining {
    ($name:literal, $parameters:expr, $family:ident, $ops:ident, $over:ident) => {
        row($name, $parameters, T, $family, Each(|builder, _, x| combine(builder, $ops, $over, x)))
    };
}

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    custom("WaveGetLaneCount", &[], UINT, |l, _| Held::Value(l.read_built_in(BuiltIn::SubgroupSize, Ty::UINT))),
    custom("WaveGetLaneIndex", &[], UINT, |l, _| Held::Value(l.read_built_in(BuiltIn::SubgroupLocalInvocationId, Ty::UINT))),
    custom("GetGroupWaveCount", &[], UINT, |l, _| Held::Value(l.read_built_in(BuiltIn::NumSubgroups, Ty::UINT))),
    custom("GetGroupWaveIndex", &[], UINT, |l, _| Held::Value(l.read_built_in(BuiltIn::SubgroupId, Ty::UINT))),
    custom("WaveIsFirstLane", &[], BOOL, is_first_lane),
    row("WaveActiveAnyTrue", &[BOOL], BOOL, PLAIN, Each(|b, ty, x| across(b, Op::GroupNonUniformAny, ty, x))),
    row("WaveActiveAllTrue", &[BOOL], BOOL, PLAIN, Each(|b, ty, x| across(b, Op::GroupNonUniformAll, ty, x))),
    row("WaveActiveAllEqual", &[T], like(Bool), ANY, Each(|b, _, x| b.by_components(x[0], &all_equal))),
    row("WaveActiveBallot", &[BOOL], MASK, PLAIN, Each(|b, ty, x| across(b, Op::GroupNonUniformBallot, ty, x))),
    row("WaveActiveCountBits", &[BOOL], UINT, PLAIN, Each(|b, _, x| count(b, REDUCE, x))),
    row("WavePrefixCountBits", &[BOOL], UINT, PLAIN, Each(|b, _, x| count(b, PREFIX, x))),
    row("WaveMultiPrefixCountBits", &[BOOL, MASK], UINT, PLAIN, Each(|b, _, x| count(b, PARTITIONED, x))),
    row("WaveReadLaneFirst", &[T], T, ANY, Each(|b, _, x| fetch(b, Op::GroupNonUniformBroadcastFirst, x))),
    row("WaveReadLaneAt", &[T, UINT], T, ANY, Each(|b, _, x| fetch(b, Op::GroupNonUniformShuffle, x))),
    row("WaveMatch", &[T], MASK, NUMBERS, Whole(matching)),
    combining!("WaveActiveSum", &[T], NUMBERS, SUM, REDUCE),
    combining!("WaveActiveProduct", &[T], NUMBERS, PRODUCT, REDUCE),
    combining!("WaveActiveMin", &[T], NUMBERS, LEAST, REDUCE),
    combining!("WaveActiveMax", &[T], NUMBERS, GREATEST, REDUCE),
    combining!("WaveActiveBitAnd", &[T], INTEGERS, AND, REDUCE),
    combining!("WaveActiveBitOr", &[T], INTEGERS, OR, REDUCE),
    combining!("WaveActiveBitXor", &[T], INTEGERS, XOR, REDUCE),
    combining!("WavePrefixSum", &[T], NUMBERS, SUM, PREFIX),
    combining!("WavePrefixProduct", &[T], NUMBERS, PRODUCT, PREFIX),
    combining!("WaveMultiPrefixSum", &[T, MASK], NUMBERS, SUM, PARTITIONED),
    combining!("WaveMultiPrefixProduct", &[T, MASK], NUMBERS, PRODUCT, PARTITIONED),
    combining!("WaveMultiPrefixBitAnd", &[T, MASK], INTEGERS, AND, PARTITIONED),
    combining!("WaveMultiPrefixBitOr", &[T, MASK], INTEGERS, OR, PARTITIONED),
    combining!("WaveMultiPrefixBitXor", &[T, MASK], INTEGERS, XOR, PARTITIONED),
    row("QuadReadAcrossX", &[T], T, ANY, Each(|b, _, x| swap(b, x[0], 0))),
    row("QuadReadAcrossY", &[T], T, ANY, Each(|b, _, x| swap(b, x[0], 1))),
    row("QuadReadAcrossDiagonal", &[T], T, ANY, Each(|b, _, x| swap(b, x[0], 2))),
    row("QuadReadLaneAt", &[T, UINT], T, ANY, Each(quad_lane)),
    row("QuadAny", &[BOOL], BOOL, PLAIN, Each(|b, _, x| over_quad(b, Or, x[0]))),
    row("QuadAll", &[BOOL], BOOL, PLAIN, Each(|b, _, x| over_quad(b, And, x[0]))),
];

/// The result depends on which lanes are active, so no earlier one can stand for it.
fn across(builder: &mut Builder, op: Op, ty: Ty, operands: &[Value]) -> Value {
    let scope = builder.uint(Scope::Subgroup as u32);
    builder.observe(op, ty, &[&[scope], operands].concat())
}

fn combine(builder: &mut Builder, ops: [Op; 3], over: GroupOperation, x: &[Value]) -> Value {
    let ty = builder.ty(x[0]);
    across(builder, ops[Builder::class_of(ty.scalar())], ty, &[&[Value::literal(over as u32)], x].concat())
}

/// The first operand as another lane has it. naga moves only numbers.
fn fetch(builder: &mut Builder, op: Op, x: &[Value]) -> Value {
    let scalar = builder.ty(x[0]).scalar();
    let value = if scalar.is_bool() && builder.module.for_wgpu { builder.convert(x[0], U32) } else { x[0] };
    let fetched = across(builder, op, builder.ty(value), &[&[value], &x[1..]].concat());
    builder.convert(fetched, scalar)
}

// naga lacks the instructions for the next three, so its flavour spells them out.

fn is_first_lane(lowerer: &mut Lowerer, _: &Invocation) -> Held {
    if !lowerer.for_wgpu() {
        return Held::Value(across(&mut lowerer.builder, Op::GroupNonUniformElect, Ty::BOOL, &[]));
    }
    let lane = lowerer.read_built_in(BuiltIn::SubgroupLocalInvocationId, Ty::UINT);
    let first = fetch(&mut lowerer.builder, Op::GroupNonUniformBroadcastFirst, &[lane]);
    Held::Value(lowerer.builder.binary(Equal, lane, first))
}

fn all_equal(builder: &mut Builder, value: Value) -> Value {
    if !builder.module.for_wgpu {
        return across(builder, Op::GroupNonUniformAllEqual, Ty::BOOL, &[value]);
    }
    let first = fetch(builder, Op::GroupNonUniformBroadcastFirst, &[value]);
    let agrees = builder.binary(Equal, value, first);
    across(builder, Op::GroupNonUniformAll, Ty::BOOL, &[agrees])
}

fn count(builder: &mut Builder, over: GroupOperation, x: &[Value]) -> Value {
    if builder.module.for_wgpu || over == PARTITIONED {
        let one = builder.convert(x[0], U32);
        return combine(builder, SUM, over, &[&[one], &x[1..]].concat());
    }
    let ballot = across(builder, Op::GroupNonUniformBallot, Ty::vector(U32, 4), x);
    across(builder, Op::GroupNonUniformBallotBitCount, Ty::UINT, &[Value::literal(over as u32), ballot])
}

fn matching(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let whole = builder.ty(x[0]);
    let mut mask = builder.constant(ty, u32::MAX as u64);
    for index in 0..whole.vectors() {
        let row = if whole.is_matrix() { builder.extract(x[0], index) } else { x[0] };
        let lanes = builder.observe(Op::GroupNonUniformPartitionEXT, ty, &[row]);
        mask = builder.binary(And, mask, lanes);
    }
    mask
}

fn swap(builder: &mut Builder, value: Value, direction: u32) -> Value {
    let direction = builder.uint(direction);
    fetch(builder, Op::GroupNonUniformQuadSwap, &[value, direction])
}

/// SPIR-V wants the same lane throughout the quad, and before 1.5 a constant one.
fn quad_lane(builder: &mut Builder, _: Ty, x: &[Value]) -> Value {
    if builder.is_constant(x[1]) {
        return fetch(builder, Op::GroupNonUniformQuadBroadcast, x);
    }
    let lanes = [0, 1, 2, 3].map(|lane| builder.uint(lane));
    let mut result = fetch(builder, Op::GroupNonUniformQuadBroadcast, &[x[0], lanes[0]]);
    for &lane in &lanes[1..] {
        let (is_meant, value) =
            (builder.binary(Equal, x[1], lane), fetch(builder, Op::GroupNonUniformQuadBroadcast, &[x[0], lane]));
        result = builder.select(is_meant, value, result);
    }
    result
}

fn over_quad(builder: &mut Builder, op: fold::BinaryOp, mut value: Value) -> Value {
    for direction in 0..2 {
        let other = swap(builder, value, direction);
        value = builder.binary(op, value, other);
    }
    value
}
