//! The operations on wgpu. It checks commands when their encoder is finished, so that is timed too.

use example_app::shaders::{arrange, scene};
use example_app::{Result, content, with_wgpu};
use shader_build_runtime::wgpu::Gpu;
use shader_build_runtime::{Placeholder, bytemuck};
use wgpu::{BindGroupEntry, BindingResource, TextureFormat};

use super::{BATCH, Way, compare, repeated, seconds};

pub fn run() -> Result<()> {
    let (adapter, (device, queue)) = with_wgpu::open_device(&wgpu::Instance::default(), None)?;
    eprintln!("wgpu on {}", adapter.get_info().name);
    let gpu = Gpu::new(&device);
    let texture = |format| device.create_texture(&with_wgpu::texture([4; 2], format));
    let (color, depth) = (TextureFormat::Rgba8Unorm, TextureFormat::Depth32Float);
    let (spheres, materials) = (gpu.storage_zeroed::<scene::Sphere>(4), gpu.storage(&content::materials()));
    let shadow_map = gpu.texture(&texture(depth))?;
    let textures = (0..8).map(|_| Ok(gpu.texture(&texture(color))?)).collect::<Result<Vec<_>>>()?;
    let shadow_sampler = gpu.comparison_sampler(wgpu::CompareFunction::Less, &Default::default());
    let trilinear = gpu.sampler(&Default::default());
    let by_hand = |layout, entries: &[BindGroupEntry<'_>]| {
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    };
    let entry = |binding, resource| BindGroupEntry { binding, resource };

    let lighting =
        || gpu.bind(scene::Space1 { spheres: &spheres, shadow_map: &shadow_map, shadow_sampler: &shadow_sampler });
    let layout = gpu.layout::<scene::Layout1>()?;
    compare("wgpu | Make a group of a buffer, a texture and a sampler", |way| match way {
        Way::Generated => repeated(|| lighting().unwrap()),
        Way::ByHand => repeated(|| {
            let (view, sampler) =
                (BindingResource::TextureView(shadow_map.raw()), BindingResource::Sampler(shadow_sampler.raw()));
            by_hand(&layout, &[entry(0, spheres.raw().as_entire_binding()), entry(1, view), entry(128, sampler)])
        }),
    });

    let surfaces = || gpu.bind(scene::Space2 { materials: &materials, textures: &textures, trilinear: &trilinear });
    let layout = gpu.layout::<scene::Layout2>()?;
    compare("wgpu | Make a group with an array of 8 textures", |way| match way {
        Way::Generated => repeated(|| surfaces().unwrap()),
        Way::ByHand => repeated(|| {
            let views = Vec::from_iter(textures.iter().map(|texture| texture.raw()));
            let entries = [
                BindGroupEntry { binding: 0, resource: materials.raw().as_entire_binding() },
                BindGroupEntry { binding: 1, resource: BindingResource::TextureViewArray(&views) },
                BindGroupEntry { binding: 128, resource: BindingResource::Sampler(trilinear.raw()) },
            ];
            by_hand(&layout, &entries)
        }),
    });

    let (frame, lighting, surfaces) = (gpu.bind(scene::Space0 { frame: &Placeholder })?, lighting()?, surfaces()?);
    let (vertices, indices) = (gpu.vertices(&[scene::Vertex::default(); 3]), gpu.indices(&[0_u32, 1, 2]));
    let pipeline = gpu.render_pipeline(scene::VS_MAIN).pixel(scene::PS_MAIN, [color]).build()?;
    let target = texture(color).create_view(&Default::default());
    let draw = |way, pass: &mut wgpu::RenderPass<'_>| match way {
        Way::Generated => {
            pipeline.set(pass, (&frame, &lighting, &surfaces)).draw_indexed((&vertices, &spheres), &indices)
        }
        Way::ByHand => {
            pass.set_pipeline(pipeline.raw());
            pass.set_bind_group(0, frame.raw(), &[]);
            pass.set_bind_group(1, lighting.raw(), &[]);
            pass.set_bind_group(2, surfaces.raw(), &[]);
            pass.set_index_buffer(indices.raw().slice(..), wgpu::IndexFormat::Uint32);
            pass.set_vertex_buffer(0, vertices.raw().slice(..));
            pass.set_vertex_buffer(1, spheres.raw().slice(..));
            pass.draw_indexed(0..3, 0, 0..4);
        }
    };
    compare("wgpu | Set a pipeline, 3 groups and 3 buffers, and draw", |way| {
        encoded(&device, |encoder| {
            with_wgpu::pass(encoder, Some(&target), None, |pass| (0..BATCH).for_each(|_| draw(way, pass)))
        })
    });

    let (pipeline, group) =
        (gpu.compute_pipeline(arrange::MAIN).build()?, gpu.bind(arrange::Space0 { spheres: &spheres })?);
    let dispatch = |way, pass: &mut wgpu::ComputePass<'_>, value: &arrange::Arrangement| match way {
        Way::Generated => pipeline.set(pass, &group).push(value).dispatch_threads([100, 1, 1]),
        Way::ByHand => {
            pass.set_pipeline(pipeline.raw());
            pass.set_bind_group(0, group.raw(), &[]);
            pass.set_immediates(0, bytemuck::bytes_of(value));
            pass.dispatch_workgroups(2, 1, 1);
        }
    };
    compare("wgpu | Set a pipeline, a group and push constants, and dispatch", |way| {
        encoded(&device, |encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            (0..BATCH).for_each(|time| dispatch(way, &mut pass, &content::arrangement(time as f32)));
        })
    });

    let (value, padded) = (content::frame([1; 2]), [0_u8; 224]);
    let uniform = gpu.uniform(&value);
    compare("wgpu | Write a constant buffer of 224 bytes", |way| {
        let time = match way {
            Way::Generated => repeated(|| uniform.write(&queue, &value)),
            Way::ByHand => repeated(|| queue.write_buffer(uniform.raw(), 0, &padded)),
        };
        queue.submit([]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        time
    });
    Ok(())
}

fn encoded(device: &wgpu::Device, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> f64 {
    let (mut encoder, mut finished) = (device.create_command_encoder(&Default::default()), None);
    seconds(|| {
        record(&mut encoder);
        finished = Some(encoder.finish());
    })
}
