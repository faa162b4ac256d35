//! Macro expansion.

use super::Preprocessor;
use super::macros::Macro;
use crate::source::{Origin, OriginKind, Span, Symbol, Token, TokenKind, lex};

/// How deeply uses of macros may nest in each other's arguments.
const MAX_ARGUMENT_DEPTH: usize = 256;

#[derive(Default)]
struct Argument {
    written: Vec<Token>,
    /// Made when first needed.
    expanded: Option<Vec<Token>>,
}

impl Preprocessor<'_> {
    /// The next token that is not the use of a macro.
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_raw();
            if self.in_condition && token.is(Symbol::DEFINED) {
                return self.defined_operator(token);
            }
            let number = self.defined.get(token.symbol) as usize;
            if number == 0 || token.painted {
                return token;
            }
            let definition = self.macros[number - 1];
            if definition.expanding {
                token.painted = true;
                return token;
            }
            if definition.builtin {
                match self.expand_builtin(token) {
                    Some(value) => {
                        return Token { after_space: token.after_space, starts_line: token.starts_line, ..value };
                    }
                    None => continue,
                }
            }
            let mut arguments = Vec::new();
            if definition.parameters.is_some() {
                if !self.next_is_open_paren() {
                    return token;
                }
                arguments = self.arguments(token, definition);
            }
            self.push_expansion(token, number - 1, &mut arguments);
            while let Some(Argument { written, expanded }) = arguments.pop() {
                self.recycle(written);
                self.recycle(expanded.unwrap_or_default());
            }
        }
    }

    fn new_list(&mut self) -> Vec<Token> {
        self.spare_lists.pop().unwrap_or_default()
    }

    fn recycle(&mut self, mut list: Vec<Token>) {
        // A long list is rare, and keeping each would hold on to much memory.
        if matches!(list.capacity(), 1..=1024) {
            list.clear();
            self.spare_lists.push(list);
        }
    }

    /// Expands `tokens` as if nothing followed them.
    pub(super) fn expand_alone(&mut self, tokens: &[Token]) -> Vec<Token> {
        let mut expanded = self.new_list();
        let Some(last) = tokens.last() else { return expanded };
        self.argument_depth += 1;
        if self.argument_depth > MAX_ARGUMENT_DEPTH {
            self.stop(last.span, format!("macro arguments nest deeper than the limit of {MAX_ARGUMENT_DEPTH}"));
        }
        self.pending.push(Token::new(TokenKind::End, Symbol::EMPTY, last.span.after()));
        self.push_pending(tokens);
        loop {
            let token = self.next_expanded();
            if token.is_end() {
                self.argument_depth -= 1;
                return expanded;
            }
            expanded.push(token);
        }
    }

    fn push_pending(&mut self, tokens: &[Token]) {
        let mut left = tokens.len();
        while left > 0 {
            left -= 1;
            self.pending.push(tokens[left]);
        }
    }

    fn next_is_open_paren(&self) -> bool {
        let next = self.pending.iter().rfind(|token| !matches!(token.kind, TokenKind::MacroEnd));
        next.unwrap_or(&self.reading.file.tokens[self.reading.at]).is(Symbol::OPEN_PAREN)
    }

    /// Reads the parenthesized arguments of `name`. There is one for each parameter, even after an error.
    fn arguments(&mut self, name: Token, definition: Macro) -> Vec<Argument> {
        let wanted = definition.parameters.unwrap_or(0) as usize;
        let (mut arguments, mut written, mut depth) = (Vec::with_capacity(wanted), self.new_list(), 0);
        self.next_raw();
        loop {
            let mut token = self.next_raw();
            let number = self.defined.get(token.symbol) as usize;
            token.painted |= number != 0 && self.macros[number - 1].expanding;
            token.starts_line = false;
            match token.symbol {
                _ if token.is_end() => {
                    self.stop(name.span, format!("the arguments of macro `{}` have no closing `)`", self.text(&name)));
                    break;
                }
                Symbol::OPEN_PAREN => depth += 1,
                Symbol::CLOSE_PAREN if depth == 0 => break,
                Symbol::CLOSE_PAREN => depth -= 1,
                Symbol::COMMA if depth == 0 && !(definition.variadic && arguments.len() + 1 == wanted) => {
                    arguments
                        .push(Argument { written: std::mem::replace(&mut written, self.new_list()), expanded: None });
                    continue;
                }
                _ => {}
            }
            self.spend(1, name.span);
            written.push(token);
        }
        if wanted > 0 || !written.is_empty() || !arguments.is_empty() {
            arguments.push(Argument { written, expanded: None });
        }
        let (given, least) = (arguments.len(), wanted - usize::from(definition.variadic));
        if (given < least || given > wanted) && self.unit.complete {
            let (text, plural) = (self.text(&name), if least == 1 { "" } else { "s" });
            let text = format!("macro `{text}` takes {least} argument{plural}, but is given {given}");
            self.diagnostics.error(name.span, text).note(definition.span, "the macro is defined here");
            self.unit.complete = false;
        }
        arguments.resize_with(wanted, Argument::default);
        arguments
    }

    /// Substitutes the arguments into the body of the macro at `index`, and leaves the result to be rescanned.
    fn push_expansion(&mut self, name: Token, index: usize, arguments: &mut [Argument]) {
        let definition = self.macros[index];
        let kind = OriginKind::Macro(name.symbol);
        let origin = self.unit.map.add_origin(Origin { file: definition.file, parent: name.span, kind });
        let (mut at, end) = (definition.body.0 as usize, definition.body.1 as usize);
        let mut result = self.new_list();
        // Whether `##` came last, and whether the operand before it gave any token.
        let (mut pasting, mut has_left) = (false, false);
        let mut optional_end = usize::MAX;
        self.spend(end - at + 1, name.span);
        while at < end && self.unit.complete {
            let mut token = self.bodies[at];
            token.span.origin = origin;
            at += 1;
            let start = result.len();
            if at == optional_end {
                continue;
            } else if token.is(Symbol::HASH_HASH) {
                pasting = true;
                continue;
            } else if definition.variadic && token.is(Symbol::VA_OPT) {
                optional_end = self.after_parentheses(at, end);
                let rest = arguments.len() - 1;
                at = if self.expanded(&mut arguments[rest]).is_empty() { optional_end } else { at + 1 };
                continue;
            } else if token.is(Symbol::HASH) && definition.parameters.is_some() {
                let string = self.stringize(&arguments[self.bodies[at].symbol.index()].written, token.span);
                result.push(Token { after_space: token.after_space, ..string });
                at += 1;
            } else if let TokenKind::Parameter = token.kind {
                let is_rest = definition.variadic && token.symbol.index() + 1 == arguments.len();
                let argument = &mut arguments[token.symbol.index()];
                if pasting && has_left && is_rest && result.last().is_some_and(|last| last.is(Symbol::COMMA)) {
                    // GNU's `, ## __VA_ARGS__` drops the comma when there is nothing after it.
                    result.truncate(start - usize::from(argument.written.is_empty()));
                    pasting = false;
                }
                let is_pasted = pasting || at < end && self.bodies[at].is(Symbol::HASH_HASH);
                if is_pasted && !self.options.legacy_macro_expansion {
                    result.extend_from_slice(&argument.written);
                } else {
                    result.extend_from_slice(self.expanded(argument));
                }
                if result.len() > start {
                    result[start].after_space = token.after_space;
                    self.spend(result.len() - start, name.span);
                }
            } else {
                result.push(token);
            }
            let has_right = result.len() > start;
            if pasting && has_left && has_right {
                self.paste(&mut result, start, token.span);
            }
            (has_left, pasting) = (has_right || pasting && has_left, false);
        }
        if let [first, ..] = result.as_mut_slice() {
            (first.after_space, first.starts_line) = (name.after_space, name.starts_line);
        }
        self.macros[index].expanding = true;
        self.pending.push(Token::new(TokenKind::MacroEnd, Symbol(index as u32), name.span));
        self.push_pending(&result);
        self.recycle(result);
    }

    fn expanded<'t>(&mut self, argument: &'t mut Argument) -> &'t [Token] {
        argument.expanded.get_or_insert_with(|| self.expand_alone(&argument.written))
    }

    /// The position after the parenthesized group of body tokens that starts at `at`.
    fn after_parentheses(&self, at: usize, end: usize) -> usize {
        let mut depth = 0;
        let closes = |token: &Token| {
            depth += i32::from(token.is(Symbol::OPEN_PAREN)) - i32::from(token.is(Symbol::CLOSE_PAREN));
            depth <= 0
        };
        self.bodies[at..end].iter().position(closes).map_or(end, |length| at + length + 1)
    }

    /// Joins the token at `right` to the one before it.
    fn paste(&mut self, tokens: &mut Vec<Token>, right: usize, span: Span) {
        let text = [self.text(&tokens[right - 1]), self.text(&tokens[right])].concat();
        self.spend(text.len() / 4, span);
        if let [joined, _end] = lex(&text, &mut self.sources.interner)[..] {
            let kind = if joined.kind == TokenKind::Directive { TokenKind::Punctuator } else { joined.kind };
            tokens[right - 1] =
                Token { after_space: tokens[right - 1].after_space, ..Token::new(kind, joined.symbol, span) };
            tokens.remove(right);
        } else if !self.options.legacy_macro_expansion {
            // FXC left such tokens side by side, and shaders written for it rely on that.
            self.diagnostics.warning(
                span,
                "invalid-token-paste",
                format!("pasting forms `{text}`, which is not one token"),
            );
        }
    }

    fn stringize(&mut self, tokens: &[Token], span: Span) -> Token {
        let text = self.spell(tokens);
        self.spend(text.len() / 4, span);
        self.string_token(&text, span)
    }

    fn string_token(&mut self, text: &str, span: Span) -> Token {
        let quoted = format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        Token::new(TokenKind::String, self.sources.interner.intern(&quoted), span)
    }

    pub(super) fn number_token(&mut self, value: u32, span: Span) -> Token {
        Token::new(TokenKind::Number, self.sources.interner.intern(&value.to_string()), span)
    }

    /// The value of a macro that the preprocessor computes; `None` if it leaves no token.
    fn expand_builtin(&mut self, name: Token) -> Option<Token> {
        let place = self.unit.map.outside_macros(name.span);
        let value = match name.symbol {
            Symbol::FILE_MACRO => return Some(self.string_token(&self.unit.map.file_name(place), name.span)),
            Symbol::LINE_MACRO => self.unit.map.line(place),
            Symbol::COUNTER_MACRO => {
                self.counter += 1;
                self.counter - 1
            }
            _ if !self.next_is_open_paren() => return Some(name),
            _ => {
                let definition = Macro { parameters: Some(1), variadic: true, ..Macro::default() };
                let operands = self.arguments(name, definition).swap_remove(0).written;
                match name.symbol {
                    Symbol::PRAGMA_OPERATOR => {
                        let operands = self.expand_alone(&operands);
                        self.pragma_operator(name.span, &operands);
                        return None;
                    }
                    Symbol::HAS_INCLUDE => u32::from(self.has_include(name.span, &operands)),
                    _ => 0,
                }
            }
        };
        Some(self.number_token(value, name.span))
    }
}
