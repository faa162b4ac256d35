//! Operators. Those on constants are folded at once.

use crate::check::Checker;
use crate::hir::{Expr, ExprId, ExprKind};
use crate::source::Span;
use crate::syntax::ast::Prefix;
use crate::types::fold::{self, BinaryOp, UnaryOp};
use crate::types::{Scalar, Shape, TypeId};

fn spelling(op: BinaryOp) -> &'static str {
    ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">="][op as usize]
}

fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
}

/// The scalar type in which `left op right` is computed; `None` for a bitwise operation on floats.
fn operation_scalar(op: BinaryOp, left: Scalar, right: Scalar) -> Option<Scalar> {
    let is_bitwise = is_shift(op) || matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
    if is_bitwise && (left.is_float() || right.is_float()) {
        return None;
    }
    let scalar = match (left, right) {
        _ if !is_shift(op) => left.common(right),
        // DXC lets the count decide the sign of `1 << count`.
        (Scalar::LiteralInt, Scalar::U32 | Scalar::LiteralInt) => right,
        _ => left.concrete(),
    };
    Some(if scalar.is_bool() && !matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) { Scalar::I32 } else { scalar })
}

impl Checker<'_> {
    fn arithmetic_of(&self, value: ExprId) -> Option<(Scalar, Shape)> {
        let ty = self.type_of(value);
        if ty.is_numeric() { ty.as_numeric() } else { self.program.types.arithmetic(ty) }
    }

    /// Calls the operator that a struct defines, or reports that the operands do not suit it.
    fn other_operator(&mut self, operator: &str, operands: &[ExprId], span: Span) -> ExprId {
        if operands.iter().any(|&operand| self.type_of(operand) == TypeId::ERROR) {
            return self.failed(span);
        }
        if let Some(call) = self.overloaded_operator(operator, operands, span) {
            return call;
        }
        let types: Vec<String> =
            operands.iter().map(|&operand| format!("`{}`", self.show(self.type_of(operand)))).collect();
        let has_matrix =
            operands.iter().any(|&operand| matches!(self.arithmetic_of(operand), Some((_, Shape::Matrix(..)))));
        let has_float =
            operands.iter().any(|&operand| self.arithmetic_of(operand).is_some_and(|parts| parts.0.is_float()));
        let error = self.diagnostics.error(span, format!("`{operator}` cannot be applied to {}", types.join(" and ")));
        if has_matrix && operator.starts_with('*') {
            error.help("`*` multiplies component by component; the matrix product is `mul(a, b)`");
        } else if has_float && operator == "^" {
            error.help("`^` is exclusive or; a power is `pow(a, b)`");
        } else if has_float && matches!(operator.trim_end_matches('='), "&" | "|" | "^" | "~" | "<<" | ">>") {
            error.help("it needs integers; `asuint()` gives a float's bits");
        }
        self.failed(span)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let (Some((a, a_shape)), Some((b, b_shape))) = (self.arithmetic_of(left), self.arithmetic_of(right)) else {
            return self.other_operator(spelling(op), &[left, right], span);
        };
        let (Some(mut scalar), Some(shape)) = (operation_scalar(op, a, b), a_shape.common(b_shape)) else {
            return self.other_operator(spelling(op), &[left, right], span);
        };
        let is_constant = |value: ExprId| matches!(self.node(value).kind, ExprKind::Constant(_));
        if op.is_comparison() && !(is_constant(left) && is_constant(right)) {
            scalar = scalar.concrete();
        }
        let ty = TypeId::numeric(scalar, shape);
        let own = self.type_of(left);
        let is_within_enum = !own.is_numeric() && own == self.type_of(right) && !op.is_comparison();
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        let result = self.operation(op, left, right, span);
        // Unlike C++, DXC keeps the type of an enum, so that flags can be combined.
        if is_within_enum { self.coerce(result, own, span) } else { result }
    }

    /// Operates on two values of one numeric type.
    fn operation(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let (a, b) = (self.node(left), self.node(right));
        let (Some((scalar, shape)), true) = (a.ty.as_numeric(), b.ty.is_numeric()) else { return self.failed(span) };
        let ty = if op.is_comparison() { TypeId::numeric(Scalar::Bool, shape) } else { a.ty };
        if let (ExprKind::Constant(a), ExprKind::Constant(b)) = (a.kind, b.kind)
            && let Some(result) = fold::binary(op, scalar, a, b)
        {
            return self.add(ExprKind::Constant(result), ty, span);
        }
        if matches!((op, b.kind), (BinaryOp::Divide | BinaryOp::Remainder, ExprKind::Constant(0)))
            && scalar.is_integer()
        {
            self.diagnostics.warning(span, "division-by-zero", "this divides an integer by zero");
        }
        self.add(ExprKind::Binary(op, left, right), ty, span)
    }

    pub(super) fn prefix(&mut self, prefix: Prefix, operand: ExprId, span: Span) -> ExprId {
        let (op, spelling) = match prefix {
            Prefix::Plus => (None, "+"),
            Prefix::Minus => (Some(UnaryOp::Negate), "-"),
            Prefix::Not => (Some(UnaryOp::Not), "!"),
            Prefix::Complement => (Some(UnaryOp::Complement), "~"),
        };
        let (scalar, shape) = match (prefix, self.arithmetic_of(operand)) {
            (Prefix::Not, Some((_, shape))) => (Scalar::Bool, shape),
            (_, Some((Scalar::Bool, shape))) => (Scalar::I32, shape),
            (_, Some(parts)) if prefix != Prefix::Complement || !parts.0.is_float() => parts,
            _ => return self.other_operator(spelling, &[operand], span),
        };
        let ty = TypeId::numeric(scalar, shape);
        let operand = self.coerce(operand, ty, span);
        match (op, self.node(operand).kind) {
            (None, _) => operand,
            (Some(op), ExprKind::Constant(value)) => {
                self.add(ExprKind::Constant(fold::unary(op, scalar, value)), ty, span)
            }
            (Some(op), _) => self.add(ExprKind::Unary(op, operand), ty, span),
        }
    }

    pub(super) fn step(&mut self, op: BinaryOp, target: ExprId, postfix: bool, span: Span) -> ExprId {
        let Some((scalar, shape)) = self.arithmetic_of(target).filter(|parts| !parts.0.is_bool()) else {
            let dummy = self.add(ExprKind::Constant(0), TypeId::INT, span);
            return self.other_operator(
                &spelling(op).repeat(2),
                &[target, dummy][..1 + usize::from(postfix && !self.type_of(target).is_numeric())],
                span,
            );
        };
        if !self.require_assignable(target) {
            return self.failed(span);
        }
        let value = self.add(ExprKind::Constant(fold::number(scalar, 1.0)), TypeId::numeric(scalar, shape), span);
        self.add(ExprKind::Update { op, target, value, postfix }, self.type_of(target), span)
    }

    pub(super) fn assignment(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId, span: Span) -> ExprId {
        let Expr { ty, kind, .. } = self.node(target);
        let Some(op) = op else {
            if !ty.is_numeric()
                && let Some(call) = self.overloaded_operator("=", &[target, value], span)
            {
                return call;
            }
            if !self.require_assignable(target) {
                return self.failed(span);
            }
            let value = self.convert(value, ty);
            if let (ExprKind::Local(local), false) = (kind, ty.is_numeric()) {
                self.mark_coherent(value, self.context.locals[local.0 as usize].modifiers);
            }
            return self.add(ExprKind::Assign { target, value }, ty, span);
        };
        let parts = self.arithmetic_of(target).zip(self.arithmetic_of(value));
        let Some((scalar, shape)) = parts.and_then(|((a, shape), (b, _))| Some((operation_scalar(op, a, b)?, shape)))
        else {
            return self.other_operator(&format!("{}=", spelling(op)), &[target, value], span);
        };
        if !self.require_assignable(target) {
            return self.failed(span);
        }
        let value = self.convert(value, TypeId::numeric(scalar, shape));
        self.add(ExprKind::Update { op, target, value, postfix: false }, ty, span)
    }

    /// `&&` and `||`, or `and()` and `or()`.
    pub(super) fn logical(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        short_circuits: bool,
        span: Span,
    ) -> ExprId {
        let is_and = matches!(op, BinaryOp::And);
        let operator = if is_and { "&&" } else { "||" };
        let Some(shape) = self.arithmetic_of(left).zip(self.arithmetic_of(right)).and_then(|(a, b)| a.1.common(b.1))
        else {
            return self.other_operator(operator, &[left, right], span);
        };
        if short_circuits && shape.count() > 1 {
            let error = self.diagnostics.error(span, format!("`{operator}` takes only scalars since HLSL 2021"));
            error.help(format!("write `{}(a, b)` for vectors, or choose HLSL 2018", if is_and { "and" } else { "or" }));
            return self.failed(span);
        }
        let ty = TypeId::numeric(Scalar::Bool, if short_circuits { Shape::Scalar } else { shape });
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        if !short_circuits {
            return self.operation(op, left, right, span);
        }
        let decided = self.add(ExprKind::Constant(!is_and as u64), ty, span);
        self.choose(left, if is_and { [right, decided] } else { [decided, right] }, true, span)
    }

    /// `?:`, or `select()`.
    pub(super) fn conditional(
        &mut self,
        [condition, yes, no]: [ExprId; 3],
        short_circuits: bool,
        span: Span,
    ) -> ExprId {
        let lanes = self.arithmetic_of(condition).map(|parts| parts.1).filter(|shape| shape.count() > 1);
        if short_circuits && lanes.is_some() {
            let error = self
                .diagnostics
                .error(self.node(condition).span, "the condition of `?:` must be a scalar since HLSL 2021");
            error.help("write `select(condition, a, b)` for vectors, or choose HLSL 2018");
            return self.failed(span);
        }
        let (a, b) = (self.type_of(yes), self.type_of(no));
        let common = match (self.arithmetic_of(yes), self.arithmetic_of(no), lanes) {
            (.., None) if a == b => Some(a),
            (Some((a, a_shape)), Some((b, b_shape)), _) => {
                let shape = a_shape.common(b_shape).and_then(|shape| shape.common(lanes.unwrap_or(Shape::Scalar)));
                shape.map(|shape| TypeId::numeric(a.common(b), shape))
            }
            _ if a == TypeId::ERROR || b == TypeId::ERROR => return self.failed(span),
            (.., None) => [(b, a), (a, b)]
                .into_iter()
                .find(|&(from, to)| self.conversion_cost(from, to).is_some())
                .map(|pair| pair.1),
            _ => None,
        };
        let Some(ty) = common else {
            return self.fail(
                span,
                format!("the two results, `{}` and `{}`, have no type in common", self.show(a), self.show(b)),
            );
        };
        let condition = match (lanes, ty.as_numeric()) {
            (Some(_), Some((_, shape))) => self.convert(condition, TypeId::numeric(Scalar::Bool, shape)),
            _ => self.truth(condition),
        };
        let arms = [self.convert(yes, ty), self.convert(no, ty)];
        self.choose(condition, arms, short_circuits || !ty.is_numeric(), span)
    }

    fn choose(&mut self, condition: ExprId, [yes, no]: [ExprId; 2], short_circuits: bool, span: Span) -> ExprId {
        let ty = self.type_of(yes);
        if let ExprKind::Constant(truth) = self.node(condition).kind {
            let (chosen, other) = if truth != 0 { (yes, no) } else { (no, yes) };
            if let ExprKind::Constant(value) = self.node(chosen).kind
                && (short_circuits || matches!(self.node(other).kind, ExprKind::Constant(_)))
            {
                return self.add(ExprKind::Constant(value), ty, span);
            }
        }
        self.add(
            if short_circuits {
                ExprKind::Conditional(condition, yes, no)
            } else {
                ExprKind::Select(condition, yes, no)
            },
            ty,
            span,
        )
    }
}
