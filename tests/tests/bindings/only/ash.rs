//! What only the ash back end does.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the context owns every object, and waits for each submission")]

use ash::vk::{self, BufferUsageFlags as Usage};
use example_app::vulkan::Context;
use shader_build_runtime::ash::{
    AccelerationStructure, PipelineLayout, StorageTexelBuffer, StorageTexture, TexelBuffer, Texture, viewport,
};
use shader_build_runtime::{AnyResource, Capacities, Data, DeviceAddress, include_shader, include_shaders};

use super::{Device, Requirements};
use crate::devices::on_ash::TARGET;

include_shaders!("vulkan");
include_shader!("images.hlsl");

/// A buffer that holds `bytes`, and its address.
fn addressed(context: &Context, bytes: &[u8], usage: Usage) -> (vk::Buffer, u64) {
    let buffer = context.buffer(bytes, usage | Usage::SHADER_DEVICE_ADDRESS).unwrap();
    (buffer, unsafe {
        context.gpu().device().get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer))
    })
}

#[test]
fn a_device_that_lacks_something_is_an_error_that_names_it_and_the_shader() {
    let needs = Requirements::with_capacities(Capacities::default().with("table", u32::MAX)).with(&resources::STREAMED);
    let error = Context::new(&needs).err().expect("an error").to_string();
    assert!(
        error.contains("update_after_bind_sampled_images")
            && error.contains("`streamed` in shaders/vulkan/resources.hlsl"),
        "{error}"
    );
}

#[test]
fn a_storage_texture_of_another_format_is_an_error_that_names_it() {
    let device = Device::new(Requirements::new().with(&images::MAIN));
    let sum = StorageTexture::from_raw(vk::ImageView::null(), vk::Format::R8_UNORM);
    let error = device.bind(images::Space1 { sum: &sum }).unwrap_err().to_string();
    assert!(error.contains("`sum`") && error.contains("r32f") && error.contains("R8_UNORM"), "{error}");
}

#[test]
fn texel_buffers_and_combined_samplers() {
    let device = Device::new(Requirements::new().with(&resources::PLAIN));
    let view = |buffer: &vk::Buffer| {
        let info =
            vk::BufferViewCreateInfo::default().buffer(*buffer).format(vk::Format::R32_SFLOAT).range(vk::WHOLE_SIZE);
        let view = unsafe { device.context.gpu().device().create_buffer_view(&info, None) }.unwrap();
        device.context.defer(move |device| unsafe { device.destroy_buffer_view(view, None) });
        view
    };
    let [texels, written, found] = [[1.0_f32, 2.0], [0.0; 2], [0.0; 2]].map(|values| device.storage(&values));
    let space = resources::Space1 {
        texels: &TexelBuffer::from_raw(view(texels.raw())),
        written: &StorageTexelBuffer::from_raw(view(written.raw())),
        image: &device.texture([40, 50]).with_sampler(&device.sampler(false)),
    };
    device
        .run(
            resources::PLAIN,
            (&device.bind(resources::Space0 { found: &found }).unwrap(), &device.bind(space).unwrap()),
            1,
        )
        .unwrap();
    assert_eq!((device.read(&written)[0], device.read(&found)[0]), (2.0, 40.0));
}

#[test]
fn aliases_share_one_field() {
    let device = Device::new(Requirements::new().with(&resources::ALIASED));
    let (buffers, found) = (
        [AnyResource::new(device.storage(&[0.5_f32])), AnyResource::new(device.storage(&[3_u32]))],
        device.storage(&[0.0_f32]),
    );
    let aliases = device.bind(resources::Space2 { as_floats: &buffers }).unwrap();
    device.run(resources::ALIASED, (&device.bind(resources::Space0 { found: &found }).unwrap(), &aliases), 1).unwrap();
    assert_eq!(device.read(&found), [3.5]);

    let error = device
        .bind(resources::Space2 { as_floats: &[AnyResource::new(device.sampler(true))] })
        .unwrap_err()
        .to_string();
    assert!(error.contains("`as_floats`") && error.contains("SAMPLER"), "{error}");
}

