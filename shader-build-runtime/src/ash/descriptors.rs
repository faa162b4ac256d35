//! Allocating and writing descriptor sets.

use ash::vk::{self, DescriptorType as Type};
use smallvec::SmallVec;

use super::layout::{HEAP_TYPES, SetLayout, Slot};
use super::{Ash, BindGroup, Gpu, View};
use crate::info::Kind;
use crate::{BufferRange, Error, GroupLayout, Resource, Resources, Result, Space, Table};

impl Gpu {
    /// Allocates a set from `pool`, and writes a space's resources to it.
    ///
    /// # Errors
    /// If the pool is full, an array is over its capacity, or a resource does not fit. The error names the resource.
    ///
    /// # Safety
    /// No other thread may be using the pool. Each handle must name a live object of this device that is what its type
    /// says. No shader may reach a [`Placeholder`](crate::Placeholder) or an empty slot of an array.
    #[inline]
    pub unsafe fn bind<S: Space<Backend = Ash>>(
        &self,
        pool: vk::DescriptorPool,
        space: S,
    ) -> Result<BindGroup<S::Layout>> {
        let (layout, mut writes) = (self.set_layout(&S::Layout::GROUP)?, Writes::default());
        writes.add_fields(layout, space.fields().as_ref())?;
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool)
            .set_layouts(std::slice::from_ref(&layout.raw));
        let mut set = vk::DescriptorSet::null();
        // SAFETY: the caller answers for the pool and the handles. `info` asks for one set, which `set` has room for.
        unsafe {
            (self.device().fp_v1_0().allocate_descriptor_sets)(self.device().handle(), &info, &mut set).result()?;
            writes.send(self.device(), set);
        }
        Ok(BindGroup::from_raw(set))
    }

    /// Writes a space's resources to a set that exists.
    ///
    /// # Safety
    /// As for [`bind`](Self::bind). No other thread may be using the set, and no pending command may use it.
    #[inline]
    pub unsafe fn update<S: Space<Backend = Ash>>(&self, group: &BindGroup<S::Layout>, space: S) -> Result<()> {
        let mut writes = Writes::default();
        writes.add_fields(self.set_layout(&S::Layout::GROUP)?, space.fields().as_ref())?;
        // SAFETY: the caller answers for the set and the handles.
        unsafe { writes.send(self.device(), *group.raw()) };
        Ok(())
    }

    /// Replaces slots of an unbounded array, from `first` on, even while the set is bound.
    ///
    /// ```text
    /// gpu.replace(&materials, scene::Layout1::textures(), 7, &[streamed_in])?;
    /// ```
    ///
    /// # Safety
    /// As for [`bind`](Self::bind). No other thread may be using the set, and no pending command may reach those slots.
    pub unsafe fn replace<L: GroupLayout, H: Resources<Ash>>(
        &self,
        group: &BindGroup<L>,
        table: Table<L, H>,
        first: u32,
        handles: &[H],
    ) -> Result<()> {
        let (layout, mut writes) = (self.set_layout(&L::GROUP)?, Writes::default());
        let slot = layout.slots.iter().find(|slot| slot.binding.info.binding == table.binding);
        let slot = slot.ok_or_else(|| Error::Handle(format!("the set has no binding {}", table.binding)))?;
        let end = u64::from(first) + handles.len() as u64;
        if end > slot.capacity.into() {
            return Err(slot
                .binding
                .info
                .error(format!("slots up to {end} were given, but its capacity is {}", slot.capacity)));
        }
        (first..).zip(handles).try_for_each(|(element, handle)| writes.add(slot, element, handle.resource(0)))?;
        // SAFETY: the caller answers for the set and the handles, and the slots are in range.
        unsafe { writes.send(self.device(), *group.raw()) };
        Ok(())
    }
}

/// Most sets fit in this many descriptors of each kind, and then nothing is allocated.
const USUAL: usize = 16;

/// Consecutive descriptors of one type on one binding.
struct Run {
    binding: u32,
    element: u32,
    ty: Type,
    /// Where they are in the list for their type.
    start: usize,
    count: u32,
}

#[derive(Default)]
struct Writes {
    runs: SmallVec<[Run; USUAL]>,
    buffers: SmallVec<[vk::DescriptorBufferInfo; USUAL]>,
    images: SmallVec<[vk::DescriptorImageInfo; USUAL]>,
    texel_buffers: Vec<vk::BufferView>,
    structures: Vec<vk::AccelerationStructureKHR>,
}

