//! Parts that are picked by an index which is not known when compiling.

use spirv::{Op, StorageClass};

use super::{Held, Parts, Pick};
use crate::ir::Value;
use crate::lower::Lowerer;
use crate::types::fold::BinaryOp;
use crate::types::{Scalar, TypeId};

impl Lowerer<'_> {
    pub(super) fn computed_part(&mut self, whole: Value, ty: TypeId, index: Value) -> Held {
        let stored = self.builder.ty(whole);
        if stored.is_flat() {
            let component = self.builder.pure(Op::VectorExtractDynamic, stored.part(), &[whole, index]);
            if !self.options.bounds_checks {
                return Held::Value(component);
            }
            let (inside, zero) = (self.is_below(index, stored.length()), self.builder.zero(stored.part()));
            return Held::Value(self.builder.select(inside, component, zero));
        }
        let variable = self.spilled(whole);
        let mut pointer = self.pointer_to(variable, ty);
        pointer.is_constant = true;
        let pointer = self.memory.add(pointer);
        // Loaded at once, since the next round of a loop may store another value.
        match self.pointer_part(pointer, Pick::Computed(index)) {
            Held::Deferred(part) if !self.builder.is_constant(whole) => self.load(self.memory[part]),
            part => part,
        }
    }

    /// No instruction can list so many elements, so they are spilled as an array of shorter arrays.
    pub(super) fn element_of_long_array(&mut self, elements: Parts, ty: TypeId, index: Value) -> Held {
        const CHUNK_BITS: u64 = 10;
        let element = self.part_type(ty, 0);
        let whole = self.long_tables.iter().find(|it| it.0 == elements).map(|it| it.1).unwrap_or_else(|| {
            let mut values: Vec<_> =
                (0..elements.len).map(|at| self.value_of(self.parts.get(elements, at), element)).collect();
            values.resize(values.len().next_multiple_of(1 << CHUNK_BITS), values[0]);
            let builder = &mut self.builder;
            let chunk = builder.module.types.array(builder.ty(values[0]), 1 << CHUNK_BITS);
            let chunks: Vec<_> = values.chunks(1 << CHUNK_BITS).map(|it| builder.construct(chunk, it)).collect();
            let all = builder.module.types.array(chunk, chunks.len() as u32);
            let whole = builder.construct(all, &chunks);
            self.long_tables.extend(builder.is_constant(whole).then_some((elements, whole)));
            whole
        });
        let (variable, index) = (self.spilled(whole), self.builder.convert(index, Scalar::U32));
        let mut pointer = self.pointer_to(variable, element);
        if self.options.bounds_checks {
            let inside = self.is_below(index, elements.len);
            self.add_guard(&mut pointer, inside);
        }
        for (op, operand) in [(BinaryOp::ShiftRight, CHUNK_BITS), (BinaryOp::And, (1 << CHUNK_BITS) - 1)] {
            let step = self.builder.binary_with(op, index, operand);
            self.step(&mut pointer, Pick::Computed(step));
        }
        self.load(pointer)
    }

    /// A variable that holds the value. SPIR-V indexes arrays and matrices by computed values only in memory.
    pub(in crate::lower) fn spilled(&mut self, whole: Value) -> Value {
        let stored = self.builder.ty(whole);
        let variable = match self.spills.get(&whole) {
            Some(&variable) => variable,
            None if self.builder.is_constant(whole) => {
                let variable = self.builder.variable("", StorageClass::Private, stored);
                self.builder.variable_mut(variable).initializer = Some(whole);
                variable
            }
            None => {
                let variable = self.builder.variable("", StorageClass::Function, stored);
                self.builder.store_at_definition(variable, whole);
                variable
            }
        };
        self.spills.insert(whole, variable);
        variable
    }

    /// One of some values of type `ty`, by a computed index.
    pub(super) fn choice(&mut self, options: &[Held], ty: TypeId, index: Value) -> Held {
        let is_one_array =
            |node| options.iter().all(|option| matches!(*option, Held::Resource(other, Value(1..)) if other == node));
        match options.first() {
            Some(&Held::Resource(node, _)) if is_one_array(node) => {}
            _ if self.program.types.traits(ty).opaque => {
                return Held::Choice(self.parts.add_options(options), index);
            }
            _ => {}
        }
        self.for_each_option(options, ty, index, &mut |this, option| this.snapshot(option, ty))
    }

    /// Branches on `index`, and merges what `arm` makes of each option into a value of type `ty`.
    pub(in crate::lower) fn for_each_option(
        &mut self,
        options: &[Held],
        ty: TypeId,
        index: Value,
        arm: &mut dyn FnMut(&mut Self, Held) -> Held,
    ) -> Held {
        let (result, index) = (self.temporary(ty), self.builder.module.resolve(index));
        for (&option, at) in options.iter().zip(0..) {
            let is_chosen = self.builder.binary_with(BinaryOp::Equal, index, at);
            self.when(is_chosen, &mut |this| {
                let held = arm(this, option);
                this.set(result, held);
            });
        }
        self.take_temporary(result)
    }

    /// Whether an index, taken as unsigned, is below a constant.
    pub(in crate::lower) fn is_below(&mut self, index: Value, bound: u32) -> Value {
        let index = self.builder.bitcast(index, Scalar::U32);
        self.builder.binary_with(BinaryOp::Less, index, bound as u64)
    }

    pub(super) fn insert_computed(&mut self, whole: Value, index: Value, new: Value) -> Value {
        let ty = self.builder.ty(whole);
        if ty.is_flat() && !self.options.bounds_checks {
            return self.builder.pure(Op::VectorInsertDynamic, ty, &[whole, new, index]);
        }
        let parts = (0..self.builder.module.types.part_count(ty)).map(|at| {
            let (chosen, old) =
                (self.builder.binary_with(BinaryOp::Equal, index, at as u64), self.builder.extract(whole, at));
            self.builder.select(chosen, new, old)
        });
        let parts: Vec<_> = parts.collect();
        self.builder.construct(ty, &parts)
    }
}
