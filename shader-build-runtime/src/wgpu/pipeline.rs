//! Building pipelines.

use std::marker::PhantomData;
use std::num::NonZeroU32;

use super::{Gpu, Requirements};
use crate::checks::{Follows, IsStage, TakesTargets, late, stage};
use crate::info::{EntryInfo, PipelineInfo, describe, pipeline_error};
use crate::{Compiled, Entry, Module, NoPixel, Result, Shader, flavor, link};

/// The targets of a pixel shader that writes no colour.
pub const NO_TARGETS: [wgpu::TextureFormat; 0] = [];

/// A render pipeline of the vertex shader `V` and the pixel shader `P`.
#[derive(Debug)]
pub struct RenderPipeline<V, P = NoPixel> {
    raw: wgpu::RenderPipeline,
    pub(super) groups: u64,
    marker: PhantomData<fn(V, P)>,
}

/// A compute pipeline of the shader `C`.
#[derive(Debug)]
pub struct ComputePipeline<C> {
    raw: wgpu::ComputePipeline,
    pub(super) groups: u64,
    pub(super) group_size: [u32; 3],
    marker: PhantomData<fn(C)>,
}

fn used_groups(stages: &[&'static EntryInfo]) -> u64 {
    PipelineInfo::of(stages).map_or(u64::MAX, |layout| layout.group_mask())
}

impl<V: Shader, P: Shader> RenderPipeline<V, P> {
    /// A handle for a pipeline that was built by hand from these shaders.
    pub fn from_raw(raw: wgpu::RenderPipeline) -> Self {
        RenderPipeline { raw, groups: used_groups(&[V::INFO, P::INFO]), marker: PhantomData }
    }

    /// wgpu's pipeline.
    pub fn raw(&self) -> &wgpu::RenderPipeline {
        &self.raw
    }
}

impl<C: Shader> ComputePipeline<C> {
    /// A handle for a pipeline that was built by hand from this shader.
    pub fn from_raw(raw: wgpu::ComputePipeline) -> Self {
        ComputePipeline {
            raw,
            groups: used_groups(&[C::INFO]),
            group_size: C::INFO.thread_group_size,
            marker: PhantomData,
        }
    }

    /// wgpu's pipeline.
    pub fn raw(&self) -> &wgpu::ComputePipeline {
        &self.raw
    }
}

impl<V, P> Clone for RenderPipeline<V, P> {
    fn clone(&self) -> Self {
        RenderPipeline { raw: self.raw.clone(), ..*self }
    }
}

impl<C> Clone for ComputePipeline<C> {
    fn clone(&self) -> Self {
        ComputePipeline { raw: self.raw.clone(), ..*self }
    }
}

/// What both kinds of builder hold.
#[derive(Debug)]
struct Common {
    gpu: Gpu,
    /// In pipeline order.
    modules: Vec<Result<Module>>,
    label: Option<String>,
    layout: Option<wgpu::PipelineLayout>,
    cache: Option<wgpu::PipelineCache>,
    zero_group_memory: bool,
}

/// The objects from which a pipeline is created.
struct Parts<'a> {
    label: &'a str,
    layout: &'a wgpu::PipelineLayout,
    modules: &'a [wgpu::ShaderModule],
    options: wgpu::PipelineCompilationOptions<'a>,
    cache: Option<&'a wgpu::PipelineCache>,
}

impl Common {
    fn new(gpu: &Gpu, module: Result<Module>) -> Common {
        Common {
            gpu: gpu.clone(),
            modules: vec![module],
            label: None,
            layout: None,
            cache: None,
            zero_group_memory: true,
        }
    }

