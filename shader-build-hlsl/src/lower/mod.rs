//! The typed tree to IR, in one walk that inlines calls, splits structs, folds constants and builds SSA.
//!
//! Each variable maps to what it holds now (`values::Held`). A resource is only ever held, never computed or stored,
//! so the module is legal by construction and no pass has to repair it.

mod calls;
mod effects;
mod expressions;
mod fields;
mod flow;
mod inline_spirv;
mod invocations;
pub mod memory;
mod places;
mod stage;
mod values;
mod variables;

pub use effects::Effects;
pub use invocations::Invocation;
pub use places::PlaceKind;
pub use values::Held;

use shader_build_reflect::Stage;

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::hash::HashMap;
use crate::hir::{FunctionId, Program};
use crate::ir::{self, Builder, Terminator, Ty, Value};
use crate::options::{CodeGenOptions, Flavor};
use crate::passes;
use crate::resources::Resources;
use crate::source::{Interner, Span};

/// The most statements and expressions in one module, once calls are inlined and loops unrolled.
const STEP_LIMIT: u32 = 3_000_000;
/// The most instructions before dead ones are removed. SPIR-V allows 2^22 ids.
const INSTRUCTION_LIMIT: usize = 3_000_000;
/// The most fields, over all the values that structs take. Assigning to a field makes a new value.
const PART_LIMIT: usize = 24_000_000;
/// How deeply statements, expressions and the calls in them may nest.
const DEPTH_LIMIT: u32 = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub function: FunctionId,
    pub stage: Stage,
}

/// Lowers the entry points of one module. For the wgpu flavour, an error may mean that wgpu cannot run it.
pub fn lower(
    program: &Program,
    names: &Interner,
    options: &CodeGenOptions,
    flavor: Flavor,
    entries: &[Entry],
    resources: &mut Resources,
    diagnostics: &mut Diagnostics,
) -> ir::Module {
    let errors = diagnostics.error_count();
    let effects = Effects::of(program, names, entries, diagnostics);
    let mut unrolling = flow::Unrolling::Sparing;
    let (mut late_resources, mut spent) = (flow::LateResources::default(), 0);
    loop {
        let (mark, known_resources) = (diagnostics.mark(), late_resources.len());
        let mut builder = Builder::new(flavor == Flavor::Wgpu);
        builder.relaxed_floats = !program.has_precise && !options.ieee_strict;
        builder.finite_math = options.finite_math_only;
        if diagnostics.error_count() > errors {
            return builder.module;
        }
        let mut lowerer = Lowerer {
            program,
            names,
            options,
            effects: &effects,
            resources,
            diagnostics,
            late_resources: &mut late_resources,
            builder,
            variables: Default::default(),
            flow: Default::default(),
            memory: Default::default(),
            interface: Default::default(),
            parts: Default::default(),
            places: Vec::new(),
            conflicts: Vec::new(),
            value_types: Vec::new(),
            spills: HashMap::default(),
            long_tables: Vec::new(),
            precise: Vec::new(),
            reported: Vec::new(),
            warned: Vec::new(),
            unrolling,
            steps: spent,
            depth: 0,
        };
        for &entry in entries {
            lowerer.entry_point(entry);
        }
        lowerer.declare_unused_resources();
        let Lowerer { builder: Builder { mut module, .. }, precise, unrolling: outcome, steps, .. } = lowerer;
        if late_resources.len() > known_resources && steps < STEP_LIMIT {
            // The walks share one budget, so that a chain of such variables cannot multiply it.
            spent = steps;
            diagnostics.rewind(mark);
            continue;
        }
        if diagnostics.error_count() == errors {
            passes::run(&mut module, precise, options, diagnostics);
        }
        // The type of an image may depend on how it is used, which only the finished code can tell.
        let is_retyped = resources.adopt_usage(&module, options.guess_image_formats);
        if outcome == flow::Unrolling::Spared && diagnostics.error_count() > errors {
            unrolling = flow::Unrolling::Always;
        } else if !is_retyped {
            return module;
        }
        diagnostics.rewind(mark);
    }
}

pub struct Lowerer<'a> {
    pub program: &'a Program,
    pub names: &'a Interner,
    pub options: &'a CodeGenOptions,
    effects: &'a Effects,
    pub resources: &'a mut Resources,
    diagnostics: &'a mut Diagnostics,
    late_resources: &'a mut flow::LateResources,
    pub builder: Builder,
    variables: variables::Variables,
    flow: flow::Flow,
    memory: memory::Memory,
    interface: stage::Interface<'a>,
    parts: values::Pool,
    places: Vec<places::Place>,
    /// The two descriptors of each `Held::Conflict`, by their declarations.
    conflicts: Vec<[Span; 2]>,
    value_types: Vec<Option<Ty>>,
    /// The variable that holds a copy of an array or matrix which is indexed by a computed value.
    spills: HashMap<Value, Value>,
    /// The constant of each array that is too long to be one composite.
    long_tables: Vec<(values::Parts, Value)>,
    precise: Vec<Value>,
    /// Inlining meets the same fault again and again.
    reported: Vec<Span>,
    warned: Vec<Span>,
    unrolling: flow::Unrolling,
    steps: u32,
    depth: u32,
}

impl Lowerer<'_> {
    /// Reports an error at the expression being lowered.
    pub fn error(&mut self, text: impl Into<String>) -> Option<&mut Diagnostic> {
        self.error_at(self.builder.span, text)
    }

    /// Reports an error with the calls that lead to it, unless that place already has one.
    pub fn error_at(&mut self, span: Span, text: impl Into<String>) -> Option<&mut Diagnostic> {
        if self.reported.contains(&span) || self.diagnostics.is_full() {
            return None;
        }
        self.reported.push(span);
        let diagnostic = self.diagnostics.error(span, text);
        for frame in self.variables.frames.iter().skip(1).rev().take(8) {
            let name = self.names.text(self.program[frame.function].declaration.name);
            diagnostic.note(frame.call, format!("in this call of `{name}`"));
        }
        Some(diagnostic)
    }

    /// Warns once for each place.
    fn warn(&mut self, span: Span, name: &'static str, text: &str) {
        if !self.warned.contains(&span) && !self.for_wgpu() {
            self.warned.push(span);
            self.diagnostics.warning(span, name, text);
        }
    }

    /// Whether this is the spelling for naga.
    pub fn for_wgpu(&self) -> bool {
        self.builder.module.for_wgpu
    }

    /// Counts one step of work. Past a limit it reports that, ends the flow of control and returns `false`.
    fn spend(&mut self) -> bool {
        self.steps += 1;
        let fits = self.steps < STEP_LIMIT
            && self.builder.module.instructions.len() < INSTRUCTION_LIMIT
            && self.parts.len() < PART_LIMIT;
        if fits && self.depth < DEPTH_LIMIT {
            return true;
        }
        if self.steps < 2 * STEP_LIMIT {
            self.error(match fits {
                true => format!("calls and expressions nest deeper than the limit of {DEPTH_LIMIT}"),
                false => format!(
                    "with calls inlined and loops unrolled, this shader passes the limit of {STEP_LIMIT} operations"
                ),
            });
        }
        self.steps = 2 * STEP_LIMIT;
        self.builder.terminate(Terminator::Unreachable);
        false
    }
}
