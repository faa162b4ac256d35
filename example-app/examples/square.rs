//! Squares some numbers on the GPU.

use shader_build_runtime::wgpu::Gpu;

shader_build_runtime::include_shader!("square.hlsl");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let gpu = Gpu::new(&device);

    let numbers = gpu.storage_mut(&[1.0_f32, 2.0, 3.0]);
    let group = gpu.bind(square::Space0 { numbers: &numbers })?;
    let pipeline = gpu.compute_pipeline(square::MAIN).build()?;
    gpu.compute(&queue, |pass| pipeline.set(pass, &group).dispatch_threads([3, 1, 1]));

    println!("{:?}", gpu.read(&queue, &numbers)?); // [1.0, 4.0, 9.0]
    Ok(())
}
