use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(sampler: Sampler, shadow: ComparisonSampler) {
    scene::Space1 { albedo: &sampler, shadow: &shadow };
}

fn main() {}
