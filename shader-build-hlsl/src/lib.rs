//! HLSL text to SPIR-V and reflection, in pure Rust.
//!
//! A [`Compiler`] runs [`Job`]s. It touches no file itself: a [`source::Loader`] hands it text.

mod bindings;
mod check;
mod driver;
mod reflection;

pub use driver::{CompiledEntryPoint, Compiler, EntryPoints, Job, Output, Pragma, Reflected};

mod pending;

use pending::{emit, ir, lower};

pub mod options;

pub mod diagnostics;
pub mod preprocess;
pub mod source;
mod syntax;

#[allow(dead_code)]
mod hash;
#[allow(dead_code)]
mod hir;
#[allow(dead_code)]
mod intrinsics;
#[allow(dead_code)]
mod resources;
#[allow(dead_code)]
mod types;
