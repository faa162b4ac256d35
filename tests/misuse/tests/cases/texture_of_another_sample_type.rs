use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(ids: Texture<shader_build_runtime::dim::D2, u32>, shadow: ComparisonSampler) {
    scene::Space1 { albedo: &ids, shadow: &shadow };
}

fn main() {}
