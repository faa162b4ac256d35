//! Turns shader-build's reflection into Rust source.
