//! Structs for buffer elements whose layout their Rust type does not imply.

use shader_build_reflect::{DescriptorKind, Element, Field, Placement, Reflection, Struct, Type};

use crate::names::pascal_case;

/// Wraps each such element, such as a row-major matrix or a `float3` of stride 16, in a struct with one field.
pub fn wrap_odd_elements(reflection: &mut Reflection) {
    for index in 0..reflection.descriptors.len() {
        let descriptor = &reflection.descriptors[index];
        let DescriptorKind::StructuredBuffer { element, writable } = descriptor.kind.clone() else { continue };
        if reflection.tight_size(&element.ty, &element.placement) == Some(element.stride) {
            continue;
        }
        let Element { ty, placement, stride } = element;
        let (constant, structured) = (placement.clone(), placement);
        let (name, doc) = ("value".to_owned(), String::new());
        let wrapper = Struct {
            name: format!("{}Element", pascal_case(&descriptor.name)),
            doc: format!("An element of {}, which is padded or transposed in the buffer.", descriptor.name),
            position: descriptor.position.clone(),
            fields: vec![Field { name, doc, ty, constant, structured, bits: None, default: Vec::new() }],
            constant_size: stride,
            structured_size: stride,
        };
        let element = Element { ty: Type::Struct(reflection.structs.len()), placement: Placement::default(), stride };
        reflection.structs.push(wrapper);
        reflection.descriptors[index].kind = DescriptorKind::StructuredBuffer { element, writable };
    }
}
