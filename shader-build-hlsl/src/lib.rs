//! HLSL text to SPIR-V and reflection.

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
