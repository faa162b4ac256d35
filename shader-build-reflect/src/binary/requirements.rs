//! What a module needs of a device.

use std::collections::HashMap;

use spirv::{Capability, Decoration, Op, StorageClass};

use super::module::{Instruction, Module, WHOLE, is_type, string};
use crate::Requirements;
use crate::error::Result;

pub(super) fn requirements(module: &Module<'_>) -> Result<Requirements> {
    let mut needs = Requirements { spirv_version: module.version, ..Requirements::default() };
    let mut shapes = HashMap::new();
    for &instruction in &module.globals {
        match instruction.op {
            Op::Capability => {
                let number = instruction.word(0)?;
                let name =
                    Capability::from_u32(number).map_or_else(|| number.to_string(), |known| format!("{known:?}"));
                needs.capabilities.push(name);
            }
            Op::Extension => needs.extensions.push(string(instruction.operands).0),
            op if is_type(op) => _ = shapes.insert(instruction.word(0)?, Shape::of(instruction, module, &shapes)?),
            _ => {}
        }
    }
    for pointer in module.all(Op::TypePointer) {
        let pointee = pointer.word(2)?;
        let shape = shapes.get(&pointee).copied().unwrap_or_default();
        needs.scalar_block_layout |= match StorageClass::from_u32(pointer.word(1)?) {
            Some(StorageClass::Uniform) if module.has(pointee, WHOLE, Decoration::Block) => shape.breaks_uniform_rules,
            Some(
                StorageClass::Uniform
                | StorageClass::StorageBuffer
                | StorageClass::PushConstant
                | StorageClass::PhysicalStorageBuffer,
            ) => shape.breaks_storage_rules,
            _ => false,
        };
    }
    for variable in module.variables.iter().filter(|variable| variable.class == Some(StorageClass::Workgroup)) {
        let size = shapes.get(&variable.pointee).map_or(0, |shape| shape.size);
        needs.group_shared_size = needs.group_shared_size.saturating_add(size);
    }
    Ok(needs)
}

/// A type's size and alignment under Vulkan's rules for storage buffers ("Offset and Stride Assignment").
#[derive(Clone, Copy, Default)]
struct Shape {
    size: u32,
    alignment: u32,
    /// For a scalar or vector, the size of a component.
    component: Option<u32>,
    breaks_storage_rules: bool,
    breaks_uniform_rules: bool,
}

fn round_up(size: u32, alignment: u32) -> u32 {
    size.checked_next_multiple_of(alignment).unwrap_or(size)
}

impl Shape {
    fn of(ty: Instruction<'_>, module: &Module<'_>, known: &HashMap<u32, Shape>) -> Result<Shape> {
        let id = ty.word(0)?;
        let shape = |id: u32| known.get(&id).copied().unwrap_or(Shape::scalar(8));
        Ok(match ty.op {
            Op::TypeBool => Shape::scalar(4),
            Op::TypeInt | Op::TypeFloat => Shape::scalar(ty.word(1)? / 8),
            Op::TypePointer => Shape::scalar(8),
            Op::TypeVector => {
                let (component, length) = (shape(ty.word(1)?), ty.word(2)?);
                let alignment = component.size.saturating_mul(if length == 2 { 2 } else { 4 });
                Shape { size: component.size.saturating_mul(length), alignment, ..component }
            }
            Op::TypeMatrix => shape(ty.word(1)?).repeated(ty.word(2)?, None),
            Op::TypeArray | Op::TypeRuntimeArray => {
                let length = ty.rest(2).first().and_then(|&length| module.length(length).ok()).unwrap_or(0);
                shape(ty.word(1)?).repeated(length, module.number(id, WHOLE, Decoration::ArrayStride))
            }
            Op::TypeStruct => {
                let mut whole = Shape::default();
                for (member, &member_type) in (0..).zip(ty.rest(1)) {
                    let mut part = shape(member_type);
                    if let Some(stride) = module.number(id, member, Decoration::MatrixStride) {
                        part.breaks_storage_rules |= stride % 8 != 0;
                        part.breaks_uniform_rules |= stride % 16 != 0;
                    }
                    whole.add_member(part, module.number(id, member, Decoration::Offset));
                }
                whole
            }
            _ => Shape::default(),
        })
    }

    fn scalar(size: u32) -> Shape {
        Shape { size, alignment: size, component: Some(size), ..Shape::default() }
    }

    fn repeated(self, length: u32, stride: Option<u32>) -> Shape {
        let misaligned = |alignment| stride.is_some_and(|stride| !stride.is_multiple_of(alignment));
        Shape {
            size: stride.unwrap_or(round_up(self.size, self.alignment)).saturating_mul(length),
            alignment: self.alignment,
            component: None,
            breaks_storage_rules: self.breaks_storage_rules || misaligned(self.alignment),
            breaks_uniform_rules: self.breaks_uniform_rules || misaligned(self.alignment.max(16)),
        }
    }

    fn add_member(&mut self, member: Shape, offset: Option<u32>) {
        let at = offset.unwrap_or(round_up(self.size, member.alignment));
        let misplaced = |least_alignment: u32| match member.component {
            Some(component) if member.size <= 16 => !at.is_multiple_of(component) || at % 16 + member.size > 16,
            Some(_) => !at.is_multiple_of(16),
            None => !at.is_multiple_of(member.alignment.max(least_alignment)),
        };
        self.breaks_storage_rules |= member.breaks_storage_rules || offset.is_some() && misplaced(1);
        self.breaks_uniform_rules |= member.breaks_uniform_rules || offset.is_some() && misplaced(16);
        self.size = self.size.max(at.saturating_add(member.size));
        self.alignment = self.alignment.max(member.alignment);
    }
}
