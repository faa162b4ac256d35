//! Structs that are their own bytes.

use bytemuck::Pod;

use super::{Data, Place};

/// Bytes that lie together in both forms: their offset in the structured form and in the constant one, and how many.
type Run = (usize, usize, usize);

/// A generated struct whose memory is its structured form, and whose constant form only moves whole fields.
///
/// Most structs are. They state a table here, which costs rustc far less than the methods of [`Data`] do.
pub trait Plain: Pod {
    /// See [`Data::Fingerprint`].
    type Fingerprint;
    /// The size of the constant form, and where it has the struct's bytes. By default the two forms are the same.
    const CONSTANT_FORM: (usize, &'static [Run]) = (size_of::<Self>(), &[(0, 0, size_of::<Self>())]);
}

#[inline]
fn runs<T: Plain>(at: Place) -> &'static [Run] {
    if at.constant { T::CONSTANT_FORM.1 } else { const { &[(0, 0, size_of::<T>())] } }
}

#[diagnostic::do_not_recommend]
impl<T: Plain> Data for T {
    type Fingerprint = <T as Plain>::Fingerprint;
    const SIZE: usize = size_of::<T>();
    const CONSTANT_SIZE: usize = T::CONSTANT_FORM.0;

    #[inline]
    fn put(&self, at: Place, bytes: &mut [u8]) {
        for &(own, placed, length) in runs::<T>(at) {
            bytes[at.offset + placed..][..length].copy_from_slice(&bytemuck::bytes_of(self)[own..][..length]);
        }
    }

    #[inline]
    fn get(at: Place, bytes: &[u8]) -> Self {
        let mut value = T::zeroed();
        for &(own, placed, length) in runs::<T>(at) {
            if let Some(found) = bytes.get(at.offset + placed..at.offset + placed + length) {
                bytemuck::bytes_of_mut(&mut value)[own..][..length].copy_from_slice(found);
            }
        }
        value
    }

    fn as_bytes(values: &[Self]) -> Option<&[u8]> {
        Some(bytemuck::cast_slice(values))
    }
}
