//! What only the wgpu back end does.

use example_app::with_wgpu::{download, pass};
use shader_build_runtime::wgpu::{Gpu, RenderPipeline, Storage, Texture, Uniform, VertexLayouts};
use shader_build_runtime::{Capacities, Data, Half, Placeholder, dim, flavor, include_shader, link};
use wgpu::util::DeviceExt;
use wgpu::{Features, TextureFormat, TextureUsages};

use super::{Device, Requirements};
use crate::devices::on_wgpu::texture_descriptor;

include_shader!("five_spaces.hlsl");
include_shader!("images.hlsl");
include_shader!("shadow_compare.hlsl");
include_shader!("shadow_load.hlsl");
include_shader!("targets.hlsl");

#[track_caller]
fn assert_error<T>(result: shader_build_runtime::Result<T>, parts: &[&str]) {
    let error = result.err().expect("an error").to_string();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn requirements_are_enough_for_a_device_and_name_what_one_lacks() {
    let capacities = Capacities::default().with("near", 5000);
    let needs = Requirements::with_capacities(capacities.clone()).with(&five_spaces::MAIN);
    assert!(needs.features().contains(Features::TEXTURE_BINDING_ARRAY));
    assert_eq!(needs.limits().max_bind_groups, 5);
    assert_eq!(needs.limits().max_binding_array_elements_per_shader_stage, 5000 + 2 * 1024 + 2 * 64);

    let build = |required_features, required_limits| {
        let (device, _queue) =
            wgpu::Device::noop(&wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() });
        Gpu::with_capacities(&device, capacities.clone()).compute_pipeline(five_spaces::MAIN).build()
    };
    build(needs.features(), needs.limits()).unwrap();
    assert_error(
        build(Features::empty(), needs.limits()),
        &["TEXTURE_BINDING_ARRAY", "`main` in shaders/five_spaces.hlsl"],
    );
    let limits = wgpu::Limits { max_bind_groups: 4, ..needs.limits() };
    assert_error(build(needs.features(), limits), &["max_bind_groups of 5 (it has 4)", "five_spaces.hlsl"]);
}

#[test]
fn what_only_run_time_knows_is_an_error_that_names_the_resource() {
    let needs = Requirements::new().with(&images::MAIN);
    let (device, _queue) = wgpu::Device::noop(&wgpu::DeviceDescriptor {
        required_features: needs.features(),
        required_limits: needs.limits(),
        ..Default::default()
    });
    let gpu = Gpu::new(&device);
    let texture = |format| device.create_texture(&texture_descriptor(1, format, TextureUsages::STORAGE_BINDING));
    let sources = |texture: Texture| gpu.bind(images::Space0 { pair: &[&texture, &texture], nearest: &Placeholder });

    sources(gpu.texture(&texture(TextureFormat::Rgba8Unorm)).unwrap()).unwrap();
    assert_error(
        sources(gpu.texture(&texture(TextureFormat::R32Float)).unwrap()),
        &["`pair`", "R32Float cannot be filtered"],
    );
    let layered =
        wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() };
    assert_error(
        sources(Texture::from_raw(texture(TextureFormat::Rgba8Unorm).create_view(&layered))),
        &["`pair`", "D2Array"],
    );
    assert_error(gpu.texture::<dim::D2, f32>(&texture(TextureFormat::R32Uint)), &["R32Uint"]);
    assert_error(gpu.texture::<dim::Cube, f32>(&texture(TextureFormat::Rgba8Unorm)), &["Cube"]);

    let sum = gpu.storage_texture(&texture(TextureFormat::Rgba8Unorm), 0).unwrap();
    assert_error(gpu.bind(images::Space1 { sum: &sum }), &["`sum`", "stores R32Float", "Rgba8Unorm"]);

    let shadow_map = gpu.texture(&texture(TextureFormat::R32Float)).unwrap();
    assert_error(
        gpu.bind(shadow_load::Space0 {
            shadow_map: &shadow_map,
            comparing: &Placeholder,
            scratch: &Placeholder,
            plain: &Placeholder,
            found: &Placeholder,
        }),
        &["`shadow_map`", "depth"],
    );
    let found = gpu.storage_zeroed::<f32>(8).slice(1..).unwrap();
    assert_error(
        gpu.bind(shadow_load::Space0 {
            shadow_map: &Placeholder,
            comparing: &Placeholder,
            scratch: &Placeholder,
            plain: &Placeholder,
            found: &found,
        }),
        &["`found`", "byte 4"],
    );
    assert_error(Uniform::<[f32; 16]>::from_raw(found.raw().clone(), 0), &["64 bytes"]);
}

