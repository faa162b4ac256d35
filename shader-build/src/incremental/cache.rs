//! What earlier builds learnt.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, fs, io};

use shader_build_reflect::outputs::SetUsage;
use shader_build_reflect::sort;

use super::encoding::{Reader, Writer, read_message, write_message};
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

    /// Replaces the file with the kept outcomes. If that is cut short, the file reads as damaged.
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
        fs::write(&self.file, out.0)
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
