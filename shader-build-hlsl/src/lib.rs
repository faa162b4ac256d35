//! HLSL text to SPIR-V and reflection.
