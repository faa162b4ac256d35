//! The rules that make a [`Reflection`] safe to walk.

use crate::error::{Result, fail};
use crate::{DescriptorKind, Element, Placement, Reflection, Type};

/// How deeply structs may nest.
const MAX_NESTING: u32 = 256;

impl Reflection {
    /// Checks that every index is in range, every array has its stride, and no struct holds itself.
    pub fn validate(&self) -> Result<()> {
        let mut depths = vec![None; self.structs.len()];
        for (index, item) in self.structs.iter().enumerate() {
            for field in &item.fields {
                self.check_placed(&field.ty, &field.constant)?;
                self.check_placed(&field.ty, &field.structured)?;
                if field.bits.is_some_and(|bits| bits.offset.saturating_add(bits.width) > 64) {
                    fail!("the bit-field `{}` has more than 64 bits", field.name);
                }
            }
            self.nesting(&Type::Struct(index), &mut depths, 0)?;
        }
        for descriptor in &self.descriptors {
            match &descriptor.kind {
                DescriptorKind::ConstantBuffer(block) => self.check_type(&Type::Struct(*block))?,
                DescriptorKind::StorageBlock { block, tail, .. } => {
                    self.check_type(&Type::Struct(*block))?;
                    tail.iter().try_for_each(|element| self.check_element(element))?;
                }
                DescriptorKind::StructuredBuffer { element, .. } => self.check_element(element)?,
                _ => {}
            }
        }
        self.constants.iter().try_for_each(|constant| self.check_type(&constant.ty))?;
        self.push_constants.iter().try_for_each(|push| self.check_type(&Type::Struct(push.block)))?;
        for entry in &self.entry_points {
            entry.inputs.iter().chain(&entry.outputs).try_for_each(|variable| self.check_type(&variable.ty))?;
            if entry.uses.iter().any(|used| used.descriptor >= self.descriptors.len())
                || entry.push_constants.is_some_and(|index| index >= self.push_constants.len())
            {
                fail!("the entry point `{}` uses a resource that is not listed", entry.name);
            }
        }
        Ok(())
    }

    fn check_element(&self, element: &Element) -> Result<()> {
        self.check_placed(&element.ty, &element.placement)
    }

    fn check_placed(&self, ty: &Type, placement: &Placement) -> Result<()> {
        if ty.array_lengths().len() != placement.array_strides.len() {
            fail!("an array does not have one stride for each of its dimensions");
        }
        self.check_type(ty)
    }

    fn check_type(&self, ty: &Type) -> Result<()> {
        let in_range = match ty {
            Type::Scalar(_) => true,
            Type::Vector(_, length) => (1..=1024).contains(length),
            Type::Matrix { rows, columns, .. } => (1..=4).contains(rows) && (1..=4).contains(columns),
            Type::Array(inner, _) | Type::Pointer(inner) => return self.check_type(inner),
            Type::Struct(index) => *index < self.structs.len(),
            Type::Enum(index) => *index < self.enums.len(),
        };
        if !in_range {
            fail!("the type {ty:?} is out of range");
        }
        Ok(())
    }

    /// How many structs nest in `ty`, which `above` structs hold.
    fn nesting(&self, ty: &Type, known: &mut [Option<u32>], above: u32) -> Result<u32> {
        let &Type::Struct(index) = ty.innermost() else { return Ok(0) };
        self.check_type(ty)?;
        if above + known[index].unwrap_or(1) > MAX_NESTING {
            fail!("the struct `{}` holds itself, or nests more than {MAX_NESTING} deep", self.structs[index].name);
        }
        if let Some(depth) = known[index] {
            return Ok(depth);
        }
        let mut depth = 0;
        for field in &self.structs[index].fields {
            depth = depth.max(self.nesting(&field.ty, known, above + 1)?);
        }
        Ok(*known[index].insert(depth + 1))
    }
}
