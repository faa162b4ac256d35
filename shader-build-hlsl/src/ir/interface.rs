//! What a module shows to the outside: variables, entry points and what they need of a device.

use shader_build_reflect::{Stage, Usage};
use spirv::{BuiltIn, Capability, StorageClass};

use super::{RegionId, Text, Ty, Value};
use crate::resources::DescriptorId;
use crate::source::{Span, Symbol};
use crate::types::TypeId;

/// A variable, or a specialization constant.
#[derive(Clone)]
pub struct Variable {
    pub value: Value,
    pub name: Text,
    pub class: StorageClass,
    /// The type of its contents.
    pub ty: Ty,
    pub initializer: Option<Value>,
    pub descriptor: Option<DescriptorId>,
    pub built_in: Option<BuiltIn>,
    pub decorations: Vec<Decoration>,
    /// Whether it stays in the module even if no code uses it.
    pub kept: bool,
}

impl Variable {
    pub fn decorate(&mut self, decoration: spirv::Decoration, operands: &[u32]) {
        self.decorations.push(Decoration::Words(decoration as u32, operands.to_vec()));
    }

    pub fn has(&self, decoration: spirv::Decoration) -> bool {
        self.decorations.iter().any(|it| matches!(it, Decoration::Words(kind, _) if *kind == decoration as u32))
    }
}

#[derive(Clone)]
pub enum Decoration {
    Words(u32, Vec<u32>),
    Values(u32, Vec<Value>),
    Strings(u32, Vec<Text>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Capability(Capability),
    /// A capability or an extension that inline SPIR-V names. Nothing more is inferred from it.
    RawCapability(u32),
    Extension(Text),
    /// An extension that no capability implies.
    KnownExtension(&'static str),
}

#[derive(Clone)]
pub struct EntryPoint {
    pub name: String,
    pub span: Span,
    pub stage: Stage,
    pub body: RegionId,
    /// Execution modes with their literal operands.
    pub modes: Vec<(u32, Vec<u32>)>,
    /// Execution modes whose operands are constants.
    pub id_modes: Vec<(u32, Vec<Value>)>,
    pub thread_group_size: Option<[u32; 3]>,
    pub inputs: Vec<StageVariable>,
    pub outputs: Vec<StageVariable>,
    /// Indices of the variables that it uses or declares. The passes leave only those that remain.
    pub variables: Vec<usize>,
    pub uses: Vec<(DescriptorId, Usage)>,
    pub group_shared_size: u32,
}

impl EntryPoint {
    pub fn add_mode(&mut self, mode: u32, operands: &[u32]) {
        if !self.modes.iter().any(|known| known.0 == mode && known.1 == operands) {
            self.modes.push((mode, operands.to_vec()));
        }
    }
}

/// An input or output as the source declares it.
#[derive(Clone)]
pub struct StageVariable {
    pub name: Symbol,
    pub span: Span,
    /// The struct parameter that holds it.
    pub group: Option<TypeId>,
    /// In capitals, without the index.
    pub semantic: std::rc::Rc<str>,
    pub semantic_index: u32,
    pub location: Option<u32>,
    pub blend_index: u32,
    pub ty: TypeId,
}
