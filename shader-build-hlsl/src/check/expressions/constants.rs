//! The places where the language needs a constant: lengths, labels, template and attribute arguments.

use std::sync::Arc;

use crate::check::Checker;
use crate::check::evaluate::{Evaluator, value_of_constant};
use crate::hir::{Expr, ExprId, ExprKind, Storage};
use crate::syntax::ast;
use crate::types::{Scalar, TypeId};

impl Checker<'_> {
    /// The value of one constant scalar. `None` has been reported; `what` words that.
    pub(in crate::check) fn constant_scalar(&mut self, value: ExprId, what: &str) -> Option<(Scalar, u64)> {
        let Expr { ty, span, kind } = self.node(value);
        let scalar = self.program.types.arithmetic(ty).filter(|(_, shape)| shape.count() == 1).map(|parts| parts.0);
        let constant = if let ExprKind::Constant(constant) = kind {
            Some(constant)
        } else {
            self.evaluate(value).and_then(|all| all.first().copied())
        };
        match (scalar, constant) {
            (Some(scalar), Some(constant)) => return Some((scalar, constant)),
            _ if self.holds_error(value) => {}
            (None, _) => self.error(span, format!("{what} must be a scalar, not `{}`", self.show(ty))),
            (_, None) => {
                let error = self.diagnostics.error(span, format!("{what} must be known when compiling"));
                error.help("it can use literals, enums and `static const` variables; a global that is only `const` comes from the host");
            }
        }
        None
    }

    pub(in crate::check) fn constant_integer(&mut self, written: ast::ExprId, what: &str) -> Option<i128> {
        let value = self.expr(written);
        match self.constant_scalar(value, what)? {
            (scalar, _) if scalar.is_float() => {
                self.error(self.node(value).span, format!("{what} must be an integer, not `{}`", scalar.name()));
                None
            }
            (scalar, constant) => Some(if scalar.is_signed() { constant as i64 as i128 } else { constant as i128 }),
        }
    }

    pub(in crate::check) fn constant_u32(&mut self, written: ast::ExprId, what: &str) -> Option<u32> {
        let number = u32::try_from(self.constant_integer(written, what)?).ok();
        if number.is_none() {
            self.error(self.ast.exprs[written.0 as usize].span, format!("{what} must be from 0 to {}", u32::MAX));
        }
        number
    }

    /// Whether a part of the expression, or the initializer of a constant in it, failed to check.
    fn holds_error(&self, value: ExprId) -> bool {
        let mut found = self.type_of(value) == TypeId::ERROR
            || self.value_of_constant(value).is_some_and(|it| self.type_of(it) == TypeId::ERROR);
        self.program.for_each_operand(value, &mut |operand| found = found || self.holds_error(operand));
        found
    }

    /// Whether the expression has one value wherever and whenever it is evaluated.
    pub(in crate::check) fn is_context_free(&self, value: ExprId) -> bool {
        let mut is_free = match self.node(value).kind {
            ExprKind::Local(_)
            | ExprKind::Call(..)
            | ExprKind::Assign { .. }
            | ExprKind::Update { .. }
            | ExprKind::Texel { .. } => false,
            ExprKind::Global(id) => {
                self.value_of_constant(value).is_some()
                    || !matches!(self.program[id].storage, Storage::Static | Storage::GroupShared)
            }
            ExprKind::Index(base, _) => self.program.types.object(self.type_of(base)).is_none(),
            ExprKind::Intrinsic(_, arguments) => {
                arguments.len > 0
                    && arguments.of(&self.program.arguments).iter().all(|it| self.type_of(it.expr()).is_numeric())
            }
            _ => true,
        };
        self.program.for_each_operand(value, &mut |operand| is_free = is_free && self.is_context_free(operand));
        is_free
    }

    fn value_of_constant(&self, value: ExprId) -> Option<ExprId> {
        value_of_constant(&self.program, &self.context.local_values, value)
    }

    /// The scalars of a constant, flattened.
    pub(in crate::check) fn evaluate(&mut self, value: ExprId) -> Option<Arc<[u64]>> {
        Evaluator {
            program: &self.program,
            locals: &self.context.local_values,
            known: &mut self.known_values,
            depth: 0,
        }
        .evaluate(value)
    }
}
