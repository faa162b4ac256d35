use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(light: Uniform<scene::Light>) {
    scene::Space0 { camera: &light };
}

fn main() {}
