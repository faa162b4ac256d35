//! What generated code names, in one place, so that no HLSL name can shadow it.

pub use core::convert::AsRef;
pub use core::default::Default;
pub use core::mem::size_of;
pub use core::option::Option::{self, None, Some};
pub use std::vec::Vec;

pub use bytemuck::{Pod, Zeroable, cast_slice};
pub use shader_build_macros::{include_shader, include_shaders};

pub use crate::checks::*;
pub use crate::data::{Place, zeroed};
pub use crate::info::*;
pub use crate::*;

/// Compiles only if `T` is `Pod`, and gives its size.
pub const fn pod_size<T: Pod>() -> usize {
    size_of::<T>()
}

/// Whether the `math` option may name glam.
pub const HAS_GLAM: bool = cfg!(feature = "glam");
/// Whether the `math` option may name mint.
pub const HAS_MINT: bool = cfg!(feature = "mint");
