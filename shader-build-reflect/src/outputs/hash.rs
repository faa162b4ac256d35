//! A hash that is the same on every machine and Rust version, and quick without optimization.

use std::fmt;

/// 128 bits that tell contents apart. It guards against accidents, not against an adversary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContentHash(pub u128);

impl ContentHash {
    /// The hash of `bytes`.
    pub fn of(bytes: &[u8]) -> ContentHash {
        ContentHash::default().then(bytes)
    }

    /// The hash of what `self` covers, followed by `bytes` as a separate item.
    #[must_use]
    pub fn then(self, bytes: &[u8]) -> ContentHash {
        let (blocks, rest) = bytes.as_chunks::<16>();
        let mut last = [0; 16];
        last[..rest.len()].copy_from_slice(rest);
        let mut state = mix(self.0 ^ bytes.len() as u128);
        for block in blocks {
            state = mix(state ^ u128::from_le_bytes(*block));
        }
        ContentHash(mix(mix(state ^ u128::from_le_bytes(last))))
    }
}

/// A bijection in which every bit of the input reaches both halves of the output.
fn mix(state: u128) -> u128 {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    let spread = (state ^ (state >> 64) ^ ODD).wrapping_mul(ODD);
    (spread ^ (spread >> 67)).wrapping_mul(ODD)
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
