//! The operations on ash. Commands are recorded and never submitted.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the context owns every object, and nothing is submitted")]

use ash::vk::{self, DescriptorType as Type, PipelineBindPoint as Point};
use example_app::shaders::{arrange, scene};
use example_app::vulkan::Context;
use example_app::{Result, content, with_ash};
use shader_build_runtime::ash::{ComparisonSampler, Sampler};
use shader_build_runtime::{Placeholder, bytemuck};

use super::{BATCH, Way, compare, repeated};

const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;

pub fn run() -> Result<()> {
    let context = &Context::new(&with_ash::requirements())?;
    eprintln!("ash on {}", context.name);
    sets(context)?;
    commands(context)
}

fn sets(context: &Context) -> Result<()> {
    let (gpu, device) = (context.gpu(), context.gpu().device());
    let (spheres, materials) =
        (context.storage(&[scene::Sphere::default(); 4])?, context.storage(&content::materials())?);
    let textures = (0..8).map(|_| Ok(context.image([4; 2], COLOR, 1)?.texture())).collect::<Result<Vec<_>>>()?;
    let sampler = context.sampler(Default::default())?;
    let (shadow_sampler, trilinear) = (ComparisonSampler::from_raw(sampler), Sampler::from_raw(sampler));
    let pool = unsafe { gpu.pool().room_for::<scene::Layout1>(BATCH).room_for::<scene::Layout2>(BATCH).build() }?;
    let reset = || unsafe { device.reset_descriptor_pool(pool.raw(), Default::default()) }.unwrap();

    // Both spaces have a buffer, textures and a sampler on these bindings.
    let by_hand = |layout, buffer: &vk::Buffer, images: &[vk::DescriptorImageInfo]| unsafe {
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw()).set_layouts(&layouts);
        let set = device.allocate_descriptor_sets(&info).unwrap()[0];
        let write =
            |binding, ty| vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(ty);
        let buffers = [vk::DescriptorBufferInfo::default().buffer(*buffer).range(vk::WHOLE_SIZE)];
        let samplers = [vk::DescriptorImageInfo::default().sampler(sampler)];
        let writes = [
            write(0, Type::STORAGE_BUFFER).buffer_info(&buffers),
            write(1, Type::SAMPLED_IMAGE).image_info(images),
            write(128, Type::SAMPLER).image_info(&samplers),
        ];
        device.update_descriptor_sets(&writes, &[]);
        set
    };
    let image = |index: usize| {
        vk::DescriptorImageInfo::default().image_view(textures[index].raw()).image_layout(vk::ImageLayout::GENERAL)
    };

    let layout = gpu.layout::<scene::Layout1>()?;
    compare("ash | Make a set of a buffer, a texture and a sampler", |way| {
        reset();
        let space = || scene::Space1 { spheres: &spheres, shadow_map: &textures[0], shadow_sampler: &shadow_sampler };
        match way {
            Way::Generated => repeated(|| unsafe { gpu.bind(pool.raw(), space()) }.unwrap()),
            Way::ByHand => repeated(|| by_hand(layout, spheres.raw(), &[image(0)])),
        }
    });
    let layout = gpu.layout::<scene::Layout2>()?;
    compare("ash | Make a set with an array of 8 textures", |way| {
        reset();
        let space = || scene::Space2 { materials: &materials, textures: &textures, trilinear: &trilinear };
        match way {
            Way::Generated => repeated(|| unsafe { gpu.bind(pool.raw(), space()) }.unwrap()),
            Way::ByHand => {
                repeated(|| by_hand(layout, materials.raw(), &Vec::from_iter((0..textures.len()).map(image))))
            }
        }
    });
    Ok(())
}

fn commands(context: &Context) -> Result<()> {
    let (gpu, device, none) = (context.gpu(), context.gpu().device(), &Placeholder);
    let (vertices, indices) = (context.storage(&[scene::Vertex::default(); 3])?, context.storage(&[0_u32, 1, 2])?);
    let (spheres, target) = (context.storage(&[scene::Sphere::default(); 4])?, context.image([4; 2], COLOR, 1)?);
    let pool = gpu.pool().room_for::<scene::Layout0>(1).room_for::<scene::Layout1>(1).room_for::<scene::Layout2>(1);
    let info = vk::CommandBufferAllocateInfo::default().command_pool(context.commands).command_buffer_count(1);
    unsafe {
        let (pool, commands) =
            (pool.room_for::<arrange::Layout0>(1).build()?, device.allocate_command_buffers(&info)?[0]);
        let begin = || {
            device.reset_command_pool(context.commands, Default::default()).unwrap();
            device.begin_command_buffer(commands, &Default::default()).unwrap();
        };

        let frame = gpu.bind(pool.raw(), scene::Space0 { frame: none })?;
        let lighting = gpu.bind(pool.raw(), scene::Space1 { spheres: none, shadow_map: none, shadow_sampler: none })?;
        let surfaces = gpu.bind(pool.raw(), scene::Space2 { materials: none, textures: &[], trilinear: none })?;
        let pipeline = gpu.render_pipeline(scene::VS_MAIN).pixel(scene::PS_MAIN, [COLOR]).build()?;
        let draw = |way| match way {
            Way::Generated => repeated(|| {
                pipeline.set(commands, (&frame, &lighting, &surfaces)).draw_indexed((&vertices, &spheres), &indices);
            }),
            Way::ByHand => repeated(|| {
                let sets = [*frame.raw(), *lighting.raw(), *surfaces.raw()];
                device.cmd_bind_pipeline(commands, Point::GRAPHICS, pipeline.raw());
                device.cmd_bind_descriptor_sets(commands, Point::GRAPHICS, pipeline.layout().raw(), 0, &sets, &[]);
                device.cmd_bind_vertex_buffers(commands, 0, &[*vertices.raw(), *spheres.raw()], &[0; 2]);
                device.cmd_bind_index_buffer(commands, *indices.raw(), 0, vk::IndexType::UINT32);
                device.cmd_draw_indexed(commands, 3, 4, 0, 0, 0);
            }),
        };
        compare("ash | Bind a pipeline, 3 sets and 3 buffers, and draw", |way| {
            let mut time = 0.0;
            begin();
            context.pass(commands, Some(&target), None, || time = draw(way));
            time
        });

        let group = gpu.bind(pool.raw(), arrange::Space0 { spheres: &spheres })?;
        let (pipeline, value) = (gpu.compute_pipeline(arrange::MAIN).build()?, content::arrangement(1.0));
        compare("ash | Bind a pipeline, a set and push constants, and dispatch", |way| {
            begin();
            match way {
                Way::Generated => {
                    repeated(|| pipeline.set(commands, &group).push(&value).dispatch_threads([100, 1, 1]))
                }
                Way::ByHand => repeated(|| {
                    let layout = pipeline.layout().raw();
                    device.cmd_bind_pipeline(commands, Point::COMPUTE, pipeline.raw());
                    device.cmd_bind_descriptor_sets(commands, Point::COMPUTE, layout, 0, &[*group.raw()], &[]);
                    device.cmd_push_constants(
                        commands,
                        layout,
                        vk::ShaderStageFlags::ALL,
                        0,
                        bytemuck::bytes_of(&value),
                    );
                    device.cmd_dispatch(commands, 2, 1, 1);
                }),
            }
        });
    }
    Ok(())
}
