//! Instances of the built-in templates.

use super::arguments::Operand;
use super::{Generic, Instance};
use crate::check::Checker;
use crate::check::names::{BuiltinTemplate, COLUMN_MAJOR, Entity, Qualified, ScopeId};
use crate::hir::Modifiers;
use crate::intrinsics::TemplateArgument::{self, Type as Ty, Value};
use crate::source::{Span, Symbol};
use crate::syntax::ast::Segment;
use crate::types::{Dimension, Image, ObjectKind, Scalar, Shape, SpirvOperand, Type, TypeId};

/// The modifiers of an element that belong to the declaration of what holds it.
const PASSED_UP: u32 = Modifiers::ROW_MAJOR.0 | COLUMN_MAJOR.0 | Modifiers::UNORM.0 | Modifiers::SNORM.0;

impl Checker<'_> {
    /// `None` has been reported.
    pub(super) fn builtin_instance(&mut self, template: BuiltinTemplate, segment: &Segment) -> Option<Qualified> {
        let (mut arguments, mut modifiers) = (Vec::new(), Modifiers::NONE);
        for &written in segment.arguments.unwrap_or_default().of(&self.ast.template_arguments) {
            let operand = self.operand(written);
            if let Operand::Type(element) = operand {
                modifiers.0 |= element.modifiers.0 & PASSED_UP;
            }
            arguments.push(self.template_argument(operand)?);
        }
        let ty = match self.builtin_type(template, &arguments, segment) {
            Ok(ty) => ty,
            Err(wanted) => self.no_type(segment.span, format!("`{}` takes {wanted}", self.text(segment.name))),
        };
        (ty != TypeId::ERROR && (ty.is_numeric() || self.is_within_limits(ty, segment.span)))
            .then_some(Qualified { ty, modifiers })
    }

    /// The error says what the template takes.
    fn builtin_type(
        &mut self,
        template: BuiltinTemplate,
        arguments: &[TemplateArgument],
        segment: &Segment,
    ) -> Result<TypeId, &'static str> {
        let scalar_of = |ty: TypeId| {
            self.program.types.arithmetic(ty).filter(|parts| parts.1 == Shape::Scalar).map(|parts| parts.0)
        };
        let scalar = match arguments.first() {
            None => Some(Scalar::F32),
            Some(&Ty(ty)) => scalar_of(ty),
            Some(_) => None,
        };
        let length = |index: usize| match arguments.get(index) {
            None => Some(4),
            Some(&Value(length @ 1..=4)) => Some(length as u8),
            _ => None,
        };
        match (template, arguments) {
            (BuiltinTemplate::Vector, _) => match (scalar, length(1), arguments.len()) {
                (Some(scalar), Some(length), ..=2) => Ok(TypeId::vector(scalar, length)),
                _ => Err("a scalar type and a length from 1 to 4"),
            },
            (BuiltinTemplate::Matrix, _) => match (scalar, length(1), length(2), arguments.len()) {
                (Some(scalar), Some(rows), Some(columns), ..=3) => {
                    Ok(TypeId::numeric(scalar, Shape::Matrix(rows, columns)))
                }
                _ => Err("a scalar type, and numbers of rows and columns from 1 to 4"),
            },
            (BuiltinTemplate::Object(kind), _) => self.object_instance(kind, arguments, segment.span),
            (BuiltinTemplate::Inert, _) => Ok(self.object_type(ObjectKind::Inert, TypeId::VOID, 0)),
            (BuiltinTemplate::BufferPointer, &[Ty(pointee)]) => {
                Ok(self.program.types.intern(Type::BufferPointer(pointee, 0)))
            }
            (BuiltinTemplate::BufferPointer, &[Ty(pointee), Value(alignment)])
                if alignment == 0 || alignment.is_power_of_two() =>
            {
                Ok(self.program.types.intern(Type::BufferPointer(pointee, alignment as u32)))
            }
            (BuiltinTemplate::BufferPointer, _) => Err("a type, and perhaps an alignment that is a power of two"),
            (BuiltinTemplate::SpirvType { opaque: true }, [Value(opcode), operands @ ..]) => {
                self.spirv_type([*opcode, 0, 0], operands)
            }
            (
                BuiltinTemplate::SpirvType { opaque: false },
                [Value(opcode), Value(size), Value(alignment), operands @ ..],
            ) => self.spirv_type([*opcode, *size, *alignment], operands),
            (BuiltinTemplate::SpirvType { opaque: true }, _) => Err("an opcode, then types"),
            (BuiltinTemplate::SpirvType { .. }, _) => Err("an opcode, a size and an alignment, then types"),
            (BuiltinTemplate::IntegralConstant, &[Ty(ty), Value(value)])
                if scalar.is_some_and(|scalar| !scalar.is_float()) =>
            {
                let (marker, scope) = self.marker_struct(template, arguments, segment.name);
                let name = self.interner.intern("value");
                self.bind(scope, name, Span::default(), Entity::Constant(ty, value));
                Ok(marker)
            }
            (BuiltinTemplate::IntegralConstant, _) => Err("an integer type and a value"),
            (BuiltinTemplate::Literal, &[Ty(ty)]) if matches!(self.spirv_operand(ty), SpirvOperand::Constant(..)) => {
                Ok(self.marker_struct(template, arguments, segment.name).0)
            }
            (BuiltinTemplate::Literal, _) => Err("a `vk::integral_constant`"),
            (BuiltinTemplate::ResultId, &[Ty(ty)]) => Ok(ty),
            (BuiltinTemplate::ResultId, _) => Err("a type"),
            (BuiltinTemplate::DeclaredSpirvType, &[Value(number)]) => Ok(self.declared_spirv_type(number as u32)),
            (BuiltinTemplate::DeclaredSpirvType, _) => Err("a number"),
        }
    }

    fn object_instance(
        &mut self,
        kind: ObjectKind,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Result<TypeId, &'static str> {
        use ObjectKind::*;
        let (element, count) = match (kind, arguments) {
            (RayQuery, &[Value(flags)] | &[Value(flags), Value(_)]) => {
                return Ok(self.object_type(kind, TypeId::VOID, flags as u32));
            }
            (RayQuery, _) => return Err("ray flags, as in `RayQuery<RAY_FLAG_NONE>`"),
            (InputPatch | OutputPatch, &[Ty(element), Value(count @ 1..=32)]) => (element, count as u32),
            (InputPatch | OutputPatch, _) => return Err("a type and a number of control points from 1 to 32"),
            (Image(_), []) => (TypeId::vector(Scalar::F32, 4), 0),
            (Image(image), &[Ty(element), Value(_)]) if image.multisampled => (element, 0),
            (_, &[Ty(element)]) => (element, 0),
            _ => return Err("one type between angle brackets"),
        };
        if !self.complete(element, span) {
            return Ok(TypeId::ERROR);
        }
        let traits = self.program.types.traits(element);
        let is_vector = matches!(self.program.types.arithmetic(element), Some((_, Shape::Scalar | Shape::Vector(_))));
        match kind {
            _ if matches!(self.kind_of(element), Type::Array(_, None)) => Err("no array without a length"),
            Image(self::Image { dimension: Dimension::Subpass, .. }) if !is_vector => Err("a scalar or a vector"),
            Image(_) if traits.opaque || !(1..=4).contains(&traits.leaves) => {
                Err("a type of at most four scalars; larger ones need a `StructuredBuffer`")
            }
            ConstantBuffer | TextureBuffer if !matches!(self.kind_of(element), Type::Struct(_)) => Err("a struct"),
            Structured(_) | Append | Consume if traits.opaque => Err("a type that holds no resources"),
            _ => Ok(self.object_type(kind, element, count)),
        }
    }

    /// An empty struct that only carries template arguments, and the scope of its members.
    fn marker_struct(
        &mut self,
        template: BuiltinTemplate,
        arguments: &[TemplateArgument],
        name: Symbol,
    ) -> (TypeId, ScopeId) {
        let key = (Generic::Builtin(template), arguments.to_vec());
        let id = match self.templates.instances.get(&key).and_then(|&entity| self.struct_named(entity)) {
            Some(id) => id,
            None => {
                let name = self.instance_name(name, arguments);
                let name = self.interner.intern(&name);
                let id = self.new_struct(name, Span::default(), ScopeId::VK);
                self.records[id.0 as usize].instance = Some(Instance { of: key.0, arguments: key.1.clone() });
                let ty = self.finish_struct(id, Vec::new());
                self.templates.instances.insert(key, Entity::Type(ty.into()));
                id
            }
        };
        (self.records[id.0 as usize].ty, self.records[id.0 as usize].scope)
    }

    /// The arguments that make `ty` an instance of the built-in `template`.
    pub(super) fn builtin_arguments(&self, template: BuiltinTemplate, ty: TypeId) -> Option<Vec<TemplateArgument>> {
        Some(match (template, self.kind_of(ty)) {
            (BuiltinTemplate::Vector, Type::Numeric(scalar, Shape::Vector(length))) => {
                vec![Ty(TypeId::scalar(scalar.concrete())), Value(length as u64)]
            }
            (BuiltinTemplate::Matrix, Type::Numeric(scalar, Shape::Matrix(rows, columns))) => {
                vec![Ty(TypeId::scalar(scalar.concrete())), Value(rows as u64), Value(columns as u64)]
            }
            (BuiltinTemplate::Object(ObjectKind::RayQuery), Type::Object(object)) => vec![Value(object.count as u64)],
            (BuiltinTemplate::Object(kind), Type::Object(object)) if object.kind == kind => {
                vec![Ty(object.element), Value(object.count as u64)]
            }
            (BuiltinTemplate::BufferPointer, Type::BufferPointer(pointee, alignment)) => {
                vec![Ty(pointee), Value(alignment as u64)]
            }
            (BuiltinTemplate::ResultId, _) => vec![Ty(ty)],
            _ => self.instance_of(ty).filter(|instance| instance.of == Generic::Builtin(template))?.arguments.clone(),
        })
    }
}
