//! Lowers statements. `is_tail` says that nothing of the function follows, so that a `return` needs no jump.

use spirv::Op;

use super::loops::Loop;
use super::{Jump, Targets};
use crate::hir::{Case, Hint, StmtId, StmtKind};
use crate::ir::{ConstructKind, Ty, Value};
use crate::lower::{Held, Lowerer};
use crate::options::{Extensions, TargetEnv};

/// How deeply early returns may nest the rest of their function, before they jump instead.
const TAIL_NESTING: u32 = 200;

/// The most labels that SPIR-V allows a switch.
const LABEL_LIMIT: usize = 16_383;

impl Lowerer<'_> {
    pub(in crate::lower) fn function_body(&mut self, body: StmtId, returns: u32) {
        let outer = std::mem::take(&mut self.flow.targets);
        if returns == 0 || returns == 1 && self.always_returns(body) {
            self.statement(body, true);
        } else {
            self.block(&mut |this, exit| {
                this.flow.targets = Targets { on_return: Some(exit), ..Targets::default() };
                this.statement(body, true);
            });
        }
        self.flow.targets = outer;
    }

    fn always_returns(&self, id: StmtId) -> bool {
        match self.program[id].kind {
            StmtKind::Return(_) => true,
            StmtKind::Block(run) => {
                run.of(&self.program.stmt_lists).last().is_some_and(|&last| self.always_returns(last))
            }
            StmtKind::If { then, otherwise: Some(otherwise), .. } => {
                self.always_returns(then) && self.always_returns(otherwise)
            }
            _ => false,
        }
    }

    fn statements(&mut self, list: &[StmtId], is_tail: bool) {
        for (index, &id) in list.iter().enumerate() {
            let rest = &list[index + 1..];
            if is_tail && (rest.is_empty() || self.always_returns(id)) {
                return self.statement(id, true);
            }
            // In `if (c) return a; rest`, the rest is the other arm.
            if let (StmtKind::If { condition, then, otherwise, hint }, true) =
                (self.program[id].kind, is_tail && self.depth < TAIL_NESTING)
                && let Some(returning) =
                    [Some(then), otherwise].into_iter().flatten().find(|&arm| self.always_returns(arm))
                && self.builder.is_reachable()
            {
                self.builder.span = self.program[id].span;
                let condition = self.value(condition);
                self.depth += 1;
                self.branch(condition, hint, &mut |this, taken| {
                    let arm = if taken { Some(then) } else { otherwise };
                    arm.into_iter().for_each(|arm| this.statement(arm, arm == returning));
                    if arm != Some(returning) {
                        this.statements(rest, true);
                    }
                });
                self.depth -= 1;
                return;
            }
            self.statement(id, false);
        }
    }

    pub(super) fn statement(&mut self, id: StmtId, is_tail: bool) {
        let (program, stmt) = (self.program, self.program[id]);
        if !self.builder.is_reachable() || !self.spend() {
            return;
        }
        self.builder.span = stmt.span;
        self.depth += 1;
        let places = self.places.len();
        match stmt.kind {
            StmtKind::Block(run) => self.statements(run.of(&program.stmt_lists), is_tail),
            StmtKind::Expr(expr) => {
                self.peek_expr(expr);
            }
            StmtKind::Declare(local, initializer) => {
                // The initializer may name the variable, which holds nothing yet.
                let slot = self.local_slot(local);
                self.variables.slots[slot.0 as usize].held = Held::Unset;
                self.variables.slots[slot.0 as usize].birth = self.variables.clock;
                let initial = initializer.map_or(Held::Unset, |initializer| self.expr(initializer));
                self.declare_local(local, initial);
            }
            StmtKind::InitializeOnce(global, initializer) => self.initialize_once(global, initializer),
            StmtKind::If { condition, then, otherwise, hint } => {
                let condition = self.value(condition);
                self.branch(condition, hint, &mut |this, taken| {
                    if let Some(arm) = if taken { Some(then) } else { otherwise } {
                        this.statement(arm, is_tail);
                    }
                });
            }
            StmtKind::Loop { condition, step, body, tests_first, hint } => {
                self.looping(Loop { condition, step, body, tests_first, hint, effects: &self.effects.loops[&id] });
            }
            StmtKind::Switch { selector, cases, hint } => {
                let selector = self.value(selector);
                self.switch(selector, cases.of(&program.cases), hint);
            }
            StmtKind::Break => self.flow.targets.on_break.into_iter().for_each(|jump| self.jump(jump)),
            StmtKind::Continue => self.flow.targets.on_continue.into_iter().for_each(|jump| self.jump(jump)),
            StmtKind::Discard => self.discard(),
            StmtKind::Return(value) => {
                if let Some(value) = value {
                    let held = self.expr(value);
                    self.set(self.frame().result, held);
                }
                self.flow.targets.on_return.filter(|_| !is_tail).into_iter().for_each(|jump| self.jump(jump));
            }
        }
        self.places.truncate(places);
        self.depth -= 1;
    }

    /// In Direct3D a discarded pixel goes on running, so that its neighbours keep their derivatives.
    pub fn discard(&mut self) {
        let is_asked_for = matches!(self.options.extensions, Extensions::Only(_))
            && self.options.extensions.allows("SPV_EXT_demote_to_helper_invocation");
        let is_core = matches!(self.options.target_env, None | Some(TargetEnv::Vulkan1_3 | TargetEnv::Vulkan1_4));
        if (is_asked_for || is_core) && !self.for_wgpu() {
            self.builder.effect(Op::DemoteToHelperInvocation, Ty::NONE, &[]);
        } else {
            self.stop(Op::Kill, &[]);
        }
    }

    /// A case that falls through gets its own copy of what follows, since naga reads fall-through wrongly.
    fn switch(&mut self, selector: Value, cases: &[Case], hint: Hint) {
        if !self.builder.is_reachable() {
            return;
        }
        let outer = self.flow.targets;
        let default = cases.iter().position(|case| case.label.is_none()).unwrap_or(cases.len());
        if let Some(constant) = self.builder.as_constant(selector) {
            let chosen = cases.iter().position(|case| case.label == Some(constant)).unwrap_or(default);
            self.block(&mut |this, exit| this.cases_from(cases, chosen, exit));
        } else {
            if cases.len() > LABEL_LIMIT {
                self.error(format!("this switch has more than SPIR-V's limit of {LABEL_LIMIT} labels"));
            }
            let construct = self.builder.begin(ConstructKind::Switch, &[selector], hint);
            let exit = Jump::Exit(self.enter(construct));
            let mut start = 0;
            for group in cases.split_inclusive(|case| case.body.len > 0) {
                if let Some(labels) = group.iter().map(|case| case.label).collect() {
                    self.builder.module.constructs[construct.0 as usize].labels.push(labels);
                    self.region(&mut |this| this.cases_from(cases, start, exit));
                }
                start += group.len();
            }
            self.region(&mut |this| this.cases_from(cases, default, exit));
            self.leave();
        }
        self.flow.targets = outer;
    }

    fn cases_from(&mut self, cases: &[Case], start: usize, exit: Jump) {
        let program = self.program;
        self.flow.targets.on_break = Some(exit);
        for case in &cases[start..] {
            if !self.builder.is_reachable() {
                break;
            }
            self.statements(case.body.of(&program.stmt_lists), false);
        }
    }
}
