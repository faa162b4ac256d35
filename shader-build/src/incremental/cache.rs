//! What earlier builds learnt, in a file that is quick to read without optimization.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, fs, io};

use shader_build_hlsl::diagnostics::{Note, Severity};
use shader_build_hlsl::source::Location;
use shader_build_reflect::outputs::{ContentHash, SetUsage};
use shader_build_reflect::sort;

use crate::{Files, Message};

/// What compiling one shader gave, and from what.
#[derive(Debug)]
pub struct Outcome {
    pub path: String,
    /// The fingerprint of its settings.
    pub settings: u64,
    /// The paths that it read or tried, its own included.
    pub inputs: Vec<Arc<str>>,
    /// Its files in the output folder.
    pub outputs: Vec<String>,
    pub has_modules: bool,
    pub usage: Vec<SetUsage>,
    pub messages: Vec<Message>,
}

/// The outcomes that still hold.
pub struct Cache<'a> {
    file: PathBuf,
    files: &'a Files,
    /// Those from the file whose inputs are unchanged, until they are kept.
    offered: HashMap<String, Outcome>,
    /// In order of path.
    kept: Vec<Outcome>,
    /// How many outcomes the file holds, unless it lacks one of those kept.
    saved: Option<usize>,
}

impl<'a> Cache<'a> {
    /// Reads the cache `file`. One that is missing, damaged or from another compiler is empty.
    pub fn load(file: PathBuf, files: &'a Files) -> Cache<'a> {
        let bytes = fs::read(&file).unwrap_or_default();
        let outcomes = read_outcomes(&mut Reader(&bytes), files).unwrap_or_default();
        let saved = (!outcomes.is_empty()).then_some(outcomes.len());
        let offered = outcomes.into_iter().flatten().map(|outcome| (outcome.path.clone(), outcome)).collect();
        Cache { file, files, offered, kept: Vec::new(), saved }
    }

    /// Keeps the outcome for `path` if there is one and `holds` accepts it. Paths come in order.
    pub fn keep_if(&mut self, path: &str, holds: &dyn Fn(&Outcome) -> bool) -> bool {
        self.offered.remove(path).filter(holds).map(|outcome| self.kept.push(outcome)).is_some()
    }

    pub fn add(&mut self, mut outcomes: Vec<Outcome>) {
        if !outcomes.is_empty() {
            self.saved = None;
            self.kept.append(&mut outcomes);
            sort::by(&mut self.kept, |a, b| a.path.cmp(&b.path));
        }
    }

    /// The kept outcomes, in order of path.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.kept
    }

    /// Each input once, in order.
    pub fn inputs(&self) -> Vec<&str> {
        let distinct: HashSet<&str> = self.kept.iter().flat_map(|it| &it.inputs).map(|path| &**path).collect();
        let mut paths = Vec::from_iter(distinct);
        sort::ascending(&mut paths);
        paths
    }

    /// The paths that another file includes.
    pub fn included(&self) -> HashSet<&str> {
        let pairs = self.kept.iter().flat_map(|outcome| outcome.inputs.iter().map(move |path| (outcome, &**path)));
        pairs.filter(|(outcome, path)| outcome.path != *path).map(|(_, path)| path).collect()
    }

    /// Replaces the file, in one step, with the kept outcomes.
    pub fn save(&mut self) -> io::Result<()> {
        if self.saved.replace(self.kept.len()) == Some(self.kept.len()) {
            return Ok(());
        }
        let inputs = self.inputs();
        let mut out = Writer(Vec::new());
        out.text(&compiler_identity());
        out.list(&inputs, &|out, path| _ = out.text(path).hash(self.files.state(path)));
        out.list(&self.kept, &|out, outcome| {
            out.text(&outcome.path).number(outcome.settings).number(outcome.has_modules.into());
            out.list(&outcome.inputs, &|out, path| _ = out.number(inputs.partition_point(|&at| at < &**path) as u64));
            out.list(&outcome.outputs, &|out, file| _ = out.text(file));
            out.list(&outcome.usage, &|out, usage| {
                out.number(usage.fingerprint).list(&usage.bits, &|out, &bits| _ = out.number(bits.into()));
            });
            out.list(&outcome.messages, &write_message);
        });
        let temporary = self.file.with_extension("new");
        fs::write(&temporary, out.0)?;
        fs::rename(temporary, &self.file)
    }
}

