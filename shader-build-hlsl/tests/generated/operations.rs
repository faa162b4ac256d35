//! The operations that work on each component, with their text and their meaning.

use crate::tree::Scalar::{self, *};

/// A scalar is held as 0 or 1, as an integer extended to 64 bits, or as the bits of an `f64`.
#[derive(Debug)]
pub struct Operation {
    /// With `a`, `b` and `c` as `{a}`, `{b}` and `{c}`.
    pub text: &'static str,
    pub scalars: &'static [Scalar],
    pub compares: bool,
    pub compute: fn(Scalar, [u64; 3]) -> u64,
}

impl Operation {
    pub fn arity(&self) -> usize {
        ["{a}", "{b}", "{c}"].iter().filter(|name| self.text.contains(**name)).count()
    }

    /// The operator, if it is nothing but one between two operands.
    pub fn infix(&self) -> Option<&'static str> {
        self.text.strip_prefix("{a} ")?.strip_suffix(" {b}").filter(|operator| operator.len() <= 2)
    }
}

const WORDS: &[Scalar] = &[Int, Uint];
const INTEGERS: &[Scalar] = &[Int, Uint, Long, Ulong];
const NUMBERS: &[Scalar] = &[Int, Uint, Long, Ulong, Float];

const fn on(scalars: &'static [Scalar], text: &'static str, compute: fn(Scalar, [u64; 3]) -> u64) -> Operation {
    Operation { text, scalars, compares: false, compute }
}

const fn comparison(text: &'static str, compute: fn(Scalar, [u64; 3]) -> u64) -> Operation {
    Operation { text, scalars: NUMBERS, compares: true, compute }
}

macro_rules! float {
    ($text:literal, |$a:pat_param, $b:pat_param, $c:pat_param| $value:expr) => {
        on(&[Float], $text, |_, operands| {
            let [$a, $b, $c] = operands.map(f64::from_bits);
            f64::to_bits($value)
        })
    };
}

#[rustfmt::skip]
pub static OPERATIONS: &[Operation] = &[
    on(INTEGERS, "{a} + {b}", |_, [a, b, _]| a.wrapping_add(b)),
    on(INTEGERS, "{a} - {b}", |_, [a, b, _]| a.wrapping_sub(b)),
    on(INTEGERS, "{a} * {b}", |_, [a, b, _]| a.wrapping_mul(b)),
    on(INTEGERS, "{a} & {b}", |_, [a, b, _]| a & b),
    on(INTEGERS, "{a} | {b}", |_, [a, b, _]| a | b),
    on(INTEGERS, "{a} ^ {b}", |_, [a, b, _]| a ^ b),
    on(INTEGERS, "~{a}", |_, [a, ..]| !a),
    on(INTEGERS, "-{a}", |_, [a, ..]| a.wrapping_neg()),
    on(INTEGERS, "({a}) << ({b})", |scalar, [a, b, _]| a << (b % scalar.bits())),
    on(INTEGERS, "({a}) >> ({b})", shift_right),
    on(INTEGERS, "{a} / (({b} & 7) + 1)", |scalar, [a, b, _]| divide(scalar, a, (b & 7) + 1)),
    on(INTEGERS, "{a} / 4", |scalar, [a, ..]| divide(scalar, a, 4)),
    // Vulkan leaves the remainder of a negative number undefined.
    on(INTEGERS, "({a} & 65535) % (({b} & 15) + 1)", |_, [a, b, _]| (a & 65535) % ((b & 15) + 1)),
    on(&[Uint, Ulong], "{a} % 8", |_, [a, ..]| a % 8),
    on(WORDS, "mad({a}, {b}, {c})", |_, [a, b, c]| a.wrapping_mul(b).wrapping_add(c)),
    on(&[Int], "abs({a})", |_, [a, ..]| (a as i64).unsigned_abs()),
    on(&[Int], "sign({a})", |_, [a, ..]| (a as i64).signum() as u64),
    on(&[Uint], "countbits({a})", |_, [a, ..]| a.count_ones().into()),
    on(&[Uint], "reversebits({a})", |_, [a, ..]| (a as u32).reverse_bits().into()),
    on(&[Uint], "firstbitlow({a})", |_, [a, ..]| if a == 0 { u64::MAX } else { a.trailing_zeros().into() }),
    on(&[Uint], "firstbithigh({a})", |_, [a, ..]| a.checked_ilog2().map_or(u64::MAX, u64::from)),
    on(NUMBERS, "min({a}, {b})", |scalar, [a, b, _]| if is_less(scalar, a, b) { a } else { b }),
    on(NUMBERS, "max({a}, {b})", |scalar, [a, b, _]| if is_less(scalar, a, b) { b } else { a }),
    on(&[Bool], "!{a}", |_, [a, ..]| a ^ 1),
    on(&[Bool], "and({a}, {b})", |_, [a, b, _]| a & b),
    on(&[Bool], "or({a}, {b})", |_, [a, b, _]| a | b),
    comparison("{a} < {b}", |scalar, [a, b, _]| is_less(scalar, a, b).into()),
    comparison("{a} > {b}", |scalar, [a, b, _]| is_less(scalar, b, a).into()),
    comparison("{a} <= {b}", |scalar, [a, b, _]| (!is_less(scalar, b, a)).into()),
    comparison("{a} >= {b}", |scalar, [a, b, _]| (!is_less(scalar, a, b)).into()),
    comparison("{a} == {b}", |scalar, [a, b, _]| (is_less(scalar, a, b) == is_less(scalar, b, a)).into()),
    comparison("{a} != {b}", |scalar, [a, b, _]| (is_less(scalar, a, b) != is_less(scalar, b, a)).into()),
    float!("tame({a} + {b})", |a, b, _| tame(a + b)),
    float!("tame({a} - {b})", |a, b, _| tame(a - b)),
    float!("tame({a} * {b})", |a, b, _| tame(a * b)),
    float!("tame({a} * {b} - {c})", |a, b, c| tame(a * b - c)),
    float!("tame({a} / 2)", |a, _, _| tame(a / 2.0)),
    float!("tame(mad({a}, {b}, {c}))", |a, b, c| tame(a * b + c)),
    float!("tame(lerp({a}, {b}, saturate({c})))", |a, b, c| tame(a + (b - a) * c.clamp(0.0, 1.0))),
    float!("-{a}", |a, _, _| -a),
    float!("abs({a})", |a, _, _| a.abs()),
    float!("floor({a})", |a, _, _| a.floor()),
    float!("ceil({a})", |a, _, _| a.ceil()),
    float!("trunc({a})", |a, _, _| a.trunc()),
    float!("round({a})", |a, _, _| a.round_ties_even()),
    float!("frac({a})", |a, _, _| a - a.floor()),
    float!("fmod({a}, 4)", |a, _, _| a % 4.0),
    float!("clamp({a}, -3, 5.5)", |a, _, _| a.clamp(-3.0, 5.5)),
    float!("step({a}, {b})", |a, b, _| f64::from(u8::from(b >= a))),
];

