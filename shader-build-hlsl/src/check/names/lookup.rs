//! Declaring names and finding them.

use super::scopes::{Binding, Horizon};
use super::{AMBIGUOUS, Entity, ScopeId, ScopeKind, builtins};
use crate::check::Checker;
use crate::source::{Span, Symbol};
use crate::syntax::ast::{Path, Segment};
use crate::types::{Type, TypeId};

impl<'a> Checker<'a> {
    /// Declares a name in the innermost block or scope.
    pub(in crate::check) fn declare(&mut self, name: Symbol, span: Span, entity: Entity) {
        if name.is(Symbol::EMPTY) {
            return;
        }
        if self.context.function.is_none() {
            return self.declare_in(self.context.scope, name, span, entity);
        }
        if let Some(index) = self.scopes.find_local(name, self.context.block_start) {
            let earlier = self.scopes.locals[index];
            if !earlier.is_leaked && conflicts(earlier.binding.entity, entity) {
                self.report_redefinition(name, span, earlier.binding.span);
            }
        }
        self.scopes.add_local(name, Binding { entity, span });
    }

    pub(in crate::check) fn declare_in(&mut self, scope: ScopeId, name: Symbol, span: Span, entity: Entity) {
        if let Some(&earlier) = self.scopes.get(scope, name) {
            // As in C, a variable or a function may take the name of a struct.
            let hides_struct = matches!(earlier.entity, Entity::Type(named) if !named.ty.is_numeric())
                && !matches!(entity, Entity::Type(_) | Entity::Template(_) | Entity::Namespace(_));
            if conflicts(earlier.entity, entity) && !hides_struct {
                return self.report_redefinition(name, span, earlier.span);
            }
        }
        self.bind(scope, name, span, entity);
    }

    /// Binds a name, whatever it meant before.
    pub(in crate::check) fn bind(&mut self, scope: ScopeId, name: Symbol, span: Span, entity: Entity) {
        self.scopes.set(scope, name, Binding { entity, span });
    }

    /// What the innermost block or scope itself declares as `name`.
    pub(in crate::check) fn declared_here(&self, name: Symbol) -> Option<Entity> {
        match self.context.function {
            Some(_) => {
                self.scopes.find_local(name, self.context.block_start).map(|at| self.scopes.locals[at].binding.entity)
            }
            None => self.scopes.get(self.context.scope, name).map(|binding| binding.entity),
        }
    }

    /// What an unqualified name means here.
    pub(in crate::check) fn lookup(&mut self, name: Symbol) -> Option<Entity> {
        if let Some(index) = self.scopes.find_local(name, self.context.floor) {
            return Some(self.scopes.locals.as_slice()[index].binding.entity);
        }
        let (mut scope, horizon, mut late) = (self.context.scope, self.scopes[self.context.scope].horizon, None);
        loop {
            match self.lookup_in(scope, name) {
                // To a template, what follows it counts only if nothing else has the name.
                found @ Some(_) if horizon != Horizon::NONE && self.scopes.is_beyond(horizon, scope, name) => {
                    late = late.or(found)
                }
                found @ Some(_) => return found,
                None => {}
            }
            match (self.scopes[scope].parent, late) {
                (Some(parent), _) => scope = parent,
                // The functions of a name include the built-in ones.
                (None, None | Some(Entity::Functions(_))) => return late,
                (None, _) => return self.builtin(name).or(late),
            }
        }
    }

    /// What `name` means in `scope`, its bases and the namespaces that it uses.
    pub(in crate::check) fn lookup_in(&mut self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        let mut found = self.scopes.get(scope, name).map(|binding| binding.entity);
        if !self.scopes[scope].imports.is_empty() {
            found = self.lookup_in_imports(scope, name, found);
        }
        match (found, scope) {
            (None, ScopeId::GLOBAL) => self.builtin(name),
            (None, ScopeId::VK) => self.vk_builtin(name),
            _ => found,
        }
    }

