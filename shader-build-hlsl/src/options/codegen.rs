//! Options that lowering and emission read.

/// What the module looks like.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CodeGenOptions {
    /// `-fspv-target-env`. `None` is the oldest environment that can run the shader, from Vulkan 1.1 on.
    pub target_env: Option<TargetEnv>,
    /// `-fspv-extension`.
    pub extensions: Extensions,
    /// Where the members of buffers lie.
    pub layout: BufferLayout,
    /// Whether a member that breaks Vulkan's standard block layout is declared as scalars or 16-byte rows, so that the
    /// module needs no `scalarBlockLayout`. The wgpu flavour does this regardless.
    pub portable_layout: bool,
    /// `-fspv-use-legacy-buffer-matrix-order`: matrices in raw buffers are row major.
    pub legacy_raw_matrix_order: bool,
    /// `-fvk-stage-io-order`.
    pub stage_io_order: StageIoOrder,
    /// `-fvk-invert-y`: the last stage before the rasterizer negates `SV_Position.y`. Not in the wgpu flavour.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`: a pixel shader's `SV_Position.w` is Direct3D's, the reciprocal of Vulkan's.
    pub dx_position_w: bool,
    /// `-fvk-support-nonzero-base-vertex`: `SV_VertexID` leaves out the draw's base. Not in the wgpu flavour.
    pub subtract_base_vertex: bool,
    /// `-fvk-support-nonzero-base-instance`: `SV_InstanceID` leaves out the draw's base. Not in the wgpu flavour.
    pub subtract_base_instance: bool,
    /// Whether a storage image or texel buffer without `vk::image_format` gets the format that its element type
    /// implies, and not `Unknown` (`-fspv-use-unknown-image-format`). The wgpu flavour always has a format.
    pub guess_image_formats: bool,
    /// Whether an index out of range reads zero and writes nothing.
    pub bounds_checks: bool,
    /// `false` is `-Od`.
    pub optimize: bool,
    /// Whether the IR is verified after each step. This finds faults of the compiler, not of the shader.
    pub verify: bool,
    /// `-Zi` and `-fspv-debug`.
    pub debug: DebugInfo,
    /// `-fspv-reflect`: semantics and HLSL types are recorded with the `SPV_GOOGLE_*` extensions.
    pub reflect_decorations: bool,
    /// `-fspv-preserve-bindings`: unused resources stay in the module.
    pub preserve_bindings: bool,
    /// `-fspv-preserve-interface`: unused stage inputs and outputs stay in the module.
    pub preserve_interface: bool,
    /// `-fspv-entrypoint-name`: the entry point's name in the module, if not the function's.
    pub entry_point_name: Option<String>,
    /// `-fspv-enable-maximal-reconvergence`.
    pub maximal_reconvergence: bool,
    /// `-fspv-use-vulkan-memory-model`.
    pub vulkan_memory_model: bool,
    /// `-ffinite-math-only`: `min`, `max` and `clamp` need not handle NaN.
    pub finite_math_only: bool,
    /// `-Gis`: all arithmetic is `precise`.
    pub ieee_strict: bool,
    /// `-denorm`.
    pub denormals: Denormals,
}

impl Default for CodeGenOptions {
    fn default() -> CodeGenOptions {
        CodeGenOptions {
            target_env: None,
            extensions: Extensions::Default,
            layout: BufferLayout::Direct3D,
            portable_layout: true,
            legacy_raw_matrix_order: false,
            stage_io_order: StageIoOrder::Declaration,
            invert_y: false,
            dx_position_w: true,
            subtract_base_vertex: false,
            subtract_base_instance: false,
            guess_image_formats: false,
            bounds_checks: false,
            optimize: true,
            verify: false,
            debug: DebugInfo::default(),
            reflect_decorations: false,
            preserve_bindings: false,
            preserve_interface: false,
            entry_point_name: None,
            maximal_reconvergence: false,
            vulkan_memory_model: false,
            finite_math_only: false,
            ieee_strict: false,
            denormals: Denormals::Any,
        }
    }
}

