use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(pipeline: RenderPipeline<scene::VsMain>, frame: BindGroup<scene::Layout0>) {
    unsafe { pipeline.set(ash::vk::CommandBuffer::null(), &frame).draw(3) };
}

fn main() {}
