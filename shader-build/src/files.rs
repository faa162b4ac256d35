//! The compiler's view of the file system.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use shader_build_hlsl::source::{LoadError, Loader, SourceFile};
use shader_build_reflect::outputs::{ContentHash, normalize};
use shader_build_reflect::sort;

/// Reads source files, and finds them as Windows does: in any letter case, and with either kind of slash.
///
/// Paths stay relative, so that no output names the folder it was built in.
#[derive(Debug, Default)]
pub struct Files {
    root: PathBuf,
    /// Folders outside the root that paths reach by a first name such as `@lighting`.
    mounts: Vec<(String, PathBuf)>,
    /// A package must build alike on every system, so each of its paths is compared with the folder's listing.
    portable: bool,
    listings: Memo<Listing>,
    contents: Memo<Result<Content, LoadError>>,
}

/// The names in a folder, by their lower case.
type Listing = HashMap<String, Vec<String>>;

/// A file as it was when first asked for.
#[derive(Debug)]
pub(crate) struct Content {
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Files {
    /// Files relative to the folder `root`.
    pub fn in_folder(root: PathBuf) -> Files {
        Files { root, ..Files::default() }
    }

    pub(crate) fn of_package(root: PathBuf, mounts: Vec<(String, PathBuf)>) -> Files {
        Files { root, mounts, portable: true, ..Files::default() }
    }

    /// Where the file that the compiler calls `path` lies.
    pub fn locate(&self, path: &str) -> PathBuf {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        match self.mounts.iter().find(|(name, _)| name == first) {
            Some((_, folder)) => folder.join(rest),
            None => self.root.join(path),
        }
    }

    /// The compiler's name for `path`, which need not exist: with `/` between names, relative if it can be, and in the
    /// letter case of its folders as far as there are any.
    pub(crate) fn name_of(&self, path: &str) -> String {
        let path = self.shorten(self.relative(path).unwrap_or_else(|| with_slashes(path)));
        let mut ends = [path.len()].into_iter().chain(path.rmatch_indices('/').map(|(at, _)| at));
        ends.find_map(|end| Some(self.true_spelling(&path[..end]).ok()? + &path[end..])).unwrap_or(path)
    }

    /// The way from the root to the absolute `path`. On Windows there is none to another drive, and none out of a
    /// junction or a substituted drive, since `..` there only takes back a name.
    fn relative(&self, path: &str) -> Option<String> {
        let target = Some(Path::new(path)).filter(|path| path.is_absolute())?.canonicalize().ok()?;
        let way = self.root.canonicalize().ok()?.ancestors().enumerate().find_map(|(up, ancestor)| {
            Some("../".repeat(up) + &with_slashes(target.strip_prefix(ancestor).ok()?.to_str()?))
        })?;
        (self.root.join(&way).canonicalize().ok()? == target).then_some(way)
    }

    /// The file at `path`. It is read once, so that what is hashed is what is compiled.
    pub(crate) fn content(&self, path: &str) -> Arc<Result<Content, LoadError>> {
        self.contents.get(path, &|| self.read(path))
    }

    /// A value that changes whenever the answer to loading `path` does.
    pub(crate) fn state(&self, path: &str) -> ContentHash {
        match &*self.content(path) {
            Ok(content) => ContentHash::of(content.path.as_bytes()).then(&content.bytes),
            Err(LoadError::Failed(reason)) => ContentHash::of(reason.as_bytes()),
            Err(LoadError::NotFound) => ContentHash::default(),
        }
    }

    fn read(&self, path: &str) -> Result<Content, LoadError> {
        let path = self.shorten(with_slashes(path));
        if !self.portable
            && let Ok(bytes) = self.read_exactly(&path)
        {
            return Ok(Content { path, bytes });
        }
        let path = self.true_spelling(&path)?;
        match self.read_exactly(&path) {
            Ok(bytes) => Ok(Content { path, bytes }),
            Err(_) if !self.locate(&path).is_file() => Err(LoadError::NotFound),
            Err(error) => Err(LoadError::Failed(error.to_string())),
        }
    }

    fn read_exactly(&self, path: &str) -> io::Result<Vec<u8>> {
        use io::Read;
        // The compiler refuses a file well below this size; the limit ends reading from a device that has no end.
        const MAX_BYTES: u64 = 256 << 20;
        let mut bytes = Vec::with_capacity(8 << 10);
        fs::File::open(self.locate(path))?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// `path` without `.` and `..`, unless a symbolic link makes that another file.
    fn shorten(&self, path: String) -> String {
        let (start, rest) = path.split_at(self.start_of(&path));
        let short = start.to_owned() + &normalize(rest);
        let real = |path: &str| self.locate(path).parent().map(|folder| folder.join(".").canonicalize().ok());
        let differs = short != path && path.contains("..") && {
            let long = real(&path).flatten();
            long.is_some() && long != real(&short).flatten()
        };
        if differs { path } else { short }
    }

    /// The length of the mount, drive or network share that `path` starts with. No folder lists those, and `..` does
    /// not take them back.
    fn start_of(&self, path: &str) -> usize {
        let first = path.split('/').next().unwrap_or(path);
        match Path::new(path).components().next() {
            Some(Component::Prefix(prefix)) => prefix.as_os_str().len(),
            _ if self.mounts.iter().any(|(mount, _)| mount == first) => first.len(),
            _ => 0,
        }
    }

    /// `path` with each name in the letter case that its folder lists.
    fn true_spelling(&self, path: &str) -> Result<String, LoadError> {
        let (start, rest) = path.split_at(self.start_of(path));
        let (mut spelt, last) = (start.to_owned(), rest.matches('/').count());
        for (at, name) in rest.split('/').enumerate() {
            let listing = self.listings.get(&spelt, &|| self.list(&spelt));
            let found = match listing.get(&name.to_lowercase()).map_or(&[][..], Vec::as_slice) {
                _ if matches!(name, "" | "." | "..") => name,
                [only] => only,
                // A name may open and not be listed: Windows has short names, and macOS two spellings of an accent.
                [] if (at < last || !name.is_ascii()) && self.locate(&format!("{spelt}{name}")).exists() => name,
                [] => return Err(LoadError::NotFound),
                several if at < last && several.iter().any(|known| known == name) => name,
                [first, second, ..] => {
                    let text = format!("`{spelt}{first}` and `{spelt}{second}` differ only in letter case");
                    return Err(LoadError::Failed(text));
                }
            };
            spelt.push_str(found);
            if at < last {
                spelt.push('/');
            }
        }
        Ok(spelt)
    }

    fn list(&self, folder: &str) -> Listing {
        let mut listing = Listing::new();
        for entry in fs::read_dir(self.locate(folder).join(".")).into_iter().flatten().flatten() {
            if let Ok(name) = OsString::into_string(entry.file_name()) {
                let spellings = listing.entry(name.to_lowercase()).or_default();
                spellings.push(name);
                sort::ascending(spellings);
            }
        }
        listing
    }
}

impl Loader for Files {
    fn load(&self, path: &Path) -> Result<SourceFile, LoadError> {
        let source = |content: &Content| SourceFile { path: (&content.path).into(), text: decode(&content.bytes) };
        let path = path.to_string_lossy();
        if self.portable {
            self.content(&path).as_ref().as_ref().map(source).map_err(LoadError::clone)
        } else {
            self.read(&path).map(|content| source(&content))
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let located = self.locate(&path.to_string_lossy());
        located.canonicalize().unwrap_or(located)
    }
}

/// `path` with `/` between names, and without the `\\?\` that `canonicalize` adds on Windows.
fn with_slashes(path: &str) -> String {
    let path = path.replace('\\', "/");
    match path.strip_prefix("//?/") {
        Some(drive) if drive.get(1..2) == Some(":") => drive.to_owned(),
        Some(share) if share.starts_with("UNC/") => share.replacen("UNC/", "//", 1),
        _ => path,
    }
}

/// The text of a file: UTF-8, or what its byte-order mark says.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (text, _, has_stray_bytes) = encoding_rs::UTF_8.decode(bytes);
    if !has_stray_bytes {
        return text.into_owned();
    }
    // In Shift-JIS, GBK and Big5 a character may end in the byte of `\`, which would join its comment to the next line.
    let mut previous = ' ';
    text.chars().filter(|&c| std::mem::replace(&mut previous, c).is_ascii() || c != '\\').collect()
}

/// Values that threads share, each made once.
#[derive(Debug)]
struct Memo<T>(Mutex<HashMap<String, Arc<T>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<T> Memo<T> {
    fn get(&self, key: &str, make: &dyn Fn() -> T) -> Arc<T> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match known.get(key) {
            Some(value) => value.clone(),
            None => known.entry(key.to_owned()).or_insert(Arc::new(make())).clone(),
        }
    }
}
