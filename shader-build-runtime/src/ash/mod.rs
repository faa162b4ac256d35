//! The Vulkan back end, for Vulkan 1.2 and later. Start at [`Gpu`], or at [`Requirements`] to create a device.
//!
//! It makes layouts, descriptor sets and pipelines. Memory, images and synchronization stay with the application, so
//! a handle here only names an object. As in ash, calls that reach the driver are `unsafe`.

mod capabilities;
mod commands;
mod descriptors;
mod graphics;
mod handles;
mod layout;
mod pipeline;
mod pool;
mod ray_tracing;
mod requirements;
mod setup;
mod state;
mod writer;

use std::sync::Arc;

use ash::vk;

pub use commands::Commands;
pub use graphics::{GraphicsBuilder, NO_TARGETS, Target, viewport};
pub use handles::View;
pub use layout::PipelineLayout;
pub use pipeline::{ComputeBuilder, ComputePipeline, MeshPipeline, Pipeline, RayTracingPipeline, RenderPipeline, kind};
pub use pool::{Pool, PoolBuilder};
pub use ray_tracing::RayTracingBuilder;
pub use requirements::Requirements;
pub use setup::DeviceSetup;
pub use state::vertex_input;

use crate::cache::Cache;
use crate::{Backend, Capacities, DrawOnly, Error, ReadOnly, ReadWrite, dim};

/// Vulkan through ash, as the parameter of handles and spaces.
#[derive(Debug)]
pub enum Ash {}

impl Backend for Ash {
    type Buffer = vk::Buffer;
    type Texture = View;
    type TexelBuffer = vk::BufferView;
    type Sampler = vk::Sampler;
    type AccelerationStructure = vk::AccelerationStructureKHR;
    type Group = vk::DescriptorSet;
    type Sink<'a> = writer::Writer<'a>;
}

crate::handles::aliases!(Ash);
/// `Buffer<T>`.
pub type TexelBuffer<S = f32> = crate::TexelBuffer<Ash, S>;
/// `RWBuffer<T>`.
pub type StorageTexelBuffer<S = f32> = crate::StorageTexelBuffer<Ash, S>;
/// `RaytracingAccelerationStructure`.
pub type AccelerationStructure = crate::AccelerationStructure<Ash>;

impl From<vk::Result> for Error {
    fn from(code: vk::Result) -> Error {
        Error::Device(format!("Vulkan reports {code:?}"))
    }
}

/// An application's device, with the set layouts made on it so far. Clones share them, and the last destroys them.
#[derive(Clone)]
pub struct Gpu(Arc<Shared>);

struct Shared {
    device: ash::Device,
    capacities: Capacities,
    layouts: Cache<layout::SetLayout>,
}

impl Gpu {
    /// Wraps `device`, with the default capacities.
    ///
    /// # Safety
    /// - The device must meet the [`Requirements`] of every shader and layout that is used with the result.
    /// - Their tables must be generated ones, or as valid. So must any words that replace a shader's.
    /// - The device must outlive the result and all that is made from it.
    /// - A pipeline, layout or pool destroys its Vulkan object when it is dropped, so the device must have finished
    ///   with it by then.
    pub unsafe fn new(device: &ash::Device) -> Gpu {
        // SAFETY: the contract is the same.
        unsafe { Gpu::with_capacities(device, Capacities::default()) }
    }

    /// Wraps `device`, with these sizes for unbounded arrays.
    ///
    /// # Safety
    /// As for [`new`](Self::new), with requirements for these capacities.
    pub unsafe fn with_capacities(device: &ash::Device, capacities: Capacities) -> Gpu {
        Gpu(Arc::new(Shared { device: device.clone(), capacities, layouts: Cache::new() }))
    }

    /// The device.
    #[inline]
    pub fn device(&self) -> &ash::Device {
        &self.0.device
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Gpu").field(&self.device().handle()).finish()
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        for layout in self.layouts.values() {
            // SAFETY: the device outlives this by the contract of `Gpu::new`, and every pool holds a `Gpu`.
            unsafe { self.device.destroy_descriptor_set_layout(layout.raw, None) };
        }
    }
}
