//! Entry points and their interfaces.

use super::{Position, Stage, Type, Usage};
use crate::sort;

/// One entry point. Each is compiled to a module of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct EntryPoint {
    /// Its name in the source and in the module.
    pub name: String,
    /// The comment above it.
    pub doc: String,
    /// Where it is declared.
    pub position: Position,
    /// Its stage.
    pub stage: Stage,
    /// Its `[numthreads]`.
    pub thread_group_size: Option<[u32; 3]>,
    /// Its inputs, with structs flattened.
    pub inputs: Vec<StageVariable>,
    /// Its outputs, with structs flattened.
    pub outputs: Vec<StageVariable>,
    /// The resources that it uses, in any of its permutations.
    pub uses: Vec<Use>,
    /// The push constants that it uses, as an index into [`Reflection::push_constants`](super::Reflection).
    pub push_constants: Option<usize>,
    /// What it needs of a device.
    pub requirements: Requirements,
    /// Why wgpu cannot run it.
    pub wgpu_refusal: Option<Refusal>,
}

impl EntryPoint {
    /// An entry point with no interface.
    pub fn new(name: String, stage: Stage) -> EntryPoint {
        EntryPoint {
            name,
            doc: String::new(),
            position: Position::default(),
            stage,
            thread_group_size: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            uses: Vec::new(),
            push_constants: None,
            requirements: Requirements::default(),
            wgpu_refusal: None,
        }
    }
}

/// An entry point's use of one resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Use {
    /// An index into [`Reflection::descriptors`](super::Reflection::descriptors).
    pub descriptor: usize,
    /// How it is used. The stages may be left empty: the entry point's own is implied.
    pub usage: Usage,
}

/// An input or output of a stage.
#[derive(Clone, Debug, PartialEq)]
pub struct StageVariable {
    /// The name of the parameter or innermost field. Empty for a return value.
    pub name: String,
    /// The comment above or after it.
    pub doc: String,
    /// The type name of the struct parameter that holds it. Vertex inputs of one struct share a vertex buffer.
    pub group: Option<String>,
    /// Its semantic in capitals, without the index: `TEXCOORD`, `SV_TARGET`.
    pub semantic: String,
    /// The index of the semantic.
    pub semantic_index: u32,
    /// Its first location. A built-in has none.
    pub location: Option<u32>,
    /// Its `[[vk::index]]`, which is 1 for the second source of dual-source blending.
    pub blend_index: u32,
    /// A scalar, vector, matrix or array of those, without the per-vertex array of geometry and tessellation stages.
    ///
    /// A matrix takes one location for each of its HLSL rows.
    pub ty: Type,
    /// The format that a pragma gives a vertex input, in wgpu's spelling: `unorm8x4`, `float16x2`.
    pub format: Option<String>,
    /// Whether a pragma makes a vertex input advance per instance.
    pub per_instance: bool,
}

impl StageVariable {
    /// A variable outside any struct, with no annotation.
    pub fn new(name: String, semantic: String, semantic_index: u32, location: Option<u32>, ty: Type) -> StageVariable {
        StageVariable {
            name,
            doc: String::new(),
            group: None,
            semantic,
            semantic_index,
            location,
            blend_index: 0,
            ty,
            format: None,
            per_instance: false,
        }
    }
}

/// What a module needs of a device.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requirements {
    /// The SPIR-V version, major and minor.
    pub spirv_version: [u32; 2],
    /// The SPIR-V capabilities of the Vulkan flavour, by name.
    pub capabilities: Vec<String>,
    /// The SPIR-V extensions of the Vulkan flavour.
    pub extensions: Vec<String>,
    /// The bytes of `groupshared` memory.
    pub group_shared_size: u32,
    /// Whether a block breaks Vulkan's usual layout rules, and so needs `scalarBlockLayout`.
    pub scalar_block_layout: bool,
    /// Whether the code guards every index itself, so that it needs no robust access.
    pub bounds_checked: bool,
}

impl Requirements {
    /// Adds the requirements of `other`, such as another permutation.
    pub fn merge(&mut self, other: &Requirements) {
        for (own, more) in [(&mut self.capabilities, &other.capabilities), (&mut self.extensions, &other.extensions)] {
            own.extend_from_slice(more);
            sort::ascending(own);
            own.dedup();
        }
        self.spirv_version = self.spirv_version.max(other.spirv_version);
        self.group_shared_size = self.group_shared_size.max(other.group_shared_size);
        self.scalar_block_layout |= other.scalar_block_layout;
    }
}

/// Something that an entry point does and wgpu cannot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Refusal {
    /// What it is, as a sentence without the final stop: `wgpu has no texel buffers`.
    pub message: String,
    /// Where.
    pub position: Position,
    /// The text of that line.
    pub line: String,
}
