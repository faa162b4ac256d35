//! Typed bindings for shaders that `shader-build` compiles.
//!
//! [`include_shader!`] turns a shader into a Rust module: its structs, one struct for each register space, and a
//! constant for each entry point. The `wgpu` and `ash` features add back ends that bind those and build pipelines
//! from them, so that a resource, group or stage of the wrong type is a compile error.
//!
//! Each layer works without the ones after it:
//!
//! | Layer | Items |
//! |---|---|
//! | Bytes | [`Data`] writes and reads a struct as buffers hold it |
//! | Code | [`Entry::module`] gives SPIR-V words, and [`link`] fits two stages together |
//! | Tables | [`info`] describes sets, bindings and vertex attributes |
//! | Back ends | `wgpu::Gpu` and `ash::Gpu` make layouts, groups and pipelines |

#[cfg(feature = "ash")]
pub mod ash;
#[cfg(any(feature = "ash", feature = "wgpu"))]
mod cache;
mod capacities;
pub mod checks;
mod data;
mod entry;
mod error;
#[doc(hidden)]
pub mod generated;
mod groups;
mod handles;
pub mod info;
mod macros;
mod space;
mod spirv;
mod vertex;
#[cfg(feature = "wgpu")]
pub mod wgpu;

pub use bytemuck;
pub use capacities::Capacities;
pub use data::{ConstantForm, Data, DeviceAddress, Half};
pub use entry::{Compiled, Entry, Modules, NoPixel, Permutation, Shader, Specialization, Then, flavor};
pub use error::{Error, Result};
#[cfg(feature = "glam")]
pub use glam;
pub use groups::{BindGroup, Group, GroupRef, Groups};
pub use handles::*;
#[cfg(feature = "mint")]
pub use mint;
pub use space::{Both, GroupLayout, Layout, Space, Table};
pub use spirv::{Module, link};
pub use vertex::{Index, VertexBuffers, VertexFormat};
