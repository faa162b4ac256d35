//! Writes the output folder.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use shader_build_reflect::outputs::{self, ContentHash};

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

    /// Stores modules under the name of their content, and gives that name.
    pub fn add_modules(&self, pack: &Pack) -> io::Result<String> {
        let file = outputs::module_file(pack.hash, pack.places.len());
        if self.claimed.lock().unwrap_or_else(PoisonError::into_inner).insert(file.clone()) {
            self.write(&file, &pack.bytes)?;
        }
        Ok(file)
    }

    pub fn remove_all_but(self, wanted: &HashSet<String>) -> io::Result<()> {
        let mut present = self.found;
        present.extend(self.claimed.into_inner().unwrap_or_else(PoisonError::into_inner));
        present.difference(wanted).try_for_each(|file| fs::remove_file(self.root.join(file)))
    }
}

/// The distinct modules of one entry point in one flavour.
#[derive(Default)]
pub struct Pack {
    bytes: Vec<u8>,
    hash: ContentHash,
    places: HashMap<ContentHash, Range<usize>>,
}

impl Pack {
    /// Adds a module unless it is there, and says where it lies.
    pub fn add(&mut self, words: &[u32]) -> Range<usize> {
        let bytes = crate::module_bytes(words);
        let hash = ContentHash::of(&bytes);
        let place = self.places.entry(hash).or_insert_with(|| {
            self.hash = self.hash.then(&hash.0.to_le_bytes());
            self.bytes.extend_from_slice(&bytes);
            self.bytes.len() - bytes.len()..self.bytes.len()
        });
        place.clone()
    }
}

/// Writes a file unless it has these bytes already, so that its time moves only when its content does.
pub fn write_if_changed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) { Ok(()) } else { fs::write(path, bytes) }
}
