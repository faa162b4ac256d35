//! What a caller asks of the compiler, and what it gets back.

use std::path::{Path, PathBuf};

use shader_build_reflect::{Reflection, Stage, slang};

use crate::diagnostics::Message;
use crate::options::{Flavor, Options};
use crate::source::Location;

/// One compilation of one file. Its output depends on nothing but this and the files that the loader gives.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// The file, as the loader knows it.
    pub path: &'a Path,
    /// The options.
    pub options: &'a Options,
    /// Which functions to compile.
    pub entry_points: &'a EntryPoints,
    /// The modules to make of each entry point. With none, entry points are only found, even in a file with errors.
    pub flavors: &'a [Flavor],
    /// Whether to fill in [`Output::reflection`].
    pub reflect: bool,
    /// Whether to fill in [`Output::ir`].
    pub print_ir: bool,
}

/// Which functions of a file are compiled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum EntryPoints {
    /// Those that look like entry points, each to a module of its own.
    #[default]
    Discover,
    /// These, each to a module of its own. A stage that is not given is inferred.
    Named(Vec<(String, Option<Stage>)>),
    /// All that have a `[shader]` attribute, to one module: DXC's `lib` profiles.
    Library,
}

/// The result of a [`Job`].
#[derive(Debug, Default)]
pub struct Output {
    /// Errors and warnings, in reading order.
    pub messages: Vec<Message>,
    /// Every file that was read, the main file first.
    pub files: Vec<PathBuf>,
    /// The paths that were tried and held no file. The result may change if one appears.
    pub missing: Vec<PathBuf>,
    /// Whether a file mentions `__SHADER_TARGET_STAGE`, and so may mean something else for each stage.
    pub depends_on_stage: bool,
    /// The `#pragma shader_build` lines about permutations, which the caller acts on. They are here even after errors.
    pub permutation_pragmas: Vec<Pragma>,
    /// The entry points, in order of declaration. A library is one item.
    pub entry_points: Vec<CompiledEntryPoint>,
    /// The file's reflection, if it was asked for and there is no error.
    pub reflection: Option<Reflected>,
    /// The intermediate representation of each module as text, if it was asked for.
    pub ir: String,
}

impl Output {
    /// Whether any message is an error.
    pub fn failed(&self) -> bool {
        self.messages.iter().any(Message::is_error)
    }
}

/// The text after `#pragma shader_build`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pragma {
    /// The text.
    pub text: String,
    /// Where it is.
    pub location: Option<Location>,
}

/// The modules of one entry point.
#[derive(Debug, Default)]
pub struct CompiledEntryPoint {
    /// The function's name.
    pub name: String,
    /// Its stage. A library has none.
    pub stage: Option<Stage>,
    /// Its `[numthreads]`.
    pub thread_group_size: Option<[u32; 3]>,
    /// The Vulkan flavour, if it was asked for.
    pub vulkan: Option<Vec<u32>>,
    /// The wgpu flavour if it was asked for, or why wgpu cannot run the entry point. That is not an error of the job.
    pub wgpu: Option<Result<Vec<u32>, Box<Message>>>,
}

/// Both halves of the reflection JSON.
#[derive(Clone, Debug, Default)]
pub struct Reflected {
    /// What Rust bindings are made from.
    pub model: Reflection,
    /// The declarations as Direct3D sees them.
    pub slang: slang::Program,
    /// For each descriptor of the model, whether the compiler chose its binding and the source did not.
    pub automatic: Vec<bool>,
}

impl Reflected {
    /// The reflection JSON.
    pub fn to_json(&self) -> String {
        self.model.to_json(&self.slang)
    }
}
