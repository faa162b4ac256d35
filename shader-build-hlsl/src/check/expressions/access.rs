//! Members, swizzles and subscripts.

use crate::check::Checker;
use crate::check::names::Entity;
use crate::hir::{Expr, ExprId, ExprKind, Swizzle};
use crate::source::Span;
use crate::syntax::ast::{self, Path};
use crate::types::{Dimension, Object, ObjectKind, Scalar, Shape, Type, TypeId};

impl Checker<'_> {
    pub(super) fn member(&mut self, base: ExprId, path: Path, span: Span) -> ExprId {
        let segment = self.last_segment(path);
        if let Some((scalar, shape)) = self.type_of(base).as_numeric() {
            return match swizzle(self.text(segment.name), shape) {
                Ok(swizzle) => {
                    let ty = TypeId::numeric(scalar, Shape::of_length(swizzle.len));
                    let kind = self.node(base).kind;
                    self.add(
                        if let ExprKind::Constant(_) = kind { kind } else { ExprKind::Swizzle(base, swizzle) },
                        ty,
                        span,
                    )
                }
                Err(help) => {
                    let text =
                        format!("`{}` has no member `{}`", self.show(self.type_of(base)), self.text(segment.name));
                    self.diagnostics.error(segment.span, text).help(help);
                    self.failed(span)
                }
            };
        }
        let base = self.contents(base);
        let ty = self.type_of(base);
        match self.kind_of(ty) {
            Type::Struct(_) => {
                let entity = self.member_entity(ty, path);
                self.member_as_value(base, entity, segment, span)
            }
            Type::Error => self.failed(span),
            Type::Array(_, Some(count))
            | Type::Object(Object { kind: ObjectKind::InputPatch | ObjectKind::OutputPatch, count, .. })
                if self.text(segment.name) == "Length" =>
            {
                self.add(ExprKind::Constant(count as u64), TypeId::UINT, span)
            }
            kind => {
                let text = format!("`{}` has no member `{}`", self.show(ty), self.text(segment.name));
                let error = self.diagnostics.error(segment.span, text);
                match kind {
                    Type::Array(..) | Type::Object(Object { kind: ObjectKind::Structured(_), .. }) => {
                        error.help("choose an element first, with `[index]`")
                    }
                    Type::BufferPointer(..) => error.help("`.Get()` gives what it points to"),
                    Type::HeapElement => error.help("assign it to a variable of a resource type first"),
                    _ => error,
                };
                self.failed(span)
            }
        }
    }

    /// What `path` means after a value of the struct `ty` and a dot.
    pub(super) fn member_entity(&mut self, ty: TypeId, path: Path) -> Entity {
        let segment = self.last_segment(path);
        let Some(scope) = self.scope_of(ty, segment.span) else { return Entity::Error };
        if path.segments.len > 1 {
            return self.resolve_name(path, "member");
        }
        self.lookup_in(scope, segment.name).unwrap_or_else(|| {
            self.report_unknown("member", segment.name, segment.span, Some(scope));
            Entity::Error
        })
    }

    pub(super) fn member_as_value(
        &mut self,
        base: ExprId,
        entity: Entity,
        segment: &ast::Segment,
        span: Span,
    ) -> ExprId {
        let Entity::Field(owner, index, ty) = entity else {
            return self.entity_as_value(entity, segment.name, segment.span);
        };
        match self.as_base(base, self.records[owner.0 as usize].ty) {
            Some(object) => self.add(ExprKind::Field(object, index), ty, span),
            None => self.fail(segment.span, format!("this is not a field of `{}`", self.show(self.type_of(base)))),
        }
    }

    pub(super) fn subscript(&mut self, base: ast::ExprId, index: ast::ExprId, span: Span) -> ExprId {
        let ast::Expr { kind, span: base_span } = self.ast.exprs[base.0 as usize];
        let base = match kind {
            ast::ExprKind::Name(path) => match self.resolve_path(path, "name") {
                Entity::Heap(heap) => {
                    let index = self.expr(index);
                    let index = self.convert(index, TypeId::UINT);
                    return self.add(
                        ExprKind::Heap { heap, index, globally_coherent: false },
                        TypeId::HEAP_ELEMENT,
                        span,
                    );
                }
                entity => self.entity_as_value(entity, self.last_segment(path).name, base_span),
            },
            ast::ExprKind::Index(inner, level) => match self.ast.exprs[inner.0 as usize].kind {
                ast::ExprKind::Member(owner, path)
                    if matches!(self.text(self.last_segment(path).name), "mips" | "sample") =>
                {
                    let (owner, level) = (self.expr(owner), self.expr(level));
                    if self.has_levels(owner, self.last_segment(path).name.is(crate::source::Symbol::SAMPLE)) {
                        let (at, level) = (self.expr(index), self.convert(level, TypeId::UINT));
                        return self.texel(owner, at, Some(level), span);
                    }
                    let member = self.member(owner, path, base_span);
                    self.index(member, level, base_span)
                }
                _ => self.expr(base),
            },
            _ => self.expr(base),
        };
        let index = self.expr(index);
        self.index(base, index, span)
    }

    /// Whether this is a texture with `.sample[]`, or else with `.mips[]`.
    fn has_levels(&self, image: ExprId, samples: bool) -> bool {
        let Some(Object { kind: ObjectKind::Image(image), .. }) = self.program.types.object(self.type_of(image)) else {
            return false;
        };
        if samples { image.multisampled } else { image.has_mips() }
    }

    pub(in crate::check) fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        let ty = self.type_of(base);
        let (element, length) = match self.kind_of(ty) {
            Type::Array(element, length) => (element, length),
            Type::Numeric(scalar, Shape::Vector(length)) => (TypeId::scalar(scalar), Some(length as u32)),
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => (TypeId::vector(scalar, columns), Some(rows as u32)),
            Type::Object(Object { kind: ObjectKind::Structured(_), element, .. }) => (element, None),
            Type::Object(Object { kind: ObjectKind::InputPatch | ObjectKind::OutputPatch, element, count }) => {
                (element, Some(count))
            }
            Type::Object(Object { kind: ObjectKind::Image(_), .. }) => return self.texel(base, index, None, span),
            Type::Error => return self.failed(span),
            kind => {
                if let Some(call) = self.overloaded_operator("[]", &[base, index], span) {
                    return call;
                }
                let error = self.diagnostics.error(span, format!("a `{}` cannot be indexed", self.show(ty)));
                if let Type::Object(Object { kind: ObjectKind::Raw(_), .. }) = kind {
                    error.help("use `.Load(offset)` and `.Store(offset, value)`, with an offset in bytes");
                }
                return self.failed(span);
            }
        };
        let scalar = match self.program.types.arithmetic(self.type_of(index)) {
            Some((scalar, _)) if scalar.is_integer() => scalar.concrete(),
            _ => Scalar::U32,
        };
        let index = self.convert(index, TypeId::scalar(scalar));
        let Expr { kind, span: index_span, .. } = self.node(index);
        if let (ExprKind::Constant(position), Some(length)) = (kind, length)
            && position >= length as u64
        {
            let text =
                format!("index {} is outside `{}`, whose last is {}", position as i64, self.show(ty), length - 1);
            // DXC refuses this in an array only where it can be reached, which `lower` knows.
            if ty.is_numeric() {
                return self.fail(index_span, text);
            }
            self.diagnostics.warning(index_span, "array-bounds", text);
        }
        self.add(ExprKind::Index(base, index), element, span)
    }

    fn texel(&mut self, image: ExprId, at: ExprId, level: Option<ExprId>, span: Span) -> ExprId {
        let ty = self.type_of(image);
        match self.program.types.object(ty) {
            Some(Object { kind: ObjectKind::Image(kind), element, .. })
                if !matches!(kind.dimension, Dimension::Cube | Dimension::Subpass) =>
            {
                let at = self.convert(at, TypeId::numeric(Scalar::U32, Shape::of_length(kind.coordinates())));
                self.add(ExprKind::Texel { image, at, level }, element, span)
            }
            _ => self.fail(span, format!("a `{}` cannot be indexed", self.show(ty))),
        }
    }
}

