//! Pipelines, what their builders share, and the compute builder.

use std::ffi::CString;
use std::marker::PhantomData;

use ash::vk;

use super::{Gpu, PipelineLayout};
use crate::checks::{IsStage, Known, LayoutList, Layouts, stage};
use crate::info::{EntryInfo, Stage, pipeline_error};
use crate::{Compiled, Entry, Module, NoPixel, Result, Shader, flavor};

/// The kinds of pipeline, as types.
pub mod kind {
    use ash::vk::PipelineBindPoint;

    /// A kind of pipeline.
    pub trait Kind {
        /// Where it is bound.
        const BIND_POINT: PipelineBindPoint;
    }

    macro_rules! kinds {
        ($($kind:ident $bind_point:ident $doc:literal),*) => {$(
            #[doc = $doc]
            #[derive(Debug)]
            pub enum $kind {}

            impl Kind for $kind {
                const BIND_POINT: PipelineBindPoint = PipelineBindPoint::$bind_point;
            }
        )*};
    }
    kinds!(
        Render GRAPHICS "It starts with a vertex shader.", Mesh GRAPHICS "It starts with a mesh or amplification shader.",
        Compute COMPUTE "It has a compute shader.", RayTracing RAY_TRACING_KHR "It has ray tracing shaders."
    );
}

/// A pipeline of the kind `K`, with the pixel shader `P` and the stages `F` before it. Dropping it destroys it.
#[derive(Debug)]
pub struct Pipeline<K, F, P = NoPixel> {
    pub(super) built: Built,
    marker: PhantomData<fn(K, F, P)>,
}

/// A pipeline that starts with the vertex shader `V`.
pub type RenderPipeline<V, P = NoPixel> = Pipeline<kind::Render, V, P>;
/// A pipeline that starts with the mesh shader `M`.
pub type MeshPipeline<M, P = NoPixel> = Pipeline<kind::Mesh, M, P>;
/// A pipeline of the compute shader `C`.
pub type ComputePipeline<C> = Pipeline<kind::Compute, C>;
/// A pipeline of the ray tracing shaders `S`.
pub type RayTracingPipeline<S> = Pipeline<kind::RayTracing, S>;

#[derive(Debug)]
pub(super) struct Built {
    pub gpu: Gpu,
    pub raw: vk::Pipeline,
    pub layout: PipelineLayout,
    /// A bit for each set that it binds.
    pub groups: u64,
    pub group_size: [u32; 3],
}

pub(super) type Declared = Option<&'static LayoutList>;

impl Built {
    fn new(
        gpu: &Gpu,
        raw: vk::Pipeline,
        layout: PipelineLayout,
        modules: &[Module],
        declared: Declared,
    ) -> Result<Built> {
        let group_size = modules.first().map_or([1; 3], Module::thread_group_size);
        let mut built = Built { gpu: gpu.clone(), raw, layout, groups: 0, group_size };
        let declared = std::iter::successors(declared, |LayoutList(_, rest)| *rest).map(|LayoutList(group, _)| *group);
        built.groups = built.layout.groups_of(&stages_of(modules), &Vec::from_iter(declared))?;
        Ok(built)
    }
}

impl Drop for Built {
    fn drop(&mut self) {
        // SAFETY: by the contract of `Gpu::new`, the device is alive and has finished with the pipeline.
        unsafe { self.gpu.device().destroy_pipeline(self.raw, None) };
    }
}

impl<K, F: Shader, P: Shader> Pipeline<K, F, P> {
    /// Takes over a pipeline that was built by hand.
    ///
    /// # Safety
    /// `raw` must be a live pipeline of this kind on the device of `gpu`, made with `layout` from `modules`, which
    /// are the modules of `F` and `P`. Nothing else may destroy it.
    pub unsafe fn from_raw(gpu: &Gpu, raw: vk::Pipeline, layout: PipelineLayout, modules: &[Module]) -> Result<Self> {
        Self::of(Built::new(gpu, raw, layout, modules, Self::DECLARED))
    }

    /// Every layout that its files declare.
    pub(super) const DECLARED: Declared = Known::<F, P>::LIST;

    /// Each pipeline's type compiles this anew, and `map` or `?` would add more functions.
    pub(super) fn of(built: Result<Built>) -> Result<Self> {
        match built {
            Ok(built) => Ok(Pipeline { built, marker: PhantomData }),
            Err(error) => Err(error),
        }
    }

    /// Vulkan's pipeline.
    pub fn raw(&self) -> vk::Pipeline {
        self.built.raw
    }

    /// Its layout.
    pub fn layout(&self) -> &PipelineLayout {
        &self.built.layout
    }
}

fn stages_of(modules: &[Module]) -> Vec<&'static EntryInfo> {
    modules.iter().map(|module| module.info).collect()
}

/// What every builder holds. It has no type parameter, so a program compiles its code once and not for every pipeline.
#[derive(Debug)]
pub(super) struct Common {
    pub gpu: Gpu,
    /// In pipeline order.
    pub modules: Vec<Result<Module>>,
    pub layout: Option<PipelineLayout>,
    pub cache: vk::PipelineCache,
    pub flags: vk::PipelineCreateFlags,
}

/// ash's result of creating pipelines.
pub(super) type Created = std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

/// Shader modules that live until their pipeline is made.
struct Loaded<'a>(&'a ash::Device, Vec<(vk::ShaderModule, CString)>);

impl Drop for Loaded<'_> {
    fn drop(&mut self) {
        for &(module, _) in &self.1 {
            // SAFETY: this made the module, and a pipeline does not need its modules.
            unsafe { self.0.destroy_shader_module(module, None) };
        }
    }
}