#[test]
fn a_slot_of_a_table_is_replaced_after_it_was_bound() {
    let device = Device::new(Requirements::new().with(&resources::STREAMED));
    let (gpu, found, late) = (device.context.gpu(), device.storage(&[0.0_f32]), [device.texture([77, 0])]);
    let (output, table) = (
        device.bind(resources::Space0 { found: &found }).unwrap(),
        device.bind(resources::Space3 { table: &[] }).unwrap(),
    );
    unsafe {
        let pipeline = gpu.compute_pipeline(resources::STREAMED).build().unwrap();
        let record = |commands| {
            pipeline.set(commands, (&output, &table)).dispatch([1; 3]);
            gpu.replace(&table, resources::Layout3::table(), 5, &late).unwrap();
        };
        device.context.submit(record).unwrap();
        assert!(
            gpu.replace(&table, resources::Layout3::table(), 8, &late)
                .unwrap_err()
                .to_string()
                .contains("capacity is 8")
        );
    }
    assert_eq!(device.read(&found), [77.0]);
}

#[test]
fn a_long_array_is_written_in_several_batches() {
    let device = Device::new(Requirements::new().with(&resources::CHOSEN));
    let textures = Vec::from_iter((0..70).map(|index| device.texture([index, 0])));
    let found = device.storage(&[0.0_f32; 70]);
    let groups = (
        &device.bind(resources::Space0 { found: &found }).unwrap(),
        &device.bind(resources::Space4 { many: &textures }).unwrap(),
    );
    device.run(resources::CHOSEN, groups, 70).unwrap();
    assert_eq!(device.read(&found), Vec::from_iter((0..70_u8).map(f32::from)));
}

#[test]
fn descriptor_heaps() {
    let device = Device::new(Requirements::new().with(&heap::MAIN));
    let found = device.storage(&[0.0_f32]);
    let resources = [AnyResource::new(found.clone()), AnyResource::new(device.texture([5, 6]))];
    let space = heap::Space1 {
        ResourceDescriptorHeap: &resources,
        SamplerDescriptorHeap: &[AnyResource::new(device.sampler(false))],
    };
    device.run(heap::MAIN, &device.bind(space).unwrap(), 1).unwrap();
    assert_eq!(device.read(&found), [6.0]);
}

#[test]
fn a_layout_of_the_applications_own_and_an_indirect_dispatch() {
    let device = Device::new(Requirements::new().with(&resources::CHOSEN));
    let (gpu, found) = (device.context.gpu(), device.storage(&[0.0_f32; 3]));
    let output = device.bind(resources::Space0 { found: &found }).unwrap();
    let many = device.bind(resources::Space4 { many: &[1, 2, 3].map(|grey| device.texture([grey, 0])) }).unwrap();
    let mut sets = [gpu.layout::<resources::Layout0>().unwrap(); 5];
    sets[4] = gpu.layout::<resources::Layout4>().unwrap();
    unsafe {
        let raw = gpu
            .device()
            .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)
            .unwrap();
        device.context.defer(move |device| device.destroy_pipeline_layout(raw, None));
        let layout = PipelineLayout::from_raw(raw, vk::ShaderStageFlags::empty());
        let (pipeline, groups) =
            (gpu.compute_pipeline(resources::CHOSEN).layout(&layout).build().unwrap(), device.storage(&[[2, 1, 1]]));
        device.context.submit(|commands| pipeline.set(commands, (&many, &output)).dispatch_indirect(&groups)).unwrap();
    }
    assert_eq!(device.read(&found), [1.0, 2.0, 0.0]);
}

