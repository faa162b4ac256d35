//! Instances of struct, alias and variable templates.

use super::{Generic, Instance, Pattern, TemplateId};
use crate::check::Checker;
use crate::check::names::{Entity, ScopeId};
use crate::intrinsics::TemplateArgument;
use crate::source::Span;
use crate::syntax::ast::{ItemKind, Path};
use crate::types::{StructId, Type, TypeId};

impl<'a> Checker<'a> {
    pub(super) fn struct_named(&self, entity: Entity) -> Option<StructId> {
        let Entity::Type(named) = entity else { return None };
        if let Type::Struct(id) = self.kind_of(named.ty) { Some(id) } else { None }
    }

    pub(super) fn instance_of(&self, ty: TypeId) -> Option<&Instance> {
        self.records[self.struct_named(Entity::Type(ty.into()))?.0 as usize].instance.as_ref()
    }

    /// The template that `entity` is. Inside an instance its name means the instance, and the template too.
    pub(super) fn template_named(&self, entity: Entity) -> Option<TemplateId> {
        match entity {
            Entity::Template(id) => Some(id),
            Entity::Type(named) => match self.instance_of(named.ty)?.of {
                Generic::Declared(id) => Some(id),
                Generic::Builtin(_) => None,
            },
            _ => None,
        }
    }

    /// The instance for these arguments. A struct is only declared until something needs it complete.
    pub(super) fn instance(&mut self, id: TemplateId, arguments: Vec<TemplateArgument>, span: Span) -> Entity {
        let key = (Generic::Declared(id), arguments);
        if let Some(&known) = self.templates.instances.get(&key) {
            return known;
        }
        let template = &self.templates[id];
        let (name, declared_at, pattern) = (template.name, template.span, template.declared);
        let entity = if self.struct_in(&self.ast[pattern.written].item).is_some() {
            let full_name = self.instance_name(name, &key.1);
            let full_name = self.interner.intern(&full_name);
            let instance = self.new_struct(full_name, declared_at, pattern.scope);
            let record = &mut self.records[instance.0 as usize];
            record.instance = Some(Instance { of: key.0, arguments: key.1.clone() });
            let (scope, entity) = (record.scope, Entity::Type(record.ty.into()));
            self.bind(scope, name, declared_at, entity);
            entity
        } else {
            let mark = self.diagnostics.mark();
            self.templates.depth += 1;
            let (pattern, scope) = self.choose_pattern(id, &key.1, span);
            let outer = self.enter(scope);
            self.item(&self.ast[pattern.written].item);
            self.leave(outer);
            self.templates.depth -= 1;
            if self.diagnostics.error_count() > mark.1 {
                self.diagnostics.note_since(
                    mark,
                    span,
                    &format!("in `{}`, needed here", self.instance_name(name, &key.1)),
                );
                return Entity::Error;
            }
            self.scopes.get(scope, name).map_or(Entity::Error, |binding| binding.entity)
        };
        self.templates.instances.insert(key, entity);
        entity
    }

    /// Defines the struct if it is an instance of a template that is defined.
    pub(in crate::check) fn instantiate_struct(&mut self, id: StructId, span: Span) {
        let Some(Instance { of: Generic::Declared(template), arguments }) =
            self.records[id.0 as usize].instance.clone()
        else {
            return;
        };
        if !self.may_instantiate(self.templates.depth, span) {
            return self.records[id.0 as usize].give_up();
        }
        let mark = self.diagnostics.mark();
        self.templates.depth += 1;
        let (pattern, parameters) = self.choose_pattern(template, &arguments, span);
        if let Some(written) =
            self.struct_in(&self.ast[pattern.written].item).filter(|_| self.records[id.0 as usize].is_only_declared())
        {
            let scope = self.records[id.0 as usize].scope;
            (self.scopes[scope].parent, self.scopes[scope].horizon) = (Some(parameters), pattern.horizon);
            self.define_struct(id, written);
            self.initialize_outside_statics(template, &arguments, scope);
        }
        self.templates.depth -= 1;
        self.templates.failures += u32::from(self.diagnostics.error_count() > mark.1);
        if self.diagnostics.mark() != mark {
            let text = format!("in `{}`, needed here", self.show(self.records[id.0 as usize].ty));
            self.diagnostics.note_since(mark, span, &text);
        }
    }

