//! The bindings of the tests' shaders, under the strictest lints that a user might have.
//!
//! The manual's pages are compiled as doctests here. So are the comments of `names.hlsl`, if one ever becomes code.
#![forbid(unsafe_code)]
#![deny(missing_docs, clippy::pedantic, rustdoc::all)]

shader_build_runtime::include_shader!("names.hlsl" as pub names);
shader_build_runtime::include_shader!("data.hlsl" as pub data);
shader_build_runtime::include_shaders!("tree" as pub tree);
