//! Finding, entering and leaving files.

use std::ffi::OsStr;
use std::path::Path;

use super::{Preprocessor, Reading};
use crate::source::{LoadError, Origin, OriginKind, Span, Symbol, Token, TokenKind};

const MAX_INCLUDE_DEPTH: usize = 200;
/// What looking in one folder counts for against the limit on tokens.
const SEARCH_COST: usize = 32;

struct HeaderName {
    path: String,
    is_angled: bool,
    span: Span,
}

impl Preprocessor<'_> {
    pub(super) fn open_main(&mut self, path: &Path) {
        match self.open(path, Span::default()) {
            Some(file) => self.reading = self.start_reading(file, Span::default()),
            None => self.stop(Span::default(), format!("cannot find `{}`", path.display())),
        }
    }

    pub(super) fn include(&mut self, directive: Span, operands: &[Token]) {
        let Some(header) = self.header_name(directive, operands) else { return };
        let Some(index) = self.find(&header) else { return self.report_missing(&header) };
        let file = &self.unit.map.files[index as usize];
        let is_guarded = file.guard.is_some_and(|guard| self.defined.get(guard) != 0);
        if is_guarded || !self.once.is_empty() && self.once.contains(self.identity(index)) {
            return;
        }
        if self.includers.len() >= MAX_INCLUDE_DEPTH {
            let text = if self.includers.iter().any(|includer| includer.file_index == index) {
                format!("`{}` includes itself without end; it needs `#pragma once` or an include guard", header.path)
            } else {
                format!("includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}")
            };
            return self.stop(header.span, text);
        }
        let reading = self.start_reading(index, header.span);
        self.includers.push(std::mem::replace(&mut self.reading, reading));
    }

    pub(super) fn has_include(&mut self, span: Span, operands: &[Token]) -> bool {
        self.header_name(span, operands).is_some_and(|header| self.find(&header).is_some())
    }

    pub(super) fn pragma_once(&mut self) {
        self.once.insert(self.identity(self.reading.file_index).to_owned());
    }

    /// Goes back to the file that included this one; `false` if there is none.
    pub(super) fn leave_file(&mut self) -> bool {
        if let Some(open) = self.conditionals.get(self.reading.conditionals) {
            self.stop(open.span, "this conditional has no `#endif`".into());
        }
        self.includers.pop().map(|includer| self.reading = includer).is_some()
    }

    fn identity(&self, index: u32) -> &OsStr {
        let file = &self.unit.map.files[index as usize];
        file.identity.get_or_init(|| self.loader.identity(&file.path)).as_os_str()
    }

    fn start_reading(&mut self, file_index: u32, parent: Span) -> Reading {
        let file = self.unit.map.files[file_index as usize].clone();
        self.spend(file.tokens.len(), parent);
        self.unit.tokens.reserve(file.tokens.len());
        let kind = OriginKind::File { line_shift: 0, name: None };
        let directive_origin = self.unit.map.add_directive_origin(Origin { file: file_index, parent, kind });
        Reading {
            file,
            file_index,
            directive_origin,
            origin: 0,
            at: 0,
            directive: 0,
            conditionals: self.conditionals.len(),
        }
    }

    fn header_name(&mut self, directive: Span, operands: &[Token]) -> Option<HeaderName> {
        let expanded;
        let operands = if operands.first().is_some_and(Token::is_word) {
            expanded = self.expand_alone(operands);
            &expanded
        } else {
            operands
        };
        let close = operands.iter().position(|token| token.is(Symbol::GREATER));
        let (path, is_angled, span) = match (operands, close) {
            ([name, ..], _) if name.kind == TokenKind::String => {
                (self.text(name).trim_matches('"').to_owned(), false, name.span)
            }
            ([open, ..], Some(close)) if open.is(Symbol::LESS) => {
                (self.spell(&operands[1..close]), true, open.span.to(operands[close].span))
            }
            _ => {
                self.stop(operands.first().map_or(directive, |first| first.span), "expected \"file\" or <file>".into());
                return None;
            }
        };
        Some(HeaderName { path: path.replace('\\', "/"), is_angled, span })
    }

    /// The folders to search, in DXC's order: those of the open files from the innermost out, then those of `-I`.
    /// An angled name tries `-I` first.
    fn folder(&self, position: usize, is_angled: bool) -> Option<&Path> {
        let (open, given) = (self.includers.len() + 1, self.options.include_dirs.len());
        let position = if is_angled && position < open + given { (position + open) % (open + given) } else { position };
        let reading = match position {
            0 => &self.reading,
            _ if position < open => &self.includers[open - 1 - position],
            _ => return self.options.include_dirs.get(position - open).map(Path::new),
        };
        Some(reading.file.path.parent().unwrap_or(Path::new("")))
    }

    fn find(&mut self, header: &HeaderName) -> Option<u32> {
        let mut position = 0;
        while let Some(folder) = self.folder(position, header.is_angled) {
            let candidate = folder.join(header.path.trim_start_matches("./"));
            self.spend(SEARCH_COST, header.span);
            if let Some(file) = self.open(&candidate, header.span) {
                return Some(file);
            }
            position += 1;
        }
        None
    }

    /// The index of the file at `path` among those of the map.
    fn open(&mut self, path: &Path, span: Span) -> Option<u32> {
        if let Some(&known) = self.tried.get(path.as_os_str()) {
            return known;
        }
        let index = match self.sources.open(path, self.loader) {
            Ok(file) => {
                self.unit.map.files.push(file);
                Some(self.unit.map.files.len() as u32 - 1)
            }
            Err(error) => {
                if let LoadError::Failed(reason) = error {
                    self.stop(span, format!("cannot read `{}`: {reason}", path.display()));
                }
                self.unit.map.missing.push(path.to_owned());
                None
            }
        };
        self.tried.insert(path.into(), index);
        index
    }

    fn report_missing(&mut self, header: &HeaderName) {
        let mut folders: Vec<String> = (0..)
            .map_while(|position| self.folder(position, header.is_angled))
            .map(|folder| if folder.as_os_str().is_empty() { "`.`".into() } else { format!("`{}`", folder.display()) })
            .collect();
        folders.dedup();
        if std::mem::replace(&mut self.unit.complete, false) {
            let error = self.diagnostics.error(header.span, format!("cannot find the included file `{}`", header.path));
            error.note(Span::default(), format!("searched in {}", folders.join(", ")));
        }
    }
}
