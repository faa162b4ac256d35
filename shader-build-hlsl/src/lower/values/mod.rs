//! What a variable or an expression holds, and how its parts are taken and replaced.

mod conversions;
mod types;

use spirv::{Op, StorageClass};

use super::Lowerer;
use super::memory::{COMPOSITE_LIMIT, PointerId};
use super::stage::StageNodeId;
use crate::hir::Run;
use crate::ir::{Ty, Value};
use crate::resources::NodeId;
use crate::source::Symbol;
use crate::types::fold::BinaryOp;
use crate::types::{Scalar, Shape, Type, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    /// Nothing has been assigned. It reads as zero.
    Unset,
    Value(Value),
    /// The fields of a struct or the elements of an array, as a run of `Lowerer::parts`.
    Parts(Run),
    /// What lies in memory that never changes. It is loaded when, and as far as, it is needed.
    Deferred(PointerId),
    /// Storage, not a value: a writable buffer, `groupshared` memory, or a local array that is written.
    Memory(PointerId),
    /// A resource, or a struct or array of them, with the index into the descriptors that the arrays so far give.
    Resource(NodeId, Value),
    /// Stage variables, with the index of the vertex if that is chosen.
    Stage(StageNodeId, Value),
    /// The variable of a ray query.
    Query(Value),
    Text(Symbol),
    /// One of some resources with separate bindings, a run of `Lowerer::parts`, by a computed index.
    Choice(Run, Value),
    /// Different resources on different paths: an error only when it is used.
    Conflict(u32),
}

/// Which part of a composite is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    Fixed(u32),
    Computed(Value),
}