#[test]
fn one_group_serves_a_shader_that_compares_with_a_texture_and_one_that_loads_it() {
    let device = Device::new(Requirements::new().with(&shadow_compare::MAIN));
    let (gpu, found) = (&device.gpu, device.storage(&[0.0_f32; 2]));
    let depth = gpu.device().create_texture(&texture_descriptor(
        1,
        TextureFormat::Depth32Float,
        TextureUsages::RENDER_ATTACHMENT,
    ));
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    pass(&mut encoder, None, Some(&depth.create_view(&Default::default())), |_| ());
    device.queue.submit([encoder.finish()]);

    let comparing = gpu.comparison_sampler(wgpu::CompareFunction::Less, &Default::default());
    let group = gpu
        .bind(shadow_load::Space0 {
            shadow_map: &gpu.texture(&depth).unwrap(),
            comparing: &comparing,
            scratch: &Placeholder,
            plain: &Placeholder,
            found: &found,
        })
        .unwrap();
    device.run(shadow_compare::MAIN, &group, 1).unwrap();
    device.run(shadow_load::MAIN, &group, 1).unwrap();
    assert_eq!(device.read(&found), [1.0, 3.0]);
}

#[test]
fn writes_change_only_their_elements() {
    let device = Device::new(Requirements::new());
    let (gpu, queue) = (&device.gpu, device.queue.clone());
    let numbers = gpu.storage(&[1_u32, 2, 3, 4]);
    numbers.slice(1..).unwrap().write(&queue, 1, &[30]).unwrap();
    assert_error(numbers.write(&queue, 3, &[0, 0]), &["3..5"]);
    assert_eq!(gpu.read(&queue, &Storage::<u32>::from_raw(numbers.raw().clone())).unwrap(), [1, 2, 30, 4]);

    let several = gpu.uniforms(&[[1_u32; 4]; 3]);
    several.write_all(&queue, &[[2; 4], [3; 4]]).unwrap();
    several.at(0).write(&queue, &[4; 4]);
    assert_error(several.write_all(&queue, &[[0; 4]; 4]), &["4 values", "of 3"]);
    let words = gpu.read(&queue, &Storage::<u32>::from_raw(several.raw().clone())).unwrap();
    assert_eq!(Vec::from_iter((0..several.len()).map(|index| words[several.offset_of(index) as usize / 4])), [4, 3, 1]);

    let halves = gpu.storage(&[Half(1), Half(2), Half(3)]);
    halves.write(&queue, 2, &[Half(9)]).unwrap();
    assert_error(halves.slice(..1).unwrap().write(&queue, 0, &[Half(9)]), &["whole 4-byte words"]);
    assert_eq!(gpu.read(&queue, &halves.slice(1..).unwrap()).unwrap(), [Half(2), Half(9)]);
}

