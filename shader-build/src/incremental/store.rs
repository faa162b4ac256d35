//! Writes the output folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use shader_build_reflect::outputs;

/// The output folder. Files have the names that [`outputs`] gives them.
pub struct Store {
    root: PathBuf,
    /// The files that were there at the start.
    found: HashSet<String>,
    /// The modules that this build has written, or is writing.
    claimed: Mutex<HashSet<String>>,
}

impl Store {
    pub fn open(root: PathBuf) -> io::Result<Store> {
        let mut found = HashSet::new();
        for folder in outputs::SUBFOLDERS {
            fs::create_dir_all(root.join(folder))?;
            for entry in fs::read_dir(root.join(folder))? {
                found.insert(format!("{folder}/{}", entry?.file_name().to_string_lossy()));
            }
        }
        Ok(Store { root, found, claimed: Mutex::default() })
    }

    pub fn holds(&self, file: &str) -> bool {
        self.found.contains(file)
    }

    pub fn write(&self, file: &str, bytes: &[u8]) -> io::Result<()> {
        write_if_changed(&self.root.join(file), bytes)
    }

    /// Stores a module under the name of its content, and gives that name.
    pub fn add_module(&self, words: &[u32]) -> io::Result<String> {
        let bytes = crate::module_bytes(words);
        let file = outputs::module_file(&bytes);
        if self.claimed.lock().unwrap_or_else(PoisonError::into_inner).insert(file.clone()) {
            self.write(&file, &bytes)?;
        }
        Ok(file)
    }

    pub fn remove_all_but(self, wanted: &HashSet<String>) -> io::Result<()> {
        let mut present = self.found;
        present.extend(self.claimed.into_inner().unwrap_or_else(PoisonError::into_inner));
        present.difference(wanted).try_for_each(|file| fs::remove_file(self.root.join(file)))
    }
}

/// Writes a file unless it has these bytes already, so that its time moves only when its content does.
pub fn write_if_changed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) { Ok(()) } else { fs::write(path, bytes) }
}
