//! Typed handles: an API's own object, with the HLSL type that it can stand for.

mod buffer;
#[cfg(any(feature = "ash", feature = "wgpu"))]
mod fields;
mod texture;

use std::fmt::Debug;
use std::sync::Arc;

pub use buffer::*;
pub use texture::*;

use crate::Result;
use crate::checks::{Length, SameLength};

/// A graphics API, as the types of its objects.
pub trait Backend: Sized + Debug + 'static {
    /// A buffer.
    type Buffer: Clone + Debug + PartialEq;
    /// A view of a texture.
    type Texture: Clone + Debug + PartialEq;
    /// A view of a buffer as texels.
    type TexelBuffer: Clone + Debug + PartialEq;
    /// A sampler.
    type Sampler: Clone + Debug + PartialEq;
    /// A top-level acceleration structure.
    type AccelerationStructure: Clone + Debug + PartialEq;
    /// A bind group or descriptor set.
    type Group: Clone + Debug;
    /// What [`Resources::pour`] hands resources to: `()`, if the back end only calls [`Resources::resource`].
    type Sink<'a>: Sink<Self>;
}

/// Takes the handles of a field.
pub trait Sink<B: Backend> {
    /// Takes them in order.
    fn take<'a>(&mut self, resources: impl Iterator<Item = Resource<'a, B>>) -> Result<()>;
}

impl<B: Backend> Sink<B> for () {
    fn take<'a>(&mut self, _: impl Iterator<Item = Resource<'a, B>>) -> Result<()> {
        Ok(())
    }
}

/// One handle without its HLSL type.
#[derive(Debug)]
#[allow(missing_docs, reason = "each variant is the handle of the same name")]
pub enum Resource<'a, B: Backend> {
    Uniform(&'a BufferRange<B>),
    Buffer(&'a BufferRange<B>),
    Texture(&'a B::Texture),
    StorageTexture(&'a B::Texture),
    TexelBuffer(&'a B::TexelBuffer),
    StorageTexelBuffer(&'a B::TexelBuffer),
    Sampler(&'a B::Sampler),
    Combined(&'a B::Texture, &'a B::Sampler),
    AccelerationStructure(&'a B::AccelerationStructure),
    Placeholder,
}

/// The value of a field of a space: one handle or several.
pub trait Resources<B: Backend> {
    /// How many handles it holds.
    fn count(&self) -> usize {
        1
    }

    /// One of them.
    fn resource(&self, index: usize) -> Resource<'_, B>;

    /// Hands the first `count` to `sink`, whose loop is thus compiled for each type of handle, with no dynamic call.
    #[inline]
    fn pour(&self, count: usize, sink: &mut B::Sink<'_>) -> Result<()> {
        sink.take((0..count).map(|index| self.resource(index)))
    }
}

/// A type that HLSL can declare: a handle, or a fixed array of handles.
pub trait Slot {
    /// The API that it belongs to.
    type Backend: Backend;
}

/// A value that can be bound where the shader declares `S`.
#[diagnostic::on_unimplemented(
    message = "the shader declares `{S}` here, but was given `{Self}`",
    label = "not the kind of resource that the shader declares",
    note = "to leave a resource out, give `&Placeholder`"
)]
pub trait Binds<S: Slot>: Resources<S::Backend> {}

/// Stands in for any resource that the pipelines to come do not use.
///
/// wgpu gets a small zeroed object. Vulkan's descriptor is left unwritten.
#[derive(Clone, Copy, Debug)]
pub struct Placeholder;

impl<B: Backend> Resources<B> for Placeholder {
    fn resource(&self, _: usize) -> Resource<'_, B> {
        Resource::Placeholder
    }
}

#[diagnostic::do_not_recommend]
impl<S: Slot> Binds<S> for Placeholder {}

impl<B: Backend, H: Resources<B> + ?Sized> Resources<B> for &H {
    fn count(&self) -> usize {
        (**self).count()
    }

    fn resource(&self, index: usize) -> Resource<'_, B> {
        (**self).resource(index)
    }
}

impl<S: Slot, H: Binds<S> + ?Sized> Binds<S> for &H {}

impl<B: Backend, H: Resources<B>> Resources<B> for [H] {
    fn count(&self) -> usize {
        self.len()
    }

    fn resource(&self, index: usize) -> Resource<'_, B> {
        self[index].resource(0)
    }
}

impl<B: Backend, H: Resources<B>, const N: usize> Resources<B> for [H; N] {
    fn count(&self) -> usize {
        N
    }

    fn resource(&self, index: usize) -> Resource<'_, B> {
        self[index].resource(0)
    }
}

impl<S: Slot, const N: usize> Slot for [S; N] {
    type Backend = S::Backend;
}

impl<S: Slot, H: Binds<S>, const GIVEN: usize, const DECLARED: usize> Binds<[S; DECLARED]> for [H; GIVEN] where
    Length<GIVEN>: SameLength<GIVEN, DECLARED>
{
}

/// Any one handle. Descriptor heaps take these, and so does a binding that HLSL declares under several types.
///
/// Its kind is checked when it is bound.
pub struct AnyResource<B: Backend>(Arc<dyn Resources<B> + Send + Sync>);

impl<B: Backend> AnyResource<B> {
    /// Forgets the type of `handle`.
    pub fn new(handle: impl Resources<B> + Send + Sync + 'static) -> Self {
        AnyResource(Arc::new(handle))
    }
}

impl<B: Backend> Clone for AnyResource<B> {
    fn clone(&self) -> Self {
        AnyResource(self.0.clone())
    }
}

impl<B: Backend> Debug for AnyResource<B> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.resource(0).fmt(formatter)
    }
}

