//! Pipelines, what their builders share, and the compute builder.

use std::marker::PhantomData;

use super::requirements::immediate_size;
use super::{Gpu, Requirements};
use crate::checks::{IsStage, stage};
use crate::info::{EntryInfo, PipelineInfo, describe, pipeline_error};
use crate::{Compiled, Entry, Module, NoPixel, Result, Shader, flavor, link};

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
pub(super) struct Common {
    pub gpu: Gpu,
    /// In pipeline order.
    pub modules: Vec<Result<Module>>,
    pub label: Option<String>,
    pub layout: Option<wgpu::PipelineLayout>,
    pub cache: Option<wgpu::PipelineCache>,
    pub zero_group_memory: bool,
}

/// The objects from which a pipeline is created.
pub(super) struct Parts<'a> {
    pub label: &'a str,
    pub layout: &'a wgpu::PipelineLayout,
    pub modules: &'a [wgpu::ShaderModule],
    pub options: wgpu::PipelineCompilationOptions<'a>,
    pub cache: Option<&'a wgpu::PipelineCache>,
}

impl Common {
    pub fn new(gpu: &Gpu, module: Result<Module>) -> Common {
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
    pub fn build<T>(self, create: impl FnOnce(&wgpu::Device, Parts<'_>) -> T) -> Result<(T, u64)> {
        let Common { gpu, modules, label, layout, cache, zero_group_memory } = self;
        let mut modules = modules.into_iter().collect::<Result<Vec<Module>>>()?;
        if let [vertex, pixel] = modules.as_mut_slice() {
            link(vertex, pixel)?;
        }
        let stages: Vec<&'static EntryInfo> = modules.iter().map(|module| module.info).collect();
        let (info, names) = (PipelineInfo::of(&stages)?, describe(&stages));
        let needs = Requirements::with_capacities(gpu.0.capacities.clone());
        let needs =
            modules.iter().fold(needs, |needs, module| needs.of_stage(module.info, module.words.iter().copied()));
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
pub(super) use common_setters;

impl Gpu {
    /// Starts a compute pipeline.
    pub fn compute_pipeline<C>(&self, shader: Entry<C>) -> ComputeBuilder<C>
    where
        C: Compiled<flavor::Wgpu, Stage: IsStage<stage::ComputeShader, C>>,
    {
        ComputeBuilder { common: Common::new(self, shader.into_module()), marker: PhantomData }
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
        let raw: Vec<_> = layouts.iter().map(|layout| layout.map(|layout| &layout.raw)).collect();
        let description = wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &raw,
            immediate_size: immediate_size(info.push_size),
        };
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
        let (raw, groups, group_size) = build_compute(self.common, C::INFO)?;
        Ok(ComputePipeline { raw, groups, group_size, marker: PhantomData })
    }
}

fn build_compute(common: Common, shader: &EntryInfo) -> Result<(wgpu::ComputePipeline, u64, [u32; 3])> {
    let group_size = common.modules[0].as_ref().map_err(Clone::clone)?.thread_group_size();
    let (raw, groups) = common.build(|device, parts| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(parts.label),
            layout: Some(parts.layout),
            module: &parts.modules[0],
            entry_point: Some(shader.name),
            compilation_options: parts.options,
            cache: parts.cache,
        })
    })?;
    Ok((raw, groups, group_size))
}
