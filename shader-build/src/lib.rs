//! Compiles a package's HLSL to SPIR-V from `build.rs`, for `include_shader!` of `shader-build-runtime`.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! shader_build::build();
//! ```
//!
//! Options go in `[package.metadata.shader-build]`, or in a [`Config`]. The rest of this crate serves tools that
//! build shaders outside Cargo, such as the `shader-build` program and hot reload.

mod cargo;
mod config;
mod discover;
pub mod dxc;
mod files;
mod incremental;
mod naga_check;
mod package;
mod permutations;
mod recompile;
mod shader;
mod workers;

pub use config::Config;
pub use files::Files;
pub use incremental::{Builder, Report, write_if_changed};
#[cfg(feature = "wgpu")]
pub use naga_check::read_with_naga;
pub use package::Package;
pub use shader::compile_guarded;
pub use shader_build_hlsl as hlsl;
pub use shader_build_hlsl::diagnostics::Message;
pub use shader_build_reflect as reflect;
pub use workers::{Workers, on_roomy_stack};

/// Compiles every shader of the package, with the options in its `Cargo.toml`. Call it from `build.rs`.
///
/// An error in a shader or in the options fails the build, with its file, line and column.
pub fn build() {
    Config::new().build();
}

/// The bytes of a `.spv` file.
pub fn module_bytes(words: &[u32]) -> Vec<u8> {
    let mut bytes = vec![0; words.len() * 4];
    for (chunk, word) in bytes.as_chunks_mut().0.iter_mut().zip(words) {
        *chunk = word.to_le_bytes();
    }
    bytes
}

/// The words of a `.spv` file of either byte order, or `None` if it is not one.
pub fn module_words(bytes: &[u8]) -> Option<Vec<u32>> {
    let (chunks @ [first, ..], []) = bytes.as_chunks() else { return None };
    let read = [u32::from_le_bytes, u32::from_be_bytes].into_iter().find(|read| read(*first) == spirv::MAGIC_NUMBER)?;
    Some(chunks.iter().map(|chunk| read(*chunk)).collect())
}

/// An error at a place in a file.
fn error_at(location: Option<&hlsl::source::Location>, text: impl Into<String>) -> Message {
    Message { location: location.cloned(), ..Message::error(text) }
}

fn cannot_write(folder: &std::path::Path, error: &std::io::Error) -> Message {
    Message::error(format!("cannot write to {}: {error}", folder.display()))
}

/// `text`, followed by the candidate that `wanted` is a misspelling of, if there is one.
fn with_suggestion<'a>(text: String, wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    match reflect::outputs::nearest(wanted, candidates) {
        Some(nearest) => format!("{text}; did you mean `{nearest}`?"),
        None => text,
    }
}
