//! The table of an entry point.

use std::fmt;

use super::SetInfo;
use crate::VertexFormat;

/// A pipeline stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are Direct3D's names")]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Amplification,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

/// An entry point.
#[derive(Debug)]
pub struct EntryInfo {
    /// Its file, relative to the package.
    pub path: &'static str,
    /// Its name, in HLSL and in its modules.
    pub name: &'static str,
    /// Its stage.
    pub stage: Stage,
    /// A fingerprint of the file's interface. A recompiled module fits this table only if it has the same one.
    pub interface: u64,
    /// Its `[numthreads]`, or ones.
    pub thread_group_size: [u32; 3],
    /// The sets that it uses, in order.
    pub sets: &'static [&'static SetInfo],
    /// The push constants that it uses.
    pub push_constants: Option<PushInfo>,
    /// What it reads from the stage before it.
    pub inputs: &'static [Varying],
    /// What it writes for the stage after it.
    pub outputs: &'static [Varying],
    /// The vertex buffers that it reads, by slot.
    pub vertex_buffers: &'static [VertexBufferInfo],
    /// The colour targets that it writes, in order.
    pub targets: &'static [u32],
    /// Whether it writes a second source for blending.
    pub dual_source: bool,
    /// The version of its SPIR-V.
    pub spirv_version: [u32; 2],
    /// The SPIR-V capabilities of its Vulkan flavour.
    pub capabilities: &'static [&'static str],
    /// The SPIR-V extensions of its Vulkan flavour.
    pub extensions: &'static [&'static str],
    /// Its bytes of `groupshared` memory.
    pub group_shared_size: u32,
    /// Whether it needs Vulkan's `scalarBlockLayout`.
    pub scalar_block_layout: bool,
    /// Whether it guards its own indices, and so needs no robust access.
    pub bounds_checked: bool,
}

impl EntryInfo {
    /// An entry point with nothing in it, from which generated tables take what they leave out.
    pub const EMPTY: EntryInfo = EntryInfo {
        path: "",
        name: "",
        stage: Stage::Pixel,
        interface: 0,
        thread_group_size: [1; 3],
        sets: &[],
        push_constants: None,
        inputs: &[],
        outputs: &[],
        vertex_buffers: &[],
        targets: &[],
        dual_source: false,
        spirv_version: [1, 0],
        capabilities: &[],
        extensions: &[],
        group_shared_size: 0,
        scalar_block_layout: false,
        bounds_checked: false,
    };
}

impl fmt::Display for EntryInfo {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` in {}", self.name, self.path)
    }
}

/// A block of push constants.
#[derive(Clone, Copy, Debug)]
pub struct PushInfo {
    /// Its size in bytes, rounded up to whole words.
    pub size: u32,
    /// The fingerprint of its struct.
    pub fingerprint: u64,
}

/// One location that passes between stages.
#[derive(Clone, Copy, Debug)]
pub struct Varying {
    /// Its semantic in capitals, with the index: `TEXCOORD0`.
    pub semantic: &'static str,
    /// Its number.
    pub location: u32,
    /// Whether it belongs to the same array or matrix as the one before it.
    pub continues: bool,
}

/// A vertex buffer.
#[derive(Clone, Copy, Debug)]
pub struct VertexBufferInfo {
    /// The distance between its elements, in bytes.
    pub stride: u32,
    /// Whether it advances per instance.
    pub per_instance: bool,
    /// Each attribute's location, offset and format.
    pub attributes: &'static [(u32, u32, VertexFormat)],
}
