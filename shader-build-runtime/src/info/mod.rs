//! The static tables that generated code fills in. An engine with its own back end can build everything from them.

mod entry;
#[cfg(any(feature = "ash", feature = "wgpu"))]
mod formats;
mod group;
mod set;

pub use entry::*;
#[cfg(any(feature = "ash", feature = "wgpu"))]
pub(crate) use formats::image_formats;
pub use group::*;
pub use set::*;
