//! Descriptor set layouts and pipeline layouts from the tables.

use std::sync::Arc;

use ash::vk::{self, DescriptorBindingFlags as Flags, DescriptorType as Type};

use super::Gpu;
use crate::info::{
    BindingInfo, Count, EntryInfo, GroupBinding, GroupInfo, Kind, PipelineInfo, SetInfo, pipeline_error,
};
use crate::{Capacities, GroupLayout, Result};

/// What the slots of `ResourceDescriptorHeap` can hold: the types that every device with mutable descriptors takes.
pub(super) const HEAP_TYPES: [Type; 6] = [
    Type::SAMPLED_IMAGE,
    Type::STORAGE_IMAGE,
    Type::UNIFORM_TEXEL_BUFFER,
    Type::STORAGE_TEXEL_BUFFER,
    Type::UNIFORM_BUFFER,
    Type::STORAGE_BUFFER,
];

/// More sets than any device binds, so that a `space100` without a mapping fails here and not in the driver.
const MOST_SETS: u32 = 64;

pub(super) struct SetLayout {
    pub raw: vk::DescriptorSetLayout,
    pub slots: Vec<Slot>,
}

pub(super) struct Slot {
    pub binding: GroupBinding,
    pub ty: Type,
    /// The type of the resources that it takes, which know nothing of dynamic offsets or subpasses.
    pub takes: Type,
    pub capacity: u32,
    pub flags: Flags,
}

pub(super) fn slots(group: &GroupInfo, capacities: &Capacities) -> Vec<Slot> {
    let bindings = group.bindings();
    let has_dynamic = bindings.iter().any(|binding| binding.info.is_dynamic());
    let slot = |binding: GroupBinding| {
        let ty = descriptor_type(&binding.info);
        let mut flags = Flags::empty();
        if let Count::Unbounded(_) = binding.info.count {
            flags = Flags::PARTIALLY_BOUND | Flags::UPDATE_UNUSED_WHILE_PENDING;
            // Vulkan forbids the first two, and many devices lack it for constant buffers.
            if !has_dynamic && ty != Type::INPUT_ATTACHMENT && ty != Type::UNIFORM_BUFFER {
                flags |= Flags::UPDATE_AFTER_BIND;
            }
        }
        let takes = match ty {
            Type::UNIFORM_BUFFER_DYNAMIC => Type::UNIFORM_BUFFER,
            Type::STORAGE_BUFFER_DYNAMIC => Type::STORAGE_BUFFER,
            Type::INPUT_ATTACHMENT => Type::SAMPLED_IMAGE,
            other => other,
        };
        Slot { binding, ty, takes, capacity: capacities.of(&binding.info), flags }
    };
    bindings.into_iter().map(slot).collect()
}

fn descriptor_type(info: &BindingInfo) -> Type {
    match info.kind {
        Kind::Uniform { dynamic: false, .. } => Type::UNIFORM_BUFFER,
        Kind::Uniform { dynamic: true, .. } => Type::UNIFORM_BUFFER_DYNAMIC,
        Kind::Storage { dynamic: false, .. } => Type::STORAGE_BUFFER,
        Kind::Storage { dynamic: true, .. } => Type::STORAGE_BUFFER_DYNAMIC,
        Kind::Texture { .. } => Type::SAMPLED_IMAGE,
        Kind::StorageTexture { .. } => Type::STORAGE_IMAGE,
        Kind::TexelBuffer { writable: false } => Type::UNIFORM_TEXEL_BUFFER,
        Kind::TexelBuffer { writable: true } => Type::STORAGE_TEXEL_BUFFER,
        Kind::InputAttachment => Type::INPUT_ATTACHMENT,
        Kind::Combined => Type::COMBINED_IMAGE_SAMPLER,
        Kind::Sampler { .. } => Type::SAMPLER,
        Kind::AccelerationStructure => Type::ACCELERATION_STRUCTURE_KHR,
        Kind::Heap => Type::MUTABLE_EXT,
    }
}

pub(super) fn updates_after_bind(slots: &[Slot]) -> bool {
    slots.iter().any(|slot| slot.flags.contains(Flags::UPDATE_AFTER_BIND))
}

impl Gpu {
    /// Vulkan's layout for `L`, visible to all stages. It lives as long as this `Gpu`.
    pub fn layout<L: GroupLayout>(&self) -> Result<vk::DescriptorSetLayout> {
        Ok(self.set_layout(&L::GROUP)?.raw)
    }

    #[inline]
    pub(super) fn set_layout(&self, group: &GroupInfo) -> Result<&SetLayout> {
        // Use decides which of two declarations on one binding a pair holds. It does not matter to a single set.
        let key = if group.pixel.is_some() { group.key() } else { (group.front.fingerprint, 0) };
        self.0.layouts.get_or_create(key, || self.create_set_layout(group))
    }

