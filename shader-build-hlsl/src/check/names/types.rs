//! From a type as written to a type.

use super::{BuiltinTemplate, Entity};
use crate::check::Checker;
use crate::hir::{ExprKind, Modifiers, Run};
use crate::source::Span;
use crate::syntax::ast::{self, Keywords, Path, TypeBase, TypeNameId};
use crate::types::{Scalar, Shape, Type, TypeId};

/// An explicit `column_major`, which must outlast typedefs. It never reaches the typed tree.
pub const COLUMN_MAJOR: Modifiers = Modifiers(1 << 31);
const ORDER: Modifiers = COLUMN_MAJOR.with(Modifiers::ROW_MAJOR);

/// The most scalars in one type, so that its size in any layout fits 32 bits.
const MAX_LEAVES: u64 = 1 << 26;
/// An empty struct has no scalars, but each walk over a type still visits it.
const MAX_EMPTY_STRUCTS: u32 = 1 << 16;
/// How deeply arrays and structs may nest. An access chain has at most 255 indices, and a buffer and a matrix add theirs.
const MAX_TYPE_DEPTH: u32 = 250;

/// A type with the modifiers that travel with it through a typedef.
#[derive(Clone, Copy)]
pub struct Qualified {
    pub ty: TypeId,
    pub modifiers: Modifiers,
}

impl From<TypeId> for Qualified {
    fn from(ty: TypeId) -> Qualified {
        Qualified { ty, modifiers: Modifiers::NONE }
    }
}

