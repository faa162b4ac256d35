//! Bind groups from spaces.

use std::num::NonZeroU64;

use smallvec::SmallVec;
use wgpu::{BindGroupEntry, BindingResource, BindingType, BufferBinding, BufferUsages, Features, TextureSampleType};

use super::layout::{Layout, Slot};
use super::{BindGroup, Gpu, Wgpu};
use crate::info::Kind;
use crate::{BufferRange, Error, GroupLayout, Resource, Resources, Result, Space};

/// The elements of one array. Only the list of its kind is filled.
#[derive(Default)]
struct Array<'a> {
    buffers: Vec<BufferBinding<'a>>,
    views: Vec<&'a wgpu::TextureView>,
    samplers: Vec<&'a wgpu::Sampler>,
}

impl Gpu {
    /// Makes a bind group of a space's resources.
    ///
    /// # Errors
    /// If a resource has a format, usage, alignment or size that its binding cannot take, or an array is over its
    /// capacity. The error names the resource.
    pub fn bind<S: Space<Backend = Wgpu>>(&self, space: S) -> Result<BindGroup<S::Layout>> {
        let layout = self.group_layout(&S::Layout::GROUP)?;
        self.bind_fields(layout, space.fields().as_ref()).map(BindGroup::from_raw)
    }

    fn bind_fields(&self, layout: &Layout, fields: &[&dyn Resources<Wgpu>]) -> Result<wgpu::BindGroup> {
        let mut arrays = Vec::new();
        let mut entries = SmallVec::<[BindGroupEntry<'_>; 16]>::new();
        let mut all_known = true;
        for slot in &layout.slots {
            let capacity = slot.entry.count.map_or(1, |count| count.get());
            let (value, count) = slot.binding.value(fields, capacity)?;
            if slot.entry.count.is_none() {
                let resource = self.resource(slot, value.resource(0), &mut all_known)?;
                entries.push(BindGroupEntry { binding: slot.entry.binding, resource });
                continue;
            }
            let partial = self.0.features.contains(Features::PARTIALLY_BOUND_BINDING_ARRAY)
                && matches!(slot.binding.info.count, crate::info::Count::Unbounded(_));
            let mut array = Array::default();
            for index in 0..if partial { count.max(1) } else { capacity as usize } {
                let element = if index < count { value.resource(index) } else { Resource::Placeholder };
                match self.resource(slot, element, &mut all_known)? {
                    BindingResource::Buffer(buffer) => array.buffers.push(buffer),
                    BindingResource::TextureView(view) => array.views.push(view),
                    BindingResource::Sampler(sampler) => array.samplers.push(sampler),
                    _ => {}
                }
            }
            arrays.push((slot.entry.binding, array));
        }
        entries.extend(arrays.iter().map(|(binding, array)| BindGroupEntry {
            binding: *binding,
            resource: match (array.buffers.as_slice(), array.views.as_slice()) {
                ([], []) => BindingResource::SamplerArray(&array.samplers),
                ([], views) => BindingResource::TextureViewArray(views),
                (buffers, _) => BindingResource::BufferArray(buffers),
            },
        }));

        let create = || {
            self.device().create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout.raw,
                entries: &entries,
            })
        };
        if all_known {
            Ok(create())
        } else {
            self.validated(create).map_err(|problem| self.blame(layout, &entries, problem))
        }
    }

    /// Checks a resource against its slot, as far as anything is known about it.
    #[inline]
    fn resource<'a>(
        &self,
        slot: &'a Slot,
        mut resource: Resource<'a, Wgpu>,
        all_known: &mut bool,
    ) -> Result<BindingResource<'a>> {
        if let Resource::Placeholder = resource {
            resource = slot.placeholder(self.device());
        }
        let (info, limits) = (&slot.binding.info, &self.0.limits);
        let checked = match (resource, info.kind, &slot.entry.ty) {
            (Resource::Uniform(range), Kind::Uniform { size, .. }, _) => {
                let (alignment, most) =
                    (limits.min_uniform_buffer_offset_alignment, limits.max_uniform_buffer_binding_size);
                buffer(range, BufferUsages::UNIFORM, alignment, size, most)
            }
            (Resource::Buffer(range), Kind::Storage { size, .. }, _) => {
                let (alignment, most) =
                    (limits.min_storage_buffer_offset_alignment, limits.max_storage_buffer_binding_size);
                buffer(range, BufferUsages::STORAGE, alignment, size, most)
            }
            (Resource::Texture(view), _, &BindingType::Texture { sample_type: needed, .. }) => {
                match (view.known, needed) {
                    (Some((format, found)), TextureSampleType::Depth) if found != needed => {
                        Err(format!("a shader compares with it, so it must be a depth texture, not {format:?}"))
                    }
                    (Some((format, found)), TextureSampleType::Float { filterable: true })
                        if found != needed && !self.may_filter_more() =>
                    {
                        Err(format!(
                            "a shader samples it, and {format:?} cannot be filtered; mark it and its sampler `unfilterable` with a pragma"
                        ))
                    }
                    (known, _) => {
                        *all_known &= known.is_some_and(|(_, found)| {
                            found == needed || needed != TextureSampleType::Float { filterable: true }
                        });
                        Ok(BindingResource::TextureView(&view.raw))
                    }
                }
            }
            (Resource::StorageTexture(view), _, &BindingType::StorageTexture { format: needed, .. }) => {
                match view.known {
                    Some((format, _)) if format != needed => Err(format!(
                        "the shader stores {needed:?}, but the texture is {format:?}; state the format with [[vk::image_format]]"
                    )),
                    // Whether the device gives this access to this format is for wgpu to say.
                    _ => {
                        *all_known = false;
                        Ok(BindingResource::TextureView(&view.raw))
                    }
                }
            }
            (Resource::Sampler(sampler), Kind::Sampler { unfilterable, comparison }, _) => match sampler.filters {
                Some(true) if unfilterable && !comparison => {
                    Err("it is marked `unfilterable`, but the sampler filters".to_owned())
                }
                filters => {
                    *all_known &= filters.is_some();
                    Ok(BindingResource::Sampler(&sampler.raw))
                }
            },
            (other, ..) => Err(format!("it cannot take {other:?}")),
        };
        checked.map_err(|problem| info.error(problem))
    }

    fn may_filter_more(&self) -> bool {
        self.0.features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    }

    /// Finds the entry that wgpu refused, by offering each one alone.
    #[cold]
    fn blame(&self, layout: &Layout, entries: &[BindGroupEntry<'_>], problem: String) -> Error {
        let refused = |slot: &&Slot| {
            let entry = entries.iter().filter(|entry| entry.binding == slot.entry.binding).cloned().collect::<Vec<_>>();
            let alone = self.validated(|| {
                let layout = self
                    .device()
                    .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[slot.entry] });
                self.device().create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: &layout,
                    entries: &entry,
                })
            });
            alone.is_err()
        };
        match layout.slots.iter().find(refused) {
            Some(slot) => slot.binding.info.error(problem),
            None => Error::Device(problem),
        }
    }
}

#[inline]
fn buffer(
    range: &BufferRange<Wgpu>,
    usage: BufferUsages,
    alignment: u32,
    least: u32,
    most: u64,
) -> Result<BindingResource<'_>, String> {
    let BufferRange { buffer, offset, size } = range;
    let padded = size.div_ceil(4).saturating_mul(4);
    if !buffer.usage().contains(usage) {
        Err(format!("the buffer lacks {usage:?}"))
    } else if *size == 0 {
        Err("the buffer is empty, and wgpu binds no empty range; give it an element, or `&Placeholder`".to_owned())
    } else if offset & u64::from(alignment - 1) != 0 {
        Err(format!("the range starts at byte {offset}, and the device needs a multiple of {alignment}"))
    } else if *size < u64::from(least) || padded > most {
        Err(format!("the range has {size} bytes, and must have from {least} to {most}"))
    } else if offset.saturating_add(padded) > buffer.size() {
        Err(format!("the range of {padded} bytes from byte {offset} is outside its buffer of {}", buffer.size()))
    } else {
        Ok(BindingResource::Buffer(BufferBinding { buffer, offset: *offset, size: NonZeroU64::new(padded) }))
    }
}
