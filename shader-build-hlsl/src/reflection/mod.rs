//! From the typed tree and the numbered descriptors to the reflection model and Slang's keys.

mod annotations;
mod data;
mod descriptors;
mod slang_globals;
mod slang_varyings;
mod source_text;

pub use annotations::PERMUTATION_VERBS;
use shader_build_reflect::layout::Packing;
use shader_build_reflect::{self as model, Reflection, slang};

use crate::bindings::{Bindings, Context, Registers};
use crate::diagnostics::{Diagnostics, Message};
use crate::driver::Reflected;
use crate::emit::Emitted;
use crate::hash::HashMap;
use crate::hir::{Modifiers, Program};
use crate::ir;
use crate::lower::Entry;
use crate::options::{BufferLayout, Options};
use crate::preprocess::Unit;
use crate::resources::{DescriptorKind, Resources};
use crate::source::{Interner, SourceMap, Symbol};
use crate::types::layout::Layouts;
use crate::types::{Object, ObjectKind, TypeId};
use descriptors::Listed;
use source_text::SourceText;

/// What compiling one entry point found out.
pub struct EntryFacts<'a> {
    pub entry: &'a Entry,
    pub lowered: &'a ir::EntryPoint,
    /// The Vulkan flavour.
    pub emitted: &'a Emitted,
    pub wgpu_refusal: Option<&'a Message>,
}

struct Reflector<'a> {
    program: &'a Program,
    names: &'a Interner,
    map: &'a SourceMap,
    options: &'a Options,
    resources: &'a Resources,
    bindings: &'a Bindings,
    registers: &'a Registers,
    text: SourceText<'a>,
    /// Those of the constant form and of the structured form.
    packings: [Packing; 2],
    layouts: Layouts,
    known_values: crate::check::KnownValues,
    model: Reflection,
    automatic: Vec<bool>,
    struct_indices: HashMap<TypeId, usize>,
    /// By enum. One without a name has no index.
    enum_indices: Vec<Option<usize>>,
    function_names: std::collections::HashSet<Symbol>,
    /// How many types Slang's keys describe so far.
    slang_parts: u32,
}

pub fn reflect(
    context: Context<'_>,
    (bindings, registers): (&Bindings, &Registers),
    unit: &Unit,
    options: &Options,
    entries: &[EntryFacts<'_>],
    diagnostics: &mut Diagnostics,
) -> Reflected {
    let Context { program, names, resources, .. } = context;
    let packing =
        |kind| DescriptorKind::Object(Object { kind, element: TypeId::VOID, count: 0 }).packing(options.codegen.layout);
    let source = unit.map.files().next().map(|(path, _)| path.display().to_string()).unwrap_or_default();
    let mut reflector = Reflector {
        program,
        names,
        map: &unit.map,
        options,
        resources,
        bindings,
        registers,
        text: SourceText::new(&unit.map),
        packings: [packing(ObjectKind::ConstantBuffer), packing(ObjectKind::Append)],
        layouts: Layouts::default(),
        known_values: Default::default(),
        model: Reflection { source, ..Reflection::default() },
        automatic: Vec::new(),
        struct_indices: HashMap::default(),
        enum_indices: Vec::new(),
        function_names: program.functions.iter().map(|function| function.declaration.name).collect(),
        slang_parts: 0,
    };
    reflector.reflect_data();
    let listed = reflector.reflect_descriptors();
    let mut slang = slang::Program { parameters: reflector.slang_parameters(), entry_points: Vec::new() };
    for facts in entries {
        let entry_point = reflector.entry_point(facts, &listed);
        reflector.model.entry_points.push(entry_point);
        slang.entry_points.push(reflector.slang_entry_point(facts.entry, facts.lowered.thread_group_size));
    }
    annotations::annotate(&mut reflector.model, &unit.pragmas, diagnostics);
    Reflected { model: reflector.model, slang, automatic: reflector.automatic }
}

impl Reflector<'_> {
    fn entry_point(&mut self, facts: &EntryFacts<'_>, listed: &[Listed]) -> model::EntryPoint {
        let EntryFacts { entry, lowered, emitted, wgpu_refusal } = *facts;
        let (span, codegen) = (self.program[entry.function].declaration.span, &self.options.codegen);
        let mut entry_point = model::EntryPoint {
            doc: self.text.doc(span),
            position: self.text.position(span),
            thread_group_size: lowered.thread_group_size,
            inputs: lowered.inputs.iter().filter_map(|variable| self.stage_variable(variable)).collect(),
            outputs: lowered.outputs.iter().filter_map(|variable| self.stage_variable(variable)).collect(),
            requirements: model::Requirements {
                spirv_version: [emitted.version.0.into(), emitted.version.1.into()],
                capabilities: emitted.capabilities.iter().map(|capability| format!("{capability:?}")).collect(),
                extensions: emitted.extensions.clone(),
                group_shared_size: lowered.group_shared_size,
                scalar_block_layout: !codegen.portable_layout
                    && matches!(codegen.layout, BufferLayout::Direct3D | BufferLayout::Scalar),
                bounds_checked: codegen.bounds_checks,
            },
            wgpu_refusal: wgpu_refusal.map(|message| {
                let mut refusal = model::Refusal { message: message.text.clone(), ..model::Refusal::default() };
                if let Some(at) = message.location.clone() {
                    refusal.position = model::Position { file: at.file, line: at.line, column: at.column };
                    refusal.line = at.source_line;
                }
                refusal
            }),
            ..model::EntryPoint::new(lowered.name.clone(), entry.stage)
        };
        for (id, usage) in &lowered.uses {
            match listed[id.0 as usize] {
                Listed::Descriptor(descriptor) => {
                    entry_point.uses.push(model::Use { descriptor, usage: usage.clone() })
                }
                Listed::PushConstants(index) => entry_point.push_constants = Some(index),
                Listed::Nothing => {}
            }
        }
        entry_point
    }

    fn stage_variable(&mut self, variable: &ir::StageVariable) -> Option<model::StageVariable> {
        let (name, ty) = (self.names.text(variable.name).to_owned(), self.plain_type(variable.ty, Modifiers::NONE)?);
        let group = variable.group.map(|group| self.struct_index(group));
        Some(model::StageVariable {
            doc: self.text.doc(variable.span),
            group: group.map(|index| self.model.structs[index].name.clone()),
            blend_index: variable.blend_index,
            ..model::StageVariable::new(
                name,
                variable.semantic.to_string(),
                variable.semantic_index,
                variable.location,
                ty,
            )
        })
    }
}
