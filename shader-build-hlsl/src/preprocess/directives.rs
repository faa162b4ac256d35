//! Directive lines, and the conditionals that skip text.

use super::{Preprocessor, append_with_origin};
use crate::diagnostics::nearest;
use crate::source::{Origin, OriginKind, Span, Symbol, Token, TokenKind, unescape};

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    pub span: Span,
    /// One of its branches was chosen.
    taken: bool,
    seen_else: bool,
}

impl Preprocessor<'_> {
    /// Carries out the directive at the reading position.
    pub(super) fn directive(&mut self) {
        let line = self.take_line();
        self.carry_out(&line);
        self.line = line;
    }

    fn carry_out(&mut self, line: &[Token]) {
        let [_hash, keyword, operands @ ..] = line else { return };
        let span = keyword.span;
        match keyword.symbol {
            Symbol::DEFINE => self.define(span, operands),
            Symbol::UNDEF => {
                if let Some(name) = self.macro_name(span, operands) {
                    self.defined.set(name, 0);
                }
            }
            Symbol::INCLUDE => self.include(span, operands),
            Symbol::IF | Symbol::IFDEF | Symbol::IFNDEF => {
                self.conditionals.push(Conditional { span, taken: false, seen_else: false });
                self.branch(keyword, operands);
            }
            Symbol::ELSE | Symbol::ELIF | Symbol::ELIFDEF | Symbol::ELIFNDEF | Symbol::ENDIF
                if self.conditionals.len() == self.reading.conditionals =>
            {
                self.diagnostics.error(span, format!("`#{}` has no `#if` before it", self.text(keyword)));
            }
            Symbol::ELSE | Symbol::ELIF | Symbol::ELIFDEF | Symbol::ELIFNDEF => self.branch(keyword, operands),
            Symbol::ENDIF => _ = self.conditionals.pop(),
            Symbol::PRAGMA => self.pragma(span, operands),
            Symbol::LINE => self.line_directive(span, operands),
            _ if keyword.kind == TokenKind::Number => self.line_directive(span, &line[1..]),
            Symbol::ERROR => _ = self.diagnostics.error(span, format!("#error {}", self.spell(operands))),
            Symbol::WARNING => _ = self.diagnostics.warning(span, "#warnings", self.spell(operands)),
            _ => {
                let text = self.sources.interner.text(keyword.symbol);
                let known = "define undef include if ifdef ifndef else elif endif pragma line error warning";
                let error = self.diagnostics.error(span, format!("unknown directive `#{text}`"));
                if let Some(nearest) = nearest(text, known.split(' ')) {
                    error.help(format!("did you mean `#{nearest}`?"));
                }
            }
        }
    }

    fn take_line(&mut self) -> Vec<Token> {
        let tokens: &[Token] = &self.reading.file.tokens;
        let start = self.reading.at;
        let mut end = start + 1;
        while !tokens[end].starts_line {
            end += 1;
        }
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        append_with_origin(&mut line, &tokens[start..end], self.reading.directive_origin);
        self.reading.at = end;
        self.reading.directive += 1;
        line
    }

    /// Enters or skips a branch of the innermost conditional.
    fn branch(&mut self, keyword: &Token, operands: &[Token]) {
        let innermost = self.conditionals.len() - 1;
        if std::mem::replace(&mut self.conditionals[innermost].seen_else, keyword.is(Symbol::ELSE)) {
            self.diagnostics.error(keyword.span, format!("`#{}` comes after `#else`", self.text(keyword)));
        }
        let chosen = !self.conditionals[innermost].taken
            && match keyword.symbol {
                Symbol::ELSE => true,
                Symbol::IF | Symbol::ELIF => self.condition(keyword.span, operands),
                test => self.macro_name(keyword.span, operands).is_some_and(|name| {
                    (self.defined.get(name) != 0) == matches!(test, Symbol::IFDEF | Symbol::ELIFDEF)
                }),
            };
        if chosen {
            self.conditionals[innermost].taken = true;
        } else {
            self.skip_branch();
        }
    }

    /// Moves to the directive that ends the present branch, or to the end of the file.
    fn skip_branch(&mut self) {
        let (tokens, directives): (&[Token], &[u32]) = (&self.reading.file.tokens, &self.reading.file.directives);
        let (mut next, mut depth) = (self.reading.directive, 0);
        while next < directives.len() {
            let keyword = &tokens[directives[next] as usize + 1];
            match keyword.symbol {
                _ if keyword.starts_line => {}
                Symbol::IF | Symbol::IFDEF | Symbol::IFNDEF => depth += 1,
                Symbol::ELSE | Symbol::ELIF | Symbol::ELIFDEF | Symbol::ELIFNDEF | Symbol::ENDIF if depth == 0 => break,
                Symbol::ENDIF => depth -= 1,
                _ => {}
            }
            next += 1;
        }
        self.reading.at = if next < directives.len() { directives[next] as usize } else { tokens.len() - 1 };
        self.reading.directive = next;
    }

    fn line_directive(&mut self, span: Span, operands: &[Token]) {
        let operands = self.expand_alone(operands);
        let Some(number) = operands.first().and_then(|number| self.text(number).parse::<i32>().ok()) else {
            self.diagnostics.error(span, "`#line` needs a line number");
            return;
        };
        let Some(Origin { file, parent, kind: OriginKind::File { mut name, .. } }) = self.unit.map.origin(span) else {
            return;
        };
        if let Some(given) = operands.get(1).filter(|given| given.kind == TokenKind::String) {
            name = Some(self.unit.map.line_names.len() as u32);
            self.unit.map.line_names.push(unescape(self.text(given)));
        }
        if !self.options.ignore_line_directives {
            let line_shift = number - self.reading.file.line_at(span.start).0 as i32 - 1;
            let kind = OriginKind::File { line_shift, name };
            self.reading.directive_origin = self.unit.map.add_directive_origin(Origin { file, parent, kind });
            self.reading.origin = 0;
        }
    }
}
