//! Functions that work on each component alone.

use super::prelude::*;

/// A fold that is a formula over the arguments as `f64`.
macro_rules! real {
    (|$($name:ident),+| $formula:expr) => {
        |scalar, input| {
            let &[$($name),+] = input else { return 0 };
            $(let $name = f64::from_bits($name);)+
            fold::float(scalar, $formula)
        }
    };
}

const fn unary(name: &'static str, function: Glsl450) -> Row {
    row(name, &[T], T, SINGLES, glsl(function))
}

pub const ABS: Row = row("abs", &[T], T, NUMBERS, Each(abs)).folds(|scalar, input| {
    let is_negative = !scalar.is_unsigned() && (input[0] as i64) < 0;
    if is_negative { fold::unary(UnaryOp::Negate, scalar, input[0]) } else { input[0] }
});
pub const MIN: Row = row(
    "min",
    &[T, T],
    T,
    NUMBERS,
    Each(|b, ty, x| ordering(b, ty, x, [Glsl450::FMin, Glsl450::SMin, Glsl450::UMin, Glsl450::NMin])),
)
.folds(|scalar, input| extreme(Less, scalar, input[0], input[1]));
pub const MAX: Row = row(
    "max",
    &[T, T],
    T,
    NUMBERS,
    Each(|b, ty, x| ordering(b, ty, x, [Glsl450::FMax, Glsl450::SMax, Glsl450::UMax, Glsl450::NMax])),
)
.folds(|scalar, input| extreme(Greater, scalar, input[0], input[1]));
pub const CLAMP: Row = row("clamp", &[T, T, T], T, NUMBERS, Each(clamp))
    .folds(|scalar, input| extreme(Less, scalar, extreme(Greater, scalar, input[0], input[1]), input[2]));
pub const SQRT: Row = unary("sqrt", Glsl450::Sqrt).folds(real!(|x| x.sqrt()));
pub const POW: Row = row("pow", &[T, T], T, SINGLES, glsl(Glsl450::Pow)).folds(real!(|x, y| x.powf(y)));
const SIN: Row = unary("sin", Glsl450::Sin).folds(real!(|x| x.sin()));
const COS: Row = unary("cos", Glsl450::Cos).folds(real!(|x| x.cos()));
const EXP2: Row = unary("exp2", Glsl450::Exp2).folds(real!(|x| x.exp2()));
const TRUNC: Row = unary("trunc", Glsl450::Trunc).folds(real!(|x| x.trunc()));

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row("saturate", &[T], T, FLOATS, Each(saturate)).folds(real!(|x| if x > 0.0 { x.min(1.0) } else { 0.0 })),
    MAX, MIN, ABS, CLAMP, POW, SQRT, SIN, COS, EXP2, TRUNC,
    row("lerp", &[T, T, T], T, SINGLES, glsl(Glsl450::FMix)).folds(real!(|x, y, s| x * (1.0 - s) + y * s)),
    row("step", &[T, T], T, SINGLES, glsl(Glsl450::Step)).folds(real!(|edge, x| (x >= edge) as u8 as f64)),
    row("smoothstep", &[T, T, T], T, SINGLES, glsl(Glsl450::SmoothStep)).folds(real!(|low, high, x| {
        let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    })),
    unary("floor", Glsl450::Floor).folds(real!(|x| x.floor())),
    unary("ceil", Glsl450::Ceil).folds(real!(|x| x.ceil())),
    unary("round", Glsl450::RoundEven).folds(real!(|x| x.round_ties_even())),
    unary("frac", Glsl450::Fract).folds(real!(|x| x - x.floor())),
    unary("rsqrt", Glsl450::InverseSqrt).folds(real!(|x| x.sqrt().recip())),
    unary("exp", Glsl450::Exp).folds(real!(|x| x.exp())),
    unary("log", Glsl450::Log).folds(real!(|x| x.ln())),
    unary("log2", Glsl450::Log2).folds(real!(|x| x.log2())),
    row("log10", &[T], T, SINGLES, Each(log10)).folds(real!(|x| x.log10())),
    unary("tan", Glsl450::Tan).folds(real!(|x| x.tan())),
    unary("asin", Glsl450::Asin).folds(real!(|x| x.asin())),
    unary("acos", Glsl450::Acos).folds(real!(|x| x.acos())),
    unary("atan", Glsl450::Atan).folds(real!(|x| x.atan())),
    row("atan2", &[T, T], T, SINGLES, glsl(Glsl450::Atan2)).folds(real!(|y, x| y.atan2(x))),
    unary("sinh", Glsl450::Sinh).folds(real!(|x| x.sinh())),
    unary("cosh", Glsl450::Cosh).folds(real!(|x| x.cosh())),
    unary("tanh", Glsl450::Tanh).folds(real!(|x| x.tanh())),
    unary("degrees", Glsl450::Degrees).folds(real!(|x| x.to_degrees())),
    unary("radians", Glsl450::Radians).folds(real!(|x| x.to_radians())),
    row("rcp", &[T], T, FLOATS, Each(|b, ty, x| { let one = b.number(ty, 1.0); b.binary(Divide, one, x[0]) })),
    row("fmod", &[T, T], T, SINGLES, Each(|b, _, x| b.binary(Remainder, x[0], x[1]))),
    row("mad", &[T, T, T], T, NUMBERS, Each(multiply_add)),
    row("fma", &[T, T, T], T, Family::of(&[F64]), glsl(Glsl450::Fma)).folds(real!(|x, y, z| x.mul_add(y, z))),
    row("ldexp", &[T, T], T, SINGLES, Each(|b, ty, x| { let scale = EXP2.compute(b, ty, &x[1..]); b.binary(Multiply, x[0], scale) })),
    row("sign", &[T], like(I32), NUMBERS, Each(sign)),
    row("isnan", &[T], like(Bool), FLOATS, Each(is_nan)).folds(|_, input| f64::from_bits(input[0]).is_nan() as u64),
    row("isinf", &[T], like(Bool), FLOATS, Each(is_infinite)).folds(|_, input| f64::from_bits(input[0]).is_infinite() as u64),
    row("isfinite", &[T], like(Bool), FLOATS, Each(is_finite)).folds(|_, input| f64::from_bits(input[0]).is_finite() as u64),
    row("isnormal", &[T], like(Bool), SINGLES, Each(is_normal)),
    row("sincos", &[T, out(T), out(T)], VOID, SINGLES, Custom(sincos)),
    row("modf", &[T, out(T)], T, SINGLES, Custom(modf)),
    row("frexp", &[T, out(T)], T, Family::of(&[F32]), Custom(frexp)),
];

