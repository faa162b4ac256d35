//! Prints what the runtime's work on a space costs with 5,000 resources, and with a tenth of them.

use std::hint::black_box;
use std::time::Instant;

use shader_build_runtime::{Compiled, Entry, Placeholder, Space, ash, flavor, wgpu as on_wgpu};

shader_build_runtime::include_shaders!();

const STEPS: [&str; 5] = [
    "Requirements for ash",
    "Requirements for wgpu",
    "The first group for wgpu, with its layout",
    "A later group",
    "The same group, made by hand",
];

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _kept = black_box(work());
    start.elapsed().as_secs_f64()
}

/// The seconds of each step, on wgpu's noop device.
fn run<E, S>(entry: &Entry<E>, texture: &on_wgpu::Texture, gpu: &on_wgpu::Gpu, space: impl Fn() -> S) -> [f64; 5]
where
    E: Compiled<flavor::Vulkan> + Compiled<flavor::Wgpu>,
    S: Space<Backend = on_wgpu::Wgpu>,
{
    let gpu = on_wgpu::Gpu::new(gpu.device());
    let buffer = gpu.storage_zeroed::<f32>(1);
    let by_hand = |layout, slots: Vec<wgpu::BindGroupLayoutEntry>| {
        let entry = |slot: &wgpu::BindGroupLayoutEntry| wgpu::BindGroupEntry {
            binding: slot.binding,
            resource: match slot.ty {
                wgpu::BindingType::Buffer { .. } => buffer.raw().as_entire_binding(),
                _ => wgpu::BindingResource::TextureView(texture.raw()),
            },
        };
        seconds(|| {
            let entries = &Vec::from_iter(slots.iter().map(entry));
            gpu.device().create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries })
        })
    };
    [
        seconds(|| ash::Requirements::new().with(entry)),
        seconds(|| on_wgpu::Requirements::new().with(entry)),
        seconds(|| gpu.bind(space()).unwrap()),
        seconds(|| gpu.bind(space()).unwrap()),
        by_hand(gpu.layout::<S::Layout>().unwrap(), gpu.layout_entries::<S::Layout>()),
    ]
}

fn main() {
    let required_limits = on_wgpu::Requirements::new().with(&large::MAIN).limits();
    let (device, _queue) = wgpu::Device::noop(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
    let gpu = on_wgpu::Gpu::new(&device);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: Default::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::R8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let texture: &on_wgpu::Texture = &gpu.texture(&texture).unwrap();
    let mut best = [[f64::MAX; 5]; 2];
    for _ in 0..100 {
        let times = [
            run(&small::MAIN, texture, &gpu, || small::Space0 { result: &Placeholder, SMALL_FIELDS }),
            run(&large::MAIN, texture, &gpu, || large::Space0 { result: &Placeholder, LARGE_FIELDS }),
        ];
        best.as_flattened_mut().iter_mut().zip(times.as_flattened()).for_each(|(best, time)| *best = best.min(*time));
    }
    for (step, (small, large)) in STEPS.iter().zip(best[0].iter().zip(best[1])) {
        println!("| {step} | {:.1} | {:.1} |", large * 1e3, large / small);
    }
}
