//! The traits that turn a mismatch into a compile error. Programs do not name them; each exists for its message.
//!
//! Two types match if their fingerprints, which are types too, are equal. A trait such as [`SameData`] is implemented
//! for equal fingerprints only, and its further parameters carry the names that its message shows.

mod data;
mod groups;
#[cfg(any(feature = "ash", feature = "wgpu"))]
pub(crate) mod late;
mod stages;

pub use data::*;
pub use groups::*;
pub use stages::*;

/// A fingerprint as a type.
#[derive(Debug)]
pub enum Id<const FINGERPRINT: u64> {}

/// A number of things as a type.
#[derive(Debug)]
pub enum Length<const N: usize> {}
