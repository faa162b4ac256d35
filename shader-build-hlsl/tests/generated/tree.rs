//! A generated program. Every well-typed tree is well defined, since each node prints its own guards.
//!
//! A value is the list of its scalars. Floats are always multiples of a quarter within ±64, so that no sum or product
//! is rounded, in whatever order a driver computes it.

use crate::operations::Operation;

/// How many threads run a program, and how many words of input each has.
pub const THREADS: usize = 4;
pub const INPUTS: usize = 8;

/// In the order of the usual arithmetic conversions.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Long,
    Ulong,
    Float,
}

impl Scalar {
    pub fn is_integer(self) -> bool {
        !matches!(self, Scalar::Bool | Scalar::Float)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::Int | Scalar::Long)
    }

    pub fn bits(self) -> u64 {
        if matches!(self, Scalar::Long | Scalar::Ulong) { 64 } else { 32 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    /// Rows and columns. A vector has one row, and a scalar one column too.
    Numeric(Scalar, usize, usize),
    /// An index into `Program::aggregates`.
    Aggregate(usize),
}

impl Type {
    pub const BOOL: Type = Type::Numeric(Scalar::Bool, 1, 1);
    pub const INT: Type = Type::Numeric(Scalar::Int, 1, 1);
    pub const UINT: Type = Type::Numeric(Scalar::Uint, 1, 1);
}

#[derive(Clone, Debug)]
pub enum Aggregate {
    Struct(Vec<Type>),
    Array(Type, usize),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub ty: Type,
    pub kind: Kind,
    pub operands: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// An `int`, converted to the type and repeated to fill it.
    Number(i64),
    /// A number without a type of its own, beside a typed operand.
    Literal(u64),
    Input(usize),
    Variable(usize),
    /// Some scalars of the operand, as a field, swizzle, cast or `transpose` picks them, with the text around it.
    Pick {
        before: String,
        after: String,
        scalars: Vec<usize>,
    },
    /// One of `length` parts of the first operand.
    Index {
        length: usize,
    },
    /// The operand has as many scalars as the result, or one. An implicit conversion has no cast.
    Convert {
        is_implicit: bool,
    },
    /// A constructor.
    Compose,
    /// An initializer list.
    List,
    Apply(&'static Operation),
    /// `dot` or `mul`, over this many terms.
    Product {
        terms: usize,
    },
    /// `all`, or `any`.
    Reduce {
        is_all: bool,
    },
    /// `select`, whose operands all run.
    Select,
    /// `?:`
    Choose,
    /// `&&`, or `||`.
    Logical {
        is_and: bool,
    },
    Increment {
        is_postfix: bool,
    },
    Call(usize),
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Declare(usize, Expr),
    Assign(Expr, Option<&'static Operation>, Expr),
    /// Mixes a value into the result.
    Observe(Expr),
    If {
        hint: &'static str,
        condition: Expr,
        arms: [Vec<Stmt>; 2],
    },
    /// `counter` goes from 0 to `rounds`, which is at most 3.
    Loop {
        hint: &'static str,
        form: LoopForm,
        counter: usize,
        rounds: Expr,
        body: Vec<Stmt>,
    },
    /// The selector is taken modulo 8. A case without a label is the default.
    Switch(Expr, Vec<(Option<u64>, Vec<Stmt>)>),
    Break,
    Continue,
    Return(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoopForm {
    For,
    /// The counter steps in the test, so the body sees it one higher.
    While,
    /// It runs one round more.
    Do,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passing {
    In,
    Out,
    InOut,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub parameters: Vec<(usize, Passing)>,
    pub body: Vec<Stmt>,
    pub result: Expr,
    /// Whether the type of the first parameter is a template's.
    pub is_template: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub aggregates: Vec<Aggregate>,
    pub variables: Vec<Type>,
    /// The first variables are globals. For each, whether it is `groupshared`, and its first value.
    pub globals: Vec<(bool, Expr)>,
    /// The entry point calls the last.
    pub functions: Vec<Function>,
}

impl Program {
    /// The types of an aggregate's parts, a matrix's rows or a vector's components.
    pub fn parts(&self, ty: Type) -> Vec<Type> {
        match ty {
            Type::Numeric(_, 1, 1) => Vec::new(),
            Type::Numeric(scalar, 1, columns) => vec![Type::Numeric(scalar, 1, 1); columns],
            Type::Numeric(scalar, rows, columns) => vec![Type::Numeric(scalar, 1, columns); rows],
            Type::Aggregate(index) => match &self.aggregates[index] {
                Aggregate::Struct(fields) => fields.clone(),
                &Aggregate::Array(element, length) => vec![element; length],
            },
        }
    }

    pub fn scalars(&self, ty: Type) -> Vec<Scalar> {
        match ty {
            Type::Numeric(scalar, rows, columns) => vec![scalar; rows * columns],
            _ => self.parts(ty).into_iter().flat_map(|part| self.scalars(part)).collect(),
        }
    }

    pub fn is_struct(&self, ty: Type) -> bool {
        matches!(ty, Type::Aggregate(index) if matches!(self.aggregates[index], Aggregate::Struct(_)))
    }
}

impl Stmt {
    /// The expressions that are values, and the blocks.
    pub fn children(&mut self) -> (Vec<&mut Expr>, Vec<&mut Vec<Stmt>>) {
        match self {
            Stmt::Declare(_, value) | Stmt::Assign(_, _, value) | Stmt::Observe(value) | Stmt::Return(value) => {
                (vec![value], Vec::new())
            }
            Stmt::If { condition, arms, .. } => (vec![condition], arms.iter_mut().collect()),
            Stmt::Loop { rounds, body, .. } => (vec![rounds], vec![body]),
            Stmt::Switch(selector, cases) => (vec![selector], cases.iter_mut().map(|case| &mut case.1).collect()),
            Stmt::Break | Stmt::Continue => Default::default(),
        }
    }
}
