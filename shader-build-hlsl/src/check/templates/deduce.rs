//! Deduces template arguments by laying a type as written over an actual type.
//!
//! Deduction only gathers. Whether the result fits is seen afterwards, by substituting it.

use super::arguments::qualified_argument;
use super::{Generic, Pattern};
use crate::check::Checker;
use crate::check::names::Entity;
use crate::hir::{Modifiers, Run};
use crate::intrinsics::TemplateArgument;
use crate::source::Symbol;
use crate::syntax::ast::{self, Ast, ExprKind, ItemKind, Path, TemplateParameter, TypeBase, TypeNameId};
use crate::types::{Type, TypeId};

/// The arguments found so far for one pattern's parameters.
pub(super) struct Deduction {
    pattern: Pattern,
    pub found: Vec<Option<TemplateArgument>>,
    /// How many were written at the call, and so are not deduced.
    given: usize,
    /// Whether a differing finding is dropped, as a literal's is, instead of being a conflict.
    pub yields: bool,
    pub has_conflict: bool,
}

impl Deduction {
    pub fn new(ast: &Ast, pattern: Pattern, given: &[TemplateArgument]) -> Self {
        let mut found: Vec<_> = given.iter().copied().map(Some).collect();
        found.resize(ast[pattern.written].parameters.len().max(given.len()), None);
        Deduction { pattern, found, given: given.len(), yields: false, has_conflict: false }
    }

    fn record(&mut self, index: usize, argument: TemplateArgument) {
        let known = *self.found[index].get_or_insert(argument);
        self.has_conflict |= known != argument && index >= self.given && !self.yields;
    }
}

impl<'a> Checker<'a> {
    /// The position of the parameter that `path` is just the name of.
    fn parameter_named(&self, parameters: &[TemplateParameter], path: Path) -> Option<usize> {
        let last = self.last_segment(path);
        let is_bare = path.segments.len == 1 && !path.global && last.arguments.is_none();
        parameters.iter().position(|parameter| is_bare && parameter.name == last.name)
    }

    /// Deduces all of a pattern's parameters from the arguments that it spells.
    pub(super) fn deduce_from_arguments(
        &mut self,
        pattern: Pattern,
        written: Run,
        actual: &[TemplateArgument],
    ) -> Option<Vec<TemplateArgument>> {
        let mut deduction = Deduction::new(self.ast, pattern, &[]);
        for (&written, &actual) in written.of(&self.ast.template_arguments).iter().zip(actual) {
            self.deduce_argument(&mut deduction, written, actual);
        }
        deduction.found.into_iter().collect::<Option<_>>().filter(|_| !deduction.has_conflict)
    }

    fn deduce_argument(&mut self, deduction: &mut Deduction, written: ast::TemplateArgument, actual: TemplateArgument) {
        let path = match (written, actual) {
            (ast::TemplateArgument::Type(written), TemplateArgument::Type(ty)) => {
                return self.deduce_type(deduction, written, Run::default(), ty);
            }
            (ast::TemplateArgument::Type(id), TemplateArgument::Qualified(ty, qualifiers)) => {
                // The parameter takes the qualifiers that the pattern does not spell.
                let written = self.written_type(id);
                let parameters = &self.ast[deduction.pattern.written].parameters;
                return match written.base {
                    TypeBase::Named(path)
                        if written.dimensions.len == 0
                            && let Some(index) = self.parameter_named(parameters, path) =>
                    {
                        deduction.record(index, qualified_argument(ty, Modifiers(qualifiers.0 & !written.modifiers.0)))
                    }
                    _ => self.deduce_type(deduction, id, Run::default(), ty),
                };
            }
            (ast::TemplateArgument::Type(written), _) => match self.written_type(written).base {
                TypeBase::Named(path) => path,
                _ => return,
            },
            (ast::TemplateArgument::Value(written), _) => match self.ast.exprs[written.0 as usize].kind {
                ExprKind::Name(path) => path,
                _ => return,
            },
        };
        if let Some(index) = self.parameter_named(&self.ast[deduction.pattern.written].parameters, path) {
            deduction.record(index, actual);
        }
    }

