//! Template arguments: as written, and bound to parameters.

use super::{Pattern, TemplateId};
use crate::check::Checker;
use crate::check::names::{Entity, Qualified, ScopeId, ScopeKind};
use crate::check::report::count;
use crate::hir::{ExprId, Run};
use crate::intrinsics::TemplateArgument;
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, Segment, TypeBase};
use crate::types::{Scalar, Shape, TypeId, fold};

/// Names of instances are cut to this length, since nesting can double them at each level.
const MAX_NAME_LENGTH: usize = 256;

/// What could be a type or a value until it is resolved.
#[derive(Clone, Copy)]
pub enum Operand {
    Type(Qualified),
    Value(ExprId),
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn operand(&mut self, written: ast::TemplateArgument) -> Operand {
        let id = match written {
            ast::TemplateArgument::Value(value) => return Operand::Value(self.expr(value)),
            ast::TemplateArgument::Type(id) => id,
        };
        let written = self.written_type(id);
        let TypeBase::Named(path) = written.base else { return Operand::Type(self.resolve_type(id)) };
        let last = self.last_segment(path);
        let entity = match self.resolve_path(path, "name") {
            entity @ (Entity::BuiltinTemplate(_) | Entity::Template(_)) => self.apply_arguments(entity, last),
            entity => entity,
        };
        if let Entity::Type(_) | Entity::Error = entity {
            let base = self.entity_as_type(entity, last);
            return Operand::Type(self.qualify(base, written));
        }
        let mut value = self.entity_as_value(entity, last.name, last.span);
        for &index in written.dimensions.of(&self.ast.expr_lists) {
            let index = self.expr(index);
            value = self.index(value, index, written.span);
        }
        Operand::Value(value)
    }

    /// The type of a type, or of a value.
    pub(in crate::check) fn operand_type(&mut self, written: ast::TemplateArgument) -> TypeId {
        match self.operand(written) {
            Operand::Type(qualified) => qualified.ty,
            Operand::Value(value) => {
                let value = self.concrete(value);
                self.type_of(value)
            }
        }
    }

    /// `None` has been reported.
    pub(super) fn template_argument(&mut self, operand: Operand) -> Option<TemplateArgument> {
        match operand {
            Operand::Type(qualified) => (qualified.ty != TypeId::ERROR).then_some(TemplateArgument::Type(qualified.ty)),
            Operand::Value(value) => match self.constant_scalar(value, "a template argument")? {
                (scalar, _) if scalar.is_float() => {
                    self.error(self.node(value).span, "a template argument cannot be a floating-point number");
                    None
                }
                (_, constant) => Some(TemplateArgument::Value(constant)),
            },
        }
    }

    pub(in crate::check) fn template_arguments(&mut self, written: Option<Run>) -> Option<Vec<TemplateArgument>> {
        let mut arguments = Vec::new();
        for &argument in written.unwrap_or_default().of(&self.ast.template_arguments) {
            let operand = self.operand(argument);
            arguments.push(self.template_argument(operand)?);
        }
        Some(arguments)
    }

    /// The instance of `entity` that `segment` names. A function's arguments are left to the call.
    pub(in crate::check) fn apply_arguments(&mut self, entity: Entity, segment: &Segment) -> Entity {
        let id = match (entity, self.template_named(entity)) {
            (Entity::BuiltinTemplate(template), _) => {
                return self.builtin_instance(template, segment).map_or(Entity::Error, Entity::Type);
            }
            (_, Some(id)) => id,
            (Entity::Error | Entity::Functions(_) | Entity::Intrinsics(_) | Entity::Special(_), _) => return entity,
            _ => {
                self.error(segment.span, format!("`{}` takes no template arguments", self.text(segment.name)));
                return Entity::Error;
            }
        };
        let Some(given) = self.template_arguments(segment.arguments) else { return Entity::Error };
        match self.with_defaults(id, given.into_iter().map(Some).collect(), segment.span) {
            Some(arguments) => self.instance(id, arguments, segment.span),
            None => Entity::Error,
        }
    }

