use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(albedo: Texture) {
    scene::Space1 { albedo: &albedo };
}

fn main() {}
