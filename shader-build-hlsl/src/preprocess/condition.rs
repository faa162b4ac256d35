//! The expressions of `#if` and `#elif`.

use super::Preprocessor;
use crate::source::{Interner, Number, Span, Symbol, Token, TokenKind, character_value, parse_number};

const MAX_DEPTH: usize = 256;

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self, directive: Span, operands: &[Token]) -> bool {
        let (origins, reported) = (self.unit.map.origins.len(), self.diagnostics.mark());
        self.in_condition = true;
        let mut tokens = self.expand_alone(operands);
        self.in_condition = false;
        tokens.push(Token::new(
            TokenKind::End,
            Symbol::EMPTY,
            operands.last().map_or(directive, |last| last.span).after(),
        ));
        let mut evaluator = Evaluator { tokens: &tokens, interner: &self.sources.interner, depth: 0 };
        match evaluator.conditional(true).and_then(|value| evaluator.expect(Symbol::EMPTY).map(|()| value)) {
            Ok(value) => {
                // So the spans that follow are the same, whichever macros a permutation defines.
                if self.diagnostics.mark() == reported {
                    self.unit.map.origins.truncate(origins);
                }
                value.bits != 0
            }
            Err((span, text)) => {
                self.stop(span, text);
                false
            }
        }
    }

    /// Reads the operand of `defined`, and gives 1 or 0.
    pub(super) fn defined_operator(&mut self, keyword: Token) -> Token {
        let mut name = self.next_raw();
        let mut last = name;
        let mut is_closed = true;
        if name.is(Symbol::OPEN_PAREN) {
            name = self.next_raw();
            last = if name.is_end() { name } else { self.next_raw() };
            is_closed = last.is(Symbol::CLOSE_PAREN);
        }
        if !name.is_word() || !is_closed {
            self.stop(last.span, "expected `defined NAME` or `defined(NAME)`".into());
        }
        self.number_token(u32::from(self.defined.get(name.symbol) != 0), keyword.span)
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value { bits: i64::from(truth), unsigned: false }
    }
}

type Outcome<T> = Result<T, (Span, String)>;

/// Each rule takes `live`, which is false in an operand that a short circuit leaves out.
struct Evaluator<'a> {
    /// What is left, closed by an end token.
    tokens: &'a [Token],
    interner: &'a Interner,
    depth: usize,
}

impl Evaluator<'_> {
    fn next(&mut self) -> Token {
        let token = self.tokens[0];
        self.tokens = &self.tokens[usize::from(!token.is_end())..];
        token
    }

    fn expect(&mut self, wanted: Symbol) -> Outcome<()> {
        let token = self.next();
        match wanted {
            _ if token.is(wanted) => Ok(()),
            Symbol::EMPTY => {
                Err((token.span, format!("unexpected `{}` in the condition", self.interner.text(token.symbol))))
            }
            _ => Err((token.span, format!("expected `{}` in the condition", self.interner.text(wanted)))),
        }
    }

    fn nested(&mut self, rule: fn(&mut Self, bool) -> Outcome<Value>, live: bool) -> Outcome<Value> {
        if self.depth == MAX_DEPTH {
            return Err((self.tokens[0].span, format!("this condition nests deeper than the limit of {MAX_DEPTH}")));
        }
        self.depth += 1;
        let value = rule(self, live);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, live: bool) -> Outcome<Value> {
        let test = self.binary(1, live)?;
        if !self.tokens[0].is(Symbol::QUESTION) {
            return Ok(test);
        }
        self.next();
        let yes = self.nested(Self::conditional, live && test.bits != 0)?;
        self.expect(Symbol::COLON)?;
        let no = self.nested(Self::conditional, live && test.bits == 0)?;
        Ok(Value { bits: if test.bits != 0 { yes.bits } else { no.bits }, unsigned: yes.unsigned || no.unsigned })
    }

    fn binary(&mut self, loosest: u8, live: bool) -> Outcome<Value> {
        let mut left = self.unary(live)?;
        while self.tokens[0].symbol.precedence() >= loosest {
            let operator = self.next();
            let is_decided = operator.is(if left.bits == 0 { Symbol::AMP_AMP } else { Symbol::PIPE_PIPE });
            let right = self.binary(operator.symbol.precedence() + 1, live && !is_decided)?;
            left = match apply(operator.symbol, left, right) {
                Some(value) => value,
                None if live => return Err((operator.span, "division by zero in the condition".into())),
                None => left,
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Outcome<Value> {
        let token = self.next();
        let text = self.interner.text(token.symbol);
        match (token.kind, token.symbol) {
            (TokenKind::Word, word) => Ok((word == Symbol::TRUE).into()),
            (TokenKind::Character, _) => Ok(Value { bits: character_value(text) as i64, unsigned: false }),
            (TokenKind::Number, _) => match parse_number(text).map_err(|text| (token.span, text))? {
                Number::Integer { value, unsigned, .. } => {
                    Ok(Value { bits: value as i64, unsigned: unsigned || value > i64::MAX as u64 })
                }
                Number::Float(..) => Err((token.span, format!("a condition takes only integers, not `{text}`"))),
            },
            (_, Symbol::OPEN_PAREN) => {
                let value = self.nested(Self::conditional, live)?;
                self.expect(Symbol::CLOSE_PAREN).map(|()| value)
            }
            (_, Symbol::PLUS | Symbol::MINUS | Symbol::TILDE | Symbol::BANG) => {
                let value = self.nested(Self::unary, live)?;
                Ok(match token.symbol {
                    Symbol::MINUS => Value { bits: value.bits.wrapping_neg(), ..value },
                    Symbol::TILDE => Value { bits: !value.bits, ..value },
                    Symbol::BANG => (value.bits == 0).into(),
                    _ => value,
                })
            }
            _ => Err((token.span, "expected a value in the condition".into())),
        }
    }
}

/// `None` is a division by zero.
fn apply(operator: Symbol, left: Value, right: Value) -> Option<Value> {
    let is_shift = matches!(operator, Symbol::SHL | Symbol::SHR);
    let unsigned = left.unsigned || right.unsigned && !is_shift;
    let widen = |value: Value| if unsigned { value.bits as u64 as i128 } else { value.bits as i128 };
    let (a, b) = (widen(left), widen(right));
    let bits = match operator {
        Symbol::STAR => a.wrapping_mul(b),
        Symbol::SLASH => a.checked_div(b)?,
        Symbol::PERCENT => a.checked_rem(b)?,
        Symbol::PLUS => a + b,
        Symbol::MINUS => a - b,
        Symbol::SHL => a << (b & 63),
        Symbol::SHR => a >> (b & 63),
        Symbol::AMP => a & b,
        Symbol::CARET => a ^ b,
        Symbol::PIPE => a | b,
        _ => {
            return Some(Value::from(match operator {
                Symbol::LESS => a < b,
                Symbol::GREATER => a > b,
                Symbol::LESS_EQUAL => a <= b,
                Symbol::GREATER_EQUAL => a >= b,
                Symbol::EQUAL_EQUAL => a == b,
                Symbol::BANG_EQUAL => a != b,
                Symbol::AMP_AMP => a != 0 && b != 0,
                _ => a != 0 || b != 0,
            }));
        }
    };
    Some(Value { bits: bits as i64, unsigned })
}
