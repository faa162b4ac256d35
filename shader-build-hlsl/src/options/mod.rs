//! Everything besides the source text that decides what a compilation gives.
//!
//! Options are plain data. [`Options::default`] has the defaults of `build.rs`, and [`Options::dxc`] those of DXC.

mod bindings;
mod codegen;
mod language;
mod warnings;

pub use bindings::{BindingOptions, BindingPoint, Mapping, RegisterBinding, Shift};
pub use codegen::{BufferLayout, CodeGenOptions, DebugInfo, Denormals, Extensions, Flavor, StageIoOrder, TargetEnv};
pub use language::{Define, LanguageOptions, LanguageVersion, ShaderModel};
pub use warnings::{WarningLevel, WarningOptions};

/// The options of one compilation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// What the source text means.
    pub language: LanguageOptions,
    /// What the module looks like.
    pub codegen: CodeGenOptions,
    /// Which set and binding each resource gets.
    pub bindings: BindingOptions,
    /// Which warnings are shown, and which are errors.
    pub warnings: WarningOptions,
}

impl Options {
    /// What `dxc -spirv` does when given no other option.
    pub fn dxc() -> Options {
        Options { codegen: CodeGenOptions::dxc(), bindings: BindingOptions::dxc(), ..Options::default() }
    }
}
