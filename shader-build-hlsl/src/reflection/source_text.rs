//! Positions, lines and comments of declarations.

use shader_build_reflect::Position;

use crate::source::{SourceMap, Span};

/// Longer lines are machine-made: they are cut, and hold no documentation.
const MAX_LINE: usize = 400;

/// Reads what surrounds a span.
pub struct SourceText<'a> {
    map: &'a SourceMap,
    /// The name and text of each file.
    files: Vec<(String, &'a str)>,
}

impl<'a> SourceText<'a> {
    pub fn new(map: &'a SourceMap) -> Self {
        SourceText { map, files: map.files().map(|(path, text)| (path.display().to_string(), text)).collect() }
    }

    pub fn position(&self, span: Span) -> Position {
        let Some((file, line, column)) = self.map.position(span) else { return Position::default() };
        Position { file: self.files[file].0.clone(), line, column }
    }

    /// The file's text before the line of `span`, that line before `span`, and the rest of the line.
    fn around(&self, span: Span) -> Option<(&'a str, &'a str, &'a str)> {
        let (file, _, column) = self.map.position(span).filter(|&(_, _, column)| (column as usize) < MAX_LINE)?;
        let (before, rest) = self.files[file].1.split_at_checked(self.map.outside_macros(span).start as usize)?;
        let (above, left) = before.split_at_checked(before.len() + 1 - column as usize)?;
        let right = &rest[..rest.floor_char_boundary(MAX_LINE)];
        Some((above, left, right.lines().next().unwrap_or_default()))
    }

    pub fn line(&self, span: Span) -> String {
        self.around(span).map(|(_, left, right)| format!("{left}{right}")).unwrap_or_default()
    }

    /// The comment right above the declaration whose name is at `span`, else the one that ends its line.
    pub fn doc(&self, span: Span) -> String {
        let Some((above, left, right)) = self.around(span) else { return String::new() };
        let starts_line = !left.contains([';', '{', '}']);
        let mut lines = if starts_line { comment_above(above) } else { Vec::new() };
        if lines.is_empty()
            && let Some((code, comment)) = right.split_once("//")
            && code.matches([';', '{']).count() <= 1
        {
            lines.push(comment.trim_start_matches(['/', '!', '<']).trim());
        }
        lines.join("\n").trim().to_owned()
    }
}

/// The lines of the comment that ends `text`, past any attributes.
fn comment_above(text: &str) -> Vec<&str> {
    let is_attribute = |line: &&str| line.starts_with('[') && line.ends_with(']');
    let mut upwards = text.lines().rev().map(str::trim).skip_while(is_attribute).peekable();
    let mut lines = Vec::new();
    if upwards.peek().is_some_and(|line| line.ends_with("*/")) {
        for line in upwards {
            let (code, comment) = line.split_once("/*").unwrap_or(("", line));
            if !code.is_empty() {
                return Vec::new();
            }
            lines.push(comment.trim_end_matches("*/").trim_start_matches(['*', '!']));
            if line.starts_with("/*") {
                break;
            }
        }
    } else {
        lines.extend(upwards.map_while(|line| Some(line.strip_prefix("//")?.trim_start_matches(['/', '!']))));
    }
    // A rule of dashes or stars is decoration.
    lines.retain(|line| line.trim().is_empty() || line.contains(char::is_alphanumeric));
    lines.into_iter().rev().map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end()).collect()
}