impl<B: Backend> Resources<B> for AnyResource<B> {
    fn resource(&self, _: usize) -> Resource<'_, B> {
        self.0.resource(0)
    }
}

impl<B: Backend> Slot for AnyResource<B> {
    type Backend = B;
}

impl<B: Backend> Binds<Self> for AnyResource<B> {}

/// Implements what every handle has. Deriving would ask the same of its marker types.
macro_rules! handle {
    ($handle:ident<B $(, $marker:ident)*> { $($field:ident),* }, |$this:ident| $resource:expr) => {
        impl<B: Backend $(, $marker)*> Clone for $handle<B $(, $marker)*> {
            fn clone(&self) -> Self {
                $handle { $($field: self.$field.clone(),)* marker: PhantomData }
            }
        }

        impl<B: Backend $(, $marker)*> std::fmt::Debug for $handle<B $(, $marker)*> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.debug_struct(stringify!($handle))$(.field(stringify!($field), &self.$field))*.finish()
            }
        }

        impl<B: Backend $(, $marker)*> Slot for $handle<B $(, $marker)*> {
            type Backend = B;
        }

        impl<B: Backend $(, $marker)*> Resources<B> for $handle<B $(, $marker)*> {
            #[inline]
            fn resource(&self, _: usize) -> Resource<'_, B> {
                let $this = self;
                $resource
            }

            #[inline]
            fn pour(&self, _: usize, sink: &mut B::Sink<'_>) -> crate::Result<()> {
                crate::Sink::take(sink, std::iter::once(self.resource(0)))
            }
        }
    };
}
use handle;

/// Names the handles of one back end.
#[cfg(any(feature = "ash", feature = "wgpu"))]
macro_rules! aliases {
    ($api:ty) => {
        /// A constant buffer of `T`.
        pub type Uniform<T> = crate::Uniform<$api, T>;
        /// A buffer of `T` that shaders may read.
        pub type Storage<T> = crate::Buffer<$api, T, ReadOnly>;
        /// A buffer of `T` that shaders may read and write.
        pub type StorageMut<T> = crate::Buffer<$api, T, ReadWrite>;
        /// A buffer of vertices or indices.
        pub type DrawBuffer<T> = crate::Buffer<$api, T, DrawOnly>;
        /// A texture that shaders read.
        pub type Texture<D = dim::D2, S = f32> = crate::Texture<$api, D, S>;
        /// A texture that shaders may write.
        pub type StorageTexture<D = dim::D2, S = f32> = crate::StorageTexture<$api, D, S>;
        /// `SamplerState`.
        pub type Sampler = crate::Sampler<$api>;
        /// `SamplerComparisonState`.
        pub type ComparisonSampler = crate::ComparisonSampler<$api>;
        /// A group with the layout `L`.
        pub type BindGroup<L> = crate::BindGroup<$api, L>;
    };
}
#[cfg(any(feature = "ash", feature = "wgpu"))]
pub(crate) use aliases;