    #[cold]
    fn create_set_layout(&self, group: &GroupInfo) -> Result<SetLayout> {
        let slots = slots(group, &self.0.capacities);
        let binding = |slot: &Slot| vk::DescriptorSetLayoutBinding {
            binding: slot.binding.info.binding,
            descriptor_type: slot.ty,
            descriptor_count: slot.capacity,
            stage_flags: if slot.ty == Type::INPUT_ATTACHMENT {
                vk::ShaderStageFlags::FRAGMENT
            } else {
                vk::ShaderStageFlags::ALL
            },
            ..Default::default()
        };
        let types = |slot: &Slot| {
            vk::MutableDescriptorTypeListEXT::default().descriptor_types(if slot.ty == Type::MUTABLE_EXT {
                &HEAP_TYPES
            } else {
                &[]
            })
        };
        let bindings: Vec<_> = slots.iter().map(binding).collect();
        let flags: Vec<_> = slots.iter().map(|slot| slot.flags).collect();
        let types: Vec<_> = slots.iter().map(types).collect();
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let mut types = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&types);
        let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings).push_next(&mut flags);
        if updates_after_bind(&slots) {
            info.flags = vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
        }
        if slots.iter().any(|slot| slot.ty == Type::MUTABLE_EXT) {
            info = info.push_next(&mut types);
        }
        // SAFETY: `Gpu::new` promises the features that the flags and types need.
        let raw = unsafe { self.device().create_descriptor_set_layout(&info, None) }?;
        Ok(SetLayout { raw, slots })
    }

    /// A layout with every set and the largest push constants that these stages use.
    ///
    /// Pipelines that are given one layout keep each other's sets bound.
    pub fn pipeline_layout(&self, stages: &[&'static EntryInfo]) -> Result<PipelineLayout> {
        static NO_BINDINGS: SetInfo = SetInfo { set: 0, fingerprint: 0, use_fingerprint: 0, bindings: &[] };
        let info = PipelineInfo::of(stages)?;
        if info.group_count() > MOST_SETS {
            let problem = format!("no device has a set {}; map its space to a lower set", info.group_count() - 1);
            return Err(pipeline_error(stages, problem));
        }
        let gap = GroupInfo { front: &NO_BINDINGS, pixel: None };
        let sets = (0..info.group_count()).map(|set| Ok(self.set_layout(info.groups.get(&set).unwrap_or(&gap))?.raw));
        let sets = sets.collect::<Result<Vec<_>>>()?;
        let push = [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size: info.push_size }];
        let create = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        let create = create.push_constant_ranges(if info.push_size == 0 { &[] } else { &push });
        // SAFETY: the set layouts are this device's, and `Gpu::new` promises the limits.
        let raw = unsafe { self.device().create_pipeline_layout(&create, None) }?;
        Ok(PipelineLayout {
            raw,
            push_stages: vk::ShaderStageFlags::ALL,
            owned: Some(Arc::new(Owned { gpu: self.clone(), raw, info })),
        })
    }
}

/// A pipeline layout that several pipelines can share.
#[derive(Clone, Debug)]
pub struct PipelineLayout {
    raw: vk::PipelineLayout,
    pub(super) push_stages: vk::ShaderStageFlags,
    owned: Option<Arc<Owned>>,
}

#[derive(Debug)]
struct Owned {
    gpu: Gpu,
    raw: vk::PipelineLayout,
    info: PipelineInfo,
}

impl PipelineLayout {
    /// The application's own layout, which stays its to destroy. `push_stages` are those of its push constant range.
    pub fn from_raw(raw: vk::PipelineLayout, push_stages: vk::ShaderStageFlags) -> Self {
        PipelineLayout { raw, push_stages, owned: None }
    }

    /// Vulkan's layout.
    #[inline]
    pub fn raw(&self) -> vk::PipelineLayout {
        self.raw
    }

    /// A bit for each set that a pipeline of `stages` binds: those that it uses, and those of `declared` that a shared
    /// layout holds for other pipelines.
    pub(super) fn groups_of(&self, stages: &[&'static EntryInfo], declared: &[GroupInfo]) -> Result<u64> {
        let needed = PipelineInfo::of(stages)?;
        let Some(owned) = &self.owned else { return Ok(needed.group_mask()) };
        let identity = |group: &GroupInfo| (group.front.fingerprint, group.pixel.map(|pixel| pixel.fingerprint));
        let holds = |group: &GroupInfo| owned.info.groups.get(&group.set()).map(identity) == Some(identity(group));
        if let Some(group) = needed.groups.values().find(|group| !holds(group)) {
            return Err(pipeline_error(stages, format!("the given layout has another set {}", group.set())));
        } else if needed.push_size > owned.info.push_size {
            return Err(pipeline_error(stages, "the given layout has too few push constants"));
        }
        let first = |group: &&GroupInfo| declared.iter().find(|other| other.set() == group.set()).is_some_and(holds);
        Ok(declared
            .iter()
            .filter(first)
            .fold(needed.group_mask(), |mask, group| mask | 1_u64.unbounded_shl(group.set())))
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: by the contract of `Gpu::new`, the device is alive and has finished with the layout.
        unsafe { self.gpu.device().destroy_pipeline_layout(self.raw, None) };
    }
}
