//! Functions and methods: their signatures, redeclarations and bodies.

use std::sync::Arc;

use super::attributes::{Extras, Target};
use super::plain_declaration;
use crate::check::expressions::Candidate;
use crate::check::names::{Entity, ScopeId, ScopeKind};
use crate::check::templates::Request;
use crate::check::{Checker, Context};
use crate::hir::{Attribute, AttributeKind, Declaration, ExprId, Function, FunctionId, LocalId, Modifiers, Run};
use crate::intrinsics::Mode;
use crate::source::Symbol;
use crate::syntax::ast::{self, Keywords};
use crate::types::{StructId, Type, TypeId};

/// What a call needs to know about a function, and what is still to be done for it.
#[derive(Clone)]
pub struct FunctionInfo {
    /// Without `this`.
    pub parameters: Arc<[Parameter]>,
    /// The struct of its `this`.
    pub receiver: Option<StructId>,
    pub is_const: bool,
    /// The scope that declares it.
    pub scope: ScopeId,
    /// A body that is not checked yet.
    pub body: Option<Body>,
    /// The declaration that gave its body.
    definition: Option<ast::FunctionId>,
    /// Why an instance is needed; `None` until something calls it.
    pub request: Option<Request>,
    pub is_instance: bool,
    pub type_definition: Option<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub ty: TypeId,
    pub mode: Mode,
    pub default: Option<ExprId>,
}

#[derive(Clone, Copy)]
pub struct Body {
    pub written: ast::FunctionId,
    /// Where its names are looked up.
    pub scope: ScopeId,
}

/// One declaration of a function, resolved.
pub struct Signature {
    declaration: Declaration,
    locals: Vec<Declaration>,
    pub parameters: Arc<[Parameter]>,
    extras: Extras,
}

