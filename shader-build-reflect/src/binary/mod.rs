//! Reflection of SPIR-V itself, whichever compiler made it.

mod data;
mod declarations;
mod import;
mod interface;
mod module;
mod requirements;
mod usage;

pub use import::import_spirv;
