//! Templates: their declarations and their instances.
//!
//! Instantiating is checking the template's syntax again, in a scope that binds its parameters.

mod arguments;
mod builtin;
mod deduce;
mod functions;
mod inline_types;
mod structs;

pub(super) use functions::Request;

use super::Checker;
use super::expressions::Candidate;
use super::names::{BuiltinTemplate, Entity, Horizon, ScopeId};
use crate::hash::HashMap;
use crate::hir::{ExprId, FunctionId};
use crate::intrinsics::TemplateArgument;
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, Item, ItemKind, Path, TypeBase};

/// How deeply instantiations may nest.
const MAX_DEPTH: u32 = 256;
/// How many instances one translation unit may have.
const MAX_INSTANCES: usize = 20_000;
/// How many expressions a translation unit may have, which only instances can multiply.
const MAX_EXPRESSIONS: usize = 8_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TemplateId(u32);

/// A template as it is written, and where its names are looked up.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    pub written: ast::TemplateId,
    pub scope: ScopeId,
    pub horizon: Horizon,
}

#[derive(Clone)]
pub(super) struct Template {
    pub name: Symbol,
    pub span: Span,
    /// The first declaration, which gives the defaults.
    pub declared: Pattern,
    /// The declaration that has the body, or else the first.
    defined: Pattern,
    /// Partial specializations, each with the name that spells its arguments.
    specializations: Vec<(Pattern, Path)>,
    /// Members that are defined outside the struct.
    outside_members: Vec<Pattern>,
}

/// What a struct is an instance of.
#[derive(Clone)]
pub(super) struct Instance {
    pub of: Generic,
    pub arguments: Vec<TemplateArgument>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Generic {
    Declared(TemplateId),
    Builtin(BuiltinTemplate),
}

#[derive(Clone, Default)]
pub(super) struct Templates {
    all: Vec<Template>,
    /// Instances of structs, aliases and variables.
    instances: HashMap<(Generic, Vec<TemplateArgument>), Entity>,
    /// `None` where the arguments do not fit the signature.
    functions: HashMap<(TemplateId, Vec<TemplateArgument>), Option<FunctionId>>,
    /// The template and arguments behind each instance of a function.
    origins: HashMap<FunctionId, (TemplateId, Vec<TemplateArgument>)>,
    /// Instances that are called, in that order.
    called: Vec<FunctionId>,
    /// The instance whose body is being checked.
    current: Option<FunctionId>,
    depth: u32,
    /// The depth at which an operand of `__decltype` is being checked. Its calls need no bodies.
    unevaluated_depth: Option<u32>,
    /// How many struct instances had errors. Those are never taken back.
    failures: u32,
    is_exhausted: bool,
}

impl std::ops::Index<TemplateId> for Templates {
    type Output = Template;

