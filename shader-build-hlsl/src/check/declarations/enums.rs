//! Enums and their enumerators.

use crate::check::Checker;
use crate::check::names::{Entity, ScopeKind};
use crate::syntax::ast;
use crate::types::{Enum, Scalar, Shape, Type, TypeId, fold};

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_enum(&mut self, written: &'a ast::Enum) -> TypeId {
        let mut underlying = Scalar::I32;
        if let Some(given) = written.underlying {
            let ty = self.resolve_type(given).ty;
            match ty.as_numeric() {
                Some((scalar, Shape::Scalar)) if !scalar.is_float() => underlying = scalar,
                _ if ty == TypeId::ERROR => {}
                _ => self.error(self.written_type(given).span, "an enum's underlying type must be an integer"),
            }
        }
        let earlier = self
            .declared_here(written.name)
            .map(|entity| if let Entity::Type(named) = entity { named.ty } else { TypeId::ERROR });
        let (id, ty) = match earlier.map(|ty| (self.kind_of(ty), ty)) {
            Some((Type::Enum(id), ty)) if self.program.types.enums[id.0 as usize].variants.is_empty() => (id, ty),
            _ => {
                let (name, span, scope) = (written.name, written.span, self.scopes.path(self.context.scope));
                let (id, ty) =
                    self.program.types.add_enum(Enum { name, scope, span, underlying, variants: Vec::new() });
                let parent = self.scope_for_members();
                let members = self.scopes.add(Some(parent), name, ScopeKind::Other);
                self.scopes.of_enums.push(members);
                self.declare(name, span, Entity::Type(ty.into()));
                (id, ty)
            }
        };
        let scope = self.scopes.of_enums[id.0 as usize];
        let mut next = 0;
        for &(name, span, given) in &written.variants {
            let outer = self.enter(scope);
            let value = given.and_then(|given| self.constant_integer(given, "an enumerator")).unwrap_or(next);
            self.leave(outer);
            let (exact, value) = (value, fold::integer(underlying, value as u64));
            let stored = if underlying.is_signed() { value as i64 as i128 } else { value as i128 };
            if given.is_none() && written.underlying.is_some() && stored != exact {
                self.error(
                    span,
                    format!("this enumerator would be {exact}, which does not fit in `{}`", underlying.name()),
                );
            }
            next = stored + 1;
            self.program.types.enums[id.0 as usize].variants.push((name, span, value));
            self.declare_in(scope, name, span, Entity::Constant(ty, value));
            if !written.is_class {
                self.declare(name, span, Entity::Constant(ty, value));
            }
        }
        ty
    }
}
