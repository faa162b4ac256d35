//! `vk::SpirvType` and its kin: their operands are checked, and each type is declared once.

use spirv::{Capability, Dim, FPEncoding, ImageFormat, Op, StorageClass};

use crate::ir::{ImageType, InlineOperand, Need, Ty, TypeDef};
use crate::lower::Lowerer;
use crate::types::{ObjectKind, Scalar, SpirvOperand, SpirvType, Type, TypeId, fold};

/// An operand whose type, if it is one, has been lowered.
#[derive(Clone, Copy)]
enum Operand {
    Type(Ty),
    Constant(Scalar, u64),
    Literal(u32),
}

impl Lowerer<'_> {
    pub(in crate::lower) fn inline_type(&mut self, definition: &SpirvType) -> Ty {
        self.checked_inline_type(definition).unwrap_or_else(|fault| {
            self.error(fault);
            Ty::UINT
        })
    }

    /// Whether the type has no values, so that instructions work on its variable in place.
    pub(in crate::lower) fn is_inline_object(&self, ty: TypeId) -> bool {
        let Type::Spirv(id) = self.program.types.get(ty) else { return false };
        let op = Op::from_u32(self.program.types.spirv_types[id.0 as usize].opcode);
        matches!(op, Some(Op::TypeRayQueryKHR | Op::TypeHitObjectEXT | Op::TypeHitObjectNV))
    }

    fn checked_inline_type(&mut self, definition: &SpirvType) -> Result<Ty, String> {
        let opcode = definition.opcode;
        let mut operands = Vec::new();
        for &operand in &definition.operands {
            operands.push(self.type_operand(operand)?);
        }
        match Op::from_u32(opcode) {
            Some(Op::Nop) => return Err("this type has no opcode; a `vk::ext_type_def` function must be called".into()),
            Some(op) if op.is_type() => match self.known_type(op, &operands) {
                Ok(Some(own)) => return Ok(own),
                Ok(None) => {}
                Err(rule) => return Err(format!("this type is an `Op{op:?}`, which {rule}")),
            },
            Some(op) => return Err(format!("the opcode {opcode} is `Op{op:?}`, which declares no type")),
            None if opcode > u16::MAX as u32 => return Err(format!("{opcode} is too large for an opcode")),
            None => {}
        }
        let operands = operands.into_iter().map(|operand| match operand {
            Operand::Type(ty) => InlineOperand::Type(ty),
            Operand::Constant(scalar, value) => {
                InlineOperand::Value(self.builder.constant(Ty::vector(scalar, 1), value))
            }
            Operand::Literal(word) => InlineOperand::Value(self.builder.wide_literal(Ty::UINT, word as u64)),
        });
        let (declared, types) = ((opcode, operands.collect()), &mut self.builder.module.types);
        let index = types.inline.iter().position(|known| *known == declared).unwrap_or_else(|| {
            types.inline.push(declared);
            types.inline.len() - 1
        });
        Ok(types.intern(TypeDef::Inline(index as u32)))
    }

    fn type_operand(&mut self, operand: SpirvOperand) -> Result<Operand, String> {
        let types = &self.program.types;
        Ok(match operand {
            SpirvOperand::Constant(scalar, value) => Operand::Constant(scalar, value),
            SpirvOperand::Literal(scalar, value) => Operand::Literal(
                u32::try_from(fold::to_bits(scalar, value)).map_err(|_| "a literal in a type must fit 32 bits")?,
            ),
            SpirvOperand::Type(ty) => Operand::Type(match types.get(ty) {
                Type::Object(object) if is_handle(object.kind) => self.handle_type(None, object),
                _ if ty == TypeId::VOID || types.traits(ty).opaque => {
                    return Err(format!("`{}` cannot be an operand of a type", types.display(ty, self.names)));
                }
                _ => self.value_type(ty),
            }),
        })
    }

    /// Checks the operands. SPIR-V forbids declaring a type twice, so one that the compiler has too is returned.
    fn known_type(&mut self, op: Op, operands: &[Operand]) -> Result<Option<Ty>, &'static str> {
        use Operand::{Constant, Literal, Type};
        let own = match (op, operands) {
            (Op::TypeBool, []) => return Ok(Some(Ty::BOOL)),
            (Op::TypeInt, [Literal(8), Literal(0 | 1)]) => {
                self.builder.module.needs.push((Need::Capability(Capability::Int8), self.builder.span));
                return Ok(None);
            }
            (Op::TypeInt, &[Literal(bits @ (16 | 32 | 64)), Literal(signed @ (0 | 1))]) => {
                return Ok(Some(Ty::vector(Scalar::integer(bits / 8, signed == 1), 1)));
            }
            (Op::TypeFloat, &[Literal(bits @ (16 | 32 | 64))]) => {
                return Ok(Some(Ty::vector([Scalar::F16, Scalar::F32, Scalar::F64][bits as usize / 32], 1)));
            }
            (Op::TypeFloat, &[Literal(8 | 16), Literal(encoding)]) if FPEncoding::from_u32(encoding).is_some() => None,
            (Op::TypeVector, &[Type(part), Literal(length @ 2..=4)]) if part.is_scalar() => {
                return Ok(Some(part.with_length(length)));
            }
            (Op::TypeVector, &[Type(part), Literal(2..=4)]) if self.is_inline(part, &[Op::TypeInt, Op::TypeFloat]) => {
                None
            }
            (Op::TypeMatrix, &[Type(column), Literal(columns @ 2..=4)])
                if column.is_flat() && column.length() > 1 && column.scalar().is_float() =>
            {
                return Ok(Some(Ty::matrix(column.scalar(), columns, column.length())));
            }
            (Op::TypeImage, &[Type(texel), ref rest @ ..]) if let Some(image) = image_type(texel, rest) => image,
            (Op::TypeSampler, []) => Some(TypeDef::Sampler),
            (Op::TypeSampledImage, &[Type(image)])
                if matches!(self.builder.module.types.get(image), Some(TypeDef::Image(_)))
                    || self.is_inline(image, &[Op::TypeImage]) =>
            {
                Some(TypeDef::SampledImage(image))
            }
            (Op::TypeArray, &[Type(element), Constant(scalar, length @ 1..=0x7fff_ffff)]) if scalar.is_integer() => {
                Some(TypeDef::Array { element, length: Some(length as u32), stride: 0 })
            }
            (Op::TypeRuntimeArray, &[Type(element)]) => Some(TypeDef::Array { element, length: None, stride: 0 }),
            (Op::TypeStruct, _) if operands.iter().all(|operand| matches!(operand, Type(_))) => None,
            (Op::TypePointer, &[Literal(class), Type(pointee)]) if let Some(class) = StorageClass::from_u32(class) => {
                Some(TypeDef::Pointer(class, pointee))
            }
            (Op::TypeUntypedPointerKHR, &[Literal(class)]) if StorageClass::from_u32(class).is_some() => None,
            (Op::TypeCooperativeMatrixKHR, [Type(_), Constant(..), Constant(..), Constant(..), Constant(..)])
            | (Op::TypeCooperativeMatrixNV, [Type(_), Constant(..), Constant(..), Constant(..)])
            | (Op::TypeVectorIdEXT, [Type(_), Constant(..)])
            | (Op::TypeHitObjectEXT | Op::TypeHitObjectNV, []) => None,
            (Op::TypeAccelerationStructureKHR, []) => Some(TypeDef::AccelerationStructure),
            (Op::TypeRayQueryKHR, []) => Some(TypeDef::RayQuery),
            _ => return broken_rule(op).map_or(Ok(None), Err),
        };
        Ok(own.map(|definition| self.builder.module.types.intern(definition)))
    }

    fn is_inline(&self, ty: Ty, ops: &[Op]) -> bool {
        let types = &self.builder.module.types;
        let Some(TypeDef::Inline(index)) = types.get(ty) else { return false };
        ops.iter().any(|&op| op as u32 == types.inline[index as usize].0)
    }
}

