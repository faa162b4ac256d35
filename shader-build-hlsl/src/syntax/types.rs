//! Types, paths and template arguments.

use super::Parser;
use super::ast::{Enum, ExprKind, Keywords, Path, Segment, Struct, TemplateArgument, TypeBase, TypeName, TypeNameId};
use super::items::Place;
use super::names::Kind;
use crate::hir::{Modifiers, Primitive, Run};
use crate::source::{Span, Symbol};

/// What a keyword around a type stands for.
pub(super) enum Modifier {
    Kept(Modifiers),
    Keyword(Keywords),
    Primitive(Primitive),
}

pub(super) fn modifier(word: Symbol) -> Option<Modifier> {
    use Modifier::{Kept, Keyword};
    Some(match word {
        Symbol::CONST | Symbol::CONSTEXPR => Kept(Modifiers::CONST),
        Symbol::IN => Kept(Modifiers::IN),
        Symbol::OUT => Kept(Modifiers::OUT),
        Symbol::INOUT => Kept(Modifiers::IN.with(Modifiers::OUT)),
        Symbol::UNIFORM => Kept(Modifiers::UNIFORM),
        Symbol::PRECISE => Kept(Modifiers::PRECISE),
        Symbol::ROW_MAJOR => Kept(Modifiers::ROW_MAJOR),
        Symbol::UNORM => Kept(Modifiers::UNORM),
        Symbol::SNORM => Kept(Modifiers::SNORM),
        Symbol::GLOBALLYCOHERENT | Symbol::REORDERCOHERENT => Kept(Modifiers::GLOBALLY_COHERENT),
        Symbol::NOINTERPOLATION => Kept(Modifiers::NO_INTERPOLATION),
        Symbol::NOPERSPECTIVE => Kept(Modifiers::NO_PERSPECTIVE),
        Symbol::CENTROID => Kept(Modifiers::CENTROID),
        Symbol::SAMPLE => Kept(Modifiers::SAMPLE),
        Symbol::LINEAR => Kept(Modifiers::LINEAR),
        Symbol::VERTICES => Kept(Modifiers::VERTICES),
        Symbol::INDICES => Kept(Modifiers::INDICES),
        Symbol::PRIMITIVES => Kept(Modifiers::PRIMITIVES),
        Symbol::PAYLOAD => Kept(Modifiers::PAYLOAD),
        Symbol::EXPORT => Kept(Modifiers::EXPORT),
        Symbol::SHARED => Kept(Modifiers::SHARED),
        Symbol::STATIC => Keyword(Keywords::STATIC),
        Symbol::EXTERN => Keyword(Keywords::EXTERN),
        Symbol::GROUPSHARED => Keyword(Keywords::GROUP_SHARED),
        Symbol::TYPEDEF => Keyword(Keywords::TYPEDEF),
        Symbol::UNSIGNED => Keyword(Keywords::UNSIGNED),
        Symbol::COLUMN_MAJOR => Keyword(Keywords::COLUMN_MAJOR),
        Symbol::INLINE | Symbol::VOLATILE | Symbol::CENTER | Symbol::SIGNED => Keyword(Keywords::NONE),
        Symbol::POINT => Modifier::Primitive(Primitive::Point),
        Symbol::LINE => Modifier::Primitive(Primitive::Line),
        Symbol::TRIANGLE => Modifier::Primitive(Primitive::Triangle),
        Symbol::LINEADJ => Modifier::Primitive(Primitive::LineAdjacent),
        Symbol::TRIANGLEADJ => Modifier::Primitive(Primitive::TriangleAdjacent),
        _ => return None,
    })
}

/// Where a path stands, which decides what a `<` after a name means.
#[derive(Clone, Copy)]
pub(super) enum PathIn {
    Type,
    Expression,
    Member,
    Declarator,
}

