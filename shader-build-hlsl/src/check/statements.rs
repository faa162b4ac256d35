//! Statements. Each is appended to the block that is being built.

use super::Checker;
use crate::hash::HashMap;
use crate::hir::{Case, ExprId, ExprKind, Run, Stmt, StmtId, StmtKind};
use crate::source::Span;
use crate::syntax::ast::{self, Condition};
use crate::types::{Scalar, TypeId, fold};

/// A `switch` whose body is being read.
struct Switch {
    scalar: Option<Scalar>,
    /// Each label with the index in the open statements at which its body starts.
    labels: Vec<(Option<u64>, usize)>,
    seen: HashMap<Option<u64>, Span>,
}

impl<'a> Checker<'a> {
    pub(super) fn emit(&mut self, kind: StmtKind, span: Span) {
        self.open_stmts.push(StmtId(self.program.stmts.len() as u32));
        self.program.stmts.push(Stmt { kind, span });
    }

    /// Makes one statement of those emitted since `mark`.
    fn group(&mut self, mark: usize, span: Span) -> StmtId {
        let statements = Run::append(&mut self.program.stmt_lists, &self.open_stmts[mark..]);
        self.open_stmts.truncate(mark);
        self.program.stmts.push(Stmt { kind: StmtKind::Block(statements), span });
        StmtId(self.program.stmts.len() as u32 - 1)
    }

