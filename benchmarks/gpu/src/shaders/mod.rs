//! Times compute and pixel shaders beside a peer's modules, and compares what they write.
//!
//! Compiling and timing are two commands, so that the machine with the GPU needs no compiler.

pub mod case;
pub mod compile;
mod data;
mod pipeline;
mod resources;
pub mod timing;
