//! Buffers in memory that the host can map.

use ash::vk::{self, BufferUsageFlags as Usage};
use shader_build_runtime::Data;
use shader_build_runtime::ash::{StorageMut, Uniform};

use super::Context;
use crate::Result;

impl Context {
    /// A buffer that holds `bytes`, with every core usage and `more`.
    pub fn buffer(&self, bytes: &[u8], more: Usage) -> Result<vk::Buffer> {
        let shaders =
            Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::UNIFORM_TEXEL_BUFFER | Usage::STORAGE_TEXEL_BUFFER;
        let commands = Usage::VERTEX_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(bytes.len().max(1) as u64).usage(shaders | commands | more);
        let mappable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the memory is new, and at least as large as the bytes.
        unsafe {
            let buffer = self.device.create_buffer(&info, None)?;
            let needs = self.device.get_buffer_memory_requirements(buffer);
            let memory = self.allocate(needs, mappable, more.contains(Usage::SHADER_DEVICE_ADDRESS))?;
            self.defer(move |device| device.destroy_buffer(buffer, None));
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            mapped.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            self.mapped.borrow_mut().push((buffer, std::ptr::slice_from_raw_parts(mapped.cast(), bytes.len())));
            Ok(buffer)
        }
    }

    /// A constant buffer that holds `value`.
    pub fn uniform<T: Data>(&self, value: &T) -> Result<Uniform<T>> {
        Ok(Uniform::from_raw(self.buffer(&value.to_constant_bytes(), Usage::empty())?, 0))
    }

    /// A structured, vertex or index buffer that holds `values`.
    pub fn storage<T: Data>(&self, values: &[T]) -> Result<StorageMut<T>> {
        Ok(StorageMut::from_raw(self.buffer(&T::slice_to_bytes(values), Usage::empty())?, 0, values.len()))
    }

    /// All that a buffer of this context holds now.
    pub fn read<T: Data>(&self, buffer: &StorageMut<T>) -> Result<Vec<T>> {
        Ok(T::slice_from_bytes(&self.bytes(*buffer.raw())?))
    }

    pub(super) fn bytes(&self, buffer: vk::Buffer) -> Result<Vec<u8>> {
        let bytes = self.mapped.borrow().iter().find(|(known, _)| *known == buffer).ok_or("the buffer is not ours")?.1;
        // SAFETY: the memory stays mapped, and `submit` leaves the device idle.
        Ok(unsafe { &*bytes }.to_vec())
    }
}