impl<'a> Checker<'a> {
    #[inline(always)]
    pub(in crate::check) fn written_type(&self, id: TypeNameId) -> &'a ast::TypeName {
        &self.ast.types.as_slice()[id.0 as usize]
    }

    /// The type may still be an incomplete struct.
    pub(in crate::check) fn resolve_type(&mut self, id: TypeNameId) -> Qualified {
        let written = self.written_type(id);
        let base = match written.base {
            TypeBase::Named(path) => self.named_type(path),
            TypeBase::Struct(index) => self.declare_struct(&self.ast.structs[index as usize]).into(),
            TypeBase::Enum(index) => self.declare_enum(&self.ast.enums[index as usize]).into(),
            TypeBase::Decltype(expr) => {
                let value = self.unevaluated(expr);
                // As in C++, an element is a reference, which is the only way to name one in HLSL.
                let is_element = matches!(self.node(value).kind, ExprKind::Index(..));
                let modifiers = if is_element { Modifiers::REFERENCE } else { Modifiers::NONE };
                let constness = if self.is_declared_const(value) { Modifiers::CONST } else { Modifiers::NONE };
                Qualified { ty: self.type_of(value), modifiers: modifiers.with(constness) }
            }
            TypeBase::Auto => self.no_type(written.span, "`auto` needs a variable with an initializer".into()).into(),
            TypeBase::Error => TypeId::ERROR.into(),
        };
        self.qualify(base, written)
    }

    /// Adds to `base` what is written around it.
    pub(in crate::check) fn qualify(&mut self, base: Qualified, written: &ast::TypeName) -> Qualified {
        let Qualified { mut ty, mut modifiers } = base;
        if written.keywords.has(Keywords::UNSIGNED) {
            ty = match ty.as_numeric() {
                Some((Scalar::Min16Int | Scalar::Min12Int, shape)) => TypeId::numeric(Scalar::Min16Uint, shape),
                Some((scalar, shape)) if scalar.is_integer() => {
                    TypeId::numeric(Scalar::integer(scalar.size(), false), shape)
                }
                _ => self.no_type(written.span, format!("`{}` cannot be `unsigned`", self.show(ty))),
            };
        }
        if written.keywords.has(Keywords::COLUMN_MAJOR) {
            modifiers = Modifiers(modifiers.0 & !ORDER.0).with(COLUMN_MAJOR);
        } else if written.modifiers.has(Modifiers::ROW_MAJOR) {
            modifiers.0 &= !ORDER.0;
        } else if let Some(row_major) = written.packed_row_major
            && !modifiers.has(ORDER)
            && self.holds_matrices(ty)
        {
            modifiers = modifiers.with(if row_major { Modifiers::ROW_MAJOR } else { COLUMN_MAJOR });
        }
        Qualified { ty: self.array_type(ty, written.dimensions), modifiers: modifiers.with(written.modifiers) }
    }

    /// The modifiers of a declaration of this type, with the matrix order settled.
    pub(in crate::check) fn final_modifiers(&mut self, qualified: Qualified) -> Modifiers {
        let modifiers = qualified.modifiers;
        self.program.has_precise |= modifiers.has(Modifiers::PRECISE);
        let wants_rows = modifiers.has(Modifiers::ROW_MAJOR) || self.dialect.row_major && !modifiers.has(COLUMN_MAJOR);
        let order = if wants_rows && self.holds_matrices(qualified.ty) { Modifiers::ROW_MAJOR.0 } else { 0 };
        Modifiers(modifiers.0 & !ORDER.0 | order)
    }

    /// Whether this is a matrix, or an array or a buffer of them.
    fn holds_matrices(&self, ty: TypeId) -> bool {
        match self.kind_of(ty) {
            Type::Numeric(_, shape) => matches!(shape, Shape::Matrix(..)),
            Type::Array(element, _) => self.holds_matrices(element),
            Type::Object(object) => self.holds_matrices(object.element),
            _ => false,
        }
    }

    pub(in crate::check) fn named_type(&mut self, path: Path) -> Qualified {
        let last = self.last_segment(path);
        let mut entity = if path.segments.len == 1 && !path.global {
            self.find_type(last, "type")
        } else {
            self.resolve_name(path, "type")
        };
        if last.arguments.is_some() || matches!(entity, Entity::BuiltinTemplate(_) | Entity::Template(_)) {
            entity = self.apply_arguments(entity, last);
        }
        self.entity_as_type(entity, last)
    }

    pub(in crate::check) fn entity_as_type(&mut self, entity: Entity, segment: &ast::Segment) -> Qualified {
        match entity {
            Entity::Type(named) => {
                if !self.dialect.enable_16bit_types
                    && matches!(named.ty.as_numeric(), Some((Scalar::F16 | Scalar::I16 | Scalar::U16, _)))
                {
                    let error =
                        self.diagnostics.error(segment.span, format!("`{}` needs 16-bit types", self.show(named.ty)));
                    error.help("turn them on with `-enable-16bit-types`, or the option of that name");
                    return TypeId::ERROR.into();
                }
                named
            }
            Entity::BuiltinTemplate(BuiltinTemplate::Vector | BuiltinTemplate::Matrix) => {
                let entity = self.apply_arguments(entity, segment);
                self.entity_as_type(entity, segment)
            }
            Entity::Error => TypeId::ERROR.into(),
            _ => self.no_type(segment.span, format!("`{}` is not a type", self.text(segment.name))).into(),
        }
    }

    /// Reports an error, and gives the error type.
    pub(in crate::check) fn no_type(&mut self, span: Span, text: String) -> TypeId {
        self.error(span, text);
        TypeId::ERROR
    }

    /// `element` with the given dimensions, outermost first.
    pub(in crate::check) fn array_type(&mut self, mut element: TypeId, dimensions: Run) -> TypeId {
        let mut left = dimensions.len;
        while left > 0 {
            left -= 1;
            let written = self.ast.expr_lists[(dimensions.start + left) as usize];
            let ast::Expr { kind, span } = self.ast.exprs[written.0 as usize];
            let length = match kind {
                ast::ExprKind::Unsized => None,
                _ => match self.constant_integer(written, "an array's length") {
                    Some(length @ 1..) => Some(length.min(u32::MAX as i128) as u32),
                    Some(_) => return self.no_type(span, "an array's length must be at least 1".into()),
                    None => return TypeId::ERROR,
                },
            };
            element = self.array_of(element, length, span);
        }
        element
    }

    pub(in crate::check) fn array_of(&mut self, element: TypeId, length: Option<u32>, span: Span) -> TypeId {
        if !self.complete(element, span) {
            return TypeId::ERROR;
        }
        if matches!(self.kind_of(element), Type::Array(_, None)) {
            return self.no_type(span, "only the first dimension of an array may lack its length".into());
        }
        let ty = self.program.types.intern(Type::Array(element, length));
        if self.is_within_limits(ty, span) { ty } else { TypeId::ERROR }
    }

    /// Reports a type that is too large or too deep.
    pub(in crate::check) fn is_within_limits(&mut self, ty: TypeId, span: Span) -> bool {
        let text = if self.program.types.traits(ty).leaves as u64 > MAX_LEAVES {
            format!("this type holds more than the limit of {MAX_LEAVES} scalars")
        } else if self.empty_structs(ty) > MAX_EMPTY_STRUCTS {
            format!("this type holds more than the limit of {MAX_EMPTY_STRUCTS} empty structs")
        } else if self.type_depth(ty) > MAX_TYPE_DEPTH {
            format!("this type nests deeper than the limit of {MAX_TYPE_DEPTH}")
        } else {
            return true;
        };
        self.error(span, text);
        false
    }

    pub(in crate::check) fn empty_structs(&self, ty: TypeId) -> u32 {
        match self.kind_of(ty) {
            Type::Array(element, length) => self.empty_structs(element).saturating_mul(length.unwrap_or(1)),
            Type::Struct(id) => self.records[id.0 as usize].empty_structs,
            _ => 0,
        }
    }

    pub(in crate::check) fn type_depth(&self, ty: TypeId) -> u32 {
        match self.kind_of(ty) {
            Type::Array(inner, _) | Type::BufferPointer(inner, _) => 1 + self.type_depth(inner),
            Type::Object(object) => 1 + self.type_depth(object.element),
            Type::Struct(id) => self.records[id.0 as usize].depth,
            _ => 0,
        }
    }

    /// A type of which there can be values.
    pub(in crate::check) fn complete_type(&mut self, id: TypeNameId) -> Qualified {
        let qualified = self.resolve_type(id);
        if self.complete(qualified.ty, self.written_type(id).span) { qualified } else { TypeId::ERROR.into() }
    }
}
