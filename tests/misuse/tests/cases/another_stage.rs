use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(gpu: Gpu) {
    gpu.render_pipeline(scene::PS_MAIN);
}

fn main() {}
