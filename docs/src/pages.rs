//! The README and the pages of the manual.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Page {
    pub path: PathBuf,
    pub text: String,
}

/// The README, then the other pages.
pub fn all() -> Vec<Page> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = fs::read_dir(docs).unwrap().map(|entry| entry.unwrap().path());
    let paths =
        [docs.join("../README.md")].into_iter().chain(files.filter(|path| path.extension() == Some("md".as_ref())));
    paths.map(|path| Page { text: fs::read_to_string(&path).unwrap().replace('\r', ""), path }).collect()
}

impl Page {
    /// A Rust name for it.
    pub fn name(&self) -> String {
        self.path.file_stem().unwrap().to_string_lossy().to_lowercase().replace('-', "_")
    }

    /// The text of its blocks of code in `language`.
    pub fn blocks<'a>(&'a self, language: &'a str) -> impl Iterator<Item = &'a str> {
        self.text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
    }
}
