//! Gathers descriptors into few calls of `vkUpdateDescriptorSets`, without allocating.

use arrayvec::ArrayVec;
use ash::vk::{self, DescriptorType as Type};

use super::layout::{HEAP_TYPES, Slot};
use super::{Ash, View};
use crate::info::{BindingInfo, Kind};
use crate::{BufferRange, Error, GroupLayout, Resource, Resources, Result, Sink, Space};

/// The most descriptors in one call.
const BATCH: usize = 32;

/// One descriptor. A list of these is also a list of its two larger forms.
#[derive(Clone, Copy)]
#[repr(C)]
union Descriptor {
    buffer: vk::DescriptorBufferInfo,
    image: vk::DescriptorImageInfo,
    texel_buffer: vk::BufferView,
}

const _: () = assert!(size_of::<vk::DescriptorBufferInfo>() == size_of::<vk::DescriptorImageInfo>());

/// Writes descriptors to one set.
pub struct Writer<'a> {
    device: &'a ash::Device,
    set: vk::DescriptorSet,
    /// The binding that is being written, and its first element to write.
    place: Option<(&'a Slot, u32)>,
    /// Each takes as many of the descriptors as it counts. `flush` points it at them.
    writes: ArrayVec<vk::WriteDescriptorSet<'static>, BATCH>,
    descriptors: ArrayVec<Descriptor, BATCH>,
}

impl<'a> Writer<'a> {
    /// # Safety
    /// `set` must be writable and have the slots that are written, and the resources must be valid for them.
    #[inline(always)]
    pub(super) unsafe fn new(device: &'a ash::Device, set: vk::DescriptorSet) -> Self {
        Writer { device, set, place: None, writes: ArrayVec::new(), descriptors: ArrayVec::new() }
    }

    #[inline(always)]
    pub(super) fn write_space<S: Space<Backend = Ash>>(&mut self, slots: &'a [Slot], space: &S) -> Result<()> {
        let (fields, is_pair) = (space.fields(), const { S::Layout::GROUP.pixel.is_some() });
        let fields = fields.as_ref();
        // One space has a slot for each field. Saying so lets the optimizer unroll the loop and inline each `pour`.
        let slots = if is_pair { slots } else { &slots[..fields.len()] };
        for (index, slot) in slots.iter().enumerate() {
            let value = if is_pair { slot.binding.value(fields)? } else { fields[index] };
            self.place = Some((slot, 0));
            value.pour(slot.binding.count(value, slot.capacity)?, self)?;
        }
        self.flush();
        Ok(())
    }

    pub(super) fn write_elements(&mut self, slot: &'a Slot, first: u32, handles: &[impl Resources<Ash>]) -> Result<()> {
        self.place = Some((slot, first));
        handles.pour(handles.len(), self)?;
        self.flush();
        Ok(())
    }
}

impl Sink<Ash> for Writer<'_> {
    #[inline(always)]
    fn take<'a>(&mut self, resources: impl Iterator<Item = Resource<'a, Ash>>) -> Result<()> {
        let Some((slot, first)) = self.place else { return Ok(()) };
        let (info, no_sampler) = (&slot.binding.info, vk::Sampler::null());
        let mut run = Run { ty: slot.ty, start: first, end: first };
        for (element, resource) in (first..).zip(resources) {
            let (given, descriptor) = match resource {
                Resource::Uniform(range) => (Type::UNIFORM_BUFFER, buffer(info, range)?),
                Resource::Buffer(range) => (Type::STORAGE_BUFFER, buffer(info, range)?),
                Resource::Texture(view) => (Type::SAMPLED_IMAGE, image(Some(view), no_sampler)),
                Resource::StorageTexture(view) => {
                    (Type::STORAGE_IMAGE, image(Some(of_stated_format(info, view)?), no_sampler))
                }
                Resource::Sampler(&sampler) => (Type::SAMPLER, image(None, sampler)),
                Resource::Combined(view, &sampler) => (Type::COMBINED_IMAGE_SAMPLER, image(Some(view), sampler)),
                Resource::TexelBuffer(&texel_buffer) => (Type::UNIFORM_TEXEL_BUFFER, Descriptor { texel_buffer }),
                Resource::StorageTexelBuffer(&texel_buffer) => {
                    (Type::STORAGE_TEXEL_BUFFER, Descriptor { texel_buffer })
                }
                Resource::AccelerationStructure(&raw) => {
                    self.write_structure(slot, element, raw)?;
                    continue;
                }
                Resource::Placeholder => continue,
            };
            let ty = if given == slot.takes { slot.ty } else { in_heap(slot, given)? };
            let is_small = matches!(given, Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER);
            if ty != run.ty || element != run.end || is_small || self.descriptors.is_full() {
                self.close(slot, std::mem::replace(&mut run, Run { ty, start: element, end: element }));
                if self.descriptors.is_full() {
                    self.flush();
                }
            }
            self.descriptors.push(descriptor);
            run.end += 1;
        }
        self.close(slot, run);
        Ok(())
    }
}

