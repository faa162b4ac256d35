//! Permutations: one shader compiled for every combination of some defines, behind one Rust interface.

mod merge;
mod plan;
mod renumber;
pub mod stages;

pub use merge::Merger;
pub use plan::{Defines, Plan};
