//! The JSON keys of the model.

use serde_json::Value;

use super::value::{Object, Read, Write, expected};
use crate::error::Result;
use crate::model::*;

/// Gives each field of a struct its key.
macro_rules! records {
    ($($record:ident { $($field:ident: $key:literal),* })*) => {$(
        impl Write for $record {
            fn write(&self, out: &mut String) {
                Object::new(out)$(.field($key, &self.$field))*.end();
            }

            fn is_blank(&self) -> bool {
                true $(&& self.$field.is_blank())*
            }
        }

        impl Read for $record {
            fn read(value: &Value) -> Result<Self> {
                Ok($record { $($field: Read::read_key(value, $key)?),* })
            }
        }
    )*};
}

records! {
    Reflection {
        source: "source", structs: "structs", enums: "enums", constants: "constants", descriptors: "descriptors",
        push_constants: "pushConstants", specialization_constants: "specializationConstants",
        entry_points: "entryPoints", permutations: "permutations"
    }
    Position { file: "file", line: "line", column: "column" }
    PushConstants { name: "name", block: "struct" }
    SpecializationConstant { name: "name", doc: "doc", id: "id", scalar: "scalarType", default: "default" }
    PermutationAxis { name: "name", values: "values" }
    Placement { offset: "offset", array_strides: "arrayStrides", matrix_stride: "matrixStride" }
    Struct {
        name: "name", doc: "doc", position: "position", fields: "fields", constant_size: "constantSize",
        structured_size: "structuredSize"
    }
    Field {
        name: "name", doc: "doc", ty: "type", constant: "constant", structured: "structured", bits: "bits",
        default: "default"
    }
    Bits { offset: "offset", width: "width" }
    Enum { name: "name", doc: "doc", position: "position", scalar: "scalarType", values: "values" }
    Enumerator { name: "name", doc: "doc", value: "value" }
    Constant { name: "name", doc: "doc", ty: "type", value: "value" }
    Descriptor {
        name: "name", doc: "doc", position: "position", line: "line", kind: "type", count: "count",
        register: "register", set: "set", binding: "binding", heap: "heap", annotations: "annotations", usage: "usage"
    }
    Register { class: "class", index: "index", space: "space" }
    Element { ty: "type", placement: "placement", stride: "stride" }
    Texture {
        dimension: "dimension", arrayed: "arrayed", multisampled: "multisampled", writable: "writable",
        scalar: "scalarType", components: "components", format: "format", wgpu_format: "wgpuFormat"
    }
    Annotations { dynamic_offset: "dynamicOffset", capacity: "capacity", unfilterable: "unfilterable", usage: "usage" }
    Usage {
        stages: "stages", read: "read", written: "written", atomic: "atomic", sampled: "sampled",
        compared: "compared", non_uniform: "nonUniform"
    }
    EntryPoint {
        name: "name", doc: "doc", position: "position", stage: "stage", thread_group_size: "threadGroupSize",
        inputs: "inputs", outputs: "outputs", uses: "uses", push_constants: "pushConstants",
        requirements: "requirements", wgpu_refusal: "wgpuRefusal"
    }
    Use { descriptor: "descriptor", usage: "usage" }
    StageVariable {
        name: "name", doc: "doc", group: "group", semantic: "semantic", semantic_index: "semanticIndex",
        location: "location", blend_index: "blendIndex", ty: "type", format: "format", per_instance: "perInstance"
    }
    Requirements {
        spirv_version: "spirvVersion", capabilities: "capabilities", extensions: "extensions",
        group_shared_size: "groupSharedSize", scalar_block_layout: "scalarBlockLayout",
        bounds_checked: "boundsChecked"
    }
    Refusal { message: "message", position: "position", line: "line" }
}

