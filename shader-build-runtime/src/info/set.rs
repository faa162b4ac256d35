//! The table of a descriptor set.

use super::Stage;
use crate::Error;

/// A descriptor set, which wgpu calls a bind group.
#[derive(Debug)]
pub struct SetInfo {
    /// Its number.
    pub set: u32,
    /// A fingerprint of its names, layouts and bindings.
    pub fingerprint: u64,
    /// A fingerprint of those and of its use, on which wgpu's layouts depend.
    pub use_fingerprint: u64,
    /// One for each field of its struct, in the same order, which is that of their binding numbers.
    pub bindings: &'static [BindingInfo],
}

/// A resource, or an array of them.
#[derive(Clone, Copy, Debug)]
pub struct BindingInfo {
    /// Its HLSL name.
    pub name: &'static str,
    /// The file, line and column of its declaration.
    pub position: &'static str,
    /// The text of that line.
    pub line: &'static str,
    /// Its binding number.
    pub binding: u32,
    /// What it binds.
    pub kind: Kind,
    /// How many.
    pub count: Count,
    /// The class, first number and space of its Direct3D register.
    pub register: Option<(char, u32, u32)>,
    /// A fingerprint of its type and count.
    pub fingerprint: u64,
    /// How the package's shaders use it.
    pub usage: Usage,
}

impl BindingInfo {
    #[cold]
    #[cfg_attr(not(any(feature = "ash", feature = "wgpu")), expect(dead_code))]
    pub(crate) fn error(&self, problem: impl ToString) -> Error {
        Error::Binding { resource: self.name, declared_at: self.position, problem: problem.to_string() }
    }

    /// Whether it is bound with a dynamic offset.
    pub const fn is_dynamic(&self) -> bool {
        matches!(self.kind, Kind::Uniform { dynamic: true, .. } | Kind::Storage { dynamic: true, .. })
    }

    /// Whether it holds several resources.
    pub const fn is_array(&self) -> bool {
        !matches!(self.count, Count::One)
    }

    /// Whether wgpu refuses it in a group that has an array.
    pub const fn excludes_arrays(&self) -> bool {
        matches!(self.kind, Kind::Uniform { .. }) || self.is_dynamic()
    }

    /// Whether both claim one binding number or one register, and are not the same declaration.
    pub const fn overlaps(&self, other: &BindingInfo) -> bool {
        if self.binding == other.binding {
            return self.fingerprint != other.fingerprint;
        }
        match (self.register, other.register) {
            (Some((class, first, space)), Some((other_class, other_first, other_space))) => {
                let (lower, gap) =
                    if first < other_first { (self, other_first - first) } else { (other, first - other_first) };
                let reaches = match lower.count {
                    Count::One => false,
                    Count::Fixed(length) => gap < length,
                    Count::Unbounded(_) => true,
                };
                class == other_class && space == other_space && reaches
            }
            _ => false,
        }
    }
}

/// How many resources a binding holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// It is not an array.
    One,
    /// An array of this length.
    Fixed(u32),
    /// An unbounded array, with the capacity that a pragma gives it.
    Unbounded(Option<u32>),
}

/// What a binding binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A constant buffer.
    Uniform {
        /// The bytes that the shader reads.
        size: u32,
        /// Whether it has a dynamic offset.
        dynamic: bool,
    },
    /// A structured or raw buffer, or a counter.
    Storage {
        /// The least bytes that it can have.
        size: u32,
        /// Whether it has a dynamic offset.
        dynamic: bool,
        /// Whether the shader may write it.
        writable: bool,
    },
    /// A texture that is only read.
    Texture {
        /// Its shape.
        shape: Shape,
        /// The type of its components.
        sample: Sample,
        /// Whether a pragma says that it is never filtered.
        unfilterable: bool,
    },
    /// A texture that may be written. Formats are spelt as in `[[vk::image_format]]`.
    StorageTexture {
        /// Its shape.
        shape: Shape,
        /// The format that the Vulkan flavour declares.
        format: Option<&'static str>,
        /// The format that the wgpu flavour declares.
        wgpu_format: Option<&'static str>,
    },
    /// `Buffer<T>` or `RWBuffer<T>`.
    TexelBuffer {
        /// Whether it is the latter.
        writable: bool,
    },
    /// A subpass input.
    InputAttachment,
    /// A texture with its sampler.
    Combined,
    /// A sampler.
    Sampler {
        /// Whether it compares.
        comparison: bool,
        /// Whether a pragma says that it never filters.
        unfilterable: bool,
    },
    /// An acceleration structure.
    AccelerationStructure,
    /// `ResourceDescriptorHeap`, whose slots take any buffer or texture.
    Heap,
}

/// The shape of a texture; see [`dim`](crate::dim).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants follow HLSL's texture types")]
pub enum Shape {
    D1,
    D1Array,
    D2,
    D2Array,
    D2Multisampled,
    D2MultisampledArray,
    D3,
    Cube,
    CubeArray,
    Subpass,
    SubpassMultisampled,
}

/// The type of a texture's components.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    /// Floats, which normalized and depth formats also give.
    Float,
    /// Signed integers.
    Sint,
    /// Unsigned integers.
    Uint,
}

/// How a resource is used: a bit for each [`Stage`], then the flags below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage(pub u32);

impl Usage {
    /// Any stage.
    pub const USED: Usage = Usage(0xffff);
    /// A storage texture is read.
    pub const READ: Usage = Usage(1 << 16);
    /// It is written.
    pub const WRITTEN: Usage = Usage(1 << 17);
    /// It is the target of an atomic operation.
    pub const ATOMIC: Usage = Usage(1 << 18);
    /// A texture is sampled with a plain sampler.
    pub const SAMPLED: Usage = Usage(1 << 19);
    /// A texture is sampled with a comparison.
    pub const COMPARED: Usage = Usage(1 << 20);
    /// An array's index may differ between invocations.
    pub const NON_UNIFORM: Usage = Usage(1 << 21);

    /// Use by `stage`.
    pub const fn by(stage: Stage) -> Usage {
        Usage(1 << stage as u32)
    }

    /// Whether any use in `other` is made.
    pub const fn has(self, other: Usage) -> bool {
        self.0 & other.0 != 0
    }
}
