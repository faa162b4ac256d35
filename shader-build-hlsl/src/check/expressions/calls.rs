//! Calls of functions, methods, intrinsics and overloaded operators.

use super::OverloadsId;
use super::resolution::{Callee, Choice, Site};
use crate::check::Checker;
use crate::check::names::{Entity, ScopeId};
use crate::diagnostics::nearest;
use crate::hir::{Argument, ExprId, ExprKind, FunctionId, Modifiers, Run};
use crate::intrinsics::{self, Mode, Row};
use crate::source::Span;
use crate::syntax::ast::{self, Path, Segment};
use crate::types::{Type, TypeId};

impl Checker<'_> {
    pub(super) fn call(&mut self, callee: ast::ExprId, arguments: Run, span: Span) -> ExprId {
        let value = match self.ast.exprs[callee.0 as usize].kind {
            ast::ExprKind::Name(path) => return self.named_call(path, arguments, span),
            ast::ExprKind::Member(base, path) => return self.method_call(base, path, arguments, span),
            _ => self.expr(callee),
        };
        self.call_value(value, arguments, span)
    }

    /// Checks a call's arguments; `None` if any failed.
    fn site(&mut self, segment: &Segment, receiver: Option<ExprId>, arguments: Run, span: Span) -> Option<Site> {
        let arguments = self.exprs(arguments);
        let template = match segment.arguments {
            Some(_) => Some(self.template_arguments(segment.arguments)?),
            None => None,
        };
        Some(Site {
            name: segment.name,
            name_span: segment.span,
            span,
            receiver,
            template,
            types: self.types_of(&arguments)?,
            arguments,
        })
    }

    fn types_of(&mut self, values: &[ExprId]) -> Option<Vec<TypeId>> {
        let mut types = self.spare.types.pop().unwrap_or_default();
        while types.len() < values.len() {
            let ty = self.type_of(values[types.len()]);
            if ty == TypeId::ERROR {
                return None;
            }
            types.push(ty);
        }
        Some(types)
    }

    fn named_call(&mut self, path: Path, arguments: Run, span: Span) -> ExprId {
        let segment = self.last_segment(path);
        let is_plain = path.segments.len == 1 && !path.global;
        // A function that is not in sight may be in the namespace of an argument's type.
        let entity = match if is_plain && segment.arguments.is_none() {
            self.lookup(segment.name)
        } else {
            Some(self.resolve_path(path, "function"))
        } {
            Some(
                entity @ (Entity::Local(_)
                | Entity::Field(..)
                | Entity::Global(_)
                | Entity::BlockMember(..)
                | Entity::Constant(..)),
            ) => {
                let value = self.entity_as_value(entity, segment.name, segment.span);
                return self.call_value(value, arguments, span);
            }
            Some(entity @ (Entity::Type(_) | Entity::BuiltinTemplate(_) | Entity::Template(_))) => {
                let ty = self.entity_as_type(entity, segment).ty;
                return self.construct(ty, arguments, span);
            }
            other => other,
        };
        let Some(mut site) = self.site(segment, None, arguments, span) else { return self.failed(span) };
        let (mut set, mut rows) = match entity {
            Some(Entity::Intrinsics(rows)) => (None, rows),
            Some(Entity::Functions(set)) => (Some(set), self.overloads[set.0 as usize].intrinsics),
            Some(Entity::Special(special)) => return self.special_call(special, &site),
            Some(other) => return self.entity_as_value(other, segment.name, segment.span),
            None => (None, &[][..]),
        };
        match set {
            Some(_) => site.receiver = self.this(segment.span),
            None => {
                site.drop_qualifiers();
                self.type_large_literals(&mut site);
            }
        }
        // As in C++, a method hides the functions around its struct.
        if is_plain && !set.is_some_and(|set| self.overloads[set.0 as usize].are_methods) {
            set = self.with_associated(set, &site);
        }
        let mut choice = self.choose_callee(&site, set, rows);
        if choice.best.is_none() && is_plain {
            if let (Some(Entity::Special(special)), true) = (self.builtin(segment.name), self.is_2021) {
                return self.special_call(special, &site);
            }
            set = self.with_associated(set, &site);
            rows = if rows.is_empty() { self.intrinsics_named(segment.name) } else { rows };
            choice = self.choose_callee(&site, set, rows);
        }
        if set.is_none() && rows.is_empty() {
            self.report_unknown("function", segment.name, segment.span, None);
            return self.failed(span);
        }
        self.finish_call(site, choice, set, rows)
    }

    /// Adds the functions of the call's name in the namespaces of its arguments' types.
    fn with_associated(&mut self, mut set: Option<OverloadsId>, site: &Site) -> Option<OverloadsId> {
        let mut index = 0;
        while index < site.types.len() {
            let ty = site.types[index];
            index += 1;
            if ty.is_numeric() {
                continue;
            }
            let members = match self.kind_of(self.program.types.innermost(ty)) {
                Type::Struct(id) => self.records[id.0 as usize].scope,
                Type::Enum(id) => self.scopes.of_enums[id.0 as usize],
                _ => continue,
            };
            if let Some(Entity::Functions(found)) = self.lookup_in(self.scopes.namespace_around(members), site.name) {
                set = Some(set.filter(|&set| set != found).map_or(found, |set| self.join_overloads(set, found)));
            }
        }
        set
    }

    fn method_call(&mut self, base: ast::ExprId, path: Path, arguments: Run, span: Span) -> ExprId {
        let segment = self.last_segment(path);
        let receiver = self.expr(base);
        let receiver = self.contents(receiver);
        let ty = self.type_of(receiver);
        let (set, rows) = match self.kind_of(ty) {
            Type::Struct(_) => match self.member_entity(ty, path) {
                Entity::Functions(set) => (Some(set), &[][..]),
                entity => {
                    let value = self.member_as_value(receiver, entity, segment, segment.span);
                    return self.call_value(value, arguments, span);
                }
            },
            Type::BufferPointer(pointee, _) if self.text(segment.name) == "Get" && arguments.len == 0 => {
                return if !self.complete(pointee, span) {
                    self.failed(span)
                } else if self.program.types.traits(pointee).opaque {
                    self.fail(span, format!("`{}` is or holds a resource, which has no address", self.show(pointee)))
                } else {
                    self.add(ExprKind::Contents(receiver), pointee, span)
                };
            }
            Type::Object(object)
                if self.methods_named(segment.name).iter().any(|row| row.is_method_of(Some(object))) =>
            {
                (None, self.methods_named(segment.name))
            }
            _ => {
                self.exprs(arguments);
                return self.no_method(ty, segment);
            }
        };
        let Some(mut site) = self.site(segment, Some(receiver), arguments, span) else { return self.failed(span) };
        if set.is_none() {
            site.drop_qualifiers();
        }
        if let [Row { natural_literals: Some(scalar), .. }, ..] = *rows {
            self.type_natural_literals(&mut site, TypeId::scalar(scalar));
        }
        let choice = self.choose_callee(&site, set, rows);
        self.finish_call(site, choice, set, rows)
    }

    fn no_method(&mut self, ty: TypeId, segment: &Segment) -> ExprId {
        if ty != TypeId::ERROR {
            let (name, object) = (self.interner.text(segment.name), self.program.types.object(ty));
            let all = intrinsics::Scope::Method.tables().iter().copied().flatten();
            let own = all.filter(|row| object.is_some() && row.is_method_of(object)).map(|row| row.name);
            let help = match self.kind_of(ty) {
                Type::HeapElement => Some("assign it to a variable of a resource type first".into()),
                Type::Array(..) => Some("choose an element first, with `[index]`".into()),
                Type::Numeric(..) if !intrinsics::Scope::Global.find(name).is_empty() => {
                    Some(format!("it is a function: `{name}(value)`"))
                }
                _ => nearest(name, own).map(|nearest| format!("did you mean `{nearest}`?")),
            };
            let error = self.diagnostics.error(
                segment.span,
                format!("`{}` has no method `{name}`", self.program.types.display(ty, self.interner)),
            );
            if let Some(help) = help {
                error.help(help);
            }
        }
        self.failed(segment.span)
    }

    /// `value(arguments)`, which needs an `operator()`.
    fn call_value(&mut self, value: ExprId, arguments: Run, span: Span) -> ExprId {
        let mut operands = self.exprs(arguments);
        operands.insert(0, value);
        match self.overloaded_operator("()", &operands, span) {
            Some(call) => call,
            None if self.type_of(value) == TypeId::ERROR => self.failed(span),
            None => self.fail(
                self.node(value).span,
                format!("this is a `{}`, which cannot be called", self.show(self.type_of(value))),
            ),
        }
    }

    /// The call of the program's own `operator`, if it has one for these operands.
    pub(super) fn overloaded_operator(&mut self, operator: &str, operands: &[ExprId], span: Span) -> Option<ExprId> {
        // Every assignment of a struct comes here, so that name is not built.
        let name = match operator {
            "=" => self.interner.find("operator=")?,
            _ => self.interner.find(&["operator", operator].concat())?,
        };
        let receiver = self.contents(operands[0]);
        let member = match self.kind_of(self.type_of(receiver)) {
            Type::Struct(id) => self.lookup_in(self.records[id.0 as usize].scope, name),
            _ => None,
        };
        let first = usize::from(member.is_some());
        let (receiver, arguments) = (member.map(|_| receiver), operands[first..].to_vec());
        let Some(types) = self.types_of(&arguments) else { return Some(self.failed(span)) };
        let site = Site { name, name_span: span, span, receiver, template: None, types, arguments };
        let set = match member {
            Some(Entity::Functions(set)) => set,
            _ => {
                let outer = self.lookup_in(ScopeId::GLOBAL, name);
                self.with_associated(if let Some(Entity::Functions(set)) = outer { Some(set) } else { None }, &site)?
            }
        };
        let choice = self.choose_callee(&site, Some(set), &[]);
        // A struct can still be copied when its `operator=` takes something else.
        (choice.best.is_some() || member.is_some() && operator != "=")
            .then(|| self.finish_call(site, choice, Some(set), &[]))
    }

    fn finish_call(&mut self, site: Site, choice: Choice, set: Option<OverloadsId>, rows: &'static [Row]) -> ExprId {
        let call = match (choice.best, choice.rival) {
            (Some((_, Callee::Intrinsic(row, signature))), _) => self.intrinsic_call(&site, row, &signature),
            (Some((_, Callee::Function(id))), None) => self.function_call(&site, id),
            (Some((_, Callee::Function(id))), Some(rival)) => {
                let is_damaged =
                    |id: FunctionId| self.functions[id.0 as usize].parameters.iter().any(|it| it.ty == TypeId::ERROR);
                if !is_damaged(id) && !is_damaged(rival) {
                    self.report_ambiguity(&site, [id, rival]);
                }
                self.failed(site.span)
            }
            (None, _) => {
                self.report_no_match(&site, set, rows);
                self.failed(site.span)
            }
        };
        let Site { arguments, mut types, .. } = site;
        types.clear();
        self.spare.types.push(types);
        self.recycle(arguments);
        call
    }

    fn intrinsic_call(&mut self, site: &Site, row: &'static Row, signature: &intrinsics::Signature) -> ExprId {
        let start = self.program.arguments.len() as u32;
        if let Some(receiver) =
            site.receiver.filter(|&receiver| self.program.types.object(self.type_of(receiver)).is_some())
        {
            self.program.arguments.push(Argument::In(receiver));
        }
        let mut index = 0;
        while index < site.arguments.len() {
            let (mode, ty) = signature.parameters[index];
            let argument = self.argument(site.arguments[index], mode, ty);
            self.program.arguments.push(argument);
            index += 1;
        }
        let arguments = Run { start, len: self.program.arguments.len() as u32 - start };
        self.add(ExprKind::Intrinsic(row, arguments), signature.result, site.span)
    }

    fn function_call(&mut self, site: &Site, id: FunctionId) -> ExprId {
        let result = self.program[id].result();
        if result != TypeId::VOID && !self.complete(result, site.span) {
            return self.failed(site.span);
        }
        self.note_call(id, site.name_span);
        let (start, mut effects) = (self.program.arguments.len(), None);
        if let Some(owner) = self.functions[id.0 as usize].receiver {
            let Some(this) =
                site.receiver.and_then(|receiver| self.as_base(receiver, self.records[owner.0 as usize].ty))
            else {
                return self.fail(
                    site.name_span,
                    format!("`{}` is a method that is not static, so it needs an object", self.text(site.name)),
                );
            };
            self.program.arguments.push(Argument::Reference(this));
        }
        for index in 0..self.functions[id.0 as usize].parameters.len() {
            let parameter = self.functions[id.0 as usize].parameters[index];
            let Some(value) = site.arguments.get(index).copied().or(parameter.default) else { continue };
            let modifiers = self.program[id].locals[self.program.arguments.len() - start].modifiers;
            let value = if let Mode::In = parameter.mode { value } else { self.split_place(value, &mut effects) };
            let mut argument = self.argument(value, parameter.mode, parameter.ty);
            self.mark_coherent(argument.expr(), modifiers);
            if modifiers.has(Modifiers::LITERAL) && parameter.ty != TypeId::STRING {
                let constant = self.constant_scalar(argument.expr(), "the argument of a `vk::ext_literal` parameter");
                argument =
                    Argument::In(self.add(ExprKind::Constant(constant.map_or(0, |it| it.1)), parameter.ty, site.span));
            }
            self.program.arguments.push(argument);
        }
        let arguments = Run { start: start as u32, len: (self.program.arguments.len() - start) as u32 };
        if let Some((number, opcode)) = self.functions[id.0 as usize].type_definition {
            return self.define_spirv_type(id, number, opcode, arguments, site.span);
        }
        let call = self.add(ExprKind::Call(id, arguments), result, site.span);
        self.after(effects, call)
    }

    fn argument(&mut self, value: ExprId, mode: Mode, ty: TypeId) -> Argument {
        let span = self.node(value).span;
        match mode {
            Mode::In => Argument::In(self.convert(value, ty)),
            Mode::Reference => {
                if !self.is_place(value) {
                    self.error(span, "this argument is passed by reference, so it must be a variable or a part of one");
                } else if let ExprKind::Field(holder, index) = self.node(value).kind
                    && self
                        .program
                        .types
                        .fields(self.type_of(holder))
                        .get(index as usize)
                        .is_some_and(|it| it.bits.is_some())
                {
                    self.error(span, "this argument is passed by reference, so it cannot be a bit-field");
                }
                Argument::Reference(value)
            }
            // A resource that the host binds may be passed as `inout`; the callee writes through it, not to it.
            _ if self.program.types.traits(ty).opaque && self.assignability(value).is_err() => {
                Argument::In(self.convert(value, ty))
            }
            _ => {
                // A cast between structs of the same scalars only names the conversion that the call makes anyway.
                let value = match self.node(value).kind {
                    ExprKind::Convert(inner) if !ty.is_numeric() && self.has_same_leaves(self.type_of(inner), ty) => {
                        inner
                    }
                    _ => value,
                };
                let mark = self.diagnostics.mark();
                if !self.require_assignable(value) {
                    self.diagnostics.note_since(
                        mark,
                        Span::default(),
                        "the parameter is `out` or `inout`, so the call writes to it",
                    );
                }
                let place = self.as_base(value, ty).unwrap_or(value);
                if mode == Mode::Out { Argument::Out(place, ty) } else { Argument::InOut(place, ty) }
            }
        }
    }
}