/// Gives each variant of an enum its `kind`, and each of its fields a name to bind and a key.
macro_rules! variants {
    ($($union:ident { $($variant:ident $kind:literal { $($field:tt $name:ident: $key:literal),* })* })*) => {$(
        impl Write for $union {
            fn write(&self, out: &mut String) {
                match self {$(
                    $union::$variant { $($field: $name),* } => {
                        Object::new(out).always("kind", &$kind)$(.field($key, $name))*.end();
                    }
                )*}
            }
        }

        impl Read for $union {
            fn read(value: &Value) -> Result<Self> {
                match value["kind"].as_str() {
                    $(Some($kind) => Ok($union::$variant { $($field: Read::read_key(value, $key)?),* }),)*
                    _ => Err(expected(concat!("a `kind` out of" $(, " ", $kind)*))),
                }
            }
        }
    )*};
}

variants! {
    Type {
        Scalar "scalar" { 0 a: "scalarType" }
        Vector "vector" { 0 a: "scalarType", 1 b: "length" }
        Matrix "matrix" { scalar a: "scalarType", rows b: "rows", columns c: "columns", row_major d: "rowMajor" }
        Array "array" { 0 a: "element", 1 b: "length" }
        Struct "struct" { 0 a: "index" }
        Enum "enum" { 0 a: "index" }
        Pointer "pointer" { 0 a: "pointee" }
    }
    DescriptorKind {
        ConstantBuffer "constantBuffer" { 0 a: "struct" }
        StorageBlock "storageBlock" {
            block a: "struct", constant_form b: "constantForm", tail c: "tail", writable d: "writable"
        }
        StructuredBuffer "structuredBuffer" { element a: "element", writable b: "writable" }
        RawBuffer "rawBuffer" { writable a: "writable" }
        Counter "counter" {}
        Texture "texture" { 0 a: "texture" }
        CombinedTextureSampler "combinedTextureSampler" { 0 a: "texture" }
        Sampler "sampler" { comparison a: "comparison" }
        AccelerationStructure "accelerationStructure" {}
    }
    Dimension {
        D1 "1D" {}
        D2 "2D" {}
        D3 "3D" {}
        Cube "cube" {}
        Buffer "buffer" {}
        Subpass "subpass" { 0 a: "inputAttachmentIndex" }
    }
}

impl Read for Box<Type> {
    fn read(value: &Value) -> Result<Self> {
        Type::read(value).map(Box::new)
    }
}

const SCALARS: [(Scalar, &str); 12] = [
    (Scalar::Float32, "float32"),
    (Scalar::Uint32, "uint32"),
    (Scalar::Int32, "int32"),
    (Scalar::Bool, "bool"),
    (Scalar::Int8, "int8"),
    (Scalar::Uint8, "uint8"),
    (Scalar::Int16, "int16"),
    (Scalar::Uint16, "uint16"),
    (Scalar::Int64, "int64"),
    (Scalar::Uint64, "uint64"),
    (Scalar::Float16, "float16"),
    (Scalar::Float64, "float64"),
];

impl Write for Scalar {
    fn write(&self, out: &mut String) {
        SCALARS.iter().find(|(scalar, _)| scalar == self).map(|(_, name)| *name).write(out);
    }
}

impl Read for Scalar {
    fn read(value: &Value) -> Result<Self> {
        let found = SCALARS.iter().find(|(_, name)| value == name);
        found.map(|(scalar, _)| *scalar).ok_or_else(|| expected("a scalar type"))
    }
}

impl Write for Stage {
    fn write(&self, out: &mut String) {
        // Slang's word.
        if *self == Stage::Pixel { "fragment" } else { self.name() }.write(out);
    }
}

impl Read for Stage {
    fn read(value: &Value) -> Result<Self> {
        value.as_str().and_then(Stage::from_name).ok_or_else(|| expected("a stage"))
    }
}

impl Write for Count {
    fn write(&self, out: &mut String) {
        match self {
            Count::One => out.push_str("null"),
            Count::Fixed(length) => length.write(out),
            Count::Unbounded => "unbounded".write(out),
        }
    }

    fn is_blank(&self) -> bool {
        *self == Count::One
    }
}

impl Read for Count {
    fn read(value: &Value) -> Result<Self> {
        Ok(if value == "unbounded" { Count::Unbounded } else { Option::read(value)?.map_or(Count::One, Count::Fixed) })
    }
}
