//! Descriptor pools.

use ash::vk;

use super::Gpu;
use super::layout::{slots, updates_after_bind};
use crate::{GroupLayout, Result};

/// The sizes of a descriptor pool. The fields serve an application that makes its own.
#[derive(Clone, Debug)]
#[must_use = "`build` makes the pool"]
pub struct PoolBuilder {
    gpu: Gpu,
    /// The number of descriptors of each type.
    pub sizes: Vec<vk::DescriptorPoolSize>,
    /// The number of sets.
    pub max_sets: u32,
    /// The flags that the layouts need. More may be added.
    pub flags: vk::DescriptorPoolCreateFlags,
}

/// A descriptor pool. Dropping it frees its sets.
#[derive(Debug)]
pub struct Pool {
    gpu: Gpu,
    raw: vk::DescriptorPool,
}

impl Gpu {
    /// Starts a pool with room for nothing.
    pub fn pool(&self) -> PoolBuilder {
        PoolBuilder { gpu: self.clone(), sizes: Vec::new(), max_sets: 0, flags: vk::DescriptorPoolCreateFlags::empty() }
    }
}

impl PoolBuilder {
    /// Adds room for `count` groups with the layout `L`.
    pub fn room_for<L: GroupLayout>(mut self, count: u32) -> Self {
        let slots = slots(&L::GROUP, &self.gpu.0.capacities);
        for slot in slots.iter().filter(|_| count > 0) {
            let descriptor_count = slot.capacity.saturating_mul(count);
            match self.sizes.iter_mut().find(|size| size.ty == slot.ty) {
                Some(size) => size.descriptor_count = size.descriptor_count.saturating_add(descriptor_count),
                None => self.sizes.push(vk::DescriptorPoolSize { ty: slot.ty, descriptor_count }),
            }
        }
        if updates_after_bind(&slots) {
            self.flags |= vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND;
        }
        self.max_sets = self.max_sets.saturating_add(count);
        self
    }

    /// Makes the pool.
    ///
    /// # Safety
    /// Changes to the fields must leave them valid for `vkCreateDescriptorPool`.
    pub unsafe fn build(self) -> Result<Pool> {
        let info = vk::DescriptorPoolCreateInfo::default()
            .flags(self.flags)
            .max_sets(self.max_sets.max(1))
            .pool_sizes(&self.sizes);
        // SAFETY: `room_for` keeps the fields valid, and the caller answers for other changes.
        let raw = unsafe { self.gpu.device().create_descriptor_pool(&info, None) }?;
        Ok(Pool { gpu: self.gpu, raw })
    }
}

impl Pool {
    /// Vulkan's pool.
    pub fn raw(&self) -> vk::DescriptorPool {
        self.raw
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // SAFETY: by the contract of `Gpu::new`, the device is alive and has finished with the pool's sets.
        unsafe { self.gpu.device().destroy_descriptor_pool(self.raw, None) };
    }
}