    /// The pipeline that `create` makes, with a bit for each group that it binds.
    fn build<T>(self, create: impl FnOnce(&wgpu::Device, Parts<'_>) -> T) -> Result<(T, u64)> {
        let Common { gpu, modules, label, layout, cache, zero_group_memory } = self;
        let mut modules = modules.into_iter().collect::<Result<Vec<Module>>>()?;
        if let [vertex, pixel] = modules.as_mut_slice() {
            link(vertex, pixel)?;
        }
        let stages: Vec<&'static EntryInfo> = modules.iter().map(|module| module.info).collect();
        let (info, names) = (PipelineInfo::of(&stages)?, describe(&stages));
        let needs = stages
            .iter()
            .fold(Requirements::with_capacities(gpu.0.capacities.clone()), |needs, stage| needs.with_info(stage));
        needs.of_groups(info.groups.values().copied(), &names).check_device(&gpu)?;

        // A layout from elsewhere may hold groups that these shaders do not use, and wgpu wants those bound too.
        let groups = if layout.is_some() { u64::MAX } else { info.group_mask() };
        let layout = layout.map_or_else(|| gpu.pipeline_layout(&stages), Ok)?;
        let modules = modules.iter().map(|module| gpu.shader_module(module)).collect::<Result<Vec<_>>>()?;
        let options =
            wgpu::PipelineCompilationOptions { constants: &[], zero_initialize_workgroup_memory: zero_group_memory };
        let parts = Parts {
            label: label.as_ref().unwrap_or(&names),
            layout: &layout,
            modules: &modules,
            options,
            cache: cache.as_ref(),
        };
        let pipeline =
            gpu.validated(|| create(gpu.device(), parts)).map_err(|problem| pipeline_error(&stages, problem))?;
        Ok((pipeline, groups))
    }
}

macro_rules! common_setters {
    () => {
        /// Names the pipeline in messages and debuggers. The default names its shaders.
        pub fn label(mut self, label: &str) -> Self {
            self.common.label = Some(label.to_owned());
            self
        }

        /// Uses the application's own layout, which must hold the groups that the shaders use.
        pub fn layout(mut self, layout: &wgpu::PipelineLayout) -> Self {
            self.common.layout = Some(layout.clone());
            self
        }

        /// Uses a pipeline cache.
        pub fn cache(mut self, cache: &wgpu::PipelineCache) -> Self {
            self.common.cache = Some(cache.clone());
            self
        }
    };
}

impl Gpu {
    /// Starts a render pipeline. Its defaults are wgpu's: triangle lists, no culling, no depth and one sample.
    pub fn render_pipeline<V>(&self, vertex: Entry<V>) -> RenderBuilder<V>
    where
        V: Compiled<flavor::Wgpu, Stage: IsStage<stage::VertexShader, V>>,
    {
        RenderBuilder { common: Common::new(self, vertex.module()), state: State::default(), marker: PhantomData }
    }

    /// Starts a compute pipeline.
    pub fn compute_pipeline<C>(&self, shader: Entry<C>) -> ComputeBuilder<C>
    where
        C: Compiled<flavor::Wgpu, Stage: IsStage<stage::ComputeShader, C>>,
    {
        ComputeBuilder { common: Common::new(self, shader.module()), marker: PhantomData }
    }

    /// The layout of a pipeline with these stages, for building one by hand.
    pub fn pipeline_layout(&self, stages: &[&'static EntryInfo]) -> Result<wgpu::PipelineLayout> {
        let info = PipelineInfo::of(stages)?;
        Requirements::with_capacities(self.0.capacities.clone())
            .of_groups(info.groups.values().copied(), &describe(stages))
            .check_device(self)?;
        let layouts =
            (0..info.group_count()).map(|set| info.groups.get(&set).map(|group| self.group_layout(group)).transpose());
        let layouts = layouts.collect::<Result<Vec<_>>>()?;
        let raw: Vec<_> = layouts.iter().map(|layout| layout.as_ref().map(|layout| &layout.raw)).collect();
        let description =
            wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &raw, immediate_size: info.push_size };
        self.validated(|| self.device().create_pipeline_layout(&description))
            .map_err(|problem| pipeline_error(stages, problem))
    }

