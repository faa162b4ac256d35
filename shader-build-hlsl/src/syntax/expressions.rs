//! Expressions, by precedence climbing.

use super::ast::{Expr, ExprId, ExprKind, Prefix, TemplateArgument};
use super::types::PathIn;
use super::{Parser, finish_list};
use crate::hir::Run;
use crate::source::{Number, Span, Symbol, TokenKind, character_value, parse_number, unescape};
use crate::types::fold::BinaryOp;

/// The operation of a binary or compound-assignment operator.
fn operation(operator: Symbol) -> Option<BinaryOp> {
    Some(match operator {
        Symbol::PLUS | Symbol::PLUS_EQUAL | Symbol::PLUS_PLUS => BinaryOp::Add,
        Symbol::MINUS | Symbol::MINUS_EQUAL | Symbol::MINUS_MINUS => BinaryOp::Subtract,
        Symbol::STAR | Symbol::STAR_EQUAL => BinaryOp::Multiply,
        Symbol::SLASH | Symbol::SLASH_EQUAL => BinaryOp::Divide,
        Symbol::PERCENT | Symbol::PERCENT_EQUAL => BinaryOp::Remainder,
        Symbol::SHL | Symbol::SHL_EQUAL => BinaryOp::ShiftLeft,
        Symbol::SHR | Symbol::SHR_EQUAL => BinaryOp::ShiftRight,
        Symbol::AMP | Symbol::AMP_EQUAL | Symbol::AMP_AMP => BinaryOp::And,
        Symbol::PIPE | Symbol::PIPE_EQUAL | Symbol::PIPE_PIPE => BinaryOp::Or,
        Symbol::CARET | Symbol::CARET_EQUAL => BinaryOp::Xor,
        Symbol::EQUAL_EQUAL => BinaryOp::Equal,
        Symbol::BANG_EQUAL => BinaryOp::NotEqual,
        Symbol::LESS => BinaryOp::Less,
        Symbol::LESS_EQUAL => BinaryOp::LessOrEqual,
        Symbol::GREATER => BinaryOp::Greater,
        Symbol::GREATER_EQUAL => BinaryOp::GreaterOrEqual,
        _ => return None,
    })
}

