use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("count.hlsl");
include_shader!("scene.hlsl");

pub fn misuse(pipeline: ComputePipeline<count::Main>, own: BindGroup<count::Layout0>, material: BindGroup<scene::Layout1>) {
    unsafe { pipeline.set(ash::vk::CommandBuffer::null(), (&own, &material)) };
}

fn main() {}