    /// wgpu's module for the words of the wgpu flavour, for building a pipeline by hand.
    pub fn shader_module(&self, module: &Module) -> Result<wgpu::ShaderModule> {
        let mut module = module.clone();
        module.widen_textures();
        let source = wgpu::ShaderSource::SpirV(module.words.as_slice().into());
        let mut made = None;
        let description = wgpu::ShaderModuleDescriptor { label: Some(module.info.path), source };
        let result = self.validated(|| made.insert(self.device().create_shader_module(description)).clone());
        result.map_err(|problem| {
            // The error itself says only that parsing or validation failed.
            let causes = made.and_then(|made| super::ready(made.get_compilation_info())).map(|info| info.messages);
            let text = causes.into_iter().flatten().fold(problem, |text, cause| format!("{text}\n{}", cause.message));
            pipeline_error(&[module.info], text)
        })
    }
}

/// A compute pipeline that is being described.
#[derive(Debug)]
#[must_use = "`build` makes the pipeline"]
pub struct ComputeBuilder<C> {
    common: Common,
    marker: PhantomData<fn(C)>,
}

impl<C: Shader> ComputeBuilder<C> {
    common_setters!();

    /// Whether `groupshared` memory starts as zeros, as it does by default in wgpu and does not in Direct3D.
    pub fn zero_group_memory(mut self, zero: bool) -> Self {
        self.common.zero_group_memory = zero;
        self
    }

    /// Makes the pipeline.
    ///
    /// # Errors
    /// If the device lacks something that the shader needs, or the permutation is excluded.
    pub fn build(self) -> Result<ComputePipeline<C>> {
        let group_size = self.common.modules[0].as_ref().map_err(Clone::clone)?.thread_group_size();
        let (raw, groups) = self.common.build(|device, parts| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(parts.label),
                layout: Some(parts.layout),
                module: &parts.modules[0],
                entry_point: Some(C::INFO.name),
                compilation_options: parts.options,
                cache: parts.cache,
            })
        })?;
        Ok(ComputePipeline { raw, groups, group_size, marker: PhantomData })
    }
}

/// The depth state of a pipeline: wgpu's own, or a format, which tests with `Less` and writes.
pub trait DepthState {
    /// wgpu's form of it.
    fn state(self) -> wgpu::DepthStencilState;
}

impl DepthState for wgpu::DepthStencilState {
    fn state(self) -> wgpu::DepthStencilState {
        self
    }
}

impl DepthState for wgpu::TextureFormat {
    fn state(self) -> wgpu::DepthStencilState {
        let (depth_write_enabled, depth_compare) = (Some(true), Some(wgpu::CompareFunction::Less));
        wgpu::DepthStencilState {
            format: self,
            depth_write_enabled,
            depth_compare,
            stencil: Default::default(),
            bias: Default::default(),
        }
    }
}

#[derive(Debug, Default)]
struct State {
    targets: Vec<Option<wgpu::ColorTargetState>>,
    primitive: wgpu::PrimitiveState,
    depth: Option<wgpu::DepthStencilState>,
    multisample: wgpu::MultisampleState,
    multiview: Option<NonZeroU32>,
}

impl State {
    fn set_target(&mut self, location: u32, target: wgpu::ColorTargetState) {
        let location = location.min(64) as usize;
        self.targets.resize(self.targets.len().max(location + 1), None);
        self.targets[location] = Some(target);
    }
}

/// A render pipeline that is being described.
#[derive(Debug)]
#[must_use = "`build` makes the pipeline"]
pub struct RenderBuilder<V, P = NoPixel> {
    common: Common,
    state: State,
    marker: PhantomData<fn(V, P)>,
}

