use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(albedo: Texture, sampler: Sampler) {
    scene::Space1 { albedo: &albedo, shadow: &sampler };
}

fn main() {}
