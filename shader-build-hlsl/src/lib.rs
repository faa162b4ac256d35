//! HLSL text to SPIR-V and reflection.

pub mod options;
