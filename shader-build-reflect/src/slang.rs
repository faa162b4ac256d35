//! The part of the reflection JSON that has Slang's keys: the declarations as Direct3D sees them.
//!
//! These types mirror that JSON. A key is left out where Slang leaves it out: a space of 0, a count of 1.

use crate::{Scalar, Stage};

/// The top-level `parameters` and `entryPoints`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    /// The global parameters.
    pub parameters: Vec<Variable>,
    /// The entry points.
    pub entry_points: Vec<EntryPoint>,
}

/// An element of `entryPoints`.
#[derive(Clone, Debug, PartialEq)]
pub struct EntryPoint {
    /// `name`.
    pub name: String,
    /// `stage`.
    pub stage: Stage,
    /// `parameters`.
    pub parameters: Vec<Variable>,
    /// `result`, unless the function returns nothing.
    pub result: Option<Variable>,
    /// `usesAnySampleRateInput`.
    pub uses_any_sample_rate_input: bool,
    /// `threadGroupSize`.
    pub thread_group_size: Option<[u32; 3]>,
}

/// A parameter, field or result, with its layout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variable {
    /// `name`, unless it is empty.
    pub name: String,
    /// `type`.
    pub ty: Option<Type>,
    /// `binding` if there is one, `bindings` if there are several.
    pub bindings: Vec<Binding>,
    /// `stage`.
    pub stage: Option<Stage>,
    /// `semanticName` and `semanticIndex`.
    pub semantic: Option<(String, u32)>,
    /// `shared`.
    pub shared: bool,
    /// `format`.
    pub format: Option<String>,
    /// Our own `vulkan` key: the set and binding of a resource.
    pub vulkan: Option<(u32, u32)>,
}

/// What a variable takes of one kind of resource.
#[derive(Clone, Debug, PartialEq)]
pub enum Binding {
    /// Bytes of a buffer.
    Uniform {
        /// `offset`.
        offset: u32,
        /// `size`.
        size: u32,
        /// `elementStride`.
        element_stride: u32,
    },
    /// Registers, locations or spaces.
    Slots {
        /// `kind`: `shaderResource`, `samplerState`, `varyingInput` and so on.
        kind: &'static str,
        /// `space`.
        space: u32,
        /// `index`.
        index: u32,
        /// `count`; `None` is `"unbounded"`.
        count: Option<u32>,
    },
}

/// The `type` of a variable.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names are Slang's keys")]
pub enum Type {
    Scalar(Scalar),
    Vector(Scalar, u32),
    /// The element type, the rows and the columns.
    Matrix(Scalar, u32, u32),
    Array {
        element_type: Box<Type>,
        /// 0 if unbounded.
        element_count: u32,
        uniform_stride: Option<u32>,
    },
    Struct {
        /// Empty for a `cbuffer` block.
        name: String,
        fields: Vec<Variable>,
    },
    SamplerState,
    Resource {
        /// `texture2D`, `structuredBuffer` and so on.
        base_shape: &'static str,
        array: bool,
        multisample: bool,
        /// `readWrite`, `append` and so on.
        access: Option<&'static str>,
        result_type: Option<Box<Type>>,
    },
    /// A `constantBuffer` or `textureBuffer`.
    Block {
        kind: &'static str,
        element_type: Box<Type>,
        /// The bindings of `containerVarLayout`.
        container_bindings: Vec<Binding>,
        /// The bindings of `elementVarLayout`.
        element_bindings: Vec<Binding>,
    },
    /// Any other kind, with its `elementType` if it has one: `outputStream`, `pointer`.
    Other(&'static str, Option<Box<Type>>),
}
