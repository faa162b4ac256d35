//! Bind group layouts from the tables.

use std::num::{NonZeroU32, NonZeroU64};
use std::sync::OnceLock;

use wgpu::{BindGroupLayoutEntry, BindingType, ShaderStages, StorageTextureAccess, TextureFormat, TextureSampleType};

use super::placeholders::Object;
use super::textures::view_dimension;
use super::{Gpu, Requirements};
use crate::info::{BindingInfo, GroupBinding, GroupInfo, Kind, Sample, Stage, Usage};
use crate::{Capacities, Error, GroupLayout, Result};

#[derive(Debug)]
pub(super) struct Layout {
    pub raw: wgpu::BindGroupLayout,
    pub label: String,
    pub slots: Vec<Slot>,
}

#[derive(Debug)]
pub(super) struct Slot {
    pub binding: GroupBinding,
    pub entry: BindGroupLayoutEntry,
    pub placeholder: OnceLock<Box<Object>>,
}

impl Gpu {
    /// wgpu's layout for `L`, with which groups and pipelines can be made by hand.
    pub fn layout<L: GroupLayout>(&self) -> Result<wgpu::BindGroupLayout> {
        Ok(self.group_layout(&L::GROUP)?.raw.clone())
    }

    /// The entries of that layout.
    pub fn layout_entries<L: GroupLayout>(&self) -> Vec<BindGroupLayoutEntry> {
        slots(&L::GROUP, &self.0.capacities).iter().map(|slot| slot.entry).collect()
    }

    #[inline]
    pub(super) fn group_layout(&self, group: &GroupInfo) -> Result<&Layout> {
        self.0.layouts.get_or_create(group.key(), || self.create_layout(group))
    }

    fn create_layout(&self, group: &GroupInfo) -> Result<Layout> {
        let label = format!("set {} of {}", group.set(), group.front.bindings[0].position);
        let slots = slots(group, &self.0.capacities);
        Requirements::new().of_slots(&[(group.set(), &slots)], &label).check_device(self)?;
        let entries: Vec<BindGroupLayoutEntry> = slots.iter().map(|slot| slot.entry).collect();
        let description = wgpu::BindGroupLayoutDescriptor { label: Some(&label), entries: &entries };
        let raw = self.validated(|| self.device().create_bind_group_layout(&description)).map_err(Error::Device)?;
        Ok(Layout { raw, label, slots })
    }
}

/// The bindings of a group that wgpu can express. Shaders that use any other do not compile for wgpu.
pub(super) fn slots(group: &GroupInfo, capacities: &Capacities) -> Vec<Slot> {
    let bindings = group.bindings();
    // Arrays cannot share a group with constant buffers or dynamic offsets, so unused ones of either kind give way.
    let any = |test: fn(&BindingInfo) -> bool| bindings.iter().any(|binding| test(&binding.info));
    let arrays_win = any(|info| info.is_array() && info.usage.has(Usage::USED)) || !any(BindingInfo::excludes_arrays);
    let kept = |info: &BindingInfo| {
        info.usage.has(Usage::USED) || if arrays_win { !info.excludes_arrays() } else { !info.is_array() }
    };
    let slot = |binding: &GroupBinding| {
        let info = &binding.info;
        let count = NonZeroU32::new(capacities.of(info)).filter(|_| info.is_array());
        let entry = BindGroupLayoutEntry {
            binding: info.binding,
            visibility: visibility(info.usage),
            ty: binding_type(info)?,
            count,
        };
        Some(Slot { binding: *binding, entry, placeholder: OnceLock::new() })
    };
    let mut slots = Vec::with_capacity(bindings.len());
    slots.extend(bindings.iter().filter(|binding| kept(&binding.info)).filter_map(slot));
    slots
}

fn visibility(usage: Usage) -> ShaderStages {
    let stages = [
        (Stage::Vertex, ShaderStages::VERTEX),
        (Stage::Pixel, ShaderStages::FRAGMENT),
        (Stage::Compute, ShaderStages::COMPUTE),
    ];
    stages
        .into_iter()
        .filter(|&(stage, _)| usage.has(Usage::by(stage)))
        .fold(ShaderStages::NONE, |all, (_, bit)| all | bit)
}

fn binding_type(info: &BindingInfo) -> Option<BindingType> {
    let usage = info.usage;
    let buffer =
        |ty, min_binding_size| BindingType::Buffer { ty, has_dynamic_offset: info.is_dynamic(), min_binding_size };
    Some(match info.kind {
        // With a size here, wgpu need not check it at every draw.
        Kind::Uniform { size, .. } => {
            buffer(wgpu::BufferBindingType::Uniform, NonZeroU64::new(u64::from(size).next_multiple_of(16)))
        }
        Kind::Storage { writable, .. } => buffer(wgpu::BufferBindingType::Storage { read_only: !writable }, None),
        Kind::Texture { shape, sample, unfilterable } => {
            let (view_dimension, multisampled) = view_dimension(shape)?;
            let sample_type = match sample {
                Sample::Float if usage.has(Usage::COMPARED) => TextureSampleType::Depth,
                Sample::Float => {
                    TextureSampleType::Float { filterable: usage.has(Usage::SAMPLED) && !unfilterable && !multisampled }
                }
                Sample::Sint => TextureSampleType::Sint,
                Sample::Uint => TextureSampleType::Uint,
            };
            BindingType::Texture { sample_type, view_dimension, multisampled }
        }
        // Without a use, neither its access nor whether the device can store its format is worth a failure.
        Kind::StorageTexture { .. } if !usage.has(Usage::USED) => return None,
        Kind::StorageTexture { shape, wgpu_format, .. } => {
            let access = match (usage.has(Usage::READ), usage.has(Usage::WRITTEN)) {
                _ if usage.has(Usage::ATOMIC) => StorageTextureAccess::Atomic,
                (true, true) => StorageTextureAccess::ReadWrite,
                (true, false) => StorageTextureAccess::ReadOnly,
                (false, _) => StorageTextureAccess::WriteOnly,
            };
            BindingType::StorageTexture {
                access,
                format: storage_format(wgpu_format?)?,
                view_dimension: view_dimension(shape)?.0,
            }
        }
        Kind::Sampler { comparison: true, .. } => BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        Kind::Sampler { unfilterable: true, .. } => BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
        Kind::Sampler { .. } => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        // naga reads no ray query from SPIR-V.
        Kind::AccelerationStructure
        | Kind::TexelBuffer { .. }
        | Kind::InputAttachment
        | Kind::Combined
        | Kind::Heap => return None,
    })
}

macro_rules! formats {
    ($($name:literal $wgpu:ident $vulkan:ident)*) => {
        fn storage_format(name: &str) -> Option<TextureFormat> {
            match name {
                $($name => Some(TextureFormat::$wgpu),)*
                _ => None,
            }
        }
    };
}
crate::info::image_formats!(formats);
