//! The state of a graphics pipeline, apart from the types of its shaders.

use ash::vk;

use super::Target;
use super::pipeline::{Built, Common, Declared};
use crate::Result;
use crate::info::EntryInfo;

#[derive(Debug, Default)]
pub(super) struct State<'a> {
    pub targets: Vec<Target>,
    pub input_assembly: vk::PipelineInputAssemblyStateCreateInfo<'a>,
    pub patch_points: u32,
    pub rasterization: vk::PipelineRasterizationStateCreateInfo<'a>,
    pub multisample: vk::PipelineMultisampleStateCreateInfo<'a>,
    pub depth_format: vk::Format,
    pub depth_stencil: vk::PipelineDepthStencilStateCreateInfo<'a>,
    pub dynamic: Vec<vk::DynamicState>,
    pub render_pass: Option<(vk::RenderPass, u32)>,
    pub view_mask: u32,
}

impl State<'_> {
    pub fn new() -> Self {
        let mut state =
            State { dynamic: vec![vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR], ..State::default() };
        state.input_assembly.topology = vk::PrimitiveTopology::TRIANGLE_LIST;
        state.rasterization.line_width = 1.0;
        state.multisample.rasterization_samples = vk::SampleCountFlags::TYPE_1;
        state
    }

    pub fn set_targets(&mut self, pixel: &EntryInfo, targets: &[Target]) {
        pixel.targets.iter().zip(targets).for_each(|(&location, &target)| self.set_target(location, target));
    }

    pub fn set_target(&mut self, location: u32, target: Target) {
        let location = location.min(64) as usize;
        self.targets.resize(self.targets.len().max(location + 1), Target::default());
        self.targets[location] = target;
    }

    /// # Safety
    /// As for `GraphicsBuilder::build`.
    pub unsafe fn build(&self, common: Common, first: &EntryInfo, declared: Declared) -> Result<Built> {
        let (gpu, cache) = (common.gpu.clone(), common.cache);
        // SAFETY: the caller's promise.
        unsafe {
            self.build_with(common, first, declared, |info| {
                gpu.device()
                    .create_graphics_pipelines(cache, &[info], None)
                    .map_err(|(_, code)| code)
                    .map(|made| made[0])
            })
        }
    }

    /// # Safety
    /// As for `GraphicsBuilder::build_with`.
    pub unsafe fn build_with(
        &self,
        common: Common,
        first: &EntryInfo,
        declared: Declared,
        create: impl FnOnce(vk::GraphicsPipelineCreateInfo<'_>) -> ash::prelude::VkResult<vk::Pipeline>,
    ) -> Result<Built> {
        let flags = common.flags;
        let (bindings, attributes) = vertex_input(first);
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(self.patch_points);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let (formats, blends): (Vec<_>, Vec<_>) =
            self.targets.iter().map(|target| (target.format, target.blend)).unzip();
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&self.dynamic);

        let mut rendering =
            vk::PipelineRenderingCreateInfo::default().view_mask(self.view_mask).color_attachment_formats(&formats);
        if self.depth_format != vk::Format::S8_UINT {
            rendering.depth_attachment_format = self.depth_format;
        }
        if self.depth_stencil.stencil_test_enable == vk::TRUE {
            rendering.stencil_attachment_format = self.depth_format;
        }
        let describe = |stages: &[vk::PipelineShaderStageCreateInfo<'_>], layout| {
            let info = vk::GraphicsPipelineCreateInfo::default()
                .flags(flags)
                .stages(stages)
                .layout(layout)
                .vertex_input_state(&vertex_input)
                .input_assembly_state(&self.input_assembly)
                .viewport_state(&viewport)
                .rasterization_state(&self.rasterization)
                .multisample_state(&self.multisample)
                .depth_stencil_state(&self.depth_stencil)
                .color_blend_state(&blend)
                .dynamic_state(&dynamic);
            let info = if self.patch_points > 0 { info.tessellation_state(&tessellation) } else { info };
            let info = match self.render_pass {
                Some((render_pass, subpass)) => info.render_pass(render_pass).subpass(subpass),
                None => info.push_next(&mut rendering),
            };
            create(info).map(|pipeline| vec![pipeline]).map_err(|code| (Vec::new(), code))
        };
        // SAFETY: the caller's promise.
        unsafe { common.build(true, declared, describe) }
    }
}

/// The vertex bindings and attributes of the entry point with this table, for building a pipeline by hand.
pub fn vertex_input(
    shader: &EntryInfo,
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
    for (binding, buffer) in (0..).zip(shader.vertex_buffers) {
        let input_rate = if buffer.per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
        bindings.push(vk::VertexInputBindingDescription { binding, stride: buffer.stride, input_rate });
        attributes.extend(buffer.attributes.iter().map(|&(location, offset, format)| {
            vk::VertexInputAttributeDescription { location, binding, format: format.to_vulkan(), offset }
        }));
    }
    (bindings, attributes)
}
