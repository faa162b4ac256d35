use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("count.hlsl");

pub fn misuse(pipeline: ComputePipeline<count::Main>, own: BindGroup<count::Layout0>, step: BindGroup<count::Layout3>) {
    unsafe { pipeline.set(ash::vk::CommandBuffer::null(), (&own, &step)) };
}

fn main() {}
