//! Makes a failing program smaller, one change at a time, for as long as it still fails.

use crate::tree::{Expr, Kind, Passing, Program, Stmt};

pub fn reduce(mut program: Program, fails: &mut dyn FnMut(&Program) -> bool) -> Program {
    loop {
        let (mut number, mut has_shrunk) = (0, false);
        while let Some(smaller) = changed(&program, number) {
            if fails(&smaller) {
                (program, has_shrunk) = (smaller, true);
            } else {
                number += 1;
            }
        }
        if !has_shrunk {
            return program;
        }
    }
}

/// The program after the change with this number, if there are so many. Those that remove statements come first.
fn changed(program: &Program, number: usize) -> Option<Program> {
    let (mut smaller, mut changer) = (program.clone(), Changer { original: program, left: number });
    let functions = &mut smaller.functions;
    let is_changed = functions.iter_mut().rev().any(|it| changer.block(&mut it.body))
        || functions.iter_mut().any(|it| changer.values_in(&mut it.body) || changer.value(&mut it.result));
    is_changed.then_some(smaller)
}

struct Changer<'a> {
    original: &'a Program,
    /// How many possible changes are still to be passed over.
    left: usize,
}

impl Changer<'_> {
    fn is_due(&mut self) -> bool {
        self.left = self.left.wrapping_sub(1);
        self.left == usize::MAX
    }

    /// Drops all statements, or replaces one by nothing or by one of its blocks.
    fn block(&mut self, block: &mut Vec<Stmt>) -> bool {
        if block.len() > 1 && self.is_due() {
            block.clear();
            return true;
        }
        for at in (0..block.len()).rev() {
            let inner = block[at].children().1.into_iter().map(|inner| inner.clone());
            if let Some(replacement) = [Vec::new()].into_iter().chain(inner).find(|_| self.is_due()) {
                block.splice(at..=at, replacement);
                return true;
            }
        }
        block.iter_mut().flat_map(|stmt| stmt.children().1).any(|inner| self.block(inner))
    }

    fn values_in(&mut self, block: &mut [Stmt]) -> bool {
        block.iter_mut().map(Stmt::children).any(|(values, blocks)| {
            values.into_iter().any(|it| self.value(it)) || blocks.into_iter().any(|it| self.values_in(it))
        })
    }

    /// Replaces an expression by a number, or by an operand of its type.
    fn value(&mut self, expr: &mut Expr) -> bool {
        let has_own_type = |it: &Expr| !matches!(it.kind, Kind::Literal(_) | Kind::Convert { is_implicit: true });
        let number = Expr { ty: expr.ty, kind: Kind::Number(1), operands: Vec::new() };
        let simpler =
            [&number].into_iter().chain(expr.operands.iter().filter(|it| it.ty == expr.ty && has_own_type(it)));
        let is_simplest = matches!(expr.kind, Kind::Number(_) | Kind::Literal(_));
        let simpler = { simpler }.find(|_| !is_simplest && self.is_due()).cloned();
        if let Some(simpler) = simpler {
            *expr = simpler;
            return true;
        }
        let Expr { kind, operands, .. } = expr;
        let is_place = |at: usize| match *kind {
            Kind::Increment { .. } => true,
            Kind::Call(function) => self.original.functions[function].parameters[at].1 != Passing::In,
            _ => false,
        };
        let values: Vec<_> = operands.iter_mut().enumerate().filter(|it| !is_place(it.0)).collect();
        values.into_iter().any(|(_, operand)| self.value(operand))
    }
}
