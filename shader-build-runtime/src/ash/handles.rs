//! Typed handles from Vulkan's. Making one promises nothing; binding it does.

use ash::vk;

use super::{Ash, ComparisonSampler, Sampler, StorageTexture, Texture, Uniform};
use crate::{AccelerationStructure, Buffer, BufferRange, Data, StorageTexelBuffer, TexelBuffer};

/// An image view as a descriptor names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The view.
    pub raw: vk::ImageView,
    /// The layout that the image has while shaders use it.
    pub layout: vk::ImageLayout,
    /// The view's format, or `UNDEFINED` if nothing depends on it.
    pub format: vk::Format,
}

impl<T: Data> Uniform<T> {
    /// A handle for the `T` at byte `offset` of `buffer`. [`Data::to_constant_bytes`] gives what belongs there.
    pub fn from_raw(buffer: vk::Buffer, offset: u64) -> Self {
        Self::from_parts(buffer, offset, Self::SIZE, 1)
    }
}

impl<T: Data, A> Buffer<Ash, T, A> {
    /// A handle for `len` elements from byte `offset` of `buffer`. [`Data::slice_to_bytes`] gives what belongs there.
    pub fn from_raw(buffer: vk::Buffer, offset: u64, len: usize) -> Self {
        Buffer::from_range(BufferRange { buffer, offset, size: (len as u64).saturating_mul(T::SIZE as u64) })
    }
}

impl<D, S> Texture<D, S> {
    /// A handle for a view of an image that has `layout` while shaders read it.
    pub fn from_raw(view: vk::ImageView, layout: vk::ImageLayout) -> Self {
        Self::from_object(View { raw: view, layout, format: vk::Format::UNDEFINED })
    }

    /// The view.
    pub fn raw(&self) -> vk::ImageView {
        self.object.raw
    }
}

impl<D, S> StorageTexture<D, S> {
    /// A handle for a view of an image in the `GENERAL` layout. Binding checks `format` against the shader's.
    pub fn from_raw(view: vk::ImageView, format: vk::Format) -> Self {
        Self::from_object(View { raw: view, layout: vk::ImageLayout::GENERAL, format })
    }

    /// The view.
    pub fn raw(&self) -> vk::ImageView {
        self.object.raw
    }
}

macro_rules! plain_handles {
    ($([$($marker:ident)?] $handle:ty: $raw:ty;)*) => {$(
        impl<$($marker)?> $handle {
            /// A handle for Vulkan's object.
            pub fn from_raw(raw: $raw) -> Self {
                Self::from_object(raw)
            }

            /// Vulkan's object.
            pub fn raw(&self) -> $raw {
                self.object
            }
        }
    )*};
}
plain_handles! {
    [] Sampler: vk::Sampler;
    [] ComparisonSampler: vk::Sampler;
    [S] TexelBuffer<Ash, S>: vk::BufferView;
    [S] StorageTexelBuffer<Ash, S>: vk::BufferView;
    [] AccelerationStructure<Ash>: vk::AccelerationStructureKHR;
}
