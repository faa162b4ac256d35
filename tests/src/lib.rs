//! The bindings of the tests' shaders, under the strictest lints that a user might have.
//!
//! A comment of `names.hlsl` that became code would run as a doctest here, and fail.
#![forbid(unsafe_code)]
#![deny(missing_docs, clippy::pedantic, rustdoc::all)]

shader_build_runtime::include_shader!("names.hlsl" as pub names);
shader_build_runtime::include_shader!("data.hlsl" as pub data, #[derive(PartialOrd)] Tight, #[derive(PartialOrd, Ord)] Kind);
shader_build_runtime::include_shaders!("tree" as pub tree, #[derive(Eq, Hash)] Counter);
