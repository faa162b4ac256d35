//! Layouts and pipelines for modules that are known only at run time.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::time::Instant;

use ash::vk::{self, DescriptorType, ShaderStageFlags as Stages};
use example_app::Result;
use example_app::vulkan::Context;
use shader_build_reflect::{Count, Descriptor, DescriptorKind, Dimension};

use super::case::{Case, Module};

pub const TARGET: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

pub fn descriptor_type(descriptor: &Descriptor) -> Result<DescriptorType> {
    Ok(match &descriptor.kind {
        DescriptorKind::ConstantBuffer(_) => DescriptorType::UNIFORM_BUFFER,
        DescriptorKind::StructuredBuffer { .. } | DescriptorKind::RawBuffer { .. } | DescriptorKind::Counter => {
            DescriptorType::STORAGE_BUFFER
        }
        DescriptorKind::Sampler { .. } => DescriptorType::SAMPLER,
        DescriptorKind::Texture(texture) => match (texture.dimension == Dimension::Buffer, texture.writable) {
            (false, false) => DescriptorType::SAMPLED_IMAGE,
            (false, true) => DescriptorType::STORAGE_IMAGE,
            (true, false) => DescriptorType::UNIFORM_TEXEL_BUFFER,
            (true, true) => DescriptorType::STORAGE_TEXEL_BUFFER,
        },
        _ => return Err(format!("the kind of `{}` is not supported", descriptor.name).into()),
    })
}

pub fn descriptor_count(descriptor: &Descriptor) -> u32 {
    match descriptor.count {
        Count::One => 1,
        Count::Fixed(length) => length,
        Count::Unbounded => 16,
    }
}

/// One layout for all the modules of a case.
pub struct Layout<'a> {
    /// By set and binding, each with a module that declares it.
    pub descriptors: BTreeMap<(u32, u32), (&'a Descriptor, &'a Module)>,
    pub raw: vk::PipelineLayout,
    sets: Vec<vk::DescriptorSetLayout>,
    sizes: Vec<vk::DescriptorPoolSize>,
    vertex: Option<&'a Module>,
}

impl<'a> Layout<'a> {
    pub fn new(context: &Context, case: &'a Case) -> Result<Self> {
        let modules = case.modules.iter().rev();
        let mut declared = Vec::from_iter(modules.flat_map(|module| {
            module.reflection.descriptors.iter().map(move |it| ((it.set, it.binding), (it, module)))
        }));
        // The last one stays, and an image must have the format that any module states.
        declared.sort_by_key(|(_, (it, _))| matches!(&it.kind, DescriptorKind::Texture(it) if it.format.is_some()));
        let (descriptors, device) = (BTreeMap::from_iter(declared), context.gpu().device());
        let (mut sets, mut sizes) = (Vec::new(), Vec::new());
        for set in 0..=descriptors.keys().last().map_or(0, |(set, _)| *set) {
            let mut bindings = Vec::new();
            for (&(_, binding), (descriptor, _)) in descriptors.range((set, 0)..(set + 1, 0)) {
                let (ty, descriptor_count) = (descriptor_type(descriptor)?, descriptor_count(descriptor));
                let slot = vk::DescriptorSetLayoutBinding::default().binding(binding).stage_flags(Stages::ALL);
                bindings.push(slot.descriptor_type(ty).descriptor_count(descriptor_count));
                sizes.push(vk::DescriptorPoolSize { ty, descriptor_count });
            }
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: the binding numbers are distinct, and the context destroys the layout after its users.
            unsafe {
                let layout = device.create_descriptor_set_layout(&info, None)?;
                context.defer(move |device| device.destroy_descriptor_set_layout(layout, None));
                sets.push(layout);
            }
        }
        let push = [vk::PushConstantRange { stage_flags: Stages::ALL, offset: 0, size: 128 }];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        // SAFETY: every device has that many bytes of push constants.
        unsafe {
            let raw = device.create_pipeline_layout(&info, None)?;
            context.defer(move |device| device.destroy_pipeline_layout(raw, None));
            Ok(Layout { descriptors, raw, sets, sizes, vertex: case.vertex.as_ref() })
        }
    }

    pub fn allocate(&self, context: &Context) -> Result<Vec<vk::DescriptorSet>> {
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(self.sets.len() as u32).pool_sizes(&self.sizes);
        // SAFETY: the pool has room for these sets.
        unsafe {
            let pool = context.gpu().device().create_descriptor_pool(&info, None)?;
            context.defer(move |device| device.destroy_descriptor_pool(pool, None));
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&self.sets);
            Ok(context.gpu().device().allocate_descriptor_sets(&info)?)
        }
    }

    /// The pipeline of `module`, and the seconds that the driver took to build it.
    pub fn build(&self, context: &Context, module: &Module) -> Result<(vk::Pipeline, f64)> {
        let (device, name, start) = (context.gpu().device(), CString::new(&*module.entry().name)?, Instant::now());
        // SAFETY: the modules are a compiler's, and the layout has all their resources.
        unsafe {
            let stage = |module: &Module, stage| -> Result<_> {
                let raw =
                    device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&module.words), None)?;
                context.defer(move |device| device.destroy_shader_module(raw, None));
                Ok(vk::PipelineShaderStageCreateInfo::default().module(raw).stage(stage).name(&name))
            };
            let made = match self.vertex {
                Some(vertex) => self.graphics(
                    device,
                    &[stage(vertex, Stages::VERTEX)?.name(c"main"), stage(module, Stages::FRAGMENT)?],
                ),
                None => {
                    let info = vk::ComputePipelineCreateInfo::default().stage(stage(module, Stages::COMPUTE)?);
                    device.create_compute_pipelines(vk::PipelineCache::null(), &[info.layout(self.raw)], None)
                }
            };
            let pipeline = made.map_err(|(_, code)| code)?[0];
            context.defer(move |device| device.destroy_pipeline(pipeline, None));
            Ok((pipeline, start.elapsed().as_secs_f64()))
        }
    }

    /// # Safety
    /// The stages must be valid, and fit this layout.
    unsafe fn graphics(
        &self,
        device: &ash::Device,
        stages: &[vk::PipelineShaderStageCreateInfo<'_>],
    ) -> std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)> {
        let vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let (opaque, states) = (
            [shader_build_runtime::ash::Target::from(TARGET).blend],
            [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR],
        );
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&states);
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[TARGET]);
        let info = vk::GraphicsPipelineCreateInfo::default().stages(stages).layout(self.raw).push_next(&mut rendering);
        let info = info.vertex_input_state(&vertices).input_assembly_state(&assembly).viewport_state(&viewport);
        let info = info.rasterization_state(&rasterization).multisample_state(&samples).color_blend_state(&blend);
        // SAFETY: the caller's promise.
        unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[info.dynamic_state(&dynamic)], None) }
    }
}
