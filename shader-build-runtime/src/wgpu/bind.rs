//! Bind groups from spaces.

use smallvec::SmallVec;
use wgpu::{BindGroupEntry, BindingResource, BindingType, BufferBinding, Features};

use super::checker::Checker;
use super::layout::{Layout, Slot};
use super::{BindGroup, Gpu, Wgpu};
use crate::info::Count;
use crate::{Error, GroupLayout, Resource, Resources, Result, Space};

/// The elements of one array.
enum Array<'a> {
    Buffers(Vec<BufferBinding<'a>>),
    Views(Vec<&'a wgpu::TextureView>),
    Samplers(Vec<&'a wgpu::Sampler>),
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
        let mut arrays = SmallVec::<[(u32, Array<'_>); 2]>::new();
        let mut entries = SmallVec::<[BindGroupEntry<'_>; 16]>::new();
        let mut checker = Checker { gpu: self, is_sure: true };
        for slot in &layout.slots {
            let value = slot.binding.value(fields)?;
            if let Some(capacity) = slot.entry.count {
                let count = slot.binding.count(value, capacity.get())?;
                arrays.push((slot.entry.binding, self.array(slot, value, count, &mut checker)?));
                continue;
            }
            let resource = match slot.entry.ty {
                BindingType::Buffer { .. } => BindingResource::Buffer(checker.buffer(slot, value.resource(0))?),
                BindingType::Sampler(_) => BindingResource::Sampler(checker.sampler(slot, value.resource(0))?),
                _ => BindingResource::TextureView(checker.view(slot, value.resource(0))?),
            };
            entries.push(BindGroupEntry { binding: slot.entry.binding, resource });
        }
        for (binding, array) in &arrays {
            let resource = match array {
                Array::Buffers(buffers) => BindingResource::BufferArray(buffers),
                Array::Views(views) => BindingResource::TextureViewArray(views),
                Array::Samplers(samplers) => BindingResource::SamplerArray(samplers),
            };
            entries.push(BindGroupEntry { binding: *binding, resource });
        }

        let create = || {
            self.device().create_bind_group(&wgpu::BindGroupDescriptor {
                // wgpu copies a label for every group.
                label: cfg!(debug_assertions).then_some(&layout.label),
                layout: &layout.raw,
                entries: &entries,
            })
        };
        if checker.is_sure {
            Ok(create())
        } else {
            self.validated(create).map_err(|problem| self.blame(layout, &entries, problem))
        }
    }

    /// The `count` elements of `value`, then placeholders for the slots that the device cannot leave empty.
    fn array<'a>(
        &self,
        slot: &'a Slot,
        value: &'a dyn Resources<Wgpu>,
        count: usize,
        checker: &mut Checker<'_>,
    ) -> Result<Array<'a>> {
        fn list<T>(length: usize, mut element: impl FnMut(usize) -> Result<T>) -> Result<Vec<T>> {
            let mut list = Vec::with_capacity(length);
            (0..length).try_for_each(|index| element(index).map(|element| list.push(element))).map(|()| list)
        }
        let is_partial = self.0.features.contains(Features::PARTIALLY_BOUND_BINDING_ARRAY)
            && matches!(slot.binding.info.count, Count::Unbounded(_));
        let length = if is_partial { count.max(1) } else { slot.entry.count.map_or(1, |all| all.get() as usize) };
        let element = |index| if index < count { value.resource(index) } else { Resource::Placeholder };
        Ok(match slot.entry.ty {
            BindingType::Buffer { .. } => Array::Buffers(list(length, |index| checker.buffer(slot, element(index)))?),
            BindingType::Sampler(_) => Array::Samplers(list(length, |index| checker.sampler(slot, element(index)))?),
            _ => Array::Views(list(length, |index| checker.view(slot, element(index)))?),
        })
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