impl Lowerer<'_> {
    pub(super) fn pick(&mut self, index: Value) -> Pick {
        match self.builder.as_constant(index) {
            Some(constant) => Pick::Fixed(constant.min(u32::MAX as u64) as u32),
            None if self.builder.ty(index).scalar().size() == 4 && !self.builder.ty(index).scalar().is_bool() => {
                Pick::Computed(index)
            }
            None => Pick::Computed(self.builder.convert(index, Scalar::U32)),
        }
    }

    pub(super) fn index_value(&mut self, pick: Pick) -> Value {
        match pick {
            Pick::Fixed(index) => self.builder.uint(index),
            Pick::Computed(index) => index,
        }
    }

    pub fn group(&mut self, parts: &[Held]) -> Held {
        Held::Parts(Run::append(&mut self.parts, parts))
    }

    /// A composite of type `ty`, made part by part.
    pub(super) fn group_with(&mut self, ty: TypeId, make: &mut dyn FnMut(&mut Self, u32, TypeId) -> Held) -> Held {
        let count = self.part_count(ty);
        let mut parts = Vec::with_capacity(count.min(256) as usize);
        while (parts.len() as u32) < count {
            if !self.spend() {
                return Held::Unset;
            }
            parts.push(make(self, parts.len() as u32, self.part_type(ty, parts.len() as u32)));
        }
        self.group(&parts)
    }

    /// The number of fields, elements, rows or components; 0 where there is no bound.
    pub fn part_count(&self, ty: TypeId) -> u32 {
        match self.program.types.get(ty) {
            Type::Struct(_) => self.program.types.fields(ty).len() as u32,
            Type::Array(_, length) => length.unwrap_or(0),
            Type::Numeric(_, Shape::Matrix(rows, _)) => rows as u32,
            Type::Numeric(_, shape) => shape.count(),
            Type::Object(object) => object.count,
            _ => 0,
        }
    }

    pub fn part_type(&self, ty: TypeId, index: u32) -> TypeId {
        match self.program.types.get(ty) {
            Type::Struct(id) => self.program.types.structs[id.0 as usize].fields[index as usize].declaration.ty,
            Type::Array(element, _) => element,
            Type::Numeric(scalar, Shape::Matrix(_, columns)) => TypeId::vector(scalar, columns),
            Type::Numeric(scalar, _) => TypeId::scalar(scalar),
            Type::Object(object) => object.element,
            _ => ty,
        }
    }

    /// Whether values of the type are made of fields or elements.
    pub(super) fn is_aggregate(&self, ty: TypeId) -> bool {
        !ty.is_numeric() && matches!(self.program.types.get(ty), Type::Struct(_) | Type::Array(..))
    }

    /// The SSA value of plain data.
    pub fn value_of(&mut self, held: Held, ty: TypeId) -> Value {
        match held {
            Held::Value(value) => self.builder.module.resolve(value),
            Held::Deferred(pointer) | Held::Memory(pointer) => {
                let loaded = self.load(self.memory[pointer]);
                self.value_of(loaded, ty)
            }
            Held::Stage(node, vertex) if self.is_stage_leaf(node) => self.read_stage(node, vertex),
            Held::Parts(_) | Held::Stage(..) => {
                let parts = (0..self.part_count(ty)).map(|index| {
                    let part = self.part(held, ty, Pick::Fixed(index));
                    self.value_of(part, self.part_type(ty, index))
                });
                let (parts, ty) = (parts.collect::<Vec<_>>(), self.value_type(ty));
                self.builder.construct(ty, &parts)
            }
            _ => {
                let (is_inline, ty) = (matches!(self.program.types.get(ty), Type::Spirv(_)), self.value_type(ty));
                // Not every inline type has a null value.
                if is_inline && !ty.is_numeric() {
                    self.builder.pure(Op::Undef, ty, &[])
                } else {
                    self.builder.zero(ty)
                }
            }
        }
    }

    /// The value that `held` has now: storage is read, so that later writes do not show in the result.
    pub(super) fn snapshot(&mut self, held: Held, ty: TypeId) -> Held {
        match held {
            Held::Memory(pointer) => self.load(self.memory[pointer]),
            Held::Deferred(_) | Held::Stage(..) if ty.is_numeric() => Held::Value(self.value_of(held, ty)),
            Held::Parts(_) if self.holds_memory(held, ty) => self.group_with(ty, &mut |this, index, part_ty| {
                let part = this.part(held, ty, Pick::Fixed(index));
                this.snapshot(part, part_ty)
            }),
            _ => held,
        }
    }

    pub(super) fn holds_memory(&self, held: Held, ty: TypeId) -> bool {
        match held {
            Held::Memory(_) => true,
            Held::Parts(run) if self.program.types.traits(ty).arrays => {
                run.of(&self.parts).iter().zip(0..).any(|(&part, index)| {
                    matches!(part, Held::Memory(_) | Held::Parts(_))
                        && self.holds_memory(part, self.part_type(ty, index))
                })
            }
            _ => false,
        }
    }

    /// One field, element, row or component of what has type `ty`. A part of storage is storage.
    pub(super) fn part(&mut self, whole: Held, ty: TypeId, pick: Pick) -> Held {
        match (whole, pick) {
            (Held::Parts(run), Pick::Fixed(index)) if index < run.len => self.parts[(run.start + index) as usize],
            (Held::Resource(node, index), _) => self.resource_part(node, index, ty, pick),
            (Held::Stage(node, vertex), _) if !self.is_stage_leaf(node) => self.stage_part(node, vertex, pick),
            (Held::Memory(pointer), _) => self.pointer_part(pointer, pick),
            (Held::Deferred(pointer), _) if !matches!(ty.as_numeric(), Some((_, Shape::Scalar | Shape::Vector(_)))) => {
                self.pointer_part(pointer, pick)
            }
            (Held::Conflict(_), _) => whole,
            (Held::Choice(options, index), _) if self.is_aggregate(ty) => {
                let parts: Vec<_> = (options.start..options.start + options.len)
                    .map(|at| self.part(self.parts[at as usize], ty, pick))
                    .collect();
                self.choice(&parts, self.part_type(ty, if let Pick::Fixed(at) = pick { at } else { 0 }), index)
            }
            (Held::Choice(..), _) => {
                self.report_unknown_resource(whole);
                Held::Unset
            }
            (Held::Unset | Held::Query(_) | Held::Text(_), _) => Held::Unset,
            (_, Pick::Fixed(index)) if index >= self.part_count(ty) => Held::Unset,
            (_, Pick::Computed(index)) if self.program.types.traits(ty).opaque => {
                let options: Vec<_> =
                    (0..self.part_count(ty)).map(|at| self.part(whole, ty, Pick::Fixed(at))).collect();
                self.choice(&options, self.part_type(ty, 0), index)
            }
            (Held::Parts(run), Pick::Computed(index)) if run.len as usize > COMPOSITE_LIMIT => {
                self.element_of_long_array(run, ty, index)
            }
            // The only row of a matrix is the same vector.
            _ if ty.is_numeric() && self.part_count(ty) == 1 => Held::Value(self.value_of(whole, ty)),
            (_, Pick::Fixed(index)) => {
                let whole = self.value_of(whole, ty);
                Held::Value(self.builder.extract(whole, index))
            }
            (_, Pick::Computed(index)) => {
                let whole = self.value_of(whole, ty);
                self.computed_part(whole, ty, index)
            }
        }
    }

    fn computed_part(&mut self, whole: Value, ty: TypeId, index: Value) -> Held {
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
    fn element_of_long_array(&mut self, elements: Run, ty: TypeId, index: Value) -> Held {
        const CHUNK_BITS: u64 = 10;
        let element = self.part_type(ty, 0);
        let whole = self.long_tables.iter().find(|it| it.0 == elements).map(|it| it.1).unwrap_or_else(|| {
            let held = elements.of(&self.parts).to_vec();
            let mut values: Vec<_> = held.into_iter().map(|part| self.value_of(part, element)).collect();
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
    pub(super) fn spilled(&mut self, whole: Value) -> Value {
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
    fn choice(&mut self, options: &[Held], ty: TypeId, index: Value) -> Held {
        let is_one_array =
            |node| options.iter().all(|option| matches!(*option, Held::Resource(other, Value(1..)) if other == node));
        match options.first() {
            Some(&Held::Resource(node, _)) if is_one_array(node) => {}
            _ if self.program.types.traits(ty).opaque => {
                return Held::Choice(Run::append(&mut self.parts, options), index);
            }
            _ => {}
        }
        self.for_each_option(options, ty, index, &mut |this, option| this.snapshot(option, ty))
    }

    /// Branches on `index`, and merges what `arm` makes of each option into a value of type `ty`.
    pub(super) fn for_each_option(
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
    pub(super) fn is_below(&mut self, index: Value, bound: u32) -> Value {
        let index = self.builder.bitcast(index, Scalar::U32);
        self.builder.binary_with(BinaryOp::Less, index, bound as u64)
    }

    /// The composite with one part replaced. An index out of range replaces nothing.
    pub(super) fn with_part(&mut self, whole: Held, ty: TypeId, pick: Pick, new: Held) -> Held {
        let (count, types) = (self.part_count(ty), &self.program.types);
        let by_parts =
            matches!(types.get(ty), Type::Struct(_)) || types.traits(ty).opaque || matches!(whole, Held::Parts(_));
        match (whole, pick) {
            (_, Pick::Fixed(index)) if index >= count => whole,
            (Held::Parts(run), Pick::Fixed(index)) => {
                let start = self.parts.len() as u32;
                self.parts.extend_from_within(run.start as usize..(run.start + run.len) as usize);
                self.parts[(start + index) as usize] = new;
                Held::Parts(Run { start, len: run.len })
            }
            (_, Pick::Fixed(index)) if by_parts => self.group_with(ty, &mut |this, at, _| {
                if at == index { new } else { this.part(whole, ty, Pick::Fixed(at)) }
            }),
            (_, Pick::Computed(_)) if types.traits(ty).opaque => {
                self.error("an array that holds resources can be assigned to only at a constant index");
                whole
            }
            _ if ty.is_numeric() && count == 1 => new,
            _ => {
                let (whole, new) = (self.value_of(whole, ty), self.value_of(new, self.part_type(ty, 0)));
                Held::Value(match pick {
                    Pick::Fixed(index) => self.builder.insert(whole, index, new),
                    Pick::Computed(index) => self.insert_computed(whole, index, new),
                })
            }
        }
    }

    fn insert_computed(&mut self, whole: Value, index: Value, new: Value) -> Value {
        let ty: Ty = self.builder.ty(whole);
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
