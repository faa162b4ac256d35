//! What surrounds a declaration: attributes, semantics, registers, and the leftovers of the effect framework.

use super::ast::{Annotation, Attribute, Declarator};
use super::items::Place;
use super::{Parser, finish_list};
use crate::hir::Run;
use crate::source::Symbol;

impl Parser<'_> {
    /// Any number of `[a, b]` and `[[a, b]]`.
    #[inline(always)]
    pub(super) fn attributes(&mut self) -> Run {
        let mut attributes = Run { start: 0, len: 0 };
        self.more_attributes(&mut attributes);
        attributes
    }

    pub(super) fn more_attributes(&mut self, attributes: &mut Run) {
        if !self.next.is(Symbol::OPEN_BRACKET) {
            return;
        }
        let mark = self.open_attributes.len();
        self.open_attributes.extend_from_slice(attributes.of(&self.ast.attributes));
        while self.next.is(Symbol::OPEN_BRACKET) {
            let open = self.span();
            self.advance();
            let is_doubled = self.eat(Symbol::OPEN_BRACKET);
            while !matches!(self.next, Symbol::CLOSE_BRACKET | Symbol::EMPTY) {
                let attribute = self.attribute();
                self.open_attributes.push(attribute);
                if !self.eat(Symbol::COMMA) {
                    break;
                }
            }
            for _ in 0..=u8::from(is_doubled) {
                self.close(Symbol::CLOSE_BRACKET, open);
            }
        }
        *attributes = finish_list(&mut self.ast.attributes, &mut self.open_attributes, mark);
    }

    fn attribute(&mut self) -> Attribute {
        let (mut name, start) = self.name();
        let mut namespace = None;
        if self.eat(Symbol::COLON_COLON) {
            namespace = Some(std::mem::replace(&mut name, self.name().0));
        }
        let span = self.since(start);
        let arguments = if self.next.is(Symbol::OPEN_PAREN) { self.list(Symbol::CLOSE_PAREN) } else { Run::default() };
        Attribute { namespace, name, arguments, span }
    }

    /// Everything between a declared name and its initializer or body.
    pub(super) fn annotations(&mut self, declarator: &mut Declarator, place: Place) {
        if !self.next.is(Symbol::COLON) && !self.next.is(Symbol::LESS) {
            return;
        }
        let mark = self.open_annotations.len();
        self.open_annotations.extend_from_slice(declarator.annotations.of(&self.ast.annotations));
        loop {
            if self.next.is(Symbol::LESS) {
                self.skip_effect_syntax("annotation", Symbol::LESS, Symbol::GREATER);
                continue;
            }
            if !self.eat(Symbol::COLON) {
                break;
            }
            let (start, is_call) = (self.span(), self.token(self.at + 1).is(Symbol::OPEN_PAREN));
            let annotation = match self.next {
                Symbol::REGISTER => self.register(),
                Symbol::PACKOFFSET => self.pack_offset(),
                // The access qualifiers of a ray payload's field mean nothing to SPIR-V.
                word if is_call && matches!(self.interner.text(word), "read" | "write") => {
                    self.advance();
                    self.skip_brackets(Symbol::OPEN_PAREN, Symbol::CLOSE_PAREN);
                    continue;
                }
                _ if self.is_name(self.at) && !self.is_bit_width(place) => Annotation::Semantic(self.name().0),
                _ if place == Place::Struct => {
                    declarator.bits = Some(self.assignment());
                    continue;
                }
                _ => break self.expected("a semantic"),
            };
            self.open_annotations.push((annotation, self.since(start)));
        }
        declarator.annotations = finish_list(&mut self.ast.annotations, &mut self.open_annotations, mark);
    }

    /// Whether the name here starts an expression; alone it is a semantic, even if a constant has that name.
    fn is_bit_width(&self, place: Place) -> bool {
        let then = self.token(self.at + 1).symbol;
        place == Place::Struct
            && (then.precedence() > 0 && !then.is(Symbol::LESS)
                || matches!(then, Symbol::COLON_COLON | Symbol::OPEN_PAREN))
    }

    fn register(&mut self) -> Annotation {
        let (mut profile, mut slot, mut offset, mut space) = (None, None, None, None);
        self.advance();
        let open = self.span();
        self.expect(Symbol::OPEN_PAREN);
        loop {
            let (word, span) = self.name();
            let text = self.interner.text(word);
            let (letters, number) = split_number(text);
            match (letters.as_bytes(), number) {
                (_, Some(number)) if letters.eq_ignore_ascii_case("space") && space.is_none() => space = Some(number),
                (&[letter], Some(number)) if slot.is_none() => slot = Some((letter.to_ascii_lowercase(), number)),
                ([_, _, ..], _) if slot.is_none() && profile.is_none() && self.next.is(Symbol::COMMA) => {
                    profile = Some(word)
                }
                _ => self.fail(span, "expected a register such as `t0`, or a space such as `space1`"),
            }
            let bracket = self.span();
            if self.eat(Symbol::OPEN_BRACKET) {
                offset = Some(self.enclosed(Symbol::CLOSE_BRACKET, bracket));
            }
            if !self.eat(Symbol::COMMA) {
                break;
            }
        }
        self.close(Symbol::CLOSE_PAREN, open);
        Annotation::Register { profile, slot, offset, space }
    }

    fn pack_offset(&mut self) -> Annotation {
        self.advance();
        let open = self.span();
        self.expect(Symbol::OPEN_PAREN);
        let (word, span) = self.name();
        let component = if self.eat(Symbol::DOT) { self.name().0 } else { Symbol::EMPTY };
        let row = match split_number(self.interner.text(word)) {
            ("c" | "C", number) => number.unwrap_or(0).checked_mul(16),
            _ => None,
        };
        let column = match self.interner.text(component) {
            "" | "x" | "r" => Some(0),
            "y" | "g" => Some(4),
            "z" | "b" => Some(8),
            "w" | "a" => Some(12),
            _ => None,
        };
        let bytes = row.zip(column).map(|(row, column)| row + column);
        if bytes.is_none() {
            self.fail(self.since(span), "expected an offset such as `c2` or `c2.y`");
        }
        self.close(Symbol::CLOSE_PAREN, open);
        Annotation::PackOffset(bytes.unwrap_or(0))
    }

    /// Skips `{ Filter = ...; }` or `= sampler_state { ... }` after a variable, and says whether there was one.
    pub(super) fn skip_state_block(&mut self) -> bool {
        if self.next.is(Symbol::EQUAL) && self.token(self.at + 1).is(Symbol::SAMPLER_STATE) {
            self.jump(self.at + 2);
        } else if !self.next.is(Symbol::OPEN_BRACE) {
            return false;
        }
        self.skip_effect_syntax("state block", Symbol::OPEN_BRACE, Symbol::CLOSE_BRACE);
        true
    }

    pub(super) fn skip_technique(&mut self) {
        self.jump(self.at + 1 + usize::from(self.is_name(self.at + 1)));
        if self.next.is(Symbol::LESS) {
            self.skip_brackets(Symbol::LESS, Symbol::GREATER);
        }
        self.skip_effect_syntax("technique", Symbol::OPEN_BRACE, Symbol::CLOSE_BRACE);
    }

    fn skip_effect_syntax(&mut self, what: &str, opener: Symbol, closer: Symbol) {
        self.diagnostics.warning(self.span(), "effects-syntax", format!("this effect {what} is ignored"));
        self.skip_brackets(opener, closer);
    }

    fn skip_brackets(&mut self, opener: Symbol, closer: Symbol) {
        let open = self.span();
        self.expect(opener);
        let mut depth = 0;
        while !self.at_end() && (depth > 0 || !self.next.is(closer)) {
            depth += i32::from(self.next.is(opener)) - i32::from(self.next.is(closer));
            self.advance();
        }
        self.close(closer, open);
    }
}

/// Splits `space12` into its letters and its number.
fn split_number(word: &str) -> (&str, Option<u32>) {
    let letters = word.trim_end_matches(|character: char| character.is_ascii_digit());
    (letters, word[letters.len()..].parse().ok())
}
