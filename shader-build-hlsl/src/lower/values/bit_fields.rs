//! Bit-fields outside buffers, where each is a value of its own.
//!
//! A cast between one scalar and a struct treats the scalar as the word that bit-fields share. DXC does so, and
//! shaders pack and unpack that way.

use super::{Held, Pick};
use crate::ir::{Ty, Value};
use crate::lower::Lowerer;
use crate::types::{Scalar, TypeId};

impl Lowerer<'_> {
    /// Cuts a value for field `index` of `holder` to the width of that field.
    pub(in crate::lower) fn fit_bit_field(&mut self, held: Held, holder: TypeId, index: u32) -> Held {
        let Some(field) = self.program.types.fields(holder).get(index as usize) else { return held };
        let Some(width) = field.bits else { return held };
        let value = self.value_of(held, field.declaration.ty);
        match self.builder.ty(value) {
            Ty::BOOL => held,
            _ => Held::Value(self.builder.bit_field(value, 0, width as u32)),
        }
    }

    /// Field `index` of `holder` as it lies in `word`, if it is a bit-field.
    pub(super) fn unpacked_bit_field(&mut self, word: Value, holder: TypeId, index: u32) -> Option<Held> {
        let field = self.program.types.fields(holder).get(index as usize).filter(|field| field.bits.is_some())?;
        let (first, width) = self.packed_member(holder, index)?.bits?;
        let scalar = self.value_type(field.declaration.ty).scalar();
        let word = self.builder.convert(word, if scalar.is_bool() { Scalar::U32 } else { scalar });
        let bits = self.builder.bit_field(word, first as u32, width as u32);
        Some(Held::Value(self.builder.convert(bits, scalar)))
    }

    /// The word of bit-fields with which an aggregate starts, if it starts with one.
    pub(super) fn first_packed_word(&mut self, held: Held, ty: TypeId) -> Option<Value> {
        let types = &self.program.types;
        if !types.traits(ty).bit_fields {
            return None;
        }
        if types.fields(ty).first().is_none_or(|field| field.bits.is_none()) {
            let first = self.part(held, ty, Pick::Fixed(0));
            return self.first_packed_word(first, self.part_type(ty, 0));
        }
        let own = self.value_type(self.part_type(ty, 0)).scalar();
        let scalar = if own.is_bool() { Scalar::U32 } else { own };
        let (start, mut word) = (self.packed_member(ty, 0)?.offset, self.builder.zero(Ty::vector(scalar, 1)));
        for index in 0..self.part_count(ty) {
            let member = self.packed_member(ty, index)?;
            let Some((first, width)) = member.bits.filter(|_| member.offset == start) else { break };
            let part = self.part(held, ty, Pick::Fixed(index));
            let value = self.value_of(part, self.part_type(ty, index));
            let value = self.builder.convert(value, scalar);
            word = self.builder.with_bit_field(word, first as u32, width as u32, value);
        }
        Some(word)
    }
}
