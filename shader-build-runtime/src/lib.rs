//! Typed wgpu and ash bindings for shaders compiled by shader-build.
