//! Brings a package's output folder up to date, compiling only what changed.
//!
//! Freshness rests on content, never on times: a shader is fresh if its settings, every file that it read and every
//! path that it tried in vain are as the cache remembers them, and its outputs exist.

mod cache;
mod compile;
mod encoding;
mod store;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use shader_build_hlsl::source::LoadError;
use shader_build_reflect::outputs::{self, Outputs};

use crate::config::ShaderSettings;
use crate::discover::{self, HEADER_EXTENSION, has_extension};
use crate::package::OpenPackage;
use crate::{Message, Package, Workers, cannot_write};
use cache::{Cache, Outcome};
use store::Store;
pub use store::write_if_changed;

const CACHE_FILE: &str = "shader-build.cache";
const LOCK_FILE: &str = "shader-build.lock";

/// One build of one package.
pub struct Builder<'a> {
    /// The package.
    pub package: &'a Package,
    /// Where to keep the outputs, in [`outputs::FOLDER`], and the cache.
    pub out_dir: &'a Path,
    /// The threads to compile on.
    pub workers: Workers,
    /// Called now and then with the number of compilations done and the number known of.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// What a build did and found.
#[derive(Debug, Default)]
pub struct Report {
    /// Errors and warnings, also those of shaders that were fresh. Each appears once.
    pub messages: Vec<Message>,
    /// The paths of all shaders, or none if the build stopped before their outputs were up to date.
    pub shaders: Vec<String>,
    /// The paths of those that were compiled.
    pub compiled: Vec<String>,
    /// The files that shaders read.
    pub files: Vec<PathBuf>,
    /// The paths that `#include` tried in vain, in the letter case of the folders that exist.
    pub missing: Vec<PathBuf>,
    /// The folders and files whose change can mean a new shader.
    pub searched: Vec<PathBuf>,
    /// Folders that hold other packages or build outputs.
    pub foreign: Vec<PathBuf>,
    /// The folders of the `export` option.
    pub exported: Vec<PathBuf>,
}

impl Report {
    /// Whether any message is an error.
    pub fn failed(&self) -> bool {
        self.messages.iter().any(Message::is_error)
    }
}

impl Builder<'_> {
    /// Builds the package.
    pub fn run(&self) -> Report {
        let mut report = Report::default();
        match self.package.open() {
            Err(messages) => report.messages = messages,
            Ok(package) => {
                if let Err(error) = self.update(&package, &mut report) {
                    report.messages.push(cannot_write(self.out_dir, &error));
                }
            }
        }
        report
    }

    fn update(&self, package: &OpenPackage, report: &mut Report) -> io::Result<()> {
        let folder = self.out_dir.join(outputs::FOLDER);
        let found = match &self.package.only {
            Some(path) => discover::Found { shaders: vec![path.clone()], ..Default::default() },
            None => discover::discover(package, self.out_dir),
        };
        let shaders = found.shaders;
        report.searched = found.watched;
        (report.foreign, report.messages) = (found.foreign, found.errors);
        report.exported = package.exported_dirs();
        report.messages.extend(package.settings.idle_overrides(&shaders));
        let (settings, settings_of) = match distinct_settings(package, &shaders) {
            Ok(settings) => settings,
            Err(message) => {
                report.messages.push(*message);
                return Ok(());
            }
        };

        fs::create_dir_all(self.out_dir)?;
        // Cargo runs one build script at a time, but an editor and a terminal may both run the program.
        let lock = fs::File::options().write(true).create(true).truncate(false).open(self.out_dir.join(LOCK_FILE))?;
        // Some network file systems have no locks.
        _ = lock.lock();
        let store = Store::open(folder)?;
        let mut cache = Cache::load(self.out_dir.join(CACHE_FILE), &package.files);
        let fingerprints: Vec<u64> = settings.iter().map(ShaderSettings::fingerprint).collect();
        let mut stale = Vec::new();
        for (path, &at) in shaders.iter().zip(&settings_of) {
            let is_whole = |outcome: &Outcome| outcome.outputs.iter().all(|file| store.holds(file));
            if !cache.keep_if(path, &|outcome| outcome.settings == fingerprints[at] && is_whole(outcome)) {
                stale.push((path.as_str(), &settings[at]));
            }
        }
        // The stale shaders are forgotten before their outputs change, so a build may be killed at any moment.
        cache.save()?;
        report.compiled = stale.iter().map(|(path, _)| (*path).to_owned()).collect();
        cache.add(compile::compile_all(self, &package.files, &store, &stale)?);
        cache.save()?;

        let mut wanted = write_shared_usage(&store, &cache)?;
        wanted.extend(cache.outcomes().iter().flat_map(|outcome| outcome.outputs.iter().cloned()));
        store.write(outputs::PATHS_FILE, serde_json::Value::from(&shaders[..]).to_string().as_bytes())?;
        store.write(outputs::INDEX_FILE, Outputs::index_text(&package.settings.shader_dirs).as_bytes())?;
        store.remove_all_but(&wanted)?;

        let files = &package.files;
        for path in cache.inputs() {
            match *files.content(path) {
                Err(LoadError::NotFound) => report.missing.push(files.locate(&files.name_of(path))),
                _ => report.files.push(files.locate(path)),
            }
        }
        report.messages.extend(messages(&cache));
        report.shaders = shaders;
        Ok(())
    }
}

/// The settings that occur, and which of them each shader has.
fn distinct_settings(
    package: &OpenPackage,
    paths: &[String],
) -> Result<(Vec<ShaderSettings>, Vec<usize>), Box<Message>> {
    let (mut settings, mut indices, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for path in paths {
        let overrides = package.settings.overrides_of(path);
        if !known.contains_key(&overrides) {
            settings.push(package.shader_settings(&overrides)?);
        }
        indices.push(*known.entry(overrides).or_insert(settings.len() - 1));
    }
    Ok((settings, indices))
}

/// Writes the union of the uses of each set that shaders use differently, and names those files.
fn write_shared_usage(store: &Store, cache: &Cache) -> io::Result<HashSet<String>> {
    // For each set, the union so far and whether it differs from some use.
    let mut unions = HashMap::<u64, (Vec<u32>, bool)>::new();
    for usage in cache.outcomes().iter().flat_map(|outcome| &outcome.usage) {
        let (union, differs) = unions.entry(usage.fingerprint).or_insert_with(|| (usage.bits.clone(), false));
        if *union != usage.bits {
            *differs = true;
            union.iter_mut().zip(&usage.bits).for_each(|(union, bits)| *union |= bits);
        }
    }
    let mut files = HashSet::new();
    for (fingerprint, (union, differs)) in unions {
        if differs {
            let file = outputs::space_file(fingerprint);
            store.write(&file, format!("{union:?}").as_bytes())?;
            files.insert(file);
        }
    }
    Ok(files)
}

/// The messages to show. A file that others include speaks through them, unless it compiles to shaders of its own.
fn messages(cache: &Cache) -> Vec<Message> {
    let mut speaking = cache.outcomes().iter().filter(|outcome| !outcome.messages.is_empty()).peekable();
    let included = if speaking.peek().is_some() { cache.included() } else { HashSet::new() };
    let is_header = |outcome: &Outcome| {
        !outcome.has_modules && (included.contains(&*outcome.path) || has_extension(&outcome.path, HEADER_EXTENSION))
    };
    let mut seen = HashSet::new();
    let all = speaking.filter(|outcome| !is_header(outcome)).flat_map(|outcome| &outcome.messages);
    all.filter(|message| seen.insert((&message.location, &message.text))).cloned().collect()
}
