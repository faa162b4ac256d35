//! Errors and warnings: gathered with spans during a job, then resolved into [`Message`]s.

mod message;
mod warnings;

use std::collections::HashSet;

pub use message::{Message, Note, Severity};
pub(crate) use shader_build_reflect::outputs::nearest;
pub(crate) use warnings::WarningPragma;

use shader_build_reflect::sort;

use crate::options::{WarningLevel, WarningOptions};
use crate::source::{Interner, OriginKind, SourceMap, Span};

/// How many errors, and how many warnings, one job shows.
const MAX_SHOWN: usize = 100;
/// How many macro expansions and includes one message traces.
const MAX_CHAIN: usize = 8;

/// An error or a warning whose places are still spans.
#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    /// A warning's name; an error has none.
    warning: Option<&'static str>,
    span: Span,
    text: String,
    notes: Vec<(Span, String)>,
    help: Vec<String>,
}

impl Diagnostic {
    /// Adds a remark about another place, or about none if the span is the default.
    pub fn note(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        self.notes.push((span, text.into()));
        self
    }

    /// Adds advice on what to do.
    pub fn help(&mut self, text: impl Into<String>) -> &mut Self {
        self.help.push(text.into());
        self
    }
}

/// The errors and warnings of one job.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
    pragmas: Vec<(Span, WarningPragma)>,
    /// Takes the notes of errors past the limit.
    overflow: Diagnostic,
}

impl Diagnostics {
    /// Reports an error.
    pub fn error(&mut self, span: Span, text: impl Into<String>) -> &mut Diagnostic {
        self.add(None, span, text.into())
    }

    /// Reports a warning, under the name that DXC's `-W` options know it by.
    pub fn warning(&mut self, span: Span, name: &'static str, text: impl Into<String>) -> &mut Diagnostic {
        self.add(Some(name), span, text.into())
    }

    fn add(&mut self, warning: Option<&'static str>, span: Span, text: String) -> &mut Diagnostic {
        let diagnostic = Diagnostic { warning, span, text, notes: Vec::new(), help: Vec::new() };
        self.errors += usize::from(warning.is_none());
        if warning.is_none() && self.errors > MAX_SHOWN {
            self.overflow = diagnostic;
            return &mut self.overflow;
        }
        self.list.push(diagnostic);
        let last = self.list.len() - 1;
        &mut self.list[last]
    }

    /// Adds what a later phase reported.
    pub(crate) fn append(&mut self, mut later: Diagnostics) {
        self.list.append(&mut later.list);
        self.pragmas.append(&mut later.pragmas);
        self.errors += later.errors;
    }

    /// Whether any error was reported. Warnings become errors only in [`resolve`](Self::resolve).
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// How many errors were reported.
    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Whether further errors go unseen, so that work on their wording is wasted.
    pub(crate) fn is_full(&self) -> bool {
        self.errors >= MAX_SHOWN
    }

    /// The present state, for [`rewind`](Self::rewind) and [`note_since`](Self::note_since).
    pub(crate) fn mark(&self) -> (usize, usize) {
        (self.list.len(), self.errors)
    }

    /// Takes back what was reported since `mark`, and says whether that held an error.
    pub(crate) fn rewind(&mut self, mark: (usize, usize)) -> bool {
        self.list.truncate(mark.0);
        std::mem::replace(&mut self.errors, mark.1) > mark.1
    }

    /// Adds a note to everything reported since `mark`.
    pub(crate) fn note_since(&mut self, mark: (usize, usize), span: Span, text: &str) {
        for diagnostic in self.list[mark.0..].iter_mut().filter(|diagnostic| diagnostic.notes.len() < MAX_CHAIN) {
            diagnostic.note(span, text);
        }
    }

    /// Gives `span` to all that has no place, as what is said about a field of a built-in struct has none.
    pub(crate) fn place_the_rest(&mut self, span: Span) {
        self.list.iter_mut().filter(|entry| entry.span.is_none()).for_each(|entry| entry.span = span);
    }

    pub(crate) fn add_pragma(&mut self, span: Span, pragma: WarningPragma) {
        self.pragmas.push((span, pragma));
    }

    /// The messages in reading order, each once, with warnings silenced or promoted.
    ///
    /// The job has failed if any of them is an error.
    pub fn resolve(&self, map: &SourceMap, interner: &Interner, options: &WarningOptions) -> Vec<Message> {
        let mut ordered: Vec<_> = self.list.iter().map(|entry| (map.reading_order(entry.span), entry)).collect();
        sort::by(&mut ordered, |a, b| a.0.cmp(&b.0));
        let mut pragmas = self.pragmas.iter().peekable();
        let mut levels = warnings::Levels::new(options);
        let mut seen = HashSet::new();
        let mut shown = [0, 0];
        let mut messages = Vec::new();
        for (order, diagnostic) in ordered {
            while let Some((_, pragma)) = pragmas.next_if(|(span, _)| map.reading_order(*span) <= order) {
                levels.apply(pragma);
            }
            let severity = match diagnostic.warning.map(|name| levels.of(name)) {
                Some(WarningLevel::Allow) => continue,
                Some(WarningLevel::Warn) => Severity::Warning,
                Some(WarningLevel::Deny) | None => Severity::Error,
            };
            if shown[severity as usize] < MAX_SHOWN && seen.insert((diagnostic.span, diagnostic.text.as_str())) {
                shown[severity as usize] += 1;
                messages.push(resolve(diagnostic, severity, map, interner));
            }
        }
        if let Some(last) = messages.last_mut().filter(|_| self.errors > MAX_SHOWN) {
            last.help.push(format!("only the first {MAX_SHOWN} errors are shown"));
        }
        messages
    }
}

fn resolve(diagnostic: &Diagnostic, severity: Severity, map: &SourceMap, interner: &Interner) -> Message {
    let (mut notes, mut included_from) = (Vec::new(), Vec::new());
    let mut span = diagnostic.span;
    while let Some(origin) = map.origin(span) {
        match origin.kind {
            OriginKind::Macro(name) if notes.len() < MAX_CHAIN => {
                let text = format!("expanded from macro `{}`", interner.text(name));
                notes.insert(0, Note { text, location: map.spelling(span) });
            }
            OriginKind::File { .. } if included_from.len() < MAX_CHAIN => {
                included_from.extend(map.location(origin.parent));
            }
            _ => {}
        }
        span = origin.parent;
    }
    notes
        .extend(diagnostic.notes.iter().map(|(span, text)| Note { text: text.clone(), location: map.location(*span) }));
    Message {
        severity,
        name: diagnostic.warning.map(str::to_owned),
        text: diagnostic.text.clone(),
        location: map.location(diagnostic.span),
        included_from,
        notes,
        help: diagnostic.help.clone(),
    }
}
