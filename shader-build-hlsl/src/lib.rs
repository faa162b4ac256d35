//! HLSL text to SPIR-V and reflection, in pure Rust.
//!
//! A [`Compiler`] runs [`Job`]s. It touches no file itself: a [`source::Loader`] hands it text.

// The helpers that unit tests share with the suites in `tests/` know the crate by its name.
#[cfg(test)]
extern crate self as shader_build_hlsl;

pub mod diagnostics;
pub mod options;
pub mod preprocess;
pub mod source;

mod bindings;
mod check;
mod driver;
mod emit;
mod hash;
mod hir;
mod intrinsics;
mod ir;
mod lower;
mod passes;
mod reflection;
mod resources;
mod syntax;
mod types;

pub use driver::{CompiledEntryPoint, Compiler, EntryPoints, Job, Output, Pragma, Reflected};
