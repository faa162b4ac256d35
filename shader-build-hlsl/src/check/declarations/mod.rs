//! Declarations of every kind.

mod attributes;
mod enums;
mod functions;
mod globals;
mod image_formats;
mod patch_functions;
mod structs;
mod variables;

pub(super) use attributes::Target;
pub(super) use functions::{Body, FunctionInfo, Parameter};
pub(super) use patch_functions::PatchFunction;
pub(super) use structs::Record;

use super::Checker;
use super::names::{Entity, ScopeId, ScopeKind};
use crate::hir::{Declaration, Modifiers};
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, Item, ItemKind, Path};
use crate::types::TypeId;

/// Every lookup in a scope searches all the namespaces that it uses.
const MAX_USED_NAMESPACES: usize = 128;

/// A declaration with nothing but a name and a type.
pub(super) fn plain_declaration(name: Symbol, span: Span, ty: TypeId) -> Declaration {
    Declaration { name, span, ty, modifiers: Modifiers::NONE, semantic: None, attributes: Vec::new() }
}

impl<'a> Checker<'a> {
    pub(super) fn items(&mut self, items: &'a [Item]) {
        for item in items {
            self.item(item);
        }
    }

    /// Any declaration but a struct's fields.
    pub(super) fn item(&mut self, item: &'a Item) {
        match &item.kind {
            ItemKind::Empty => {}
            ItemKind::Variables(ty, declarators) => self.variables(item, *ty, *declarators, None),
            ItemKind::Function(function) => self.declare_function(&self.ast[*function], item.attributes),
            ItemKind::Block { .. } | ItemKind::Namespace(..)
                if self.context.function.is_some() || self.enclosing_struct().is_some() =>
            {
                self.error(item.span, "this cannot stand inside a function or a struct");
            }
            ItemKind::Template(..) if self.context.function.is_some() => {
                self.error(item.span, "a template cannot be declared inside a function");
            }
            ItemKind::Block { texture, declarator, members } => self.buffer_block(item, *texture, declarator, members),
            ItemKind::Namespace(name, items) => self.namespace(*name, item.span, items),
            ItemKind::UsingNamespace(path) => self.using_namespace(*path),
            ItemKind::Using(path) => self.using(*path),
            ItemKind::Template(template) => self.declare_template(*template),
            ItemKind::StaticAssert(condition, message) => self.static_assert(*condition, *message),
        }
    }

    fn namespace(&mut self, name: Symbol, span: Span, items: &'a [Item]) {
        let outer = self.context.scope;
        self.context.scope = match self.declared_here(name) {
            Some(Entity::Namespace(scope)) => scope,
            // An anonymous namespace changes nothing within one translation unit.
            _ if name.is(Symbol::EMPTY) => outer,
            _ if name.is(Symbol::VK) && outer == ScopeId::GLOBAL => ScopeId::VK,
            _ => {
                let scope = self.scopes.add(Some(outer), name, ScopeKind::Namespace);
                self.declare(name, span, Entity::Namespace(scope));
                scope
            }
        };
        self.items(items);
        self.context.scope = outer;
    }

    fn using_namespace(&mut self, path: Path) {
        let used = match self.resolve_path(path, "namespace") {
            Entity::Namespace(used) => used,
            Entity::Error => return,
            _ => return self.error(self.last_segment(path).span, "this is not a namespace"),
        };
        if self.context.function.is_some() {
            self.context.scope = self.scopes.add(Some(self.context.scope), Symbol::EMPTY, ScopeKind::Other);
        }
        let imports = &mut self.scopes[self.context.scope].imports;
        if !imports.contains(&used) && used != self.context.scope {
            match imports.len() {
                ..MAX_USED_NAMESPACES => imports.push(used),
                _ => self.error(
                    self.last_segment(path).span,
                    format!("this scope uses more than the limit of {MAX_USED_NAMESPACES} namespaces"),
                ),
            }
        }
    }

    fn using(&mut self, path: Path) {
        let ast::Segment { name, span, .. } = *self.last_segment(path);
        match (self.resolve_path(path, "name"), self.declared_here(name)) {
            (Entity::Functions(used), Some(Entity::Functions(own))) => self.extend_overloads(own, used),
            (Entity::Functions(used), _) => {
                let own = self.join_overloads(used, used);
                self.declare(name, span, Entity::Functions(own));
            }
            (_, Some(_)) => {}
            (entity, None) => self.declare(name, span, entity),
        }
    }

    fn static_assert(&mut self, condition: ast::ExprId, message: Option<ast::ExprId>) {
        if self.constant_integer(condition, "the condition of `static_assert`") == Some(0) {
            let reason = match message.map(|message| self.ast.exprs[message.0 as usize].kind) {
                Some(ast::ExprKind::String(text)) => format!(": {}", self.text(text)),
                _ => String::new(),
            };
            self.error(self.ast.exprs[condition.0 as usize].span, format!("static assertion failed{reason}"));
        }
    }
}
