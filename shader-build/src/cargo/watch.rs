//! Chooses what Cargo watches, so that it reruns the script after every change that matters and never otherwise.
//!
//! Cargo watches a folder with all that is below it, and reruns on every build if a watched path is missing or holds
//! a target folder. So the package's own folder is never watched, and neither is a path that does not exist.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use shader_build_reflect::outputs::{FOLDER, RESCAN_FILE, is_searched};

use crate::Report;
use crate::config::USUAL_DIR;

/// A time before any build, for the files that the script both makes and watches.
const LONG_AGO: Duration = Duration::from_secs(1 << 29);

/// The paths to give to `rerun-if-changed`.
pub fn paths(root: &Path, out_dir: &Path, report: &Report) -> io::Result<Vec<PathBuf>> {
    let busy: Vec<PathBuf> = (report.foreign.iter().map(PathBuf::as_path).chain([root, out_dir]))
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let mut watch = Watch { busy, out_dir: out_dir.canonicalize()?, paths: BTreeSet::new() };
    watch.add(&root.join("Cargo.toml"));
    report.searched.iter().for_each(|path| watch.add_tree(path));
    report.files.iter().for_each(|file| watch.add_file(file));
    // A header that appears where an include looked in vain would shadow the one that it found.
    let mut awaited = BTreeSet::new();
    for path in report.missing.iter().chain([&root.join(USUAL_DIR)]) {
        if watch.covers(path) || path.exists() || watch.is_output(path) {
            continue;
        }
        let first_missing = path.ancestors().take_while(|path| !path.exists()).last().unwrap_or(path);
        match first_missing.parent().filter(|folder| !watch.is_busy(folder)) {
            Some(folder) => watch.add(folder),
            None if cfg!(unix) || report.missing.contains(path) => _ = awaited.insert(first_missing.to_owned()),
            None => {}
        }
    }
    let stamp = out_dir.join(FOLDER).join(RESCAN_FILE);
    fs::create_dir_all(out_dir.join(FOLDER))?;
    fs::File::create(&stamp)?.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO)?;
    Ok(watch.paths.into_iter().chain([stamp]).chain(stand_ins(out_dir, awaited)?).collect())
}

struct Watch {
    /// Folders that change for reasons of their own.
    busy: Vec<PathBuf>,
    out_dir: PathBuf,
    paths: BTreeSet<PathBuf>,
}

impl Watch {
    fn is_busy(&self, folder: &Path) -> bool {
        folder.canonicalize().is_ok_and(|folder| self.busy.iter().any(|busy| busy.starts_with(&folder)))
    }

    /// What the user's script generates is newer than the start of each run, and changes only in a run.
    fn is_output(&self, path: &Path) -> bool {
        path.ancestors().find_map(|path| path.canonicalize().ok()).is_some_and(|path| path.starts_with(&self.out_dir))
    }

    fn covers(&self, path: &Path) -> bool {
        let mut inside = path.ancestors().take_while(|path| !path.ends_with(".."));
        inside.any(|path| self.paths.contains(path))
    }

    fn add(&mut self, path: &Path) {
        // A directive cannot spell every name, but a folder above stands for it.
        let is_plain = |path: &&Path| path.to_str().is_some_and(|text| !text.contains(char::is_control));
        if !self.covers(path) && !self.is_output(path) {
            self.paths.extend(path.ancestors().find(is_plain).map(Path::to_owned));
        }
    }

    /// A file keeps its time when it is renamed over another, so its folder is watched if it can be.
    fn add_file(&mut self, file: &Path) {
        if !self.covers(file) {
            self.add(file.parent().filter(|folder| is_searched(folder) && !self.is_busy(folder)).unwrap_or(file));
        }
    }

    /// Adds `path`, or as much of it as is not busy.
    fn add_tree(&mut self, path: &Path) {
        if !self.is_busy(path) {
            self.add(path);
        } else if !path.canonicalize().is_ok_and(|path| self.busy.contains(&path)) {
            fs::read_dir(path).into_iter().flatten().flatten().for_each(|entry| self.add_tree(&entry.path()));
        }
    }
}

/// A folder of dangling links to `awaited`. Cargo passes over such a link until its target appears.
#[cfg(unix)]
fn stand_ins(out_dir: &Path, awaited: BTreeSet<PathBuf>) -> io::Result<Vec<PathBuf>> {
    // It is hidden, so that a search of `OUT_DIR` for generated shaders does not follow the links.
    let folder = out_dir.join(".shader-build-awaited");
    let time = filetime::FileTime::from_system_time(SystemTime::UNIX_EPOCH + LONG_AGO);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir(&folder)?;
    for (at, target) in awaited.iter().enumerate() {
        let link = folder.join(at.to_string());
        std::os::unix::fs::symlink(target, &link)?;
        filetime::set_symlink_file_times(&link, time, time)?;
    }
    filetime::set_file_mtime(&folder, time)?;
    Ok(vec![folder])
}

/// Making a link needs a privilege on Windows, so there the script reruns until the paths exist: slow, never stale.
#[cfg(not(unix))]
fn stand_ins(_out_dir: &Path, awaited: BTreeSet<PathBuf>) -> io::Result<Vec<PathBuf>> {
    Ok(awaited.into_iter().collect())
}
