//! How pragmas change which warnings are shown, and which become errors.

use crate::options::{WarningLevel, WarningOptions};

/// Warnings that stop the compilation unless an option or a pragma names them.
const ERRORS_BY_DEFAULT: [&str; 1] = ["return-type"];

/// A `#pragma` that changes the levels for the text after it.
#[derive(Clone, Debug)]
pub(crate) enum WarningPragma {
    Push,
    Pop,
    Set(String, WarningLevel),
}

/// The levels in force at one point of the text.
pub(super) struct Levels<'a> {
    options: &'a WarningOptions,
    settings: Vec<(&'a str, WarningLevel)>,
    pushed: Vec<usize>,
}

impl<'a> Levels<'a> {
    pub fn new(options: &'a WarningOptions) -> Self {
        Levels { options, settings: Vec::new(), pushed: Vec::new() }
    }

    pub fn apply(&mut self, pragma: &'a WarningPragma) {
        match pragma {
            WarningPragma::Push => self.pushed.push(self.settings.len()),
            WarningPragma::Pop => self.settings.truncate(self.pushed.pop().unwrap_or(usize::MAX)),
            WarningPragma::Set(name, level) => self.settings.push((name, *level)),
        }
    }

    pub fn of(&self, warning: &str) -> WarningLevel {
        let setting = self.settings.iter().rfind(|(name, _)| *name == warning || *name == "everything");
        let is_named = self.options.by_name.iter().any(|(name, _)| name == warning);
        match setting {
            Some(&(_, level)) => level,
            None if !is_named && ERRORS_BY_DEFAULT.contains(&warning) => WarningLevel::Deny,
            None => self.options.level_of(warning),
        }
    }
}