impl Parser<'_> {
    /// A type with its modifiers, without array dimensions.
    pub(super) fn type_name(&mut self) -> TypeNameId {
        let mut packed_row_major = None;
        if let [_, ..] = self.matrix_packing {
            let earlier = self.matrix_packing.partition_point(|&(position, _)| position <= self.at);
            packed_row_major = self.matrix_packing[..earlier].last().map(|&(_, row_major)| row_major);
        }
        let mut ty = TypeName {
            base: TypeBase::Error,
            modifiers: Modifiers::NONE,
            keywords: Keywords::NONE,
            primitive: None,
            packed_row_major,
            dimensions: Run { start: 0, len: 0 },
            span: self.span(),
        };
        while self.is_modifier(self.at) {
            self.take_modifier(&mut ty);
        }
        let start = self.span();
        ty.base = self.type_base(ty.keywords);
        ty.span = self.since(start);
        while modifier(self.next).is_some() && self.is_modifier_after_type() {
            self.take_modifier(&mut ty);
        }
        self.ast.types.push(ty);
        TypeNameId(self.ast.types.len() as u32 - 1)
    }

    /// Whether the modifier here is one, and not the name that is being declared.
    fn is_modifier_after_type(&self) -> bool {
        let then = self.token(self.at + 1);
        self.next.is(Symbol::CONST) || then.is_word() && (self.next.is_reserved() || !then.starts_line)
    }

    /// A type as a cast or a template argument spells it.
    pub(super) fn abstract_type(&mut self) -> TypeNameId {
        let ty = self.type_name();
        self.ast.types[ty.0 as usize].dimensions = self.dimensions();
        ty
    }

    fn take_modifier(&mut self, ty: &mut TypeName) {
        match modifier(self.next) {
            Some(Modifier::Kept(modifiers)) => ty.modifiers.0 |= modifiers.0,
            Some(Modifier::Keyword(keywords)) => ty.keywords.0 |= keywords.0,
            Some(Modifier::Primitive(primitive)) => ty.primitive = Some(primitive),
            None => {}
        }
        self.advance();
    }

    fn type_base(&mut self, keywords: Keywords) -> TypeBase {
        let open = self.token(self.at + 1).span;
        match self.next {
            Symbol::STRUCT | Symbol::CLASS | Symbol::INTERFACE => return self.struct_type(),
            Symbol::ENUM => return self.enum_type(),
            Symbol::AUTO if self.is_name(self.at + 1) => {
                self.advance();
                return TypeBase::Auto;
            }
            Symbol::DECLTYPE | Symbol::GNU_DECLTYPE if self.token(self.at + 1).is(Symbol::OPEN_PAREN) => {
                self.jump(self.at + 2);
                return TypeBase::Decltype(self.enclosed(Symbol::CLOSE_PAREN, open));
            }
            Symbol::TYPENAME if self.has_templates => self.advance(),
            Symbol::UNION if self.token(self.at + 2).is(Symbol::OPEN_BRACE) => {
                self.fail(self.span(), "HLSL has no unions")
            }
            _ => {}
        }
        if keywords.has(Keywords::UNSIGNED) && super::split_numeric_name(self.interner.text(self.next)).is_none() {
            return TypeBase::Named(self.simple_path(Symbol::INT, self.tokens[self.at - 1].span));
        }
        if !self.is_name(self.at) && !self.next.is(Symbol::COLON_COLON) {
            self.expected("a type");
            return TypeBase::Error;
        }
        TypeBase::Named(self.path(PathIn::Type))
    }

    /// Any number of `[length]` and `[]`.
    pub(super) fn dimensions(&mut self) -> Run {
        if !self.next.is(Symbol::OPEN_BRACKET) {
            return Run { start: 0, len: 0 };
        }
        let (mark, depth) = (self.open_exprs.len(), self.depth);
        while self.next.is(Symbol::OPEN_BRACKET) && !self.token(self.at + 1).is(Symbol::OPEN_BRACKET) {
            let open = self.span();
            self.advance();
            self.descend(Self::LEVEL);
            let length = if self.eat(Symbol::CLOSE_BRACKET) {
                self.add_expr(ExprKind::Unsized, open)
            } else {
                self.enclosed(Symbol::CLOSE_BRACKET, open)
            };
            self.open_exprs.push(length);
        }
        self.depth = depth;
        self.finish_exprs(mark)
    }

    pub(super) fn simple_path(&mut self, name: Symbol, span: Span) -> Path {
        self.ast.segments.push(Segment { name, span, arguments: None });
        Path { segments: Run { start: self.ast.segments.len() as u32 - 1, len: 1 }, global: false }
    }

    pub(super) fn path(&mut self, place: PathIn) -> Path {
        let global = self.eat(Symbol::COLON_COLON);
        let mut segment = self.segment(place, global);
        // Template arguments append segments of their own, so a qualifier waits here until the path is whole.
        let mut length = 1;
        if self.next.is(Symbol::COLON_COLON) {
            let mut qualifier = Vec::new();
            while self.next.is(Symbol::COLON_COLON)
                && (matches!(place, PathIn::Type | PathIn::Expression) || self.token(self.at + 1).is_word())
            {
                self.advance();
                qualifier.push(segment);
                segment = self.segment(place, true);
            }
            length += qualifier.len() as u32;
            self.ast.segments.append(&mut qualifier);
        }
        self.ast.segments.push(segment);
        Path { segments: Run { start: self.ast.segments.len() as u32 - length, len: length }, global }
    }

    fn segment(&mut self, place: PathIn, is_qualified: bool) -> Segment {
        let is_template = self.has_templates && self.eat(Symbol::TEMPLATE);
        let (name, span) =
            if self.has_templates && self.next.is(Symbol::OPERATOR) { self.operator_name() } else { self.name() };
        let has_arguments = self.next.is(Symbol::LESS)
            && match place {
                _ if is_template => true,
                PathIn::Type => true,
                PathIn::Expression => self.at_template_arguments(name, is_qualified),
                PathIn::Member => self.names.was(name, Kind::Template) && self.at_template_arguments(name, true),
                PathIn::Declarator => {
                    self.names.was(name, Kind::Template) && self.after_angle_brackets(self.at).is_some()
                }
            };
        Segment { name, span, arguments: if has_arguments { Some(self.template_arguments()) } else { None } }
    }

    fn operator_name(&mut self) -> (Symbol, Span) {
        let start = self.span();
        self.advance();
        let closer = match self.next {
            Symbol::OPEN_PAREN => Symbol::CLOSE_PAREN,
            Symbol::OPEN_BRACKET => Symbol::CLOSE_BRACKET,
            _ if self.tokens[self.at].is_word() => {
                self.fail(start, "HLSL has no conversion operators");
                Symbol::EMPTY
            }
            _ => Symbol::EMPTY,
        };
        let name = ["operator", self.interner.text(self.next), self.interner.text(closer)].concat();
        self.advance();
        if !closer.is(Symbol::EMPTY) {
            self.expect(closer);
        }
        (self.interner.intern(&name), self.since(start))
    }

    fn template_arguments(&mut self) -> Run {
        let mut arguments = Vec::new();
        self.advance();
        self.descend(Self::LEVEL);
        while !matches!(self.next, Symbol::GREATER | Symbol::SHR | Symbol::EMPTY) {
            arguments.push(self.template_argument());
            if !self.eat(Symbol::COMMA) {
                break;
            }
        }
        self.depth -= Self::LEVEL;
        self.close_angle_bracket();
        Run::append(&mut self.ast.template_arguments, &arguments)
    }

    pub(super) fn template_argument(&mut self) -> TemplateArgument {
        if self.at_type_argument() {
            return TemplateArgument::Type(self.abstract_type());
        }
        let outer = std::mem::replace(&mut self.in_angle_brackets, true);
        let value = self.assignment();
        self.in_angle_brackets = outer;
        TemplateArgument::Value(value)
    }

    pub(super) fn close_angle_bracket(&mut self) {
        match self.next {
            Symbol::SHR => self.next = Symbol::GREATER,
            _ => self.expect(Symbol::GREATER),
        }
    }

    fn struct_type(&mut self) -> TypeBase {
        let (mut span, is_interface) = (self.span(), self.next.is(Symbol::INTERFACE));
        self.advance();
        // Only `[raypayload]` can stand here, and it means nothing to SPIR-V.
        self.attributes();
        let mut name = None;
        if !matches!(self.next, Symbol::OPEN_BRACE | Symbol::COLON) {
            span = self.span();
            let (first, path) = (self.next, self.path(PathIn::Type));
            if !matches!(self.next, Symbol::OPEN_BRACE | Symbol::COLON | Symbol::SEMICOLON) {
                self.ast.structs.push(Struct {
                    name: Some(path),
                    span,
                    is_interface,
                    is_mention: true,
                    bases: Vec::new(),
                    members: None,
                });
                return TypeBase::Struct(self.ast.structs.len() as u32 - 1);
            }
            if !self.names.is(first, Kind::Template) {
                self.names.declare(first, Kind::Type);
            }
            name = Some(path);
        }
        let mut bases = Vec::new();
        self.descend(Self::LEVEL);
        let mut separator = Symbol::COLON;
        while self.eat(separator) {
            separator = Symbol::COMMA;
            _ = self.eat(Symbol::PUBLIC) || self.eat(Symbol::PRIVATE) || self.eat(Symbol::PROTECTED);
            bases.push(self.type_name());
        }
        let mut members = None;
        if !self.next.is(Symbol::SEMICOLON) {
            let scope = self.names.open_scope();
            members = Some(self.braced_items(Place::Struct));
            self.names.close_scope(scope);
        }
        self.depth -= Self::LEVEL;
        self.ast.structs.push(Struct { name, span, is_interface, is_mention: false, bases, members });
        TypeBase::Struct(self.ast.structs.len() as u32 - 1)
    }

    fn enum_type(&mut self) -> TypeBase {
        let (mut name, mut span) = (Symbol::EMPTY, self.span());
        self.advance();
        let is_class = self.eat(Symbol::CLASS) || self.eat(Symbol::STRUCT);
        if self.is_name(self.at) {
            if !matches!(self.token(self.at + 1).symbol, Symbol::OPEN_BRACE | Symbol::COLON | Symbol::SEMICOLON) {
                return TypeBase::Named(self.path(PathIn::Type));
            }
            (name, span) = self.name();
            self.names.declare(name, Kind::Type);
        }
        self.descend(Self::LEVEL);
        let underlying = if self.eat(Symbol::COLON) { Some(self.type_name()) } else { None };
        let mut variants = Vec::new();
        let open = self.span();
        if !self.next.is(Symbol::SEMICOLON) {
            self.expect(Symbol::OPEN_BRACE);
            while !matches!(self.next, Symbol::CLOSE_BRACE | Symbol::EMPTY) {
                let (name, span) = self.name();
                variants.push((name, span, if self.eat(Symbol::EQUAL) { Some(self.assignment()) } else { None }));
                if !is_class {
                    self.names.declare(name, Kind::Value);
                }
                if !self.eat(Symbol::COMMA) {
                    break;
                }
            }
            self.close(Symbol::CLOSE_BRACE, open);
        }
        self.depth -= Self::LEVEL;
        self.ast.enums.push(Enum { name, span, is_class, underlying, variants });
        TypeBase::Enum(self.ast.enums.len() as u32 - 1)
    }
}
