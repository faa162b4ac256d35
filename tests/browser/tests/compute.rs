//! Compute shaders give the right values through naga's WGSL and the browser's WebGPU.

use shader_build_runtime::include_shader;
use shader_build_runtime::wgpu::{Gpu, Requirements};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

include_shader!("square.hlsl");
include_shader!("particles.hlsl");

async fn open(needs: Requirements) -> (Gpu, wgpu::Queue) {
    let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await.unwrap();
    let (device, queue) = adapter.request_device(&needs.device_descriptor(&adapter).unwrap()).await.unwrap();
    (Gpu::new(&device), queue)
}

#[wasm_bindgen_test]
async fn the_shortest_example() {
    let (gpu, queue) = open(Requirements::new().with(&square::MAIN)).await;
    let numbers = gpu.storage_mut(&[1.0_f32, 2.0, 3.0]);
    let group = gpu.bind(square::Space0 { numbers: &numbers }).unwrap();
    let pipeline = gpu.compute_pipeline(square::MAIN).build().unwrap();
    gpu.compute(&queue, |pass| pipeline.set(pass, &group).dispatch_threads([3, 1, 1]));
    assert_eq!(gpu.read_async(&queue, &numbers).await.unwrap(), [1.0, 4.0, 9.0]);
}

#[wasm_bindgen_test]
async fn direct3d_layouts_and_group_memory() {
    use particles::{MAIN, Particle, Space0, Step};
    let (gpu, queue) = open(Requirements::new().with(&MAIN)).await;
    let turn = [[0.0, 1.0], [-1.0, 0.0]];
    let step = gpu.uniform(&Step { time: 2.0, wind: [1.0, 10.0, 100.0], weights: [1.0, 0.5], turn, reversed: true });
    let particles = gpu.storage_mut(&[3.0, 4.0].map(|mass| Particle { mass, position: [1.0, 2.0, 3.0] }));
    let total = gpu.storage_zeroed::<u32>(1);
    let group = gpu.bind(Space0 { step: &step, particles: &particles, total: &total }).unwrap();
    let pipeline = gpu.compute_pipeline(MAIN).build().unwrap();
    gpu.compute(&queue, |pass| pipeline.set(pass, &group).dispatch([1; 3]));

    let moved = gpu.read_async(&queue, &particles).await.unwrap();
    assert_eq!([moved[0].position, moved[1].position], [[-4.0, -19.0, -197.0], [-3.0, -9.0, -97.0]]);
    assert_eq!(gpu.read_async(&queue, &total).await.unwrap(), [7]);
}
