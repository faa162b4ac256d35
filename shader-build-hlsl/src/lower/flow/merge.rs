//! Merges what variables hold on the edges into one block.

use super::Edge;
use crate::ir::{ConstructId, Merge, Value};
use crate::lower::values::Pick;
use crate::lower::variables::SlotId;
use crate::lower::{Held, Lowerer};
use crate::source::Span;
use crate::types::{Type, TypeId};

impl Lowerer<'_> {
    /// The variables must hold what they held when the construct began.
    pub(super) fn merge_edges(&mut self, merge: Merge, edges: &[Edge]) {
        if let [edge] = edges {
            return edge.changes.iter().for_each(|&(slot, held)| self.set(slot, held));
        }
        let (mut slots, mut table) = (Vec::<SlotId>::new(), Vec::new());
        if self.flow.rows.len() < self.variables.slots.len() {
            self.flow.rows.resize(self.variables.slots.len(), 0);
        }
        for (column, edge) in edges.iter().enumerate() {
            for &(slot, held) in &edge.changes {
                let row = &mut self.flow.rows[slot.0 as usize];
                if *row == 0 {
                    slots.push(slot);
                    *row = slots.len() as u32;
                    table.resize(slots.len() * edges.len(), self.variables[slot].held);
                }
                table[(*row as usize - 1) * edges.len() + column] = held;
            }
        }
        slots.iter().for_each(|slot| self.flow.rows[slot.0 as usize] = 0);
        for (slot, row) in slots.into_iter().zip(table.chunks(edges.len())) {
            let merged = self.merge_held(merge, edges, row, self.variables[slot].ty);
            self.set(slot, merged);
        }
    }

    pub(super) fn merge_values(&mut self, merge: Merge, values: &[Value]) -> Value {
        if values.iter().all(|&value| value == values[0]) { values[0] } else { self.builder.phi(merge, values) }
    }

    /// Runs `compute` at the end of each edge's region.
    fn on_edges(&mut self, edges: &[Edge], row: &[Held], compute: &mut dyn FnMut(&mut Self, Held)) {
        let mut at = 0;
        while at < edges.len() {
            let here = self.builder.reenter(edges[at].region);
            compute(self, row[at]);
            self.builder.leave_again(here);
            at += 1;
        }
    }

    fn merge_held(&mut self, merge: Merge, edges: &[Edge], row: &[Held], ty: TypeId) -> Held {
        let (Merge::After(construct) | Merge::Continuing(construct) | Merge::Header(construct)) = merge;
        let Some(&first) = row.iter().find(|held| !matches!(held, Held::Unset)) else { return Held::Unset };
        // Where nothing was assigned any value will do, if it is sure to have been computed.
        if row.iter().all(|&held| held == first || held == Held::Unset && self.is_ready_before(first, construct)) {
            return first;
        }
        let types = &self.program.types;
        let is_opaque = !ty.is_numeric() && types.traits(ty).opaque;
        if let (Held::Resource(..) | Held::Stage(..), true) = (first, is_opaque)
            && let Some(merged) = self.merge_indices(merge, row, first)
        {
            return merged;
        }
        match types.get(ty) {
            Type::Struct(_) | Type::Array(_, Some(_)) if is_opaque || !types.fields(ty).is_empty() => {
                let mut merge_part = |this: &mut Self, index, parts: &[Held]| {
                    this.merge_held(merge, edges, parts, this.part_type(ty, index))
                };
                self.combine_parts(row, &mut merge_part).unwrap_or_else(|| {
                    let mut parts = Vec::new();
                    self.group_with(ty, &mut |this, index, _| {
                        parts.clear();
                        this.on_edges(edges, row, &mut |this, it| parts.push(this.part(it, ty, Pick::Fixed(index))));
                        merge_part(this, index, &parts)
                    })
                })
            }
            _ if is_opaque => self.conflict(row),
            Type::Struct(_) | Type::Void => Held::Unset,
            _ => {
                let mut values = std::mem::take(&mut self.flow.values);
                values.clear();
                self.on_edges(edges, row, &mut |this, held| values.push(this.value_of(held, ty)));
                let merged = self.merge_values(merge, &values);
                self.flow.values = values;
                Held::Value(merged)
            }
        }
    }

    fn is_ready_before(&self, held: Held, construct: ConstructId) -> bool {
        match held {
            Held::Value(value) | Held::Resource(_, value) | Held::Stage(_, value) => {
                self.builder.precedes(value, construct)
            }
            Held::Deferred(pointer) => self.builder.precedes(self.memory[pointer].newest, construct),
            Held::Parts(_) | Held::Choice(..) => false,
            _ => true,
        }
    }

    /// Elements of one array of resources merge their indices.
    fn merge_indices(&mut self, merge: Merge, row: &[Held], first: Held) -> Option<Held> {
        let Held::Resource(node, Value(1..)) = first else { return None };
        let zero = self.builder.uint(0);
        let indices = row.iter().map(|&held| match held {
            Held::Resource(other, index @ Value(1..)) if other == node => Some(self.builder.module.resolve(index)),
            Held::Unset => Some(zero),
            _ => None,
        });
        let indices: Vec<_> = indices.collect::<Option<_>>()?;
        Some(Held::Resource(node, self.merge_values(merge, &indices)))
    }

    pub(super) fn conflict(&mut self, row: &[Held]) -> Held {
        if let Some(&earlier) = row.iter().find(|held| matches!(held, Held::Conflict(_))) {
            return earlier;
        }
        let mut declarations = row.iter().filter_map(|&held| self.declaration_of(held));
        let first = declarations.next().unwrap_or_default();
        let second = declarations.find(|&span| span != first).unwrap_or_default();
        self.conflict_between([first, second])
    }

    pub(super) fn conflict_between(&mut self, declarations: [Span; 2]) -> Held {
        self.conflicts.push(declarations);
        Held::Conflict(self.conflicts.len() as u32 - 1)
    }
}
