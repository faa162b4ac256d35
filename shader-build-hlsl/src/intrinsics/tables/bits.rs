//! Functions of the bits of numbers: casts, counts, and packed bytes and halves.

use super::math::{ABS, CLAMP, MIN};
use super::prelude::*;
use crate::ir::flag;

const WORDS: Family = Family::of(&[F32, I32, U32]);
const HALF_WORDS: Family = Family::of(&[F16, I16, U16]);
const LANES: Family = Family::of(&[I16, U16, I32, U32]);
const SIGNED_LANES: Family = Family::of(&[I16, I32]);
const CAST: Lowering = Whole(|builder, ty, x| builder.bitcast(x[0], ty.scalar()));

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row("asfloat", &[T], like(F32), WORDS, CAST),
    row("asint", &[T], like(I32), WORDS, CAST),
    row("asuint", &[T], like(U32), WORDS, CAST),
    row("asuint", &[like(F64), out(like(U32)), out(like(U32))], VOID, PLAIN, Custom(split_double)),
    row("asdouble", &[like(U32), like(U32)], like(F64), PLAIN, Each(join_double)),
    row("asfloat16", &[T], like(F16), HALF_WORDS, CAST),
    row("asint16", &[T], like(I16), HALF_WORDS, CAST),
    row("asuint16", &[T], like(U16), HALF_WORDS, CAST),
    row("NonUniformResourceIndex", &[T], T, ANY, Each(non_uniform)),
    row("f16tof32", &[like(U32)], like(F32), PLAIN, Each(|b, _, x| b.by_components(x[0], &from_half)))
        .folds(|_, input| fold::from_bits(F16, input[0])),
    row("f32tof16", &[like(F32)], like(U32), PLAIN, Each(|b, _, x| b.by_components(x[0], &to_half)))
        .folds(|_, input| fold::to_bits(F16, input[0])),
    row("countbits", &[T], like(U32), INTEGERS, Each(count_bits)).folds(|scalar, input| fold::to_bits(scalar, input[0]).count_ones() as u64),
    row("firstbitlow", &[T], like(U32), INTEGERS, Each(lowest_bit))
        .folds(|_, input| if input[0] == 0 { NO_BIT } else { input[0].trailing_zeros() as u64 }),
    row("firstbithigh", &[T], like(U32), INTEGERS, Each(highest_bit)).folds(|scalar, input| {
        let bits = if scalar.is_signed() && (input[0] as i64) < 0 { !input[0] } else { input[0] };
        bits.checked_ilog2().map_or(NO_BIT, u64::from)
    }),
    row("reversebits", &[T], T, INTEGERS, Each(reverse_bits))
        .folds(|scalar, input| fold::integer(scalar, input[0].reverse_bits() >> (64 - scalar.bits()))),
    row("AddUint64", &[like(U32), like(U32)], like(U32), PLAIN.only(Shapes::Vectors), Whole(add_pairs)),
    row("D3DCOLORtoUBYTE4", &[of(F32, 4)], of(I32, 4), PLAIN, Whole(color_to_bytes)),
    row("msad4", &[UINT, of(U32, 2), of(U32, 4)], of(U32, 4), PLAIN, Whole(masked_differences)),
    row("dot4add_u8packed", &[UINT, UINT, UINT], UINT, PLAIN, Whole(dot_of_bytes)),
    row("dot4add_i8packed", &[UINT, UINT, INT], INT, PLAIN, Whole(dot_of_bytes)),
    row("unpack_u8u32", &[UINT], of(U32, 4), PLAIN, Whole(unpack)),
    row("unpack_s8s32", &[UINT], of(I32, 4), PLAIN, Whole(unpack)),
    row("unpack_u8u16", &[UINT], of(U16, 4), PLAIN, Whole(unpack)),
    row("unpack_s8s16", &[UINT], of(I16, 4), PLAIN, Whole(unpack)),
    row("pack_u8", &[t(4)], of(PackedU8, 1), LANES, Whole(pack)),
    row("pack_s8", &[t(4)], of(PackedS8, 1), LANES, Whole(pack)),
    row("pack_clamp_u8", &[t(4)], of(PackedU8, 1), SIGNED_LANES, Whole(|b, _, x| pack_clamped(b, x[0], 0.0))),
    row("pack_clamp_s8", &[t(4)], of(PackedS8, 1), SIGNED_LANES, Whole(|b, _, x| pack_clamped(b, x[0], -128.0))),
];

