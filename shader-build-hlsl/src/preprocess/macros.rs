//! Macro definitions.

use super::Preprocessor;
use crate::source::{Span, Symbol, Token, TokenKind};

const MAX_PARAMETERS: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Macro {
    /// The name, where it was defined.
    pub span: Span,
    /// The file that spells the body.
    pub file: u32,
    /// The body's range among the preprocessor's bodies.
    pub body: (u32, u32),
    /// `None` for an object-like macro. The count includes `...`.
    pub parameters: Option<u32>,
    pub variadic: bool,
    /// The preprocessor computes its value.
    pub builtin: bool,
    /// Its expansion is being rescanned.
    pub expanding: bool,
}

impl Preprocessor<'_> {
    pub(super) fn define_builtins(&mut self) {
        self.macros.push(Macro { builtin: true, ..Macro::default() });
        for name in [
            Symbol::FILE_MACRO,
            Symbol::LINE_MACRO,
            Symbol::COUNTER_MACRO,
            Symbol::PRAGMA_OPERATOR,
            Symbol::HAS_INCLUDE,
            Symbol::HAS_FEATURE,
            Symbol::HAS_EXTENSION,
            Symbol::HAS_BUILTIN,
            Symbol::HAS_ATTRIBUTE,
        ] {
            self.defined.set(name, 1);
        }
    }

    /// The name that starts the operands of the directive at `directive`.
    pub(super) fn macro_name(&mut self, directive: Span, operands: &[Token]) -> Option<Symbol> {
        match operands {
            [name, ..] if name.is_word() && !name.is(Symbol::DEFINED) => return Some(name.symbol),
            [other, ..] => self.diagnostics.error(other.span, "expected the name of a macro"),
            [] => self.diagnostics.error(directive.after(), "expected the name of a macro"),
        };
        None
    }

    pub(super) fn define(&mut self, directive: Span, operands: &[Token]) {
        let Some(name) = self.macro_name(directive, operands) else { return };
        let mut definition = Macro { span: operands[0].span, file: self.reading.file_index, ..Macro::default() };
        let mut parameters = Vec::new();
        let mut at = 1;
        if operands.len() > 1 && operands[1].is(Symbol::OPEN_PAREN) && !operands[1].after_space {
            match parameter_list(operands, &mut parameters) {
                Ok(end) => at = end,
                Err((span, text)) => return self.stop(span, text.into()),
            }
            definition.parameters = Some(parameters.len() as u32);
            definition.variadic = operands[at - 2].is(Symbol::ELLIPSIS);
        }
        let (start, parameters) = (self.bodies.len(), parameters.as_slice());
        while at < operands.len() {
            let mut token = operands[at];
            let mut position = 0;
            while position < parameters.len() && !token.is(parameters[position]) {
                position += 1;
            }
            if position < parameters.len() {
                (token.kind, token.symbol) = (TokenKind::Parameter, Symbol(position as u32));
            }
            self.bodies.push(token);
            at += 1;
        }
        definition.body = (start as u32, self.bodies.len() as u32);
        if let Some((span, text)) = misplaced_operator(&self.bodies[start..], definition.parameters.is_some()) {
            return self.stop(span, text.into());
        }
        let earlier = self.defined.get(name) as usize;
        if earlier != 0 && !self.is_same_definition(self.macros[earlier - 1], definition) {
            let text = format!("macro `{}` is redefined", self.text(&operands[0]));
            let warning = self.diagnostics.warning(definition.span, "macro-redefined", text);
            warning.note(self.macros[earlier - 1].span, "the earlier definition is here");
        }
        self.macros.push(definition);
        self.defined.set(name, self.macros.len() as u32);
    }

    fn is_same_definition(&self, a: Macro, b: Macro) -> bool {
        let body = |of: Macro| {
            self.bodies[of.body.0 as usize..of.body.1 as usize].iter().map(|token| (token.kind, token.symbol))
        };
        a.parameters == b.parameters && body(a).eq(body(b))
    }
}

/// Reads the parameters after `NAME(`, and returns where the body starts.
fn parameter_list(operands: &[Token], parameters: &mut Vec<Symbol>) -> Result<usize, (Span, &'static str)> {
    let mut at = 2;
    loop {
        match &operands[at..] {
            [close, ..] if close.is(Symbol::CLOSE_PAREN) && at == 2 => return Ok(3),
            [dots, close, ..] if dots.is(Symbol::ELLIPSIS) && close.is(Symbol::CLOSE_PAREN) => {
                parameters.push(Symbol::VA_ARGS);
                return Ok(at + 2);
            }
            [name, ..] if parameters.len() >= MAX_PARAMETERS => {
                return Err((name.span, "this macro has more than the limit of 256 parameters"));
            }
            [name, ..] if parameters.contains(&name.symbol) => {
                return Err((name.span, "this parameter is named twice"));
            }
            [name, rest @ ..] if name.is_word() => {
                parameters.push(name.symbol);
                match rest {
                    [comma, ..] if comma.is(Symbol::COMMA) => at += 2,
                    [close, ..] if close.is(Symbol::CLOSE_PAREN) => return Ok(at + 2),
                    [dots, close, ..] if dots.is(Symbol::ELLIPSIS) && close.is(Symbol::CLOSE_PAREN) => {
                        return Ok(at + 3);
                    }
                    _ => return Err((name.span.after(), "expected `,` or `)` in the macro's parameters")),
                }
            }
            _ => return Err((operands[at - 1].span.after(), "expected the name of a macro parameter")),
        }
    }
}

fn misplaced_operator(body: &[Token], has_parameters: bool) -> Option<(Span, &'static str)> {
    let mut at = 0;
    while at < body.len() {
        let is_last = at + 1 == body.len();
        if body[at].is(Symbol::HASH_HASH) && (at == 0 || is_last) {
            return Some((body[at].span, "`##` cannot start or end a macro's body"));
        }
        if has_parameters && body[at].is(Symbol::HASH) && (is_last || body[at + 1].kind != TokenKind::Parameter) {
            return Some((body[at].span, "`#` must be followed by a parameter of the macro"));
        }
        at += 1;
    }
    None
}
