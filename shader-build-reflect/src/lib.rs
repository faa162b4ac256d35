//! What a host needs to know about a shader: its resources, their layouts and its entry points.
//!
//! [`Reflection`] is the model. The compiler fills it in, or [`import_spirv`] does for another compiler's module. It
//! travels as JSON through the folder that [`outputs`] describes, and the macros turn it into Rust.

mod binary;
mod error;
mod fingerprint;
mod json;
pub mod layout;
mod model;
pub mod outputs;
pub mod slang;
pub mod sort;
mod validate;

pub use binary::import_spirv;
pub use error::Error;
pub use fingerprint::{Fingerprints, fingerprint};
pub use json::FORMAT_VERSION;
pub use model::*;
