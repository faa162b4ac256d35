//! Structs: their bases, fields and completeness.

use super::{Target, plain_declaration};
use crate::check::Checker;
use crate::check::names::{Entity, Qualified, ScopeId, ScopeKind};
use crate::check::templates::Instance;
use crate::hir::Run;
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, Declarator, ItemKind};
use crate::types::{Field, Shape, StructId, Type, TypeId};

/// What the checker knows about a struct besides its fields.
#[derive(Clone)]
pub struct Record {
    pub ty: TypeId,
    pub scope: ScopeId,
    state: State,
    is_interface: bool,
    /// A declaration gave it its name, so the name means this struct even where a variable hides it.
    pub has_own_name: bool,
    /// How deeply its type nests.
    pub depth: u32,
    /// How many structs without fields it is or holds, saturating.
    pub empty_structs: u32,
    pub instance: Option<Instance>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Declared,
    BeingDefined,
    Complete,
    /// Its definition failed, which has been reported.
    Failed,
}

impl Record {
    pub fn is_being_defined(&self) -> bool {
        self.state == State::BeingDefined
    }

    pub fn is_only_declared(&self) -> bool {
        self.state == State::Declared
    }

    pub fn give_up(&mut self) {
        self.state = State::Failed;
    }
}

impl<'a> Checker<'a> {
    /// The struct whose members are being declared.
    pub(in crate::check) fn enclosing_struct(&self) -> Option<StructId> {
        match self.scopes[self.context.scope].kind {
            ScopeKind::Struct(id) if self.context.function.is_none() => Some(id),
            _ => None,
        }
    }

    pub(in crate::check) fn new_struct(&mut self, name: Symbol, span: Span, parent: ScopeId) -> StructId {
        let (id, ty) = self.program.types.declare_struct(name, self.scopes.path(parent), span);
        let scope = self.scopes.add(Some(parent), name, ScopeKind::Struct(id));
        let state = State::Declared;
        self.records.push(Record {
            ty,
            scope,
            state,
            is_interface: false,
            has_own_name: false,
            depth: 1,
            empty_structs: 0,
            instance: None,
        });
        id
    }

    pub(in crate::check) fn finish_struct(&mut self, id: StructId, fields: Vec<Field>) -> TypeId {
        let deepest = fields.iter().map(|field| self.type_depth(field.declaration.ty)).max();
        let empty_structs = fields.iter().map(|it| self.empty_structs(it.declaration.ty)).reduce(u32::saturating_add);
        self.program.types.define_struct(id, fields);
        let record = &mut self.records[id.0 as usize];
        record.empty_structs = empty_structs.unwrap_or(1);
        (record.state, record.depth) = (State::Complete, deepest.unwrap_or(0) + 1);
        let (ty, span) = (record.ty, self.program.types.structs[id.0 as usize].span);
        if !self.is_within_limits(ty, span) {
            self.records[id.0 as usize].give_up();
        }
        ty
    }

    /// Makes sure that there can be values of `ty`, instantiating it if need be. `false` has been reported.
    pub(in crate::check) fn complete(&mut self, ty: TypeId, span: Span) -> bool {
        if ty.is_numeric() {
            return true;
        }
        let id = match self.kind_of(ty) {
            Type::Struct(id) => id,
            Type::Error => return false,
            Type::Void => {
                self.error(span, "there are no values of type `void`");
                return false;
            }
            _ => return true,
        };
        if self.records[id.0 as usize].is_only_declared() {
            self.instantiate_struct(id, span);
        }
        let text = match self.records[id.0 as usize].state {
            State::Complete => return true,
            State::Failed => return false,
            State::Declared => format!("`{}` is declared but not defined", self.show(ty)),
            State::BeingDefined => {
                format!("`{}` is incomplete until its closing brace; it cannot contain itself", self.show(ty))
            }
        };
        self.diagnostics.error(span, text).note(self.program.types.structs[id.0 as usize].span, "it is declared here");
        false
    }

    pub(in crate::check) fn declare_struct(&mut self, written: &'a ast::Struct) -> TypeId {
        let name = written.name.map_or(Symbol::EMPTY, |path| self.last_segment(path).name);
        if let Some(path) =
            written.name.filter(|path| written.is_mention && (path.segments.len > 1 || self.lookup(name).is_some()))
        {
            return self.named_type(path).ty;
        }
        let earlier = match written.name {
            Some(path) if path.segments.len > 1 || self.last_segment(path).arguments.is_some() => {
                Some(self.resolve_path(path, "type"))
            }
            Some(_) => self.declared_here(name),
            None => None,
        };
        let id = match earlier
            .map(|entity| if let Entity::Type(named) = entity { self.kind_of(named.ty) } else { Type::Void })
        {
            Some(Type::Struct(id)) if written.members.is_none() || self.records[id.0 as usize].is_only_declared() => id,
            _ => {
                let parent = self.scope_for_members();
                let shown = if name.is(Symbol::EMPTY) { self.interner.intern("anon") } else { name };
                let id = self.new_struct(shown, written.span, parent);
                self.records[id.0 as usize].has_own_name = !name.is(Symbol::EMPTY);
                let entity = Entity::Type(self.records[id.0 as usize].ty.into());
                self.declare(name, written.span, entity);
                if self.context.function.is_some() {
                    self.bind(parent, name, written.span, entity);
                }
                id
            }
        };
        self.define_struct(id, written);
        self.records[id.0 as usize].ty
    }

