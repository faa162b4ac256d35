//! Building ray tracing pipelines.

use std::marker::PhantomData;

use ash::vk::{self, RayTracingShaderGroupTypeKHR as GroupType, SHADER_UNUSED_KHR};

use super::pipeline::{Common, common_setters};
use super::{Gpu, RayTracingPipeline};
use crate::checks::{IsStage, late, stage};
use crate::flavor::Vulkan;
use crate::{Compiled, Entry, Result, Shader, Then};

type Group = vk::RayTracingShaderGroupCreateInfoKHR<'static>;

/// A ray tracing pipeline that is being described.
///
/// Its shader groups are numbered in the order of the calls that add them, from 0 for the ray generation shader. The
/// application builds its shader binding table from those numbers.
#[derive(Debug)]
#[must_use = "`build` makes the pipeline"]
pub struct RayTracingBuilder<S> {
    common: Common,
    groups: Vec<Group>,
    recursion: u32,
    marker: PhantomData<fn(S)>,
}

fn group(ty: GroupType, general_shader: u32) -> Group {
    let group = Group::default().ty(ty).general_shader(general_shader).closest_hit_shader(SHADER_UNUSED_KHR);
    group.any_hit_shader(SHADER_UNUSED_KHR).intersection_shader(SHADER_UNUSED_KHR)
}

impl Gpu {
    /// Starts a pipeline with a ray generation shader.
    pub fn ray_tracing_pipeline<R>(&self, generation: Entry<R>) -> RayTracingBuilder<R>
    where
        R: Compiled<Vulkan, Stage: IsStage<stage::RayGenerationShader, R>>,
    {
        let common = Common::new(self, generation.into_module());
        RayTracingBuilder { common, groups: vec![group(GroupType::GENERAL, 0)], recursion: 1, marker: PhantomData }
    }
}

macro_rules! stages {
    ($($(#[$doc:meta])* $method:ident $stage:ident |$builder:ident, $index:ident| $place:expr;)*) => {$(
        $(#[$doc])*
        pub fn $method<E>(mut self, shader: Entry<E>) -> RayTracingBuilder<Then<S, E>>
        where
            E: Compiled<Vulkan, Stage: IsStage<stage::$stage, E>>,
        {
            const { late::agree(S::STAGES, E::INFO) };
            let ($index, $builder) = (self.common.modules.len() as u32, &mut self);
            $place;
            self.common.modules.push(shader.into_module());
            RayTracingBuilder { common: self.common, groups: self.groups, recursion: self.recursion, marker: PhantomData }
        }
    )*};
}

impl<S: Shader> RayTracingBuilder<S> {
    common_setters!();

    stages! {
        /// Adds a group of a miss shader.
        miss MissShader |builder, index| builder.groups.push(group(GroupType::GENERAL, index));
        /// Adds a group of a callable shader.
        callable CallableShader |builder, index| builder.groups.push(group(GroupType::GENERAL, index));
        /// Adds a closest-hit shader to the last group, or to a new hit group if that has no room for one.
        closest_hit ClosestHitShader |builder, index| builder.hit(|group| &mut group.closest_hit_shader, index);
        /// Adds an any-hit shader to the last group, or to a new hit group if that has no room for one.
        any_hit AnyHitShader |builder, index| builder.hit(|group| &mut group.any_hit_shader, index);
        /// Adds an intersection shader to the last group, or to a new hit group if that has no room for one.
        intersection IntersectionShader |builder, index| builder.hit(|group| &mut group.intersection_shader, index);
    }

    /// Adds an empty hit group, which the next hit shaders join.
    pub fn hit_group(mut self) -> Self {
        self.groups.push(group(GroupType::TRIANGLES_HIT_GROUP, SHADER_UNUSED_KHR));
        self
    }

    fn hit(&mut self, place: fn(&mut Group) -> &mut u32, index: u32) {
        let open = self.groups.pop_if(|last| last.ty != GroupType::GENERAL && *place(last) == SHADER_UNUSED_KHR);
        let mut last = open.unwrap_or_else(|| group(GroupType::TRIANGLES_HIT_GROUP, SHADER_UNUSED_KHR));
        *place(&mut last) = index;
        if last.intersection_shader != SHADER_UNUSED_KHR {
            last.ty = GroupType::PROCEDURAL_HIT_GROUP;
        }
        self.groups.push(last);
    }

    /// Sets how deeply `TraceRay` may recurse. The default is 1.
    pub fn recursion(mut self, depth: u32) -> Self {
        self.recursion = depth;
        self
    }

    /// Makes the pipeline.
    ///
    /// # Safety
    /// `extension` must be that of the `Gpu`'s device, and what was given to the builder must be valid for
    /// `vkCreateRayTracingPipelinesKHR`.
    pub unsafe fn build(self, extension: &ash::khr::ray_tracing_pipeline::Device) -> Result<RayTracingPipeline<S>> {
        let (cache, flags) = (self.common.cache, self.common.flags);
        // SAFETY: the caller's promise.
        RayTracingPipeline::of(unsafe {
            self.common.build(false, RayTracingPipeline::<S>::DECLARED, |stages, layout| {
                let info =
                    vk::RayTracingPipelineCreateInfoKHR::default().flags(flags).stages(stages).groups(&self.groups);
                let info = info.layout(layout).max_pipeline_ray_recursion_depth(self.recursion);
                extension.create_ray_tracing_pipelines(vk::DeferredOperationKHR::null(), cache, &[info], None)
            })
        })
    }
}
