//! Linking, sharing and choosing shaders.

use shader_build_runtime::{Binds, Half, Placeholder, include_shader};

use super::{Device, Requirements};

include_shader!("linked.vert.hlsl");
include_shader!("linked.frag.hlsl");
include_shader!("choices.hlsl");

#[test]
fn stages_from_two_files_link_by_semantic_and_share_a_set() {
    let device = Device::new(Requirements::new().with(&linked_vert::MAIN).with(&linked_frag::MAIN));
    let (shared, placing) =
        (device.uniform(&linked_vert::Shared { gain: 5.0 }), device.uniform(&linked_vert::Placing { shift: [9.0; 2] }));
    let vertex = linked_vert::Space0 { Shared: &shared, Placing: &placing };
    let group =
        device.bind((vertex, linked_frag::Space0 { Shared: &shared, extra: &device.storage(&[100.0_f32]) })).unwrap();

    let corner = |position| linked_vert::Vertex { position, color: [0, 51, 0, 0], uv: [0.0, 0.25].map(Half::from_f32) };
    let vertices = device.storage(&[[-10.0, -10.0], [-6.0, -10.0], [-10.0, -6.0]].map(corner));
    let instances = device.storage(&[linked_vert::Instance { mix: [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]] }]);
    let pixel = device.draw((linked_vert::MAIN, linked_frag::MAIN), &group, (&vertices, &instances));
    // Without interpolation, the corner is the first vertex's.
    assert_eq!(Vec::from_iter(pixel.iter().map(|value| (value * 100.0).round() / 100.0)), [321.0, 654.0, 510.0, 1.25]);
}

#[test]
fn a_binding_that_both_stages_declare_takes_one_resource() {
    let device = Device::new(Requirements::new().with(&linked_vert::MAIN).with(&linked_frag::MAIN));
    let [first, second] = [1.0, 2.0].map(|gain| device.uniform(&linked_vert::Shared { gain }));
    let vertex = linked_vert::Space0 { Shared: &first, Placing: &Placeholder };
    let error =
        device.bind((vertex, linked_frag::Space0 { Shared: &second, extra: &Placeholder })).unwrap_err().to_string();
    assert!(error.contains("`Shared`") && error.contains("different resources"), "{error}");
}

#[test]
fn a_buffer_that_both_stages_declare_takes_one_range() {
    include_shader!("halves.vert.hlsl" as front);
    include_shader!("halves.frag.hlsl" as pixel);
    let device = Device::new(Requirements::new().with(&front::MAIN).with(&pixel::MAIN));
    let whole = device.storage(&[1.0_f32, 2.0]);
    let first = whole.slice(..1).unwrap();
    let bind = |weights: &dyn Binds<_>, others: &dyn Binds<_>| {
        device.bind((front::Space0 { weights }, pixel::Space0 { weights: others, tint: &Placeholder }))
    };
    bind(&whole, &whole).unwrap();
    bind(&Placeholder, &first).unwrap();
    let error = bind(&first, &whole).unwrap_err().to_string();
    assert!(error.contains("`weights`") && error.contains("different resources"), "{error}");
}

#[test]
fn separate_includes_share_buffers_and_groups() {
    include_shader!("tree/add.hlsl");
    include_shader!("tree/effects/multiply.hlsl");
    use shader_build_tests::tree;

    let device = Device::new(Requirements::new().with(&add::MAIN));
    let settings = device.uniform(&tree::add::Settings { amount: 3, mode: tree::effects::multiply::Mode::Add });
    let counters = device.storage(&[multiply::Counter { count: 4 }]);
    let shared = device.bind(add::Space1 { settings: &settings, counters: &counters }).unwrap();
    let unused = device.bind(add::Space0 { unused: &Placeholder }).unwrap();
    device.run(add::MAIN, (&unused, &shared), 1).unwrap();
    device.run(multiply::MAIN, &shared, 1).unwrap();
    device.run(tree::add::MAIN, &shared, 1).unwrap();
    assert_eq!(device.read(&counters)[0].count, 24);
}

#[test]
fn entry_points_with_overlapping_registers_have_their_own_spaces() {
    include_shader!("overlapping.hlsl" as shader);
    let device = Device::new(Requirements::new().with(&shader::ROUND_DOWN));
    let (input, whole, fraction) =
        (device.uniform(&shader::Input { given: 3.25 }), device.storage(&[0_u32]), device.storage(&[0.0_f32]));
    device
        .run(shader::ROUND_DOWN, &device.bind(shader::Space0RoundDown { Input: &input, whole: &whole }).unwrap(), 1)
        .unwrap();
    device
        .run(
            shader::REMAINDER,
            &device.bind(shader::Space0Remainder { Input: &input, fraction: &fraction }).unwrap(),
            1,
        )
        .unwrap();
    assert_eq!((device.read(&whole), device.read(&fraction)), (vec![3], vec![0.25]));
}

#[test]
fn permutations_and_specialization_constants() {
    use choices::{MAIN, Permutation, Specialization, Tone, Width};
    let device = Device::new(Requirements::new().with(&MAIN));
    let run = |entry, threads| {
        let values = device.storage(&[1.0_f32; 5]);
        device.run(entry, &device.bind(choices::Space0 { values: &values })?, threads).map(|()| device.read(&values))
    };
    let key = Permutation { doubled: true, width: Width::N1, tone: Tone::Low };
    assert_eq!(run(MAIN.permutation(key), 3).unwrap(), [2.0, 2.0, 2.0, 1.0, 1.0]);
    assert_eq!(run(MAIN.permutation(Permutation { width: Width::N4, ..key }), 3).unwrap(), [2.0, 2.0, 2.0, 2.0, 1.0]);

    let constants = Specialization { scale: 0.5, negated: true, shift: -3, unused: 1 };
    assert_eq!(run(MAIN.specialize(constants), 1).unwrap()[0], 2.5);
    assert_eq!(Specialization::default(), Specialization { scale: 1.0, negated: false, shift: 0, unused: 0 });

    let error = run(MAIN.permutation(Permutation { tone: Tone::High, ..key }), 1).unwrap_err().to_string();
    assert!(error.contains("choices.hlsl") && error.contains("excluded"), "{error}");
}
