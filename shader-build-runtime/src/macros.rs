//! The macros that users call. They hand `$crate` to the procedural ones, so a renamed dependency works.

/// Makes a module of one shader.
///
/// The path is relative to the package or to a shader folder. The module has the file's name without `.hlsl` or
/// `.spv`, unless `as` gives it one:
///
/// ```text
/// include_shader!("scene.hlsl");               // pub(crate) mod scene
/// include_shader!("post/blur.hlsl" as pub soften);
/// include_shader!("scene.hlsl", #[derive(serde::Serialize)] Camera);   // your attributes on its structs
/// ```
///
/// | In the module | For |
/// |---|---|
/// | a struct, under its HLSL name | each struct and `cbuffer`; loose globals form `Globals` |
/// | a constant, or a struct of constants | each `static const` and enum |
/// | `Space0`, `Layout0`, ... | each descriptor set: its resources, and the type of a group bound from them |
/// | `VS_MAIN`, `VsMain`, ... | each entry point: its [`Entry`](crate::Entry), and its type |
/// | `Permutation`, `Specialization` | the file's permutations and specialization constants |
/// | `REFLECTION_JSON` | the reflection |
#[macro_export]
macro_rules! include_shader {
    ($($input:tt)*) => { $crate::generated::include_shader! { [$crate] $($input)* } };
}

/// Makes a public module of every shader in the package, or in one folder, nested as the folders are.
///
/// A struct or space that several files get from one header is one Rust type.
///
/// ```text
/// mod shaders { include_shaders!(); }          // shaders::scene, shaders::post::blur
/// include_shaders!("post" as pub effects);     // effects::blur
/// ```
#[macro_export]
macro_rules! include_shaders {
    ($($input:tt)*) => { $crate::generated::include_shaders! { [$crate] $($input)* } };
}
