//! Spans, and the map that turns one into a file, a line, and the includes and macros that led there.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{File, Symbol};

/// A range of source text in one job. The default span points nowhere.
///
/// Spans are ordered so that they can be keys; the order is that of the text only within one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// Which inclusion of a file or expansion of a macro holds the text, counted from 1.
    pub(crate) origin: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    #[inline(always)]
    pub(crate) fn within(start: usize, end: usize) -> Span {
        Span { origin: 0, start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`; just this span if they are in different texts.
    #[inline(always)]
    pub fn to(self, last: Span) -> Span {
        if self.origin == last.origin && last.end > self.end { Span { end: last.end, ..self } } else { self }
    }

    /// The empty span just after this one.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// Whether this points nowhere.
    pub fn is_none(self) -> bool {
        self.origin == 0
    }
}

/// One inclusion of a file, or one expansion of a macro.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// The file that spells the text, as an index into the map's files.
    pub file: u32,
    /// The `#include` or the macro's use.
    pub parent: Span,
    pub kind: OriginKind,
}

#[derive(Clone, Copy)]
pub(crate) enum OriginKind {
    /// A file, or its rest after a `#line`, which shifts line numbers and may choose another of the map's names.
    File {
        line_shift: i32,
        name: Option<u32>,
    },
    Macro(Symbol),
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The file's path, as it was opened or as `#line` renamed it.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
    /// The column in characters, counted from 1.
    pub column: u32,
    /// How many characters of the line are meant.
    pub length: u32,
    /// The line's text.
    pub source_line: String,
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The first number of a directive's origin.
const IN_DIRECTIVE: u32 = 1 << 31;

/// Everything that one job read, and where each of its spans lies.
#[derive(Default)]
pub struct SourceMap {
    /// The first is the text of the predefined macros; the main file follows.
    pub(crate) files: Vec<Arc<File>>,
    /// Those of the tokens that the parser reads, in the order of their first use.
    pub(crate) origins: Vec<Origin>,
    /// Those of directives. They are numbered apart, so that a header's spans are the same however it was reached.
    directive_origins: Vec<Origin>,
    pub(crate) line_names: Vec<String>,
    pub(crate) missing: Vec<PathBuf>,
}

impl SourceMap {
    /// The path and text of each file that the job read, main file first.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.files.iter().skip(1).map(|file| (file.path.as_path(), file.text.as_str()))
    }

    /// The paths that were tried and held no usable file. The result may change if one appears.
    pub fn missing(&self) -> &[PathBuf] {
        &self.missing
    }

    /// Where the user wrote what `span` covers: for text from a macro, the outermost use of a macro.
    pub fn location(&self, span: Span) -> Option<Location> {
        self.spelling(self.outside_macros(span))
    }

    /// The index in [`files`](Self::files), line and column in bytes of `span`, ignoring `#line`. Allocates nothing.
    pub fn position(&self, span: Span) -> Option<(usize, u32, u32)> {
        let span = self.outside_macros(span);
        let file = self.origin(span)?.file as usize;
        let (line, line_start) = self.files[file].line_at(span.start);
        Some((file.checked_sub(1)?, line, span.start - line_start as u32 + 1))
    }

    /// Where the text of `span` is spelt, which may be in a macro's definition.
    pub(crate) fn spelling(&self, span: Span) -> Option<Location> {
        let file = &self.files[self.origin(span)?.file as usize];
        let (line_start, start) = (file.line_at(span.start).1, span.start as usize);
        let line_end = file.line_end(span.start).max(start);
        Some(Location {
            file: self.file_name(span),
            line: self.line(span),
            column: file.text[line_start..start].chars().count() as u32 + 1,
            length: file.text[start..line_end.min(span.end as usize)].chars().count() as u32,
            source_line: file.text[line_start..line_end].to_owned(),
        })
    }

    /// The name of the file that spells `span`, heeding `#line`.
    pub(crate) fn file_name(&self, span: Span) -> String {
        match self.origin(span) {
            Some(Origin { kind: OriginKind::File { name: Some(name), .. }, .. }) => {
                self.line_names[name as usize].clone()
            }
            Some(origin) => self.files[origin.file as usize].path.display().to_string(),
            None => String::new(),
        }
    }

    /// The line that spells `span`, heeding `#line`.
    pub(crate) fn line(&self, span: Span) -> u32 {
        let Some(origin) = self.origin(span) else { return 0 };
        let line = self.files[origin.file as usize].line_at(span.start).0;
        match origin.kind {
            OriginKind::File { line_shift, .. } => line.saturating_add_signed(line_shift),
            OriginKind::Macro(_) => line,
        }
    }

    pub(crate) fn origin(&self, span: Span) -> Option<Origin> {
        match span.origin {
            IN_DIRECTIVE.. => self.directive_origins.get((span.origin - IN_DIRECTIVE) as usize).copied(),
            number => self.origins.get((number as usize).checked_sub(1)?).copied(),
        }
    }

    pub(crate) fn add_origin(&mut self, origin: Origin) -> u32 {
        self.origins.push(origin);
        self.origins.len() as u32
    }

    pub(crate) fn add_directive_origin(&mut self, origin: Origin) -> u32 {
        self.directive_origins.push(origin);
        IN_DIRECTIVE + self.directive_origins.len() as u32 - 1
    }

    /// A number for the tokens that lie between the directives of this origin.
    pub(crate) fn add_origin_beside(&mut self, directives: u32) -> u32 {
        self.add_origin(self.directive_origins[(directives - IN_DIRECTIVE) as usize])
    }

    pub(crate) fn outside_macros(&self, mut span: Span) -> Span {
        while let Some(Origin { kind: OriginKind::Macro(_), parent, .. }) = self.origin(span) {
            span = parent;
        }
        span
    }

    /// A key that sorts spans as the preprocessor met them.
    pub(crate) fn reading_order(&self, mut span: Span) -> Vec<u32> {
        let mut offsets = Vec::new();
        while let Some(origin) = self.origin(span) {
            offsets.push(span.start);
            span = origin.parent;
        }
        offsets.reverse();
        offsets
    }
}