#[test]
fn a_subpass_input_in_a_render_pass() {
    include_shader!("targets.hlsl");
    const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;
    let device = Device::new(Requirements::new().with(&targets::VS_MAIN).with(&subpass::PS_MAIN));
    let (context, raw) = (&device.context, device.context.gpu().device());
    let (earlier, target) = (
        context.image_of([1, 1], vk::Format::R32_SFLOAT, 1, &41_f32.to_le_bytes()).unwrap(),
        context.image([1, 1], TARGET, 1).unwrap(),
    );
    let group = device.bind(subpass::Space0 { earlier: &Texture::from_raw(earlier.view, GENERAL) }).unwrap();
    let corners =
        device.storage(&[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|position| targets::Corner { position }));

    let attachment = vk::AttachmentDescription::default().samples(vk::SampleCountFlags::TYPE_1);
    let attachments =
        [vk::Format::R32_SFLOAT, TARGET].map(|it| attachment.format(it).initial_layout(GENERAL).final_layout(GENERAL));
    let [input, color] = [0, 1].map(|attachment| [vk::AttachmentReference { attachment, layout: GENERAL }]);
    let subpasses = [vk::SubpassDescription::default().input_attachments(&input).color_attachments(&color)];
    let (views, extent) = ([earlier.view, target.view], vk::Extent2D { width: 1, height: 1 });
    unsafe {
        let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        let pass = raw.create_render_pass(&info, None).unwrap();
        let info =
            vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views).width(1).height(1).layers(1);
        let framebuffer = raw.create_framebuffer(&info, None).unwrap();
        let stages = context.gpu().render_pipeline(targets::VS_MAIN).pixel(subpass::PS_MAIN, [TARGET]);
        let pipeline = stages.render_pass(pass, 0).build().unwrap();
        let begin =
            vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(framebuffer).render_area(extent.into());
        let record = |commands| {
            raw.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            raw.cmd_set_viewport(commands, 0, &[viewport(extent)]);
            raw.cmd_set_scissor(commands, 0, &[extent.into()]);
            pipeline.set(commands, &group).draw(&corners);
            raw.cmd_end_render_pass(commands);
        };
        context.submit(record).unwrap();
        raw.destroy_framebuffer(framebuffer, None);
        raw.destroy_render_pass(pass, None);
    }
    assert_eq!(f32::slice_from_bytes(&context.download(&target, 16).unwrap())[0], 42.0);
}

#[test]
fn device_addresses() {
    let device = Device::new(Requirements::new().with(&pointers::MAIN));
    let node = |next, value| {
        DeviceAddress::from_raw(
            addressed(&device.context, &Data::slice_to_bytes(&[pointers::Node { next, value }]), Usage::empty()).1,
        )
    };
    let found = device.storage(&[0.0_f32]);
    let list = pointers::List { head: node(node(DeviceAddress::NULL, 2.0), 4.0) };
    device.run_pushing(pointers::MAIN, &device.bind(pointers::Space0 { found: &found }).unwrap(), &list);
    assert_eq!(device.read(&found), [42.0]);
}

#[test]
fn tessellation_and_geometry_stages_link_by_semantic() {
    use stages::{DOMAIN, GEOMETRY, HULL, PIXEL, VERTEX};
    let device = Device::new(Requirements::new().with(&VERTEX).with(&HULL).with(&DOMAIN).with(&GEOMETRY).with(&PIXEL));
    let builder = device.context.gpu().render_pipeline(VERTEX).tessellation(HULL, DOMAIN, 3).geometry(GEOMETRY);
    let pipeline = unsafe { builder.pixel(PIXEL, [TARGET]).build() }.unwrap();
    assert_eq!(device.pixel(|commands| unsafe { pipeline.set(commands, ()).draw(3) }), [4321.0; 4]);
}

