//! Making, writing and reading buffers.

use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Poll, Waker};

use wgpu::BufferUsages as Usages;
use wgpu::util::DeviceExt;

use super::{DrawBuffer, Gpu, Storage, StorageMut, Uniform, Wgpu};
use crate::data::with_constant_bytes;
use crate::{Buffer, BufferRange, Data, Error, Index, Result};

const COPY: Usages = Usages::COPY_SRC.union(Usages::COPY_DST);
/// What a compute pass writes is often drawn next, so a storage buffer can serve for that too.
const STORAGE: Usages = Usages::STORAGE.union(Usages::VERTEX).union(Usages::INDEX).union(Usages::INDIRECT);
const WORD: u64 = wgpu::COPY_BUFFER_ALIGNMENT;

impl Gpu {
    fn buffer<T>(&self, contents: &[u8], usage: Usages) -> wgpu::Buffer {
        let label = Some(std::any::type_name::<T>());
        self.device().create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage: usage | COPY })
    }

    fn typed<T: Data, A>(&self, values: &[T], usage: Usages) -> Buffer<Wgpu, T, A> {
        let bytes = T::slice_to_bytes(values);
        Buffer::whole(self.buffer::<T>(&bytes, usage), bytes.len() as u64)
    }

    /// A constant buffer that holds `value`.
    pub fn uniform<T: Data>(&self, value: &T) -> Uniform<T> {
        Uniform::from_parts(self.buffer::<T>(&value.to_constant_bytes(), Usages::UNIFORM), 0, Uniform::<T>::SIZE, 1)
    }

    /// A constant buffer that holds several values, spaced for dynamic offsets and [`at`](crate::Uniform::at).
    pub fn uniforms<T: Data>(&self, values: &[T]) -> Uniform<T> {
        let stride = Uniform::<T>::SIZE.next_multiple_of(self.0.limits.min_uniform_buffer_offset_alignment.into());
        let mut bytes = spaced(values, stride);
        bytes.resize(stride as usize * values.len().max(1), 0);
        Uniform::from_parts(self.buffer::<T>(&bytes, Usages::UNIFORM), 0, stride, values.len())
    }

    /// A buffer for a `StructuredBuffer<T>` or a `ByteAddressBuffer`.
    pub fn storage<T: Data>(&self, values: &[T]) -> Storage<T> {
        self.typed(values, STORAGE)
    }

    /// A buffer that shaders may also write: for an `RWStructuredBuffer<T>` and its kin, or a counter.
    pub fn storage_mut<T: Data>(&self, values: &[T]) -> StorageMut<T> {
        self.typed(values, STORAGE)
    }

    /// A writable buffer of `len` elements whose bytes are zero.
    pub fn storage_zeroed<T: Data>(&self, len: usize) -> StorageMut<T> {
        let size = (len as u64).saturating_mul(T::SIZE as u64);
        let buffer = self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some(std::any::type_name::<T>()),
            size: size.div_ceil(WORD).saturating_mul(WORD),
            usage: STORAGE | COPY,
            mapped_at_creation: false,
        });
        Buffer::whole(buffer, size)
    }

    /// A buffer of vertices or instances.
    pub fn vertices<T: Data>(&self, values: &[T]) -> DrawBuffer<T> {
        self.typed(values, Usages::VERTEX)
    }

    /// A buffer of indices.
    pub fn indices<T: Index>(&self, values: &[T]) -> DrawBuffer<T> {
        self.typed(values, Usages::INDEX)
    }

    /// Waits for the work submitted so far, and returns the buffer's elements.
    #[cfg(not(target_family = "wasm"))]
    pub fn read<T: Data, A>(&self, queue: &wgpu::Queue, buffer: &Buffer<Wgpu, T, A>) -> Result<Vec<T>> {
        super::ready(self.read_async(queue, buffer))
            .unwrap_or_else(|| Err(Error::Device("the buffer was not mapped".to_owned())))
    }

    /// The same as `read`, for browsers, which cannot wait. Elsewhere its first poll does wait.
    pub async fn read_async<T: Data, A>(&self, queue: &wgpu::Queue, buffer: &Buffer<Wgpu, T, A>) -> Result<Vec<T>> {
        let failed = |error: &dyn std::fmt::Display| Error::Device(format!("cannot read the buffer: {error}"));
        let BufferRange { buffer: source, offset, size } = buffer.range();
        if *size == 0 {
            return Ok(Vec::new());
        } else if !source.usage().contains(Usages::COPY_SRC) {
            return Err(failed(&"it lacks the usage COPY_SRC"));
        }
        let (start, skipped) = (offset / WORD * WORD, offset % WORD);
        let staging = self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size: (skipped + size).next_multiple_of(WORD),
            usage: Usages::MAP_READ | Usages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = self.device().create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(source, start, &staging, 0, staging.size());
        queue.submit([encoder.finish()]);

        let state = Arc::new(Mutex::new((None, Waker::noop().clone())));
        let signal = state.clone();
        staging.map_async(wgpu::MapMode::Read, .., move |result| {
            let mut state = signal.lock().unwrap_or_else(PoisonError::into_inner);
            state.0 = Some(result);
            state.1.wake_by_ref();
        });
        // Another thread's poll may have taken the callback and not yet run it.
        while cfg!(not(target_family = "wasm")) && state.lock().is_ok_and(|state| state.0.is_none()) {
            self.device().poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(&error))?;
        }
        let mapped = std::future::poll_fn(|context| {
            let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
            state.1.clone_from(context.waker());
            state.0.take().map_or(Poll::Pending, Poll::Ready)
        });
        mapped.await.map_err(|error| failed(&error))?;
        let bytes = staging.get_mapped_range(..).map_err(|error| failed(&error))?;
        Ok(T::slice_from_bytes(&bytes[skipped as usize..][..*size as usize]))
    }
}

