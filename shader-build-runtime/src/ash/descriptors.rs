//! Allocating and writing descriptor sets.

use ash::vk;

use super::writer::Writer;
use super::{Ash, BindGroup, Gpu};
use crate::{Error, GroupLayout, Resources, Result, Space, Table};

impl Gpu {
    /// Allocates a set from `pool`, and writes a space's resources to it.
    ///
    /// # Errors
    /// If the pool is full, an array is over its capacity, or a resource does not fit. The error names the resource.
    /// The set then stays allocated until the pool is reset.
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
        let layout = self.set_layout(&S::Layout::GROUP)?;
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool)
            .set_layouts(std::slice::from_ref(&layout.raw));
        let mut set = vk::DescriptorSet::null();
        // SAFETY: the caller answers for the pool and the handles. `info` asks for one set, which `set` has room for.
        unsafe {
            (self.device().fp_v1_0().allocate_descriptor_sets)(self.device().handle(), &info, &mut set).result()?;
            Writer::new(self.device(), set).write_space(&layout.slots, &space)?;
        }
        Ok(BindGroup::from_raw(set))
    }

    /// Writes a space's resources to a set that exists.
    ///
    /// # Errors
    /// As for [`bind`](Self::bind). Some of the resources may have been written.
    ///
    /// # Safety
    /// As for [`bind`](Self::bind). No other thread may be using the set, and no pending command may use it.
    #[inline]
    pub unsafe fn update<S: Space<Backend = Ash>>(&self, group: &BindGroup<S::Layout>, space: S) -> Result<()> {
        let layout = self.set_layout(&S::Layout::GROUP)?;
        // SAFETY: the caller answers for the set and the handles.
        unsafe { Writer::new(self.device(), *group.raw()) }.write_space(&layout.slots, &space)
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
        let layout = self.set_layout(&L::GROUP)?;
        let slot = layout.slots.iter().find(|slot| slot.binding.info.binding == table.binding);
        let slot = slot.ok_or_else(|| Error::Handle(format!("the set has no binding {}", table.binding)))?;
        let end = u64::from(first) + handles.len() as u64;
        if end > slot.capacity.into() {
            return Err(slot
                .binding
                .info
                .error(format!("slots up to {end} were given, but its capacity is {}", slot.capacity)));
        }
        // SAFETY: the caller answers for the set and the handles, and the slots are in range.
        unsafe { Writer::new(self.device(), *group.raw()) }.write_elements(slot, first, handles)
    }
}