impl Common {
    pub fn new(gpu: &Gpu, module: Result<Module>) -> Common {
        Common {
            gpu: gpu.clone(),
            modules: vec![module],
            layout: None,
            cache: vk::PipelineCache::null(),
            flags: Default::default(),
        }
    }

    /// The pipeline that `create` makes of the stages and the layout. `link` fits each stage to the one before it.
    ///
    /// # Safety
    /// The modules must be valid SPIR-V, and `create` must return pipelines that nothing else owns.
    pub unsafe fn build(
        self,
        link: bool,
        declared: Declared,
        create: impl FnOnce(&[vk::PipelineShaderStageCreateInfo<'_>], vk::PipelineLayout) -> Created,
    ) -> Result<Built> {
        let mut modules = self.modules.into_iter().collect::<Result<Vec<Module>>>()?;
        for next in (1..modules.len()).filter(|_| link) {
            let (before, after) = modules.split_at_mut(next);
            crate::link(&mut before[next - 1], &mut after[0])?;
        }
        let stages = stages_of(&modules);
        let layout = self.layout.map_or_else(|| self.gpu.pipeline_layout(&stages), Ok)?;
        layout.groups_of(&stages, &[])?;

        let mut loaded = Loaded(self.gpu.device(), Vec::new());
        for module in &modules {
            let name = CString::new(module.info.name).map_err(|error| pipeline_error(&stages, error))?;
            let info = vk::ShaderModuleCreateInfo::default().code(&module.words);
            // SAFETY: the caller answers for the words.
            loaded.1.push((unsafe { loaded.0.create_shader_module(&info, None) }?, name));
        }
        let infos: Vec<_> = (loaded.1.iter().zip(&stages))
            .map(|((module, name), entry)| {
                vk::PipelineShaderStageCreateInfo::default().stage(entry.stage.to_vulkan()).module(*module).name(name)
            })
            .collect();
        let raw = create(&infos, layout.raw())
            .map_err(|(_, code)| pipeline_error(&stages, format!("Vulkan reports {code:?}")))?[0];
        Built::new(&self.gpu, raw, layout, &modules, declared)
    }
}

impl Stage {
    /// Vulkan's flag for it.
    pub fn to_vulkan(self) -> vk::ShaderStageFlags {
        use vk::ShaderStageFlags as Flags;
        match self {
            Stage::Vertex => Flags::VERTEX,
            Stage::Hull => Flags::TESSELLATION_CONTROL,
            Stage::Domain => Flags::TESSELLATION_EVALUATION,
            Stage::Geometry => Flags::GEOMETRY,
            Stage::Pixel => Flags::FRAGMENT,
            Stage::Compute => Flags::COMPUTE,
            Stage::Amplification => Flags::TASK_EXT,
            Stage::Mesh => Flags::MESH_EXT,
            Stage::RayGeneration => Flags::RAYGEN_KHR,
            Stage::Intersection => Flags::INTERSECTION_KHR,
            Stage::AnyHit => Flags::ANY_HIT_KHR,
            Stage::ClosestHit => Flags::CLOSEST_HIT_KHR,
            Stage::Miss => Flags::MISS_KHR,
            Stage::Callable => Flags::CALLABLE_KHR,
        }
    }
}

macro_rules! common_setters {
    () => {
        /// Uses a shared layout, or the application's own, instead of making one.
        pub fn layout(mut self, layout: &super::PipelineLayout) -> Self {
            self.common.layout = Some(layout.clone());
            self
        }

        /// Uses a pipeline cache.
        pub fn cache(mut self, cache: vk::PipelineCache) -> Self {
            self.common.cache = cache;
            self
        }

        /// Sets the flags of creation.
        pub fn flags(mut self, flags: vk::PipelineCreateFlags) -> Self {
            self.common.flags = flags;
            self
        }
    };
}
pub(super) use common_setters;

/// A compute pipeline that is being described.
#[derive(Debug)]
#[must_use = "`build` makes the pipeline"]
pub struct ComputeBuilder<C> {
    common: Common,
    marker: PhantomData<fn(C)>,
}

impl Gpu {
    /// Starts a compute pipeline.
    pub fn compute_pipeline<C>(&self, shader: Entry<C>) -> ComputeBuilder<C>
    where
        C: Compiled<flavor::Vulkan, Stage: IsStage<stage::ComputeShader, C>>,
    {
        ComputeBuilder { common: Common::new(self, shader.into_module()), marker: PhantomData }
    }
}

impl<C: Shader> ComputeBuilder<C> {
    common_setters!();

    /// Makes the pipeline.
    ///
    /// # Safety
    /// What was given to the builder must be valid for `vkCreateComputePipelines`.
    pub unsafe fn build(self) -> Result<ComputePipeline<C>> {
        // SAFETY: the caller's promise.
        Pipeline::of(unsafe { build_compute(self.common, ComputePipeline::<C>::DECLARED) })
    }
}

/// # Safety
/// As for [`ComputeBuilder::build`].
unsafe fn build_compute(common: Common, declared: Declared) -> Result<Built> {
    let (gpu, cache, flags) = (common.gpu.clone(), common.cache, common.flags);
    // SAFETY: the caller's promise.
    unsafe {
        common.build(false, declared, |stages, layout| {
            let info = vk::ComputePipelineCreateInfo::default().flags(flags).stage(stages[0]).layout(layout);
            gpu.device().create_compute_pipelines(cache, &[info], None)
        })
    }
}
