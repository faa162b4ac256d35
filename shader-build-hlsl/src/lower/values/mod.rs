//! What a variable or an expression holds, and how its parts are taken and replaced.

mod bit_fields;
mod computed;
mod conversions;
mod parts;
mod types;

pub use parts::{Parts, Pool};

use spirv::Op;

use super::Lowerer;
use super::memory::{COMPOSITE_LIMIT, PointerId};
use super::stage::StageNodeId;
use crate::hir::Run;
use crate::ir::Value;
use crate::resources::NodeId;
use crate::source::Symbol;
use crate::types::{Scalar, Shape, Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Held {
    /// Nothing has been assigned. It reads as zero.
    Unset,
    Value(Value),
    /// The fields of a struct or the elements of an array.
    Parts(Parts),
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
    /// One of some resources with separate bindings, by a computed index.
    Choice(Run, Value),
    /// Different resources on different paths: an error only when it is used.
    Conflict(u32),
}

impl Held {
    /// Whether it is or holds storage.
    pub fn has_storage(self) -> bool {
        matches!(self, Held::Memory(_) | Held::Parts(Parts { has_storage: true, .. }))
    }
}

/// Which part of a composite is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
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
        Held::Parts(self.parts.add(&parts))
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
            Held::Parts(parts) if parts.has_storage => self.group_with(ty, &mut |this, index, part_ty| {
                let part = this.part(held, ty, Pick::Fixed(index));
                this.snapshot(part, part_ty)
            }),
            _ => held,
        }
    }

    /// One field, element, row or component of what has type `ty`. A part of storage is storage.
    pub(super) fn part(&mut self, whole: Held, ty: TypeId, pick: Pick) -> Held {
        match (whole, pick) {
            (Held::Parts(parts), Pick::Fixed(index)) if index < parts.len => self.parts.get(parts, index),
            (Held::Resource(node, index), _) => self.resource_part(node, index, ty, pick),
            (Held::Stage(node, _), Pick::Computed(_)) if self.is_stage_input_array(node) => {
                let elements = self.read_input(whole, ty);
                self.part(elements, ty, pick)
            }
            (Held::Stage(node, vertex), _) if !self.is_stage_leaf(node) => self.stage_part(node, vertex, pick),
            (Held::Memory(pointer), _) => self.pointer_part(pointer, pick),
            (Held::Deferred(pointer), _) if !matches!(ty.as_numeric(), Some((_, Shape::Scalar | Shape::Vector(_)))) => {
                self.pointer_part(pointer, pick)
            }
            (Held::Conflict(_), _) => whole,
            (Held::Choice(options, index), _) if self.is_aggregate(ty) => {
                let parts: Vec<_> = self.parts.options(options).into_iter().map(|it| self.part(it, ty, pick)).collect();
                self.choice(&parts, self.part_type(ty, if let Pick::Fixed(at) = pick { at } else { 0 }), index)
            }
            (Held::Choice(..), _) => {
                self.report_unknown_resource(whole);
                Held::Unset
            }
            (Held::Unset | Held::Query(_) | Held::Text(_), _) => Held::Unset,
            (_, Pick::Fixed(index)) if index >= self.part_count(ty) => match self.program.types.traits(ty).opaque {
                true => Held::Unset,
                false => Held::Value(self.value_of(Held::Unset, self.part_type(ty, 0))),
            },
            (_, Pick::Computed(index)) if self.program.types.traits(ty).opaque => {
                // An unbounded parameter has the length of its argument.
                let count = if let Held::Parts(parts) = whole { parts.len } else { self.part_count(ty) };
                let options: Vec<_> = (0..count).map(|at| self.part(whole, ty, Pick::Fixed(at))).collect();
                self.choice(&options, self.part_type(ty, 0), index)
            }
            (Held::Parts(parts), Pick::Computed(index)) if parts.len as usize > COMPOSITE_LIMIT => {
                self.element_of_long_array(parts, ty, index)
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

    /// The composite with one part replaced. An index out of range replaces nothing.
    pub(super) fn with_part(&mut self, whole: Held, ty: TypeId, pick: Pick, new: Held) -> Held {
        let (count, types) = (self.part_count(ty), &self.program.types);
        match (whole, pick) {
            (_, Pick::Fixed(index)) if index >= count => whole,
            (Held::Parts(parts), Pick::Fixed(index)) => Held::Parts(self.parts.with(parts, index, new)),
            (_, Pick::Fixed(index)) if matches!(types.get(ty), Type::Struct(_)) || types.traits(ty).opaque => self
                .group_with(ty, &mut |this, at, _| {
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
}
