//! Expressions.

mod access;
mod calls;
mod constants;
mod conversions;
mod initializers;
mod literals;
mod mismatches;
mod operators;
mod overloads;
mod places;
mod ranking;
mod resolution;
mod special;

pub(super) use overloads::{Candidate, Overloads, OverloadsId};

use super::Checker;
use super::names::{AMBIGUOUS, Entity};
use crate::hir::{ExprId, ExprKind, LocalId};
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, ExprKind as Written};
use crate::types::TypeId;
use shader_build_reflect::layout::Packing;

/// How deeply an expression may nest; `a + b + c` is three deep.
const MAX_DEPTH: u32 = 2048;

impl<'a> Checker<'a> {
    /// Checks an expression. Its type may still be that of a literal.
    pub(super) fn expr(&mut self, id: ast::ExprId) -> ExprId {
        let written = &self.ast.exprs.as_slice()[id.0 as usize];
        let span = written.span;
        if self.depth >= MAX_DEPTH {
            return self.fail(span, format!("this expression nests deeper than the limit of {MAX_DEPTH}"));
        }
        self.depth += 1;
        let checked = match written.kind {
            Written::Name(path) => {
                let entity = self.resolve_path(path, "name");
                self.entity_as_value(entity, self.last_segment(path).name, span)
            }
            Written::Number(index) => self.number(self.ast.numbers[index as usize], span),
            Written::Member(base, path) => {
                let base = self.expr(base);
                self.member(base, path, span)
            }
            Written::Binary(op, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.binary(op, left, right, span)
            }
            Written::Call(callee, arguments) => self.call(callee, arguments, span),
            Written::Assign(op, target, value) => {
                let (target, value) = (self.expr(target), self.expr(value));
                let mut effects = None;
                let target = self.split_place(target, &mut effects);
                let assignment = self.assignment(op, target, value, span);
                self.after(effects, assignment)
            }
            Written::Index(base, index) => self.subscript(base, index, span),
            _ => self.rarer_expr(written.kind, span),
        };
        self.depth -= 1;
        checked
    }

    /// Kept apart, so that the frame of [`Self::expr`] stays small in an unoptimized build.
    fn rarer_expr(&mut self, written: Written, span: Span) -> ExprId {
        match written {
            Written::Bool(truth) => self.add(ExprKind::Constant(truth as u64), TypeId::BOOL, span),
            Written::String(text) => self.add(ExprKind::String(text), TypeId::STRING, span),
            Written::This => self
                .this(span)
                .unwrap_or_else(|| self.fail(span, "`this` exists only in a method that is not static".into())),
            Written::Prefix(op, operand) => {
                let operand = self.expr(operand);
                self.prefix(op, operand, span)
            }
            Written::Step { op, target, postfix } => {
                let (target, mut effects) = (self.expr(target), None);
                let target = self.split_place(target, &mut effects);
                let step = self.step(op, target, postfix, span);
                self.after(effects, step)
            }
            Written::Logical(op, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.logical(op, left, right, self.is_2021, span)
            }
            Written::Conditional(condition, yes, no) => {
                let operands = [self.expr(condition), self.expr(yes), self.expr(no)];
                self.conditional(operands, self.is_2021, span)
            }
            Written::Comma(first, second) => {
                let (first, second) = (self.concrete_expr(first), self.expr(second));
                self.add(ExprKind::Sequence(first, second), self.type_of(second), span)
            }
            Written::Construct(ty, arguments) => {
                let ty = self.resolve_type(ty).ty;
                self.construct(ty, arguments, span)
            }
            Written::Cast(ty, operand) => {
                let target = self.resolve_type(ty);
                let value = self.expr(operand);
                let value = self.cast(value, target.ty, span);
                self.mark_coherent(value, target.modifiers);
                value
            }
            Written::SizeOf(operand) => self.size_of(operand, span),
            Written::List(_) => {
                self.fail(span, "a list in braces can only initialize a variable; use a constructor or a cast".into())
            }
            Written::Unsized => self.fail(span, "expected an index".into()),
            _ => self.failed(span),
        }
    }

    /// Checks an expression that no other type meets, so that a literal takes its default type.
    pub(super) fn concrete_expr(&mut self, id: ast::ExprId) -> ExprId {
        let value = self.expr(id);
        self.concrete(value)
    }

    fn exprs(&mut self, list: crate::hir::Run) -> Vec<ExprId> {
        let mut values = self.spare.exprs.pop().unwrap_or_default();
        let mut at = list.start as usize;
        while at < (list.start + list.len) as usize {
            values.push(self.expr(self.ast.expr_lists.as_slice()[at]));
            at += 1;
        }
        values
    }

    /// Keeps the room of a list for [`Self::exprs`].
    fn recycle(&mut self, mut values: Vec<ExprId>) {
        values.clear();
        self.spare.exprs.push(values);
    }

    pub(super) fn entity_as_value(&mut self, entity: Entity, name: Symbol, span: Span) -> ExprId {
        let what = match entity {
            Entity::Local(id) => {
                return self.add(ExprKind::Local(id), self.context.locals.as_slice()[id.0 as usize].ty, span);
            }
            Entity::Global(id) => return self.add(ExprKind::Global(id), self.program[id].declaration.ty, span),
            Entity::Constant(ty, value) => return self.add(ExprKind::Constant(value), ty, span),
            Entity::String(text) => return self.add(ExprKind::String(text), TypeId::STRING, span),
            Entity::BlockMember(block, index, ty) => {
                let block = self.add(ExprKind::Global(block), self.program[block].declaration.ty, span);
                return self.add(ExprKind::Field(block, index), ty, span);
            }
            Entity::Field(owner, index, ty) => {
                match self.this(span).and_then(|this| self.as_base(this, self.records[owner.0 as usize].ty)) {
                    Some(object) => return self.add(ExprKind::Field(object, index), ty, span),
                    None => "a field, and there is no object here to take it from",
                }
            }
            Entity::Error => return self.failed(span),
            Entity::Ambiguous => AMBIGUOUS,
            Entity::Heap(_) => "a descriptor heap; it can only be indexed",
            Entity::Type(_) | Entity::BuiltinTemplate(_) | Entity::Template(_) => "a type, not a value",
            Entity::Namespace(_) => "a namespace, not a value",
            Entity::Functions(_) | Entity::Intrinsics(_) | Entity::Special(_) => "a function; call it with `()`",
        };
        self.fail(span, format!("`{}` is {what}", self.text(name)))
    }

    fn this(&mut self, span: Span) -> Option<ExprId> {
        let ty = self.records[self.context.this?.0 as usize].ty;
        Some(self.add(ExprKind::Local(LocalId(0)), ty, span))
    }

    fn size_of(&mut self, operand: ast::TemplateArgument, span: Span) -> ExprId {
        let ty = self.operand_type(operand);
        if !self.complete(ty, span) {
            return self.failed(span);
        }
        if self.program.types.traits(ty).opaque {
            return self.fail(span, format!("`{}` has no size, since it is or holds a resource", self.show(ty)));
        }
        let layout = self.layouts.of(&self.program.types, ty, Packing::Scalar, false);
        self.add(ExprKind::Constant(self.layouts[layout].extent.size as u64), TypeId::UINT, span)
    }
}
