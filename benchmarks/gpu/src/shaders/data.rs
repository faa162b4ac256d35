//! Makes up the contents of buffers, and compares results.

use fastrand::Rng;
use shader_build_reflect::{Placement, Reflection, Scalar, Type};

use super::case::Case;

/// Fills typed memory with the values that the case sets, and with random ones.
pub struct Filler<'a> {
    pub case: &'a Case,
    pub reflection: &'a Reflection,
    /// Whether structs have their constant form. Random integers are then small, since they are often counts.
    pub constants: bool,
    pub rng: Rng,
}

impl Filler<'_> {
    /// Writes a value called `name` at the start of `bytes`.
    pub fn fill(&mut self, name: &str, ty: &Type, placement: &Placement, bytes: &mut [u8]) {
        let mut starts = vec![placement.offset];
        let mut repeat = |count: u32, stride: u32| {
            starts = starts.iter().flat_map(|start| (0..count).map(move |index| start + index * stride)).collect();
        };
        ty.array_lengths().iter().zip(&placement.array_strides).for_each(|(&count, &stride)| repeat(count, stride));
        match *ty.innermost() {
            Type::Vector(scalar, length) => repeat(length, scalar.size()),
            Type::Matrix { scalar, rows, columns, row_major } => {
                repeat(if row_major { rows } else { columns }, placement.matrix_stride);
                repeat(if row_major { columns } else { rows }, scalar.size());
            }
            _ => {}
        }
        for (index, start) in starts.into_iter().enumerate() {
            let bytes = &mut bytes[start as usize..];
            match *ty.innermost() {
                Type::Struct(held) => {
                    for field in &self.reflection.structs[held].fields {
                        let placement = if self.constants { &field.constant } else { &field.structured };
                        self.fill(&field.name, &field.ty, placement, bytes);
                    }
                }
                Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => {
                    let size = scalar.size() as usize;
                    bytes[..size].copy_from_slice(&self.bits(name, index, scalar).to_le_bytes()[..size]);
                }
                _ => {}
            }
        }
    }

    fn bits(&mut self, name: &str, index: usize, scalar: Scalar) -> u64 {
        let value = match self.case.settings.get(name) {
            Some(values) => values[index % values.len()],
            None if scalar.is_float() => 0.05 + 0.95 * self.rng.f64(),
            None if self.constants => self.rng.u32(1..4).into(),
            None => self.rng.u32(..).into(),
        };
        match scalar {
            Scalar::Float16 => shader_build_runtime::Half::from_f32(value as f32).0.into(),
            Scalar::Float32 => (value as f32).to_bits().into(),
            Scalar::Float64 => value.to_bits(),
            _ => value as i64 as u64,
        }
    }
}

/// How many 32-bit words the peer wrote, and how many another module left otherwise.
#[derive(Clone, Copy, Default)]
pub struct Agreement {
    pub written: usize,
    pub differing: usize,
    /// The largest difference between such words, as floats.
    pub furthest: f32,
}

impl Agreement {
    /// Counts the first `channels` of every four words of an output. Floats may differ by one part in a thousand.
    pub fn add(&mut self, before: &[u8], peer: &[u8], other: &[u8], channels: usize) {
        let ordinary = |value: f32| value == 0.0 || (1e-20..1e20).contains(&value.abs());
        let words = before.as_chunks().0.iter().zip(peer.as_chunks().0).zip(other.as_chunks().0);
        for (_, ((before, peer), other)) in words.enumerate().filter(|(index, _)| index % 4 < channels) {
            let (expected, found) = (f32::from_le_bytes(*peer), f32::from_le_bytes(*other));
            let distance = (expected - found).abs();
            let close = ordinary(expected) && ordinary(found) && distance <= 1e-3 * (expected.abs() + 0.01);
            self.written += usize::from(before != peer && !expected.is_nan());
            if peer != other && !close && !(expected.is_nan() && found.is_nan()) {
                (self.differing, self.furthest) = (self.differing + 1, self.furthest.max(distance));
            }
        }
    }
}
