//! What only the wgpu back end does.

use shader_build_runtime::wgpu::{Gpu, Storage, Texture, Uniform};
use shader_build_runtime::{Capacities, Half, Placeholder, dim, include_shader};
use wgpu::{Features, TextureFormat, TextureUsages};

use super::{Device, Requirements};
use crate::devices::on_wgpu::texture_descriptor;

include_shader!("five_spaces.hlsl");
include_shader!("images.hlsl");
include_shader!("shadow_compare.hlsl");
include_shader!("shadow_load.hlsl");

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
    example_app::with_wgpu::pass(&mut encoder, None, Some(&depth.create_view(&Default::default())), |_| ());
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
