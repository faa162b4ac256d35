//! Typed buffers.

use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

use super::{Backend, Binds, Resource, Resources, Slot, handle};
use crate::checks::{Grants, SameData};
use crate::data::constant_buffer_size;
use crate::{Data, Error, Result};

/// Some bytes of a buffer.
#[derive(Debug)]
pub struct BufferRange<B: Backend> {
    /// The API's buffer.
    pub buffer: B::Buffer,
    /// The first byte.
    pub offset: u64,
    /// How many bytes.
    pub size: u64,
}

impl<B: Backend> Clone for BufferRange<B> {
    fn clone(&self) -> Self {
        BufferRange { buffer: self.buffer.clone(), ..*self }
    }
}

/// A constant buffer that holds one `T`, or several, of which a binding sees one.
pub struct Uniform<B: Backend, T> {
    /// The first element.
    pub(crate) range: BufferRange<B>,
    pub(crate) stride: u64,
    len: usize,
    marker: PhantomData<fn() -> T>,
}
handle!(Uniform<B, T> { range, stride, len }, |uniform| Resource::Uniform(&uniform.range));

impl<B: Backend, T: Data> Uniform<B, T> {
    /// The bytes that one element binds: its constant form, in whole 16-byte rows.
    pub const SIZE: u64 = constant_buffer_size::<T>() as u64;

    /// A handle for `len` elements, `stride` bytes apart, from byte `offset` of `buffer`. Nothing is checked.
    pub fn from_parts(buffer: B::Buffer, offset: u64, stride: u64, len: usize) -> Self {
        Uniform { range: BufferRange { buffer, offset, size: Self::SIZE }, stride, len, marker: PhantomData }
    }

    /// The API's buffer.
    pub fn raw(&self) -> &B::Buffer {
        &self.range.buffer
    }

    /// The bytes of the first element.
    pub fn range(&self) -> &BufferRange<B> {
        &self.range
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A handle for one element.
    ///
    /// # Panics
    /// If there is no such element.
    #[must_use]
    pub fn at(&self, index: usize) -> Self {
        Self::from_parts(self.raw().clone(), self.range.offset + u64::from(self.offset_of(index)), self.stride, 1)
    }

    /// The dynamic offset that selects one element; see [`BindGroup::at`](crate::BindGroup::at).
    ///
    /// # Panics
    /// If there is no such element, or it lies past 4 GB.
    pub fn offset_of(&self, index: usize) -> u32 {
        assert!(index < self.len, "the buffer has {} elements, so none has the index {index}", self.len);
        u32::try_from(index as u64 * self.stride).expect("a dynamic offset has 32 bits")
    }

    /// The same buffer under the type that another `include_shader!` gave the same struct.
    pub fn cast<U: Data>(&self) -> Uniform<B, U>
    where
        T::Fingerprint: SameData<U::Fingerprint, T, U>,
    {
        Uniform::from_parts(self.raw().clone(), self.range.offset, self.stride, self.len)
    }
}

impl<B: Backend, T: Data, U: Data> Binds<Uniform<B, U>> for Uniform<B, T> where
    T::Fingerprint: SameData<U::Fingerprint, T, U>
{
}

/// The access of a buffer that shaders may read.
#[derive(Debug)]
pub enum ReadOnly {}

/// The access of a buffer that shaders may read and write.
#[derive(Debug)]
pub enum ReadWrite {}

/// The access of a buffer that only draws read, as vertices or indices.
#[derive(Debug)]
pub enum DrawOnly {}

/// The element type of a `ByteAddressBuffer`. A buffer of any type binds as one.
#[derive(Debug)]
pub enum Bytes {}

/// A run of `T` in their structured form: a structured, vertex or index buffer, or a range of one.
pub struct Buffer<B: Backend, T, A> {
    pub(crate) range: BufferRange<B>,
    /// Whether the bytes between its end and the next whole word are padding, which a write may cover.
    pub(crate) padded: bool,
    marker: PhantomData<fn() -> (T, A)>,
}
handle!(Buffer<B, T, A> { range, padded }, |buffer| Resource::Buffer(&buffer.range));

impl<B: Backend, T, A> Buffer<B, T, A> {
    /// A handle for a range of bytes. Nothing is checked.
    pub fn from_range(range: BufferRange<B>) -> Self {
        Buffer { range, padded: false, marker: PhantomData }
    }

    /// The API's buffer.
    pub fn raw(&self) -> &B::Buffer {
        &self.range.buffer
    }

    /// Its bytes.
    pub fn range(&self) -> &BufferRange<B> {
        &self.range
    }

    /// The same range as a `ByteAddressBuffer`, for an unbounded array of those.
    pub fn bytes(&self) -> Buffer<B, Bytes, A> {
        Buffer::from_range(self.range.clone())
    }

    /// The same range without the right to write it, for an unbounded array of read-only buffers.
    pub fn read_only(&self) -> Buffer<B, T, ReadOnly>
    where
        A: Grants<ReadOnly>,
    {
        Buffer::from_range(self.range.clone())
    }
}

impl<B: Backend, T: Data, A> Buffer<B, T, A> {
    /// How many elements it has.
    pub fn len(&self) -> usize {
        (self.range.size / T::SIZE.max(1) as u64) as usize
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A handle for some of its elements. To be bound, their first byte must have the device's storage alignment.
    pub fn slice(&self, elements: impl RangeBounds<usize>) -> Result<Self> {
        let start = match elements.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match elements.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len(),
        };
        if start > end || end > self.len() {
            return Err(Error::Handle(format!("the elements {start}..{end} are outside a buffer of {}", self.len())));
        }
        let bytes = |count: usize| count as u64 * T::SIZE as u64;
        let (offset, size) = (self.range.offset + bytes(start), bytes(end - start));
        Ok(Buffer::from_range(BufferRange { buffer: self.raw().clone(), offset, size }))
    }

    /// The same buffer under the type that another `include_shader!` gave the same struct.
    pub fn cast<U: Data>(&self) -> Buffer<B, U, A>
    where
        T::Fingerprint: SameData<U::Fingerprint, T, U>,
    {
        Buffer::from_range(self.range.clone())
    }
}

impl<B: Backend, T: Data, U: Data, A: Grants<Needed>, Needed> Binds<Buffer<B, U, Needed>> for Buffer<B, T, A> where
    T::Fingerprint: SameData<U::Fingerprint, T, U>
{
}

impl<B: Backend, T, A: Grants<Needed>, Needed> Binds<Buffer<B, Bytes, Needed>> for Buffer<B, T, A> {}
