//! 16-bit floats. The `half` crate would add `syn` to the cold build of every user.

use super::{Data, Place};

/// An IEEE 754 half-precision float, HLSL's `float16_t`. The field is its bits, as `half::f16::to_bits` gives them.
///
/// ```
/// use shader_build_runtime::Half;
///
/// assert_eq!(Half::from_f32(1.5), Half(0x3e00));
/// assert_eq!(Half(0xc000).to_f32(), -2.0);
/// ```
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Half(pub u16);

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;
const NAN: u16 = 0x7e00;
/// The step between the smallest values.
const SMALLEST: f32 = 1.0 / (1 << 24) as f32;

impl Half {
    /// The nearest half, a tie going to the even one.
    pub const fn from_f32(value: f32) -> Half {
        let sign = if value.is_sign_negative() { SIGN } else { 0 };
        let size = value.abs();
        if size.is_nan() {
            return Half(sign | NAN);
        } else if size >= 65520.0 {
            return Half(sign | INFINITY);
        }
        // Each doubling past the subnormal range doubles the step and adds 1,024 to the bits.
        let doublings = (size.to_bits() >> 23).saturating_sub(127 - 14);
        let steps = (size / (SMALLEST * (1 << doublings) as f32)).round_ties_even();
        Half(sign | (doublings * 1024 + steps as u32) as u16)
    }

    /// The same value as an `f32`.
    pub const fn to_f32(self) -> f32 {
        let bits = self.0 & !SIGN;
        let doublings = (bits / 1024).saturating_sub(1);
        let size = match bits {
            ..INFINITY => (bits - doublings * 1024) as f32 * SMALLEST * (1_u32 << doublings) as f32,
            INFINITY => f32::INFINITY,
            _ => f32::NAN,
        };
        if self.0 & SIGN == 0 { size } else { -size }
    }
}

impl From<Half> for f32 {
    fn from(half: Half) -> f32 {
        half.to_f32()
    }
}

impl PartialEq for Half {
    fn eq(&self, other: &Half) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl std::fmt::Debug for Half {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.to_f32().fmt(formatter)
    }
}

// SAFETY: it is a transparent `u16`.
unsafe impl bytemuck::Zeroable for Half {}
// SAFETY: it is a transparent `u16`.
unsafe impl bytemuck::Pod for Half {}

impl Data for Half {
    type Fingerprint = Half;
    const SIZE: usize = 2;

    #[inline]
    fn put(&self, at: Place, bytes: &mut [u8]) {
        self.0.put(at, bytes);
    }

    #[inline]
    fn get(at: Place, bytes: &[u8]) -> Self {
        Half(u16::get(at, bytes))
    }

    fn as_bytes(values: &[Self]) -> Option<&[u8]> {
        Some(bytemuck::cast_slice(values))
    }
}
