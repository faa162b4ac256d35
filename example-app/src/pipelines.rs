//! The wgpu pipelines. Each has a function of its own, so that hot reload builds only those that changed.

use shader_build_runtime::wgpu::{ComputePipeline, DepthState, Gpu, RenderPipeline};
use shader_build_runtime::{Compiled, Entry, Result, flavor};
use wgpu::TextureFormat;

use crate::shaders::{arrange, backdrop, fullscreen, post, scene, shadow};

/// The format of both depth buffers.
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// The format of the lit scene.
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;

/// Where entry points get their code. Hot reload has newer code than the build.
pub trait Code {
    /// `entry` with the code to use.
    fn of<E: Compiled<flavor::Wgpu>>(&mut self, entry: Entry<E>) -> Entry<E>;
}

/// The code that was built with the program.
struct Built;

impl Code for Built {
    fn of<E: Compiled<flavor::Wgpu>>(&mut self, entry: Entry<E>) -> Entry<E> {
        entry
    }
}

/// The pipeline of each pass.
pub struct Pipelines {
    pub(crate) arrange: ComputePipeline<arrange::Main>,
    pub(crate) shadow: RenderPipeline<shadow::VsMain>,
    pub(crate) scene: RenderPipeline<scene::VsMain, scene::PsMain>,
    pub(crate) backdrop: RenderPipeline<fullscreen::VsMain, backdrop::PsMain>,
    pub(crate) post: RenderPipeline<fullscreen::VsMain, post::PsMain>,
}

impl Pipelines {
    /// Pipelines of the built code, which end in a target of this format.
    pub fn new(gpu: &Gpu, target: TextureFormat) -> Result<Pipelines> {
        Ok(Pipelines {
            arrange: arrange(gpu, &mut Built)?,
            shadow: shadow(gpu, &mut Built)?,
            scene: scene(gpu, &mut Built)?,
            backdrop: backdrop(gpu, &mut Built)?,
            post: post(gpu, &mut Built, target)?,
        })
    }
}

fn culled() -> wgpu::PrimitiveState {
    wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() }
}

pub(crate) fn arrange(gpu: &Gpu, code: &mut impl Code) -> Result<ComputePipeline<arrange::Main>> {
    gpu.compute_pipeline(code.of(arrange::MAIN)).build()
}

pub(crate) fn shadow(gpu: &Gpu, code: &mut impl Code) -> Result<RenderPipeline<shadow::VsMain>> {
    gpu.render_pipeline(code.of(shadow::VS_MAIN)).depth(DEPTH).primitive(culled()).build()
}

pub(crate) fn scene(gpu: &Gpu, code: &mut impl Code) -> Result<RenderPipeline<scene::VsMain, scene::PsMain>> {
    let stages = gpu.render_pipeline(code.of(scene::VS_MAIN)).pixel(code.of(scene::PS_MAIN), [HDR]);
    stages.depth(DEPTH).primitive(culled()).build()
}

pub(crate) fn backdrop(
    gpu: &Gpu,
    code: &mut impl Code,
) -> Result<RenderPipeline<fullscreen::VsMain, backdrop::PsMain>> {
    let behind = wgpu::DepthStencilState { depth_compare: Some(wgpu::CompareFunction::LessEqual), ..DEPTH.state() };
    gpu.render_pipeline(code.of(fullscreen::VS_MAIN)).pixel(code.of(backdrop::PS_MAIN), [HDR]).depth(behind).build()
}

pub(crate) fn post(
    gpu: &Gpu,
    code: &mut impl Code,
    target: TextureFormat,
) -> Result<RenderPipeline<fullscreen::VsMain, post::PsMain>> {
    gpu.render_pipeline(code.of(fullscreen::VS_MAIN)).pixel(code.of(post::PS_MAIN), [target]).build()
}
