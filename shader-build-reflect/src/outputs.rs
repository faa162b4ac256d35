//! The folder that a build writes and the macros read.
//!
//! It is `$OUT_DIR/shader-build`, or a prebuilt folder inside the package. Nothing in it names an absolute path.
//!
//! | File | Holds |
//! |---|---|
//! | `shader-build.json` | the format's version and the shader folders |
//! | `paths.json` | every shader's path |
//! | `shaders/NAME.json` | a shader's [`Record`] |
//! | `shaders/NAME.reflection.json` | its reflection |
//! | `modules/HASH.spv` | a module, named by its content, so equal modules are stored once |
//! | `modules/HASH.bin` | the distinct modules of an entry point's permutations, one after another |
//! | `spaces/FINGERPRINT.json` | how all shaders together use a space that they use differently |
//!
//! A shader's path is relative to the package, with `/` between names. Finding one shader reads three small files,
//! however many shaders there are.

mod hash;
mod paths;
mod record;
mod spelling;
mod usage;

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, fs};

use serde_json::{Value, json};

pub use hash::ContentHash;
pub use paths::{find_prebuilt, is_searched, normalize};
pub use record::{Math, Modules, Record, Stored, Variant};
pub use spelling::nearest;
pub use usage::{SetUsage, fill_usage, usage_bits};

use crate::Reflection;
use paths::file_name;

/// The version of the folder's format.
pub const FORMAT_VERSION: u64 = 1;
/// The folder's name in `OUT_DIR`.
pub const FOLDER: &str = "shader-build";
/// The file that marks a folder as ours.
pub const INDEX_FILE: &str = "shader-build.json";
/// The file that lists the shaders.
pub const PATHS_FILE: &str = "paths.json";
/// The folders whose files come and go.
pub const SUBFOLDERS: [&str; 3] = ["modules", "shaders", "spaces"];
/// A file that the build script watches. Touching it makes the next build search the package again.
pub const RESCAN_FILE: &str = "rescan";

/// The outputs of one package's build.
#[derive(Clone, Debug)]
pub struct Outputs {
    root: PathBuf,
    shader_dirs: Vec<String>,
    /// The files read so far, if [`logging`](Self::logging) asks for them.
    log: Option<Arc<Mutex<Vec<Input>>>>,
}

/// A file of the outputs, and the [`state`](Outputs::state) in which it was read.
pub type Input = (String, ContentHash);

impl Outputs {
    /// The outputs of the package being compiled: those of its build script, else a prebuilt folder inside it.
    pub fn of_current_package() -> Result<Outputs, String> {
        let built = env::var_os("OUT_DIR").map(|out| Path::new(&out).join(FOLDER));
        let root = built.filter(|root| root.join(INDEX_FILE).is_file());
        let root = root.or_else(|| find_prebuilt(Path::new(&env::var_os("CARGO_MANIFEST_DIR")?)));
        Outputs::open(root.ok_or(
            "this package has no compiled shaders: call `shader_build::build()` in its build.rs, \
             or run `shader-build build --out DIR` with a folder inside it",
        )?)
    }

    /// The outputs in the folder `root`.
    pub fn open(root: PathBuf) -> Result<Outputs, String> {
        let outputs = Outputs { root, shader_dirs: Vec::new(), log: None };
        let (index, root) = (outputs.read_json(INDEX_FILE)?, &outputs.root);
        if index["version"].as_u64() != Some(FORMAT_VERSION) {
            return Err(format!("{} was written by another version of shader-build: build it again", root.display()));
        }
        Ok(Outputs { shader_dirs: strings(&index["dirs"]).ok_or_else(|| damaged(root))?, ..outputs })
    }

    /// The text of [`INDEX_FILE`].
    pub fn index_text(shader_dirs: &[String]) -> String {
        json!({ "version": FORMAT_VERSION, "dirs": shader_dirs }).to_string()
    }

    /// The folders, besides the package's own, that a shader's name may be relative to.
    pub fn shader_dirs(&self) -> &[String] {
        &self.shader_dirs
    }