impl Parser<'_> {
    /// Adds an expression that runs from `start` to the last token taken.
    pub(super) fn add_expr(&mut self, kind: ExprKind, start: Span) -> ExprId {
        let id = ExprId(self.ast.exprs.len() as u32);
        self.ast.exprs.push(Expr { kind, span: self.since(start) });
        id
    }

    pub(super) fn finish_exprs(&mut self, mark: usize) -> Run {
        finish_list(&mut self.ast.expr_lists, &mut self.open_exprs, mark)
    }

    fn number(&mut self, number: Number) -> ExprKind {
        self.ast.numbers.push(number);
        ExprKind::Number(self.ast.numbers.len() as u32 - 1)
    }

    pub(super) fn expression(&mut self) -> ExprId {
        let start = self.span();
        let mut left = self.assignment();
        while self.eat(Symbol::COMMA) {
            let right = self.assignment();
            left = self.add_expr(ExprKind::Comma(left, right), start);
        }
        left
    }

    /// An expression and the bracket that closes the one at `open`.
    pub(super) fn enclosed(&mut self, closer: Symbol, open: Span) -> ExprId {
        let outer = self.in_angle_brackets;
        self.in_angle_brackets = false;
        self.descend(Self::LEVEL);
        let inner = self.expression();
        self.depth -= Self::LEVEL;
        self.in_angle_brackets = outer;
        self.close(closer, open);
        inner
    }

    /// The bracket here, expressions between commas, and `closer`.
    pub(super) fn list(&mut self, closer: Symbol) -> Run {
        let (open, mark, outer) = (self.span(), self.open_exprs.len(), self.in_angle_brackets);
        self.advance();
        self.in_angle_brackets = false;
        self.descend(Self::LEVEL);
        while !self.next.is(closer) || closer.is(Symbol::CLOSE_PAREN) && self.open_exprs.len() > mark {
            let item = self.assignment();
            self.open_exprs.push(item);
            if !self.eat(Symbol::COMMA) {
                break;
            }
        }
        self.depth -= Self::LEVEL;
        self.in_angle_brackets = outer;
        self.close(closer, open);
        self.finish_exprs(mark)
    }

    /// Any expression but one with a bare comma.
    pub(super) fn assignment(&mut self) -> ExprId {
        let start = self.span();
        let first = self.unary();
        let left = self.binary(first, start, 1);
        let operator = self.next;
        let is_assignment = operator.0 >= Symbol::EQUAL.0 && operator.0 <= Symbol::SHR_EQUAL.0;
        if !is_assignment && !operator.is(Symbol::QUESTION) {
            return left;
        }
        self.advance();
        self.descend(1);
        let kind = if is_assignment {
            ExprKind::Assign(operation(operator), left, self.assignment())
        } else {
            let yes = self.expression();
            self.expect(Symbol::COLON);
            ExprKind::Conditional(left, yes, self.assignment())
        };
        self.depth -= 1;
        self.add_expr(kind, start)
    }

    /// Continues `left` with the operators that bind at least as tightly as `loosest`.
    fn binary(&mut self, mut left: ExprId, start: Span, loosest: u8) -> ExprId {
        loop {
            let operator = self.next;
            let precedence = operator.precedence();
            if precedence < loosest || self.in_angle_brackets && matches!(operator, Symbol::GREATER | Symbol::SHR) {
                return left;
            }
            let Some(op) = operation(operator) else { return left };
            self.advance();
            let right_start = self.span();
            let first = self.unary();
            let right = self.binary(first, right_start, precedence + 1);
            let kind = match operator {
                Symbol::AMP_AMP | Symbol::PIPE_PIPE => ExprKind::Logical(op, left, right),
                _ => ExprKind::Binary(op, left, right),
            };
            left = self.add_expr(kind, start);
        }
    }

    fn operand(&mut self) -> ExprId {
        self.descend(1);
        let operand = self.unary();
        self.depth -= 1;
        operand
    }

    fn unary(&mut self) -> ExprId {
        let (start, operator) = (self.span(), self.next);
        let kind = match operator {
            Symbol::PLUS | Symbol::MINUS | Symbol::BANG | Symbol::TILDE => {
                self.advance();
                let prefix = match operator {
                    Symbol::PLUS => Prefix::Plus,
                    Symbol::MINUS => Prefix::Minus,
                    Symbol::BANG => Prefix::Not,
                    _ => Prefix::Complement,
                };
                ExprKind::Prefix(prefix, self.operand())
            }
            Symbol::PLUS_PLUS | Symbol::MINUS_MINUS => {
                self.advance();
                ExprKind::Step {
                    op: operation(operator).unwrap_or(BinaryOp::Add),
                    target: self.operand(),
                    postfix: false,
                }
            }
            Symbol::OPEN_PAREN if self.at_cast() => {
                self.advance();
                let ty = self.abstract_type();
                self.close(Symbol::CLOSE_PAREN, start);
                ExprKind::Cast(ty, self.operand())
            }
            Symbol::SIZEOF => self.size_of(),
            Symbol::STAR | Symbol::AMP => {
                self.fail(start, "HLSL has no pointers; pass a variable as `inout` to change it");
                ExprKind::Error
            }
            _ => {
                let primary = self.primary();
                return self.postfix(primary, start);
            }
        };
        self.add_expr(kind, start)
    }

    fn size_of(&mut self) -> ExprKind {
        self.advance();
        let (open, at) = (self.span(), self.at);
        if self.eat(Symbol::OPEN_PAREN) && self.at_type_argument() {
            let ty = self.abstract_type();
            self.close(Symbol::CLOSE_PAREN, open);
            return ExprKind::SizeOf(TemplateArgument::Type(ty));
        }
        self.jump(at);
        ExprKind::SizeOf(TemplateArgument::Value(self.operand()))
    }

    fn postfix(&mut self, mut base: ExprId, start: Span) -> ExprId {
        loop {
            let (operator, open) = (self.next, self.span());
            let kind = match operator {
                Symbol::OPEN_PAREN => ExprKind::Call(base, self.list(Symbol::CLOSE_PAREN)),
                Symbol::DOT => {
                    self.advance();
                    ExprKind::Member(base, self.path(PathIn::Member))
                }
                Symbol::OPEN_BRACKET => {
                    self.advance();
                    ExprKind::Index(base, self.enclosed(Symbol::CLOSE_BRACKET, open))
                }
                Symbol::PLUS_PLUS | Symbol::MINUS_MINUS => {
                    self.advance();
                    ExprKind::Step { op: operation(operator).unwrap_or(BinaryOp::Add), target: base, postfix: true }
                }
                Symbol::ARROW => {
                    self.fail(open, "HLSL has no pointers; write `.` for a member");
                    ExprKind::Error
                }
                _ => return base,
            };
            base = self.add_expr(kind, start);
        }
    }

    fn primary(&mut self) -> ExprId {
        let token = self.tokens[self.at];
        let kind = match (token.kind, self.next) {
            (TokenKind::Number, _) => {
                self.advance();
                match parse_number(self.interner.text(token.symbol)) {
                    Ok(number) => self.number(number),
                    Err(text) => {
                        self.diagnostics.error(token.span, text);
                        ExprKind::Error
                    }
                }
            }
            (TokenKind::Character, _) => {
                self.advance();
                let value = character_value(self.interner.text(token.symbol));
                self.number(Number::Integer { value, unsigned: false, long: false, decimal: true })
            }
            (TokenKind::String, _) => {
                let mut text = String::new();
                while self.tokens[self.at].kind == TokenKind::String {
                    text += &unescape(self.interner.text(self.next));
                    self.advance();
                }
                ExprKind::String(self.interner.intern(&text))
            }
            (_, Symbol::OPEN_PAREN) => {
                self.advance();
                return self.enclosed(Symbol::CLOSE_PAREN, token.span);
            }
            (_, Symbol::OPEN_BRACE) => ExprKind::List(self.list(Symbol::CLOSE_BRACE)),
            (_, Symbol::TRUE | Symbol::FALSE | Symbol::THIS) => {
                self.advance();
                if token.is(Symbol::THIS) { ExprKind::This } else { ExprKind::Bool(token.is(Symbol::TRUE)) }
            }
            (_, Symbol::STATIC_CAST) if self.token(self.at + 1).is(Symbol::LESS) => {
                self.jump(self.at + 2);
                let ty = self.abstract_type();
                self.close_angle_bracket();
                let open = self.span();
                self.expect(Symbol::OPEN_PAREN);
                ExprKind::Cast(ty, self.enclosed(Symbol::CLOSE_PAREN, open))
            }
            (_, Symbol::UNSIGNED | Symbol::TYPENAME)
                if self.token(self.at + 1).is_word() || token.is(Symbol::UNSIGNED) =>
            {
                let ty = self.type_name();
                if !self.next.is(Symbol::OPEN_PAREN) {
                    self.expected("`(`");
                }
                ExprKind::Construct(ty, self.list(Symbol::CLOSE_PAREN))
            }
            _ if self.is_name(self.at) || token.is(Symbol::COLON_COLON) => {
                ExprKind::Name(self.path(PathIn::Expression))
            }
            _ => {
                self.expected("an expression");
                ExprKind::Error
            }
        };
        self.add_expr(kind, token.span)
    }
}
