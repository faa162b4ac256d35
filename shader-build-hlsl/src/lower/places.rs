//! What can be assigned to. A place is evaluated once, and may then be read and written.

use super::values::Pick;
use super::variables::SlotId;
use super::{Held, Lowerer};
use crate::hir::{ExprId, ExprKind, Modifiers, Swizzle};
use crate::ir::{Lane, Value};
use crate::types::fold::BinaryOp;
use crate::types::{Shape, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PlaceId(u32);

#[derive(Clone, Copy)]
pub struct Place {
    pub kind: PlaceKind,
    pub ty: TypeId,
}

#[derive(Clone, Copy)]
pub enum PlaceKind {
    Slot(SlotId),
    /// Storage, or a value to which assignments are lost.
    Held(Held),
    Part(PlaceId, Pick),
    Swizzle(PlaceId, Swizzle),
    /// `level` is `Value::NONE` where none is given.
    Texel {
        image: Held,
        at: Value,
        level: Value,
    },
}

impl Lowerer<'_> {
    pub fn place_at(&self, id: PlaceId) -> Place {
        self.places[id.0 as usize]
    }

    pub(super) fn add_place(&mut self, kind: PlaceKind, ty: TypeId) -> PlaceId {
        self.places.push(Place { kind, ty });
        PlaceId(self.places.len() as u32 - 1)
    }

    pub(super) fn slot_place(&mut self, slot: SlotId) -> PlaceId {
        self.variables[slot].alias.unwrap_or_else(|| self.add_place(PlaceKind::Slot(slot), self.variables[slot].ty))
    }

    pub(super) fn place(&mut self, id: ExprId) -> PlaceId {
        let expr = self.program[id];
        let kind = match expr.kind {
            ExprKind::Local(local) => return self.slot_place(self.local_slot(local)),
            ExprKind::Global(global) if self.resources.roots[global.0 as usize].is_none() => {
                PlaceKind::Slot(self.variables.globals[global.0 as usize])
            }
            ExprKind::Field(base, index) => PlaceKind::Part(self.place(base), Pick::Fixed(index)),
            ExprKind::Index(base, index) if self.program.types.object(self.program[base].ty).is_none() => {
                let (base, index) = (self.place(base), self.value(index));
                match (self.place_at(base).kind, self.pick(index)) {
                    (PlaceKind::Swizzle(_, swizzle), Pick::Fixed(index)) if index < swizzle.len as u32 => {
                        self.swizzle_place(base, Swizzle { components: [index as u8; 4], len: 1 })
                    }
                    (PlaceKind::Swizzle(vector, swizzle), Pick::Computed(index))
                        if matches!(self.place_at(vector).ty.as_numeric(), Some((_, Shape::Vector(2..)))) =>
                    {
                        PlaceKind::Part(vector, Pick::Computed(self.swizzled_index(swizzle, index)))
                    }
                    (_, pick) => PlaceKind::Part(base, pick),
                }
            }
            ExprKind::Swizzle(base, swizzle) => {
                let base = self.place(base);
                self.swizzle_place(base, swizzle)
            }
            ExprKind::Texel { image, at, level } => {
                let (image, at) = (self.expr(image), self.value(at));
                PlaceKind::Texel { image, at, level: level.map_or(Value::NONE, |level| self.value(level)) }
            }
            ExprKind::Sequence(first, place) => {
                self.expr(first);
                return self.place(place);
            }
            ExprKind::Assign { .. } | ExprKind::Update { postfix: false, .. } => return self.assignment(id).0,
            _ => PlaceKind::Held(self.peek_expr(id)),
        };
        self.add_place(kind, expr.ty)
    }

    /// A swizzle of a swizzle is one swizzle, so that writing it touches no other component.
    fn swizzle_place(&mut self, base: PlaceId, mut swizzle: Swizzle) -> PlaceKind {
        let PlaceKind::Swizzle(inner, first) = self.place_at(base).kind else {
            return PlaceKind::Swizzle(base, swizzle);
        };
        swizzle.components = swizzle.components.map(|component| first.components[component as usize % 4]);
        PlaceKind::Swizzle(inner, swizzle)
    }

    /// The component that a swizzle has at a computed index. With bounds checks, an index out of range stays so.
    fn swizzled_index(&mut self, swizzle: Swizzle, index: Value) -> Value {
        let mut picked = self.builder.uint(if self.options.bounds_checks { 4 } else { 0 });
        for (&component, at) in swizzle.as_slice().iter().zip(0..) {
            let (is_meant, component) =
                (self.builder.binary_with(BinaryOp::Equal, index, at), self.builder.uint(component as u32));
            picked = self.builder.select(is_meant, component, picked);
        }
        picked
    }

    /// The slot in which a place lies, if it lies in one.
    pub(super) fn root_slot(&self, id: PlaceId) -> Option<SlotId> {
        match self.place_at(id).kind {
            PlaceKind::Slot(slot) => Some(slot),
            PlaceKind::Part(base, _) | PlaceKind::Swizzle(base, _) => self.root_slot(base),
            _ => None,
        }
    }

    /// What a place holds, with storage left unread.
    pub fn peek(&mut self, id: PlaceId) -> Held {
        let place = self.place_at(id);
        match place.kind {
            PlaceKind::Slot(slot) => self.variables[slot].held,
            PlaceKind::Held(held) => held,
            PlaceKind::Part(base, pick) => {
                let whole = self.peek(base);
                self.part(whole, self.place_at(base).ty, pick)
            }
            PlaceKind::Swizzle(base, swizzle) => {
                let whole = self.peek(base);
                self.swizzled(whole, self.place_at(base).ty, swizzle)
            }
            PlaceKind::Texel { image, at, level } => crate::intrinsics::read_texel(self, image, at, level, place.ty),
        }
    }

    pub fn read(&mut self, id: PlaceId) -> Held {
        let held = self.peek(id);
        self.snapshot(held, self.place_at(id).ty)
    }

    pub(super) fn swizzled(&mut self, whole: Held, ty: TypeId, swizzle: Swizzle) -> Held {
        if let (Held::Memory(_), &[component]) = (whole, swizzle.as_slice()) {
            return self.component_storage(whole, ty, component);
        }
        let value = self.value_of(whole, ty);
        if self.builder.ty(value).is_flat() {
            return Held::Value(self.builder.swizzle(value, swizzle.as_slice()));
        }
        let lanes: Vec<Lane> =
            swizzle.as_slice().iter().map(|&component| self.component(value, component as u32)).collect();
        Held::Value(self.builder.assemble(&lanes))
    }

    fn component_storage(&mut self, whole: Held, ty: TypeId, component: u8) -> Held {
        match ty.as_numeric() {
            Some((_, Shape::Matrix(_, columns))) => {
                let row = self.part(whole, ty, Pick::Fixed((component / columns) as u32));
                self.part(row, self.part_type(ty, 0), Pick::Fixed((component % columns) as u32))
            }
            Some((_, Shape::Vector(_))) => self.part(whole, ty, Pick::Fixed(component as u32)),
            _ => whole,
        }
    }

    pub fn write(&mut self, id: PlaceId, new: Held) {
        let Place { kind, ty } = self.place_at(id);
        match kind {
            PlaceKind::Slot(slot) => {
                let held = self.assign(self.variables[slot].held, new, ty);
                self.set(slot, held);
            }
            PlaceKind::Held(held) => {
                self.assign(held, new, ty);
            }
            PlaceKind::Part(base, pick) => self.write_part(base, pick, new, ty),
            PlaceKind::Swizzle(base, swizzle) => self.write_components(base, swizzle, new, ty),
            PlaceKind::Texel { image, at, level } => crate::intrinsics::write_texel(self, image, at, level, new, ty),
        }
    }

    fn write_part(&mut self, base: PlaceId, pick: Pick, mut new: Held, ty: TypeId) {
        let (whole, holder) = (self.peek(base), self.place_at(base).ty);
        if let Pick::Fixed(index) = pick
            && let Some(field) = self.program.types.fields(holder).get(index as usize)
        {
            new = self.fit_bit_field(new, holder, index);
            if field.declaration.modifiers.has(Modifiers::PRECISE) {
                self.mark_precise(new);
            }
        }
        if self.has_stage_components(whole, holder) {
            let value = self.value_of(new, ty);
            return self.write_stage_component(whole, pick, value);
        }
        let is_storage = match whole {
            Held::Stage(node, _) => !self.is_stage_leaf(node) && self.is_stage_output(node),
            _ => matches!(whole, Held::Memory(_)),
        };
        if is_storage || matches!(whole, Held::Parts(_)) && self.program.types.traits(ty).arrays {
            let old = self.part(whole, holder, pick);
            new = self.assign(old, new, ty);
            if is_storage || new == old {
                return;
            }
        }
        let whole = self.with_part(whole, holder, pick, new);
        self.write(base, whole);
    }

    fn write_components(&mut self, base: PlaceId, swizzle: Swizzle, new: Held, ty: TypeId) {
        let (holder, new) = (self.place_at(base).ty, self.value_of(new, ty));
        let whole = self.peek(base);
        let stored = self.value_type(holder);
        let covers_all = stored.is_flat() && swizzle.len as u32 == stored.length();
        if self.has_stage_components(whole, holder) {
            for (&component, index) in swizzle.as_slice().iter().zip(0..) {
                let value = self.builder.extract(new, index);
                self.write_stage_component(whole, Pick::Fixed(component as u32), value);
            }
            return;
        }
        // Other invocations may be writing the other components.
        if matches!(whole, Held::Memory(_)) && !covers_all {
            for (&component, index) in swizzle.as_slice().iter().zip(0..) {
                let (storage, value) =
                    (self.component_storage(whole, holder, component), self.builder.extract(new, index));
                self.assign(storage, Held::Value(value), self.part_type(ty, 0));
            }
            return;
        }
        let mut value = self.value_of(whole, holder);
        if stored.is_flat() {
            value = self.builder.insert_lanes(value, swizzle.as_slice(), new);
        } else {
            let mut lanes: Vec<_> =
                (0..stored.vectors() * stored.length()).map(|at| self.component(value, at)).collect();
            for (&component, index) in swizzle.as_slice().iter().zip(0..) {
                lanes[component as usize] = self.builder.lane(new, index);
            }
            value = self.assemble_number(&lanes, stored);
        }
        self.write(base, Held::Value(value));
    }

    /// What a variable holds once `new` is assigned over `old`. Storage stays where it is, and takes the value.
    pub(super) fn assign(&mut self, old: Held, new: Held, ty: TypeId) -> Held {
        match old {
            Held::Value(_) | Held::Unset => return new,
            _ if old == new => {}
            Held::Memory(pointer) => self.store(self.memory[pointer], new),
            Held::Stage(node, vertex) if self.is_stage_output(node) => self.write_stage(node, vertex, new, ty),
            Held::Parts(parts) if parts.has_storage => {
                let mut assign =
                    |this: &mut Self, index, both: &[Held]| this.assign(both[0], both[1], this.part_type(ty, index));
                return self.combine_parts(&[old, new], &mut assign).unwrap_or_else(|| {
                    self.group_with(ty, &mut |this, index, _| {
                        let both = [old, new].map(|whole| this.part(whole, ty, Pick::Fixed(index)));
                        assign(this, index, &both)
                    })
                });
            }
            _ => return new,
        }
        old
    }
}