    /// Where `file`, a name from a [`Record`] or from this module, lies.
    pub fn locate(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    /// The paths of all shaders, sorted.
    pub fn paths(&self) -> Result<Vec<String>, String> {
        strings(&self.read_json(PATHS_FILE)?).ok_or_else(|| damaged(&self.root))
    }

    /// The paths that `name` can mean: relative to the package, or to a shader folder.
    pub fn candidates(&self, name: &str) -> Vec<String> {
        let mut paths = vec![normalize(name)];
        for dir in &self.shader_dirs {
            let path = normalize(&format!("{dir}/{name}"));
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths
    }

    /// The path of the one shader that `name` means. The error is a message for the user.
    pub fn resolve(&self, name: &str) -> Result<String, String> {
        let mut found = self.candidates(name);
        found.retain(|path| self.locate(&record_file(path)).is_file());
        match found.as_slice() {
            [path] => Ok(path.clone()),
            [] => Err(self.explain_missing(name)),
            [first, second, ..] => {
                Err(format!("`{name}` can mean `{first}` or `{second}`: rename one, or give a longer path"))
            }
        }
    }

    /// What the build made of the shader at `path`.
    pub fn record(&self, path: &str) -> Result<Record, String> {
        Record::from_json(&self.read_json(&record_file(path))?).ok_or_else(|| damaged(&self.root))
    }

    /// The reflection of the shader at `path`, with the [shared usage](Self::share_usage) of its descriptors.
    pub fn reflection(&self, path: &str) -> Result<Reflection, String> {
        let file = reflection_file(path);
        let mut reflection =
            Reflection::from_json(&self.read(&file)?).map_err(|error| self.unreadable(&file, &error))?;
        self.share_usage(&mut reflection);
        Ok(reflection)
    }

    /// The bytes of a module.
    pub fn read_module(&self, module: &Stored) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (fs::File::open(self.locate(&module.file))?, Vec::new());
        file.seek(io::SeekFrom::Start(module.bytes.start as u64))?;
        file.take(module.bytes.len() as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Fills in the usage of each descriptor of `reflection`, from all shaders of the package that share its set.
    pub fn share_usage(&self, reflection: &mut Reflection) {
        fill_usage(reflection, &|fingerprint| numbers(&self.read_json(&space_file(fingerprint)).ok()?));
    }

    /// The result of `work`, and the paths, records, reflection and usage that it read or found missing.
    pub fn logging<T>(&self, work: impl FnOnce(&Outputs) -> T) -> (T, Vec<Input>) {
        let log = Arc::<Mutex<Vec<Input>>>::default();
        let result = work(&Outputs { log: Some(log.clone()), ..self.clone() });
        (result, std::mem::take(&mut log.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// A hash of what `file` holds now, or of its absence.
    pub fn state(&self, file: &str) -> ContentHash {
        state(&fs::read_to_string(self.locate(file)))
    }

    fn read(&self, file: &str) -> Result<String, String> {
        let text = fs::read_to_string(self.locate(file));
        if let Some(log) = &self.log {
            log.lock().unwrap_or_else(PoisonError::into_inner).push((file.to_owned(), state(&text)));
        }
        text.map_err(|error| self.unreadable(file, &error))
    }

    fn read_json(&self, file: &str) -> Result<Value, String> {
        self.read(file)?.parse().map_err(|_| damaged(&self.locate(file)))
    }

    fn unreadable(&self, file: &str, error: &dyn std::fmt::Display) -> String {
        format!("cannot read {}: {error}", self.locate(file).display())
    }

    fn explain_missing(&self, name: &str) -> String {
        // Cargo cannot watch for a new top-level folder, so a miss asks for a new search.
        if let Ok(stamp) = fs::File::options().write(true).open(self.locate(RESCAN_FILE)) {
            let _ = stamp.set_modified(std::time::SystemTime::now());
        }
        let paths = self.paths().unwrap_or_default();
        let short = |path: &'_ String| -> String {
            let inside = self.shader_dirs.iter().find_map(|dir| path.strip_prefix(dir)?.strip_prefix('/'));
            inside.unwrap_or(path).to_owned()
        };
        let names: Vec<String> = paths.iter().map(short).chain(paths.iter().cloned()).collect();
        let same_file = names.iter().find(|known| file_name(known) == file_name(name)).map(String::as_str);
        match same_file.or_else(|| nearest(name, names.iter().map(String::as_str))) {
            Some(known) => format!("no shader is called `{name}`; did you mean `{known}`?"),
            None => format!("no shader is called `{name}` in the package or in `{}`", self.shader_dirs.join("`, `")),
        }
    }
}

/// The file with the [`Record`] of the shader at `path`.
pub fn record_file(path: &str) -> String {
    format!("shaders/{}.json", file_stem(path))
}

/// The file with the reflection of the shader at `path`.
pub fn reflection_file(path: &str) -> String {
    format!("shaders/{}.reflection.json", file_stem(path))
}

/// The file that holds `count` modules, whose contents have this hash.
pub fn module_file(hash: ContentHash, count: usize) -> String {
    format!("modules/{hash}.{}", if count == 1 { "spv" } else { "bin" })
}

/// The file with the [`SetUsage::bits`] of a shared set, as a JSON array.
pub fn space_file(fingerprint: u64) -> String {
    format!("spaces/{fingerprint:016x}.json")
}

/// A name that is short, legal on every file system and distinct for each path.
fn file_stem(path: &str) -> String {
    let readable = file_name(path).chars().take(32).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    format!("{}-{:.16}", readable.collect::<String>(), ContentHash::of(path.as_bytes()).to_string())
}

fn state(text: &io::Result<String>) -> ContentHash {
    text.as_ref().map_or(ContentHash::default(), |text| ContentHash::of(text.as_bytes()))
}

fn damaged(path: &Path) -> String {
    format!("{} is damaged: build the shaders again", path.display())
}

fn strings(list: &Value) -> Option<Vec<String>> {
    list.as_array()?.iter().map(|item| item.as_str().map(str::to_owned)).collect()
}

fn numbers(list: &Value) -> Option<Vec<u32>> {
    list.as_array()?.iter().map(|item| item.as_u64()?.try_into().ok()).collect()
}
