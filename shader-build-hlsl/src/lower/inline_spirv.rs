//! Instructions, types, variables and decorations that the source spells as SPIR-V numbers.

use spirv::{BuiltIn, Op, StorageClass};

use super::{Held, Lowerer};
use crate::hir::{Argument, AttributeKind, Declaration, Function, FunctionId, Modifiers};
use crate::ir::{Decoration, InlineOperand, Need, Ty, TypeDef, Value, flag};
use crate::source::Symbol;
use crate::types::{SpirvOperand, SpirvType, TypeId, fold};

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
        let set = set.map(|set| self.names.text(set)).filter(|set| !set.is_empty());
        let mut operands = Vec::new();
        let Some(op) = set.map_or(Op::from_u32(opcode), |_| Some(Op::ExtInst)).filter(|&op| is_free_for_inline(op))
        else {
            self.error(format!("the opcode {opcode} cannot be used in `vk::ext_instruction`"));
            return Held::Unset;
        };
        if let Some(set) = set {
            operands.extend([self.builder.text(Op::ExtInstImport, set), Value::literal(opcode)]);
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
        let ty = if function.result() == TypeId::VOID && set.is_none() {
            Ty::NONE
        } else {
            self.value_type(function.result())
        };
        let result = self.builder.effect(op, ty, &operands);
        self.builder.module[result].flags |= flag::INLINE;
        for (place, pointer) in copies {
            let held = self.load(pointer);
            self.write(place, held);
        }
        if function.result() == TypeId::VOID { Held::Unset } else { Held::Value(result) }
    }

    fn inline_operand(&mut self, held: Held, ty: TypeId, is_literal: bool) -> Value {
        if self.program.types.object(ty).is_some() {
            return self.handle(held).map_or_else(|| self.builder.uint(0), |handle| handle.value);
        }
        if let Held::Text(text) = held {
            return self.builder.text(Op::String, self.names.text(text));
        }
        let value = self.value_of(held, ty);
        if !is_literal {
            return value;
        }
        if self.builder.as_constant(value).is_none() {
            self.error("a `vk::ext_literal` argument must be a scalar constant");
        }
        self.builder.wide_literal(self.builder.ty(value), self.builder.module[value].payload)
    }

    pub(super) fn inline_type(&mut self, definition: &SpirvType) -> Ty {
        let literals: Vec<_> = definition
            .operands
            .iter()
            .filter_map(|operand| match *operand {
                SpirvOperand::Literal(_, value) => Some(value),
                _ => None,
            })
            .collect();
        let operands = definition.operands.iter().map(|operand| match *operand {
            SpirvOperand::Type(ty) => InlineOperand::Type(self.value_type(ty)),
            SpirvOperand::Constant(scalar, value) => {
                InlineOperand::Value(self.builder.constant(Ty::vector(scalar, 1), value))
            }
            SpirvOperand::Literal(scalar, value) => {
                InlineOperand::Value(self.builder.wide_literal(Ty::vector(scalar, 1), fold::to_bits(scalar, value)))
            }
        });
        let operands: Vec<_> = operands.collect();
        // A pointer must have the same id as those that our own access chains give.
        let types = &mut self.builder.module.types;
        match (Op::from_u32(definition.opcode), &operands[..], &literals[..]) {
            (Some(Op::TypePointer), &[_, InlineOperand::Type(pointee)], &[class])
                if let Some(class) = StorageClass::from_u32(class as u32) =>
            {
                types.pointer(class, pointee)
            }
            _ => {
                let same = |known: &(u32, Vec<InlineOperand>)| known.0 == definition.opcode && known.1 == operands;
                let index = self.builder.module.types.inline.iter().position(same);
                let types = &mut self.builder.module.types;
                let index = index.unwrap_or_else(|| {
                    types.inline.push((definition.opcode, operands));
                    types.inline.len() - 1
                });
                types.intern(TypeDef::Inline(index as u32))
            }
        }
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
            let decoration = match &attribute.kind {
                AttributeKind::Decorate(words) if !words.is_empty() => Decoration::Words(words[0], words[1..].to_vec()),
                AttributeKind::DecorateId(kind, operands) => {
                    let values: Vec<_> = operands.iter().map(|&operand| self.value(operand)).collect();
                    if !values.iter().all(|&value| self.builder.is_global(value)) {
                        self.error_at(attribute.span, "the operands of a decoration must be constants");
                    }
                    Decoration::Values(*kind, values)
                }
                AttributeKind::DecorateString(kind, texts) => Decoration::Strings(
                    *kind,
                    texts.iter().map(|&text| self.builder.module.add_text(self.names.text(text))).collect(),
                ),
                _ => continue,
            };
            self.builder.variable_mut(variable).decorations.push(decoration);
        }
    }
}

/// Declarations and control flow belong to the compiler.
fn is_free_for_inline(op: Op) -> bool {
    let code = op as u32;
    op == Op::Undef
        || op == Op::ExtInst
        || code > Op::Variable as u32
            && op != crate::ir::pseudo::LITERAL
            && !(Op::Phi as u32..=Op::Unreachable as u32).contains(&code)
}
