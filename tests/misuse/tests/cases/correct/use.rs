use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(gpu: Gpu, frame: BindGroup<scene::Layout0>, material: BindGroup<scene::Layout1>, vertices: DrawBuffer<scene::Vertex>) {
    unsafe {
        let pipeline = gpu.render_pipeline(scene::VS_MAIN).pixel(scene::PS_MAIN, [ash::vk::Format::R8G8B8A8_UNORM]).build().unwrap();
        pipeline.set(ash::vk::CommandBuffer::null(), (&frame, &material)).push(&scene::Tint::default()).draw(&vertices);
    }
}

fn main() {
    std::hint::black_box(misuse as *const ());
}