    fn index(&self, id: TemplateId) -> &Template {
        &self.all[id.0 as usize]
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare_template(&mut self, written: ast::TemplateId) {
        let (scope, ast::Template { parameters, item }) = (self.context.scope, &self.ast[written]);
        let horizon = match self.scopes[scope].horizon {
            Horizon::NONE => self.scopes.horizon(self.functions.len()),
            inherited => inherited,
        };
        let pattern = Pattern { written, scope, horizon };
        let mut innermost = item;
        while let ItemKind::Template(inner) = innermost.kind {
            innermost = &self.ast[inner].item;
        }
        let Some((name, span, path)) = self.declared_name(innermost) else {
            return self.error(item.span, "only a struct, a function, an alias or a constant can be a template");
        };
        let segments = path.map_or(&[][..], |path| path.segments.of(&self.ast.segments));
        let is_member_of_template = segments.iter().rev().skip(1).any(|segment| segment.arguments.is_some());
        let has_arguments = segments.last().is_some_and(|last| last.arguments.is_some());
        match (&item.kind, path) {
            (ItemKind::Function(function), _) if parameters.is_empty() && (has_arguments || !is_member_of_template) => {
                self.specialize_function(&self.ast[*function], item.attributes);
            }
            (ItemKind::Variables(_, declarators), Some(path)) if has_arguments && declarators.len > 0 => {
                self.specialize(pattern, path)
            }
            _ if parameters.is_empty() => self.item(item),
            (_, Some(path)) if is_member_of_template => self.add_outside_member(pattern, path),
            (ItemKind::Function(_), _) => self.declare_function_template(pattern, name, span, path),
            (_, Some(path)) if has_arguments => self.specialize(pattern, path),
            _ => match self.declared_here(name) {
                Some(Entity::Template(id))
                    if self.is_definition(self.templates[id].defined) && self.is_definition(pattern) =>
                {
                    self.report_redefinition(name, span, self.templates[id].span);
                }
                Some(Entity::Template(id)) if self.is_definition(pattern) => {
                    self.templates.all[id.0 as usize].defined = pattern
                }
                Some(Entity::Template(_)) => {}
                _ => {
                    let id = self.new_template(pattern, name, span);
                    self.declare(name, span, Entity::Template(id));
                }
            },
        }
    }

    fn declare_function_template(&mut self, pattern: Pattern, name: Symbol, span: Span, path: Option<Path>) {
        let qualifier = path.filter(|path| path.segments.len > 1);
        let Some(scope) = qualifier.map_or(Some(pattern.scope), |path| self.resolve_qualifier(path)) else { return };
        let pattern = Pattern { scope, ..pattern };
        let set = self.overloads_in(scope, name, span);
        match self.find_declared_template(set, pattern) {
            Some(id) if self.is_definition(pattern) && self.is_definition(self.templates[id].defined) => {
                self.report_redefinition(name, span, self.templates[id].span);
            }
            Some(id) if self.is_definition(pattern) => self.templates.all[id.0 as usize].defined = pattern,
            Some(_) => {}
            None => {
                let id = self.new_template(pattern, name, span);
                self.add_overload(set, Candidate::Template(id));
            }
        }
    }

    fn new_template(&mut self, pattern: Pattern, name: Symbol, span: Span) -> TemplateId {
        let (specializations, outside_members) = (Vec::new(), Vec::new());
        self.templates.all.push(Template {
            name,
            span,
            declared: pattern,
            defined: pattern,
            specializations,
            outside_members,
        });
        TemplateId(self.templates.all.len() as u32 - 1)
    }

    /// The name that an item declares, its place, and its whole path where the parser kept one.
    fn declared_name(&self, item: &Item) -> Option<(Symbol, Span, Option<Path>)> {
        let declarator = match &item.kind {
            ItemKind::Function(function) => &self.ast[*function].declarator,
            ItemKind::Variables(_, declarators) if declarators.len > 0 => {
                &self.ast.declarators[declarators.start as usize]
            }
            _ => {
                let path = self.struct_in(item)?.name?;
                return Some((self.last_segment(path).name, self.last_segment(path).span, Some(path)));
            }
        };
        Some((declarator.name, declarator.span, declarator.path))
    }

    /// The struct that is all that `item` declares.
    fn struct_in(&self, item: &Item) -> Option<&'a crate::syntax::ast::Struct> {
        let ItemKind::Variables(ty, declarators) = &item.kind else { return None };
        let TypeBase::Struct(index) = self.written_type(*ty).base else { return None };
        (declarators.len == 0).then(|| &self.ast.structs[index as usize])
    }

    fn is_definition(&self, pattern: Pattern) -> bool {
        match &self.ast[pattern.written].item.kind {
            ItemKind::Function(function) => self.ast[*function].body.is_some(),
            _ => self.struct_in(&self.ast[pattern.written].item).is_none_or(|written| written.members.is_some()),
        }
    }

    /// Whether one more instance, `depth` deep, is within the limits. Only the first excess is reported.
    fn may_instantiate(&mut self, depth: u32, span: Span) -> bool {
        let text = if self.templates.is_exhausted {
            return false;
        } else if depth >= MAX_DEPTH {
            format!("templates instantiate each other deeper than the limit of {MAX_DEPTH}")
        } else if self.templates.instances.len() + self.templates.functions.len() > MAX_INSTANCES {
            format!("templates have more than the limit of {MAX_INSTANCES} instances")
        } else if self.program.exprs.len() > MAX_EXPRESSIONS {
            format!("templates make more than the limit of {MAX_EXPRESSIONS} expressions")
        } else {
            return true;
        };
        self.error(span, text);
        self.templates.is_exhausted = true;
        self.templates.failures += 1;
        false
    }

    /// Checks an expression of which only the type matters.
    pub(super) fn unevaluated(&mut self, expr: ast::ExprId) -> ExprId {
        let outer = self.templates.unevaluated_depth.replace(self.templates.depth);
        let value = self.concrete_expr(expr);
        self.templates.unevaluated_depth = outer;
        value
    }

    /// Runs `attempt`, in which an error only means that a candidate does not fit.
    pub(super) fn tentatively<T>(&mut self, attempt: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (mark, failures) = (self.diagnostics.mark(), self.templates.failures);
        let result = attempt(self);
        let has_failed = self.diagnostics.error_count() > mark.1;
        if has_failed && failures == self.templates.failures {
            self.diagnostics.rewind(mark);
        }
        result.filter(|_| !has_failed)
    }
}