/// What a search finds where no bit is set.
const NO_BIT: u64 = u32::MAX as u64;

fn non_uniform(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    if builder.is_constant(x[0]) {
        return x[0];
    }
    let copy = builder.pure(Op::CopyObject, ty, x);
    builder.module[copy].flags |= flag::NON_UNIFORM;
    copy
}

/// The low or the high word of each component of a 64-bit value.
fn words(builder: &mut Builder, value: Value, half: u32) -> Value {
    builder.by_rows(builder.ty(value).with(U32), &[value], &|builder, _, row| {
        builder.by_components(row[0], &|builder, component| {
            let both = builder.split_words(component);
            builder.extract(both, half)
        })
    })
}

fn split_double(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let value = lowerer.argument(call, 0);
    for half in 0..2 {
        let words = words(&mut lowerer.builder, value, half);
        lowerer.give(call, 1 + half as usize, words);
    }
    Held::Unset
}

fn join_double(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let parts: Vec<_> = (0..ty.length())
        .map(|index| {
            let (low, high) = (builder.extract(x[0], index), builder.extract(x[1], index));
            builder.join_words(low, high, ty.scalar())
        })
        .collect();
    builder.concatenate(&parts)
}

fn from_half(builder: &mut Builder, bits: Value) -> Value {
    let pair = builder.glsl(Glsl450::UnpackHalf2x16, Ty::vector(F32, 2), &[bits]);
    builder.extract(pair, 0)
}

fn to_half(builder: &mut Builder, value: Value) -> Value {
    let zero = builder.zero(Ty::FLOAT);
    let pair = builder.concatenate(&[value, zero]);
    builder.glsl(Glsl450::PackHalf2x16, Ty::UINT, &[pair])
}

// Vulkan has the next four functions only for 32 bits.

/// The bits of an integer of at most 32, with zeros above them.
fn widened(builder: &mut Builder, value: Value) -> Value {
    let unsigned = builder.bitcast(value, Scalar::integer(builder.ty(value).scalar().size(), false));
    builder.convert(unsigned, U32)
}

/// What `find` gives for the low and the high words, if the value has 64 bits.
fn by_halves(
    builder: &mut Builder,
    ty: Ty,
    value: Value,
    find: fn(&mut Builder, Ty, &[Value]) -> Value,
) -> Option<[Value; 2]> {
    (builder.ty(value).scalar().size() == 8).then(|| {
        [0, 1].map(|half| {
            let words = words(builder, value, half);
            find(builder, ty.with(U32), &[words])
        })
    })
}

fn count_bits(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    if let Some([low, high]) = by_halves(builder, ty, x[0], count_bits) {
        return builder.binary(Add, low, high);
    }
    let bits = widened(builder, x[0]);
    builder.pure(Op::BitCount, ty, &[bits])
}

fn lowest_bit(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    if let Some([low, high]) = by_halves(builder, ty, x[0], lowest_bit) {
        let high = builder.binary_with(Or, high, 32);
        return MIN.compute(builder, ty, &[low, high]);
    }
    let bits = widened(builder, x[0]);
    builder.glsl(Glsl450::FindILsb, ty, &[bits])
}

fn highest_bit(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let (scalar, mut bits) = (builder.ty(x[0]).scalar(), x[0]);
    if scalar.is_signed() && scalar.size() == 8 {
        // A negative number's highest bit is its highest zero.
        let signs = builder.binary_with(ShiftRight, bits, 63);
        bits = builder.binary(Xor, bits, signs);
    }
    if let Some([low, high]) = by_halves(builder, ty, bits, highest_bit) {
        let (is_low, high) = (builder.binary_with(Equal, high, NO_BIT), builder.binary_with(Or, high, 32));
        return builder.select(is_low, low, high);
    }
    let word = builder.convert(bits, Scalar::integer(4, scalar.is_signed()));
    let found =
        builder.glsl(if scalar.is_signed() { Glsl450::FindSMsb } else { Glsl450::FindUMsb }, builder.ty(word), &[word]);
    builder.bitcast(found, U32)
}

