//! A finished message, which needs nothing else to be shown.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::source::Location;

/// Whether a message stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The shader still compiles.
    Warning,
    /// The shader does not compile.
    Error,
}

/// A remark that belongs to a [`Message`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    /// What it says.
    pub text: String,
    /// The place that it is about.
    pub location: Option<Location>,
}

/// An error or a warning. `Display` renders it without colour.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    /// Whether it stops the compilation.
    pub severity: Severity,
    /// The name that silences it, if it is or was a warning.
    pub name: Option<String>,
    /// What is wrong, in one line.
    pub text: String,
    /// Where it is wrong.
    pub location: Option<Location>,
    /// The `#include` lines that led there, innermost first.
    pub included_from: Vec<Location>,
    /// The macros that led there, then other places that matter.
    pub notes: Vec<Note>,
    /// Advice on what to do.
    pub help: Vec<String>,
}

impl Message {
    /// An error with no place in any source.
    pub fn error(text: impl Into<String>) -> Message {
        Message {
            severity: Severity::Error,
            name: None,
            text: text.into(),
            location: None,
            included_from: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
        }
    }

    /// Whether this stops the compilation.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message with its source lines, in colour if asked. It has no final newline.
    pub fn render(&self, color: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut title = level.primary_title(self.text.as_str());
        if let Some(name) = &self.name {
            title = title.id(format!("-W{name}"));
        }
        let mut main = with_place(Group::with_title(title), self.location.as_ref());
        for include in &self.included_from {
            main = main.element(Level::NOTE.message(format!("included from {include}")));
        }
        let mut placed_notes = Vec::new();
        for note in &self.notes {
            if note.location.is_some() {
                let title = Level::NOTE.primary_title(note.text.as_str());
                placed_notes.push(with_place(Group::with_title(title), note.location.as_ref()));
            } else {
                main = main.element(Level::NOTE.message(note.text.as_str()));
            }
        }
        for help in &self.help {
            main = main.element(Level::HELP.message(help.as_str()));
        }
        placed_notes.insert(0, main);
        if color { Renderer::styled() } else { Renderer::plain() }.render(&placed_notes)
    }
}

/// A longer line is not quoted: no person wrote it, and laying it out takes seconds.
const MAX_QUOTED_LINE: usize = 4096;

fn with_place<'a>(group: Group<'a>, location: Option<&'a Location>) -> Group<'a> {
    let Some(location) = location else { return group };
    let (line, path) = (location.source_line.as_str(), location.file.as_str());
    if line.is_empty() || line.len() > MAX_QUOTED_LINE {
        return group.element(Origin::path(path).line(location.line as usize).char_column(location.column as usize));
    }
    let byte_at = |characters: u32| line.char_indices().nth(characters as usize).map_or(line.len(), |(at, _)| at);
    let first = location.column.saturating_sub(1);
    let marked = AnnotationKind::Primary.span(byte_at(first)..byte_at(first.saturating_add(location.length)));
    let snippet: Snippet<'a, Annotation<'a>> = Snippet::source(line);
    group.element(snippet.path(path).line_start(location.line as usize).annotation(marked))
}

impl std::fmt::Display for Message {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.render(false))
    }
}