/// Reads `xyz`, `rgb`, `_m01_m10` or `_12_21`. The error is advice.
fn swizzle(name: &str, shape: Shape) -> Result<Swizzle, String> {
    let mut swizzle = Swizzle { components: [0; 4], len: 0 };
    let mut rest = name.as_bytes();
    let mut first_set = None;
    while let [letter, after @ ..] = rest {
        let (component, set, after) = match (shape, letter, after) {
            (Shape::Matrix(rows, columns), ..) => {
                let (row, column, set, after) = match rest {
                    [b'_', b'm', row @ b'0'..=b'3', column @ b'0'..=b'3', after @ ..] => {
                        (row - b'0', column - b'0', 0, after)
                    }
                    [b'_', row @ b'1'..=b'4', column @ b'1'..=b'4', after @ ..] => {
                        (row - b'1', column - b'1', 1, after)
                    }
                    _ => return Err("a matrix has elements such as `_m00` or `_11`, and rows such as `[0]`".into()),
                };
                if row >= rows || column >= columns {
                    return Err(format!("its last element is `_m{}{}`, or `_{rows}{columns}`", rows - 1, columns - 1));
                }
                (row * columns + column, set, after)
            }
            (_, b'x' | b'y' | b'z', _) => (letter - b'x', 0, after),
            (_, b'w', _) => (3, 0, after),
            (_, b'r', _) => (0, 1, after),
            (_, b'g', _) => (1, 1, after),
            (_, b'b', _) => (2, 1, after),
            (_, b'a', _) => (3, 1, after),
            _ => (u8::MAX, 0, after),
        };
        let count = shape.count() as usize;
        if component as usize >= count {
            return Err(format!("its components are `{}`, or `{}`", &"xyzw"[..count], &"rgba"[..count]));
        }
        if *first_set.get_or_insert(set) != set {
            return Err("a swizzle cannot mix two ways to name components".into());
        }
        if swizzle.len == 4 {
            return Err("a swizzle has at most four components".into());
        }
        swizzle.components[swizzle.len as usize] = component;
        swizzle.len += 1;
        rest = after;
    }
    if swizzle.len == 0 { Err("name a component".into()) } else { Ok(swizzle) }
}
