//! The renderer on wgpu.

use shader_build_runtime::wgpu::{BindGroup, DrawBuffer, Gpu, Requirements, StorageMut, Uniform};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

use crate::content::{self, PATTERN_LEVELS, PATTERN_SIZE, SHADOW_SIZE};
use crate::pipelines::{DEPTH, HDR, Pipelines};
use crate::shaders::{arrange, backdrop, fullscreen, post, scene, shadow};
use crate::{Picture, Result};

const SRGB: TextureFormat = TextureFormat::Rgba8UnormSrgb;

fn requirements() -> Requirements {
    let vertex = Requirements::new().with(&shadow::VS_MAIN).with(&scene::VS_MAIN).with(&fullscreen::VS_MAIN);
    vertex.with(&arrange::MAIN).with(&scene::PS_MAIN).with(&backdrop::PS_MAIN).with(&post::PS_MAIN)
}

/// A device that can run the shaders.
pub fn open_device(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<(wgpu::Adapter, (wgpu::Device, wgpu::Queue))> {
    let options = wgpu::RequestAdapterOptions { compatible_surface: surface, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    let device = pollster::block_on(adapter.request_device(&requirements().device_descriptor(&adapter)?))?;
    Ok((adapter, device))
}

/// A device that checks every call and computes nothing.
pub fn noop_device() -> (wgpu::Device, wgpu::Queue) {
    let needs = requirements();
    wgpu::Device::noop(&wgpu::DeviceDescriptor {
        required_features: needs.features(),
        required_limits: needs.limits(),
        ..Default::default()
    })
}

/// The resources and bind groups for pictures of one size.
pub struct Renderer {
    gpu: Gpu,
    vertices: DrawBuffer<scene::Vertex>,
    indices: DrawBuffer<u16>,
    spheres: StorageMut<scene::Sphere>,
    shadow_map: wgpu::TextureView,
    hdr: wgpu::TextureView,
    depth: wgpu::TextureView,
    arranged: BindGroup<arrange::Layout0>,
    frame: BindGroup<scene::Layout0>,
    lighting: BindGroup<scene::Layout1>,
    materials: BindGroup<scene::Layout2>,
    finished: BindGroup<post::Layout0>,
}

/// A texture that can be drawn to, read and copied.
pub fn texture([width, height]: [u32; 2], format: TextureFormat) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

impl Renderer {
    /// Uploads the content.
    pub fn new(gpu: &Gpu, queue: &wgpu::Queue, size: [u32; 2]) -> Result<Renderer> {
        let device = gpu.device();
        let shadow_map = device.create_texture(&texture([SHADOW_SIZE; 2], DEPTH));
        let [hdr, depth] =
            [HDR, DEPTH].map(|format| device.create_texture(&texture(size.map(|side| side * 2), format)));
        let pattern = wgpu::TextureDescriptor { mip_level_count: PATTERN_LEVELS, ..texture([PATTERN_SIZE; 2], SRGB) };
        let upload = |texels: Vec<u8>| device.create_texture_with_data(queue, &pattern, Default::default(), &texels);
        let textures = content::patterns()
            .map(|texels| gpu.texture(&upload(texels)))
            .collect::<std::result::Result<Vec<_>, _>>()?;

        let (linear, repeat) = (wgpu::FilterMode::Linear, wgpu::AddressMode::Repeat);
        let smooth = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        let shadow_sampler = gpu.comparison_sampler(wgpu::CompareFunction::LessEqual, &smooth);
        let mipmap_filter = wgpu::MipmapFilterMode::Linear;
        let trilinear = gpu.sampler(&wgpu::SamplerDescriptor {
            mipmap_filter,
            address_mode_u: repeat,
            address_mode_v: repeat,
            ..smooth
        });

        let (vertices, indices) = content::sphere();
        let spheres = gpu.storage_zeroed(scene::SPHERE_COUNT as usize);
        let frame: Uniform<scene::Frame> = gpu.uniform(&content::frame(size));
        let materials = gpu.storage(&content::materials());
        Ok(Renderer {
            arranged: gpu.bind(arrange::Space0 { spheres: &spheres })?,
            frame: gpu.bind(scene::Space0 { frame: &frame })?,
            lighting: gpu.bind(scene::Space1 {
                spheres: &spheres,
                shadow_map: &gpu.texture(&shadow_map)?,
                shadow_sampler: &shadow_sampler,
            })?,
            materials: gpu.bind(scene::Space2 { materials: &materials, textures: &textures, trilinear: &trilinear })?,
            finished: gpu.bind(post::Space0 { hdr: &gpu.texture(&hdr)? })?,
            vertices: gpu.vertices(&vertices),
            indices: gpu.indices(&indices),
            shadow_map: shadow_map.create_view(&Default::default()),
            hdr: hdr.create_view(&Default::default()),
            depth: depth.create_view(&Default::default()),
            spheres,
            gpu: gpu.clone(),
        })
    }

    /// Draws the scene as it is `time` seconds in.
    pub fn render(&self, queue: &wgpu::Queue, pipelines: &Pipelines, target: &wgpu::TextureView, time: f32) {
        self.gpu.compute(queue, |pass| {
            let threads = [scene::SPHERE_COUNT, 1, 1];
            pipelines.arrange.set(pass, &self.arranged).push(&content::arrangement(time)).dispatch_threads(threads);
        });
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let (geometry, groups) = ((&self.vertices, &self.spheres), (&self.frame, &self.lighting, &self.materials));
        pass(&mut encoder, None, Some(&self.shadow_map), |pass| {
            pipelines.shadow.set(pass, &self.frame).draw_indexed(geometry, &self.indices);
        });
        pass(&mut encoder, Some(&self.hdr), Some(&self.depth), |pass| {
            pipelines.scene.set(pass, groups).draw_indexed(geometry, &self.indices);
            pipelines.backdrop.set(pass, groups).draw(3);
        });
        pass(&mut encoder, Some(target), None, |pass| pipelines.post.set(pass, &self.finished).draw(3));
        queue.submit([encoder.finish()]);
    }
}

/// Records a pass that clears its attachments.
pub fn pass(
    encoder: &mut wgpu::CommandEncoder,
    color: Option<&wgpu::TextureView>,
    depth: Option<&wgpu::TextureView>,
    record: impl FnOnce(&mut wgpu::RenderPass<'_>),
) {
    let color = color.map(|view| {
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() })
    });
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
    record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    }));
}

/// The bytes of a texture, row after row.
pub fn download(gpu: &Gpu, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<Vec<u8>> {
    let row = texture.width() * texture.format().block_copy_size(None).ok_or("the format cannot be copied")?;
    let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.storage_zeroed::<[u8; 256]>((stride * texture.height() / 256) as usize);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: buffer.raw(), layout },
        texture.size(),
    );
    queue.submit([encoder.finish()]);
    Ok(gpu
        .read(queue, &buffer)?
        .as_flattened()
        .chunks(stride as usize)
        .flat_map(|padded| &padded[..row as usize])
        .copied()
        .collect())
}

/// Draws the picture.
pub fn draw((device, queue): &(wgpu::Device, wgpu::Queue), size: [u32; 2]) -> Result<Picture> {
    let (gpu, target) = (Gpu::new(device), device.create_texture(&texture(size, SRGB)));
    Renderer::new(&gpu, queue, size)?.render(
        queue,
        &Pipelines::new(&gpu, SRGB)?,
        &target.create_view(&Default::default()),
        0.0,
    );
    Ok(Picture { size, pixels: download(&gpu, queue, &target)? })
}
