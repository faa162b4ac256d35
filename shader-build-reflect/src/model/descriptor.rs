//! Resources, and how shaders use them.

use super::{Placement, Position, Scalar, Stage, Type};
use crate::sort;

/// One resource, or array of resources, on one Vulkan binding.
#[derive(Clone, Debug, PartialEq)]
pub struct Descriptor {
    /// Its name. A resource inside a struct is `outer.inner`; a counter is `buffer.counter`.
    pub name: String,
    /// The comment above it.
    pub doc: String,
    /// Where it is declared.
    pub position: Position,
    /// The text of that line, for messages.
    pub line: String,
    /// What is bound.
    pub kind: DescriptorKind,
    /// How many are bound. Nested arrays are multiplied out.
    pub count: Count,
    /// Its Direct3D register, if it has one.
    pub register: Option<Register>,
    /// The Vulkan set, which is also wgpu's group.
    pub set: u32,
    /// The binding number within the set.
    pub binding: u32,
    /// Whether this is one view of `ResourceDescriptorHeap` or `SamplerDescriptorHeap`. Views share a binding.
    pub heap: bool,
    /// What `#pragma shader_build` lines say about it.
    pub annotations: Annotations,
    /// Its use by every shader of the package that shares its set; the [outputs](crate::outputs) fill it in.
    pub usage: Usage,
}

impl Descriptor {
    /// A single, unused resource with no register, position or annotation.
    pub fn new(name: String, kind: DescriptorKind, set: u32, binding: u32) -> Descriptor {
        Descriptor {
            name,
            doc: String::new(),
            position: Position::default(),
            line: String::new(),
            kind,
            count: Count::One,
            register: None,
            set,
            binding,
            heap: false,
            annotations: Annotations::default(),
            usage: Usage::default(),
        }
    }
}

/// How many resources a [`Descriptor`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    /// It is not an array.
    One,
    /// An array of this length.
    Fixed(u32),
    /// An array without a length.
    Unbounded,
}

/// A Direct3D register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    /// `'t'`, `'s'`, `'b'` or `'u'`.
    pub class: char,
    /// The first register that the resource takes.
    pub index: u32,
    /// Its space.
    pub space: u32,
}

/// What a [`Descriptor`] binds.
#[derive(Clone, Debug, PartialEq)]
pub enum DescriptorKind {
    /// `cbuffer`, `ConstantBuffer<T>` or the loose globals, with an index into the structs.
    ConstantBuffer(usize),
    /// A storage buffer that holds one struct: `tbuffer`, `TextureBuffer<T>`, or a block of an imported module.
    StorageBlock {
        /// An index into the structs.
        block: usize,
        /// Whether the struct has its constant form, as in a `tbuffer`, and not its structured form.
        constant_form: bool,
        /// The array without a length that follows the struct, which only imported modules have.
        tail: Option<Element>,
        /// Whether the shader may write it.
        writable: bool,
    },
    /// `StructuredBuffer<T>`, and its `RW`, `Append`, `Consume` and `RasterizerOrdered` kin.
    StructuredBuffer {
        /// `T`.
        element: Element,
        /// Whether the shader may write it.
        writable: bool,
    },
    /// `ByteAddressBuffer` or `RWByteAddressBuffer`.
    RawBuffer {
        /// Whether the shader may write it.
        writable: bool,
    },
    /// The counter of a structured buffer: a storage buffer of one 32-bit integer.
    Counter,
    /// A texture of any kind, a texel buffer (`Buffer<T>`) or a subpass input.
    Texture(Texture),
    /// A texture and its sampler on one binding: `[[vk::combinedImageSampler]]`, or GLSL's `sampler2D`.
    CombinedTextureSampler(Texture),
    /// `SamplerState` or `SamplerComparisonState`.
    Sampler {
        /// Whether it is the latter.
        comparison: bool,
    },
    /// `RaytracingAccelerationStructure`.
    AccelerationStructure,
}

/// The element of a structured buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    /// Its type.
    pub ty: Type,
    /// Its strides if it is an array or matrix. The offset is that of the first element in the buffer.
    pub placement: Placement,
    /// The distance between elements, in bytes.
    pub stride: u32,
}

/// The type of a texture.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// Its shape.
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it is multisampled.
    pub multisampled: bool,
    /// Whether it is a storage image or storage texel buffer (`RW...`).
    pub writable: bool,
    /// The type of a texel's components.
    pub scalar: Scalar,
    /// How many components the shader sees.
    pub components: u32,
    /// The format that the shader states, spelt as in `[[vk::image_format]]`: `rgba8`, `r32f`.
    pub format: Option<String>,
    /// The format that the wgpu flavour declares for a storage image, spelt the same way.
    pub wgpu_format: Option<String>,
}

/// The shape of a [`Texture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// `Texture1D`.
    D1,
    /// `Texture2D`.
    D2,
    /// `Texture3D`.
    D3,
    /// `TextureCube`.
    Cube,
    /// `Buffer<T>`.
    Buffer,
    /// `SubpassInput`, with its input attachment index.
    Subpass(u32),
}

/// What `#pragma shader_build` lines say about a resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotations {
    /// The buffer is bound with a dynamic offset.
    pub dynamic_offset: bool,
    /// The number of slots that layouts give an unbounded array, unless Rust code chooses another.
    pub capacity: Option<u32>,
    /// The texture is never filtered, or the sampler never filters.
    pub unfilterable: bool,
    /// Uses to assume beyond those that the package's shaders make.
    pub usage: Usage,
}

/// How a resource is used. wgpu's layouts depend on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Usage {
    /// The stages that use it, sorted.
    pub stages: Vec<Stage>,
    /// A storage image is read.
    pub read: bool,
    /// It is written.
    pub written: bool,
    /// It is the target of an atomic operation.
    pub atomic: bool,
    /// A texture is sampled or gathered with a plain sampler.
    pub sampled: bool,
    /// A texture is sampled with a comparison, which makes it a depth texture.
    pub compared: bool,
    /// An array is indexed by a value that may differ between invocations.
    pub non_uniform: bool,
}

impl Usage {
    /// Adds the uses of `other`.
    pub fn merge(&mut self, other: &Usage) {
        self.stages.extend(&other.stages);
        sort::ascending(&mut self.stages);
        self.stages.dedup();
        self.read |= other.read;
        self.written |= other.written;
        self.atomic |= other.atomic;
        self.sampled |= other.sampled;
        self.compared |= other.compared;
        self.non_uniform |= other.non_uniform;
    }
}
