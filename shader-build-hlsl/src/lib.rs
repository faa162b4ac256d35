//! HLSL text to SPIR-V and reflection.

pub mod options;

pub mod diagnostics;
pub mod source;
