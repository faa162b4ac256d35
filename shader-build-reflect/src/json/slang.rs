//! Slang's JSON keys.

use super::value::{Object, Write};
use crate::slang::{Binding, EntryPoint, Type, Variable};

fn nonzero(number: u32) -> Option<u32> {
    (number != 0).then_some(number)
}

fn write_bindings(object: &mut Object<'_>, bindings: &Vec<Binding>) {
    match bindings.as_slice() {
        [only] => object.always("binding", only),
        _ => object.field("bindings", bindings),
    };
}

impl Write for EntryPoint {
    fn write(&self, out: &mut String) {
        Object::new(out)
            .always("name", &self.name)
            .always("stage", &self.stage)
            .field("parameters", &self.parameters)
            .field("usesAnySampleRateInput", &self.uses_any_sample_rate_input)
            .field("result", &self.result)
            .field("threadGroupSize", &self.thread_group_size)
            .end();
    }
}

impl Write for Variable {
    fn write(&self, out: &mut String) {
        let mut object = Object::new(out);
        object.field("name", &self.name).field("shared", &self.shared).field("stage", &self.stage);
        write_bindings(&mut object, &self.bindings);
        if let Some((set, binding)) = &self.vulkan {
            object.nested("vulkan").always("set", set).always("binding", binding).end();
        }
        if let Some((name, index)) = &self.semantic {
            object.always("semanticName", name).field("semanticIndex", &nonzero(*index));
        }
        object.field("format", &self.format).field("type", &self.ty).end();
    }
}

impl Write for Binding {
    fn write(&self, out: &mut String) {
        let mut object = Object::new(out);
        match self {
            Binding::Uniform { offset, size, element_stride } => {
                object.always("kind", &"uniform").always("offset", offset).always("size", size);
                object.always("elementStride", element_stride)
            }
            Binding::Slots { kind, space, index, count } => {
                object.always("kind", kind).field("space", &nonzero(*space)).always("index", index);
                match count {
                    Some(1) => &mut object,
                    Some(count) => object.always("count", count),
                    None => object.always("count", &"unbounded"),
                }
            }
        }
        .end();
    }
}

impl Write for Type {
    fn write(&self, out: &mut String) {
        let mut object = Object::new(out);
        match self {
            Type::Scalar(scalar) => object.always("kind", &"scalar").always("scalarType", scalar),
            Type::Vector(scalar, length) => {
                object.always("kind", &"vector").always("elementCount", length);
                object.always("elementType", &Type::Scalar(*scalar))
            }
            Type::Matrix(scalar, rows, columns) => {
                object.always("kind", &"matrix").always("rowCount", rows).always("columnCount", columns);
                object.always("elementType", &Type::Scalar(*scalar))
            }
            Type::Array { element_type, element_count, uniform_stride } => {
                object.always("kind", &"array").always("elementCount", element_count);
                object.always("elementType", element_type).field("uniformStride", uniform_stride)
            }
            Type::Struct { name, fields } => {
                object.always("kind", &"struct").field("name", name).always("fields", fields)
            }
            Type::SamplerState => object.always("kind", &"samplerState"),
            Type::Resource { base_shape, array, multisample, access, result_type } => {
                object.always("kind", &"resource").always("baseShape", base_shape).field("array", array);
                object.field("multisample", multisample).field("access", access).field("resultType", result_type)
            }
            Type::Block { kind, element_type, container_bindings, element_bindings } => {
                object.always("kind", kind).always("elementType", element_type);
                let mut container = object.nested("containerVarLayout");
                write_bindings(&mut container, container_bindings);
                container.end();
                let mut element = object.nested("elementVarLayout");
                write_bindings(element.always("type", element_type), element_bindings);
                element.end();
                &mut object
            }
            Type::Other(kind, element_type) => object.always("kind", kind).field("elementType", element_type),
        }
        .end();
    }
}