    /// The most specialized definition that fits, and the scope that binds its parameters.
    fn choose_pattern(&mut self, id: TemplateId, arguments: &[TemplateArgument], span: Span) -> (Pattern, ScopeId) {
        let mut best: Option<(i64, Pattern, ScopeId)> = None;
        for (pattern, path) in self.templates[id].specializations.clone() {
            let Some(scope) = self.match_arguments(id, pattern, path, arguments, span) else { continue };
            let written = self.last_segment(path).arguments.unwrap_or_default().of(&self.ast.template_arguments);
            let rank = self.specificity(&self.ast[pattern.written].parameters, &mut written.iter().copied());
            if best.is_none_or(|(highest, ..)| rank > highest) {
                best = Some((rank, pattern, scope));
            }
        }
        match best {
            Some((_, pattern, scope)) => (pattern, scope),
            None => (self.templates[id].defined, self.bind_arguments(self.templates[id].defined, arguments)),
        }
    }

    /// The scope that binds the parameters of a specialization, if it covers `arguments`.
    fn match_arguments(
        &mut self,
        id: TemplateId,
        pattern: Pattern,
        path: Path,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<ScopeId> {
        let written = self.last_segment(path).arguments;
        let deduced = self.deduce_from_arguments(pattern, written?, arguments)?;
        self.tentatively(|checker| {
            let scope = checker.bind_arguments(pattern, &deduced);
            let outer = checker.enter(scope);
            let spelt = checker.template_arguments(written);
            checker.leave(outer);
            let spelt = checker.with_defaults(id, spelt?.into_iter().map(Some).collect(), span)?;
            (spelt == arguments).then_some(scope)
        })
    }

    /// `template <typename T> struct Name<T, 3> { ... };`
    pub(super) fn specialize(&mut self, pattern: Pattern, path: Path) {
        let entity = self.resolve_name(path, "template");
        match self.template_named(entity) {
            Some(id) => self.templates.all[id.0 as usize].specializations.push((pattern, path)),
            None if matches!(entity, Entity::Error) => {}
            None => self.error(self.last_segment(path).span, "only a template of your own can be specialized"),
        }
    }

    /// `template <typename T> T Name<T>::member() { ... }`
    pub(super) fn add_outside_member(&mut self, pattern: Pattern, mut path: Path) {
        path.segments.len -= 1;
        let entity = self.resolve_name(path, "template");
        match self.template_named(entity) {
            Some(id) => self.templates.all[id.0 as usize].outside_members.push(pattern),
            None if matches!(entity, Entity::Error) => {}
            None => self.error(self.last_segment(path).span, "this is not a template"),
        }
    }

    /// A scope inside the struct's `members` that binds the parameters of a member defined outside it.
    pub(super) fn outside_member_scope(
        &mut self,
        pattern: Pattern,
        path: Path,
        arguments: &[TemplateArgument],
        members: ScopeId,
    ) -> Option<ScopeId> {
        let owner = path.segments.of(&self.ast.segments).iter().rev().nth(1)?;
        let deduced = self.deduce_from_arguments(pattern, owner.arguments?, arguments)?;
        Some(self.bind_arguments(Pattern { scope: members, ..pattern }, &deduced))
    }

    fn initialize_outside_statics(&mut self, id: TemplateId, arguments: &[TemplateArgument], members: ScopeId) {
        for pattern in self.templates[id].outside_members.clone() {
            let ItemKind::Variables(ty, declarators) = &self.ast[pattern.written].item.kind else { continue };
            for declarator in declarators.of(&self.ast.declarators) {
                let Some(scope) =
                    declarator.path.and_then(|path| self.outside_member_scope(pattern, path, arguments, members))
                else {
                    continue;
                };
                let outer = self.enter(scope);
                let mut qualified = self.resolve_type(*ty);
                qualified.ty = self.array_type(qualified.ty, declarator.dimensions);
                self.leave(outer);
                self.initialize_static_member(members, scope, qualified, declarator);
            }
        }
    }
}