impl CodeGenOptions {
    /// DXC's defaults.
    pub fn dxc() -> CodeGenOptions {
        CodeGenOptions {
            target_env: Some(TargetEnv::Vulkan1_0),
            layout: BufferLayout::Vulkan,
            portable_layout: false,
            dx_position_w: false,
            guess_image_formats: true,
            ..CodeGenOptions::default()
        }
    }
}

/// One of the two spellings of a module. They have the same sets, bindings and offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavor {
    /// For Vulkan drivers.
    Vulkan,
    /// For wgpu, which reads it through naga.
    Wgpu,
}

/// The client API and SPIR-V version that a module is for, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the variants are DXC's names")]
pub enum TargetEnv {
    Vulkan1_0,
    Vulkan1_1,
    Vulkan1_1Spirv1_4,
    Vulkan1_2,
    Vulkan1_3,
    Vulkan1_4,
    Universal1_5,
}

impl TargetEnv {
    /// Every environment with the name that `-fspv-target-env` gives it.
    pub const NAMED: [(&str, TargetEnv); 7] = [
        ("vulkan1.0", TargetEnv::Vulkan1_0),
        ("vulkan1.1", TargetEnv::Vulkan1_1),
        ("vulkan1.1spirv1.4", TargetEnv::Vulkan1_1Spirv1_4),
        ("vulkan1.2", TargetEnv::Vulkan1_2),
        ("vulkan1.3", TargetEnv::Vulkan1_3),
        ("vulkan1.4", TargetEnv::Vulkan1_4),
        ("universal1.5", TargetEnv::Universal1_5),
    ];

    /// The major and minor SPIR-V version of modules for this environment.
    pub fn spirv_version(self) -> (u8, u8) {
        match self {
            TargetEnv::Vulkan1_0 => (1, 0),
            TargetEnv::Vulkan1_1 => (1, 3),
            TargetEnv::Vulkan1_1Spirv1_4 => (1, 4),
            TargetEnv::Vulkan1_2 | TargetEnv::Universal1_5 => (1, 5),
            TargetEnv::Vulkan1_3 | TargetEnv::Vulkan1_4 => (1, 6),
        }
    }
}

/// The SPIR-V extensions that a module may use.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Extensions {
    /// Whichever the shader needs.
    Default,
    /// Only these. `KHR` stands for every `SPV_KHR_*`.
    Only(Vec<String>),
}

impl Extensions {
    /// Whether the extension called `name` may be used.
    pub fn allows(&self, name: &str) -> bool {
        match self {
            Extensions::Default => true,
            Extensions::Only(names) => {
                names.iter().any(|known| known == name || known == "KHR" && name.starts_with("SPV_KHR_"))
            }
        }
    }
}

/// A family of packing rules, with one rule for each kind of buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferLayout {
    /// Direct3D's packing (`-fvk-use-dx-layout`).
    Direct3D,
    /// DXC's default: std140 and std430, with vectors aligned as their scalars where Vulkan allows it.
    Vulkan,
    /// Strict std140 and std430 (`-fvk-use-gl-layout`).
    OpenGl,
    /// Everything aligned as its scalars (`-fvk-use-scalar-layout`).
    Scalar,
}

/// The order in which stage inputs and outputs get their locations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StageIoOrder {
    /// As declared.
    Declaration,
    /// Sorted by semantic.
    Alphabetical,
}

/// What a debugger finds in the module besides names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DebugInfo {
    /// The names of the source files.
    pub files: bool,
    /// Their text.
    pub source: bool,
    /// The source line of each instruction.
    pub lines: bool,
    /// Whether this is written as `NonSemantic.Shader.DebugInfo.100`, for stepping in a debugger (`-fspv-debug=vulkan`).
    pub non_semantic: bool,
}

impl DebugInfo {
    /// What `-Zi` asks for.
    pub const FULL: DebugInfo = DebugInfo { files: true, source: true, lines: true, non_semantic: false };
}

/// What 32-bit float arithmetic does with denormal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Denormals {
    /// The device decides.
    Any,
    /// They are kept.
    Preserve,
    /// They become zero.
    FlushToZero,
}
