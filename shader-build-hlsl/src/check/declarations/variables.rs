//! What all variables share, and typedefs and locals.

use super::attributes::{Extras, Target};
use crate::check::Checker;
use crate::check::names::{Entity, Qualified};
use crate::hir::{
    Attribute, AttributeKind, Declaration, ExprId, ExprKind, LocalId, Modifiers, RegisterClass, Run, Semantic, StmtKind,
};
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, Annotation, Declarator, Item, Keywords, TypeBase, TypeNameId};
use crate::types::{Field, Shape, StructId, Type, TypeId};
use shader_build_reflect::Stage;

impl<'a> Checker<'a> {
    /// One declaration of variables or typedefs; of fields too, if `owner` is given.
    pub(super) fn variables(
        &mut self,
        item: &'a Item,
        ty: TypeNameId,
        declarators: Run,
        mut owner: Option<(StructId, &mut Vec<Field>)>,
    ) {
        let written = self.written_type(ty);
        let base = if let TypeBase::Auto = written.base { None } else { Some(self.resolve_type(ty)) };
        for declarator in declarators.of(&self.ast.declarators) {
            let mut qualified = match base {
                Some(base) => base,
                None => self.deduce_auto(written, declarator),
            };
            qualified.ty = self.array_type(qualified.ty, declarator.dimensions);
            if written.keywords.has(Keywords::TYPEDEF) {
                self.typedef(written, qualified, declarator, item.attributes);
            } else if written.keywords.has(Keywords::STATIC.with(Keywords::GROUP_SHARED)) {
                self.static_variable(item, written.keywords, qualified, declarator);
            } else if let Some((id, fields)) = &mut owner {
                self.add_field((*id, fields), qualified, declarator, item.attributes);
            } else if self.context.function.is_some() {
                self.local_variable(qualified, declarator, item.attributes);
            } else {
                self.global_variable(item, qualified, declarator);
            }
        }
    }

    fn deduce_auto(&mut self, written: &ast::TypeName, declarator: &Declarator) -> Qualified {
        let Some(initializer) = declarator.initializer else {
            return self.no_type(declarator.span, "`auto` needs an initializer".into()).into();
        };
        let value = self.concrete_expr(initializer);
        self.qualify(self.type_of(value).into(), written)
    }

    fn typedef(&mut self, written: &ast::TypeName, qualified: Qualified, declarator: &Declarator, attributes: Run) {
        if attributes.len > 0 && matches!(self.kind_of(qualified.ty), Type::Spirv(_)) {
            let (declaration, _) = self.declaration(qualified, declarator, attributes, Target::LOCAL);
            self.program.spirv_aliases.push(declaration);
        }
        if let (TypeBase::Struct(_), Type::Struct(id)) = (written.base, self.kind_of(qualified.ty))
            && !std::mem::replace(&mut self.records[id.0 as usize].has_own_name, true)
        {
            self.program.types.structs[id.0 as usize].name = declarator.name;
            self.scopes[self.records[id.0 as usize].scope].name = declarator.name;
        }
        self.declare(declarator.name, declarator.span, Entity::Type(qualified));
    }

    /// Whether a variable may have this type; `false` has been reported. Only resources may be unbounded, and only if
    /// `may_be_unbounded`.
    pub(super) fn is_storable(&mut self, ty: TypeId, span: Span, may_be_unbounded: bool) -> bool {
        if !ty.is_numeric()
            && matches!(self.kind_of(ty), Type::Array(_, None))
            && !(may_be_unbounded && self.program.types.traits(ty).opaque)
        {
            self.error(span, "this array needs a length, or an initializer that gives it one");
            return false;
        }
        self.complete(ty, span)
    }

    /// Checks a variable's initializer, from which an array may take its length.
    pub(super) fn initialize(
        &mut self,
        declaration: &mut Declaration,
        declarator: &Declarator,
        may_be_unbounded: bool,
    ) -> Option<ExprId> {
        let mut value = None;
        if let Some(initializer) = declarator.initializer {
            if !self.complete(declaration.ty, declarator.span) {
                declaration.ty = TypeId::ERROR;
            }
            let checked = self.initializer(initializer, declaration.ty);
            self.mark_coherent(checked, declaration.modifiers);
            if !declaration.ty.is_numeric() && matches!(self.kind_of(declaration.ty), Type::Array(_, None)) {
                let is_sized = !matches!(self.kind_of(self.type_of(checked)), Type::Array(_, None));
                declaration.ty = self.type_of(checked);
                return (is_sized || self.is_storable(declaration.ty, declarator.span, true)).then_some(checked);
            }
            value = Some(checked);
        }
        if !self.is_storable(declaration.ty, declarator.span, may_be_unbounded) {
            declaration.ty = TypeId::ERROR;
        }
        value
    }

