//! The static tables that generated code fills in. An engine with its own back end can build everything from them.

mod entry;
mod group;
mod set;

pub use entry::*;
pub use group::*;
pub use set::*;
