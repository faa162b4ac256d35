//! The README and the manual, as doctests.
//!
//! A block of HLSL whose first line is `// shaders/NAME` is there for `include_shader!("NAME")` on any page.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
