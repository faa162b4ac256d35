use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(gpu: Gpu) {
    gpu.render_pipeline(scene::VS_MAIN).pixel(scene::PS_VOLUME, [ash::vk::Format::R8G8B8A8_UNORM]);
}

fn main() {}
