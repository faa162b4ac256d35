//! Compiles the tests' shaders, with those that are generated here.

mod random_structs;

use std::path::{Path, PathBuf};
use std::{env, fs};

/// What another compiler makes a module of.
const FOREIGN: &str = "
struct Scale { factor: f32, shift: vec3<f32>, turn: mat2x3<f32> }
struct Point { position: vec3<f32>, weight: u32 }
@group(0) @binding(3) var<uniform> scale: Scale;
@group(2) @binding(0) var<storage, read_write> points: array<Point>;

@compute @workgroup_size(2)
fn transform(@builtin(global_invocation_id) id: vec3<u32>) {
    let old = points[id.x].position;
    points[id.x].position = (scale.turn * old.xy + vec3(0, 0, old.z)) * scale.factor + scale.shift;
    points[id.x].weight += 1u;
}

struct Place { position: vec3<f32> }
var<immediate> place: Place;

@compute @workgroup_size(1)
fn put_first() {
    points[0].position = place.position;
}";

fn main() {
    let generated = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("generated");
    fs::create_dir_all(&generated).unwrap();

    let module = naga::front::wgsl::parse_str(FOREIGN).unwrap();
    let info = naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::IMMEDIATES)
        .validate(&module)
        .unwrap();
    let options = naga::back::spv::Options {
        lang_version: (1, 3),
        flags: naga::back::spv::WriterFlags::DEBUG,
        ..Default::default()
    };
    let words = naga::back::spv::write_vec(&module, &info, &options, None).unwrap();
    write(&generated.join("foreign.spv"), &shader_build::module_bytes(&words));

    // More cases, or other ones, can be tried with `RANDOM_STRUCTS=100..400 cargo test`.
    println!("cargo::rerun-if-env-changed=RANDOM_STRUCTS");
    let seeds = env::var("RANDOM_STRUCTS").unwrap_or("0..24".to_owned());
    let (first, end) = seeds.split_once("..").expect("RANDOM_STRUCTS is a range");
    let mut tests = String::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let (hlsl, rust) = random_structs::case(seed);
        write(&generated.join(format!("random_{seed}.hlsl")), hlsl.as_bytes());
        tests += &rust;
    }
    write(&generated.with_file_name("random_structs.rs"), tests.as_bytes());

    shader_build::Config::new().dirs([Path::new("shaders"), &generated]).enable_16bit_types(true).build();
}

/// The build watches these files, so writing one again would rerun it.
fn write(path: &Path, contents: &[u8]) {
    if fs::read(path).ok().as_deref() != Some(contents) {
        fs::write(path, contents).unwrap();
    }
}
