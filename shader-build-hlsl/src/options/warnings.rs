//! What becomes of warnings.

/// Which warnings are shown, and which are errors.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WarningOptions {
    /// The level of a warning that `by_name` lacks: `-no-warnings` allows all and `-WX` denies all.
    pub level: WarningLevel,
    /// `-Wno-NAME` and `-Werror=NAME`, with DXC's names. The last mention of a name holds.
    pub by_name: Vec<(String, WarningLevel)>,
}

impl WarningOptions {
    /// The level of the warning called `name`.
    pub fn level_of(&self, name: &str) -> WarningLevel {
        self.by_name.iter().rev().find(|(known, _)| known == name).map_or(self.level, |&(_, level)| level)
    }
}

/// What becomes of one warning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum WarningLevel {
    /// It is dropped.
    Allow,
    /// It is shown.
    #[default]
    Warn,
    /// It is an error.
    Deny,
}
