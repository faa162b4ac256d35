//! Builds packages in temporary folders, as a build script does.

mod bindings;
mod crashes;
mod discovery;
mod files;
mod incremental;
mod options;
mod permutations;
mod project;
