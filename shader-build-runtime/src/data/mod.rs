//! Rust values as the bytes that shaders read.

mod address;
mod half;
#[cfg(any(feature = "glam", feature = "mint"))]
mod math;
mod plain;
mod primitives;

use std::borrow::Cow;

pub use address::DeviceAddress;
pub use half::Half;
pub use plain::Plain;

/// A Rust type that stands for an HLSL one.
///
/// HLSL packs a struct in two ways: the *constant* form of constant buffers, and the *structured* form of structured
/// buffers, push constants and buffer pointers. One Rust value writes and reads both.
///
/// ```
/// use shader_build_runtime::Data;
///
/// let bytes = <[u32; 2]>::slice_to_bytes(&[[1, 2], [3, 4]]);
/// assert_eq!(<[u32; 2]>::slice_from_bytes(&bytes), [[1, 2], [3, 4]]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that shaders can read",
    note = "use a struct from `include_shader!`, a number, or an array of those"
)]
pub trait Data: Copy + 'static {
    /// A type that is the same for Rust types with the same HLSL names and layout.
    type Fingerprint;
    /// The size of the structured form, which is the stride in a structured or vertex buffer.
    const SIZE: usize;
    /// The size of the constant form.
    const CONSTANT_SIZE: usize = Self::SIZE;

    #[doc(hidden)]
    fn put(&self, at: Place, bytes: &mut [u8]);

    /// Bytes past the end read as zero.
    #[doc(hidden)]
    fn get(at: Place, bytes: &[u8]) -> Self;

    /// The memory of `values`, if it is their structured form already.
    #[doc(hidden)]
    fn as_bytes(_values: &[Self]) -> Option<&[u8]> {
        None
    }

    /// Writes the constant form at the start of `bytes`. Padding is left as it is.
    ///
    /// # Panics
    /// If `bytes` is shorter than [`CONSTANT_SIZE`](Self::CONSTANT_SIZE).
    fn write_constant(&self, bytes: &mut [u8]) {
        self.put(Place::CONSTANT, &mut bytes[..Self::CONSTANT_SIZE]);
    }

    /// Reads the constant form from the start of `bytes`, if they are long enough.
    fn read_constant(bytes: &[u8]) -> Option<Self> {
        bytes.get(..Self::CONSTANT_SIZE).map(|bytes| Self::get(Place::CONSTANT, bytes))
    }

    /// The constant form, padded to whole 16-byte rows.
    fn to_constant_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; constant_buffer_size::<Self>()];
        self.write_constant(&mut bytes);
        bytes
    }

    /// The structured form of a slice. Where Rust's layout is the same, which is usual, nothing is copied.
    fn slice_to_bytes(values: &[Self]) -> Cow<'_, [u8]> {
        Self::as_bytes(values).map_or_else(
            || {
                let mut bytes = vec![0; values.len() * Self::SIZE];
                for (index, value) in values.iter().enumerate() {
                    value.put(Place::STRUCTURED, &mut bytes[index * Self::SIZE..]);
                }
                Cow::Owned(bytes)
            },
            Cow::Borrowed,
        )
    }

    /// The values whose structured form `bytes` holds. A last, incomplete one is left out.
    fn slice_from_bytes(bytes: &[u8]) -> Vec<Self> {
        bytes.chunks_exact(Self::SIZE.max(1)).map(|bytes| Self::get(Place::STRUCTURED, bytes)).collect()
    }
}

/// The bytes that a constant buffer of `T` binds.
pub(crate) const fn constant_buffer_size<T: Data>() -> usize {
    if T::CONSTANT_SIZE == 0 { 16 } else { T::CONSTANT_SIZE.next_multiple_of(16) }
}

/// Hands `size` bytes that hold `value` to `send`, without allocating if they are few.
#[cfg(any(feature = "ash", feature = "wgpu"))]
#[inline(always)]
fn with_bytes<T: Data>(value: &T, form: Place, size: usize, send: impl FnOnce(&[u8])) {
    const LARGEST_USUAL: usize = 256;
    let (mut few, mut many);
    let bytes = if size <= LARGEST_USUAL {
        few = [0; LARGEST_USUAL];
        &mut few[..size]
    } else {
        many = vec![0; size];
        &mut many[..]
    };
    value.put(form, bytes);
    send(bytes);
}

/// Hands the bytes of push constants to `send`, padded to whole words.
#[cfg(any(feature = "ash", feature = "wgpu"))]
#[inline]
pub(crate) fn with_push_bytes<T: Data>(value: &T, send: impl FnOnce(&[u8])) {
    match T::as_bytes(std::slice::from_ref(value)) {
        Some(bytes) if T::SIZE.is_multiple_of(4) => send(bytes),
        _ => with_bytes(value, Place::STRUCTURED, T::SIZE.next_multiple_of(4), send),
    }
}

/// Hands the bytes of a constant buffer to `send`.
#[cfg(feature = "wgpu")]
#[inline]
pub(crate) fn with_constant_bytes<T: Data>(value: &T, send: impl FnOnce(&[u8])) {
    with_bytes(value, Place::CONSTANT, constant_buffer_size::<T>(), send);
}

/// The value whose bytes are all zero.
pub fn zeroed<T: Data>() -> T {
    T::get(Place::STRUCTURED, &[])
}

/// Where a value lies in a buffer.
///
/// Vectors and matrices are arrays here, so a row-major matrix is one whose outer stride is the smaller.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    constant: bool,
    offset: usize,
    /// Outermost first. An array past the end of this list is tightly packed.
    strides: &'static [u32],
    /// The lowest bit and the width of a bit-field.
    bits: Option<(u32, u32)>,
}

impl Place {
    const STRUCTURED: Place = Place { constant: false, offset: 0, strides: &[], bits: None };
    const CONSTANT: Place = Place { constant: true, ..Place::STRUCTURED };

    /// The place of a field of the struct that lies here, given its offset in the constant and the structured form.
    #[inline]
    #[must_use]
    pub fn field(self, constant: usize, structured: usize) -> Place {
        let offset = self.offset + if self.constant { constant } else { structured };
        Place { offset, strides: &[], ..self }
    }

    /// This place with the strides of each form.
    #[inline]
    #[must_use]
    pub fn strides(self, constant: &'static [u32], structured: &'static [u32]) -> Place {
        Place { strides: if self.constant { constant } else { structured }, ..self }
    }

    /// Some bits of the integer that lies here.
    #[inline]
    #[must_use]
    pub fn bits(self, lowest: u32, width: u32) -> Place {
        Place { bits: Some((lowest, width)), ..self }
    }

    #[inline]
    fn element<T: Data>(self, index: usize) -> Place {
        let (stride, strides) = match self.strides {
            [stride, inner @ ..] => (*stride as usize, inner),
            [] => (if self.constant { T::CONSTANT_SIZE } else { T::SIZE }, self.strides),
        };
        Place { offset: self.offset + index * stride, strides, ..self }
    }
}

/// `T` laid out as in a constant buffer, wherever it is stored. A `tbuffer` is a storage buffer of one of these.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ConstantForm<T>(pub T);

impl<T: Data> Data for ConstantForm<T> {
    type Fingerprint = ConstantForm<T::Fingerprint>;
    const SIZE: usize = constant_buffer_size::<T>();

    fn put(&self, at: Place, bytes: &mut [u8]) {
        self.0.put(Place { constant: true, ..at }, bytes);
    }

    fn get(at: Place, bytes: &[u8]) -> Self {
        ConstantForm(T::get(Place { constant: true, ..at }, bytes))
    }
}
