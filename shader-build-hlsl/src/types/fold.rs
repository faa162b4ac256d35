//! Arithmetic on constant scalars, shared by the checker and the IR builder.
//!
//! A constant is a `u64`: 0 or 1 for a boolean, an integer extended by its sign to 64 bits, or the bits of an `f64`
//! that has been rounded to the precision of its type.

use super::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    /// `!`, on booleans.
    Not,
    /// `~`, on integers.
    Complement,
}

/// An operation on two operands of one type, component by component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    /// Bitwise on integers; on booleans `&&` without short-circuiting.
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl BinaryOp {
    pub const fn is_comparison(self) -> bool {
        self as u8 >= BinaryOp::Equal as u8
    }
}

/// The constant of an integer type that has the low bits of `value`.
pub const fn integer(scalar: Scalar, value: u64) -> u64 {
    let spare = 64 - scalar.bits();
    if scalar.is_signed() { ((value << spare) as i64 >> spare) as u64 } else { value << spare >> spare }
}

/// The constant of a floating type that is nearest to `value`.
pub fn float(scalar: Scalar, value: f64) -> u64 {
    match scalar.size() {
        2 => from_half(to_half(value)),
        4 => value as f32 as f64,
        _ => value,
    }
    .to_bits()
}

/// The constant of any type that stands for a number.
pub fn number(scalar: Scalar, value: f64) -> u64 {
    convert(Scalar::F64, scalar, value.to_bits())
}

pub fn convert(from: Scalar, to: Scalar, value: u64) -> u64 {
    if from.is_float() {
        let real = f64::from_bits(value);
        return match to {
            Scalar::Bool => (real != 0.0) as u64,
            _ if to.is_float() => float(to, real),
            // Direct3D saturates, and turns NaN into zero, as Rust's casts do.
            _ if to.is_signed() => {
                let most = i64::MAX >> (64 - to.bits());
                (real as i64).clamp(-most - 1, most) as u64
            }
            _ => (real as u64).min(u64::MAX >> (64 - to.bits())),
        };
    }
    match to {
        Scalar::Bool => (value != 0) as u64,
        _ if !to.is_float() => integer(to, value),
        // Straight to `f32`, since rounding twice can give another result.
        _ if to.size() == 4 => (if from.is_signed() { value as i64 as f32 } else { value as f32 } as f64).to_bits(),
        _ => float(to, if from.is_signed() { value as i64 as f64 } else { value as f64 }),
    }
}

pub fn unary(op: UnaryOp, scalar: Scalar, value: u64) -> u64 {
    match op {
        UnaryOp::Negate if scalar.is_float() => value ^ (1 << 63),
        UnaryOp::Negate => integer(scalar, value.wrapping_neg()),
        UnaryOp::Not => (value == 0) as u64,
        UnaryOp::Complement => integer(scalar, !value),
    }
}

/// The result, which is a boolean for a comparison; `None` for an integer division by zero.
pub fn binary(op: BinaryOp, scalar: Scalar, a: u64, b: u64) -> Option<u64> {
    use BinaryOp::*;
    let (x, y) = (f64::from_bits(a), f64::from_bits(b));
    if op.is_comparison() {
        let order = match scalar {
            _ if scalar.is_float() => x.partial_cmp(&y),
            _ if scalar.is_signed() => Some((a as i64).cmp(&(b as i64))),
            _ => Some(a.cmp(&b)),
        };
        let holds = order.map_or(op == NotEqual, |order| match op {
            Equal => order.is_eq(),
            NotEqual => order.is_ne(),
            Less => order.is_lt(),
            LessOrEqual => order.is_le(),
            Greater => order.is_gt(),
            _ => order.is_ge(),
        });
        return Some(holds as u64);
    }
    if scalar.is_float() {
        let result = match op {
            Add => x + y,
            Subtract => x - y,
            Multiply => x * y,
            Divide => x / y,
            Remainder => x % y,
            _ => return None,
        };
        return Some(float(scalar, result));
    }
    let signed = scalar.is_signed();
    let count = b & (scalar.bits() as u64 - 1);
    let result = match op {
        Add => a.wrapping_add(b),
        Subtract => a.wrapping_sub(b),
        Multiply => a.wrapping_mul(b),
        Divide | Remainder if b == 0 => return None,
        Divide if signed => (a as i64).wrapping_div(b as i64) as u64,
        Divide => a / b,
        Remainder if signed => (a as i64).wrapping_rem(b as i64) as u64,
        Remainder => a % b,
        ShiftLeft => a << count,
        ShiftRight if signed => (a as i64 >> count) as u64,
        ShiftRight => a >> count,
        And => a & b,
        Or => a | b,
        _ => a ^ b,
    };
    Some(if scalar.is_bool() { (result != 0) as u64 } else { integer(scalar, result) })
}

/// The bits that a constant has in memory, in the low end of the result.
pub fn to_bits(scalar: Scalar, value: u64) -> u64 {
    match (scalar.is_float(), scalar.size()) {
        (true, 2) => to_half(f64::from_bits(value)) as u64,
        (true, 4) => (f64::from_bits(value) as f32).to_bits() as u64,
        _ => value & (u64::MAX >> (64 - scalar.bits())),
    }
}

/// The constant that has these bits in memory. A NaN may lose its payload.
pub fn from_bits(scalar: Scalar, bits: u64) -> u64 {
    match (scalar.is_float(), scalar.size()) {
        (true, 2) => from_half(bits as u16).to_bits(),
        (true, 4) => (f32::from_bits(bits as u32) as f64).to_bits(),
        (true, _) => bits,
        _ => integer(scalar, bits),
    }
}

/// The nearest IEEE 754 half, ties to even.
fn to_half(value: f64) -> u16 {
    let sign = (value.to_bits() >> 48) as u16 & 0x8000;
    if value.is_nan() {
        return sign | 0x7e00;
    }
    let exponent = (((value.to_bits() >> 52) & 0x7ff) as i32 - 1023).clamp(-14, 16);
    // The significand counts from the previous exponent, so that one that rounds up carries into the next.
    let significand = (value.abs() * 2f64.powi(10 - exponent)).round_ties_even().min(2048.0) as u32;
    sign | ((((exponent + 14) as u32) << 10) + significand).min(0x7c00) as u16
}

fn from_half(bits: u16) -> f64 {
    let (exponent, fraction) = ((bits >> 10 & 0x1f) as i32, (bits & 0x3ff) as f64);
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (fraction + 1024.0) * 2f64.powi(exponent - 25),
    };
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}