    /// The entity for a `const` scalar whose value is known, or a string. Its uses need no variable.
    pub(super) fn known_constant(&self, declaration: &Declaration, value: Option<ExprId>) -> Option<Entity> {
        match self.node(value?).kind {
            ExprKind::String(text) => Some(Entity::String(text)),
            ExprKind::Constant(bits) if declaration.modifiers.has(Modifiers::CONST) => {
                matches!(self.program.types.arithmetic(declaration.ty), Some((_, Shape::Scalar)))
                    .then_some(Entity::Constant(declaration.ty, bits))
            }
            _ => None,
        }
    }

    pub(in crate::check) fn new_local(&mut self, name: Symbol, span: Span, ty: TypeId) -> LocalId {
        self.context.locals.push(super::plain_declaration(name, span, ty));
        self.context.local_values.push(None);
        LocalId(self.context.locals.len() as u32 - 1)
    }

    fn local_variable(&mut self, qualified: Qualified, declarator: &Declarator, attributes: Run) {
        let mut declaration = self.declaration(qualified, declarator, attributes, Target::LOCAL).0;
        if declarator.path.is_some() {
            self.error(declarator.span, "a local variable cannot have a qualified name");
        }
        if declaration.modifiers.has(Modifiers::IN.with(Modifiers::OUT)) {
            self.error(declarator.span, "only a parameter can be `in` or `out`");
        }
        // As in C, the name is in scope in its own initializer.
        let id = self.new_local(declarator.name, declarator.span, declaration.ty);
        let binding = self.scopes.local_count();
        self.declare(declarator.name, declarator.span, Entity::Local(id));
        let value = self.initialize(&mut declaration, declarator, false);
        if declaration.modifiers.has(Modifiers::CONST) {
            self.context.local_values[id.0 as usize] = value;
        }
        match (self.known_constant(&declaration, value), self.scopes.locals.get_mut(binding)) {
            (Some(constant), Some(local)) => local.binding.entity = constant,
            _ => self.emit(StmtKind::Declare(id, value), declarator.span),
        }
        self.context.locals[id.0 as usize] = declaration;
    }

    /// The declaration of anything with a type, a name and perhaps attributes.
    pub(super) fn declaration(
        &mut self,
        qualified: Qualified,
        declarator: &Declarator,
        attributes: Run,
        target: Target,
    ) -> (Declaration, Extras) {
        let mut declaration = super::plain_declaration(declarator.name, declarator.span, qualified.ty);
        declaration.modifiers = self.final_modifiers(qualified);
        let extras =
            if attributes.len > 0 { self.attributes(attributes, target, &mut declaration) } else { Extras::default() };
        for &(annotation, span) in declarator.annotations.of(&self.ast.annotations) {
            let kind = match annotation {
                Annotation::Semantic(text) => {
                    declaration.semantic = Some(Semantic { text, span });
                    None
                }
                Annotation::PackOffset(bytes) if target == Target::MEMBER => Some(AttributeKind::PackOffset(bytes)),
                Annotation::PackOffset(_) => {
                    self.error(span, "only a member of a `cbuffer` or `tbuffer` can have a `packoffset`");
                    None
                }
                Annotation::Register { profile, slot, offset, space } if self.is_our_profile(profile) => {
                    let offset =
                        offset.and_then(|offset| self.constant_u32(offset, "a register's offset")).unwrap_or(0);
                    self.register(slot.map(|(letter, number)| (letter, number.saturating_add(offset))), space, span)
                }
                Annotation::Register { .. } => None,
            };
            let Some(kind) = kind else { continue };
            // A register for this very stage wins over one for any stage.
            let is_specific = matches!(annotation, Annotation::Register { profile: Some(_), .. });
            declaration
                .attributes
                .insert(if is_specific { 0 } else { declaration.attributes.len() }, Attribute { kind, span });
        }
        (declaration, extras)
    }

    fn is_our_profile(&mut self, profile: Option<Symbol>) -> bool {
        let stage = match profile.map(|profile| self.text(profile).as_bytes()) {
            None => return true,
            Some([b'v', ..]) => Stage::Vertex,
            Some([b'p', ..]) => Stage::Pixel,
            Some([b'c', ..]) => Stage::Compute,
            Some([b'g', ..]) => Stage::Geometry,
            Some([b'h', ..]) => Stage::Hull,
            Some([b'd', ..]) => Stage::Domain,
            Some(_) => return false,
        };
        self.depends_on_stage = true;
        self.stage == Some(stage)
    }

    fn register(&mut self, slot: Option<(u8, u32)>, space: Option<u32>, span: Span) -> Option<AttributeKind> {
        let Some((letter, number)) = slot else { return Some(AttributeKind::Register { slot: None, space }) };
        let class = match letter {
            b'b' => RegisterClass::B,
            b't' => RegisterClass::T,
            b'u' => RegisterClass::U,
            b's' => RegisterClass::S,
            b'c' => return Some(AttributeKind::ConstantRegister(number)),
            b'i' => return None,
            _ => {
                self.error(span, "a register's letter is `b`, `t`, `u`, `s` or `c`");
                return None;
            }
        };
        Some(AttributeKind::Register { slot: Some((class, number)), space })
    }
}
