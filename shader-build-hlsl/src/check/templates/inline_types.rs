//! The types of inline SPIR-V. Lowering checks their operands, since only there is each of them known.

use super::Generic;
use crate::check::Checker;
use crate::check::names::BuiltinTemplate;
use crate::hir::{Argument, Declaration, ExprId, ExprKind, FunctionId, Modifiers, Run};
use crate::intrinsics::TemplateArgument::{self, Type as Ty, Value};
use crate::source::Span;
use crate::types::{Scalar, SpirvOperand, SpirvType, Type, TypeId};

impl Checker<'_> {
    pub(super) fn spirv_operand(&self, ty: TypeId) -> SpirvOperand {
        let Some(instance) = self.instance_of(ty) else { return SpirvOperand::Type(ty) };
        match (instance.of, instance.arguments.as_slice()) {
            (Generic::Builtin(BuiltinTemplate::IntegralConstant), &[Ty(ty), Value(value)]) => {
                SpirvOperand::Constant(self.program.types.first_scalar(ty).unwrap_or(Scalar::U32), value)
            }
            (Generic::Builtin(BuiltinTemplate::Literal), &[Ty(constant)]) => match self.spirv_operand(constant) {
                SpirvOperand::Constant(scalar, value) => SpirvOperand::Literal(scalar, value),
                other => other,
            },
            _ => SpirvOperand::Type(ty),
        }
    }

    pub(super) fn spirv_type(
        &mut self,
        numbers: [u64; 3],
        arguments: &[TemplateArgument],
    ) -> Result<TypeId, &'static str> {
        let mut operands = Vec::new();
        for argument in arguments {
            let &Ty(ty) = argument else {
                return Err("its operands as types; wrap a number in `vk::integral_constant`");
            };
            operands.push(self.spirv_operand(ty));
        }
        let [Ok(opcode), Ok(size), Ok(alignment)] = numbers.map(u32::try_from) else {
            return Err("numbers that fit 32 bits");
        };
        if alignment != 0 && !alignment.is_power_of_two() {
            return Err("an alignment that is a power of two");
        }
        Ok(self.program.types.intern_spirv(SpirvType { opcode, size, alignment, operands }))
    }

    /// `vk::ext_type<number>`. It is `OpNop` until the call of its `vk::ext_type_def` function describes it.
    pub(in crate::check) fn declared_spirv_type(&mut self, number: u32) -> TypeId {
        if let Some(&(_, ty)) = self.declared_spirv_types.iter().find(|(known, _)| *known == number) {
            return ty;
        }
        let operands = vec![SpirvOperand::Literal(Scalar::U32, number as u64)];
        let ty = self.program.types.intern_spirv(SpirvType { opcode: 0, size: 0, alignment: 0, operands });
        self.declared_spirv_types.push((number, ty));
        ty
    }

    /// The call of a `vk::ext_type_def` function says what `vk::ext_type<number>` is, and does nothing else.
    pub(in crate::check) fn define_spirv_type(
        &mut self,
        function: FunctionId,
        number: u32,
        opcode: u32,
        arguments: Run,
        span: Span,
    ) -> ExprId {
        let operand = |(argument, parameter): (&Argument, &Declaration)| {
            let node = self.node(argument.expr());
            match (node.kind, self.program.types.arithmetic(node.ty)) {
                (ExprKind::Constant(value), Some((scalar, _))) if parameter.modifiers.has(Modifiers::LITERAL) => {
                    SpirvOperand::Literal(scalar, value)
                }
                (ExprKind::Constant(value), Some((scalar, _))) => SpirvOperand::Constant(scalar, value),
                _ => SpirvOperand::Type(node.ty),
            }
        };
        let operands: Vec<_> = arguments
            .of(&self.program.arguments)
            .iter()
            .zip(self.program[function].parameters())
            .map(operand)
            .collect();
        let ty = self.declared_spirv_type(number);
        if self.is_made_of(&operands, ty) {
            return self.fail(span, format!("`vk::ext_type<{number}>` cannot be made of itself"));
        }
        if let Type::Spirv(id) = self.kind_of(ty) {
            let definition = &mut self.program.types.spirv_types[id.0 as usize];
            if definition.opcode != 0 && (definition.opcode, &definition.operands) != (opcode, &operands) {
                return self.fail(span, format!("`vk::ext_type<{number}>` is already defined as another type"));
            }
            (definition.opcode, definition.operands) = (opcode, operands);
        }
        let nothing = self.add(ExprKind::Constant(0), TypeId::INT, span);
        self.add(ExprKind::Convert(nothing), TypeId::VOID, span)
    }

    /// Whether `wanted` is among the operands, at any depth.
    fn is_made_of(&self, operands: &[SpirvOperand], wanted: TypeId) -> bool {
        let as_type = |operand: &SpirvOperand| if let SpirvOperand::Type(ty) = *operand { Some(ty) } else { None };
        let (types, mut pending) = (&self.program.types, operands.iter().filter_map(as_type).collect::<Vec<_>>());
        let mut seen = crate::hash::HashMap::default();
        while let Some(ty) = pending.pop() {
            match types.get(ty) {
                _ if ty == wanted => return true,
                _ if seen.insert(ty, ty).is_some() => {}
                Type::Array(element, _) => pending.push(element),
                Type::Spirv(id) => pending.extend(types.spirv_types[id.0 as usize].operands.iter().filter_map(as_type)),
                _ => pending.extend(types.fields(ty).iter().map(|field| field.declaration.ty)),
            }
        }
        false
    }
}
