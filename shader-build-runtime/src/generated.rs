//! What generated code names, in one place, so that no HLSL name can shadow it.

pub use core::clone::Clone;
pub use core::convert::AsRef;
pub use core::default::Default;
pub use core::marker::Copy;
pub use core::option::Option::{self, None, Some};
pub use std::vec::Vec;

pub use bytemuck::{Pod, Zeroable, cast_slice};
pub use shader_build_macros::{FolderModules, ShaderModule, bounded, include_shader, include_shaders};

pub use crate::checks::*;
pub use crate::data::{Place, Plain, zeroed};
pub use crate::info::*;
pub use crate::*;

/// Compiles only if `T` is `Pod`, and gives the size of `count` of them.
pub const fn pod_size<T: Pod>(count: usize) -> usize {
    size_of::<T>() * count
}

/// Backs a generated `Pod` impl: the `repr(C)` struct `T` has no bytes but those of its fields, which are `Pod`.
pub const fn assert_no_padding<T>(size_in_hlsl: usize, mut field_sizes: &[usize]) {
    let mut total = 0;
    while let [size, rest @ ..] = field_sizes {
        (total, field_sizes) = (total + *size, rest);
    }
    assert!(total == size_of::<T>() && total == size_in_hlsl, "the struct does not have the layout that HLSL gives it");
}

/// Turns the fields of a space into trait objects.
#[inline]
pub fn fields<B: Backend, const N: usize>(fields: [&dyn Resources<B>; N]) -> [&dyn Resources<B>; N] {
    fields
}

/// Whether the `math` option may name glam.
pub const HAS_GLAM: bool = cfg!(feature = "glam");
/// Whether the `math` option may name mint.
pub const HAS_MINT: bool = cfg!(feature = "mint");
