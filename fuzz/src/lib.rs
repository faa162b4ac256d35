//! What the targets for HLSL share.

mod mutate;

use std::path::Path;

pub use mutate::mutated;
use shader_build_hlsl::source::{LoadError, Loader, SourceFile};

/// The name of the file that is compiled.
pub const MAIN: &str = "main.hlsl";

/// An input as files. What follows a form feed is the text of every other `.hlsli` file.
pub struct Files<'a>(pub &'a str);

impl Loader for Files<'_> {
    fn load(&self, path: &Path) -> Result<SourceFile, LoadError> {
        let (main, header) = self.0.split_once('\x0c').unwrap_or((self.0, ""));
        let text = match path.extension() {
            _ if path == Path::new(MAIN) => main,
            Some(extension) if extension == "hlsli" => header,
            _ => return Err(LoadError::NotFound),
        };
        Ok(SourceFile { path: path.to_owned(), text: text.to_owned() })
    }
}
