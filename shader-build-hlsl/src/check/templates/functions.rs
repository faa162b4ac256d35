//! Instances of function templates, and of the methods of struct templates.

use shader_build_reflect::sort;

use super::deduce::Deduction;
use super::{Generic, Instance, Pattern, TemplateId};
use crate::check::Checker;
use crate::check::declarations::Body;
use crate::check::expressions::{Candidate, OverloadsId};
use crate::check::names::{Entity, ScopeKind};
use crate::hir::{FunctionId, Run};
use crate::intrinsics::TemplateArgument;
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, ExprKind, ItemKind, Path, TypeBase};
use crate::types::TypeId;

/// The first call of an instance.
#[derive(Clone, Copy)]
pub struct Request {
    span: Span,
    /// The instance whose body holds the call.
    caller: Option<FunctionId>,
    depth: u32,
}

impl<'a> Checker<'a> {
    fn function_in(&self, pattern: Pattern) -> Option<&'a ast::Function> {
        if let ItemKind::Function(id) = self.ast[pattern.written].item.kind { Some(&self.ast[id]) } else { None }
    }

    /// The instance that a call with these argument types means. The error says why there is none.
    pub(in crate::check) fn deduce_call(
        &mut self,
        id: TemplateId,
        given: &[TemplateArgument],
        types: &[TypeId],
        span: Span,
    ) -> Result<FunctionId, &'static str> {
        let pattern = self.templates[id].declared;
        let written = self.function_in(pattern).ok_or("it is not a function")?;
        if types.len() > written.parameters.len() {
            return Err("it has fewer parameters");
        }
        let mut deduction = Deduction::new(self.ast, pattern, given);
        // A literal takes the type that the other arguments agree on.
        for literals in [false, true] {
            deduction.yields = literals;
            for (parameter, &ty) in written.parameters.iter().zip(types) {
                if (self.concrete_type(ty) != ty) == literals {
                    self.deduce_type(&mut deduction, parameter.ty, parameter.declarator.dimensions, ty);
                }
            }
        }
        if deduction.has_conflict {
            return Err("the arguments give one template parameter different types");
        }
        let arguments = self.tentatively(|checker| checker.with_defaults(id, deduction.found, span));
        self.function_instance(id, arguments.ok_or("its template arguments cannot be deduced")?)
            .ok_or("its signature is invalid for these types")
    }

    /// Declares an instance. Its body is checked only once it is called.
    fn function_instance(&mut self, id: TemplateId, arguments: Vec<TemplateArgument>) -> Option<FunctionId> {
        let key = (id, arguments);
        if let Some(&known) = self.templates.functions.get(&key) {
            return known;
        }
        let pattern = self.templates[id].declared;
        let written = self.function_in(pattern)?;
        self.templates.depth += 1;
        let signature = self.tentatively(|checker| {
            let scope = checker.bind_arguments(pattern, &key.1);
            Some(checker.signature(written, self.ast[pattern.written].item.attributes, scope))
        });
        self.templates.depth -= 1;
        let function = signature.map(|signature| self.new_function(signature, written, pattern.scope));
        if let Some(function) = function {
            self.functions[function.0 as usize].is_instance = true;
            self.program[function].is_member_or_instance = true;
            self.templates.origins.insert(function, key.clone());
        }
        self.templates.functions.insert(key, function);
        function
    }

    pub(in crate::check) fn template_arity(&self, id: TemplateId) -> usize {
        self.function_in(self.templates[id].declared).map_or(0, |function| function.parameters.len())
    }

    /// How specialized a function template is; higher is more so.
    pub(in crate::check) fn template_rank(&self, id: TemplateId) -> i64 {
        let pattern = self.templates[id].declared;
        let parameters = self.function_in(pattern).map_or(&[][..], |function| &function.parameters);
        let arrays: u32 = parameters.iter().map(|parameter| parameter.declarator.dimensions.len).sum();
        self.specificity(
            &self.ast[pattern.written].parameters,
            &mut parameters.iter().map(|it| ast::TemplateArgument::Type(it.ty)),
        ) + arrays as i64 * 1024
    }

    /// `template <> int name<uint>(uint x) { ... }`
    pub(super) fn specialize_function(&mut self, written: &'a ast::Function, attributes: Run) {
        let declarator = &written.declarator;
        let qualifier = declarator.path.filter(|path| path.segments.len > 1);
        let Some(scope) = qualifier.map_or(Some(self.context.scope), |path| self.resolve_qualifier(path)) else {
            return;
        };
        let Some(given) = self.template_arguments(declarator.path.and_then(|path| self.last_segment(path).arguments))
        else {
            return;
        };
        let signature = self.signature(written, attributes, scope);
        let types: Vec<TypeId> = signature.parameters.iter().map(|parameter| parameter.ty).collect();
        let mut templates = match self.lookup_in(scope, declarator.name) {
            Some(Entity::Functions(set)) => self.templates_in(set),
            _ => Vec::new(),
        };
        sort::by_key(&mut templates, |&id| -self.template_rank(id));
        for id in templates {
            let pattern = self.templates[id].declared;
            let Some(general) = self.function_in(pattern) else { continue };
            let mut deduction = Deduction::new(self.ast, pattern, &given);
            for (parameter, &ty) in general.parameters.iter().zip(&types) {
                self.deduce_type(&mut deduction, parameter.ty, parameter.declarator.dimensions, ty);
            }
            self.deduce_type(&mut deduction, general.result, general.declarator.dimensions, signature.result());
            let arguments = self.tentatively(|checker| checker.with_defaults(id, deduction.found, declarator.span));
            let Some(function) = arguments.and_then(|arguments| self.function_instance(id, arguments)) else {
                continue;
            };
            if self.functions[function.0 as usize]
                .parameters
                .iter()
                .map(|parameter| parameter.ty)
                .eq(types.iter().copied())
            {
                self.redeclare(function, signature, written);
                self.functions[function.0 as usize].is_instance = false;
                if written.body.is_some() {
                    self.define_function(function, Body { written: written.id, scope }, true);
                }
                return;
            }
        }
        if !types.contains(&TypeId::ERROR) {
            self.error(
                declarator.span,
                format!("no template `{}` fits this specialization", self.text(declarator.name)),
            );
        }
    }

    fn templates_in(&self, set: OverloadsId) -> Vec<TemplateId> {
        let candidates = self.overloads[set.0 as usize].candidates().iter();
        candidates.filter_map(|&it| if let Candidate::Template(id) = it { Some(id) } else { None }).collect()
    }

    /// The template in `set` that `pattern` declares again.
    pub(super) fn find_declared_template(&self, set: OverloadsId, pattern: Pattern) -> Option<TemplateId> {
        // Two definitions may differ in ways that an outline does not show, so only a bare declaration is looked for.
        let is_open =
            |id: &TemplateId| !self.is_definition(self.templates[*id].defined) || !self.is_definition(pattern);
        let outline = self.outline(pattern);
        self.templates_in(set)
            .into_iter()
            .filter(is_open)
            .find(|&id| self.outline(self.templates[id].declared) == outline)
    }

    /// The names in a function template's parameter types, with template parameters replaced by their positions.
    fn outline(&self, pattern: Pattern) -> Vec<(Symbol, u64)> {
        let mut outline: Vec<_> = self.ast[pattern.written]
            .parameters
            .iter()
            .map(|it| (Symbol::TEMPLATE, u64::from(it.ty.is_some())))
            .collect();
        for parameter in self.function_in(pattern).map_or(&[][..], |function| &function.parameters) {
            outline.push((Symbol::COMMA, parameter.declarator.dimensions.len as u64));
            self.outline_argument(pattern, ast::TemplateArgument::Type(parameter.ty), &mut outline);
        }
        outline
    }

    fn outline_argument(&self, pattern: Pattern, written: ast::TemplateArgument, outline: &mut Vec<(Symbol, u64)>) {
        let path: Path = match written {
            ast::TemplateArgument::Type(ty) => match self.written_type(ty).base {
                TypeBase::Named(path) => path,
                _ => return,
            },
            ast::TemplateArgument::Value(value) => match self.ast.exprs[value.0 as usize].kind {
                ExprKind::Name(path) => path,
                ExprKind::Number(index)
                    if let crate::source::Number::Integer { value, .. } = self.ast.numbers[index as usize] =>
                {
                    return outline.push((Symbol::HASH, value));
                }
                _ => return,
            },
        };
        let last = self.last_segment(path);
        let position = self.ast[pattern.written].parameters.iter().position(|parameter| parameter.name == last.name);
        outline.push(position.map_or((last.name, 0), |position| (Symbol::TYPENAME, position as u64)));
        for &argument in last.arguments.unwrap_or_default().of(&self.ast.template_arguments) {
            self.outline_argument(pattern, argument, outline);
        }
    }

    /// Notes that `function` is called at `span`.
    pub(in crate::check) fn note_call(&mut self, function: FunctionId, span: Span) {
        let info = &self.functions[function.0 as usize];
        if info.is_instance && info.request.is_none() && self.templates.unevaluated_depth != Some(self.templates.depth)
        {
            let caller = self.templates.current;
            let depth = caller
                .and_then(|caller| self.functions[caller.0 as usize].request)
                .map_or(0, |request| request.depth + 1);
            self.functions[function.0 as usize].request = Some(Request { span, caller, depth });
            self.templates.called.push(function);
        }
    }

    /// Checks the bodies of the instances that are called, and of those that these call.
    pub(in crate::check) fn check_called_instances(&mut self) {
        let mut next = 0;
        while let Some(&function) = self.templates.called.get(next) {
            next += 1;
            let info = &self.functions[function.0 as usize];
            let Some(request) = info.request.filter(|_| info.is_instance) else { continue };
            if !self.may_instantiate(request.depth, request.span) {
                return;
            }
            let mark = self.diagnostics.mark();
            self.templates.current = Some(function);
            if self.functions[function.0 as usize].body.is_none() {
                self.find_body(function);
            }
            self.check_body(function);
            let mut link = Some(function).filter(|_| self.diagnostics.mark() != mark);
            while let Some((function, request)) = link.and_then(|id| Some((id, self.functions[id.0 as usize].request?)))
            {
                let name = self.program[function].declaration.name;
                let name = match self.templates.origins.get(&function) {
                    Some((_, arguments)) => self.instance_name(name, arguments),
                    None => format!(
                        "{}::{}",
                        self.text(self.scopes[self.functions[function.0 as usize].scope].name),
                        self.text(name)
                    ),
                };
                self.diagnostics.note_since(mark, request.span, &format!("in `{name}`, called here"));
                link = request.caller;
            }
        }
    }

    /// Gives an instance the body of its template, which may stand outside its struct.
    fn find_body(&mut self, function: FunctionId) {
        let origin = self.templates.origins.get(&function).cloned();
        let mut patterns: Vec<Pattern> = origin.iter().map(|(id, _)| self.templates[*id].defined).collect();
        let members = self.functions[function.0 as usize].scope;
        if let ScopeKind::Struct(owner) = self.scopes[members].kind
            && let Some(Instance { of: Generic::Declared(template), arguments }) =
                self.records[owner.0 as usize].instance.clone()
        {
            for outside in self.templates[template].outside_members.clone() {
                let inner = match self.ast[outside.written].item.kind {
                    ItemKind::Template(inner) => Some(inner),
                    _ => None,
                };
                let written = inner.unwrap_or(outside.written);
                let ast::Template { parameters, item } = &self.ast[written];
                let is_plain = inner.is_none() || parameters.is_empty();
                let Some((name, _, Some(path))) = self.declared_name(item) else { continue };
                if name == self.program[function].declaration.name && is_plain == origin.is_none() {
                    let scope = self.outside_member_scope(outside, path, &arguments, members);
                    patterns.extend(scope.map(|scope| Pattern { written, scope, ..outside }));
                }
            }
        }
        let arguments = origin.map_or(Vec::new(), |(_, arguments)| arguments);
        for pattern in patterns {
            let Some(written) = self.function_in(pattern).filter(|written| written.body.is_some()) else { continue };
            let scope = self.bind_arguments(pattern, &arguments);
            let Some(signature) = self.tentatively(|checker| {
                Some(checker.signature(written, self.ast[pattern.written].item.attributes, scope))
            }) else {
                continue;
            };
            if self.has_parameters(function, &signature.parameters, written.is_const) {
                self.redeclare(function, signature, written);
                return self.functions[function.0 as usize].body = Some(Body { written: written.id, scope });
            }
        }
    }
}
