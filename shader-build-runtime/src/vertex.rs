//! Vertex and index buffers.

use crate::groups::list;
use crate::info::EntryInfo;
use crate::{Backend, Buffer, BufferRange, Data};

macro_rules! formats {
    (both: $($both:ident $both_vulkan:ident)*; vulkan: $($only:ident $only_vulkan:ident)*) => {
        /// The format of a vertex attribute.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "the variants are wgpu's names")]
        pub enum VertexFormat { $($both,)* $($only,)* }

        impl VertexFormat {
            /// wgpu's name for it. wgpu has no 64-bit integer attributes.
            #[cfg(feature = "wgpu")]
            pub fn to_wgpu(self) -> Option<wgpu::VertexFormat> {
                match self {
                    $(VertexFormat::$both => Some(wgpu::VertexFormat::$both),)*
                    _ => None,
                }
            }

            /// Vulkan's name for it.
            #[cfg(feature = "ash")]
            pub fn to_vulkan(self) -> ash::vk::Format {
                match self {
                    $(VertexFormat::$both => ash::vk::Format::$both_vulkan,)*
                    $(VertexFormat::$only => ash::vk::Format::$only_vulkan,)*
                }
            }
        }
    };
}

formats! {
    both:
    Uint8 R8_UINT Uint8x2 R8G8_UINT Uint8x4 R8G8B8A8_UINT
    Sint8 R8_SINT Sint8x2 R8G8_SINT Sint8x4 R8G8B8A8_SINT
    Unorm8 R8_UNORM Unorm8x2 R8G8_UNORM Unorm8x4 R8G8B8A8_UNORM
    Snorm8 R8_SNORM Snorm8x2 R8G8_SNORM Snorm8x4 R8G8B8A8_SNORM
    Uint16 R16_UINT Uint16x2 R16G16_UINT Uint16x4 R16G16B16A16_UINT
    Sint16 R16_SINT Sint16x2 R16G16_SINT Sint16x4 R16G16B16A16_SINT
    Unorm16 R16_UNORM Unorm16x2 R16G16_UNORM Unorm16x4 R16G16B16A16_UNORM
    Snorm16 R16_SNORM Snorm16x2 R16G16_SNORM Snorm16x4 R16G16B16A16_SNORM
    Float16 R16_SFLOAT Float16x2 R16G16_SFLOAT Float16x4 R16G16B16A16_SFLOAT
    Uint32 R32_UINT Uint32x2 R32G32_UINT Uint32x3 R32G32B32_UINT Uint32x4 R32G32B32A32_UINT
    Sint32 R32_SINT Sint32x2 R32G32_SINT Sint32x3 R32G32B32_SINT Sint32x4 R32G32B32A32_SINT
    Float32 R32_SFLOAT Float32x2 R32G32_SFLOAT Float32x3 R32G32B32_SFLOAT Float32x4 R32G32B32A32_SFLOAT
    Float64 R64_SFLOAT Float64x2 R64G64_SFLOAT Float64x3 R64G64B64_SFLOAT Float64x4 R64G64B64A64_SFLOAT
    Unorm10_10_10_2 A2B10G10R10_UNORM_PACK32 Snorm10_10_10_2 A2B10G10R10_SNORM_PACK32 Unorm8x4Bgra B8G8R8A8_UNORM;
    vulkan:
    Uint64 R64_UINT Uint64x2 R64G64_UINT Uint64x3 R64G64B64_UINT Uint64x4 R64G64B64A64_UINT
    Sint64 R64_SINT Sint64x2 R64G64_SINT Sint64x3 R64G64B64_SINT Sint64x4 R64G64B64A64_SINT
}

/// The type of an index buffer's elements.
#[diagnostic::on_unimplemented(message = "an index buffer holds `u16` or `u32`, not `{Self}`")]
pub trait Index: Data {}

impl Index for u16 {}
impl Index for u32 {}

/// The vertex buffers of a draw: `&buffer`, or a tuple in the order of the vertex shader's parameters.
///
/// A shader that reads none takes the number of vertices instead, or `()` in an indexed draw.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of vertex buffers of this back end",
    note = "give `&buffer`, a tuple such as `(&vertices, &instances)`, or a number of vertices if the shader reads no buffer"
)]
pub trait VertexBuffers<B: Backend> {
    /// The types of their elements.
    type Elements;

    /// Each buffer's bytes and its number of elements, by slot.
    fn buffers(&self) -> impl AsRef<[(&BufferRange<B>, usize)]>;

    /// The numbers of vertices and instances that the buffers hold for `shader`.
    #[inline]
    fn counts(&self, shader: &EntryInfo) -> (u32, u32) {
        let buffers = self.buffers();
        let shortest = |per_instance: bool| {
            let slots = buffers.as_ref().iter().zip(shader.vertex_buffers);
            let lengths = slots.filter(|(_, slot)| slot.per_instance == per_instance).map(|((_, length), _)| *length);
            lengths.min().map(|length| u32::try_from(length).unwrap_or(u32::MAX))
        };
        (shortest(false).unwrap_or(0), shortest(true).unwrap_or(1))
    }
}

impl<B: Backend> VertexBuffers<B> for u32 {
    type Elements = ();

    fn buffers(&self) -> impl AsRef<[(&BufferRange<B>, usize)]> {
        []
    }

    fn counts(&self, _: &EntryInfo) -> (u32, u32) {
        (*self, 1)
    }
}

impl<B: Backend, T: Data, A> VertexBuffers<B> for &Buffer<B, T, A> {
    type Elements = (T, ());

    #[inline]
    fn buffers(&self) -> impl AsRef<[(&BufferRange<B>, usize)]> {
        [(&self.range, self.len())]
    }
}

/// A number of vertices, and the buffer of a shader that reads only instances.
impl<B: Backend, T: Data, A> VertexBuffers<B> for (u32, &Buffer<B, T, A>) {
    type Elements = (T, ());

    #[inline]
    fn buffers(&self) -> impl AsRef<[(&BufferRange<B>, usize)]> {
        self.1.buffers()
    }

    #[inline]
    fn counts(&self, shader: &EntryInfo) -> (u32, u32) {
        (self.0, self.1.counts(shader).1)
    }
}

macro_rules! tuples {
    ($(($($element:ident $access:ident $index:tt),*))*) => {$(
        impl<B: Backend, $($element: Data, $access),*> VertexBuffers<B> for ($(&Buffer<B, $element, $access>,)*) {
            type Elements = list!($($element),*);

            #[inline]
            fn buffers(&self) -> impl AsRef<[(&BufferRange<B>, usize)]> {
                [$((&self.$index.range, self.$index.len())),*]
            }
        }
    )*};
}
tuples! {
    () (T0 A0 0, T1 A1 1) (T0 A0 0, T1 A1 1, T2 A2 2) (T0 A0 0, T1 A1 1, T2 A2 2, T3 A3 3)
    (T0 A0 0, T1 A1 1, T2 A2 2, T3 A3 3, T4 A4 4) (T0 A0 0, T1 A1 1, T2 A2 2, T3 A3 3, T4 A4 4, T5 A5 5)
    (T0 A0 0, T1 A1 1, T2 A2 2, T3 A3 3, T4 A4 4, T5 A5 5, T6 A6 6)
    (T0 A0 0, T1 A1 1, T2 A2 2, T3 A3 3, T4 A4 4, T5 A5 5, T6 A6 6, T7 A7 7)
}
