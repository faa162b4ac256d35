//! Initializer lists and constructors, which fill a type's scalars in order.

use crate::check::Checker;
use crate::check::report::count;
use crate::hir::{Expr, ExprId, ExprKind, Run, StmtKind};
use crate::source::{Span, Symbol};
use crate::syntax::ast;
use crate::types::{ObjectKind, Shape, Type, TypeId};

impl Checker<'_> {
    /// The value that `written` gives a variable of type `ty`. An array without a length takes the value's.
    pub(in crate::check) fn initializer(&mut self, written: ast::ExprId, ty: TypeId) -> ExprId {
        let ast::Expr { kind: ast::ExprKind::List(items), span } = self.ast.exprs[written.0 as usize] else {
            let value = self.expr(written);
            return self.convert(value, ty);
        };
        let mut operands = self.spare.exprs.pop().unwrap_or_default();
        self.flatten_braces(items, &mut operands);
        self.compose(ty, operands, span)
    }

    fn flatten_braces(&mut self, items: Run, operands: &mut Vec<ExprId>) {
        for &item in items.of(&self.ast.expr_lists) {
            match self.ast.exprs[item.0 as usize].kind {
                ast::ExprKind::List(inner) => self.flatten_braces(inner, operands),
                _ => operands.push(self.expr(item)),
            }
        }
    }

    /// `Type(arguments)`.
    pub(super) fn construct(&mut self, ty: TypeId, arguments: Run, span: Span) -> ExprId {
        let operands = self.exprs(arguments);
        match operands[..] {
            _ if ty.is_numeric() => self.compose(ty, operands, span),
            [only] => self.cast(only, ty, span),
            [] if self.context.function.is_some()
                && self.program.types.object(ty).is_some_and(|it| it.kind == ObjectKind::RayQuery) =>
            {
                let query = self.new_local(Symbol::EMPTY, span, ty);
                self.emit(StmtKind::Declare(query, None), span);
                self.add(ExprKind::Local(query), ty, span)
            }
            _ if ty == TypeId::ERROR => self.failed(span),
            _ => {
                let name = self.show(ty);
                let error = self
                    .diagnostics
                    .error(span, format!("`{name}` has no constructor; only scalars, vectors and matrices do"));
                error.help(format!("write `{name} value = {{ ... }};`, or `({name})0` for zeros"));
                self.failed(span)
            }
        }
    }

    pub(super) fn compose(&mut self, mut ty: TypeId, mut operands: Vec<ExprId>, span: Span) -> ExprId {
        let has_objects = !ty.is_numeric() && self.program.types.traits(ty).opaque;
        let mut given = 0_u32;
        for slot in &mut operands {
            let mut operand = *slot;
            let Expr { ty: own, span: own_span, .. } = self.node(operand);
            if own == TypeId::ERROR || ty == TypeId::ERROR {
                return self.failed(span);
            }
            let is_literal = own.as_numeric().is_some_and(|(scalar, _)| scalar.is_literal());
            if is_literal || !own.is_numeric() || has_objects {
                let wanted = self.program.types.leaf_at(ty, given);
                operand = match (own.as_numeric(), self.program.types.arithmetic(wanted)) {
                    (Some((_, shape)), Some((scalar, _)))
                        if is_literal && (shape == Shape::Scalar || ty.is_numeric()) =>
                    {
                        self.coerce(operand, TypeId::numeric(scalar, shape), own_span)
                    }
                    _ if own == TypeId::HEAP_ELEMENT => self.convert(operand, wanted),
                    (None, Some(_)) => self.contents(operand),
                    _ => self.concrete(operand),
                };
                if let Some((found, wanted)) = self.misfit(self.type_of(operand), ty, given) {
                    let text = format!("expected a `{}` here, not a `{}`", self.show(wanted), self.show(found));
                    return self.fail(own_span, text);
                }
            }
            given = given.saturating_add(self.program.types.traits(self.type_of(operand)).leaves);
            *slot = operand;
        }
        if !ty.is_numeric()
            && let Type::Array(element, None) = self.kind_of(ty)
        {
            let length = given.div_ceil(self.program.types.traits(element).leaves.max(1)).max(1);
            ty = self.array_of(element, Some(length), span);
        }
        let wanted = self.program.types.traits(ty).leaves;
        if given != wanted && ty != TypeId::ERROR && !self.is_damaged(ty) {
            let name = self.show(ty);
            let text = format!("`{name}` takes {}, but is given {given}", count(wanted as usize, "scalar"));
            let error = self.diagnostics.error(span, text);
            if given == 1 && !matches!(self.program.types.get(ty), Type::Array(..)) {
                error.help(format!("to give them all one value, write a cast: `({name})value`"));
            }
            return self.failed(span);
        }
        let composed = match operands[..] {
            [only]
                if ty.is_numeric()
                    && self.type_of(only).is_numeric()
                    && self.has_same_shape(self.type_of(only), ty) =>
            {
                self.coerce(only, ty, span)
            }
            _ => {
                let run = Run::append(&mut self.program.expr_lists, &operands);
                self.add(ExprKind::Compose(run), ty, span)
            }
        };
        self.recycle(operands);
        composed
    }

    /// The first leaf of `operand` that cannot fill `whole` from its leaf `start` on, and the leaf that is wanted.
    fn misfit(&self, operand: TypeId, whole: TypeId, start: u32) -> Option<(TypeId, TypeId)> {
        if operand.is_numeric() && whole.is_numeric() {
            return None;
        }
        let types = &self.program.types;
        let (own, target) = (types.traits(operand), types.traits(whole));
        let room = if matches!(types.get(whole), Type::Array(_, None)) { u32::MAX } else { target.leaves };
        // Without objects on either side, any number fills any other.
        let count = if own.opaque || target.opaque { own.leaves.max(1) } else { 1 };
        (0..count.min(room.saturating_sub(start)))
            .map(|at| (types.leaf_at(operand, at), types.leaf_at(whole, start + at)))
            .find(|&(found, wanted)| {
                found != TypeId::ERROR && wanted != TypeId::ERROR && !self.leaf_fills(found, wanted)
            })
    }

    fn has_same_shape(&self, a: TypeId, b: TypeId) -> bool {
        a.as_numeric().map(|parts| parts.1) == b.as_numeric().map(|parts| parts.1)
    }

    /// Whether a field failed, so that the number of scalars means nothing.
    fn is_damaged(&self, ty: TypeId) -> bool {
        let types = &self.program.types;
        types.fields(types.innermost(ty)).iter().any(|field| field.declaration.ty == TypeId::ERROR)
    }
}