/// The nearest float at or below this one that programs may hold.
pub fn tame(value: f64) -> f64 {
    ((value * 4.0).floor() / 4.0).clamp(-64.0, 64.0)
}

/// Drops the bits that the type lacks.
pub fn wrap(scalar: Scalar, value: u64) -> u64 {
    match scalar {
        Int => value as i32 as u64,
        Uint => value as u32 as u64,
        _ => value,
    }
}

pub fn convert(from: Scalar, to: Scalar, value: u64) -> u64 {
    match (from, to) {
        _ if from == to => value,
        (Float, Bool) => (f64::from_bits(value) != 0.0).into(),
        (Float, _) => wrap(to, f64::from_bits(value) as i64 as u64),
        (_, Bool) => (value != 0).into(),
        (_, Float) => (value as i64 as f64).to_bits(),
        _ => wrap(to, value),
    }
}

fn is_less(scalar: Scalar, a: u64, b: u64) -> bool {
    match scalar {
        Float => f64::from_bits(a) < f64::from_bits(b),
        _ if scalar.is_signed() => (a as i64) < b as i64,
        _ => a < b,
    }
}

fn divide(scalar: Scalar, a: u64, b: u64) -> u64 {
    if scalar.is_signed() { (a as i64 / b as i64) as u64 } else { a / b }
}

fn shift_right(scalar: Scalar, [a, b, _]: [u64; 3]) -> u64 {
    if scalar.is_signed() { (a as i64 >> (b % scalar.bits())) as u64 } else { a >> (b % scalar.bits()) }
}

/// What keeps a conversion exact and defined: its text around `{a}`, and its meaning.
pub fn guard(from: Scalar, to: &[Scalar]) -> (&'static str, fn(u64) -> u64) {
    match from {
        Float if to.contains(&Uint) || to.contains(&Ulong) => ("abs({a})", |a| f64::from_bits(a).abs().to_bits()),
        Int | Long if to.contains(&Float) => ("(({a} & 63) - 32)", |a| (a & 63).wrapping_sub(32)),
        Uint | Ulong if to.contains(&Float) => ("({a} & 63)", |a| a & 63),
        _ => ("{a}", |a| a),
    }
}
