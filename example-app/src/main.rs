//! A small renderer.
fn main() {}
