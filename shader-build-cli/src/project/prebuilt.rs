//! Prebuilt folders: copies of a build's outputs that are kept with the package.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use shader_build::reflect::outputs::{INDEX_FILE, PATHS_FILE, SUBFOLDERS, find_prebuilt};
use shader_build::{Message, write_if_changed};

use super::status;
use super::workspace::Selection;
use crate::{Failure, Outcome, show};

pub fn build(selection: &Selection, out: Option<&Path>) -> Outcome {
    let members = selection.members()?;
    if members.len() > 1 && out.is_some() {
        return Err("`--out` takes the shaders of one package: choose it with `--package`".into());
    }
    let mut passed = true;
    for mut member in members {
        let report = member.build();
        show(&report.messages);
        if report.failed() {
            passed = false;
            continue;
        }
        let dir = out.map(Path::to_owned).or_else(|| find_prebuilt(&member.package.root));
        if let Some(dir) = &dir {
            copy(&member.outputs(), dir).map_err(|error| format!("cannot write {}: {error}", dir.display()))?;
        }
        let dir = dir.unwrap_or(member.outputs());
        status("Built", &format!("{}: {} shaders in {}", member.name, report.shaders.len(), dir.display()));
    }
    Ok(passed)
}

fn copy(from: &Path, to: &Path) -> Result<(), Failure> {
    // The search for shaders passes over a prebuilt folder, so it must not be one that holds sources.
    let is_shown = |entry: fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    if !to.join(INDEX_FILE).exists() && fs::read_dir(to).into_iter().flatten().flatten().any(is_shown) {
        return Err("it holds other files; choose a new or empty folder".into());
    }
    for file in differences(from, to) {
        let target = to.join(&file);
        if from.join(&file).exists() {
            fs::create_dir_all(target.parent().unwrap_or(to))?;
            write_if_changed(&target, &fs::read(from.join(&file))?)?;
        } else {
            fs::remove_file(target)?;
        }
    }
    Ok(())
}

/// An error if the prebuilt folder `dir` is not what `fresh` holds.
pub fn staleness(fresh: &Path, dir: &Path) -> Option<Message> {
    let differing = differences(fresh, dir);
    let example = differing.iter().find(|file| file.starts_with("shaders")).or(differing.first())?;
    let mut message = Message::error(format!("the prebuilt shaders in {} are stale", dir.display()));
    message.help.push(format!("{} files differ, such as {}", differing.len(), example.display()));
    message.help.push(format!("run `shader-build build --out {}`", dir.display()));
    Some(message)
}

/// The files of ours that the two folders do not have alike, the index first.
fn differences(first: &Path, second: &Path) -> Vec<PathBuf> {
    let mut files = BTreeSet::new();
    for (root, folder) in [first, second].into_iter().flat_map(|root| SUBFOLDERS.map(|folder| (root, folder))) {
        let names = fs::read_dir(root.join(folder)).into_iter().flatten().flatten().map(|entry| entry.file_name());
        files.extend(names.filter(|name| name.to_str().is_some_and(is_ours)).map(|name| Path::new(folder).join(name)));
    }
    let all = [INDEX_FILE, PATHS_FILE].map(PathBuf::from).into_iter().chain(files);
    all.filter(|file| fs::read(first.join(file)).ok() != fs::read(second.join(file)).ok()).collect()
}

/// Whether a build could have given a file this name. Each has a hash before its ending; any other file is the user's.
fn is_ours(name: &str) -> bool {
    let Some((stem, "spv" | "bin" | "json" | "reflection.json")) = name.split_once('.') else { return false };
    let hash = stem.rsplit('-').next().unwrap_or(stem);
    matches!(hash.len(), 16 | 32) && hash.bytes().all(|digit| digit.is_ascii_hexdigit())
}