    /// One argument for each parameter, of the parameter's kind and type. `None` has been reported.
    pub(super) fn with_defaults(
        &mut self,
        id: TemplateId,
        given: Vec<Option<TemplateArgument>>,
        span: Span,
    ) -> Option<Vec<TemplateArgument>> {
        let template = &self.templates[id];
        let (pattern, name, declared_at) = (template.declared, template.name, template.span);
        let later_defaults = &self.ast[template.defined.written].parameters;
        let scope = self.parameter_scope(pattern.scope);
        let outer = self.enter(scope);
        let mut arguments = Vec::new();
        let mut problem = (given.len() > self.ast[pattern.written].parameters.len())
            .then(|| format!("takes only {}", count(self.ast[pattern.written].parameters.len(), "template argument")));
        let errors = self.diagnostics.error_count();
        let is_open = self.may_instantiate(self.templates.depth, span);
        self.templates.depth += 1;
        for (index, parameter) in self.ast[pattern.written].parameters.iter().enumerate().take_while(|_| is_open) {
            let default = parameter.default.or(later_defaults.get(index).and_then(|later| later.default));
            let argument = match (given.get(index).copied().flatten(), default) {
                (Some(argument), _) => Some(argument),
                (None, Some(default)) => {
                    let operand = self.operand(default);
                    self.template_argument(operand)
                }
                (None, None) => {
                    problem = Some(format!("needs an argument for `{}`", self.text(parameter.name)));
                    None
                }
            };
            let Some(argument) = argument else { break };
            if matches!(argument, TemplateArgument::Type(_)) != parameter.ty.is_none() {
                let kind = if parameter.ty.is_none() { "a type" } else { "a value" };
                problem = Some(format!("needs {kind} for `{}`", self.text(parameter.name)));
                break;
            }
            arguments.push(self.bind_parameter(parameter, argument));
        }
        self.templates.depth -= 1;
        self.leave(outer);
        if let Some(problem) = problem {
            self.diagnostics
                .error(span, format!("`{}` {problem}", self.text(name)))
                .note(declared_at, "it is declared here");
        }
        (arguments.len() == self.ast[pattern.written].parameters.len() && errors == self.diagnostics.error_count())
            .then_some(arguments)
    }

    fn parameter_scope(&mut self, parent: ScopeId) -> ScopeId {
        let scope = self.scopes.add(Some(parent), Symbol::EMPTY, ScopeKind::Other);
        self.scopes[scope].is_instance = true;
        scope
    }

    /// Declares a parameter in the present scope, and returns the argument converted to its type.
    fn bind_parameter(&mut self, parameter: &ast::TemplateParameter, argument: TemplateArgument) -> TemplateArgument {
        let (entity, argument) = match (argument, parameter.ty) {
            (TemplateArgument::Type(ty), _) => (Entity::Type(ty.into()), argument),
            (TemplateArgument::Value(value), written) => {
                let ty = written.map_or(TypeId::INT, |written| self.resolve_type(written).ty);
                match self.program.types.arithmetic(ty) {
                    Some((scalar, Shape::Scalar)) if !scalar.is_float() => {
                        let value = fold::convert(Scalar::I64, scalar, value);
                        (Entity::Constant(ty, value), TemplateArgument::Value(value))
                    }
                    _ if ty == TypeId::ERROR => (Entity::Error, argument),
                    _ => {
                        self.error(
                            parameter.span,
                            "a template's value parameter must be an integer, a `bool` or an enum",
                        );
                        (Entity::Error, argument)
                    }
                }
            }
        };
        self.declare(parameter.name, parameter.span, entity);
        argument
    }

    /// A scope inside that of `pattern` in which its parameters stand for `arguments`.
    pub(super) fn bind_arguments(&mut self, pattern: Pattern, arguments: &[TemplateArgument]) -> ScopeId {
        let scope = self.parameter_scope(pattern.scope);
        let outer = self.enter(scope);
        for (parameter, &argument) in self.ast[pattern.written].parameters.iter().zip(arguments) {
            self.bind_parameter(parameter, argument);
        }
        self.leave(outer);
        scope
    }

    /// A name such as `Stack<int, 2>`.
    pub(super) fn instance_name(&self, name: Symbol, arguments: &[TemplateArgument]) -> String {
        let spell = |argument: &TemplateArgument| match *argument {
            TemplateArgument::Type(ty) => self.show(ty),
            TemplateArgument::Value(value) => (value as i64).to_string(),
        };
        let mut list = arguments.iter().map(spell).collect::<Vec<_>>().join(", ");
        list.truncate(list.floor_char_boundary(MAX_NAME_LENGTH));
        format!("{}<{list}>", self.text(name))
    }
}
