//! The types of images, samplers and acceleration structures.

use spirv::{Dim, ImageFormat};

use crate::hir::AttributeKind;
use crate::ir::{ImageType, Ty, TypeDef};
use crate::lower::Lowerer;
use crate::resources::Descriptor;
use crate::types::{Access, Dimension, Image, Object, ObjectKind, Scalar};

impl Lowerer<'_> {
    /// The type of an image, a sampler or an acceleration structure, which its descriptor may refine.
    pub(in crate::lower) fn handle_type(&mut self, descriptor: Option<&Descriptor>, object: Object) -> Ty {
        let ObjectKind::Image(image) = object.kind else {
            let is_scene = object.kind == ObjectKind::AccelerationStructure;
            return self.builder.module.types.intern(if is_scene {
                TypeDef::AccelerationStructure
            } else {
                TypeDef::Sampler
            });
        };
        let declared = self.program.types.first_scalar(object.element).unwrap_or(Scalar::F32);
        // Vulkan's images give 32-bit numbers, or 64-bit integers.
        let texel = match declared.stored() {
            wide @ (Scalar::I64 | Scalar::U64) => wide,
            _ if declared.is_float() => Scalar::F32,
            _ => Scalar::integer(4, declared.is_signed()),
        };
        let dim = match image.dimension {
            Dimension::D1 => Dim::Dim1D,
            Dimension::D2 => Dim::Dim2D,
            Dimension::D3 => Dim::Dim3D,
            Dimension::Cube => Dim::DimCube,
            Dimension::Buffer => Dim::DimBuffer,
            Dimension::Subpass => Dim::DimSubpassData,
        };
        let ty = TypeDef::Image(ImageType {
            texel,
            dim,
            depth: self.for_wgpu() && descriptor.is_some_and(|it| it.shared_usage.compared),
            arrayed: image.arrayed,
            multisampled: image.multisampled,
            storage: image.access != Access::Read || image.dimension == Dimension::Subpass,
            format: descriptor.map_or(ImageFormat::Unknown, |it| self.image_format(it, image, texel)),
        });
        let ty = self.builder.module.types.intern(ty);
        if image.combined || descriptor.is_some_and(|it| self.is_combined(it)) {
            self.builder.module.types.intern(TypeDef::SampledImage(ty))
        } else {
            ty
        }
    }

    pub(super) fn is_combined(&self, descriptor: &Descriptor) -> bool {
        descriptor.declarations(self.program).any(|it| it.has(&AttributeKind::CombinedImageSampler))
    }

    fn image_format(&mut self, descriptor: &Descriptor, image: Image, texel: Scalar) -> ImageFormat {
        use ImageFormat::*;
        let Some(stated) = descriptor.stated_format(self.program).filter(|_| image.access != Access::Read) else {
            // Vulkan's atomics need a format, and the element type leaves them only one.
            let is_guessed = self.options.guess_image_formats || self.for_wgpu() || descriptor.shared_usage.atomic;
            // No format has three components, so DXC makes no guess. wgpu must have one.
            let element = descriptor.kind.element();
            let is_open = self.program.types.traits(element).leaves == 3 && !self.for_wgpu();
            return if is_guessed && !is_open && image.access != Access::Read {
                descriptor.implied_format(self.program)
            } else {
                Unknown
            };
        };
        let holds = match stated {
            Unknown => texel,
            R64i => Scalar::I64,
            R64ui => Scalar::U64,
            _ if (Rgba32i..=R8i).contains(&stated) => Scalar::I32,
            _ if (Rgba32ui..=R8ui).contains(&stated) => Scalar::U32,
            _ => Scalar::F32,
        };
        if holds != texel {
            let text = format!(
                "the format {stated:?} holds `{}` texels, but the element type is `{}`",
                holds.name(),
                texel.name()
            );
            self.error_at(descriptor.span, text);
        }
        stated
    }
}
