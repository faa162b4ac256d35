//! Loops, kept or unrolled.

use super::{Jump, Targets};
use crate::hir::{ExprId, ExprKind, Hint, LocalId, StmtId};
use crate::ir::{Merge, Terminator, Value};
use crate::lower::effects::{ALL, Fields, LoopEffects, Root, field_bit};
use crate::lower::places::PlaceId;
use crate::lower::values::Pick;
use crate::lower::variables::SlotId;
use crate::lower::{Held, Lowerer};
use crate::types::{Type, TypeId};

/// The most rounds that `[unroll]` writes out. Any further ones stay a loop.
const UNROLL_LIMIT: u32 = 1024;

/// An `[unroll]` loop that DXC leaves to the driver is left here too: its copies would be large, and no faster.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unrolling {
    Sparing,
    /// There was such a loop.
    Spared,
    /// That gave an error, perhaps because something must be a constant.
    Always,
}

#[derive(Clone, Copy)]
pub struct Loop<'a> {
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: StmtId,
    pub tests_first: bool,
    pub hint: Hint,
    pub effects: &'a LoopEffects,
}

impl Lowerer<'_> {
    pub(super) fn looping(&mut self, looping: Loop) {
        let outer = self.flow.targets;
        let varies = looping.condition.is_some_and(|it| !matches!(self.program[it].kind, ExprKind::Constant(1)));
        if looping.hint != Hint::Unroll || !varies {
            self.kept_loop(looping);
        } else if looping.effects.suits_driver && self.unrolling != Unrolling::Always {
            self.unrolling = Unrolling::Spared;
            self.kept_loop(looping);
        } else if looping.effects.breaks {
            self.block(&mut |this, exit| {
                this.flow.targets.on_break = Some(exit);
                this.unrolled_loop(looping);
            });
        } else {
            self.unrolled_loop(looping);
        }
        self.flow.targets = outer;
    }

    fn unrolled_loop(&mut self, looping: Loop) {
        // The test of each round is done by the time that the rest becomes a loop.
        let rest = Loop { tests_first: false, ..looping };
        for round in 0..UNROLL_LIMIT {
            if let Some(condition) = looping.condition.filter(|_| looping.tests_first || round > 0) {
                let condition = self.value(condition);
                if self.builder.as_constant(condition) != Some(1) {
                    return self.when(condition, &mut |this| this.kept_loop(rest));
                }
            }
            if !self.builder.is_reachable() {
                return;
            }
            if looping.effects.continues {
                self.block(&mut |this, exit| {
                    this.flow.targets.on_continue = Some(exit);
                    this.statement(looping.body, false);
                });
            } else {
                self.statement(looping.body, false);
            }
            looping.step.map(|step| self.peek_expr(step));
        }
        self.kept_loop(Loop { tests_first: true, ..looping });
    }

    fn kept_loop(&mut self, looping: Loop) {
        if !self.builder.is_reachable() {
            return;
        }
        let (mut phis, mut carried) = (Vec::new(), Vec::new());
        for (place, fields) in self.written_places(looping.effects) {
            let (held, ty) = (self.peek(place), self.place_at(place).ty);
            let with_phis = self.carry(held, ty, fields, &mut phis);
            if with_phis != held || !ty.is_numeric() && self.program.types.traits(ty).opaque {
                self.write(place, with_phis);
                carried.push((place, with_phis));
            }
        }
        let construct = self.builder.begin_loop(&phis, looping.hint);
        let index = self.enter(construct);
        self.flow.targets = Targets {
            on_break: Some(Jump::Exit(index)),
            on_continue: Some(Jump::Continue(index)),
            ..self.flow.targets
        };
        if let Some(condition) = looping.condition.filter(|_| looping.tests_first) {
            let condition = self.value(condition);
            self.branch(condition, Hint::None, &mut |this, holds| {
                if !holds {
                    this.jump(Jump::Exit(index))
                }
            });
        }
        self.statement(looping.body, false);
        self.jump(Jump::Continue(index));
        self.rewind();

        self.builder.open_region(construct);
        let continues = std::mem::take(&mut self.flow.scopes[index].continues);
        let mut repeats = Value::NONE;
        if !continues.is_empty() {
            self.merge_edges(Merge::Continuing(construct), &continues);
            looping.step.map(|step| self.peek_expr(step));
            if let Some(condition) = looping.condition.filter(|_| !looping.tests_first) {
                repeats = self.value(condition);
            }
            if !self.builder.is_reachable() {
                self.error("the step or the condition of this loop never ends");
            }
            // A loop such as `do { ... } while (false)` never takes its back edge.
            if repeats == Value::NONE || self.builder.as_constant(repeats) != Some(0) {
                for (place, entry) in carried {
                    let now = self.peek(place);
                    self.close_carried(entry, now, self.place_at(place).ty, &phis);
                }
            }
        }
        for phi in phis {
            if self.builder.op(phi) == spirv::Op::Phi && self.builder.module[phi].operands.len == 1 {
                self.builder.close_loop_phi(phi, phi);
            }
        }
        if repeats == Value::NONE {
            self.builder.terminate(Terminator::Repeat(construct, repeats));
        } else {
            self.take_edge(Jump::Exit(index), Terminator::Repeat(construct, repeats), None);
        }
        self.rewind();
        self.leave();
    }

    fn written_places(&mut self, effects: &LoopEffects) -> Vec<(PlaceId, Fields)> {
        let mut places = Vec::with_capacity(effects.writes.len());
        for &(root, fields) in &effects.writes {
            match root {
                Root::Local(local) => places.push((self.slot_place(self.local_slot(LocalId(local))), fields)),
                Root::Global(global) if self.resources.roots[global.0 as usize].is_none() => {
                    let slot = self.variables.globals[global.0 as usize];
                    places.extend([(self.slot_place(slot), fields), (self.slot_place(SlotId(slot.0 + 1)), ALL)]);
                }
                Root::Global(_) => {}
            }
        }
        places
    }

    /// `held` with a phi in place of each value that may change.
    fn carry(&mut self, held: Held, ty: TypeId, fields: Fields, phis: &mut Vec<Value>) -> Held {
        let types = &self.program.types;
        let is_opaque = !ty.is_numeric() && types.traits(ty).opaque;
        let mut phi_for = |this: &mut Self, entry: Value| {
            // Two parameters may stand for the same variable.
            if phis.binary_search_by_key(&entry.0, |phi| phi.0).is_err() {
                phis.push(this.builder.loop_phi(entry));
                return phis[phis.len() - 1];
            }
            entry
        };
        match (held, types.get(ty)) {
            (Held::Memory(_), _) => held,
            (Held::Stage(node, _), _) if self.is_stage_output(node) => held,
            (_, Type::Struct(_)) | (_, Type::Array(_, Some(_)))
                if is_opaque || !matches!(types.get(ty), Type::Array(..)) =>
            {
                let is_struct = matches!(types.get(ty), Type::Struct(_));
                self.group_with(ty, &mut |this, index, part_ty| {
                    let part = this.part(held, ty, Pick::Fixed(index));
                    if is_struct && fields & field_bit(index) == 0 {
                        part
                    } else {
                        this.carry(part, part_ty, ALL, phis)
                    }
                })
            }
            (Held::Resource(node, index @ Value(1..)), _) => {
                Held::Resource(node, phi_for(self, self.builder.module.resolve(index)))
            }
            _ if is_opaque => held,
            _ => {
                let entry = self.value_of(held, ty);
                Held::Value(phi_for(self, entry))
            }
        }
    }

    /// Gives the phis in `entry` what the same parts hold at the back edge.
    fn close_carried(&mut self, entry: Held, now: Held, ty: TypeId, phis: &[Value]) {
        let is_phi = |value: Value| phis.binary_search_by_key(&value.0, |phi| phi.0).is_ok();
        match (entry, now) {
            _ if entry == now => {}
            (Held::Value(phi), _) if is_phi(phi) => {
                let back = self.value_of(now, ty);
                self.builder.close_loop_phi(phi, back);
            }
            (Held::Parts(run), _) => {
                for index in 0..run.len {
                    let part = self.part(now, ty, Pick::Fixed(index));
                    self.close_carried(self.parts[(run.start + index) as usize], part, self.part_type(ty, index), phis);
                }
            }
            (Held::Resource(node, phi), Held::Resource(same, back)) if node == same && is_phi(phi) => {
                self.builder.close_loop_phi(phi, back)
            }
            (Held::Resource(node, _), Held::Resource(same, _)) if node == same => {}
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

impl Lowerer<'_> {
    /// A loop of the compiler's own, over a `uint` from 0 to below `count`. The body assigns to no variable.
    pub(in crate::lower) fn count_up_to(&mut self, count: u32, body: &mut dyn FnMut(&mut Self, Value)) {
        use crate::types::fold::BinaryOp;
        if !self.builder.is_reachable() {
            return;
        }
        let zero = self.builder.uint(0);
        let index = self.builder.loop_phi(zero);
        let construct = self.builder.begin_loop(&[index], Hint::None);
        body(self, index);
        self.builder.terminate(Terminator::Continue(construct));
        self.builder.open_region(construct);
        let next = self.builder.binary_with(BinaryOp::Add, index, 1);
        let repeats = self.builder.binary_with(BinaryOp::Less, next, count as u64);
        self.builder.close_loop_phi(index, next);
        self.builder.terminate(Terminator::Repeat(construct, repeats));
        self.builder.end(construct);
    }
}
