//! What runs on the IR between lowering and emission. Each pass runs once, in the order of [`run`].

mod flatten_branches;
mod mark_non_uniform;
mod mark_precise;
mod remove_dead;
mod requirements;
mod stage_limits;
mod usage;
mod wgpu_limits;

use crate::diagnostics::Diagnostics;
use crate::ir::{self, Module, Value};
use crate::options::CodeGenOptions;

/// `precise` holds the values that were assigned to `precise` variables.
pub fn run(module: &mut Module, precise: Vec<Value>, options: &CodeGenOptions, diagnostics: &mut Diagnostics) {
    remove_dead::run(module);
    mark_non_uniform::run(module);
    mark_precise::run(module, precise, options.ieee_strict);
    if options.optimize {
        flatten_branches::run(module);
    }
    if options.verify {
        for (span, fault) in ir::verify(module) {
            diagnostics.error(span, format!("the compiler broke a rule of its IR; the fault is ours: {fault}"));
        }
    }
    requirements::run_on_declarations(module, options);
    for index in 0..module.entry_points.len() {
        let mut code = Vec::with_capacity(module.instructions.len());
        module.walk(module.entry_points[index].body, &mut |value| code.push(value));
        usage::run(module, index, &code);
        stage_limits::run(module, index, &code, diagnostics);
        requirements::run(module, index, &code, options);
        if module.for_wgpu {
            wgpu_limits::run(module, index, &code, diagnostics);
        }
    }
    usage::check_counts(module, diagnostics);
}
