//! Typed textures, samplers and acceleration structures.

use std::marker::PhantomData;

use super::{Backend, Binds, Resource, Resources, Slot, handle};
use crate::info::{Sample, Shape};

/// The shapes of textures, as types.
pub mod dim {
    use super::Shape;

    /// The shape of a texture.
    pub trait Dimension: 'static {
        /// The same as a value.
        const SHAPE: Shape;
    }

    macro_rules! dimensions {
        ($($name:ident $hlsl:literal),*) => {$(
            #[doc = concat!("The shape of `", $hlsl, "`.")]
            #[derive(Debug)]
            pub enum $name {}

            impl Dimension for $name {
                const SHAPE: Shape = Shape::$name;
            }
        )*};
    }
    dimensions!(
        D1 "Texture1D", D1Array "Texture1DArray", D2 "Texture2D", D2Array "Texture2DArray",
        D2Multisampled "Texture2DMS", D2MultisampledArray "Texture2DMSArray", D3 "Texture3D", Cube "TextureCube",
        CubeArray "TextureCubeArray", Subpass "SubpassInput", SubpassMultisampled "SubpassInputMS"
    );
}

/// The type that a shader sees a texel's components as: `f32`, `i32` or `u32`, whatever their width.
pub trait SampleType: 'static {
    /// The same as a value.
    const SAMPLE: Sample;
}

impl SampleType for f32 {
    const SAMPLE: Sample = Sample::Float;
}

impl SampleType for i32 {
    const SAMPLE: Sample = Sample::Sint;
}

impl SampleType for u32 {
    const SAMPLE: Sample = Sample::Uint;
}

/// Declares handles that wrap one object of the API, and bind only where their own type is declared.
macro_rules! wrappers {
    ($($(#[$doc:meta])* $handle:ident<B $(, $marker:ident)*>($object:ident) as $resource:ident;)*) => {$(
        $(#[$doc])*
        pub struct $handle<B: Backend $(, $marker)*> {
            pub(crate) object: B::$object,
            marker: PhantomData<fn($($marker),*)>,
        }
        handle!($handle<B $(, $marker)*> { object }, |handle| Resource::$resource(&handle.object));

        impl<B: Backend $(, $marker)*> $handle<B $(, $marker)*> {
            /// A handle for the back end's object. Nothing is checked.
            pub fn from_object(object: B::$object) -> Self {
                $handle { object, marker: PhantomData }
            }
        }

        impl<B: Backend $(, $marker)*> Binds<Self> for $handle<B $(, $marker)*> {}
    )*};
}

wrappers! {
    /// A view that shaders read, such as `Texture2D<float4>`. Depth textures have the sample type `f32`.
    Texture<B, D, S>(Texture) as Texture;
    /// A view that shaders may write, such as `RWTexture2D<float4>`.
    StorageTexture<B, D, S>(Texture) as StorageTexture;
    /// `Buffer<T>`, which only Vulkan has.
    TexelBuffer<B, S>(TexelBuffer) as TexelBuffer;
    /// `RWBuffer<T>`, which only Vulkan has.
    StorageTexelBuffer<B, S>(TexelBuffer) as StorageTexelBuffer;
    /// `SamplerState`.
    Sampler<B>(Sampler) as Sampler;
    /// `SamplerComparisonState`.
    ComparisonSampler<B>(Sampler) as Sampler;
    /// `RaytracingAccelerationStructure`.
    AccelerationStructure<B>(AccelerationStructure) as AccelerationStructure;
}

/// A texture and its sampler on one binding, which only Vulkan has.
pub struct Combined<B: Backend, D, S> {
    texture: B::Texture,
    sampler: B::Sampler,
    marker: PhantomData<fn(D, S)>,
}
handle!(Combined<B, D, S> { texture, sampler }, |both| Resource::Combined(&both.texture, &both.sampler));

impl<B: Backend, D, S> Binds<Self> for Combined<B, D, S> {}

impl<B: Backend, D, S> Texture<B, D, S> {
    /// This texture with the sampler that reads it.
    pub fn with_sampler(&self, sampler: &Sampler<B>) -> Combined<B, D, S> {
        Combined { texture: self.object.clone(), sampler: sampler.object.clone(), marker: PhantomData }
    }

    /// This texture with the comparison sampler that reads it.
    pub fn with_comparison_sampler(&self, sampler: &ComparisonSampler<B>) -> Combined<B, D, S> {
        self.with_sampler(&Sampler::from_object(sampler.object.clone()))
    }
}
