//! Whole modules: that they are valid, and what they hold.

mod cases;
mod golden;
mod long_tables;
mod options;
mod sharing;
#[path = "../support/mod.rs"]
mod support;
mod wgpu_flavor;
