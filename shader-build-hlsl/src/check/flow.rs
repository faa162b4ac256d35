//! What the paths through a body show: a missing `return`, an output that is not set, a variable read before it is.
//!
//! A variable counts as set once any part of it is, so that filling an array or a struct piece by piece is never blamed.

use super::Checker;
use crate::diagnostics::Diagnostics;
use crate::hir::{Argument, ExprId, ExprKind, Function, FunctionId, LocalId, Modifiers, Program, StmtId, StmtKind};
use crate::source::{Interner, Span};
use crate::types::TypeId;

/// What holds at one point of a body. Each of the first 64 variables that start without a value has a bit.
#[derive(Clone, Copy)]
struct State {
    is_reachable: bool,
    /// No path to here sets these.
    never_set: u64,
    /// Some path to here does not set these.
    maybe_unset: u64,
}

const UNREACHABLE: State = State { is_reachable: false, never_set: u64::MAX, maybe_unset: 0 };

impl State {
    fn join(self, other: State) -> State {
        State {
            is_reachable: self.is_reachable || other.is_reachable,
            never_set: self.never_set & other.never_set,
            maybe_unset: self.maybe_unset | other.maybe_unset,
        }
    }
}

struct Flow<'a> {
    program: &'a Program,
    function: &'a Function,
    interner: &'a Interner,
    diagnostics: &'a mut Diagnostics,
    state: State,
    /// The locals that have a bit, in its order.
    watched: Vec<u32>,
    /// The states at the `break`s and `continue`s of the innermost construct, and at the function's exits.
    breaks: State,
    continues: State,
    exits: State,
    /// Each `return`, with the variables that may be unset there.
    returns: Vec<(u64, Span)>,
    /// Reads of variables that nothing has set. One inside a loop is excused if the loop sets the variable later.
    early_reads: Vec<(u64, LocalId, Span)>,
}

impl Checker<'_> {
    pub(super) fn check_flow(&mut self, id: FunctionId, body: StmtId) {
        let function = &self.program[id];
        let mut flow = Flow {
            program: &self.program,
            function,
            interner: self.interner,
            diagnostics: self.diagnostics,
            state: State { is_reachable: true, never_set: 0, maybe_unset: 0 },
            watched: Vec::new(),
            breaks: UNREACHABLE,
            continues: UNREACHABLE,
            exits: UNREACHABLE,
            returns: Vec::new(),
            early_reads: Vec::new(),
        };
        for (index, parameter) in function.parameters().iter().enumerate() {
            if !parameter.modifiers.has(Modifiers::IN) {
                flow.watch(LocalId(index as u32));
            }
        }
        flow.statement(body);
        flow.report(self.program[body].span);
    }
}

