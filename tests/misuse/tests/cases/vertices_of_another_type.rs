use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(pipeline: RenderPipeline<scene::VsMain>, frame: BindGroup<scene::Layout0>, lights: Storage<scene::Light>) {
    unsafe { pipeline.set(ash::vk::CommandBuffer::null(), &frame).draw(&lights) };
}

fn main() {}