    /// The scope around a new type's members. In a function it keeps the local names that need no frame.
    pub(super) fn scope_for_members(&mut self) -> ScopeId {
        if self.context.function.is_none() {
            return self.context.scope;
        }
        let scope = self.scopes.add(Some(self.context.scope), Symbol::EMPTY, ScopeKind::Other);
        for index in self.context.floor..self.scopes.local_count() {
            let local = self.scopes.locals[index];
            if !matches!(local.binding.entity, Entity::Local(_)) {
                self.scopes.set(scope, local.name, local.binding);
            }
        }
        scope
    }

    pub(in crate::check) fn define_struct(&mut self, id: StructId, written: &'a ast::Struct) {
        let Some(members) = &written.members else { return };
        let record = &mut self.records[id.0 as usize];
        (record.state, record.is_interface) = (State::BeingDefined, written.is_interface);
        self.program.types.structs[id.0 as usize].span = written.span;
        let scope = record.scope;
        let (outer, block) = (self.enter(scope), self.open_block.take());
        self.open_structs += 1;
        let mut fields = Vec::with_capacity(members.len());
        for &base in &written.bases {
            self.add_base(scope, base, &mut fields);
        }
        for member in members {
            match &member.kind {
                ItemKind::Variables(ty, declarators) => {
                    self.variables(member, *ty, *declarators, Some((id, &mut fields)))
                }
                _ => self.item(member),
            }
        }
        self.finish_struct(id, fields);
        self.open_structs -= 1;
        self.open_block = block;
        self.leave(outer);
        if self.open_structs == 0 {
            for method in std::mem::take(&mut self.waiting_methods) {
                self.check_body(method);
            }
        }
    }

    fn add_base(&mut self, scope: ScopeId, written: ast::TypeNameId, fields: &mut Vec<Field>) {
        let (ty, span) = (self.complete_type(written).ty, self.written_type(written).span);
        let Type::Struct(base) = self.kind_of(ty) else {
            self.scopes[scope].is_damaged = true;
            if ty != TypeId::ERROR {
                self.error(span, format!("`{}` is not a struct, so it cannot be a base", self.show(ty)));
            }
            return;
        };
        let record = &self.records[base.0 as usize];
        if !record.is_interface {
            self.scopes[scope].imports.push(record.scope);
            let name = self.program.types.structs[base.0 as usize].name;
            fields.push(Field { declaration: plain_declaration(name, span, ty), is_base: true, bits: None });
        }
    }

    pub(super) fn add_field(
        &mut self,
        owner: (StructId, &mut Vec<Field>),
        qualified: Qualified,
        declarator: &Declarator,
        attributes: Run,
    ) {
        let (id, fields) = owner;
        let mut declaration = self.declaration(qualified, declarator, attributes, Target::FIELD).0;
        if !self.is_storable(declaration.ty, declarator.span, true) {
            declaration.ty = TypeId::ERROR;
        }
        if let Some(initializer) = declarator.initializer {
            let error = self
                .diagnostics
                .error(self.ast.exprs[initializer.0 as usize].span, "a field cannot have an initializer");
            error.help("for a constant, declare it `static const`");
        }
        let bits = declarator.bits.and_then(|width| self.bit_width(width, declaration.ty));
        if bits == Some(0) && !declarator.name.is(Symbol::EMPTY) {
            self.error(declarator.span, "a bit-field of no bits cannot have a name");
        }
        self.declare(declarator.name, declarator.span, Entity::Field(id, fields.len() as u32, declaration.ty));
        fields.push(Field { declaration, is_base: false, bits });
    }

    fn bit_width(&mut self, written: ast::ExprId, ty: TypeId) -> Option<u8> {
        let width = self.constant_integer(written, "a bit-field's width")?;
        let text = match self.program.types.arithmetic(ty) {
            _ if ty == TypeId::ERROR => return None,
            _ if !self.is_2021 => "bit-fields need HLSL 2021".into(),
            Some((scalar, Shape::Scalar)) if !scalar.is_float() => match width {
                0..=64 if width as u32 <= scalar.bits() => return Some(width as u8),
                _ => format!("a bit-field of type `{}` has 0 to {} bits", self.show(ty), scalar.bits()),
            },
            _ => format!("a bit-field needs an integer type, not `{}`", self.show(ty)),
        };
        self.error(self.ast.exprs[written.0 as usize].span, text);
        None
    }

    /// The indices of the base fields that lead from the struct `from` to `to`; none if they are the same.
    pub(in crate::check) fn path_to_base(&self, from: TypeId, to: TypeId) -> Option<Vec<u32>> {
        if from == to {
            return Some(Vec::new());
        }
        let mut bases = self.program.types.fields(from).iter().take_while(|field| field.is_base).enumerate();
        bases.find_map(|(index, base)| {
            let mut path = self.path_to_base(base.declaration.ty, to)?;
            path.insert(0, index as u32);
            Some(path)
        })
    }
}