/// The one of two constants that is further in the direction of `op`; a NaN gives way.
fn extreme(op: fold::BinaryOp, scalar: Scalar, a: u64, b: u64) -> u64 {
    if fold::binary(op, scalar, b, a) == Some(1) || scalar.is_float() && f64::from_bits(a).is_nan() { b } else { a }
}

/// The last of the functions is for floats that may be NaN.
fn ordering(builder: &mut Builder, ty: Ty, arguments: &[Value], functions: [Glsl450; 4]) -> Value {
    let class = Builder::class_of(ty.scalar());
    builder.glsl(functions[if class == 0 && !builder.finite_math { 3 } else { class }], ty, arguments)
}

fn clamp(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    ordering(builder, ty, x, [Glsl450::FClamp, Glsl450::SClamp, Glsl450::UClamp, Glsl450::NClamp])
}

fn saturate(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let (zero, one) = (builder.zero(ty), builder.number(ty, 1.0));
    clamp(builder, ty, &[x[0], zero, one])
}

fn abs(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    match ty.scalar() {
        scalar if scalar.is_unsigned() => x[0],
        scalar => builder.glsl(if scalar.is_float() { Glsl450::FAbs } else { Glsl450::SAbs }, ty, x),
    }
}

fn log10(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let binary = builder.glsl(Glsl450::Log2, ty, x);
    builder.binary_number(Multiply, binary, std::f64::consts::LOG10_2)
}

/// Fused, as DXC has it, unless an operand is a constant that may fold away, or the result may be `precise`.
fn multiply_add(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let may_fold = builder.is_constant(x[0]) && builder.is_constant(x[1])
        || [0.0, 1.0].iter().any(|&number| x.iter().any(|&operand| builder.is_number(operand, number)));
    if ty.scalar().is_float() && builder.relaxed_floats && !may_fold {
        return builder.glsl(Glsl450::Fma, ty, x);
    }
    let product = builder.binary(Multiply, x[0], x[1]);
    builder.binary(Add, product, x[2])
}