#[test]
fn every_shape_has_a_placeholder_and_an_unfilterable_texture_is_sampled() {
    include_shader!("shapes.hlsl");
    let device = Device::new(Requirements::new().with(&shapes::MAIN));
    let (gpu, found, none) = (&device.gpu, device.storage(&[9.0_f32; 2]), &Placeholder);
    let description = texture_descriptor(2, TextureFormat::R32Float, TextureUsages::empty());
    let texels = f32::slice_to_bytes(&[1.5, 2.5]);
    let exact = gpu.device().create_texture_with_data(&device.queue, &description, Default::default(), &texels);
    let bind = |nearest| {
        gpu.bind(shapes::Space0 {
            row: none,
            layers: none,
            volume: none,
            sky: none,
            skies: none,
            samples: none,
            exact: &gpu.texture(&exact).unwrap(),
            smooth: none,
            nearest: &gpu.sampler(&wgpu::SamplerDescriptor { mag_filter: nearest, ..Default::default() }),
            found: &found,
        })
    };
    device.run(shapes::MAIN, &bind(wgpu::FilterMode::Nearest).unwrap(), 1).unwrap();
    assert_eq!(device.read(&found), [0.0, 2.5]);
    assert_error(bind(wgpu::FilterMode::Linear), &["`nearest`", "the sampler filters"]);
}

fn corners() -> [targets::Corner; 3] {
    [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|position| targets::Corner { position })
}

fn target(gpu: &Gpu) -> wgpu::Texture {
    gpu.device().create_texture(&texture_descriptor(1, TextureFormat::R32Float, TextureUsages::RENDER_ATTACHMENT))
}

#[test]
fn targets_keep_their_numbers_and_a_group_is_replaced_between_draws() {
    let device = Device::new(Requirements::new().with(&targets::VS_MAIN).with(&targets::PS_TWO));
    let (gpu, textures) = (&device.gpu, [(); 2].map(|()| target(&device.gpu)));
    let paint = |shade| gpu.bind(targets::Space0 { Paint: &gpu.uniform(&targets::Paint { shade }) }).unwrap();
    let pipeline = gpu.render_pipeline(targets::VS_MAIN).pixel(targets::PS_TWO, [TextureFormat::R32Float; 2]);
    let (pipeline, views) =
        (pipeline.build().unwrap(), textures.each_ref().map(|it| it.create_view(&Default::default())));
    let attach = |view| {
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() })
    };

    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let color_attachments = &[attach(&views[0]), None, attach(&views[1])];
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    let indices = gpu.indices(&[0_u16, 0, 0, 0, 1, 2]).slice(3..).unwrap();
    pipeline.set(&mut pass, &paint(1.0)).rebind(&paint(3.0)).draw_indexed(&gpu.vertices(&corners()), &indices);
    drop(pass);
    device.queue.submit([encoder.finish()]);
    assert_eq!(textures.map(|it| f32::slice_from_bytes(&download(gpu, &device.queue, &it).unwrap())), [[3.0], [6.0]]);
}

#[test]
fn a_pipeline_is_built_by_hand_from_the_pieces() {
    let device = Device::new(Requirements::new().with(&targets::VS_MAIN).with(&targets::PS_ONE));
    let (gpu, texture) = (&device.gpu, target(&device.gpu));
    let mut vertex = targets::VS_MAIN.module::<flavor::Wgpu>().unwrap();
    let mut pixel = targets::PS_ONE.module::<flavor::Wgpu>().unwrap();
    link(&mut vertex, &mut pixel).unwrap();
    let raw = gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&gpu.pipeline_layout(&[vertex.info, pixel.info]).unwrap()),
        vertex: wgpu::VertexState {
            module: &gpu.shader_module(&vertex).unwrap(),
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &VertexLayouts::of(vertex.info).unwrap().buffers(),
        },
        fragment: Some(wgpu::FragmentState {
            module: &gpu.shader_module(&pixel).unwrap(),
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(texture.format().into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let pipeline = RenderPipeline::<targets::VsMain, targets::PsOne>::from_raw(raw);
    let group = gpu.bind(targets::Space0 { Paint: &gpu.uniform(&targets::Paint { shade: 5.0 }) }).unwrap();

    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let view = texture.create_view(&Default::default());
    pass(&mut encoder, Some(&view), None, |pass| pipeline.set(pass, &group).draw(&gpu.vertices(&corners())));
    device.queue.submit([encoder.finish()]);
    assert_eq!(f32::slice_from_bytes(&download(gpu, &device.queue, &texture).unwrap()), [5.0]);
}