/// The constant forms of `values`, `stride` bytes apart.
fn spaced<T: Data>(values: &[T], stride: u64) -> Vec<u8> {
    let last = values.len().checked_sub(1);
    let mut bytes = vec![0; last.map_or(0, |last| last * stride as usize + Uniform::<T>::SIZE as usize)];
    values.iter().enumerate().for_each(|(index, value)| value.write_constant(&mut bytes[index * stride as usize..]));
    bytes
}

impl<T: Data> Uniform<T> {
    /// A handle for the `T` at byte `offset` of `buffer`.
    pub fn from_raw(buffer: wgpu::Buffer, offset: u64) -> Result<Self> {
        if offset.saturating_add(Self::SIZE) > buffer.size() {
            let (name, size) = (std::any::type_name::<T>(), buffer.size());
            return Err(Error::Handle(format!(
                "`{name}` takes {} bytes from byte {offset} of a buffer of {size}",
                Self::SIZE
            )));
        }
        Ok(Self::from_parts(buffer, offset, Self::SIZE, 1))
    }

    /// Replaces its value, or the first of several, before the next submission.
    pub fn write(&self, queue: &wgpu::Queue, value: &T) {
        with_constant_bytes(value, |bytes| queue.write_buffer(self.raw(), self.range.offset, bytes));
    }

    /// Replaces its first values with one copy, before the next submission.
    pub fn write_all(&self, queue: &wgpu::Queue, values: &[T]) -> Result<()> {
        if values.len() > self.len() {
            return Err(Error::Handle(format!("{} values were given for a buffer of {}", values.len(), self.len())));
        }
        queue.write_buffer(self.raw(), self.range.offset, &spaced(values, self.stride));
        Ok(())
    }
}

impl<T: Data, A> Buffer<Wgpu, T, A> {
    /// A handle for a buffer that was made for `size` bytes of elements.
    fn whole(buffer: wgpu::Buffer, size: u64) -> Self {
        let mut whole = Buffer::from_range(BufferRange { buffer, offset: 0, size });
        whole.padded = true;
        whole
    }

    /// A handle for all the whole elements of `buffer`.
    pub fn from_raw(buffer: wgpu::Buffer) -> Self {
        let size = buffer.size() - buffer.size() % T::SIZE.max(1) as u64;
        Buffer::from_range(BufferRange { buffer, offset: 0, size })
    }

    /// Replaces the elements from `first` on, before the next submission.
    pub fn write(&self, queue: &wgpu::Queue, first: usize, values: &[T]) -> Result<()> {
        let BufferRange { buffer, offset, size } = self.slice(first..first.saturating_add(values.len()))?.range;
        let mut bytes = T::slice_to_bytes(values);
        if size % WORD != 0 && self.padded && first + values.len() == self.len() {
            bytes.to_mut().resize(size.next_multiple_of(WORD) as usize, 0);
        }
        if offset % WORD != 0 || !(bytes.len() as u64).is_multiple_of(WORD) {
            return Err(Error::Handle(format!("wgpu writes whole 4-byte words, not {size} bytes at byte {offset}")));
        }
        queue.write_buffer(&buffer, offset, &bytes);
        Ok(())
    }
}