impl Flow<'_> {
    fn report(&mut self, end: Span) {
        let function = self.function;
        if self.state.is_reachable && function.result() != TypeId::VOID && function.result() != TypeId::ERROR {
            let text = format!(
                "`{}` can reach its end without returning a value",
                self.interner.text(function.declaration.name)
            );
            self.diagnostics.warning(end, "return-type", text);
        }
        let exits = self.exits.join(self.state);
        for (index, parameter) in function.parameters().iter().enumerate() {
            let bit = self.bit(LocalId(index as u32));
            let is_mesh_output =
                parameter.modifiers.has(Modifiers::VERTICES.with(Modifiers::INDICES).with(Modifiers::PRIMITIVES));
            if exits.maybe_unset & bit != 0 && !is_mesh_output {
                let when = if exits.never_set & bit != 0 { "never set" } else { "not set on every path" };
                let text = format!("the output `{}` is {when}", self.interner.text(parameter.name));
                let exit = self.returns.iter().find(|(unset, _)| unset & bit != 0).map_or(end, |&(_, span)| span);
                self.diagnostics
                    .warning(parameter.span, "parameter-usage", text)
                    .note(exit, "the function can end here without it");
            }
        }
        let mut reported = 0;
        for &(bit, local, span) in &self.early_reads {
            if reported & bit == 0 {
                let declaration = &function.locals[local.0 as usize];
                let text = format!("`{}` is used before it is given a value", self.interner.text(declaration.name));
                self.diagnostics.warning(span, "uninitialized", text).note(declaration.span, "it is declared here");
            }
            reported |= bit;
        }
    }

    fn watch(&mut self, local: LocalId) {
        let traits = self.program.types.traits(self.function.locals[local.0 as usize].ty);
        if self.watched.len() < 64 && traits.data && !traits.opaque {
            let bit = 1 << self.watched.len();
            self.watched.push(local.0);
            if self.state.is_reachable {
                self.state.never_set |= bit;
                self.state.maybe_unset |= bit;
            }
        }
    }

    fn bit(&self, local: LocalId) -> u64 {
        self.watched.iter().position(|&watched| watched == local.0).map_or(0, |position| 1 << position)
    }

    fn statement(&mut self, id: StmtId) {
        let program = self.program;
        match program[id].kind {
            StmtKind::Block(statements) => {
                statements.of(&program.stmt_lists).iter().for_each(|&inner| self.statement(inner))
            }
            StmtKind::Expr(value) | StmtKind::InitializeOnce(_, value) | StmtKind::Declare(_, Some(value)) => {
                self.read(value)
            }
            StmtKind::Declare(local, None) => self.watch(local),
            StmtKind::If { condition, then, otherwise, .. } => {
                let (yes, no) = self.branch(Some(condition));
                self.state = yes;
                self.statement(then);
                let after_then = std::mem::replace(&mut self.state, no);
                otherwise.into_iter().for_each(|otherwise| self.statement(otherwise));
                self.state = self.state.join(after_then);
            }
            StmtKind::Loop { condition, step, body, tests_first, .. } => {
                self.repeat(condition, step, body, tests_first)
            }
            StmtKind::Switch { selector, cases, .. } => {
                self.read(selector);
                let entry = std::mem::replace(&mut self.state, UNREACHABLE);
                let outer = std::mem::replace(&mut self.breaks, UNREACHABLE);
                let cases = cases.of(&program.cases);
                for case in cases {
                    self.state = self.state.join(entry);
                    case.body.of(&program.stmt_lists).iter().for_each(|&inner| self.statement(inner));
                }
                self.state = self.state.join(std::mem::replace(&mut self.breaks, outer));
                if cases.iter().all(|case| case.label.is_some()) && !self.covers_enum(selector, cases.len()) {
                    self.state = self.state.join(entry);
                }
            }
            StmtKind::Break => self.breaks = self.breaks.join(std::mem::replace(&mut self.state, UNREACHABLE)),
            StmtKind::Continue => self.continues = self.continues.join(std::mem::replace(&mut self.state, UNREACHABLE)),
            StmtKind::Discard => self.state.maybe_unset = 0,
            StmtKind::Return(value) => {
                value.into_iter().for_each(|value| self.read(value));
                if self.state.maybe_unset != 0 {
                    self.returns.push((self.state.maybe_unset, program[id].span));
                }
                self.exits = self.exits.join(std::mem::replace(&mut self.state, UNREACHABLE));
            }
        }
    }

    /// Whether a `switch` over an enum has as many labels as that has values.
    fn covers_enum(&self, selector: ExprId, labels: usize) -> bool {
        let ExprKind::Convert(value) = self.program[selector].kind else { return false };
        let crate::types::Type::Enum(id) = self.program.types.get(self.program[value].ty) else { return false };
        let variants = &self.program.types.enums[id.0 as usize].variants;
        variants.iter().map(|variant| variant.2).collect::<std::collections::HashSet<_>>().len() <= labels
    }

    /// The states where a condition holds and where it does not.
    fn branch(&mut self, condition: Option<ExprId>) -> (State, State) {
        condition.into_iter().for_each(|condition| self.read(condition));
        match condition.map(|condition| self.program[condition].kind) {
            Some(ExprKind::Constant(0)) => (UNREACHABLE, self.state),
            None | Some(ExprKind::Constant(_)) => (self.state, UNREACHABLE),
            _ => (self.state, self.state),
        }
    }

    fn repeat(&mut self, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId, tests_first: bool) {
        let outer =
            (std::mem::replace(&mut self.breaks, UNREACHABLE), std::mem::replace(&mut self.continues, UNREACHABLE));
        let (first_read, declared_outside) =
            (self.early_reads.len(), 1_u64.unbounded_shl(self.watched.len() as u32).wrapping_sub(1));
        let mut skipped = UNREACHABLE;
        if tests_first {
            (self.state, skipped) = self.branch(condition);
        }
        self.statement(body);
        self.state = self.state.join(self.continues);
        step.into_iter().for_each(|step| self.read(step));
        let set_by_a_trip = !self.state.never_set & declared_outside;
        let finished = self.branch(condition).1;
        let mut later_reads = self.early_reads.split_off(first_read);
        later_reads.retain(|read| read.0 & set_by_a_trip == 0);
        self.early_reads.append(&mut later_reads);
        // Most loops run at least once, so what their body sets counts as set.
        skipped.maybe_unset &= !set_by_a_trip;
        self.state = finished.join(skipped).join(self.breaks);
        (self.breaks, self.continues) = outer;
    }

    fn read(&mut self, id: ExprId) {
        if self.state.maybe_unset == 0 {
            return;
        }
        let program = self.program;
        match program[id].kind {
            ExprKind::Local(local) => {
                let bit = self.bit(local);
                if self.state.is_reachable && self.state.never_set & bit != 0 {
                    self.early_reads.push((bit, local, program[id].span));
                }
            }
            ExprKind::Assign { target, value } => {
                self.read(value);
                self.write(target);
            }
            ExprKind::Call(_, arguments) | ExprKind::Intrinsic(_, arguments) => {
                for argument in arguments.of(&program.arguments) {
                    match *argument {
                        Argument::In(value) => self.read(value),
                        _ => self.write(argument.expr()),
                    }
                }
            }
            ExprKind::Convert(_) if program[id].ty == TypeId::VOID => {}
            _ => program.for_each_operand(id, &mut |operand| self.read(operand)),
        }
    }

    fn write(&mut self, place: ExprId) {
        match self.program[place].kind {
            ExprKind::Local(local) => {
                let bit = self.bit(local);
                self.state.never_set &= !bit;
                self.state.maybe_unset &= !bit;
            }
            ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => self.write(base),
            ExprKind::Index(base, index) => {
                self.read(index);
                self.write(base);
            }
            _ => self.read(place),
        }
    }
}