    /// Overloads from several namespaces are joined. Otherwise the nearest declaration wins, if it is alone.
    fn lookup_in_imports(&mut self, scope: ScopeId, name: Symbol, mut found: Option<Entity>) -> Option<Entity> {
        let joins = !matches!(self.scopes[scope].kind, ScopeKind::Struct(_));
        let rivals = if found.is_none() { self.scopes[scope].imports.len() } else { 0 };
        let (mut queue, mut next) = (vec![scope], 0);
        while next < queue.len()
            && (found.is_none() || next <= rivals || joins && matches!(found, Some(Entity::Functions(_))))
        {
            let current = queue[next];
            let here = self.scopes.get(current, name).filter(|_| next > 0).map(|binding| binding.entity);
            found = match (found, here) {
                (Some(Entity::Functions(a)), Some(Entity::Functions(b))) => {
                    Some(Entity::Functions(self.join_overloads(a, b)))
                }
                (Some(first), Some(other)) if next <= rivals && are_rivals(first, other) => Some(Entity::Ambiguous),
                (None, None) if current == ScopeId::VK => self.vk_builtin(name),
                _ => found.or(here),
            };
            for &import in &self.scopes[current].imports {
                // One scope's imports all differ.
                if next == 0 || !queue.contains(&import) {
                    queue.push(import);
                }
            }
            next += 1;
        }
        found
    }

