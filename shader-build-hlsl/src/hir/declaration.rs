//! What the source says about a variable, field, parameter or function besides its type.

use shader_build_reflect::Stage;

use super::{ExprId, FunctionId};
use crate::source::{Interner, Span, Symbol};
use crate::types::TypeId;

#[derive(Clone)]
pub struct Declaration {
    pub name: Symbol,
    /// The span of the name.
    pub span: Span,
    pub ty: TypeId,
    pub modifiers: Modifiers,
    pub semantic: Option<Semantic>,
    pub attributes: Vec<Attribute>,
}

impl Declaration {
    /// What `pick` makes of the first attribute that it accepts.
    pub fn find<T>(&self, pick: impl Fn(&AttributeKind) -> Option<T>) -> Option<T> {
        self.attributes.iter().find_map(|attribute| pick(&attribute.kind))
    }

    pub fn has(&self, kind: &AttributeKind) -> bool {
        self.attributes.iter().any(|attribute| attribute.kind == *kind)
    }
}

/// A semantic as written, such as `TEXCOORD3`.
#[derive(Clone, Copy)]
pub struct Semantic {
    pub text: Symbol,
    pub span: Span,
}

impl Semantic {
    /// The name in capitals, and the index.
    pub fn parts(self, names: &Interner) -> (String, u32) {
        let text = names.text(self.text);
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        (name.to_ascii_uppercase(), text[name.len()..].parse().unwrap_or(0))
    }
}

/// A set of keywords, including those that reach a declaration through a typedef or a template argument.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(pub u32);

impl Modifiers {
    pub const NONE: Self = Self(0);
    pub const CONST: Self = Self(1);
    /// Set on every parameter that is not plain `out`; `inout` is `IN` with `OUT`.
    pub const IN: Self = Self(1 << 1);
    pub const OUT: Self = Self(1 << 2);
    /// The receiver of a method, passed by reference.
    pub const THIS: Self = Self(1 << 3);
    pub const UNIFORM: Self = Self(1 << 4);
    pub const PRECISE: Self = Self(1 << 5);
    /// The order in force, from a keyword, `#pragma pack_matrix` or `-Zpr`; for a buffer, that of its element.
    pub const ROW_MAJOR: Self = Self(1 << 6);
    /// On a texture, its element's.
    pub const UNORM: Self = Self(1 << 7);
    pub const SNORM: Self = Self(1 << 8);
    pub const GLOBALLY_COHERENT: Self = Self(1 << 9);
    pub const NO_INTERPOLATION: Self = Self(1 << 10);
    pub const NO_PERSPECTIVE: Self = Self(1 << 11);
    pub const CENTROID: Self = Self(1 << 12);
    pub const SAMPLE: Self = Self(1 << 13);
    pub const LINEAR: Self = Self(1 << 14);
    pub const VERTICES: Self = Self(1 << 15);
    pub const INDICES: Self = Self(1 << 16);
    pub const PRIMITIVES: Self = Self(1 << 17);
    pub const PAYLOAD: Self = Self(1 << 18);
    pub const EXPORT: Self = Self(1 << 19);
    /// A `groupshared` or `vk::ext_reference` parameter: its argument is an `Argument::Reference`.
    pub const REFERENCE: Self = Self(1 << 20);
    /// A `vk::ext_literal` parameter: its argument is an `ExprKind::Constant`.
    pub const LITERAL: Self = Self(1 << 21);
    /// The effects framework's `shared`, which only reflection shows.
    pub const SHARED: Self = Self(1 << 30);

    /// Whether any of `other` is in the set.
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone)]
pub struct Attribute {
    pub kind: AttributeKind,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RegisterClass {
    B,
    T,
    U,
    S,
}

/// The primitive that a geometry shader reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Primitive {
    Point,
    Line,
    Triangle,
    LineAdjacent,
    TriangleAdjacent,
}

/// An attribute, with its arguments evaluated. The checker decides where each may stand; a `Symbol` is a string's
/// text, whose meaning is checked by whoever reads it.
#[derive(Clone, PartialEq)]
pub enum AttributeKind {
    /// `register(t3, space1)`; `register(space1)` has no slot.
    Register {
        slot: Option<(RegisterClass, u32)>,
        space: Option<u32>,
    },
    /// `register(c3)` on a loose global.
    ConstantRegister(u32),
    /// `packoffset`, in bytes.
    PackOffset(u32),
    /// The initializer of a loose global or of a `cbuffer` member.
    Default(ExprId),
    Binding {
        binding: u32,
        set: Option<u32>,
    },
    CounterBinding(u32),
    /// `vk::offset`.
    Offset(u32),
    PushConstant,
    /// `vk::shader_record_ext` or `vk::shader_record_nv`.
    ShaderRecord,
    InputAttachmentIndex(u32),
    ImageFormat(spirv::ImageFormat),
    CombinedImageSampler,

    Location(u32),
    /// `vk::index`, for dual-source blending.
    Index(u32),
    /// `vk::builtin("PointSize")`.
    BuiltIn(Symbol),
    /// `point`, `triangle` and so on before a parameter.
    Primitive(Primitive),

    Shader(Stage),
    NumThreads([u32; 3]),
    MaxVertexCount(u32),
    Instance(u32),
    Domain(Symbol),
    Partitioning(Symbol),
    OutputTopology(Symbol),
    OutputControlPoints(u32),
    PatchConstantFunction(FunctionId),
    EarlyDepthStencil,
    WaveOpsIncludeHelperLanes,
    /// `vk::spvexecutionmode`, and what stands for one mode without operands: `vk::post_depth_coverage`,
    /// `vk::early_and_late_tests`, `vk::depth_unchanged` and the `vk::stencil_ref_*` attributes.
    ExecutionMode(u32),

    /// `vk::ext_instruction(opcode, "set")`.
    Instruction {
        opcode: u32,
        set: Option<Symbol>,
    },
    Capability(u32),
    Extension(Symbol),
    /// `vk::ext_decorate`: the decoration, then its literal words.
    Decorate(Vec<u32>),
    /// `vk::ext_decorate_id`.
    DecorateId(u32, Vec<ExprId>),
    /// `vk::ext_decorate_string`.
    DecorateString(u32, Vec<Symbol>),
    StorageClass(u32),
    BuiltInInput(u32),
    BuiltInOutput(u32),
}
