//! Template arguments: as written, and bound to parameters.

use super::{Pattern, TemplateId};
use crate::check::Checker;
use crate::check::names::{Entity, Qualified, ScopeId, ScopeKind};
use crate::check::report::count;
use crate::hir::{ExprId, Modifiers, Run};
use crate::intrinsics::TemplateArgument;
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, Segment, TypeBase};
use crate::types::{Scalar, Shape, TypeId, fold};

/// Names of instances are cut to this length, since nesting can double them at each level.
const MAX_NAME_LENGTH: usize = 256;

/// The modifiers that make a template's argument another argument.
const QUALIFIERS: Modifiers = Modifiers::CONST.with(Modifiers::REFERENCE);

pub(super) fn qualified_argument(ty: TypeId, modifiers: Modifiers) -> TemplateArgument {
    match Modifiers(modifiers.0 & QUALIFIERS.0) {
        Modifiers::NONE => TemplateArgument::Type(ty),
        qualifiers => TemplateArgument::Qualified(ty, qualifiers),
    }
}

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
            arguments.push(self.written_argument(argument)?);
        }
        Some(arguments)
    }

    /// The bare name of a template stays a template until it meets its parameter.
    fn written_argument(&mut self, written: ast::TemplateArgument) -> Option<TemplateArgument> {
        if let ast::TemplateArgument::Type(ty) = written
            && let TypeBase::Named(path) = self.written_type(ty).base
            && self.last_segment(path).arguments.is_none()
        {
            match self.resolve_name(path, "name") {
                Entity::Template(id) => return Some(TemplateArgument::Template(id.0)),
                Entity::Error => return None,
                _ => {}
            }
        }
        match self.operand(written) {
            Operand::Type(Qualified { ty, modifiers }) if modifiers.has(QUALIFIERS) && ty != TypeId::ERROR => {
                Some(qualified_argument(ty, modifiers))
            }
            operand => self.template_argument(operand),
        }
    }

    /// `argument` as the kind of thing that `parameter` stands for, or the name of that kind.
    fn as_kind_of(
        &mut self,
        parameter: &ast::TemplateParameter,
        argument: TemplateArgument,
        span: Span,
    ) -> Result<TemplateArgument, &'static str> {
        use TemplateArgument::{Template, Type, Value};
        match (argument.unqualified(), parameter.ty) {
            (Template(_), _) if parameter.is_template => Ok(argument),
            // Inside an instance, its name means the template too.
            (Type(ty), _) if parameter.is_template => {
                self.template_named(Entity::Type(ty.into())).map(|id| Template(id.0)).ok_or("a template")
            }
            _ if parameter.is_template => Err("a template"),
            (Template(id), None) => match self.instance_with(TemplateId(id), Vec::new(), span) {
                Entity::Type(named) => Ok(Type(named.ty)),
                _ => Err("a type"),
            },
            (Type(_), None) | (Value(_), Some(_)) => Ok(argument),
            (_, None) => Err("a type"),
            (_, Some(_)) => Err("a value"),
        }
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
        self.instance_with(id, given, segment.span)
    }

    fn instance_with(&mut self, id: TemplateId, given: Vec<TemplateArgument>, span: Span) -> Entity {
        match self.with_defaults(id, given.into_iter().map(Some).collect(), span) {
            Some(arguments) => self.instance(id, arguments, span),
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
        let scope = self.parameter_scope(pattern);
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
                (None, Some(default)) => self.written_argument(default),
                (None, None) => {
                    problem = Some(format!("needs an argument for `{}`", self.text(parameter.name)));
                    None
                }
            };
            let Some(argument) = argument else { break };
            match self.as_kind_of(parameter, argument, span) {
                Ok(argument) => arguments.push(self.bind_parameter(parameter, argument)),
                Err(kind) => {
                    problem = Some(format!("needs {kind} for `{}`", self.text(parameter.name)));
                    break;
                }
            }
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

    fn parameter_scope(&mut self, pattern: Pattern) -> ScopeId {
        let scope = self.scopes.add(Some(pattern.scope), Symbol::EMPTY, ScopeKind::Other);
        self.scopes[scope].horizon = pattern.horizon;
        scope
    }

    /// Declares a parameter in the present scope, and returns the argument converted to its type.
    fn bind_parameter(&mut self, parameter: &ast::TemplateParameter, argument: TemplateArgument) -> TemplateArgument {
        let (entity, argument) = match (argument, parameter.ty) {
            (TemplateArgument::Type(ty), _) => (Entity::Type(ty.into()), argument),
            (TemplateArgument::Qualified(ty, modifiers), _) => (Entity::Type(Qualified { ty, modifiers }), argument),
            (TemplateArgument::Template(id), _) => (Entity::Template(TemplateId(id)), argument),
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
        let scope = self.parameter_scope(pattern);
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
            TemplateArgument::Qualified(ty, qualifiers) => {
                let word = |modifier, word| if qualifiers.has(modifier) { word } else { "" };
                [word(Modifiers::CONST, "const "), &self.show(ty), word(Modifiers::REFERENCE, "&")].concat()
            }
            TemplateArgument::Value(value) => (value as i64).to_string(),
            TemplateArgument::Template(id) => self.text(self.templates[TemplateId(id)].name).to_owned(),
        };
        let mut list = arguments.iter().map(spell).collect::<Vec<_>>().join(", ");
        list.truncate(list.floor_char_boundary(MAX_NAME_LENGTH));
        format!("{}<{list}>", self.text(name))
    }
}
