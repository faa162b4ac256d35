//! The include_shader! macros of shader-build; use them through shader-build-runtime.