impl Signature {
    pub fn result(&self) -> TypeId {
        self.declaration.ty
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare_function(&mut self, written: &'a ast::Function, attributes: Run) {
        let declarator = &written.declarator;
        let qualifier = declarator.path.filter(|path| path.segments.len > 1);
        let is_local = self.context.function.is_some();
        let home = if is_local { self.scopes.namespace_around(self.context.scope) } else { self.context.scope };
        let Some(scope) = qualifier.map_or(Some(home), |path| self.resolve_qualifier(path)) else { return };
        let signature = self.signature(written, attributes, scope);
        let set = self.overloads_in(scope, declarator.name, declarator.span);
        let id = match self.find_declared(set, &signature.parameters, written.is_const) {
            Some(id) => {
                self.redeclare(id, signature, written);
                id
            }
            None if qualifier.is_some() => {
                let text = format!(
                    "`{}` declares no `{}` with these parameters",
                    self.text(self.scopes[scope].name),
                    self.text(declarator.name)
                );
                return self.error(declarator.span, text);
            }
            None => {
                let id = self.new_function(signature, written, scope);
                self.functions[id.0 as usize].is_instance = self.scopes[scope].is_instance();
                self.add_overload(set, Candidate::Function(id));
                id
            }
        };
        if written.body.is_some() {
            self.define_function(id, Body { written: written.id, scope }, qualifier.is_some());
        }
    }

    /// Gives a function its body. That of an instance waits for a call, unless it is a specialization's.
    pub(in crate::check) fn define_function(&mut self, id: FunctionId, body: Body, is_specialization: bool) {
        let info = &mut self.functions[id.0 as usize];
        info.is_instance &= !is_specialization;
        if let Some(earlier) = info.definition {
            return self.redefine(id, &self.ast[earlier], &self.ast[body.written]);
        }
        info.body = Some(body);
        if info.is_instance {
            return;
        }
        info.definition = Some(body.written);
        if self.open_structs > 0 {
            self.waiting_methods.push(id);
        } else {
            self.check_body(id);
        }
    }

    /// With 16-bit types on, `half` and `min16float` are one type, but DXC lets each have its own overload.
    fn redefine(&mut self, id: FunctionId, earlier: &ast::Function, later: &ast::Function) {
        let spelling = |parameter: &ast::Parameter| match self.written_type(parameter.ty).base {
            ast::TypeBase::Named(path) => self.last_segment(path).name,
            _ => Symbol::EMPTY,
        };
        let mut pairs =
            earlier.parameters.iter().zip(&later.parameters).zip(&*self.functions[id.0 as usize].parameters);
        let is_narrow = |ty: TypeId| self.program.types.first_scalar(ty).is_some_and(|scalar| scalar.size() == 2);
        if !pairs.any(|((a, b), parameter)| is_narrow(parameter.ty) && spelling(a) != spelling(b)) {
            return self.report_redefinition(later.declarator.name, later.declarator.span, earlier.declarator.span);
        }
        let text =
            "with 16-bit types on, this overload has the parameters of an earlier one, which is used in its place";
        self.diagnostics
            .warning(later.declarator.span, "conversion", text)
            .note(earlier.declarator.span, "the earlier one is here");
    }

    /// Resolves what `written` declares, with names looked up in `scope`.
    pub(in crate::check) fn signature(
        &mut self,
        written: &'a ast::Function,
        attributes: Run,
        scope: ScopeId,
    ) -> Signature {
        let outer = self.enter(scope);
        let mut result = self.resolve_type(written.result);
        result.ty = self.array_type(result.ty, written.declarator.dimensions);
        if !result.ty.is_numeric() && matches!(self.kind_of(result.ty), Type::Array(_, None)) {
            result.ty = self.no_type(written.declarator.span, "an array that a function returns needs a length".into());
        }
        let (declaration, extras) = self.declaration(result, &written.declarator, attributes, Target::FUNCTION);
        let mut locals = std::mem::take(&mut self.spare.locals);
        let mut parameters = std::mem::take(&mut self.spare.parameters);
        for parameter in &written.parameters {
            let (local, parameter) = self.parameter(parameter);
            locals.push(local);
            parameters.push(parameter);
        }
        self.leave(outer);
        let signature = Signature { declaration, locals, parameters: Arc::from(&parameters[..]), extras };
        parameters.clear();
        self.spare.parameters = parameters;
        signature
    }

    fn parameter(&mut self, written: &ast::Parameter) -> (Declaration, Parameter) {
        let (declarator, type_name) = (&written.declarator, self.written_type(written.ty));
        let mut qualified = self.resolve_type(written.ty);
        qualified.ty = self.array_type(qualified.ty, declarator.dimensions);
        if qualified.ty == TypeId::VOID {
            qualified.ty = self.no_type(type_name.span, "a parameter cannot be `void`".into());
        }
        let mut local = self.declaration(qualified, declarator, written.attributes, Target::PARAMETER).0;
        if type_name.keywords.has(Keywords::GROUP_SHARED) {
            local.modifiers = local.modifiers.with(Modifiers::REFERENCE);
        }
        if let Some(primitive) = type_name.primitive {
            local.attributes.push(Attribute { kind: AttributeKind::Primitive(primitive), span: type_name.span });
        }
        let mode = match (local.modifiers.has(Modifiers::IN), local.modifiers.has(Modifiers::OUT)) {
            _ if local.modifiers.has(Modifiers::REFERENCE) => Mode::Reference,
            (true, true) => Mode::InOut,
            (false, true) => Mode::Out,
            (_, false) => Mode::In,
        };
        if !local.modifiers.has(Modifiers::OUT) {
            local.modifiers = local.modifiers.with(Modifiers::IN);
        }
        let mut default = None;
        if let Some(value) = declarator.initializer {
            if !matches!(mode, Mode::In) {
                self.error(declarator.span, "an `out` parameter cannot have a default");
            }
            let ty = if self.complete(local.ty, declarator.span) { local.ty } else { TypeId::ERROR };
            // A template's default need not suit every instance; where it does not, a call must give the argument.
            default = match self.scopes[self.context.scope].is_instance() {
                true => self.tentatively(|checker| Some(checker.initializer(value, ty))),
                false => Some(self.initializer(value, ty)),
            };
        }
        let ty = local.ty;
        (local, Parameter { ty, mode, default })
    }

    pub(in crate::check) fn new_function(
        &mut self,
        signature: Signature,
        written: &ast::Function,
        scope: ScopeId,
    ) -> FunctionId {
        let Signature { declaration, mut locals, parameters, extras } = signature;
        let owner = if let ScopeKind::Struct(id) = self.scopes[scope].kind { Some(id) } else { None };
        let receiver = owner.filter(|_| !self.written_type(written.result).keywords.has(Keywords::STATIC));
        if let Some(id) = receiver {
            let mut this = plain_declaration(Symbol::THIS, declaration.span, self.records[id.0 as usize].ty);
            this.modifiers = Modifiers::THIS.with(Modifiers::IN).with(if written.is_const {
                Modifiers::CONST
            } else {
                Modifiers::NONE
            });
            locals.insert(0, this);
        }
        let id = FunctionId(self.functions.len() as u32);
        let (parameter_count, locals) = (locals.len() as u32, self.keep_locals(locals));
        self.program.functions.push(Function {
            declaration,
            scope: self.scopes.path(scope),
            parameter_count,
            locals,
            body: None,
            is_member_or_instance: owner.is_some(),
        });
        self.functions.push(FunctionInfo {
            parameters,
            receiver,
            is_const: written.is_const,
            scope,
            body: None,
            definition: None,
            request: None,
            is_instance: false,
            type_definition: extras.type_definition,
        });
        self.note_patch_function(id, extras);
        id
    }

    /// Moves the declarations to the program's form, and keeps the vector's room for the next function.
    fn keep_locals(&mut self, mut locals: Vec<Declaration>) -> Arc<[Declaration]> {
        let kept = locals.split_off(0).into();
        self.spare.locals = locals;
        kept
    }

    /// Merges a further declaration into the function. A definition names the parameters.
    pub(in crate::check) fn redeclare(&mut self, id: FunctionId, signature: Signature, written: &ast::Function) {
        let earlier = &self.program[id].declaration;
        if earlier.ty != signature.result() && earlier.ty != TypeId::ERROR && signature.result() != TypeId::ERROR {
            let text = format!("overloads of `{}` cannot differ in their result alone", self.text(earlier.name));
            self.diagnostics.error(signature.declaration.span, text).note(earlier.span, "the other is declared here");
        }
        let info = &mut self.functions[id.0 as usize];
        for ((known, given), local) in
            Arc::make_mut(&mut info.parameters).iter_mut().zip(&*signature.parameters).zip(&signature.locals)
        {
            known.default = known.default.or(given.default);
            if known.mode != given.mode {
                let earlier = self.program[id].declaration.span;
                let text = "this parameter is passed in another way than in the earlier declaration";
                self.diagnostics.error(local.span, text).note(earlier, "that is here");
            }
        }
        let is_definition = written.body.is_some() && info.definition.is_none();
        let function = &mut self.program.functions[id.0 as usize];
        let merge = |known: &mut Declaration, mut given: Declaration| {
            if is_definition {
                given.ty = known.ty;
                given.modifiers.0 |= known.modifiers.0 & !Modifiers::CONST.0;
                std::mem::swap(known, &mut given);
            }
            known.semantic = known.semantic.or(given.semantic);
            given.attributes.retain(|attribute| !known.has(&attribute.kind));
            known.attributes.append(&mut given.attributes);
        };
        merge(&mut function.declaration, signature.declaration);
        for (known, given) in Arc::make_mut(&mut function.locals)
            .iter_mut()
            .skip(usize::from(info.receiver.is_some()))
            .zip(signature.locals)
        {
            merge(known, given);
        }
        self.note_patch_function(id, signature.extras);
    }

    pub(in crate::check) fn check_body(&mut self, id: FunctionId) {
        let info = &mut self.functions[id.0 as usize];
        let Some(Body { written, scope }) = info.body.take() else { return };
        let ast::Function { body: Some(body), result, .. } = &self.ast[written] else { return };
        let this = info.receiver;
        let outer = self.enter(scope);
        let (block, open_structs) = (self.open_block.take(), std::mem::take(&mut self.open_structs));
        let errors = self.diagnostics.error_count();
        (self.context.function, self.context.this) = (Some(id), this);
        self.context.locals = std::mem::take(&mut self.spare.locals);
        self.context.locals.extend_from_slice(self.program[id].parameters());
        self.context.local_values = std::mem::take(&mut self.spare.local_values);
        self.context.local_values.clear();
        self.context.local_values.resize(self.context.locals.len(), None);
        for index in usize::from(this.is_some())..self.context.locals.len() {
            let Declaration { name, span, ty, .. } = self.context.locals[index];
            let entity = if self.complete(ty, span) { Entity::Local(LocalId(index as u32)) } else { Entity::Error };
            self.declare(name, span, entity);
        }
        let result_type = self.program[id].result();
        if result_type != TypeId::VOID && !self.complete(result_type, self.written_type(*result).span) {
            self.program[id].declaration.ty = TypeId::ERROR;
        }
        let (checked, is_whole) = self.function_body(body);
        (self.open_block, self.open_structs) = (block, open_structs);
        let Context { locals, local_values, .. } = self.leave(outer);
        self.spare.local_values = local_values;
        self.program[id].locals = self.keep_locals(locals);
        self.program[id].body = Some(checked);
        if is_whole && errors == self.diagnostics.error_count() {
            self.check_flow(id, checked);
        }
    }
}
