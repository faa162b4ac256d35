//! What variables hold from one round of a loop to the next.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::hash::HashMap;
use crate::hir::{LocalId, StmtId};
use crate::ir::Value;
use crate::lower::effects::{LoopEffects, Root};
use crate::lower::fields::Fields;
use crate::lower::places::PlaceId;
use crate::lower::values::Pick;
use crate::lower::variables::SlotId;
use crate::lower::{Held, Lowerer};
use crate::resources::NodeId;
use crate::source::Span;
use crate::types::{Type, TypeId};

/// Past this many fields, a loop visits only those that it writes.
const WIDE: u32 = 64;

/// The resource that a loop gives to a variable which holds none before it.
///
/// It is known only at the end of the loop's body, so the module is lowered again, and the variable then holds it from
/// the start. A key stands for one part of one variable in one loop.
pub type LateResources = HashMap<u64, LateResource>;

#[derive(Clone, Copy)]
pub enum LateResource {
    Single(NodeId),
    Element(NodeId),
    /// One or another, by their declarations.
    Conflict([Span; 2]),
}

/// The variables that a loop writes.
pub struct Carried {
    /// In the order of their numbers.
    pub phis: Vec<Value>,
    /// Each with what it holds at the start of a round, and its key.
    places: Vec<(PlaceId, Held, u64)>,
}

fn part_key(key: u64, index: u32) -> u64 {
    key.rotate_left(26).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ index as u64
}

fn is_among(phis: &[Value], value: Value) -> bool {
    phis.binary_search_by_key(&value.0, |phi| phi.0).is_ok()
}

