//! Resources, as the host binds them.

use shader_build_reflect as model;
use spirv::ImageFormat;

use super::Reflector;
use super::data::scalar;
use crate::bindings::letter;
use crate::resources::{Count, Descriptor, DescriptorId, DescriptorKind, Origin};
use crate::types::{Access, Dimension, Image, Object, ObjectKind, Scalar};

/// What a descriptor of the compiler became in the model.
#[derive(Clone, Copy)]
pub enum Listed {
    Descriptor(usize),
    PushConstants(usize),
    /// A shader record, a block without data, or the sampler half of a combined image sampler.
    Nothing,
}

impl Reflector<'_> {
    pub(super) fn reflect_descriptors(&mut self) -> Vec<Listed> {
        (0..self.resources.descriptors.len()).map(|at| self.descriptor(DescriptorId(at as u32))).collect()
    }

    fn descriptor(&mut self, id: DescriptorId) -> Listed {
        let (descriptor, at) = (&self.resources[id], id.0 as usize);
        let mut name = descriptor.name(self.program, self.names).replace("$Globals", "Globals");
        if let DescriptorKind::PushConstants(contents) = descriptor.kind {
            let block = self.struct_index(contents);
            self.model.push_constants.push(model::PushConstants { name, block });
            return Listed::PushConstants(self.model.push_constants.len() - 1);
        }
        let (Some(point), Some(kind)) = (self.bindings.points[at], self.kind(id)) else { return Listed::Nothing };
        if let Origin::Global(global, _) = descriptor.origin {
            for &namespace in self.program[global].scope.iter().rev() {
                name = format!("{}::{name}", self.names.text(namespace));
            }
        }
        let register = self.registers.of[at];
        self.automatic.push(self.bindings.is_automatic(self.resources, id));
        self.model.descriptors.push(model::Descriptor {
            doc: self.text.doc(descriptor.span),
            position: self.text.position(descriptor.span),
            line: self.text.line(descriptor.span),
            count: match descriptor.count {
                Count::One => model::Count::One,
                Count::Fixed(count) => model::Count::Fixed(count),
                Count::Unbounded => model::Count::Unbounded,
            },
            register: register.map(|it| model::Register { class: letter(it.class), index: it.index, space: it.space }),
            heap: matches!(descriptor.origin, Origin::Heap(_)),
            ..model::Descriptor::new(name, kind, point.set, point.binding)
        });
        Listed::Descriptor(self.model.descriptors.len() - 1)
    }

    fn kind(&mut self, id: DescriptorId) -> Option<model::DescriptorKind> {
        use model::DescriptorKind as Kind;
        let descriptor = &self.resources[id];
        let DescriptorKind::Object(object) = descriptor.kind else { return Some(Kind::Counter) };
        let combined = self.bindings.stated[id.0 as usize].combined;
        let (packing, writable) =
            (descriptor.kind.packing(self.options.codegen.layout), object.kind.access() != Access::Read);
        Some(match object.kind {
            ObjectKind::Image(image) if image.combined || combined => {
                Kind::CombinedTextureSampler(self.texture(descriptor, object, image))
            }
            ObjectKind::Image(image) => Kind::Texture(self.texture(descriptor, object, image)),
            ObjectKind::Sampler | ObjectKind::ComparisonSampler if !combined => {
                Kind::Sampler { comparison: object.kind == ObjectKind::ComparisonSampler }
            }
            ObjectKind::ConstantBuffer => Kind::ConstantBuffer(self.struct_index(object.element)),
            ObjectKind::TextureBuffer => {
                let (block, constant_form) = (self.struct_index(object.element), packing == self.packings[0]);
                Kind::StorageBlock { block, constant_form, tail: None, writable }
            }
            ObjectKind::Structured(_) | ObjectKind::Append | ObjectKind::Consume => {
                let element = self.element(object.element, descriptor.modifiers, packing);
                element.map_or(Kind::RawBuffer { writable }, |element| Kind::StructuredBuffer { element, writable })
            }
            ObjectKind::Raw(_) => Kind::RawBuffer { writable },
            ObjectKind::AccelerationStructure => Kind::AccelerationStructure,
            _ => return None,
        })
    }

    fn texture(&self, descriptor: &Descriptor, object: Object, image: Image) -> model::Texture {
        let writable = image.access != Access::Read;
        let implied = writable.then(|| descriptor.implied_format(self.program));
        let stated = descriptor.stated_format(self.program);
        model::Texture {
            dimension: match image.dimension {
                Dimension::D1 => model::Dimension::D1,
                Dimension::D2 => model::Dimension::D2,
                Dimension::D3 => model::Dimension::D3,
                Dimension::Cube => model::Dimension::Cube,
                Dimension::Buffer => model::Dimension::Buffer,
                Dimension::Subpass => model::Dimension::Subpass(descriptor.attachment_index(self.program).unwrap_or(0)),
            },
            arrayed: image.arrayed,
            multisampled: image.multisampled,
            writable,
            scalar: scalar(self.program.types.first_scalar(object.element).unwrap_or(Scalar::F32)),
            components: self.program.types.traits(object.element).leaves.clamp(1, 4),
            format: stated.or(implied.filter(|_| self.options.codegen.guess_image_formats)).and_then(format_name),
            wgpu_format: stated.or(implied).filter(|_| writable).and_then(format_name),
        }
    }
}

/// A format as `vk::image_format` spells it.
pub fn format_name(format: ImageFormat) -> Option<String> {
    match format {
        ImageFormat::Unknown => None,
        ImageFormat::R11fG11fB10f => Some("r11g11b10f".to_owned()),
        _ => Some(format!("{format:?}").to_lowercase()),
    }
}
