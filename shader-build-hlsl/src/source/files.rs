//! Files as the compiler gets them, and the store that keeps them lexed between jobs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Interner, Symbol, Token, TokenKind, lex};
use crate::hash::HashMap;

/// The largest source file, in bytes.
const MAX_FILE_SIZE: usize = 32 << 20;

/// Hands source text to the compiler, which never touches the file system itself.
pub trait Loader {
    /// The decoded text at `path`. The compiler keeps a header while jobs use it.
    fn load(&self, path: &Path) -> Result<SourceFile, LoadError>;

    /// A path that is equal for all the names of one file. Only `#pragma once` needs it.
    fn identity(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

/// A file that a [`Loader`] found.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Where it is: the path asked for, or that path with its letter case corrected.
    pub path: PathBuf,
    /// Its decoded text.
    pub text: String,
}

/// Why a [`Loader`] gave no text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    /// There is no such file, so the search for an include goes on.
    NotFound,
    /// The file cannot be used, for this reason.
    Failed(String),
}

/// A lexed file.
pub(crate) struct File {
    pub path: PathBuf,
    pub text: String,
    pub tokens: Box<[Token]>,
    /// The positions of the tokens that start directives, so that skipping a branch visits nothing else.
    pub directives: Box<[u32]>,
    /// The macro that, once defined, leaves nothing of this file.
    pub guard: Option<Symbol>,
    /// Whether the text mentions `__SHADER_TARGET_STAGE`.
    pub names_stage: bool,
    pub identity: OnceLock<PathBuf>,
    line_starts: OnceLock<Vec<u32>>,
}

impl File {
    pub fn new(source: SourceFile, interner: &mut Interner) -> File {
        let tokens = lex(&source.text, interner).into_boxed_slice();
        let mut directives = Vec::new();
        let (stage, mut names_stage) = (interner.intern("__SHADER_TARGET_STAGE"), false);
        let mut at = 0;
        while at < tokens.len() {
            if matches!(tokens[at].kind, TokenKind::Directive) {
                directives.push(at as u32);
            }
            names_stage |= tokens[at].symbol.0 == stage.0;
            at += 1;
        }
        File {
            names_stage,
            guard: include_guard(&tokens, &directives),
            path: source.path,
            text: source.text,
            tokens,
            directives: directives.into_boxed_slice(),
            identity: OnceLock::new(),
            line_starts: OnceLock::new(),
        }
    }

    /// The number of the line that holds `offset`, counted from 1, and where that line starts.
    pub fn line_at(&self, offset: u32) -> (u32, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, starts[line - 1] as usize)
    }

    /// Where the text of the line that holds `offset` ends.
    pub fn line_end(&self, offset: u32) -> usize {
        let (line, start) = self.line_at(offset);
        let next = self.line_starts.get().and_then(|starts| starts.get(line as usize));
        start
            + self.text[start..next.map_or(self.text.len(), |&next| next as usize)].trim_end_matches(['\n', '\r']).len()
    }
}

/// The `X` of a file that is all inside one `#ifndef X`.
fn include_guard(tokens: &[Token], directives: &[u32]) -> Option<Symbol> {
    let [first, keyword, name, after, ..] = tokens else { return None };
    if first.kind != TokenKind::Directive || !keyword.is(Symbol::IFNDEF) || !name.is_word() || !after.starts_line {
        return None;
    }
    let mut depth = 0;
    for &at in directives {
        let rest = &tokens[at as usize + 1..];
        match rest[0].symbol {
            _ if rest[0].starts_line => {}
            Symbol::IF | Symbol::IFDEF | Symbol::IFNDEF => depth += 1,
            Symbol::ELSE | Symbol::ELIF | Symbol::ELIFDEF | Symbol::ELIFNDEF if depth == 1 => return None,
            Symbol::ENDIF if depth == 1 => return rest[1].is_end().then_some(name.symbol),
            Symbol::ENDIF => depth -= 1,
            _ => {}
        }
    }
    None
}

/// What outlives a job: the names, and each file already lexed.
#[derive(Default)]
pub struct Sources {
    /// The names of all jobs so far.
    pub interner: Interner,
    /// Each with the number of the last job that asked for it.
    files: HashMap<OsString, (Result<Arc<File>, LoadError>, u32)>,
    jobs: u32,
    /// The last unit's tokens. Growing a new list for each job would fragment the heap.
    pub(crate) spare_tokens: Vec<Token>,
    /// The last few texts of predefined macros.
    predefined: Vec<Arc<File>>,
    /// The main file of the last job, unless it was known before that.
    passing: Option<OsString>,
}

impl Sources {
    pub(crate) fn predefined(&mut self, source: SourceFile) -> Arc<File> {
        const KEPT: usize = 8;
        if let Some(known) = self.predefined.iter().find(|known| known.text == source.text) {
            return known.clone();
        }
        self.predefined.truncate(KEPT - 1);
        self.predefined.insert(0, Arc::new(File::new(source, &mut self.interner)));
        self.predefined[0].clone()
    }

    /// Forgets the last main file if this is another, and headers that have gone out of use. So memory does not grow
    /// with the number of shaders.
    pub(crate) fn begin_job(&mut self, main: &Path) {
        const IDLE_JOBS: u32 = 8;
        self.jobs += 1;
        if self.jobs.is_multiple_of(IDLE_JOBS) {
            self.files.retain(|_, (file, last_job)| file.is_err() || self.jobs - *last_job <= IDLE_JOBS);
        }
        if self.passing.as_deref() != Some(main.as_os_str()) {
            self.passing.take().and_then(|last| self.files.remove(&last));
            self.passing = (!self.files.contains_key(main.as_os_str())).then(|| main.into());
        }
    }

    pub(crate) fn open(&mut self, path: &Path, loader: &dyn Loader) -> Result<Arc<File>, LoadError> {
        if let Some((known, last_job)) = self.files.get_mut(path.as_os_str()) {
            *last_job = self.jobs;
            return known.clone();
        }
        let file = loader.load(path).and_then(|source| {
            if source.text.len() > MAX_FILE_SIZE {
                return Err(LoadError::Failed(format!("it is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20)));
            }
            Ok(Arc::new(File::new(source, &mut self.interner)))
        });
        self.files.insert(path.into(), (file.clone(), self.jobs));
        file
    }
}