impl Lowerer<'_> {
    /// Puts a phi in place of each value that the loop may change.
    pub(super) fn carry_into_loop(&mut self, body: StmtId, effects: &LoopEffects) -> Carried {
        let mut carried = Carried { phis: Vec::new(), places: Vec::new() };
        let key = FxBuildHasher.hash_one((body, self.frame().call));
        for ((place, fields), index) in self.written_places(effects).into_iter().zip(0..) {
            let (held, ty, key) = (self.peek(place), self.place_at(place).ty, part_key(key, index));
            let with_phis = self.carry(held, ty, fields, key, &mut carried.phis);
            if with_phis != held || !ty.is_numeric() && self.program.types.traits(ty).opaque {
                self.write(place, with_phis);
                carried.places.push((place, with_phis, key));
            }
        }
        carried
    }

    /// Gives the phis what the variables hold at the back edge.
    pub(super) fn carry_round_loop(&mut self, carried: &Carried) {
        for &(place, entry, key) in &carried.places {
            let now = self.peek(place);
            self.close_carried(entry, now, self.place_at(place).ty, key, &carried.phis);
        }
    }

    fn written_places(&mut self, effects: &LoopEffects) -> Vec<(PlaceId, Fields)> {
        let mut places = Vec::with_capacity(effects.writes.len());
        for &(root, fields) in &effects.writes {
            match root {
                Root::Local(local) => places.push((self.slot_place(self.local_slot(LocalId(local))), fields)),
                Root::Global(global) if self.resources.roots[global.0 as usize].is_none() => {
                    let slot = self.variables.globals[global.0 as usize];
                    places
                        .extend([(self.slot_place(slot), fields), (self.slot_place(SlotId(slot.0 + 1)), Fields::ALL)]);
                }
                Root::Global(_) => {}
            }
        }
        places
    }

    fn carry(&mut self, mut held: Held, ty: TypeId, fields: Fields, key: u64, phis: &mut Vec<Value>) -> Held {
        let (types, kind) = (&self.program.types, self.program.types.get(ty));
        let is_opaque = !ty.is_numeric() && types.traits(ty).opaque;
        if let (Held::Unset, Type::Object(_)) = (held, kind)
            && let Some(&late) = self.late_resources.get(&key)
        {
            held = match late {
                LateResource::Single(node) => Held::Resource(node, Value::NONE),
                LateResource::Element(node) => Held::Resource(node, self.builder.uint(0)),
                LateResource::Conflict(declarations) => self.conflict_between(declarations),
            };
        }
        let mut phi_for = |this: &mut Self, entry: Value| {
            // Two parameters may stand for the same variable.
            if is_among(phis, entry) {
                return entry;
            }
            phis.push(this.builder.loop_phi(entry));
            phis[phis.len() - 1]
        };
        let is_struct = matches!(kind, Type::Struct(_));
        match held {
            Held::Memory(_) => held,
            Held::Stage(node, _) if self.is_stage_output(node) => held,
            Held::Parts(mut parts) if is_struct && parts.len > WIDE => {
                for index in fields.among(parts.len) {
                    let (part, part_ty) = (self.parts.get(parts, index), self.part_type(ty, index));
                    let carried = self.carry(part, part_ty, Fields::ALL, part_key(key, index), phis);
                    parts = self.parts.with(parts, index, carried);
                    if !self.spend() {
                        break;
                    }
                }
                Held::Parts(parts)
            }
            _ if is_struct || is_opaque && matches!(kind, Type::Array(_, Some(_))) => {
                self.group_with(ty, &mut |this, index, part_ty| {
                    let part = this.part(held, ty, Pick::Fixed(index));
                    let is_kept = is_struct && !fields.has(index);
                    if is_kept { part } else { this.carry(part, part_ty, Fields::ALL, part_key(key, index), phis) }
                })
            }
            Held::Resource(node, index @ Value(1..)) => {
                Held::Resource(node, phi_for(self, self.builder.module.resolve(index)))
            }
            _ if is_opaque => held,
            _ => {
                let entry = self.value_of(held, ty);
                Held::Value(phi_for(self, entry))
            }
        }
    }

    fn close_carried(&mut self, entry: Held, now: Held, ty: TypeId, key: u64, phis: &[Value]) {
        match (entry, now) {
            _ if entry == now => {}
            (Held::Value(phi), _) if is_among(phis, phi) => {
                let back = self.value_of(now, ty);
                self.builder.close_loop_phi(phi, back);
            }
            (Held::Parts(parts), Held::Parts(_)) if parts.len > WIDE => {
                self.combine_parts(&[entry, now], &mut |this, index, both| {
                    this.close_carried(both[0], both[1], this.part_type(ty, index), part_key(key, index), phis);
                    both[0]
                });
            }
            (Held::Parts(parts), _) => {
                for index in 0..parts.len {
                    let (entry, now) = (self.parts.get(parts, index), self.part(now, ty, Pick::Fixed(index)));
                    self.close_carried(entry, now, self.part_type(ty, index), part_key(key, index), phis);
                }
            }
            (Held::Resource(node, phi), Held::Resource(same, back)) if node == same && is_among(phis, phi) => {
                self.builder.close_loop_phi(phi, back)
            }
            (Held::Resource(node, _), Held::Resource(same, _)) if node == same => {}
            (Held::Unset, _) if self.program.types.object(ty).is_some() => {
                let late = match now {
                    Held::Resource(node, Value::NONE) => LateResource::Single(node),
                    Held::Resource(node, _) => LateResource::Element(node),
                    Held::Conflict(conflict) => LateResource::Conflict(self.conflicts[conflict as usize]),
                    Held::Choice(..) => LateResource::Conflict(Default::default()),
                    _ => return,
                };
                self.late_resources.entry(key).or_insert(late);
            }
            (
                Held::Resource(..) | Held::Query(_) | Held::Choice(..),
                Held::Resource(..) | Held::Query(_) | Held::Choice(..) | Held::Conflict(_),
            ) => {
                let conflict = self.conflict(&[entry, now]);
                self.report_unknown_resource(conflict);
            }
            _ => {}
        }
    }
}