    /// `dimensions` are those after the declared name.
    pub(super) fn deduce_type(
        &mut self,
        deduction: &mut Deduction,
        written: TypeNameId,
        dimensions: Run,
        mut actual: TypeId,
    ) {
        let written = self.written_type(written);
        for &length in dimensions.of(&self.ast.expr_lists).iter().chain(written.dimensions.of(&self.ast.expr_lists)) {
            let Type::Array(element, actual_length) = self.kind_of(actual) else { return };
            if let Some(actual_length) = actual_length {
                self.deduce_argument(
                    deduction,
                    ast::TemplateArgument::Value(length),
                    TemplateArgument::Value(actual_length as u64),
                );
            }
            actual = element;
        }
        let TypeBase::Named(path) = written.base else { return };
        if let Some(index) = self.parameter_named(&self.ast[deduction.pattern.written].parameters, path) {
            return deduction.record(index, TemplateArgument::Type(self.concrete_type(actual)));
        }
        let segments = path.segments.of(&self.ast.segments);
        let (Some(arguments), qualifier) = (self.last_segment(path).arguments, &segments[..segments.len() - 1]) else {
            return;
        };
        let is_parameter = |name: Symbol| {
            self.ast[deduction.pattern.written].parameters.iter().any(|parameter| parameter.name == name)
        };
        if qualifier.iter().any(|segment| segment.arguments.is_some() || is_parameter(segment.name)) {
            return;
        }
        let outer = self.enter(deduction.pattern.scope);
        let name = self.last_segment(path).name;
        let template = match self.ast[deduction.pattern.written]
            .parameters
            .iter()
            .position(|it| it.is_template && it.name == name)
        {
            Some(index) => self.template_named(Entity::Type(actual.into())).map(|id| {
                deduction.record(index, TemplateArgument::Template(id.0));
                Entity::Template(id)
            }),
            None => self.tentatively(|checker| Some(checker.resolve_name(path, "template"))),
        };
        self.leave(outer);
        let found = template.map_or(Vec::new(), |template| self.arguments_of(template, actual));
        for (&written, actual) in arguments.of(&self.ast.template_arguments).iter().zip(found) {
            if let Some(actual) = actual {
                self.deduce_argument(deduction, written, actual);
            }
        }
    }

    /// The arguments with which `template` gives `ty` or one of its bases, as far as they can be told.
    fn arguments_of(&mut self, template: Entity, ty: TypeId) -> Vec<Option<TemplateArgument>> {
        if let Entity::BuiltinTemplate(builtin) = template {
            return self.builtin_arguments(builtin, ty).unwrap_or_default().into_iter().map(Some).collect();
        }
        let Some(id) = self.template_named(template) else { return Vec::new() };
        let (pattern, span) = (self.templates[id].declared, self.templates[id].span);
        if let (ItemKind::Variables(aliased, _), None) =
            (&self.ast[pattern.written].item.kind, self.struct_in(&self.ast[pattern.written].item))
        {
            let mut deduction = Deduction::new(self.ast, pattern, &[]);
            if self.may_instantiate(self.templates.depth, span) {
                self.templates.depth += 1;
                self.deduce_type(&mut deduction, *aliased, Run::default(), ty);
                self.templates.depth -= 1;
            }
            return deduction.found;
        }
        let mut open = vec![ty];
        while let Some(ty) = open.pop() {
            if let Some(instance) = self.instance_of(ty).filter(|instance| instance.of == Generic::Declared(id)) {
                return instance.arguments.iter().copied().map(Some).collect();
            }
            open.extend(
                self.program.types.fields(ty).iter().filter(|field| field.is_base).map(|base| base.declaration.ty),
            );
        }
        Vec::new()
    }

    /// Ranks patterns that all fit: the one that spells out more, and leaves fewer parameters free, is higher.
    pub(super) fn specificity(
        &self,
        parameters: &[TemplateParameter],
        written: &mut dyn Iterator<Item = ast::TemplateArgument>,
    ) -> i64 {
        written.map(|argument| self.spelt_parts(parameters, argument)).sum::<i64>() * 1024 - parameters.len() as i64
    }

    fn spelt_parts(&self, parameters: &[TemplateParameter], written: ast::TemplateArgument) -> i64 {
        let (path, dimensions) = match written {
            ast::TemplateArgument::Value(value) => match self.ast.exprs[value.0 as usize].kind {
                ExprKind::Name(path) => (path, 0),
                _ => return 1,
            },
            ast::TemplateArgument::Type(ty) => match *self.written_type(ty) {
                ast::TypeName { base: TypeBase::Named(path), dimensions, modifiers, .. } => {
                    (path, dimensions.len as i64 + i64::from(modifiers.has(Modifiers::CONST)))
                }
                _ => return 1,
            },
        };
        let inner = self.last_segment(path).arguments.map(|arguments| arguments.of(&self.ast.template_arguments));
        dimensions
            + match inner {
                Some(inner) => 1 + inner.iter().map(|&argument| self.spelt_parts(parameters, argument)).sum::<i64>(),
                None if self.parameter_named(parameters, path).is_some() => 0,
                // A plain name such as `float3` says more than `vector<T, 3>` does.
                None => 8,
            }
    }
}
