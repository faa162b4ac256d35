//! Implicit conversions and casts.

use super::ranking::shape_converts;
use crate::check::Checker;
use crate::hir::{Expr, ExprId, ExprKind, Heap, Modifiers, Swizzle};
use crate::source::Span;
use crate::types::{ObjectKind, Scalar, Shape, Type, TypeId, fold};

impl Checker<'_> {
    /// Converts implicitly, or reports that it cannot be done.
    #[inline]
    pub(in crate::check) fn convert(&mut self, value: ExprId, to: TypeId) -> ExprId {
        if self.type_of(value) == to { value } else { self.convert_other(value, to) }
    }

    fn convert_other(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let Expr { ty: from, span, kind } = self.node(value);
        if let (Some((scalar, shape)), Some((to_scalar, to_shape))) = (from.as_numeric(), to.as_numeric())
            && shape_converts(shape, to_shape)
        {
            if to_shape.count() < shape.count() {
                let text = format!("implicit truncation of `{}` to `{}`", self.show(from), self.show(to));
                self.diagnostics.warning(span, "conversion", text).help("a swizzle or a cast says that it is meant");
            }
            if let (ExprKind::Constant(bits), Scalar::LiteralFloat, true) = (kind, scalar, to_scalar.is_integer())
                && f64::from_bits(bits).fract() != 0.0
            {
                let text = format!("{} loses its fraction when it becomes `{}`", f64::from_bits(bits), self.show(to));
                self.diagnostics.warning(span, "literal-conversion", text);
            }
            return self.coerce(value, to, span);
        }
        if self.conversion_cost(from, to).is_some() {
            return self.coerce(value, to, span);
        }
        let text = format!("cannot convert `{}` to `{}`", self.show(from), self.show(to));
        let help = self.conversion_advice(from, to);
        let error = self.diagnostics.error(span, text);
        if let Some(help) = help {
            error.help(help);
        }
        self.failed(span)
    }

    fn conversion_advice(&self, from: TypeId, to: TypeId) -> Option<String> {
        match (from.as_numeric(), to.as_numeric()) {
            (Some((_, Shape::Vector(given))), Some((_, Shape::Vector(wanted)))) => Some(format!(
                "supply the rest with a constructor, as in `{}(value{})`",
                self.show(to),
                ", 0".repeat(wanted.saturating_sub(given) as usize)
            )),
            _ if self.can_cast(from, to) => Some(format!("a cast, `({})`, would do it", self.show(to))),
            _ => None,
        }
    }

    /// Converts where that is known to be allowed.
    pub(super) fn coerce(&mut self, value: ExprId, to: TypeId, span: Span) -> ExprId {
        let Expr { ty: from, kind, .. } = self.node(value);
        if from == to {
            return value;
        }
        if let (Some((scalar, _)), Some((to_scalar, _))) =
            (self.program.types.arithmetic(from), self.program.types.arithmetic(to))
        {
            if let ExprKind::Constant(constant) = kind {
                return self.add(ExprKind::Constant(fold::convert(scalar, to_scalar, constant)), to, span);
            }
            if scalar.is_literal() && !to_scalar.is_literal() {
                self.settle(value, to_scalar);
            }
            return if self.type_of(value) == to { value } else { self.add(ExprKind::Convert(value), to, span) };
        }
        match (kind, self.kind_of(from), self.kind_of(to)) {
            (_, Type::Error, _) | (_, _, Type::Error) => self.failed(span),
            (_, Type::HeapElement, Type::Object(object)) => self.heap_element(value, to, object.kind),
            (_, Type::Object(_), Type::Struct(_))
                if self.program.types.object(from).is_some_and(|it| it.element != TypeId::VOID) =>
            {
                let contents = self.contents(value);
                self.coerce(contents, to, span)
            }
            (_, Type::Array(..), Type::Array(_, None)) => value,
            _ => match self.as_base(value, to) {
                Some(base) => base,
                None => {
                    // A literal that fills a struct may land in fields of any type, so it keeps its own nature.
                    let wanted = self.program.types.arithmetic(self.program.types.innermost(to)).map(|parts| parts.0);
                    let is_pointer = matches!(self.kind_of(to), Type::BufferPointer(..));
                    if let Some((scalar, _)) = from.as_numeric() {
                        self.settle(value, wanted.unwrap_or(if is_pointer { Scalar::U64 } else { scalar.concrete() }));
                    }
                    let value = if is_pointer && from.is_numeric() {
                        self.coerce(value, TypeId::scalar(Scalar::U64), span)
                    } else {
                        value
                    };
                    self.add(ExprKind::Convert(value), to, span)
                }
            },
        }
    }

    /// Gives an element of a descriptor heap the type that it is used as.
    fn heap_element(&mut self, value: ExprId, to: TypeId, kind: ObjectKind) -> ExprId {
        let Expr { kind: element, span, .. } = self.node(value);
        let wanted = if matches!(kind, ObjectKind::Sampler | ObjectKind::ComparisonSampler) {
            Heap::Sampler
        } else {
            Heap::Resource
        };
        match element {
            ExprKind::Heap { heap, .. } if heap == wanted => self.add(element, to, span),
            ExprKind::Conditional(condition, yes, no) => {
                let (yes, no) = (self.heap_element(yes, to, kind), self.heap_element(no, to, kind));
                self.add(ExprKind::Conditional(condition, yes, no), to, span)
            }
            _ => self.fail(span, format!("a `{}` comes from `{wanted:?}DescriptorHeap`", self.show(to))),
        }
    }

    /// Passes `globallycoherent` from a variable to the heap element that initializes it.
    pub(in crate::check) fn mark_coherent(&mut self, value: ExprId, modifiers: Modifiers) {
        if modifiers.has(Modifiers::GLOBALLY_COHERENT)
            && let ExprKind::Heap { globally_coherent, .. } = &mut self.program[value].kind
        {
            *globally_coherent = true;
        }
    }

    /// The struct in a `ConstantBuffer` or a `TextureBuffer`; any other value is itself.
    pub(super) fn contents(&mut self, value: ExprId) -> ExprId {
        let Expr { ty, span, .. } = self.node(value);
        match self.program.types.object(ty) {
            Some(object) if matches!(object.kind, ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer) => {
                self.add(ExprKind::Contents(value), object.element, span)
            }
            _ => value,
        }
    }

    /// The part of a struct that is a `base`, or the struct itself.
    pub(super) fn as_base(&mut self, mut value: ExprId, base: TypeId) -> Option<ExprId> {
        let Expr { mut ty, span, .. } = self.node(value);
        if ty == base {
            return Some(value);
        }
        for index in self.path_to_base(ty, base)? {
            ty = self.program.types.fields(ty)[index as usize].declaration.ty;
            value = self.add(ExprKind::Field(value, index), ty, span);
        }
        Some(value)
    }

    pub(super) fn cast(&mut self, mut value: ExprId, to: TypeId, span: Span) -> ExprId {
        if to != TypeId::VOID && !self.complete(to, span) {
            return self.failed(span);
        }
        if self.type_of(value) != to {
            value = self.contents(value);
        }
        let from = self.type_of(value);
        if !self.can_cast(from, to) {
            return self.fail(span, format!("cannot cast `{}` to `{}`", self.show(from), self.show(to)));
        }
        if matches!(self.kind_of(from), Type::BufferPointer(..)) && to == TypeId::BOOL {
            value = self.coerce(value, TypeId::scalar(Scalar::U64), span);
        }
        // The first components of a vector can still be assigned to.
        if let (Some((scalar, Shape::Vector(long))), Some((to_scalar, Shape::Vector(len @ 2..)))) =
            (from.as_numeric(), to.as_numeric())
            && scalar == to_scalar
            && len < long
            && self.is_place(value)
        {
            return self.add(ExprKind::Swizzle(value, Swizzle { components: [0, 1, 2, 3], len }), to, span);
        }
        if let (Type::BufferPointer(..), Type::Struct(_)) = (self.kind_of(from), self.kind_of(to)) {
            return self.compose(to, vec![value], span);
        }
        self.coerce(value, to, span)
    }

    fn can_cast(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.program.types;
        if let (Some((_, shape)), Some((_, to_shape))) = (types.arithmetic(from), types.arithmetic(to)) {
            return shape_converts(shape, to_shape);
        }
        if to == TypeId::VOID || self.conversion_cost(from, to).is_some() {
            return true;
        }
        let is_integer = |ty: TypeId| matches!(ty.as_numeric(), Some((scalar, Shape::Scalar)) if !scalar.is_float());
        let (source, target) = (types.traits(from), types.traits(to));
        match (types.get(from), types.get(to)) {
            (Type::BufferPointer(..), Type::Struct(_)) => target.leaves == 1 && types.leaf_at(to, 0) == from,
            (Type::BufferPointer(..), _) => to == TypeId::BOOL || to == TypeId::scalar(Scalar::U64),
            (_, Type::BufferPointer(..)) => is_integer(from),
            (Type::Array(_, None), _) | (_, Type::Array(_, None)) => false,
            (Type::Numeric(..) | Type::Enum(_), Type::Struct(_) | Type::Array(..)) if source.leaves == 1 => true,
            (
                Type::Numeric(..) | Type::Enum(_) | Type::Struct(_) | Type::Array(..),
                Type::Numeric(..) | Type::Enum(_) | Type::Struct(_) | Type::Array(..),
            ) => {
                let fits = |index| {
                    self.leaf_fills(self.program.types.leaf_at(from, index), self.program.types.leaf_at(to, index))
                };
                source.leaves >= target.leaves && (!source.opaque && !target.opaque || (0..target.leaves).all(fits))
            }
            _ => false,
        }
    }

    /// Whether one scalar or object can stand for another in a flattened list.
    pub(super) fn leaf_fills(&self, given: TypeId, wanted: TypeId) -> bool {
        given == wanted
            || self.program.types.arithmetic(given).is_some() && self.program.types.arithmetic(wanted).is_some()
    }

    /// A condition: one scalar, as a `bool`.
    pub(in crate::check) fn truth(&mut self, value: ExprId) -> ExprId {
        let Expr { ty, span, .. } = self.node(value);
        if ty.as_numeric().is_some_and(|(_, shape)| shape.count() > 1) {
            let text = format!("a condition must be a scalar, not `{}`", self.show(ty));
            self.diagnostics.error(span, text).help("reduce it with `any()` or `all()`");
            return self.failed(span);
        }
        if matches!(self.kind_of(ty), Type::BufferPointer(..)) {
            return self.cast(value, TypeId::BOOL, span);
        }
        self.convert(value, TypeId::BOOL)
    }
}