fn sign(builder: &mut Builder, _: Ty, x: &[Value]) -> Value {
    let ty = builder.ty(x[0]);
    if ty.scalar().is_unsigned() || builder.is_constant(x[0]) {
        let [above, below] = [Greater, Less].map(|op| {
            let holds = builder.binary_with(op, x[0], 0);
            builder.convert(holds, I32)
        });
        return if ty.scalar().is_unsigned() { above } else { builder.binary(Subtract, above, below) };
    }
    let sign = builder.glsl(if ty.scalar().is_float() { Glsl450::FSign } else { Glsl450::SSign }, ty, x);
    builder.convert(sign, I32)
}

const INFINITY_BITS: u64 = 0x7f80_0000;

/// Compares the bits of the magnitude, as a `float`, with those of infinity. WGSL has no such tests of its own.
fn compare_with_infinity(builder: &mut Builder, op: fold::BinaryOp, value: Value) -> Value {
    let is_double = builder.ty(value).scalar() == F64;
    let wide = if is_double { value } else { builder.convert(value, F32) };
    let bits = builder.bitcast(wide, if is_double { U64 } else { U32 });
    let magnitude = builder.binary_with(And, bits, if is_double { u64::MAX >> 1 } else { 0x7fff_ffff });
    builder.binary_with(op, magnitude, if is_double { f64::INFINITY.to_bits() } else { INFINITY_BITS })
}

fn is_nan(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    if builder.module.for_wgpu { compare_with_infinity(builder, Greater, x[0]) } else { builder.pure(Op::IsNan, ty, x) }
}

fn is_infinite(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    if builder.module.for_wgpu { compare_with_infinity(builder, Equal, x[0]) } else { builder.pure(Op::IsInf, ty, x) }
}

fn is_finite(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let (nan, infinite) = (is_nan(builder, ty, x), is_infinite(builder, ty, x));
    let either = builder.binary(Or, nan, infinite);
    builder.unary(UnaryOp::Not, either)
}

fn is_normal(builder: &mut Builder, _: Ty, x: &[Value]) -> Value {
    let is_half = builder.ty(x[0]).scalar() == F16;
    let bits = builder.bitcast(x[0], if is_half { U16 } else { U32 });
    let all = if is_half { 0x7c00 } else { INFINITY_BITS };
    let exponent = builder.binary_with(And, bits, all);
    let (above, below) = (builder.binary_with(NotEqual, exponent, 0), builder.binary_with(NotEqual, exponent, all));
    builder.binary(And, above, below)
}

fn sincos(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let angle = lowerer.argument(call, 0);
    for (function, index) in [(SIN, 1), (COS, 2)] {
        let ty = lowerer.builder.ty(angle);
        let value = function.compute(&mut lowerer.builder, ty, &[angle]);
        lowerer.give(call, index, value);
    }
    Held::Unset
}

fn modf(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let value = lowerer.argument(call, 0);
    let ty = lowerer.builder.ty(value);
    let whole = TRUNC.compute(&mut lowerer.builder, ty, &[value]);
    lowerer.give(call, 1, whole);
    Held::Value(lowerer.builder.binary(Subtract, value, whole))
}

/// By the bits, as Direct3D does it: the mantissa lies in [0.5, 1), and zero gives zeros.
fn frexp(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let value = lowerer.argument(call, 0);
    let builder = &mut lowerer.builder;
    let (bits, is_not_zero) = (builder.bitcast(value, I32), builder.binary_with(NotEqual, value, 0));
    let biased = builder.binary_with(And, bits, INFINITY_BITS);
    let biased = builder.binary_with(ShiftRight, biased, 23);
    let exponent = builder.binary_with(Subtract, biased, 126);
    let fraction = builder.binary_with(And, bits, !INFINITY_BITS);
    let mantissa = builder.binary_with(Or, fraction, 0x3f00_0000);
    let zero = builder.zero(builder.ty(bits));
    let (exponent, mantissa) =
        (builder.select(is_not_zero, exponent, zero), builder.select(is_not_zero, mantissa, zero));
    lowerer.give(call, 1, exponent);
    Held::Value(lowerer.builder.bitcast(mantissa, F32))
}
