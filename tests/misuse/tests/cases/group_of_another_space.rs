use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("count.hlsl");
include_shader!("scene.hlsl");

pub fn misuse(pipeline: ComputePipeline<count::Main>, frame: BindGroup<scene::Layout0>) {
    unsafe { pipeline.set(ash::vk::CommandBuffer::null(), &frame) };
}

fn main() {}
