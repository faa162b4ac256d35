//! HLSL text to SPIR-V and reflection, in pure Rust.
//!
//! A [`Compiler`] runs [`Job`]s. It touches no file itself: a [`source::Loader`] hands it text.

mod bindings;
mod driver;
mod reflection;

pub use driver::{CompiledEntryPoint, Compiler, EntryPoints, Job, Output, Pragma, Reflected};

mod pending;

use pending::check;

use pending::{emit, ir, lower};

pub mod options;

pub mod diagnostics;
pub mod preprocess;
pub mod source;
#[allow(dead_code)]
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