/// Whether SPIR-V has one opaque type for the object.
pub(super) fn is_handle(kind: ObjectKind) -> bool {
    use ObjectKind::*;
    matches!(kind, Image(_) | Sampler | ComparisonSampler | AccelerationStructure)
}

/// `None` if the operands are wrong, and `Some(None)` for an image that the compiler never declares itself.
fn image_type(texel: Ty, rest: &[Operand]) -> Option<Option<TypeDef>> {
    use Operand::Literal;
    let &[
        Literal(dim),
        Literal(depth @ 0..=2),
        Literal(arrayed @ 0..=1),
        Literal(multisampled @ 0..=1),
        Literal(sampled @ 1..=2),
        Literal(format),
    ] = rest
    else {
        return None;
    };
    let is_texel = |scalar| matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32 | Scalar::I64 | Scalar::U64);
    let image = ImageType {
        texel: (texel.is_scalar() && is_texel(texel.scalar())).then(|| texel.scalar())?,
        dim: Dim::from_u32(dim)?,
        depth: false,
        arrayed: arrayed == 1,
        multisampled: multisampled == 1,
        storage: sampled == 2,
        format: ImageFormat::from_u32(format)?,
    };
    Some((depth == 2).then_some(TypeDef::Image(image)))
}

/// What a type takes, for operands that did not fit. `None` where the compiler knows no rule.
fn broken_rule(op: Op) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        TypeBool
        | TypeSampler
        | TypeAccelerationStructureKHR
        | TypeRayQueryKHR
        | TypeHitObjectEXT
        | TypeHitObjectNV => "takes no operands",
        TypeInt => "takes two `vk::Literal`s: a width of 8, 16, 32 or 64, and a signedness of 0 or 1",
        TypeFloat => "takes a `vk::Literal` width of 16, 32 or 64, or one of 8 or 16 and an encoding",
        TypeVector => "takes a scalar type and a `vk::Literal` length from 2 to 4",
        TypeMatrix => "takes a vector of floats and a `vk::Literal` count from 2 to 4",
        TypeImage => {
            "takes a texel's scalar type and six `vk::Literal`s: Dim, Depth, Arrayed, MS, Sampled and a format"
        }
        TypeSampledImage => "takes an image type",
        TypeArray => "takes a type and a `vk::integral_constant` length above 0",
        TypeRuntimeArray => "takes one type",
        TypeStruct => "takes only types",
        TypePointer => "takes a `vk::Literal` storage class and a type",
        TypeUntypedPointerKHR => "takes a `vk::Literal` storage class",
        TypeCooperativeMatrixKHR => "takes a type and four `vk::integral_constant`s",
        TypeCooperativeMatrixNV => "takes a type and three `vk::integral_constant`s",
        TypeVectorIdEXT => "takes a type and a `vk::integral_constant` length",
        TypeVoid | TypeFunction | TypeForwardPointer | TypeStructContinuedINTEL => "has no values",
        TypeOpaque | TypeEvent | TypeDeviceEvent | TypeReserveId | TypeQueue | TypePipe | TypePipeStorage
        | TypeNamedBarrier => "Vulkan does not have",
        _ => return None,
    })
}