    #[inline(always)]
    pub(in crate::check) fn last_segment(&self, path: Path) -> &'a Segment {
        &self.ast.segments.as_slice()[(path.segments.start + path.segments.len) as usize - 1]
    }

    /// What a path means; `what` words the error. The template arguments of a function are left to the caller.
    pub(in crate::check) fn resolve_path(&mut self, path: Path, what: &str) -> Entity {
        let entity = self.resolve_name(path, what);
        let last = self.last_segment(path);
        if last.arguments.is_some() { self.apply_arguments(entity, last) } else { entity }
    }

    /// What a path means before its last template arguments are applied.
    pub(in crate::check) fn resolve_name(&mut self, path: Path, what: &str) -> Entity {
        let last = self.last_segment(path);
        if path.segments.len == 1 && !path.global {
            return self.find(None, last, what);
        }
        match self.resolve_qualifier(path) {
            Some(scope) => self.find(Some(scope), last, what),
            None => Entity::Error,
        }
    }

    /// The scope that all but the last segment of a qualified path name.
    pub(in crate::check) fn resolve_qualifier(&mut self, path: Path) -> Option<ScopeId> {
        let segments = path.segments.of(&self.ast.segments);
        let mut within = path.global.then_some(ScopeId::GLOBAL);
        for segment in &segments[..segments.len() - 1] {
            let mut entity = match within {
                Some(_) => self.find(within, segment, "member"),
                None => self.find_type(segment, "namespace or type"),
            };
            if segment.arguments.is_some() {
                entity = self.apply_arguments(entity, segment);
            }
            within = Some(match entity {
                Entity::Namespace(scope) => scope,
                Entity::Type(named) => self.scope_of(named.ty, segment.span)?,
                Entity::Error => return None,
                _ => {
                    self.error(
                        segment.span,
                        format!("`{}` is not a namespace, struct or enum", self.text(segment.name)),
                    );
                    return None;
                }
            });
        }
        within
    }

    fn find(&mut self, within: Option<ScopeId>, segment: &Segment, what: &str) -> Entity {
        let found = match within {
            Some(scope) => self.lookup_in(scope, segment.name),
            None => self.lookup(segment.name),
        };
        match found {
            Some(Entity::Ambiguous) => {
                self.error(segment.span, format!("`{}` is {AMBIGUOUS}", self.text(segment.name)));
                Entity::Error
            }
            Some(entity) => entity,
            None => {
                self.report_unknown(what, segment.name, segment.span, within);
                Entity::Error
            }
        }
    }

    /// Looks an unqualified name up where only a type or a namespace makes sense, so that no variable hides one.
    pub(in crate::check) fn find_type(&mut self, segment: &Segment, what: &str) -> Entity {
        let is_type = |entity: &Entity| {
            use Entity::*;
            matches!(entity, Type(_) | Namespace(_) | Template(_) | BuiltinTemplate(_) | Error)
        };
        let nearest = self.find(None, segment, what);
        if is_type(&nearest) {
            return nearest;
        }
        let mut next = Some(self.context.scope);
        while let Some(scope) = next {
            if let Some(entity) = self.lookup_in(scope, segment.name).filter(is_type) {
                return entity;
            }
            next = self.scopes[scope].parent;
        }
        let hidden = self.program.types.structs.iter().rposition(|definition| definition.name == segment.name);
        match hidden.filter(|&index| self.records[index].has_own_name) {
            Some(index) => Entity::Type(self.records[index].ty.into()),
            None => self.builtin(segment.name).filter(is_type).unwrap_or(nearest),
        }
    }

    /// The scope of a struct's or an enum's members.
    pub(in crate::check) fn scope_of(&mut self, ty: TypeId, span: Span) -> Option<ScopeId> {
        match self.kind_of(ty) {
            Type::Struct(id) => {
                let is_open = self.records[id.0 as usize].is_being_defined();
                (is_open || self.complete(ty, span)).then(|| self.records[id.0 as usize].scope)
            }
            Type::Enum(id) => Some(self.scopes.of_enums[id.0 as usize]),
            Type::Error => None,
            _ => {
                self.error(span, format!("`{}` has no members", self.show(ty)));
                None
            }
        }
    }

    /// The names that a suggestion may offer: those in `within`, or all in sight.
    pub(in crate::check) fn visible_names(&self, within: Option<ScopeId>) -> Vec<String> {
        let (mut scopes, mut symbols) = (vec![within.unwrap_or(self.context.scope)], Vec::new());
        let mut next = 0;
        while let Some(&scope) = scopes.get(next) {
            let parent = self.scopes[scope].parent.filter(|_| within.is_none());
            for other in self.scopes[scope].imports.iter().chain(&parent) {
                if !scopes.contains(other) {
                    scopes.push(*other);
                }
            }
            symbols.extend(self.scopes.names_in(scope));
            next += 1;
        }
        if within.is_none() {
            let locals = self.scopes.locals[self.context.floor..].iter();
            symbols.splice(
                ..0,
                locals.rev().filter(|local| !matches!(local.binding.entity, Entity::Error)).map(|local| local.name),
            );
        }
        let mut names: Vec<String> = symbols.into_iter().map(|symbol| self.text(symbol).to_owned()).collect();
        scopes.into_iter().for_each(|scope| builtins::list_names(scope, &mut names));
        names
    }
}

/// Whether one scope cannot hold both under one name.
fn conflicts(earlier: Entity, later: Entity) -> bool {
    match (earlier, later) {
        (Entity::Error, _) | (_, Entity::Error) => false,
        (Entity::Type(a), Entity::Type(b)) => a.ty != b.ty && a.ty != TypeId::ERROR && b.ty != TypeId::ERROR,
        _ => true,
    }
}

/// Whether a name that could mean either is an error. Each may be a `using` of one declaration.
fn are_rivals(first: Entity, other: Entity) -> bool {
    use Entity::*;
    match (first, other) {
        (Global(a), Global(b)) => a != b,
        (BlockMember(a, at, _), BlockMember(b, other_at, _)) => (a, at) != (b, other_at),
        (Constant(a, value), Constant(b, other_value)) => (a, value) != (b, other_value),
        (Template(a), Template(b)) => a != b,
        (Namespace(a), Namespace(b)) => a != b,
        (Intrinsics(_) | BuiltinTemplate(_) | Special(_), _) | (_, Intrinsics(_) | BuiltinTemplate(_) | Special(_)) => {
            false
        }
        _ => conflicts(first, other),
    }
}
