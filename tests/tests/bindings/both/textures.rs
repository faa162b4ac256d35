//! Textures, samplers and arrays of them.

use shader_build_runtime::{Placeholder, include_shader};

use super::{Device, Requirements};

include_shader!("five_spaces.hlsl");
include_shader!("images.hlsl");

#[test]
fn unbounded_arrays_across_five_spaces() {
    let device = Device::new(Requirements::new().with(&five_spaces::MAIN));
    let textures = |base: u8| Vec::from_iter((0..3).map(|index| device.texture([base + index, base + 10 + index])));
    let samplers = [true, false, true].map(|repeats| device.sampler(repeats));
    let wrapping = [false, false, true].map(|repeats| device.sampler(repeats));
    let (first, second, found) = (device.texture([1, 2]), device.texture([3, 4]), device.storage(&[[0.0_f32; 4]; 6]));

    let space0 = device.bind(five_spaces::Space0 { first: &first, near: &textures(20), found: &found }).unwrap();
    let space1 = device.bind(five_spaces::Space1 { second: &second, far: &textures(50) }).unwrap();
    let space2 = device.bind(five_spaces::Space2 { samplers: &samplers }).unwrap();
    let space3 = device.bind(five_spaces::Space3 { layers_image: &textures(100) }).unwrap();
    let space4 = device.bind(five_spaces::Space4 { layers_wrapping: &wrapping }).unwrap();
    device.run(five_spaces::MAIN, (&space4, &space0, &space2, &space1, &space3), 3).unwrap();

    let found = Vec::from_iter(device.read(&found).iter().map(|values| values.map(|value| value.round() as u8)));
    assert_eq!(found, [[20, 50, 110, 0], [1, 3, 0, 0], [31, 61, 111, 0], [2, 4, 0, 0], [22, 52, 102, 0], [1, 3, 0, 0]]);
}

#[test]
fn an_array_over_its_capacity_is_an_error_that_names_it() {
    let device = Device::new(Requirements::new().with(&five_spaces::MAIN));
    let error = device.bind(five_spaces::Space2 { samplers: &vec![device.sampler(true); 65] }).unwrap_err().to_string();
    assert!(error.contains("`samplers`") && error.contains("given 65 resources, but its capacity is 64"), "{error}");
    device.bind(five_spaces::Space1 { second: &Placeholder, far: &[] }).unwrap();
}

#[test]
fn an_array_that_both_stages_declare_takes_one_list() {
    include_shader!("halves.vert.hlsl" as front);
    include_shader!("halves.frag.hlsl" as pixel);
    let device = Device::new(Requirements::new().with(&front::MAIN).with(&pixel::MAIN));
    let textures = [device.texture([1, 2]), device.texture([3, 4])];
    let bind =
        |layers| device.bind((front::Space1 { layers }, pixel::Space1 { layers: &textures, nearest: &Placeholder }));
    bind(&textures).unwrap();
    bind(&[]).unwrap();
    let error = bind(&textures[..1]).unwrap_err().to_string();
    assert!(error.contains("`layers`") && error.contains("different resources"), "{error}");
}

#[test]
fn a_fixed_array_and_a_storage_texture() {
    let device = Device::new(Requirements::new().with(&images::MAIN));
    let (first, second) = (device.texture([1, 2]), device.texture([10, 20]));
    let sources = device.bind(images::Space0 { pair: &[&first, &second], nearest: &device.sampler(false) }).unwrap();
    let sums = device.stored(|sum| {
        device.run(images::MAIN, (&sources, &device.bind(images::Space1 { sum: &sum }).unwrap()), 2).unwrap()
    });
    assert_eq!(sums, [21.0, 42.0]);
    device.bind(images::Space0 { pair: &Placeholder, nearest: &Placeholder }).unwrap();
}
