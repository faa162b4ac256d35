//! The paths and folders of a package.

use std::fs;
use std::path::{Path, PathBuf};

use super::INDEX_FILE;
use crate::sort;

/// `path` with `/` between names, no `.`, and `..` only at the start.
pub fn normalize(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|&last| last != "..") => drop(names.pop()),
            _ => names.push(name),
        }
    }
    // Two slashes start the name of a server on Windows.
    let root = "/".repeat(path.chars().take(2).take_while(|&c| c == '/' || c == '\\').count());
    format!("{root}{}", names.join("/"))
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The shallowest folder of the package that has an index.
pub fn find_prebuilt(package: &Path) -> Option<PathBuf> {
    const MAX_DEPTH: usize = 6;
    let mut level = vec![package.to_owned()];
    for _ in 0..MAX_DEPTH {
        let entries = level.iter().filter_map(|dir| fs::read_dir(dir).ok()).flatten().flatten();
        let mut dirs: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|path| is_searched(path)).collect();
        // Cargo marks `target` as a cache only if it made the folder itself.
        dirs.retain(|dir| *dir != package.join("target"));
        sort::ascending(&mut dirs);
        if let Some(found) = dirs.iter().find(|dir| dir.join(INDEX_FILE).is_file()) {
            return Some(found.clone());
        }
        level = dirs;
    }
    None
}

/// Whether `path` is a folder of the package's own: not hidden, not a build's target and not another package.
pub fn is_searched(path: &Path) -> bool {
    let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !hidden && path.is_dir() && !path.join("CACHEDIR.TAG").exists() && !path.join("Cargo.toml").exists()
}

#[test]
fn outputs_in_an_unmarked_target_folder_are_not_prebuilt() {
    let scratch = tempfile::tempdir().unwrap();
    let package = scratch.path();
    for folder in ["target/out", "assets/gpu/built"] {
        fs::create_dir_all(package.join(folder)).unwrap();
        fs::write(package.join(folder).join(INDEX_FILE), "").unwrap();
    }
    assert_eq!(find_prebuilt(package), Some(package.join("assets/gpu/built")));
}