    fn written_stmt(&self, id: ast::StmtId) -> &'a ast::Stmt {
        &self.ast.stmts.as_slice()[id.0 as usize]
    }

    /// The statements of a block, or else the statement itself.
    fn statements_of(&self, id: &'a ast::StmtId) -> &'a [ast::StmtId] {
        match self.written_stmt(*id).kind {
            ast::StmtKind::Block(statements) => statements.of(&self.ast.stmt_lists),
            _ => std::slice::from_ref(id),
        }
    }

    /// A function's body, which shares the scope of the parameters, and whether it had no syntax error.
    pub(super) fn function_body(&mut self, body: &'a ast::StmtId) -> (StmtId, bool) {
        let mark = self.open_stmts.len();
        for statement in self.statements_of(body) {
            self.statement(statement);
        }
        (self.group(mark, self.written_stmt(*body).span), self.ast.skipped_words.is_empty())
    }

    /// Runs `inside` with a scope for names of its own.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, block_start, start) = (self.context.scope, self.context.block_start, self.scopes.local_count());
        self.context.block_start = start;
        let result = inside(self);
        self.scopes.drop_locals(start);
        (self.context.scope, self.context.block_start) = (scope, block_start);
        result
    }

    /// A block, or the statement that another controls.
    fn body(&mut self, body: &'a ast::StmtId) -> StmtId {
        let mark = self.open_stmts.len();
        self.scoped(|checker| checker.statements_of(body).iter().for_each(|statement| checker.statement(statement)));
        self.group(mark, self.written_stmt(*body).span)
    }

    fn statement(&mut self, id: &'a ast::StmtId) {
        let written = self.written_stmt(*id);
        let span = written.span;
        let kind = match &written.kind {
            ast::StmtKind::Empty | ast::StmtKind::Error => return,
            ast::StmtKind::Item(index) => return self.item(&self.ast.local_items[*index as usize]),
            ast::StmtKind::Expr(value) => StmtKind::Expr(self.discarded(*value)),
            ast::StmtKind::Block(_) => {
                let block = self.body(id);
                return self.open_stmts.push(block);
            }
            ast::StmtKind::If(condition, then, otherwise) => self.scoped(|checker| StmtKind::If {
                condition: checker.condition(condition),
                then: checker.body(then),
                otherwise: otherwise.as_ref().map(|otherwise| checker.body(otherwise)),
                hint: checker.hint(written.attributes, false),
            }),
            ast::StmtKind::For { start, condition, step, body } if self.is_2021 => self.scoped(|checker| {
                checker.statement(start);
                checker.test_first_loop(written, condition.as_ref(), *step, body)
            }),
            ast::StmtKind::For { start, condition, step, body } => {
                self.leaking_statement(start);
                self.test_first_loop(written, condition.as_ref(), *step, body)
            }
            ast::StmtKind::While(condition, body) => self.test_first_loop(written, Some(condition), None, body),
            ast::StmtKind::Do(body, condition) => {
                let body = self.loop_body(body);
                let condition = self.expr(*condition);
                let condition = Some(self.truth(condition));
                StmtKind::Loop {
                    condition,
                    step: None,
                    body,
                    tests_first: false,
                    hint: self.hint(written.attributes, true),
                }
            }
            ast::StmtKind::Switch(selector, body) => self.scoped(|checker| checker.switch(written, selector, body)),
            ast::StmtKind::Label(_) => return self.error(span, "a label must stand directly inside a `switch`"),
            ast::StmtKind::Break if self.context.loops + self.context.switches == 0 => {
                return self.error(span, "`break` is outside any loop or `switch`");
            }
            ast::StmtKind::Continue if self.context.loops == 0 => {
                return self.error(span, "`continue` is outside any loop");
            }
            ast::StmtKind::Break => StmtKind::Break,
            ast::StmtKind::Continue => StmtKind::Continue,
            ast::StmtKind::Discard => StmtKind::Discard,
            ast::StmtKind::Return(value) => self.return_statement(*value, span),
        };
        self.emit(kind, span);
    }

    /// An expression whose value is not used.
    fn discarded(&mut self, written: ast::ExprId) -> ExprId {
        let value = self.concrete_expr(written);
        let node = self.node(value);
        match node.kind {
            ExprKind::Binary(fold::BinaryOp::Equal, ..) => {
                self.diagnostics
                    .warning(node.span, "unused-comparison", "this comparison has no effect")
                    .help("write `=` to assign");
            }
            ExprKind::Binary(..) | ExprKind::Unary(..) => {
                _ = self.diagnostics.warning(node.span, "unused-value", "this result is unused")
            }
            _ => {}
        }
        value
    }

    fn condition_value(&mut self, written: &'a Condition) -> ExprId {
        if let Some(declaration) = &written.declaration {
            self.statement(declaration);
        }
        self.expr(written.value)
    }

    fn condition(&mut self, written: &'a Condition) -> ExprId {
        let value = self.condition_value(written);
        self.truth(value)
    }

    /// The first clause of a `for` before HLSL 2021, whose variables outlive the loop and may be declared again.
    fn leaking_statement(&mut self, start: &'a ast::StmtId) {
        let first = self.scopes.local_count();
        let block_start = std::mem::replace(&mut self.context.block_start, first);
        self.statement(start);
        self.context.block_start = block_start;
        self.scopes.locals[first..].iter_mut().for_each(|local| local.is_leaked = true);
    }

    fn loop_body(&mut self, body: &'a ast::StmtId) -> StmtId {
        self.context.loops += 1;
        let body = self.body(body);
        self.context.loops -= 1;
        body
    }

    fn test_first_loop(
        &mut self,
        written: &ast::Stmt,
        test: Option<&'a Condition>,
        step: Option<ast::ExprId>,
        body: &'a ast::StmtId,
    ) -> StmtKind {
        self.scoped(|checker| {
            let (mark, hint) = (checker.open_stmts.len(), checker.hint(written.attributes, true));
            let mut condition = test.map(|test| checker.condition(test));
            let step = step.map(|step| checker.discarded(step));
            let mut body = checker.loop_body(body);
            // A condition that declares a variable does so on every trip, so it moves into the body.
            if let Some(test) = condition.take_if(|_| checker.open_stmts.len() > mark) {
                checker.emit(StmtKind::Break, written.span);
                let leave = checker.group(checker.open_stmts.len() - 1, written.span);
                checker.emit(
                    StmtKind::If { condition: test, then: body, otherwise: Some(leave), hint: crate::hir::Hint::None },
                    written.span,
                );
                let round = checker.open_stmts.split_off(mark);
                // The step sees the variable too, so it must outlive the body.
                if step.is_some() {
                    checker.hoist_declarations(&round);
                }
                let mark = checker.open_stmts.len();
                checker.open_stmts.extend(round);
                body = checker.group(mark, written.span);
            }
            StmtKind::Loop { condition, step, body, tests_first: true, hint }
        })
    }

    /// Emits the declarations among `statements` without their values, and leaves assignments in their places.
    fn hoist_declarations(&mut self, statements: &[StmtId]) {
        for &statement in statements {
            let Stmt { kind: StmtKind::Declare(local, value), span } = self.program[statement] else { continue };
            self.emit(StmtKind::Declare(local, None), span);
            self.program[statement].kind = match value {
                Some(value) => {
                    let target = self.add(ExprKind::Local(local), self.type_of(value), span);
                    StmtKind::Expr(self.add(ExprKind::Assign { target, value }, self.type_of(value), span))
                }
                None => StmtKind::Block(Run::default()),
            };
        }
    }

    fn switch(&mut self, written: &ast::Stmt, selector: &'a Condition, body: &'a ast::StmtId) -> StmtKind {
        let value = self.condition_value(selector);
        let span = self.node(value).span;
        let ty = self.type_of(value);
        let scalar = match self.program.types.arithmetic(ty) {
            Some((scalar, shape)) if shape.count() == 1 => {
                Some(if scalar.is_integer() { scalar.concrete() } else { Scalar::I32 })
            }
            _ if ty == TypeId::ERROR => None,
            _ => {
                self.error(span, format!("a `switch` needs one integer, not `{}`", self.show(ty)));
                None
            }
        };
        let selector = self.convert(value, scalar.map_or(TypeId::ERROR, TypeId::scalar));
        let mark = self.open_stmts.len();
        let mut switch = Switch { scalar, labels: Vec::new(), seen: HashMap::default() };
        self.context.switches += 1;
        self.switch_body(&mut switch, body);
        self.context.switches -= 1;
        let statements = self.open_stmts.split_off(mark);
        // A variable is in scope in the cases after its own, so it comes to life before them all.
        self.hoist_declarations(&statements);
        let first = self.program.cases.len() as u32;
        for (index, &(label, start)) in switch.labels.iter().enumerate() {
            let end = switch.labels.get(index + 1).map_or(statements.len(), |next| next.1 - mark);
            let body = Run::append(&mut self.program.stmt_lists, &statements[start - mark..end]);
            self.program.cases.push(Case { label, body });
        }
        StmtKind::Switch {
            selector,
            cases: Run { start: first, len: switch.labels.len() as u32 },
            hint: self.hint(written.attributes, false),
        }
    }

    fn switch_body(&mut self, switch: &mut Switch, body: &'a ast::StmtId) {
        self.scoped(|checker| {
            for statement in checker.statements_of(body) {
                let written = checker.written_stmt(*statement);
                match written.kind {
                    ast::StmtKind::Label(value) => checker.label(switch, value, written.span),
                    ast::StmtKind::Block(_) if checker.holds_label(statement) => checker.switch_body(switch, statement),
                    _ => checker.statement(statement),
                }
            }
        });
    }

    fn holds_label(&self, block: &'a ast::StmtId) -> bool {
        self.statements_of(block).iter().any(|inner| match self.written_stmt(*inner).kind {
            ast::StmtKind::Block(_) => self.holds_label(inner),
            kind => matches!(kind, ast::StmtKind::Label(_)),
        })
    }

    fn label(&mut self, switch: &mut Switch, written: Option<ast::ExprId>, span: Span) {
        let label = match written.map(|value| self.constant_integer(value, "a `case` label").zip(switch.scalar)) {
            Some(Some((value, scalar))) => Some(fold::integer(scalar, value as u64)),
            Some(None) => return,
            None => None,
        };
        match switch.seen.insert(label, span) {
            Some(earlier) => {
                _ = self
                    .diagnostics
                    .error(span, "this `switch` already has this label")
                    .note(earlier, "the other is here")
            }
            None => switch.labels.push((label, self.open_stmts.len())),
        }
    }

    fn return_statement(&mut self, written: Option<ast::ExprId>, span: Span) -> StmtKind {
        let Some(function) = self.context.function else { return StmtKind::Return(None) };
        let declaration = &self.program[function].declaration;
        let (name, result, modifiers) = (declaration.name, declaration.ty, declaration.modifiers);
        let Some(written) = written else {
            if result != TypeId::VOID && result != TypeId::ERROR {
                self.error(span, format!("`{}` must return a `{}`", self.text(name), self.show(result)));
            }
            return StmtKind::Return(None);
        };
        let value = self.expr(written);
        if result != TypeId::VOID {
            let value = self.convert(value, result);
            self.mark_coherent(value, modifiers);
            return StmtKind::Return(Some(value));
        }
        if self.type_of(value) != TypeId::VOID && self.type_of(value) != TypeId::ERROR {
            self.error(
                self.node(value).span,
                format!("`{}` is declared `void`, so it cannot return a value", self.text(name)),
            );
        }
        self.emit(StmtKind::Expr(value), span);
        StmtKind::Return(None)
    }
}
