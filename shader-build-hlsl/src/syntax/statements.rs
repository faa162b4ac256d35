//! Statements.

use super::ast::{Condition, ExprKind, Item, ItemKind, Stmt, StmtId, StmtKind};
use super::items::Place;
use super::names::Kind;
use super::{Parser, finish_list};
use crate::hir::Run;
use crate::source::{Span, Symbol};

const NO_ATTRIBUTES: Run = Run { start: 0, len: 0 };

impl Parser<'_> {
    fn add_stmt(&mut self, kind: StmtKind, attributes: Run, span: Span) -> StmtId {
        self.ast.stmts.push(Stmt { kind, attributes, span });
        StmtId(self.ast.stmts.len() as u32 - 1)
    }

    fn local_item(&mut self, item: Item) -> StmtKind {
        self.ast.local_items.push(item);
        StmtKind::Item(self.ast.local_items.len() as u32 - 1)
    }

    /// A braced block. Its span is that of the closing brace.
    pub(super) fn block(&mut self) -> StmtId {
        let (open, mark, scope) = (self.span(), self.open_stmts.len(), self.names.open_scope());
        self.advance();
        self.descend(Self::LEVEL);
        let is_sound = self.failed_at.is_none();
        while !matches!(self.next, Symbol::CLOSE_BRACE | Symbol::EMPTY) {
            let start = self.at;
            let mut statement = self.statement();
            if is_sound && self.recover(start) {
                statement = self.add_stmt(StmtKind::Error, NO_ATTRIBUTES, self.tokens[start].span);
            }
            self.open_stmts.push(statement);
        }
        self.depth -= Self::LEVEL;
        self.names.close_scope(scope);
        let close = self.span();
        self.close(Symbol::CLOSE_BRACE, open);
        let statements = finish_list(&mut self.ast.stmt_lists, &mut self.open_stmts, mark);
        self.add_stmt(StmtKind::Block(statements), NO_ATTRIBUTES, close)
    }

    /// The statement that another controls.
    fn body(&mut self) -> StmtId {
        let scope = self.names.open_scope();
        self.descend(1);
        let mut body = self.statement();
        if let Stmt { kind: StmtKind::Label(_), span, .. } = self.ast.stmts[body.0 as usize] {
            let pair = [body, self.body()];
            let statements = Run::append(&mut self.ast.stmt_lists, &pair);
            body = self.add_stmt(StmtKind::Block(statements), NO_ATTRIBUTES, span);
        }
        self.depth -= 1;
        self.names.close_scope(scope);
        body
    }

    fn statement(&mut self) -> StmtId {
        let attributes = self.attributes();
        let (start, keyword) = (self.span(), self.next);
        let kind = match keyword {
            Symbol::OPEN_BRACE => return self.block(),
            Symbol::SEMICOLON => {
                self.advance();
                StmtKind::Empty
            }
            Symbol::IF | Symbol::WHILE | Symbol::SWITCH | Symbol::FOR | Symbol::DO => {
                self.advance();
                let kind = self.control(keyword);
                return self.add_stmt(kind, attributes, start);
            }
            Symbol::CASE | Symbol::DEFAULT => {
                self.advance();
                let value = if keyword.is(Symbol::CASE) { Some(self.assignment()) } else { None };
                self.expect(Symbol::COLON);
                StmtKind::Label(value)
            }
            Symbol::BREAK | Symbol::CONTINUE | Symbol::DISCARD | Symbol::RETURN => {
                self.advance();
                let kind = match keyword {
                    Symbol::BREAK => StmtKind::Break,
                    Symbol::CONTINUE => StmtKind::Continue,
                    Symbol::DISCARD => StmtKind::Discard,
                    _ if matches!(self.next, Symbol::SEMICOLON | Symbol::CLOSE_BRACE) => StmtKind::Return(None),
                    _ => StmtKind::Return(Some(self.expression())),
                };
                self.semicolon();
                kind
            }
            Symbol::ELSE => {
                self.fail(start, "this `else` has no `if`; is there a stray `;` or a missing pair of braces?");
                StmtKind::Error
            }
            Symbol::GOTO if self.is_name(self.at + 1) => {
                self.fail(start, "HLSL has no `goto`");
                StmtKind::Error
            }
            _ if matches!(keyword, Symbol::USING | Symbol::STATIC_ASSERT | Symbol::C_STATIC_ASSERT)
                || self.at_declaration() =>
            {
                let item = self.item_after(attributes, Place::Function);
                let kind = self.local_item(item);
                return self.add_stmt(kind, NO_ATTRIBUTES, start);
            }
            _ => {
                let value = self.expression();
                self.semicolon();
                StmtKind::Expr(value)
            }
        };
        self.add_stmt(kind, attributes, self.since(start))
    }

    /// What follows the keyword of a branch or a loop.
    fn control(&mut self, keyword: Symbol) -> StmtKind {
        if keyword.is(Symbol::DO) {
            let body = self.body();
            self.expect(Symbol::WHILE);
            let open = self.span();
            self.expect(Symbol::OPEN_PAREN);
            let condition = self.enclosed(Symbol::CLOSE_PAREN, open);
            self.semicolon();
            return StmtKind::Do(body, condition);
        }
        let open = self.span();
        self.expect(Symbol::OPEN_PAREN);
        if keyword.is(Symbol::FOR) {
            // Before HLSL 2021 its variable outlives the loop, and it does no harm here to think so always.
            self.descend(1);
            let start = self.statement();
            self.depth -= 1;
            let Stmt { kind, span, .. } = self.ast.stmts[start.0 as usize];
            if !matches!(kind, StmtKind::Empty | StmtKind::Expr(_) | StmtKind::Item(_)) {
                self.fail(span, "a `for` starts with a declaration or an expression");
            }
            let condition = if self.next.is(Symbol::SEMICOLON) { None } else { Some(self.condition()) };
            self.expect(Symbol::SEMICOLON);
            let step = if self.next.is(Symbol::CLOSE_PAREN) { None } else { Some(self.expression()) };
            self.close(Symbol::CLOSE_PAREN, open);
            return StmtKind::For { start, condition, step, body: self.body() };
        }
        let condition = self.condition();
        self.close(Symbol::CLOSE_PAREN, open);
        if keyword.is(Symbol::IF)
            && self.next.is(Symbol::SEMICOLON)
            && self.span().origin == open.origin
            && !self.tokens[self.at].after_space
        {
            self.diagnostics.warning(self.span(), "empty-body", "this `;` is the whole body of the `if`");
        }
        let body = self.body();
        match keyword {
            Symbol::IF => StmtKind::If(condition, body, if self.eat(Symbol::ELSE) { Some(self.body()) } else { None }),
            Symbol::WHILE => StmtKind::While(condition, body),
            _ => StmtKind::Switch(condition, body),
        }
    }

    fn condition(&mut self) -> Condition {
        if self.names.is_variable_here(self.next) || !self.at_declaration() {
            let is_bare = self.token(self.at + 1).is(Symbol::EQUAL);
            if is_bare {
                let warning = self.diagnostics.warning(
                    self.tokens[self.at + 1].span,
                    "parentheses",
                    "this condition is an assignment",
                );
                warning.help("write `==` to compare, or add parentheses to keep the assignment");
            }
            return Condition { declaration: None, value: self.expression() };
        }
        let ty = self.type_name();
        let mut declarator = self.declarator();
        let (name, span) = (declarator.name, declarator.span);
        self.names.declare(name, Kind::Value);
        self.expect(Symbol::EQUAL);
        declarator.initializer = Some(self.assignment());
        let declarators = Run::append(&mut self.ast.declarators, &[declarator]);
        let kind =
            self.local_item(Item { kind: ItemKind::Variables(ty, declarators), attributes: NO_ATTRIBUTES, span });
        let path = self.simple_path(name, span);
        Condition {
            declaration: Some(self.add_stmt(kind, NO_ATTRIBUTES, span)),
            value: self.add_expr(ExprKind::Name(path), span),
        }
    }
}
