use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("overlap.vert.hlsl");
include_shader!("overlap.frag.hlsl");

pub fn misuse(gpu: Gpu) {
    let front = gpu.render_pipeline(overlap_vert::PLACED).geometry(overlap_vert::RAISED);
    _ = front.pixel(overlap_frag::FADED, [ash::vk::Format::R8G8B8A8_UNORM]);
}

fn main() {
    std::hint::black_box(misuse as *const ());
}
