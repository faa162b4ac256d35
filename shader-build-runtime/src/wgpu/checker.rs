//! Checks resources against their slots, so that an error can name the resource.

use std::fmt::Arguments;
use std::num::NonZeroU64;

use wgpu::{BindingType, BufferBinding, BufferUsages, Features, TextureSampleType};

use super::layout::Slot;
use super::{Gpu, Wgpu};
use crate::info::Kind;
use crate::{BufferRange, Error, Resource, Result};

const FILTERED: TextureSampleType = TextureSampleType::Float { filterable: true };

pub(super) struct Checker<'a> {
    pub gpu: &'a Gpu,
    /// Whether enough was known about every resource to be sure that wgpu takes it.
    pub is_sure: bool,
}

#[cold]
fn refuse(slot: &Slot, problem: Arguments<'_>) -> Error {
    slot.binding.info.error(problem)
}

macro_rules! refuse {
    ($slot:ident, $($problem:tt)*) => { return Err(refuse($slot, format_args!($($problem)*))) };
}

impl Checker<'_> {
    #[inline(always)]
    fn filled<'a>(&self, slot: &'a Slot, resource: Resource<'a, Wgpu>) -> Resource<'a, Wgpu> {
        if let Resource::Placeholder = resource { slot.placeholder(self.gpu.device()) } else { resource }
    }

    #[inline(always)]
    pub fn buffer<'a>(&self, slot: &'a Slot, resource: Resource<'a, Wgpu>) -> Result<BufferBinding<'a>> {
        let limits = &self.gpu.0.limits;
        let (range, least, usage, alignment, most) = match (self.filled(slot, resource), slot.binding.info.kind) {
            (Resource::Uniform(range), Kind::Uniform { size, .. }) => {
                let alignment = limits.min_uniform_buffer_offset_alignment;
                (range, size, BufferUsages::UNIFORM, alignment, limits.max_uniform_buffer_binding_size)
            }
            (Resource::Buffer(range), Kind::Storage { size, .. }) => {
                let alignment = limits.min_storage_buffer_offset_alignment;
                (range, size, BufferUsages::STORAGE, alignment, limits.max_storage_buffer_binding_size)
            }
            _ => refuse!(slot, "it takes another kind of resource"),
        };
        let &BufferRange { ref buffer, offset, size } = range;
        let padded = size.div_ceil(4).saturating_mul(4);
        if !buffer.usage().contains(usage) {
            refuse!(slot, "the buffer lacks {usage:?}");
        } else if size == 0 {
            refuse!(slot, "the buffer is empty, and wgpu binds no empty range; give it an element, or `&Placeholder`");
        } else if offset & u64::from(alignment - 1) != 0 {
            refuse!(slot, "the range starts at byte {offset}, and the device needs a multiple of {alignment}");
        } else if size < u64::from(least) || padded > most {
            refuse!(slot, "the range has {size} bytes, and must have from {least} to {most}");
        } else if offset.saturating_add(padded) > buffer.size() {
            refuse!(slot, "the range of {padded} bytes from byte {offset} is outside its buffer of {}", buffer.size());
        }
        Ok(BufferBinding { buffer, offset, size: NonZeroU64::new(padded) })
    }

    #[inline(always)]
    pub fn view<'a>(&mut self, slot: &'a Slot, resource: Resource<'a, Wgpu>) -> Result<&'a wgpu::TextureView> {
        match (self.filled(slot, resource), &slot.entry.ty) {
            (Resource::Texture(view), &BindingType::Texture { sample_type: needed, .. }) => {
                let may_filter_more =
                    || self.gpu.0.features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
                match (&view.known, needed) {
                    (Some((_, found)), _) if *found == needed => {}
                    (Some((format, _)), TextureSampleType::Depth) => {
                        refuse!(slot, "a shader compares with it, so it must be a depth texture, not {format:?}")
                    }
                    (Some((format, _)), FILTERED) if !may_filter_more() => {
                        let advice = "mark it and its sampler `unfilterable` with a pragma";
                        refuse!(slot, "a shader samples it, and {format:?} cannot be filtered; {advice}")
                    }
                    (None, _) | (_, FILTERED) => self.is_sure = false,
                    _ => {}
                }
                Ok(&view.raw)
            }
            (Resource::StorageTexture(view), BindingType::StorageTexture { format: needed, .. }) => {
                if let Some((format, _)) = view.known.filter(|(format, _)| format != needed) {
                    let advice = "state the format with [[vk::image_format]]";
                    refuse!(slot, "the shader stores {needed:?}, but the texture is {format:?}; {advice}");
                }
                // Whether the device gives this access to this format is for wgpu to say.
                self.is_sure = false;
                Ok(&view.raw)
            }
            _ => refuse!(slot, "it takes another kind of resource"),
        }
    }

    #[inline(always)]
    pub fn sampler<'a>(&mut self, slot: &'a Slot, resource: Resource<'a, Wgpu>) -> Result<&'a wgpu::Sampler> {
        let Resource::Sampler(sampler) = self.filled(slot, resource) else {
            refuse!(slot, "it takes another kind of resource")
        };
        match (sampler.filters, slot.binding.info.kind) {
            (Some(true), Kind::Sampler { unfilterable: true, comparison: false }) => {
                refuse!(slot, "it is marked `unfilterable`, but the sampler filters")
            }
            (filters, _) => self.is_sure &= filters.is_some(),
        }
        Ok(&sampler.raw)
    }
}