#[test]
fn mesh_pipelines() {
    use stages::{AMPLIFICATION, MESH, PIXEL};
    let device = Device::new(Requirements::new().with(&AMPLIFICATION).with(&MESH).with(&PIXEL));
    let extension = ash::ext::mesh_shader::Device::new(&device.context.instance, device.context.gpu().device());
    let pipeline =
        unsafe { device.context.gpu().mesh_pipeline(MESH).amplification(AMPLIFICATION).pixel(PIXEL, [TARGET]).build() }
            .unwrap();
    assert_eq!(
        device.pixel(|commands| unsafe { extension.cmd_draw_mesh_tasks(pipeline.set(commands, ()).ready(), 1, 1, 1) }),
        [65.0; 4]
    );
}

/// A top-level acceleration structure without instances.
fn empty_world(context: &Context) -> AccelerationStructure {
    const ROOM: [u8; 0x4000] = [0; 0x4000];
    let extension = ash::khr::acceleration_structure::Device::new(&context.instance, context.gpu().device());
    let (top, buffer) = (
        vk::AccelerationStructureTypeKHR::TOP_LEVEL,
        addressed(context, &ROOM, Usage::ACCELERATION_STRUCTURE_STORAGE_KHR).0,
    );
    let info = vk::AccelerationStructureCreateInfoKHR::default().ty(top).buffer(buffer).size(ROOM.len() as u64);
    let world = unsafe { extension.create_acceleration_structure(&info, None) }.unwrap();

    let data = vk::DeviceOrHostAddressConstKHR {
        device_address: addressed(context, &ROOM, Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR).1,
    };
    let instances = vk::AccelerationStructureGeometryDataKHR {
        instances: vk::AccelerationStructureGeometryInstancesDataKHR::default().data(data),
    };
    let geometry = [vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::INSTANCES)
        .geometry(instances)];
    let scratch = vk::DeviceOrHostAddressKHR {
        device_address: addressed(context, &ROOM, Usage::empty()).1.next_multiple_of(256),
    };
    let build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
        .ty(top)
        .dst_acceleration_structure(world)
        .geometries(&geometry);
    unsafe {
        context.submit(|commands| {
            extension.cmd_build_acceleration_structures(
                commands,
                &[build.scratch_data(scratch)],
                &[&[Default::default()]],
            )
        })
    }
    .unwrap();
    context.defer(move |_| unsafe { extension.destroy_acceleration_structure(world, None) });
    AccelerationStructure::from_raw(world)
}

#[test]
fn ray_tracing_pipelines_and_acceleration_structures() {
    const HANDLE: usize = 32;
    let device = Device::new(Requirements::new().with(&rays::GENERATION).with(&rays::MISS).with(&rays::HIT));
    let (context, found) = (&device.context, device.storage(&[0.0_f32]));
    let group = device.bind(rays::Space0 { world: &empty_world(context), found: &found }).unwrap();
    let extension = ash::khr::ray_tracing_pipeline::Device::new(&context.instance, context.gpu().device());
    unsafe {
        let pipeline = context
            .gpu()
            .ray_tracing_pipeline(rays::GENERATION)
            .miss(rays::MISS)
            .closest_hit(rays::HIT)
            .build(&extension)
            .unwrap();
        let [generation, miss, hit] = [0, 1, 2].map(|group| {
            let handle = extension.get_ray_tracing_shader_group_handles(pipeline.raw(), group, 1, HANDLE).unwrap();
            // However the buffer is aligned, a copy of the handle starts at each multiple of 64.
            let address = addressed(context, &handle.repeat(4), Usage::SHADER_BINDING_TABLE_KHR).1;
            assert_eq!(address % HANDLE as u64, 0);
            vk::StridedDeviceAddressRegionKHR {
                device_address: address.next_multiple_of(64),
                stride: HANDLE as u64,
                size: HANDLE as u64,
            }
        });
        let trace = |commands| {
            extension.cmd_trace_rays(
                pipeline.set(commands, &group).ready(),
                &generation,
                &miss,
                &hit,
                &Default::default(),
                1,
                1,
                1,
            )
        };
        context.submit(trace).unwrap();
    }
    assert_eq!(device.read(&found), [7.0]);
}
