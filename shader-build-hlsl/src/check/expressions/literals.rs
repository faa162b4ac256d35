//! Literals without a suffix, which have no width until they meet a type.
//!
//! Operations on them are folded in 64 bits. What cannot be folded, such as `(c ? 1 : 2) * 3`, stays a tree of literal
//! type, and is retyped in place once its use is known.

use super::resolution::Site;
use crate::check::Checker;
use crate::hir::{Expr, ExprId, ExprKind};
use crate::options::LanguageVersion;
use crate::source::{Number, Span};
use crate::types::{Scalar, TypeId, fold};

const LITERAL_INT: TypeId = TypeId::scalar(Scalar::LiteralInt);

/// The first integer type that holds a range of literals.
fn holder_of(range: (i64, i64)) -> Scalar {
    match range {
        (least, most) if least >= i32::MIN as i64 && most <= i32::MAX as i64 => Scalar::I32,
        (least, most) if least >= 0 && most <= u32::MAX as i64 => Scalar::U32,
        _ => Scalar::I64,
    }
}

impl Checker<'_> {
    pub(super) fn number(&mut self, number: Number, span: Span) -> ExprId {
        let has_c_types = self.dialect.version as u8 >= LanguageVersion::V202x as u8;
        let (scalar, value) = match number {
            Number::Integer { value, unsigned, long, decimal } => {
                let fits_32 = !long && value <= u32::MAX as u64;
                let scalar = match () {
                    _ if unsigned && fits_32 => Scalar::U32,
                    _ if unsigned || value > i64::MAX as u64 => Scalar::U64,
                    _ if !long && !has_c_types => Scalar::LiteralInt,
                    _ if fits_32 && value <= i32::MAX as u64 => Scalar::I32,
                    _ if fits_32 && !decimal => Scalar::U32,
                    _ => Scalar::I64,
                };
                (scalar, value)
            }
            Number::Float(value, suffix) => {
                let scalar = match suffix {
                    b'h' => self.sized(Scalar::Half),
                    b'l' => Scalar::F64,
                    0 if !has_c_types => Scalar::LiteralFloat,
                    _ => Scalar::F32,
                };
                (scalar, fold::float(scalar, value))
            }
        };
        self.add(ExprKind::Constant(value), TypeId::scalar(scalar), span)
    }

    pub(in crate::check) fn concrete_type(&self, ty: TypeId) -> TypeId {
        ty.as_numeric().map_or(ty, |(scalar, shape)| TypeId::numeric(scalar.concrete(), shape))
    }

    /// Gives a literal its default type.
    pub(in crate::check) fn concrete(&mut self, value: ExprId) -> ExprId {
        if let Some((scalar @ (Scalar::LiteralInt | Scalar::LiteralFloat), _)) = self.type_of(value).as_numeric() {
            self.settle(value, scalar.concrete());
        }
        value
    }

    /// Gives a tree of literal type a real one: `wanted` where that changes no result, and else one that holds its values.
    pub(super) fn settle(&mut self, value: ExprId, wanted: Scalar) {
        let Some((literal, _)) = self.type_of(value).as_numeric().filter(|parts| parts.0.is_literal()) else { return };
        let scalar = match literal {
            _ if self.is_choice_of_constants(value) => wanted,
            Scalar::LiteralFloat if wanted.is_float() => wanted,
            Scalar::LiteralFloat => Scalar::F32,
            _ if wanted.is_integer() && wanted.size() == 8 => Scalar::I64,
            _ => holder_of(self.range_of(value)),
        };
        self.retype(value, literal, scalar);
    }

    /// An intrinsic takes integer literals alone as `int`s, so those that do not fit get a type first.
    pub(super) fn type_large_literals(&mut self, site: &mut Site) {
        if site.types.iter().any(|&ty| ty != LITERAL_INT) {
            return;
        }
        let ranges = site.arguments.iter().map(|&argument| self.range_of(argument));
        let scalar = holder_of(ranges.fold((0, 0), |all, own| (all.0.min(own.0), all.1.max(own.1))));
        if scalar != Scalar::I32 {
            for (argument, own) in site.arguments.iter_mut().zip(&mut site.types) {
                *own = TypeId::scalar(scalar);
                *argument = self.convert(*argument, *own);
            }
        }
    }

    /// Converts the arguments that are integer literals and not negative.
    pub(super) fn type_natural_literals(&mut self, site: &mut Site, ty: TypeId) {
        for (argument, own) in site.arguments.iter_mut().zip(&mut site.types) {
            if *own == LITERAL_INT && self.range_of(*argument).0 >= 0 {
                (*argument, *own) = (self.convert(*argument, ty), ty);
            }
        }
    }

    /// Whether the tree only picks among constants, and computes nothing.
    fn is_choice_of_constants(&self, value: ExprId) -> bool {
        match self.node(value).kind {
            ExprKind::Constant(_) => true,
            ExprKind::Conditional(_, yes, no) | ExprKind::Select(_, yes, no) => {
                self.is_choice_of_constants(yes) && self.is_choice_of_constants(no)
            }
            _ => false,
        }
    }

    /// The least and the greatest integer literal in the tree.
    fn range_of(&self, value: ExprId) -> (i64, i64) {
        let Expr { kind, ty, .. } = self.node(value);
        let mut range = (0, 0);
        match (kind, ty.as_numeric()) {
            (ExprKind::Constant(constant), Some((Scalar::LiteralInt, _))) => range = (constant as i64, constant as i64),
            (_, Some((Scalar::LiteralInt, _))) => self.program.for_each_operand(value, &mut |operand| {
                let (least, most) = self.range_of(operand);
                range = (range.0.min(least), range.1.max(most));
            }),
            _ => {}
        }
        range
    }

    fn retype(&mut self, value: ExprId, literal: Scalar, scalar: Scalar) {
        let Expr { kind, ty, .. } = self.node(value);
        let Some((own, shape)) = ty.as_numeric() else { return };
        if own as u8 != literal as u8 {
            // An integer tree inside a floating one keeps its integer nature.
            return self.settle(value, if own.is_literal() { scalar } else { own });
        }
        self.program[value].ty = TypeId::numeric(scalar, shape);
        if let ExprKind::Constant(constant) = kind {
            self.program[value].kind = ExprKind::Constant(fold::convert(literal, scalar, constant));
            return;
        }
        let mut operands = Vec::new();
        self.program.for_each_operand(value, &mut |operand| operands.push(operand));
        operands.into_iter().for_each(|operand| self.retype(operand, literal, scalar));
    }
}
