//! `#pragma` and `_Pragma`. Unknown pragmas are ignored, as in DXC.

use super::Preprocessor;
use crate::diagnostics::WarningPragma;
use crate::options::WarningLevel;
use crate::source::{Span, Symbol, Token, TokenKind, lex, unescape};

/// FXC's numbers for the warnings that we have too.
const NUMBERED_WARNINGS: [(&str, &str); 5] = [
    ("1519", "macro-redefined"),
    ("3078", "for-redefinition"),
    ("3206", "conversion"),
    ("3578", "parameter-usage"),
    ("4000", "uninitialized"),
];

/// A `#pragma shader_build` line.
#[derive(Clone, PartialEq, Eq)]
pub struct Pragma {
    /// The whole line after `#pragma`.
    pub span: Span,
    /// The spelling and place of each token after `shader_build`. Macros are not expanded.
    pub tokens: Vec<(String, Span)>,
}

impl Preprocessor<'_> {
    pub(super) fn pragma_operator(&mut self, span: Span, operands: &[Token]) {
        let [string @ Token { kind: TokenKind::String, .. }] = operands else {
            self.diagnostics.error(span, "`_Pragma` takes one string");
            return;
        };
        let mut tokens = lex(&unescape(self.text(string)), &mut self.sources.interner);
        tokens.pop();
        tokens.iter_mut().for_each(|token| token.span = span);
        self.pragma(span, &tokens);
    }

    pub(super) fn pragma(&mut self, span: Span, tokens: &[Token]) {
        let words: Vec<&str> = tokens.iter().map(|token| self.sources.interner.text(token.symbol)).collect();
        match words[..] {
            ["once", ..] => self.pragma_once(),
            ["shader_build", ..] => self.unit.pragmas.push(Pragma {
                span: tokens[0].span.to(tokens[tokens.len() - 1].span),
                tokens: words.iter().zip(tokens).skip(1).map(|(&word, token)| (word.to_owned(), token.span)).collect(),
            }),
            ["pack_matrix", ..] => match tokens.get(2).map(|order| order.symbol) {
                Some(order @ (Symbol::ROW_MAJOR | Symbol::COLUMN_MAJOR)) => {
                    self.unit.matrix_packing.push((self.unit.tokens.len(), order == Symbol::ROW_MAJOR));
                }
                _ => {
                    _ = self.diagnostics.warning(span, "ignored-pragmas", "expected `(row_major)` or `(column_major)`")
                }
            },
            [action @ ("push_macro" | "pop_macro"), "(", name, ")"] => {
                let (is_push, name) = (action == "push_macro", name.trim_matches('"').to_owned());
                let name = self.sources.interner.intern(&name);
                let saved = self.saved_macros.entry(name).or_default();
                if is_push {
                    saved.push(self.defined.get(name));
                } else if let Some(definition) = saved.pop() {
                    self.defined.set(name, definition);
                }
            }
            ["message", ..] => {
                let strings = tokens.iter().filter(|token| token.kind == TokenKind::String);
                let text: String = strings.map(|string| unescape(self.text(string))).collect();
                self.diagnostics.warning(span, "#pragma-messages", text);
            }
            ["dxc" | "clang" | "GCC", "diagnostic", "push"] | ["warning", "(", "push", ..] => {
                self.diagnostics.add_pragma(span, WarningPragma::Push);
            }
            ["dxc" | "clang" | "GCC", "diagnostic", "pop"] | ["warning", "(", "pop", ..] => {
                self.diagnostics.add_pragma(span, WarningPragma::Pop);
            }
            ["dxc" | "clang" | "GCC", "diagnostic", level, option] => {
                let name = option.trim_matches('"').trim_start_matches("-W");
                if let Some(level) = level_named(level) {
                    self.diagnostics.add_pragma(span, WarningPragma::Set(name.to_owned(), level));
                }
            }
            ["warning", ref settings @ ..] => {
                let mut level = None;
                for word in settings {
                    // DXC ignores this pragma, so shaders that ask FXC for errors must still compile.
                    level = level_named(word)
                        .map(|it| if it == WarningLevel::Deny { WarningLevel::Warn } else { it })
                        .or(level);
                    let known = NUMBERED_WARNINGS.iter().find(|(number, _)| number == word);
                    if let (Some(level), Some(&(_, name))) = (level, known) {
                        self.diagnostics.add_pragma(span, WarningPragma::Set(name.to_owned(), level));
                    }
                }
            }
            _ => {}
        }
    }
}

fn level_named(word: &str) -> Option<WarningLevel> {
    match word {
        "ignored" | "disable" => Some(WarningLevel::Allow),
        "warning" | "default" | "once" => Some(WarningLevel::Warn),
        "error" | "fatal" => Some(WarningLevel::Deny),
        _ => None,
    }
}
