//! Finds the patch constant function that a hull shader's attribute names.

use shader_build_reflect::Stage;

use super::attributes::Extras;
use crate::check::Checker;
use crate::check::expressions::Candidate;
use crate::check::names::Entity;
use crate::hir::{Attribute, AttributeKind, Declaration, FunctionId, Modifiers};
use crate::source::{Span, Symbol};

/// A `patchconstantfunc` attribute, which may name a function that is declared further down.
#[derive(Clone)]
pub struct PatchFunction {
    entry: FunctionId,
    name: Symbol,
    span: Span,
}

impl Checker<'_> {
    pub(super) fn note_patch_function(&mut self, entry: FunctionId, extras: Extras) {
        if let Some((name, span)) = extras.patch_function {
            self.patch_functions.push(PatchFunction { entry, name, span });
        }
    }

    pub(in crate::check) fn resolve_patch_functions(&mut self) {
        for PatchFunction { entry, name, span } in std::mem::take(&mut self.patch_functions) {
            self.depends_on_stage = true;
            let outer = self.enter(self.functions[entry.0 as usize].scope);
            let candidates = match self.lookup(name) {
                Some(Entity::Functions(set)) => self.overloads[set.0 as usize].candidates().to_vec(),
                _ => Vec::new(),
            };
            let functions =
                candidates.into_iter().filter_map(|it| if let Candidate::Function(id) = it { Some(id) } else { None });
            // Among overloads DXC takes the last that writes the tessellation factors.
            match functions.max_by_key(|&id| self.writes_tessellation_factors(id)) {
                Some(id) => self.program[entry]
                    .declaration
                    .attributes
                    .push(Attribute { kind: AttributeKind::PatchConstantFunction(id), span }),
                // It matters only to a hull shader.
                None if self.stage.is_some_and(|stage| stage != Stage::Hull) => {}
                None => self.report_unknown("function", name, span, None),
            }
            self.leave(outer);
        }
    }

    fn writes_tessellation_factors(&self, id: FunctionId) -> bool {
        let function = &self.program[id];
        let outputs = function.parameters().iter().filter(|parameter| parameter.modifiers.has(Modifiers::OUT));
        let mut open: Vec<&Declaration> = outputs.chain([&function.declaration]).collect();
        while let Some(output) = open.pop() {
            if output.semantic.is_some_and(|it| self.text(it.text).to_ascii_lowercase().starts_with("sv_tessfactor")) {
                return true;
            }
            open.extend(self.program.types.fields(output.ty).iter().map(|field| &field.declaration));
        }
        false
    }
}
