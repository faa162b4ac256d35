//! Handles for textures and samplers.

use wgpu::{TextureAspect, TextureSampleType, TextureUsages, TextureViewDimension};

use super::{ComparisonSampler, Gpu, Sampler, StorageTexture, Texture};
use crate::dim::Dimension;
use crate::info::{Sample, Shape};
use crate::{Error, Result, SampleType};

/// A texture view, with what is known about it.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub(super) raw: wgpu::TextureView,
    /// Its format and how that samples. wgpu does not tell either for a view that was made elsewhere.
    pub(super) known: Option<(wgpu::TextureFormat, TextureSampleType)>,
}

/// A sampler, with what is known about it.
#[derive(Clone, Debug, PartialEq)]
pub struct SamplerObject {
    pub(super) raw: wgpu::Sampler,
    /// Whether it filters. wgpu does not tell for a sampler that was made elsewhere.
    pub(super) filters: Option<bool>,
}

/// The view dimension of a shape, and whether it is multisampled, if wgpu has it.
pub(super) fn view_dimension(shape: Shape) -> Option<(TextureViewDimension, bool)> {
    Some(match shape {
        Shape::D1 => (TextureViewDimension::D1, false),
        Shape::D2 => (TextureViewDimension::D2, false),
        Shape::D2Array => (TextureViewDimension::D2Array, false),
        Shape::D2Multisampled => (TextureViewDimension::D2, true),
        Shape::D3 => (TextureViewDimension::D3, false),
        Shape::Cube => (TextureViewDimension::Cube, false),
        Shape::CubeArray => (TextureViewDimension::CubeArray, false),
        Shape::D1Array | Shape::D2MultisampledArray | Shape::Subpass | Shape::SubpassMultisampled => return None,
    })
}

impl Gpu {
    /// A view of all of `texture`, with the shape `D`. Of a depth and stencil texture, `f32` sees the depth.
    pub fn texture<D: Dimension, S: SampleType>(&self, texture: &wgpu::Texture) -> Result<Texture<D, S>> {
        self.texture_view(texture, &Default::default())
    }

    /// A view of a part of `texture`, or in another format. Its dimension is that of `D`.
    pub fn texture_view<D: Dimension, S: SampleType>(
        &self,
        texture: &wgpu::Texture,
        part: &wgpu::TextureViewDescriptor<'_>,
    ) -> Result<Texture<D, S>> {
        self.view(texture, part.clone(), D::SHAPE, S::SAMPLE, TextureUsages::TEXTURE_BINDING).map(Texture::from_object)
    }

    /// A view of one mip level of `texture` that shaders may write.
    pub fn storage_texture<D: Dimension, S: SampleType>(
        &self,
        texture: &wgpu::Texture,
        level: u32,
    ) -> Result<StorageTexture<D, S>> {
        let part =
            wgpu::TextureViewDescriptor { base_mip_level: level, mip_level_count: Some(1), ..Default::default() };
        self.view(texture, part, D::SHAPE, S::SAMPLE, TextureUsages::STORAGE_BINDING).map(StorageTexture::from_object)
    }

    fn view(
        &self,
        texture: &wgpu::Texture,
        mut part: wgpu::TextureViewDescriptor<'_>,
        shape: Shape,
        sample: Sample,
        usage: TextureUsages,
    ) -> Result<View> {
        let refuse =
            |problem: String| Error::Handle(format!("cannot view the texture as {shape:?} of {sample:?}: {problem}"));
        let (dimension, multisampled) =
            view_dimension(shape).ok_or_else(|| refuse("wgpu has no such shape".to_owned()))?;
        if multisampled != (texture.sample_count() > 1) {
            return Err(refuse(format!("its sample count is {}", texture.sample_count())));
        } else if !texture.usage().contains(usage) {
            return Err(refuse(format!("it lacks {usage:?}")));
        }
        part.dimension = Some(dimension);
        if part.aspect == TextureAspect::All && texture.format().is_combined_depth_stencil_format() {
            part.aspect = if sample == Sample::Float { TextureAspect::DepthOnly } else { TextureAspect::StencilOnly };
        }
        let format = part.format.unwrap_or(texture.format());
        let sample_type = match (format.sample_type(Some(part.aspect), Some(self.0.features)), sample) {
            (Some(found @ (TextureSampleType::Float { .. } | TextureSampleType::Depth)), Sample::Float)
            | (Some(found @ TextureSampleType::Sint), Sample::Sint)
            | (Some(found @ TextureSampleType::Uint), Sample::Uint) => found,
            _ => return Err(refuse(format!("its format is {format:?}"))),
        };
        let raw = self.validated(|| texture.create_view(&part)).map_err(refuse)?;
        Ok(View { raw, known: Some((format, sample_type)) })
    }

    /// A sampler. Its `compare` is ignored.
    pub fn sampler(&self, description: &wgpu::SamplerDescriptor<'_>) -> Sampler {
        let raw = self.device().create_sampler(&wgpu::SamplerDescriptor { compare: None, ..description.clone() });
        let filters = [description.min_filter, description.mag_filter].contains(&wgpu::FilterMode::Linear)
            || description.mipmap_filter == wgpu::MipmapFilterMode::Linear;
        Sampler::from_object(SamplerObject { raw, filters: Some(filters) })
    }

    /// A sampler that compares with `compare`.
    pub fn comparison_sampler(
        &self,
        compare: wgpu::CompareFunction,
        description: &wgpu::SamplerDescriptor<'_>,
    ) -> ComparisonSampler {
        let raw =
            self.device().create_sampler(&wgpu::SamplerDescriptor { compare: Some(compare), ..description.clone() });
        ComparisonSampler::from_object(SamplerObject { raw, filters: Some(false) })
    }
}

macro_rules! raw_handles {
    ($([$($marker:ident),*] $handle:ty: $object:ident.$unknown:ident, $raw:ty;)*) => {$(
        impl<$($marker),*> $handle {
            /// A handle for wgpu's own object. Whether it has this type is checked when it is bound.
            pub fn from_raw(raw: $raw) -> Self {
                Self::from_object($object { raw, $unknown: None })
            }

            /// wgpu's object.
            pub fn raw(&self) -> &$raw {
                &self.object.raw
            }
        }
    )*};
}
raw_handles! {
    [D, S] Texture<D, S>: View.known, wgpu::TextureView;
    [D, S] StorageTexture<D, S>: View.known, wgpu::TextureView;
    [] Sampler: SamplerObject.filters, wgpu::Sampler;
    [] ComparisonSampler: SamplerObject.filters, wgpu::Sampler;
}
