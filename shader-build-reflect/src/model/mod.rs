//! The reflection model: plain data that the compiler or the SPIR-V reader fills in.

mod data;
mod descriptor;
mod entry_point;
mod stage;

pub use data::*;
pub use descriptor::*;
pub use entry_point::*;
pub use stage::*;

/// Everything that a host needs to know about one source file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reflection {
    /// The file's path as messages show it: relative, with `/` between its parts.
    pub source: String,
    /// Every plain-data struct, including `cbuffer` blocks and `Globals`. [`Type::Struct`] indexes it.
    pub structs: Vec<Struct>,
    /// Every enum. [`Type::Enum`] indexes it.
    pub enums: Vec<Enum>,
    /// The `static const` globals whose values are known.
    pub constants: Vec<Constant>,
    /// Every resource, used or not, in order of declaration. Structs of resources are flattened.
    pub descriptors: Vec<Descriptor>,
    /// The `[[vk::push_constant]]` blocks. An entry point uses at most one.
    pub push_constants: Vec<PushConstants>,
    /// The `[[vk::constant_id]]` constants.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// The entry points. A header has none.
    pub entry_points: Vec<EntryPoint>,
    /// The defines that the file is compiled with every combination of.
    pub permutations: Vec<PermutationAxis>,
}

/// A place in a source file. Line 0 means that the place is unknown, as in an imported module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The path, spelt as [`Reflection::source`] is. One header has one spelling in a whole package.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

impl std::fmt::Display for Position {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            0 => formatter.write_str(&self.file),
            line => write!(formatter, "{}:{line}:{}", self.file, self.column),
        }
    }
}

/// A block of push constants. Its bytes have the structured form.
#[derive(Clone, Debug, PartialEq)]
pub struct PushConstants {
    /// The variable's name.
    pub name: String,
    /// An index into [`Reflection::structs`].
    pub block: usize,
}

/// A scalar whose value is chosen when a pipeline is created.
#[derive(Clone, Debug, PartialEq)]
pub struct SpecializationConstant {
    /// The variable's name.
    pub name: String,
    /// The comment above it.
    pub doc: String,
    /// Its `SpecId`.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
    /// The bits of its default value; see [`Constant::value`].
    pub default: u64,
}

/// A define that takes several values.
///
/// Combinations are numbered like the digits of a number, the first axis being the least significant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PermutationAxis {
    /// The macro's name.
    pub name: String,
    /// The values of an enumerated define. A boolean one has none, and counts as off (0) and on (1).
    pub values: Vec<String>,
}

impl PermutationAxis {
    /// How many values the define takes.
    pub fn value_count(&self) -> usize {
        if self.values.is_empty() { 2 } else { self.values.len() }
    }
}
