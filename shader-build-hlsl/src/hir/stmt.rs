//! Typed statements.

use super::{ExprId, GlobalId, LocalId, Run, StmtId};
use crate::source::Span;

#[derive(Clone, Copy)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum StmtKind {
    /// A run of `Program::stmt_lists`. Scopes are already resolved, so this only groups.
    Block(Run),
    Expr(ExprId),
    /// Brings a local to life, with a value of its type or none.
    Declare(LocalId, Option<ExprId>),
    /// Gives a static local its value the first time that control passes here. A static local whose initializer
    /// names no local and calls no function of the program has it as `Global::initializer` instead.
    InitializeOnce(GlobalId, ExprId),
    /// The condition is a scalar `bool`, here and in a loop.
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
        hint: Hint,
    },
    /// `while`, `do` (`tests_first` is false) and `for`, whose first clause stands before it in a block.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_first: bool,
        hint: Hint,
    },
    /// A scalar integer, and a run of `Program::cases` in source order.
    Switch {
        selector: ExprId,
        cases: Run,
        hint: Hint,
    },
    Break,
    Continue,
    Discard,
    /// The value has the function's result type.
    Return(Option<ExprId>),
}

/// One label and the statements up to the next, into which control falls unless they leave.
#[derive(Clone, Copy)]
pub struct Case {
    /// A constant of the selector's type, or `None` for `default`. No two labels of a switch are equal.
    pub label: Option<u64>,
    /// A run of `Program::stmt_lists`; empty where labels follow one another.
    pub body: Run,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    None,
    Branch,
    Flatten,
    Unroll,
    Loop,
}
