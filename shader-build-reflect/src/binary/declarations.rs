//! Slang's view of an imported module. SPIR-V has no registers, so each resource has a descriptor table slot, as in
//! Slang's reflection for its SPIR-V target. Struct fields are left to the model.

use crate::slang::{self, Binding, Program, Variable};
use crate::{Count, Descriptor, DescriptorKind, Dimension, Reflection, Type};

pub(super) fn of(reflection: &Reflection) -> Program {
    let entry_points = reflection.entry_points.iter().map(|entry| slang::EntryPoint {
        name: entry.name.clone(),
        stage: entry.stage,
        parameters: Vec::new(),
        result: None,
        uses_any_sample_rate_input: false,
        thread_group_size: entry.thread_group_size,
    });
    let parameters = reflection.descriptors.iter().map(|descriptor| parameter(descriptor, reflection));
    Program { parameters: parameters.collect(), entry_points: entry_points.collect() }
}

fn parameter(descriptor: &Descriptor, reflection: &Reflection) -> Variable {
    let resource = |base_shape, writable: bool, result: Option<&Type>| slang::Type::Resource {
        base_shape,
        array: matches!(&descriptor.kind, DescriptorKind::Texture(texture) if texture.arrayed),
        multisample: matches!(&descriptor.kind, DescriptorKind::Texture(texture) if texture.multisampled),
        access: writable.then_some("readWrite"),
        result_type: result.map(|ty| Box::new(data(ty, reflection))),
    };
    let block = |kind, block: usize| slang::Type::Other(kind, Some(Box::new(data(&Type::Struct(block), reflection))));
    let one = match &descriptor.kind {
        DescriptorKind::ConstantBuffer(index) => block("constantBuffer", *index),
        DescriptorKind::StorageBlock { block: index, .. } => block("shaderStorageBuffer", *index),
        DescriptorKind::StructuredBuffer { element, writable } => {
            resource("structuredBuffer", *writable, Some(&element.ty))
        }
        DescriptorKind::RawBuffer { writable } => resource("byteAddressBuffer", *writable, None),
        DescriptorKind::Counter => resource("byteAddressBuffer", true, None),
        DescriptorKind::Sampler { .. } => slang::Type::SamplerState,
        DescriptorKind::AccelerationStructure => resource("accelerationStructure", false, None),
        DescriptorKind::Texture(texture) | DescriptorKind::CombinedTextureSampler(texture) => {
            let shape = match texture.dimension {
                Dimension::D1 => "texture1D",
                Dimension::D2 => "texture2D",
                Dimension::D3 => "texture3D",
                Dimension::Cube => "textureCube",
                Dimension::Buffer => "textureBuffer",
                Dimension::Subpass(_) => "subpassInput",
            };
            resource(shape, texture.writable, Some(&Type::Vector(texture.scalar, texture.components)))
        }
    };
    let ty = match descriptor.count {
        Count::One => one,
        Count::Fixed(length) => array(one, length),
        Count::Unbounded => array(one, 0),
    };
    let slot = Binding::Slots {
        kind: "descriptorTableSlot",
        space: descriptor.set,
        index: descriptor.binding,
        count: Some(1),
    };
    let vulkan = Some((descriptor.set, descriptor.binding));
    Variable { name: descriptor.name.clone(), ty: Some(ty), bindings: vec![slot], vulkan, ..Variable::default() }
}

fn array(element: slang::Type, element_count: u32) -> slang::Type {
    slang::Type::Array { element_type: Box::new(element), element_count, uniform_stride: None }
}

fn data(ty: &Type, reflection: &Reflection) -> slang::Type {
    match ty {
        Type::Scalar(scalar) => slang::Type::Scalar(*scalar),
        Type::Vector(scalar, length) => slang::Type::Vector(*scalar, *length),
        Type::Matrix { scalar, rows, columns, .. } => slang::Type::Matrix(*scalar, *rows, *columns),
        Type::Array(element, length) => array(data(element, reflection), *length),
        Type::Struct(index) => {
            slang::Type::Struct { name: reflection.structs[*index].name.clone(), fields: Vec::new() }
        }
        Type::Enum(index) => slang::Type::Scalar(reflection.enums[*index].scalar),
        Type::Pointer(_) => slang::Type::Other("pointer", None),
    }
}
