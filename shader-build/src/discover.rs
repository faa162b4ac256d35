//! Finds a package's shaders.

use std::path::{Path, PathBuf};

use shader_build_reflect::outputs::{INDEX_FILE, is_searched};
use shader_build_reflect::sort;
use walkdir::WalkDir;

use crate::Message;
use crate::package::OpenPackage;

/// The ending of a header, which is never searched for entry points.
pub const HEADER_EXTENSION: &str = "hlsli";

/// What a search found.
#[derive(Debug, Default)]
pub struct Found {
    /// The shaders' paths, relative to the package, in order.
    pub shaders: Vec<String>,
    /// Where a change can mean a new shader: the folders that hold shaders or Rust code that may name one, and such
    /// files beside `Cargo.toml`.
    pub watched: Vec<PathBuf>,
    /// Folders that the search left out and that are too busy to watch: build outputs and other packages.
    pub foreign: Vec<PathBuf>,
    pub errors: Vec<Message>,
}

/// Whether `path` ends in a dot and `extension`, in any letter case.
pub fn has_extension(path: &str, extension: &str) -> bool {
    let start = path.len().saturating_sub(extension.len());
    path.split_at_checked(start).is_some_and(|(stem, end)| stem.ends_with('.') && end.eq_ignore_ascii_case(extension))
}

/// Searches `package`, leaving out `output`, the folder that the build writes.
pub fn discover(package: &OpenPackage, output: &Path) -> Found {
    let options = &package.settings.package;
    let mut extensions: Vec<&str> =
        options.extensions.as_ref().map_or(vec!["hlsl"], |all| all.iter().map(|e| &**e).collect());
    let mut search = Search { package, output, found: Found::default() };
    for dir in &options.export {
        search.walk(dir, &[&extensions[..], &[HEADER_EXTENSION]].concat(), true);
    }
    match &options.dirs {
        None => search.walk("", &extensions, false),
        Some(dirs) => {
            extensions.push("spv");
            dirs.iter().for_each(|dir| search.walk(dir, &extensions, true));
        }
    }
    sort::ascending(&mut search.found.shaders);
    search.found.shaders.dedup();
    search.found.watched.dedup();
    search.found
}

struct Search<'a> {
    package: &'a OpenPackage,
    output: &'a Path,
    found: Found,
}

impl Search<'_> {
    /// Searches the folder `dir`. If the user did not list it, only its parts that matter are watched.
    fn walk(&mut self, dir: &str, extensions: &[&str], listed: bool) {
        let settings = &self.package.settings;
        let (root, top) = (self.package.files.locate(""), self.package.files.locate(dir));
        let listed = listed && !dir.is_empty();
        if listed {
            self.found.watched.push(top.clone());
        }
        let mut entries = WalkDir::new(&top).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = entries.next() {
            // A dangling link, a loop of links or a closed folder holds no shader of ours.
            let Ok(entry) = entry else { continue };
            let inside = entry.path().strip_prefix(&top).unwrap_or(entry.path());
            let name = entry.file_name().to_string_lossy();
            let path = || {
                let inside = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                if dir.is_empty() { inside } else { format!("{dir}/{inside}") }
            };
            let excluded = || settings.package.exclude.iter().any(|glob| settings.matches(glob, &path()));
            if entry.file_type().is_dir() {
                let foreign = self.is_foreign(entry.path(), &root);
                if foreign && (!name.starts_with('.') || name == ".git") {
                    self.found.foreign.push(entry.path().to_owned());
                }
                if foreign || excluded() {
                    entries.skip_current_dir();
                }
                continue;
            }
            // Editors' lock files and macOS's resource forks start with a dot and keep the file's ending.
            let is_plain = entry.file_type().is_file() && !name.starts_with('.');
            let is_shader = is_plain && extensions.iter().any(|end| has_extension(&name, end)) && !excluded();
            if is_shader && inside.to_str().is_none() {
                self.found.errors.push(Message::error(format!("the name of `{}` is not Unicode", path())));
            } else if is_shader {
                self.found.shaders.push(path());
            }
            if !listed && (is_shader || name.ends_with(".rs")) {
                self.found.watched.extend(inside.iter().next().map(|first| top.join(first)));
            }
        }
    }

    fn is_foreign(&self, folder: &Path, root: &Path) -> bool {
        let is_output = folder == self.output || folder.join(INDEX_FILE).exists();
        is_output || folder == root.join("target") || !is_searched(folder)
    }
}
