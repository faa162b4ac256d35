//! The wgpu back end. Start at [`Gpu`], or at [`Requirements`] to create a device.

mod bind;
mod buffers;
mod checker;
mod layout;
mod pass;
mod pipeline;
mod placeholders;
mod render;
mod requirements;
mod textures;

use std::sync::Arc;

pub use pass::{Dispatch, Draw};
pub use pipeline::{ComputeBuilder, ComputePipeline, RenderPipeline};
pub use render::{DepthState, NO_TARGETS, RenderBuilder, VertexLayouts};
pub use requirements::Requirements;
pub use textures::{SamplerObject, View};

use crate::cache::Cache;
use crate::{Backend, Capacities, DrawOnly, ReadOnly, ReadWrite, dim};

/// wgpu, as the parameter of handles and spaces.
#[derive(Debug)]
pub enum Wgpu {}

impl Backend for Wgpu {
    type Buffer = wgpu::Buffer;
    type Texture = View;
    type TexelBuffer = std::convert::Infallible;
    type Sampler = SamplerObject;
    type AccelerationStructure = wgpu::Tlas;
    type Group = wgpu::BindGroup;
    type Sink<'a> = ();
}

crate::handles::aliases!(Wgpu);

/// An application's device, with the layouts made on it so far. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    device: wgpu::Device,
    features: wgpu::Features,
    limits: wgpu::Limits,
    capacities: Capacities,
    layouts: Cache<layout::Layout>,
}

impl Gpu {
    /// Wraps `device`, with the default capacities.
    pub fn new(device: &wgpu::Device) -> Gpu {
        Gpu::with_capacities(device, Capacities::default())
    }

    /// Wraps `device`, with these sizes for unbounded arrays.
    #[cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]
    pub fn with_capacities(device: &wgpu::Device, capacities: Capacities) -> Gpu {
        let (features, limits) = (device.features(), device.limits());
        Gpu(Arc::new(Shared { device: device.clone(), features, limits, capacities, layouts: Cache::new() }))
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// Records one compute pass and submits it.
    pub fn compute(&self, queue: &wgpu::Queue, record: impl FnOnce(&mut wgpu::ComputePass<'_>)) {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        record(&mut encoder.begin_compute_pass(&Default::default()));
        queue.submit([encoder.finish()]);
    }

    /// Runs `create`, and returns wgpu's complaint about it instead of letting it reach the device's error handler.
    ///
    /// A browser answers only later, so there the complaint does go to that handler.
    fn validated<T>(&self, create: impl FnOnce() -> T) -> Result<T, String> {
        if cfg!(target_family = "wasm") {
            return Ok(create());
        }
        let scope = self.device().push_error_scope(wgpu::ErrorFilter::Validation);
        let created = create();
        match ready(scope.pop()).flatten() {
            Some(error) => Err(error.to_string().trim().to_owned()),
            None => Ok(created),
        }
    }
}

/// The result of a future that need not wait, as wgpu's do not on native targets.
fn ready<F: Future>(future: F) -> Option<F::Output> {
    match std::pin::pin!(future).poll(&mut std::task::Context::from_waker(std::task::Waker::noop())) {
        std::task::Poll::Ready(output) => Some(output),
        std::task::Poll::Pending => None,
    }
}
