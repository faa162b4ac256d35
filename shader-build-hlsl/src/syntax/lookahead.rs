//! Looks ahead, without consuming, to settle the ambiguities that HLSL has from C++.

use super::names::Kind;
use super::types::modifier;
use super::{Parser, split_numeric_name};
use crate::source::{Symbol, TokenKind};

/// How many tokens the brackets in a type may span.
const MAX_LOOKAHEAD: usize = 1024;

impl Parser<'_> {
    /// The position after the angle brackets that open at `at`, if they close as a template's could.
    /// Where half of a `>>` closes them, that is the position of the `>>`.
    pub(super) fn after_angle_brackets(&self, start: usize) -> Option<usize> {
        let (mut at, mut angles, mut brackets) = (start + 1, 1, 0);
        while at < start + MAX_LOOKAHEAD {
            match self.tokens[at].symbol {
                Symbol::OPEN_PAREN | Symbol::OPEN_BRACKET => brackets += 1,
                Symbol::CLOSE_PAREN | Symbol::CLOSE_BRACKET if brackets > 0 => brackets -= 1,
                Symbol::CLOSE_PAREN | Symbol::CLOSE_BRACKET | Symbol::EMPTY => return None,
                Symbol::SEMICOLON | Symbol::OPEN_BRACE | Symbol::CLOSE_BRACE => return None,
                _ if brackets > 0 => {}
                Symbol::LESS if self.is_name(at - 1) && !self.names.is_variable_here(self.tokens[at - 1].symbol) => {
                    angles += 1
                }
                Symbol::SHR if angles == 1 => return Some(at),
                Symbol::SHR => angles -= 2,
                Symbol::GREATER => angles -= 1,
                _ => {}
            }
            at += 1;
            if angles == 0 {
                return Some(at);
            }
        }
        None
    }

    /// The position after the path at `at`, read as a type's, and the position of its last name.
    fn after_path(&self, mut at: usize) -> Option<(usize, usize)> {
        at += self.token(at).is(Symbol::COLON_COLON) as usize;
        loop {
            if !self.is_name(at) {
                return None;
            }
            let last = at;
            at += 1;
            if self.tokens[at].is(Symbol::LESS) {
                at = self.after_angle_brackets(at)?;
            }
            if !self.tokens[at].is(Symbol::COLON_COLON) {
                return Some((at, last));
            }
            at += 1 + (self.has_templates && self.tokens[at + 1].is(Symbol::TEMPLATE)) as usize;
        }
    }

    /// Like [`Self::after_path`], with what may follow in a cast: `const` and array dimensions.
    fn after_type(&self, start: usize) -> Option<(usize, usize)> {
        let (mut at, last) = self.after_path(start)?;
        at += self.tokens[at].is(Symbol::CONST) as usize;
        let mut brackets = 0;
        while brackets > 0 || self.tokens[at].is(Symbol::OPEN_BRACKET) {
            match self.tokens[at].symbol {
                Symbol::OPEN_BRACKET => brackets += 1,
                Symbol::CLOSE_BRACKET => brackets -= 1,
                _ if self.tokens[at].is_end() || at > start + MAX_LOOKAHEAD => return None,
                _ => {}
            }
            at += 1;
        }
        Some((at, last))
    }

    /// Whether the word at `at` is a modifier before a type. Most modifiers are also fine names.
    pub(super) fn is_modifier(&self, at: usize) -> bool {
        let symbol = self.token(at).symbol;
        if modifier(symbol).is_none() {
            return false;
        }
        let then = self.token(at + 1);
        symbol.is_reserved()
            || (then.is_word() || then.is(Symbol::COLON_COLON) && then.after_space)
                && (!self.names.is(symbol, Kind::Type) || self.token(at + 2).is_word())
    }

    /// Whether the token at `at` is a keyword that only a type can start with.
    fn is_type_keyword(&self, at: usize) -> bool {
        match self.token(at).symbol {
            Symbol::STRUCT | Symbol::CLASS | Symbol::ENUM | Symbol::INTERFACE => true,
            Symbol::TYPENAME => self.has_templates,
            Symbol::DECLTYPE | Symbol::GNU_DECLTYPE => self.token(at + 1).is(Symbol::OPEN_PAREN),
            _ => self.is_modifier(at),
        }
    }

    fn is_known_type(&self, name: Symbol) -> bool {
        self.names.is(name, Kind::Type)
            || !self.names.is_variable_here(name) && split_numeric_name(self.interner.text(name)).is_some()
    }

    /// Whether the statement that starts here declares something.
    pub(super) fn at_declaration(&self) -> bool {
        self.is_type_keyword(self.at) || self.after_path(self.at).is_some_and(|(end, _)| self.tokens[end].is_word())
    }

    /// Whether the parenthesis here opens a cast.
    pub(super) fn at_cast(&self) -> bool {
        let start = self.at + 1;
        if self.is_type_keyword(start) {
            return true;
        }
        if self.names.is_variable_here(self.tokens[start].symbol) && !self.token(start + 1).is(Symbol::CLOSE_PAREN) {
            return false;
        }
        let Some((end, last)) = self.after_type(start) else { return false };
        if !self.tokens[end].is(Symbol::CLOSE_PAREN) {
            return false;
        }
        let (name, operand) = (self.tokens[last].symbol, &self.tokens[end + 1]);
        let is_type = || {
            self.is_known_type(name)
                || self.tokens[last + 1].is(Symbol::LESS)
                || last > start && self.names.was(name, Kind::Type)
        };
        match operand.symbol {
            Symbol::BANG | Symbol::TILDE | Symbol::COLON_COLON => true,
            Symbol::OPEN_PAREN => is_type() || !self.names.is_variable_here(name),
            Symbol::PLUS | Symbol::MINUS | Symbol::PLUS_PLUS | Symbol::MINUS_MINUS | Symbol::OPEN_BRACE => is_type(),
            _ => !matches!(operand.kind, TokenKind::Punctuator | TokenKind::End),
        }
    }

    /// Whether the template argument or `sizeof` operand that starts here reads as a type.
    pub(super) fn at_type_argument(&self) -> bool {
        if self.is_type_keyword(self.at) {
            return true;
        }
        // Brackets too long to look through are taken for a template's.
        let is_unclosed = || {
            self.token(self.at + 1).is(Symbol::LESS) && !self.names.was(self.next, Kind::Value) && self.is_name(self.at)
        };
        !self.names.is_variable_here(self.next)
            && self.after_type(self.at).map_or_else(is_unclosed, |(end, last)| {
                let is_element = self.tokens[last + 1].is(Symbol::OPEN_BRACKET)
                    && self.names.is(self.tokens[last].symbol, Kind::Value);
                !is_element
                    && matches!(
                        self.tokens[end].symbol,
                        Symbol::COMMA | Symbol::GREATER | Symbol::SHR | Symbol::CLOSE_PAREN
                    )
            })
    }

    /// Whether the `<` here, after `name` in an expression, opens template arguments.
    pub(super) fn at_template_arguments(&self, name: Symbol, is_qualified: bool) -> bool {
        let is_template =
            if is_qualified { self.names.was(name, Kind::Template) } else { self.names.is(name, Kind::Template) };
        if !is_template && self.names.was(name, Kind::Value) {
            return false;
        }
        let Some(end) = self.after_angle_brackets(self.at) else { return false };
        let is_applied = matches!(self.tokens[end].symbol, Symbol::OPEN_PAREN | Symbol::COLON_COLON);
        // A name that was never declared is built in, or is a member that is declared further down.
        if is_template {
            is_applied || !is_qualified || !self.names.was(name, Kind::Value)
        } else {
            is_applied && !self.names.is_variable_here(self.tokens[self.at + 1].symbol)
        }
    }
}
