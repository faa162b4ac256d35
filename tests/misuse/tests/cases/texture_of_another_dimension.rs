use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(cube: Texture<shader_build_runtime::dim::Cube>, shadow: ComparisonSampler) {
    scene::Space1 { albedo: &cube, shadow: &shadow };
}

fn main() {}
