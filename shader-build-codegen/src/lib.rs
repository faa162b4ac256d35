//! Turns shader-build's reflection into Rust source.
//!
//! The macros and `shader-build expand` are thin shells over this crate. It writes text, so it needs neither `syn` nor
//! `quote`. What it writes is structs, trait impls and tables; all logic is in `shader-build-runtime`.
//!
//! A file is first *planned*: its vertex structs, spaces and Rust names are settled. Then it is *emitted*.

mod emit;
mod names;
mod plan;
mod text;
mod tree;

use shader_build_reflect::outputs::Outputs;

use emit::Shared;
use plan::Plan;

/// A generated module. Its body names the runtime as `__rt`, which [`Module::source`] or the caller imports.
#[derive(Clone, Debug)]
pub struct Module {
    /// Its Rust name.
    pub name: String,
    /// The attributes that go before it.
    pub attributes: String,
    /// Its items.
    pub body: String,
}

impl Module {
    /// The whole module, indented, for people to read.
    pub fn source(&self) -> String {
        let Module { name, attributes, body } = self;
        text::indent(&format!(
            "{attributes}pub mod {name} {{\nuse ::shader_build_runtime::generated as __rt;\n{body}}}\n"
        ))
    }
}

/// The module of the shader at `path`, which is relative to the package. An error is a message for the user.
pub fn shader_module(outputs: &Outputs, path: &str) -> Result<Module, String> {
    Ok(emit::module(&Plan::load(outputs, path)?, names::module_name(path), &Shared::default(), &[]))
}

/// The modules of every shader in `folder`, or in the package, nested as the folders are.
pub fn folder_modules(outputs: &Outputs, folder: Option<&str>) -> Result<Vec<Module>, String> {
    tree::modules(outputs, folder)
}

/// The Rust that `include_shader!` makes of the shader at `path`, which is relative to the package.
pub fn expand_file(outputs: &Outputs, path: &str) -> Result<String, String> {
    Ok(shader_module(outputs, path)?.source())
}