impl<V: Shader> RenderBuilder<V> {
    /// Adds the pixel shader, with a format or a `ColorTargetState` for each `SV_Target` that it writes, in order.
    pub fn pixel<P, const N: usize>(
        mut self,
        pixel: Entry<P>,
        targets: [impl Into<wgpu::ColorTargetState>; N],
    ) -> RenderBuilder<V, P>
    where
        P: Compiled<flavor::Wgpu, Stage: IsStage<stage::PixelShader, P>, Targets: TakesTargets<N, P>> + Follows<V>,
    {
        const { late::agree(V::INFO, P::INFO) };
        self.common.modules.push(pixel.module());
        P::INFO
            .targets
            .iter()
            .zip(targets)
            .for_each(|(&location, target)| self.state.set_target(location, target.into()));
        RenderBuilder { common: self.common, state: self.state, marker: PhantomData }
    }
}

impl<V: Shader, P: Shader> RenderBuilder<V, P> {
    common_setters!();

    /// Describes an attachment of the pass that the pixel shader does not write.
    pub fn unwritten_target(mut self, location: u32, format: wgpu::TextureFormat) -> Self {
        self.state.set_target(
            location,
            wgpu::ColorTargetState { format, blend: None, write_mask: wgpu::ColorWrites::empty() },
        );
        self
    }

    /// Sets the depth and stencil state.
    pub fn depth(mut self, depth: impl DepthState) -> Self {
        self.state.depth = Some(depth.state());
        self
    }

    /// Sets the topology, culling and the rest of the primitive state.
    pub fn primitive(mut self, primitive: wgpu::PrimitiveState) -> Self {
        self.state.primitive = primitive;
        self
    }

    /// Sets the multisample state.
    pub fn multisample(mut self, multisample: wgpu::MultisampleState) -> Self {
        self.state.multisample = multisample;
        self
    }

    /// Draws into the layers that `mask` has bits for.
    pub fn multiview(mut self, mask: NonZeroU32) -> Self {
        self.state.multiview = Some(mask);
        self
    }

    /// Makes the pipeline.
    ///
    /// # Errors
    /// If the device lacks something that a shader needs, a permutation is excluded, or wgpu refuses the state.
    pub fn build(self) -> Result<RenderPipeline<V, P>> {
        let (raw, groups) = build_render(self.common, self.state, V::INFO, P::INFO)?;
        Ok(RenderPipeline { raw, groups, marker: PhantomData })
    }
}

fn build_render(
    common: Common,
    state: State,
    vertex: &'static EntryInfo,
    pixel: &EntryInfo,
) -> Result<(wgpu::RenderPipeline, u64)> {
    let attribute = |&(shader_location, offset, format): &(u32, u32, crate::VertexFormat)| {
        let format = format
            .to_wgpu()
            .ok_or_else(|| pipeline_error(&[vertex], format!("wgpu has no vertex format {format:?}")))?;
        Ok(wgpu::VertexAttribute { format, offset: offset.into(), shader_location })
    };
    let attributes = vertex.vertex_buffers.iter().map(|buffer| buffer.attributes.iter().map(attribute).collect());
    let attributes: Vec<Vec<wgpu::VertexAttribute>> = attributes.collect::<Result<_>>()?;
    let buffers: Vec<_> = (vertex.vertex_buffers.iter().zip(&attributes))
        .map(|(buffer, attributes)| {
            let step_mode =
                if buffer.per_instance { wgpu::VertexStepMode::Instance } else { wgpu::VertexStepMode::Vertex };
            Some(wgpu::VertexBufferLayout { array_stride: buffer.stride.into(), step_mode, attributes })
        })
        .collect();
    common.build(|device, parts| {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(parts.label),
            layout: Some(parts.layout),
            vertex: wgpu::VertexState {
                module: &parts.modules[0],
                entry_point: Some(vertex.name),
                compilation_options: parts.options.clone(),
                buffers: &buffers,
            },
            fragment: parts.modules.get(1).map(|module| wgpu::FragmentState {
                module,
                entry_point: Some(pixel.name),
                compilation_options: parts.options,
                targets: &state.targets,
            }),
            primitive: state.primitive,
            depth_stencil: state.depth.clone(),
            multisample: state.multisample,
            multiview_mask: state.multiview,
            cache: parts.cache,
        })
    })
}
