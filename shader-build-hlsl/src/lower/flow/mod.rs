//! Control flow: constructs, the jumps out of them, and the state that each jump carries.

mod carried;
mod loops;
mod merge;
mod statements;

pub use carried::LateResources;
pub use loops::Unrolling;

use super::variables::SlotId;
use super::{Held, Lowerer};
use crate::hir::Hint;
use crate::ir::{ConstructId, ConstructKind, Merge, RegionId, Terminator, Value};

/// Where a jump goes, by the position of its construct in `Flow::scopes`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Jump {
    Exit(usize),
    Continue(usize),
}

/// A construct that is being lowered.
struct Scope {
    construct: ConstructId,
    kind: ConstructKind,
    /// The length of the journal, and the clock, when it began.
    mark: usize,
    start: u32,
    /// `Variables::region_start` outside it.
    outer_start: u32,
    exits: Vec<Edge>,
    continues: Vec<Edge>,
}

struct Edge {
    region: RegionId,
    /// What older variables hold at the jump, where that differs from the start of the construct.
    changes: Vec<(SlotId, Held)>,
    /// SPIR-V leaves one loop or switch at a time. A jump that goes further is taken up again after this one.
    onward: Option<Jump>,
}

/// Where `break`, `continue` and `return` go from here.
#[derive(Clone, Copy, Default)]
struct Targets {
    on_break: Option<Jump>,
    on_continue: Option<Jump>,
    on_return: Option<Jump>,
}

#[derive(Default)]
pub struct Flow {
    scopes: Vec<Scope>,
    targets: Targets,
    /// While edges merge: for each slot, one more than its row among the changed ones.
    rows: Vec<u32>,
    /// Room for the operands of a phi.
    values: Vec<Value>,
}

/// How deeply SPIR-V lets constructs nest.
const NESTING_LIMIT: usize = 1023;

impl Lowerer<'_> {
    fn enter(&mut self, construct: ConstructId) -> usize {
        if self.flow.scopes.len() == NESTING_LIMIT {
            self.error(format!("with calls inlined, control flow nests deeper than SPIR-V's limit of {NESTING_LIMIT}"));
        }
        let variables = &mut self.variables;
        variables.clock += 1;
        self.flow.scopes.push(Scope {
            construct,
            kind: self.builder.module.construct(construct).kind,
            mark: variables.journal.len(),
            start: variables.clock,
            outer_start: std::mem::replace(&mut variables.region_start, variables.clock),
            exits: Vec::new(),
            continues: Vec::new(),
        });
        self.flow.scopes.len() - 1
    }

    /// Undoes the assignments made since the innermost construct began.
    fn rewind(&mut self) {
        let (mark, variables) = (self.flow.scopes[self.flow.scopes.len() - 1].mark, &mut self.variables);
        while variables.journal.len() > mark {
            let Some((id, slot)) = variables.journal.pop() else { break };
            variables.slots[id.0 as usize] = slot;
        }
    }

    /// Lowers one region of the innermost construct. If control reaches its end, it leaves the construct.
    fn region(&mut self, contents: &mut dyn FnMut(&mut Self)) {
        let index = self.flow.scopes.len() - 1;
        self.builder.open_region(self.flow.scopes[index].construct);
        contents(self);
        self.jump(Jump::Exit(index));
        self.rewind();
    }

    fn jump(&mut self, jump: Jump) {
        if !self.builder.is_reachable() {
            return;
        }
        let scopes = &self.flow.scopes;
        let (Jump::Exit(target) | Jump::Continue(target)) = jump;
        let crossed = (target + 1..scopes.len()).rfind(|&index| scopes[index].kind != ConstructKind::If);
        let (taken, onward) = match (jump, crossed) {
            (Jump::Exit(_), Some(crossed)) => (Jump::Exit(crossed), Some(jump)),
            _ => (jump, None),
        };
        let terminator = match taken {
            Jump::Exit(index) => Terminator::Exit(scopes[index].construct),
            Jump::Continue(index) => Terminator::Continue(scopes[index].construct),
        };
        self.take_edge(taken, terminator, onward);
    }

    fn take_edge(&mut self, jump: Jump, terminator: Terminator, onward: Option<Jump>) {
        let (Jump::Exit(index) | Jump::Continue(index)) = jump;
        let (scope, variables) = (&mut self.flow.scopes[index], &self.variables);
        let mut changes = Vec::new();
        for &(id, _) in &variables.journal[scope.mark..] {
            if variables[id].birth < scope.start {
                changes.push((id, variables[id].held));
            }
        }
        let edge = Edge { region: self.builder.terminate(terminator), changes, onward };
        if matches!(jump, Jump::Exit(_)) { &mut scope.exits } else { &mut scope.continues }.push(edge);
    }

    /// Ends the innermost construct, and goes on with the merged state of its exits.
    fn leave(&mut self) {
        let Some(scope) = self.flow.scopes.pop() else { return };
        self.variables.region_start = scope.outer_start;
        self.builder.end(scope.construct);
        if scope.exits.is_empty() {
            self.builder.terminate(Terminator::Unreachable);
            return;
        }
        let merge = Merge::After(scope.construct);
        self.merge_edges(merge, &scope.exits);
        let mut onward: Vec<(Jump, Value)> = Vec::new();
        for jump in scope.exits.iter().filter_map(|edge| edge.onward) {
            if onward.iter().all(|known| known.0 != jump) {
                let flags: Vec<_> =
                    scope.exits.iter().map(|edge| self.builder.boolean(edge.onward == Some(jump))).collect();
                onward.push((jump, self.merge_values(merge, &flags)));
            }
        }
        // If no exit stays here, the last that goes on needs no test.
        let always = if scope.exits.iter().all(|edge| edge.onward.is_some()) { onward.pop() } else { None };
        for (jump, taken) in onward {
            self.when(taken, &mut |this| this.jump(jump));
        }
        always.into_iter().for_each(|(jump, _)| self.jump(jump));
    }

    /// Lowers `arm` for both truth values, or only for that of a constant condition.
    pub(super) fn branch(&mut self, condition: Value, hint: Hint, arm: &mut dyn FnMut(&mut Self, bool)) {
        if !self.builder.is_reachable() {
            return;
        }
        if let Some(constant) = self.builder.as_constant(condition) {
            return arm(self, constant != 0);
        }
        let construct = self.builder.begin(ConstructKind::If, &[condition], hint);
        self.enter(construct);
        self.region(&mut |this| arm(this, true));
        self.region(&mut |this| arm(this, false));
        self.leave();
    }

    pub fn when(&mut self, condition: Value, then: &mut dyn FnMut(&mut Self)) {
        self.branch(condition, Hint::None, &mut |this, taken| {
            if taken {
                then(this)
            }
        });
    }

    /// Lowers code that may be left early, by the jump that it is given.
    fn block(&mut self, contents: &mut dyn FnMut(&mut Self, Jump)) {
        if self.builder.is_reachable() {
            let selector = self.builder.uint(0);
            let construct = self.builder.begin(ConstructKind::Switch, &[selector], Hint::None);
            let index = self.enter(construct);
            self.region(&mut |this| contents(this, Jump::Exit(index)));
            self.leave();
        }
    }

    /// Ends the invocation with an instruction such as `OpKill`.
    pub fn stop(&mut self, op: spirv::Op, operands: &[Value]) {
        self.builder.effect(op, crate::ir::Ty::NONE, operands);
        self.builder.terminate(Terminator::Stop);
    }
}
