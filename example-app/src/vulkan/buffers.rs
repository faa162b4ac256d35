//! Buffers.

use ash::vk::{self, BufferUsageFlags as Usage, MemoryPropertyFlags as Properties};
use shader_build_runtime::Data;
use shader_build_runtime::ash::{StorageMut, Uniform};

use super::Context;
use crate::Result;

impl Context {
    /// A buffer with every core usage and `more`.
    fn empty_buffer(&self, size: u64, more: Usage, place: Properties) -> Result<(vk::Buffer, vk::DeviceMemory)> {
        let shaders =
            Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::UNIFORM_TEXEL_BUFFER | Usage::STORAGE_TEXEL_BUFFER;
        let draws = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER;
        let usage = shaders | draws | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | more;
        // SAFETY: the memory is new, and made for the buffer.
        unsafe {
            let buffer =
                self.device.create_buffer(&vk::BufferCreateInfo::default().size(size.max(1)).usage(usage), None)?;
            let needs = self.device.get_buffer_memory_requirements(buffer);
            let memory = self.allocate(needs, place, more.contains(Usage::SHADER_DEVICE_ADDRESS))?;
            self.defer(move |device| device.destroy_buffer(buffer, None));
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            Ok((buffer, memory))
        }
    }

    /// A buffer in the device's own memory, which only commands can fill.
    pub fn device_buffer(&self, size: u64) -> Result<vk::Buffer> {
        Ok(self.empty_buffer(size, Usage::empty(), Properties::DEVICE_LOCAL)?.0)
    }

    /// A mapped buffer that holds `bytes`, with every core usage and `more`.
    pub fn buffer(&self, bytes: &[u8], more: Usage) -> Result<vk::Buffer> {
        let mappable = Properties::HOST_VISIBLE | Properties::HOST_COHERENT;
        let (buffer, memory) = self.empty_buffer(bytes.len() as u64, more, mappable)?;
        // SAFETY: the memory is new, and at least as large as the bytes.
        unsafe {
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            mapped.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            self.mapped.borrow_mut().push((buffer, std::ptr::slice_from_raw_parts(mapped.cast(), bytes.len())));
        }
        Ok(buffer)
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

    /// The bytes that a mapped buffer holds now.
    pub fn bytes(&self, buffer: vk::Buffer) -> Result<Vec<u8>> {
        let bytes = self.mapped.borrow().iter().find(|(known, _)| *known == buffer).ok_or("the buffer is not ours")?.1;
        // SAFETY: the memory stays mapped, and `submit` leaves the device idle.
        Ok(unsafe { &*bytes }.to_vec())
    }
}
