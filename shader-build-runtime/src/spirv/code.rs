//! The opcodes and enumerants that the edits need, from the SPIR-V specification.
#![cfg_attr(not(feature = "wgpu"), expect(dead_code))]

pub const ENTRY_POINT: u32 = 15;
pub const EXECUTION_MODE: u32 = 16;
pub const CAPABILITY: u32 = 17;
pub const TYPE_IMAGE: u32 = 25;
pub const TYPE_SAMPLED_IMAGE: u32 = 27;
pub const TYPE_ARRAY: u32 = 28;
pub const TYPE_RUNTIME_ARRAY: u32 = 29;
pub const TYPE_POINTER: u32 = 32;
pub const CONSTANT: u32 = 43;
pub const SPEC_CONSTANT_TRUE: u32 = 48;
pub const SPEC_CONSTANT_FALSE: u32 = 49;
pub const SPEC_CONSTANT: u32 = 50;
pub const SPEC_CONSTANT_COMPOSITE: u32 = 51;
pub const FUNCTION: u32 = 54;
pub const VARIABLE: u32 = 59;
pub const DECORATE: u32 = 71;
pub const EXECUTION_MODE_ID: u32 = 331;
/// `OpLoad`, `OpAccessChain`, `OpInBoundsAccessChain`, `OpCopyObject`, `OpSampledImage` and `OpImage`.
pub const DERIVING: [u32; 6] = [61, 65, 66, 83, 86, 100];

// Storage classes.
pub const INPUT: u32 = 1;
pub const OUTPUT: u32 = 3;

// Decorations.
pub const SPEC_ID: u32 = 1;
pub const BUILT_IN: u32 = 11;
pub const NON_WRITABLE: u32 = 24;
pub const LOCATION: u32 = 30;
pub const BINDING: u32 = 33;
pub const DESCRIPTOR_SET: u32 = 34;
/// `NoPerspective`, `Flat`, `Centroid` and `Sample`.
pub const INTERPOLATION: [u32; 4] = [13, 14, 16, 17];

// A built-in, and two execution modes.
pub const WORKGROUP_SIZE: u32 = 25;
pub const LOCAL_SIZE: u32 = 17;
pub const LOCAL_SIZE_ID: u32 = 38;

pub mod capability {
    pub const GEOMETRY: u32 = 2;
    pub const FLOAT16: u32 = 9;
    pub const FLOAT64: u32 = 10;
    pub const INT64: u32 = 11;
    pub const INT64_ATOMICS: u32 = 12;
    pub const INT16: u32 = 22;
    pub const CLIP_DISTANCE: u32 = 32;
    /// `GroupNonUniform`, and `GroupNonUniformQuad`.
    pub const FIRST_WAVE: u32 = 61;
    pub const LAST_WAVE: u32 = 68;
    pub const MULTI_VIEW: u32 = 4439;
    pub const FRAGMENT_BARYCENTRIC: u32 = 5284;
    pub const ATOMIC_FLOAT32_ADD: u32 = 6033;
}
