//! Instructions, types, variables and decorations that the source spells as SPIR-V numbers.

mod grammar;
mod types;

use spirv::{BuiltIn, Op, StorageClass};

use super::{Held, Lowerer};
use crate::hir::{Argument, AttributeKind, Declaration, Function, FunctionId, Modifiers};
use crate::ir::{Decoration, Need, Terminator, Ty, Value, flag};
use crate::source::{Span, Symbol};
use crate::types::TypeId;
use grammar::Form;

/// The opcode and the instruction set of a `vk::ext_instruction`.
pub fn instruction_of(function: &Function) -> Option<(u32, Option<Symbol>)> {
    function.declaration.find(|kind| match *kind {
        AttributeKind::Instruction { opcode, set } => Some((opcode, set)),
        _ => None,
    })
}

impl Lowerer<'_> {
    pub(super) fn require_inline_features(&mut self, declaration: &Declaration) {
        for attribute in &declaration.attributes {
            let need = match attribute.kind {
                AttributeKind::Capability(number) => Need::RawCapability(number),
                AttributeKind::Extension(name) => Need::Extension(self.builder.module.add_text(self.names.text(name))),
                _ => continue,
            };
            self.builder.module.needs.push((need, attribute.span));
        }
    }

    pub(super) fn inline_instruction(&mut self, id: FunctionId, arguments: &[Argument]) -> Held {
        let function = &self.program[id];
        let Some((opcode, set)) = instruction_of(function) else { return Held::Unset };
        self.require_inline_features(&function.declaration);
        let (set, has_result) = (set.map(|set| self.names.text(set)), function.result() != TypeId::VOID);
        let op = match checked_op(opcode, set, has_result, arguments.len()) {
            Ok(op) => op,
            Err(fault) => {
                self.error(fault);
                return Held::Unset;
            }
        };
        let mut operands = Vec::new();
        if let Some(set) = set {
            let number = self.builder.wide_literal(Ty::UINT, opcode as u64);
            operands.extend([self.builder.text(Op::ExtInstImport, set), number]);
        }
        let mut copies = Vec::new();
        for (&argument, parameter) in arguments.iter().zip(function.parameters()) {
            let ty = self.program[argument.expr()].ty;
            operands.push(if matches!(argument, Argument::In(_)) {
                let held = self.expr(argument.expr());
                self.inline_operand(held, ty, parameter.modifiers.has(Modifiers::LITERAL))
            } else {
                let place = self.place(argument.expr());
                match self.peek(place) {
                    Held::Memory(pointer) | Held::Deferred(pointer) => self.address_of(self.memory[pointer]),
                    Held::Query(variable) => variable,
                    // A variable that lives in values gets storage for the time of the instruction.
                    held => {
                        let stored = self.value_type(ty);
                        let variable = self.builder.variable("", StorageClass::Function, stored);
                        let pointer = self.pointer_to(variable, ty);
                        self.store(pointer, held);
                        copies.push((place, pointer));
                        variable
                    }
                }
            });
        }
        let ty = if has_result || set.is_some() { self.value_type(function.result()) } else { Ty::NONE };
        let result = self.builder.effect(op, ty, &operands);
        if grammar::ends_invocation(op) {
            self.builder.terminate(Terminator::Stop);
            return Held::Unset;
        }
        self.builder.module[result].flags |= flag::INLINE;
        for (place, pointer) in copies {
            let held = self.load(pointer);
            self.write(place, held);
        }
        if has_result { Held::Value(result) } else { Held::Unset }
    }

    fn inline_operand(&mut self, held: Held, ty: TypeId, is_literal: bool) -> Value {
        match (held, self.program.types.object(ty)) {
            (Held::Text(text), _) => return self.builder.text(Op::String, self.names.text(text)),
            (Held::Query(variable), _) => return variable,
            (_, Some(object)) if types::is_handle(object.kind) => {
                return self.handle(held).map_or_else(|| self.builder.uint(0), |handle| handle.value);
            }
            _ if self.program.types.traits(ty).opaque => {
                let name = self.program.types.display(ty, self.names);
                self.error(format!("`{name}` is no value in SPIR-V, so an instruction cannot take it"));
            }
            _ => {}
        }
        let value = self.value_of(held, ty);
        if !is_literal {
            return value;
        }
        if self.builder.as_constant(value).is_none() {
            self.error("a `vk::ext_literal` argument must be a scalar constant");
            return value;
        }
        self.builder.wide_literal(self.builder.ty(value), self.builder.module[value].payload)
    }

    /// The storage of a static that attributes make a built-in or put in a storage class.
    pub(super) fn inline_variable(&mut self, declaration: &Declaration) -> Option<Held> {
        let (class, built_in) = declaration.find(|kind| match *kind {
            AttributeKind::BuiltInInput(number) => Some((Some(StorageClass::Input), Some(number))),
            AttributeKind::BuiltInOutput(number) => Some((Some(StorageClass::Output), Some(number))),
            AttributeKind::StorageClass(number) => Some((StorageClass::from_u32(number), None)),
            _ => None,
        })?;
        let (Some(class), Ok(built_in)) = (class, built_in.map(|it| BuiltIn::from_u32(it).ok_or(())).transpose())
        else {
            self.error("SPIR-V has no storage class or built-in of this number");
            return None;
        };
        if matches!(class, StorageClass::Function | StorageClass::Generic | StorageClass::PhysicalStorageBuffer) {
            self.error(format!("a global variable cannot have the storage class `{class:?}`"));
        }
        if self.program.types.traits(declaration.ty).opaque {
            self.error("a variable with a storage class or a built-in of its own cannot hold a resource");
        }
        let stored = self.value_type(declaration.ty);
        let variable = match built_in {
            Some(built_in) => self.built_in_variable(built_in, class, stored),
            None => self.builder.variable(self.names.text(declaration.name), class, stored),
        };
        self.decorate_inline(variable, declaration);
        self.builder.variable_mut(variable).kept |= self.interface.is_preserved;
        let pointer = self.pointer_to(variable, declaration.ty);
        Some(Held::Memory(self.memory.add(pointer)))
    }

    pub(super) fn decorate_inline(&mut self, variable: Value, declaration: &Declaration) {
        self.require_inline_features(declaration);
        for attribute in &declaration.attributes {
            let (decoration, fault) = match &attribute.kind {
                AttributeKind::Decorate(words) if let Some((&kind, words)) = words.split_first() => (
                    Decoration::Words(kind, words.to_vec()),
                    grammar::variable_decoration_fault(kind, (Form::Literals, words.len()), words.first().copied()),
                ),
                AttributeKind::DecorateId(kind, operands) => {
                    let values: Vec<_> = operands.iter().map(|&operand| self.value(operand)).collect();
                    let fault = match values.iter().all(|&value| self.builder.is_global(value)) {
                        true => grammar::variable_decoration_fault(*kind, (Form::Ids, values.len()), None),
                        false => Some("the operands of a decoration must be constants".into()),
                    };
                    (Decoration::Values(*kind, values), fault)
                }
                AttributeKind::DecorateString(kind, texts) => (
                    Decoration::Strings(
                        *kind,
                        texts.iter().map(|&text| self.builder.module.add_text(self.names.text(text))).collect(),
                    ),
                    grammar::variable_decoration_fault(*kind, (Form::Strings, texts.len()), None),
                ),
                _ => continue,
            };
            self.report_fault(attribute.span, fault);
            self.builder.variable_mut(variable).decorations.push(decoration);
        }
    }

    /// Adds an execution mode whose operands are literals.
    pub fn inline_mode(&mut self, span: Span, mode: u32, operands: &[u32]) {
        self.report_fault(span, grammar::execution_mode_fault(mode, (Form::Literals, operands.len())));
        self.entry().add_mode(mode, operands);
    }

    /// Adds an execution mode whose operands are constants.
    pub fn inline_id_mode(&mut self, mode: u32, operands: Vec<Value>) {
        let fault = match operands.iter().all(|&operand| self.builder.is_global(operand)) {
            true => grammar::execution_mode_fault(mode, (Form::Ids, operands.len())),
            false => Some("the operands of an execution mode must be constants or specialization constants".into()),
        };
        self.report_fault(self.builder.span, fault);
        let (mode, modes) = ((mode, operands), &mut self.entry().id_modes);
        if !modes.contains(&mode) {
            modes.push(mode);
        }
    }

    fn report_fault(&mut self, span: Span, fault: Option<String>) {
        if let Some(fault) = fault {
            self.error_at(span, fault);
        }
    }
}

fn checked_op(opcode: u32, set: Option<&str>, has_result: bool, operands: usize) -> Result<Op, String> {
    let (op, fault) = match (set, Op::from_u32(opcode)) {
        (Some("GLSL.std.450"), _) => (Op::ExtInst, grammar::glsl_fault(opcode, has_result, operands)),
        (Some(set), _) if set.starts_with("NonSemantic.") || set.starts_with("SPV_") => (Op::ExtInst, None),
        (Some(set), _) => {
            return Err(format!("Vulkan has no instruction set `{set}`; the usual one is `GLSL.std.450`"));
        }
        (None, Some(op)) if grammar::is_free_for_inline(op) => {
            (op, grammar::instruction_fault(op, has_result, operands))
        }
        (None, _) => return Err(format!("the opcode {opcode} cannot be used in `vk::ext_instruction`")),
    };
    fault.map_or(Ok(op), Err)
}
