//! The signatures of the phases that are still being written. Each reports an error.
#![allow(dead_code)]

pub mod ir {
    use shader_build_reflect::{Stage, Usage};

    use crate::resources::DescriptorId;
    use crate::source::{Span, Symbol};
    use crate::types::TypeId;

    #[derive(Default)]
    pub struct Module {
        pub entry_points: Vec<EntryPoint>,
    }

    pub struct EntryPoint {
        pub name: String,
        pub stage: Stage,
        pub thread_group_size: Option<[u32; 3]>,
        pub inputs: Vec<StageVariable>,
        pub outputs: Vec<StageVariable>,
        pub uses: Vec<(DescriptorId, Usage)>,
        pub group_shared_size: u32,
    }

    pub struct StageVariable {
        pub name: Symbol,
        pub span: Span,
        pub group: Option<TypeId>,
        pub semantic: String,
        pub semantic_index: u32,
        pub location: Option<u32>,
        pub blend_index: u32,
        pub ty: TypeId,
    }

    pub fn print(_: &Module) -> String {
        String::new()
    }
}

pub mod lower {
    use crate::diagnostics::Diagnostics;
    use crate::options::{CodeGenOptions, Flavor};

    pub struct Entry {
        pub function: crate::hir::FunctionId,
        pub stage: shader_build_reflect::Stage,
    }

    pub fn lower(
        _: &crate::hir::Program,
        _: &crate::source::Interner,
        _: &CodeGenOptions,
        _: Flavor,
        _: &[Entry],
        _: &mut crate::resources::Resources,
        diagnostics: &mut Diagnostics,
    ) -> crate::ir::Module {
        diagnostics.error(Default::default(), "lowering is not written yet");
        Default::default()
    }
}

pub mod emit {
    use crate::options::{BindingPoint, CodeGenOptions};

    #[derive(Default)]
    pub struct Emitted {
        pub words: Vec<u32>,
        pub version: (u8, u8),
        pub capabilities: Vec<spirv::Capability>,
        pub extensions: Vec<String>,
    }

    pub fn emit(
        _: &crate::ir::Module,
        _: &[Option<BindingPoint>],
        _: &CodeGenOptions,
        _: &crate::source::SourceMap,
        _: &mut crate::diagnostics::Diagnostics,
    ) -> Emitted {
        Emitted::default()
    }
}
