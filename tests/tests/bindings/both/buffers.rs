//! Every kind of buffer.

use shader_build_runtime::glam::{Mat3, Mat4, Vec3, Vec4};
use shader_build_runtime::{ConstantForm, Placeholder, include_shader};

use super::{Device, Requirements};

include_shader!("buffers.hlsl");

#[test]
fn dynamic_offsets_choose_an_element() {
    let device = Device::new(Requirements::new().with(&buffers::STEPPED));
    let step = device.uniforms(&[buffers::Step { slot: 2, value: 0.5 }, buffers::Step { slot: 0, value: 7.0 }]);
    let steps = device.storage(&[0.0_f32; 3]);
    let group = device.bind(buffers::Space0 { step: &step, steps: &steps }).unwrap();
    for index in 0..2 {
        device.run(buffers::STEPPED, group.at([step.offset_of(index)]), 1).unwrap();
    }
    assert_eq!(device.read(&steps), [7.0, 0.0, 0.5]);
}

#[test]
fn counters_raw_buffers_ranges_and_placeholders() {
    let device = Device::new(Requirements::new().with(&buffers::KEEP_EVEN));
    let (words, even, counter) =
        (device.storage(&Vec::from_iter(0..68_u32)), device.storage(&[0_u32; 2]), device.storage(&[0_u32]));
    let space = buffers::Space1 {
        words: &words.slice(64..).unwrap(),
        even: &even,
        even_counter: &counter,
        never_used: &Placeholder,
        never_sampled: &Placeholder,
        never_read: &Placeholder,
    };
    device.run(buffers::KEEP_EVEN, &device.bind(space).unwrap(), 4).unwrap();
    assert_eq!(device.read(&counter), [2]);
    assert!(matches!(device.read(&even)[..], [64, 66] | [66, 64]));
    assert!(words.slice(60..69).is_err());
}

#[test]
fn a_tbuffer_has_the_constant_form() {
    let device = Device::new(Requirements::new().with(&buffers::LOOK_UP));
    let table = device.storage(&[ConstantForm(buffers::Table { entries: [1.0, 2.0], last: 3.0 })]);
    let (flags, looked_up) = (device.storage(&[false, true]), device.storage(&[0.0_f32]));
    let group = device.bind(buffers::Space2 { Table: &table, flags: &flags, looked_up: &looked_up }).unwrap();
    device.run(buffers::LOOK_UP, &group, 1).unwrap();
    assert_eq!(device.read(&looked_up), [123.0]);
}

#[test]
fn an_empty_buffer_is_an_error_that_names_the_resource() {
    let device = Device::new(Requirements::new().with(&buffers::LOOK_UP));
    let space = buffers::Space2 { Table: &Placeholder, flags: &device.storage::<bool>(&[]), looked_up: &Placeholder };
    let error = device.bind(space).unwrap_err().to_string();
    assert!(error.starts_with("cannot bind `flags` (shaders/buffers.hlsl:") && error.contains("empty"), "{error}");
}

#[test]
fn a_padded_element_gets_a_struct() {
    include_shader!("vulkan_layout.hlsl" as shader);
    let device = Device::new(Requirements::new().with(&shader::MAIN));
    let points = device.storage(&[shader::PointsElement { value: [1.0, 2.0, 3.0] }; 2]);
    device.run(shader::MAIN, &device.bind(shader::Space0 { points: &points }).unwrap(), 1).unwrap();
    assert_eq!(device.read(&points)[1].value, [3.0, 2.0, 1.0]);
}

#[test]
fn initializers_of_globals_are_their_default() {
    include_shader!("globals.hlsl");
    let device = Device::new(Requirements::new().with(&globals::MAIN));
    let (values, result) =
        (device.uniform(&globals::Globals { bias: 1.0, ..Default::default() }), device.storage(&[0.0_f32]));
    device.run(globals::MAIN, &device.bind(globals::Space0 { Globals: &values, result: &result }).unwrap(), 1).unwrap();
    assert_eq!(device.read(&result), [-4.0]);
}

#[test]
fn mul_is_glams_product_whichever_types_hold_the_matrices() {
    include_shader!("math_glam.hlsl");
    include_shader!("math_arrays.hlsl");
    let full = Mat4::from_cols_array(&std::array::from_fn(|index| index as f32));
    let turn = Mat3::from_cols_array(&std::array::from_fn(|index| (index * index) as f32));
    let vector = Vec4::new(1.0, 10.0, 100.0, 1000.0);

    let device = Device::new(Requirements::new().with(&math_arrays::MAIN));
    let transform = device.uniform(&math_glam::Transform { full, turn, ..Default::default() });
    let vectors = device.storage(&[vector; 2]);
    let group = device.bind(math_arrays::Space0 { transform: &transform, vectors: &vectors }).unwrap();
    device.run(math_arrays::MAIN, &group, 1).unwrap();
    assert_eq!(device.read(&vectors), [full * vector, (turn * Vec3::new(1.0, 10.0, 100.0)).extend(1000.0)]);
}

#[test]
fn bounds_checks_read_zero_and_write_nothing() {
    include_shader!("bounds.hlsl");
    let device = Device::new(Requirements::new().with(&bounds::MAIN));
    let (whole, found) = (device.storage(&[1_u32, 2, 3, 4]), device.storage(&[9_u32; 6]));
    let space =
        bounds::Space0 { indices: &device.storage(&[1_u32, 2]), part: &whole.slice(..2).unwrap(), found: &found };
    device.run(bounds::MAIN, &device.bind(space).unwrap(), 1).unwrap();
    assert_eq!(device.read(&found), [6, 0, 8, 0, 2, 0]);
    assert_eq!(device.read(&whole), [1, 2, 3, 4]);
}

#[test]
fn another_compilers_module_gets_the_same_bindings() {
    include_shader!("foreign.spv");
    let device = Device::new(Requirements::new().with(&foreign::TRANSFORM).with(&foreign::PUT_FIRST));
    let turn = [[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]];
    let scale = device.uniform(&foreign::Scale { factor: 2.0, shift: [100.0, 200.0, 300.0], turn });
    let points = device.storage(&[foreign::Point { position: [1.0, 2.0, 3.0], weight: 5 }; 2]);
    let groups = (
        &device.bind(foreign::Space0 { scale: &scale }).unwrap(),
        &device.bind(foreign::Space2 { points: &points }).unwrap(),
    );
    device.run(foreign::TRANSFORM, groups, 2).unwrap();
    assert_eq!(device.read(&points), [foreign::Point { position: [96.0, 202.0, 306.0], weight: 6 }; 2]);

    device.run_pushing(foreign::PUT_FIRST, groups, &foreign::Place { position: [7.0; 3] });
    assert_eq!(device.read(&points)[0].position, [7.0; 3]);
}
