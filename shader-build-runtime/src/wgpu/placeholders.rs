//! The objects that stand in for resources that were left out.

use wgpu::{BindingType, TextureFormat, TextureSampleType, TextureUsages, TextureViewDimension};

use super::layout::Slot;
use super::{SamplerObject, View, Wgpu};
use crate::info::Kind;
use crate::{BufferRange, Resource};

#[derive(Debug)]
pub(super) enum Object {
    Buffer(BufferRange<Wgpu>),
    View(View),
    Sampler(SamplerObject),
}

const LABEL: Option<&str> = Some("placeholder");

impl Slot {
    /// A zeroed resource that fits this slot.
    #[cold]
    pub fn placeholder(&self, device: &wgpu::Device) -> Resource<'_, Wgpu> {
        match (&**self.placeholder.get_or_init(|| Box::new(self.create_placeholder(device))), self.binding.info.kind) {
            (Object::Buffer(range), Kind::Uniform { .. }) => Resource::Uniform(range),
            (Object::Buffer(range), _) => Resource::Buffer(range),
            (Object::View(view), Kind::StorageTexture { .. }) => Resource::StorageTexture(view),
            (Object::View(view), _) => Resource::Texture(view),
            (Object::Sampler(sampler), _) => Resource::Sampler(sampler),
        }
    }

    fn create_placeholder(&self, device: &wgpu::Device) -> Object {
        match (self.entry.ty, self.binding.info.kind) {
            (_, Kind::Uniform { size, .. } | Kind::Storage { size, .. }) => {
                let size = u64::from(size).max(1).next_multiple_of(16);
                let uniform = matches!(self.binding.info.kind, Kind::Uniform { .. });
                let usage = if uniform { wgpu::BufferUsages::UNIFORM } else { wgpu::BufferUsages::STORAGE };
                let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                    label: LABEL,
                    size,
                    usage,
                    mapped_at_creation: false,
                });
                Object::Buffer(BufferRange { buffer, offset: 0, size })
            }
            (BindingType::Texture { sample_type, view_dimension, multisampled }, _) => {
                let format = match sample_type {
                    TextureSampleType::Float { .. } => TextureFormat::Rgba8Unorm,
                    TextureSampleType::Depth => TextureFormat::Depth16Unorm,
                    TextureSampleType::Sint => TextureFormat::Rgba8Sint,
                    TextureSampleType::Uint => TextureFormat::Rgba8Uint,
                };
                view(device, format, view_dimension, multisampled, TextureUsages::TEXTURE_BINDING)
            }
            (BindingType::StorageTexture { format, view_dimension, .. }, _) => {
                view(device, format, view_dimension, false, TextureUsages::STORAGE_BINDING)
            }
            (_, kind) => {
                let compare =
                    matches!(kind, Kind::Sampler { comparison: true, .. }).then_some(wgpu::CompareFunction::Always);
                let raw =
                    device.create_sampler(&wgpu::SamplerDescriptor { label: LABEL, compare, ..Default::default() });
                Object::Sampler(SamplerObject { raw, filters: Some(false) })
            }
        }
    }
}

fn view(
    device: &wgpu::Device,
    format: TextureFormat,
    dimension: TextureViewDimension,
    multisampled: bool,
    usage: TextureUsages,
) -> Object {
    let cube = matches!(dimension, TextureViewDimension::Cube | TextureViewDimension::CubeArray);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: LABEL,
        size: wgpu::Extent3d { depth_or_array_layers: if cube { 6 } else { 1 }, ..Default::default() },
        mip_level_count: 1,
        sample_count: if multisampled { 4 } else { 1 },
        dimension: dimension.compatible_texture_dimension(),
        format,
        usage: if multisampled { usage | TextureUsages::RENDER_ATTACHMENT } else { usage },
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let raw = texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() });
    Object::View(View { raw, known: format.sample_type(None, None).map(|sample_type| (format, sample_type)) })
}