impl Writes {
    #[inline]
    fn add_fields(&mut self, layout: &SetLayout, fields: &[&dyn Resources<Ash>]) -> Result<()> {
        for slot in &layout.slots {
            let (value, count) = slot.binding.value(fields, slot.capacity)?;
            for element in 0..count {
                self.add(slot, element as u32, value.resource(element))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, slot: &Slot, element: u32, resource: Resource<'_, Ash>) -> Result<()> {
        let (info, no_sampler) = (&slot.binding.info, vk::Sampler::null());
        let (ty, end) = match resource {
            Resource::Uniform(range) if info.is_dynamic() => (Type::UNIFORM_BUFFER_DYNAMIC, self.buffer(slot, range)?),
            Resource::Uniform(range) => (Type::UNIFORM_BUFFER, self.buffer(slot, range)?),
            Resource::Buffer(range) if info.is_dynamic() => (Type::STORAGE_BUFFER_DYNAMIC, self.buffer(slot, range)?),
            Resource::Buffer(range) => (Type::STORAGE_BUFFER, self.buffer(slot, range)?),
            Resource::Texture(view) if slot.ty == Type::INPUT_ATTACHMENT => {
                (slot.ty, self.image(Some(view), no_sampler))
            }
            Resource::Texture(view) => (Type::SAMPLED_IMAGE, self.image(Some(view), no_sampler)),
            Resource::StorageTexture(view) => {
                if let Kind::StorageTexture { format: Some(stated), .. } = info.kind
                    && storage_format(stated).is_some_and(|format| format != view.format)
                {
                    return Err(info
                        .error(format!("the shader declares the format {stated}, but the view is {:?}", view.format)));
                }
                (Type::STORAGE_IMAGE, self.image(Some(view), no_sampler))
            }
            Resource::Sampler(&sampler) => (Type::SAMPLER, self.image(None, sampler)),
            Resource::Combined(view, &sampler) => (Type::COMBINED_IMAGE_SAMPLER, self.image(Some(view), sampler)),
            Resource::TexelBuffer(&view) => (Type::UNIFORM_TEXEL_BUFFER, append(&mut self.texel_buffers, view)),
            Resource::StorageTexelBuffer(&view) => (Type::STORAGE_TEXEL_BUFFER, append(&mut self.texel_buffers, view)),
            Resource::AccelerationStructure(&raw) => {
                (Type::ACCELERATION_STRUCTURE_KHR, append(&mut self.structures, raw))
            }
            Resource::Placeholder => return Ok(()),
        };
        if ty != slot.ty && !(slot.ty == Type::MUTABLE_EXT && HEAP_TYPES.contains(&ty)) {
            return Err(info.error(format!("it is a {:?} binding, but was given a {ty:?}", slot.ty)));
        }
        match self.runs.last_mut() {
            Some(run) if run.binding == info.binding && run.ty == ty && run.element + run.count == element => {
                run.count += 1
            }
            _ => self.runs.push(Run { binding: info.binding, element, ty, start: end - 1, count: 1 }),
        }
        Ok(())
    }

    #[inline]
    fn buffer(&mut self, slot: &Slot, range: &BufferRange<Ash>) -> Result<usize> {
        if range.size == 0 {
            return Err(slot.binding.info.error("the buffer is empty, and Vulkan binds no empty range"));
        }
        self.buffers.push(vk::DescriptorBufferInfo { buffer: range.buffer, offset: range.offset, range: range.size });
        Ok(self.buffers.len())
    }

    #[inline]
    fn image(&mut self, view: Option<&View>, sampler: vk::Sampler) -> usize {
        let (image_view, image_layout) = view.map(|view| (view.raw, view.layout)).unwrap_or_default();
        self.images.push(vk::DescriptorImageInfo { sampler, image_view, image_layout });
        self.images.len()
    }

    /// # Safety
    /// `set` must be writable and have the layout of the slots, and the descriptors must be valid.
    #[inline]
    unsafe fn send(&self, device: &ash::Device, set: vk::DescriptorSet) {
        let mut writes = SmallVec::<[vk::WriteDescriptorSet<'_>; USUAL]>::new();
        for run in &self.runs {
            let span = run.start..run.start + run.count as usize;
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).dst_binding(run.binding).dst_array_element(run.element);
            let write = write.descriptor_type(run.ty).descriptor_count(run.count);
            match run.ty {
                Type::UNIFORM_BUFFER
                | Type::UNIFORM_BUFFER_DYNAMIC
                | Type::STORAGE_BUFFER
                | Type::STORAGE_BUFFER_DYNAMIC => {
                    writes.push(write.buffer_info(&self.buffers[span]));
                }
                Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER => {
                    writes.push(write.texel_buffer_view(&self.texel_buffers[span]))
                }
                Type::ACCELERATION_STRUCTURE_KHR => {
                    let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::default()
                        .acceleration_structures(&self.structures[span]);
                    // SAFETY: the caller's promise.
                    unsafe { device.update_descriptor_sets(&[write.push_next(&mut structures)], &[]) };
                }
                _ => writes.push(write.image_info(&self.images[span])),
            }
        }
        // SAFETY: the caller's promise.
        unsafe { device.update_descriptor_sets(&writes, &[]) };
    }
}

/// Adds `item`, and returns the new length.
fn append<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len()
}

macro_rules! formats {
    ($($name:literal $wgpu:ident $vulkan:ident)*) => {
        fn storage_format(name: &str) -> Option<vk::Format> {
            match name {
                $($name => Some(vk::Format::$vulkan),)*
                _ => None,
            }
        }
    };
}
crate::info::image_formats!(formats);