/// Consecutive elements of one type, which one write covers.
struct Run {
    ty: Type,
    start: u32,
    end: u32,
}

impl Writer<'_> {
    #[inline(always)]
    fn close(&mut self, slot: &Slot, Run { ty, start, end }: Run) {
        if end > start {
            self.writes.push(self.write(slot, start, ty).descriptor_count(end - start));
        }
    }

    #[inline(always)]
    fn write<'next>(&self, slot: &Slot, element: u32, ty: Type) -> vk::WriteDescriptorSet<'next> {
        let write = vk::WriteDescriptorSet::default().dst_set(self.set).dst_binding(slot.binding.info.binding);
        write.dst_array_element(element).descriptor_type(ty).descriptor_count(1)
    }

    /// It takes a struct of its own, and so a call of its own.
    #[cold]
    fn write_structure(&self, slot: &Slot, element: u32, raw: vk::AccelerationStructureKHR) -> Result<()> {
        let (ty, list) = (Type::ACCELERATION_STRUCTURE_KHR, [raw]);
        if slot.ty != ty {
            return Err(mismatch(slot, ty));
        }
        let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&list);
        // SAFETY: the promise to `new`.
        unsafe { self.device.update_descriptor_sets(&[self.write(slot, element, ty).push_next(&mut structures)], &[]) };
        Ok(())
    }

    #[inline]
    fn flush(&mut self) {
        let mut next = self.descriptors.as_ptr();
        for write in &mut self.writes {
            // Vulkan reads only the pointer that belongs to the write's type.
            (write.p_buffer_info, write.p_image_info, write.p_texel_buffer_view) =
                (next.cast(), next.cast(), next.cast());
            next = next.wrapping_add(write.descriptor_count as usize);
        }
        // SAFETY: the promise to `new`. Each write points at its own descriptors, which have the form of its type.
        unsafe { self.device.update_descriptor_sets(&self.writes, &[]) };
        self.writes.clear();
        self.descriptors.clear();
    }
}

#[inline(always)]
fn buffer(info: &BindingInfo, range: &BufferRange<Ash>) -> Result<Descriptor> {
    if range.size == 0 {
        return Err(info.error("the buffer is empty, and Vulkan binds no empty range"));
    }
    Ok(Descriptor {
        buffer: vk::DescriptorBufferInfo { buffer: range.buffer, offset: range.offset, range: range.size },
    })
}

#[inline(always)]
fn image(view: Option<&View>, sampler: vk::Sampler) -> Descriptor {
    let (image_view, image_layout) = view.map(|view| (view.raw, view.layout)).unwrap_or_default();
    Descriptor { image: vk::DescriptorImageInfo { sampler, image_view, image_layout } }
}

#[inline(never)]
fn of_stated_format<'a>(info: &BindingInfo, view: &'a View) -> Result<&'a View> {
    match info.kind {
        Kind::StorageTexture { format: Some(stated), .. }
            if storage_format(stated).is_some_and(|it| it != view.format) =>
        {
            Err(info.error(format!("the shader declares the format {stated}, but the view is {:?}", view.format)))
        }
        _ => Ok(view),
    }
}

/// The type with which a resource is written to a slot of another type, which only a heap allows.
#[inline(never)]
fn in_heap(slot: &Slot, given: Type) -> Result<Type> {
    if slot.ty == Type::MUTABLE_EXT && HEAP_TYPES.contains(&given) { Ok(given) } else { Err(mismatch(slot, given)) }
}

#[cold]
fn mismatch(slot: &Slot, given: Type) -> Error {
    slot.binding.info.error(format!("it is a {:?} binding, but was given a {given:?}", slot.ty))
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
