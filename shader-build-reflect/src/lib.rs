//! What a host needs to know about a shader: its resources, their layouts and its entry points.

mod fingerprint;
pub mod layout;
mod model;
pub mod outputs;
pub mod slang;

pub use fingerprint::{Fingerprints, fingerprint, merge_usage};
pub use model::*;