/// The compiler is linked into the running program, so that file changes whenever the compiler does.
fn compiler_identity() -> String {
    let program = env::current_exe().and_then(fs::metadata);
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), program.map(|file| (file.len(), file.modified().ok())).ok())
}

/// An outcome whose inputs have changed is `None`.
fn read_outcomes(from: &mut Reader<'_>, files: &Files) -> Option<Vec<Option<Outcome>>> {
    if from.text()? != compiler_identity() {
        return None;
    }
    let inputs: Vec<Option<Arc<str>>> = from.list(&|from| {
        let path = from.text()?;
        Some((from.hash()? == files.state(&path)).then(|| path.into()))
    })?;
    from.list(&|from| {
        let (path, settings, has_modules) = (from.text()?, from.number()?, from.number()? != 0);
        let inputs = from.list(&|from| inputs.get(from.number()? as usize).cloned())?;
        let outputs = from.list(&Reader::text)?;
        let usage =
            from.list(&|from| Some(SetUsage { fingerprint: from.number()?, bits: from.list(&Reader::word)? }))?;
        let messages = from.list(&read_message)?;
        let inputs: Option<Vec<_>> = inputs.into_iter().collect();
        Some(inputs.map(|inputs| Outcome { path, settings, inputs, outputs, has_modules, usage, messages }))
    })
}

fn write_message(out: &mut Writer, message: &Message) {
    out.number(message.is_error().into()).text(&message.text);
    out.list(message.name.as_slice(), &|out, name| _ = out.text(name));
    out.list(message.location.as_slice(), &write_location);
    out.list(&message.included_from, &write_location);
    out.list(&message.notes, &|out, note| out.text(&note.text).list(note.location.as_slice(), &write_location));
    out.list(&message.help, &|out, help| _ = out.text(help));
}

fn read_message(from: &mut Reader<'_>) -> Option<Message> {
    Some(Message {
        severity: if from.number()? == 0 { Severity::Warning } else { Severity::Error },
        text: from.text()?,
        name: from.list(&Reader::text)?.pop(),
        location: from.list(&read_location)?.pop(),
        included_from: from.list(&read_location)?,
        notes: from.list(&|from| Some(Note { text: from.text()?, location: from.list(&read_location)?.pop() }))?,
        help: from.list(&Reader::text)?,
    })
}

fn write_location(out: &mut Writer, at: &Location) {
    out.text(&at.file).number(at.line.into()).number(at.column.into()).number(at.length.into()).text(&at.source_line);
}

fn read_location(from: &mut Reader<'_>) -> Option<Location> {
    let (file, line, column, length) = (from.text()?, from.word()?, from.word()?, from.word()?);
    Some(Location { file, line, column, length, source_line: from.text()? })
}

struct Writer(Vec<u8>);

impl Writer {
    fn bytes(&mut self, bytes: &[u8]) -> &mut Writer {
        self.0.extend_from_slice(bytes);
        self
    }

    fn number(&mut self, number: u64) -> &mut Writer {
        self.bytes(&number.to_le_bytes())
    }

    fn hash(&mut self, hash: ContentHash) -> &mut Writer {
        self.bytes(&hash.0.to_le_bytes())
    }

    fn text(&mut self, text: &str) -> &mut Writer {
        self.number(text.len() as u64).bytes(text.as_bytes())
    }

    fn list<T>(&mut self, items: &[T], write: &dyn Fn(&mut Writer, &T)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    fn number(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    fn word(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    fn hash(&mut self) -> Option<ContentHash> {
        self.array().map(|bytes| ContentHash(u128::from_le_bytes(bytes)))
    }

    fn text(&mut self) -> Option<String> {
        let length = self.number()? as usize;
        str::from_utf8(self.0.split_off(..length)?).ok().map(str::to_owned)
    }

    fn list<T>(&mut self, read: &dyn Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| read(self)).collect()
    }
}
