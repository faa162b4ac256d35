use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(camera: Uniform<scene::Camera>) {
    scene::Space0 { camera: &camera, light: &camera };
}

fn main() {}
