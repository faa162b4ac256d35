//! Writes the module of a planned file.

mod choices;
mod entries;
mod pods;
mod refusals;
mod shared;
mod spaces;
mod structs;
mod types;

use std::path::Path;

use shader_build_reflect::outputs::{self, Math};

pub use shared::Shared;

use crate::Module;
use crate::plan::Plan;
use crate::text::{self, put};

/// HLSL's names are kept, and a program need not use every item.
pub const ALLOWED_LINTS: &str = "#[allow(dead_code, unused_imports, non_camel_case_types, non_snake_case, \
                                 non_upper_case_globals, clippy::all, clippy::pedantic, clippy::nursery)]\n";

/// The module of `plan`. In a tree, `path` is its place there.
pub fn module(plan: &Plan, name: String, shared: &Shared, path: &[String]) -> Module {
    let (mut attributes, mut body) = (String::new(), String::new());
    text::doc(&mut attributes, "", &format!("The types and code of {}.", text::plain(&plan.path)));
    attributes.push_str(ALLOWED_LINTS);

    let out = &mut body;
    let json = plan.outputs.locate(&outputs::reflection_file(&plan.path));
    text::doc(out, "", "The file's reflection.");
    put!(out, "pub const REFLECTION_JSON: &str = ::core::include_str!({:?});", json.to_string_lossy());

    let mut pods = pods::Pods::new(plan);
    for item in shared::items(plan) {
        if !shared.import(out, plan, item, path) {
            match item {
                shared::Item::Struct(index) => structs::structure(out, plan, index, &mut pods),
                shared::Item::Enum(index) => structs::enumeration(out, plan, index, &mut pods),
                shared::Item::Space(index) => spaces::space(out, plan, &plan.spaces[index]),
            }
        }
    }
    structs::constants(out, plan);
    choices::permutation(out, plan);
    choices::specialization(out, plan);
    entries::entry_points(out, plan);
    checks(out, plan, &pods.assertions);
    Module { name, attributes, body }
}

/// One constant for all that rustc must read or check, since each item has a cost of its own.
fn checks(out: &mut String, plan: &Plan, assertions: &str) {
    put!(out, "const _: () = {{");
    put!(out, "_ = {};", include_bytes(&plan.outputs.locate(&outputs::record_file(&plan.path))));
    if plan.record.math != Math::Arrays {
        let name = Math::NAMED[plan.record.math as usize].0;
        let message = format!("the `math` option needs the `{name}` feature of shader-build-runtime");
        put!(out, "::core::assert!(__rt::HAS_{}, {message:?});", name.to_ascii_uppercase());
    }
    put!(out, "{assertions}}};");
}

/// An expression for the bytes of `file`. It also makes Cargo expand the macro again when they change.
pub fn include_bytes(file: &Path) -> String {
    format!("::core::include_bytes!({:?})", file.to_string_lossy())
}

/// The type that stands for the file in `Shader::File`.
fn file_type(plan: &Plan) -> String {
    format!("__rt::Id<{:#x}>", shader_build_reflect::fingerprint(&plan.path))
}