fn reverse_bits(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    if let Some([low, high]) = by_halves(builder, ty, x[0], reverse_bits) {
        return join_double(builder, ty, &[high, low]);
    }
    let bits = widened(builder, x[0]);
    let reversed = builder.pure(Op::BitReverse, ty.with(U32), &[bits]);
    let lowered = builder.binary_with(ShiftRight, reversed, 32 - ty.scalar().bits() as u64);
    builder.convert(lowered, ty.scalar())
}

/// Each pair of components is a 64-bit number, low word first.
fn add_pairs(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let sums = builder.binary(Add, x[0], x[1]);
    let overflows = builder.binary(Less, sums, x[0]);
    let (carries, zero) = (builder.convert(overflows, U32), builder.uint(0));
    let carried: Vec<_> =
        (0..ty.length()).map(|at| if at % 2 == 0 { zero } else { builder.extract(carries, at - 1) }).collect();
    let carried = builder.concatenate(&carried);
    builder.binary(Add, sums, carried)
}

fn color_to_bytes(builder: &mut Builder, _: Ty, x: &[Value]) -> Value {
    let swapped = builder.swizzle(x[0], &[2, 1, 0, 3]);
    let scaled = builder.binary_number(Multiply, swapped, 255.001953);
    builder.convert(scaled, I32)
}

fn byte_shifts(builder: &mut Builder, scalar: Scalar, shifts: [u64; 4]) -> Value {
    let shifts = shifts.map(|shift| builder.constant(Ty::vector(scalar, 1), shift));
    builder.concatenate(&shifts)
}

fn unpack(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let scalar = Scalar::integer(4, ty.scalar().is_signed());
    let (word, shifts) = (builder.bitcast(x[0], scalar), byte_shifts(builder, scalar, [24, 16, 8, 0]));
    let spread = builder.splat(ty.with(scalar), word);
    let raised = builder.binary(ShiftLeft, spread, shifts);
    let bytes = builder.binary_with(ShiftRight, raised, 24);
    builder.convert(bytes, ty.scalar())
}

fn pack(builder: &mut Builder, _: Ty, x: &[Value]) -> Value {
    let (words, shifts) = (builder.convert(x[0], U32), byte_shifts(builder, U32, [0, 8, 16, 24]));
    let bytes = builder.binary_with(And, words, 0xff);
    let placed = builder.binary(ShiftLeft, bytes, shifts);
    builder.reduce(Or, placed)
}

fn pack_clamped(builder: &mut Builder, value: Value, least: f64) -> Value {
    let ty = builder.ty(value);
    let (low, high) = (builder.number(ty, least), builder.number(ty, least + 255.0));
    let clamped = CLAMP.compute(builder, ty, &[value, low, high]);
    pack(builder, Ty::UINT, &[clamped])
}

fn dot_of_bytes(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let (a, b) = (unpack(builder, ty.with_length(4), &x[..1]), unpack(builder, ty.with_length(4), &x[1..]));
    let sum = builder.dot(a, b);
    builder.binary(Add, sum, x[2])
}

/// For each of four byte offsets into the source, the sum of its distances from the reference's non-zero bytes.
fn masked_differences(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let halves = [0, 1].map(|half| builder.extract(x[1], half));
    let [reference, low, high] = [x[0], halves[0], halves[1]].map(|word| unpack(builder, ty, &[word]));
    let (counts, zero) = (builder.binary_with(NotEqual, reference, 0), builder.zero(ty));
    let sums = [0, 1, 2, 3].map(|start| {
        let lanes = [0, 1, 2, 3].map(|at| builder.lane(if start + at < 4 { low } else { high }, (start + at) % 4));
        let window = builder.assemble(&lanes);
        let difference = builder.binary(Subtract, reference, window);
        let signed = builder.bitcast(difference, I32);
        let distance = ABS.compute(builder, ty.with(I32), &[signed]);
        let distance = builder.bitcast(distance, U32);
        let counted = builder.select(counts, distance, zero);
        builder.reduce(Add, counted)
    });
    let sums = builder.concatenate(&sums);
    builder.binary(Add, x[2], sums)
}
