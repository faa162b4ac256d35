//! Numbers, `bool` and arrays.

use super::{Data, Place};

#[inline]
fn read<const N: usize>(at: Place, bytes: &[u8]) -> [u8; N] {
    bytes.get(at.offset..).and_then(|bytes| bytes.first_chunk()).copied().unwrap_or([0; N])
}

macro_rules! numbers {
    ($($number:ty: $pack:expr, $unpack:expr;)*) => {$(
        impl Data for $number {
            type Fingerprint = $number;
            const SIZE: usize = size_of::<$number>();

            #[inline]
            fn put(&self, at: Place, bytes: &mut [u8]) {
                let value: $number = match at.bits {
                    Some(bits) => $pack(*self, <$number>::from_le_bytes(read(at, bytes)), bits),
                    None => *self,
                };
                bytes[at.offset..at.offset + Self::SIZE].copy_from_slice(&value.to_le_bytes());
            }

            #[inline]
            fn get(at: Place, bytes: &[u8]) -> Self {
                let value = <$number>::from_le_bytes(read(at, bytes));
                at.bits.map_or(value, |bits| $unpack(value, bits))
            }

            fn as_bytes(values: &[Self]) -> Option<&[u8]> {
                Some(bytemuck::cast_slice(values))
            }
        }
    )*};
}

macro_rules! integers {
    ($($integer:ty),*) => {
        numbers! {$(
            $integer:
            |value: $integer, unit: $integer, (lowest, width): (u32, u32)| {
                let mask = (!(!0 as $integer).unbounded_shl(width)).unbounded_shl(lowest);
                unit & !mask | value.unbounded_shl(lowest) & mask
            },
            // Shifting to the top and back extends the sign of a signed type.
            |unit: $integer, (lowest, width): (u32, u32)| {
                let spare = <$integer>::BITS.saturating_sub(width);
                unit.unbounded_shl(spare.saturating_sub(lowest)).unbounded_shr(spare)
            };
        )*}
    };
}

integers!(u8, i8, u16, i16, u32, i32, u64, i64);
numbers! {
    f32: |value, _, _| value, |value, _| value;
    f64: |value, _, _| value, |value, _| value;
}

impl Data for bool {
    type Fingerprint = bool;
    const SIZE: usize = 4;

    #[inline]
    fn put(&self, at: Place, bytes: &mut [u8]) {
        u32::from(*self).put(at, bytes);
    }

    #[inline]
    fn get(at: Place, bytes: &[u8]) -> Self {
        u32::get(at, bytes) != 0
    }
}

impl<T: Data, const N: usize> Data for [T; N] {
    type Fingerprint = [T::Fingerprint; N];
    const SIZE: usize = T::SIZE * N;
    const CONSTANT_SIZE: usize = T::CONSTANT_SIZE * N;

    // Only where it is inlined are the offsets constants, so that the loop becomes plain copies.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&self, at: Place, bytes: &mut [u8]) {
        for (index, element) in self.iter().enumerate() {
            element.put(at.element::<T>(index), bytes);
        }
    }

    #[inline]
    fn get(at: Place, bytes: &[u8]) -> Self {
        std::array::from_fn(|index| T::get(at.element::<T>(index), bytes))
    }

    fn as_bytes(values: &[Self]) -> Option<&[u8]> {
        T::as_bytes(values.as_flattened())
    }
}
