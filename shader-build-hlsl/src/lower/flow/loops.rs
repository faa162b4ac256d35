//! Loops, kept or unrolled.

use super::{Jump, Targets};
use crate::hir::{ExprId, ExprKind, Hint, Program, StmtId};
use crate::ir::{Merge, Terminator, Value};
use crate::lower::Lowerer;
use crate::lower::effects::LoopEffects;
use crate::types::TypeId;
use crate::types::fold::BinaryOp;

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

/// Whether the code of an expression may have a block that leads nowhere, as a call's and `clip`'s may.
fn may_have_dead_end(program: &Program, id: ExprId) -> bool {
    let mut found = match program[id].kind {
        ExprKind::Call(..) => true,
        ExprKind::Intrinsic(..) => program[id].ty == TypeId::VOID,
        _ => false,
    };
    program.for_each_operand(id, &mut |operand| found = found || may_have_dead_end(program, operand));
    found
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
            self.body_and_step(looping);
        }
        self.kept_loop(Loop { tests_first: true, ..looping });
    }

    /// One round, in which `continue` only leaves the body.
    fn body_and_step(&mut self, looping: Loop) {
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

    fn exit_unless(&mut self, condition: Option<ExprId>, scope: usize) {
        let Some(condition) = condition.map(|condition| self.value(condition)) else { return };
        self.branch(condition, Hint::None, &mut |this, holds| {
            if !holds {
                this.jump(Jump::Exit(scope))
            }
        });
    }

    fn kept_loop(&mut self, looping: Loop) {
        if !self.builder.is_reachable() {
            return;
        }
        let carried = self.carry_into_loop(looping.body, looping.effects);
        let construct = self.builder.begin_loop(&carried.phis, looping.hint);
        let index = self.enter(construct);
        self.flow.targets = Targets {
            on_break: Some(Jump::Exit(index)),
            on_continue: Some(Jump::Continue(index)),
            ..self.flow.targets
        };
        self.exit_unless(looping.condition.filter(|_| looping.tests_first), index);
        let (mut step, mut last_test) = (looping.step, looping.condition.filter(|_| !looping.tests_first));
        // In SPIR-V every path from the place that `continue` goes to must reach the back edge.
        if step.into_iter().chain(last_test).any(|expr| may_have_dead_end(self.program, expr)) {
            self.body_and_step(looping);
            self.exit_unless(last_test, index);
            (step, last_test) = (None, None);
        } else {
            self.statement(looping.body, false);
        }
        self.jump(Jump::Continue(index));
        self.rewind();

        self.builder.open_region(construct);
        let continues = std::mem::take(&mut self.flow.scopes[index].continues);
        let mut repeats = Value::NONE;
        if !continues.is_empty() {
            self.merge_edges(Merge::Continuing(construct), &continues);
            step.map(|step| self.peek_expr(step));
            if let Some(condition) = last_test {
                repeats = self.value(condition);
            }
            // A loop such as `do { ... } while (false)` never takes its back edge.
            if repeats == Value::NONE || self.builder.as_constant(repeats) != Some(0) {
                self.carry_round_loop(&carried);
            }
        }
        for phi in carried.phis {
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

    /// A loop of the compiler's own, over a `uint` from 0 to below `count`. The body assigns to no variable.
    pub(in crate::lower) fn count_up_to(&mut self, count: u32, body: &mut dyn FnMut(&mut Self, Value)) {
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
