//! The bindings of the tests' shaders, under the strictest lints that a user might have.
//!
//! A comment of `names.hlsl` that became code would run as a doctest here, and fail.
#![forbid(unsafe_code)]
#![deny(missing_docs, clippy::pedantic, rustdoc::all)]

shader_build_runtime::include_shader!("names.hlsl" as pub names);
shader_build_runtime::include_shader!("data.hlsl" as pub data, #[derive(PartialOrd)] Tight, #[derive(PartialOrd, Ord)] Kind);
shader_build_runtime::include_shaders!("tree" as pub tree, #[derive(Eq, Hash)] Counter);

/// wgpu takes no array in the space of the vertex shader's constant buffer. The cases in `misuse` do without wgpu.
///
/// ```
/// shader_build_runtime::include_shader!("linked.vert.hlsl");
/// shader_build_runtime::include_shader!("bindless.frag.hlsl");
/// std::hint::black_box::<fn(_)>(|gpu: shader_build_runtime::wgpu::Gpu| {
///     _ = gpu.render_pipeline(linked_vert::MAIN).pixel(bindless_frag::PS_OWN_SPACE, [wgpu::TextureFormat::R8Unorm]);
/// });
/// ```
///
/// ```compile_fail,E0080
/// shader_build_runtime::include_shader!("linked.vert.hlsl");
/// shader_build_runtime::include_shader!("bindless.frag.hlsl");
/// std::hint::black_box::<fn(_)>(|gpu: shader_build_runtime::wgpu::Gpu| {
///     _ = gpu.render_pipeline(linked_vert::MAIN).pixel(bindless_frag::PS_SAME_SPACE, [wgpu::TextureFormat::R8Unorm]);
/// });
/// ```
#[cfg(doctest)]
struct ArrayBesideAConstantBuffer;
