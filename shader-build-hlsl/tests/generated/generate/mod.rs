//! Makes a program from a seed: its types, functions and statements.

mod expressions;

use crate::operations::OPERATIONS;
use crate::tree::{Aggregate, Expr, Function, Kind, LoopForm, Passing, Program, Scalar, Stmt, Type};

/// About how many nodes a function has once its calls are inlined.
const FUNCTION_SIZE: usize = 220;
/// How deeply loops nest, through calls too.
const MAX_LOOPS: usize = 3;

pub fn program(seed: u64) -> Program {
    let mut generator = Generator {
        random: fastrand::Rng::with_seed(seed),
        goes_beyond_dxc: seed.is_multiple_of(4),
        favours_constants: seed.is_multiple_of(3),
        ..Generator::default()
    };
    for _ in 0..generator.random.usize(1..5) {
        generator.aggregate();
    }
    for _ in 0..generator.random.usize(0..4) {
        let ty = generator.any_type();
        let value = generator.constant(ty);
        generator.variable(ty, true);
        generator.program.globals.push((generator.random.u8(..3) == 0, value));
    }
    for _ in 0..generator.random.usize(0..5) {
        generator.function(false);
    }
    generator.function(true);
    generator.program
}

#[derive(Default)]
struct Generator {
    random: fastrand::Rng,
    /// Whether to use what DXC refuses or gets wrong: integer matrices, parts of swizzles, and `int64_t` with `uint`.
    goes_beyond_dxc: bool,
    /// Whether to give the compiler much to fold.
    favours_constants: bool,
    program: Program,
    /// The variables in scope, and whether each may be written.
    visible: Vec<(usize, bool)>,
    callees: Vec<Facts>,
    /// Of the function being made.
    facts: Facts,
    result: Option<Type>,
    open_loops: usize,
    open_indices: usize,
    may_break: bool,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    /// Whether it changes only its own locals, so that the order of operands cannot matter.
    is_pure: bool,
    size: usize,
    loops: usize,
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    fn scalar(&mut self) -> Scalar {
        use Scalar::*;
        self.pick(&[Bool, Bool, Int, Int, Int, Int, Uint, Uint, Uint, Uint, Float, Float, Float, Float, Long, Ulong])
    }

    fn fits_matrix(&self, scalar: Scalar) -> bool {
        scalar == Scalar::Float || self.goes_beyond_dxc && scalar.bits() == 32
    }

    fn any_type(&mut self) -> Type {
        let (scalar, rows, columns) = (self.scalar(), self.random.usize(2..5), self.random.usize(2..5));
        match self.random.u8(..10) {
            0..2 if !self.program.aggregates.is_empty() => {
                Type::Aggregate(self.random.usize(..self.program.aggregates.len()))
            }
            2 => Type::Numeric(if self.fits_matrix(scalar) { scalar } else { Scalar::Float }, rows, columns),
            3..6 => Type::Numeric(scalar, 1, columns),
            _ => Type::Numeric(scalar, 1, 1),
        }
    }

    fn aggregate(&mut self) {
        let mut parts: Vec<_> = (0..self.random.usize(1..5)).map(|_| self.any_type()).collect();
        parts.retain(|&part| self.program.scalars(part).len() <= 12);
        parts.resize(parts.len().max(1), Type::INT);
        let array = Aggregate::Array(parts[0], self.random.usize(2..5));
        let aggregate = self.pick(&[array, Aggregate::Struct(parts)]);
        self.program.aggregates.push(aggregate);
    }

    fn variable(&mut self, ty: Type, is_writable: bool) -> usize {
        self.program.variables.push(ty);
        self.visible.push((self.program.variables.len() - 1, is_writable));
        self.program.variables.len() - 1
    }

    fn function(&mut self, is_main: bool) {
        let scope = self.visible.len();
        self.facts = Facts { is_pure: !is_main && self.one_in(2), size: 0, loops: 0 };
        let mut parameters = Vec::new();
        for _ in 0..if is_main { 0 } else { self.random.usize(1..4) } {
            let (ty, passing) =
                (self.any_type(), self.pick(&[Passing::In, Passing::Out, Passing::InOut, Passing::InOut]));
            parameters.push((self.variable(ty, true), if self.facts.is_pure { Passing::In } else { passing }));
        }
        let result = if is_main { Type::UINT } else { self.any_type() };
        self.result = Some(result);
        let mut body: Vec<_> = (0..3).map(|_| self.declaration()).collect();
        // So that calls find arguments for their outputs.
        let outputs = self.program.functions.iter().flat_map(|it| &it.parameters).filter(|it| it.1 != Passing::In);
        for ty in outputs.map(|it| self.program.variables[it.0]).collect::<Vec<_>>() {
            let value = self.value(ty, 1);
            body.push(Stmt::Declare(self.variable(ty, true), value));
        }
        while self.facts.size < if is_main { FUNCTION_SIZE * 2 } else { FUNCTION_SIZE / 3 } {
            body.push(self.statement(0));
        }
        if is_main {
            let seen: Vec<_> = self.visible.iter().map(|&(variable, _)| self.name(variable)).collect();
            body.extend(seen.into_iter().map(Stmt::Observe));
        }
        let (result, is_template) = (self.value(result, 2), self.one_in(3));
        self.program.functions.push(Function { parameters, body, result, is_template });
        self.callees.push(self.facts);
        self.visible.truncate(scope);
    }

    fn block(&mut self, depth: usize) -> Vec<Stmt> {
        let scope = self.visible.len();
        let mut block: Vec<_> = (0..self.random.usize(0..4)).map(|_| self.statement(depth + 1)).collect();
        self.visible.truncate(scope);
        if self.one_in(12) {
            block.push(self.jump());
        }
        block
    }

    fn jump(&mut self) -> Stmt {
        match self.random.u8(..5) {
            0 | 1 if self.may_break => Stmt::Break,
            2 | 3 if self.open_loops > 0 => Stmt::Continue,
            // Leaving the entry point would hide most of what it computes.
            2.. if self.result == Some(Type::UINT) => self.assignment(),
            _ => Stmt::Return(self.value(self.result.unwrap(), 1)),
        }
    }

    fn declaration(&mut self) -> Stmt {
        let ty = self.any_type();
        let value =
            if self.one_in(3) { self.initializer(ty, &|this, ty| this.value(ty, 1)) } else { self.value(ty, 3) };
        Stmt::Declare(self.variable(ty, true), value)
    }

    fn assignment(&mut self) -> Stmt {
        let target = self.any_place();
        let Type::Numeric(scalar, ..) = target.ty else {
            return Stmt::Assign(target.clone(), None, self.value(target.ty, 2));
        };
        let operation =
            Some(&OPERATIONS[self.random.usize(..12)]).filter(|it| it.infix().is_some() && scalar.is_integer());
        let value =
            if self.one_in(4) { self.implicit(target.ty, operation.is_some(), 2) } else { self.value(target.ty, 3) };
        Stmt::Assign(target, operation, value)
    }

    fn condition(&mut self) -> Expr {
        if self.one_in(6) { self.effect(Type::BOOL) } else { self.value(Type::BOOL, 2) }
    }

    fn statement(&mut self, depth: usize) -> Stmt {
        let may_nest = depth < 4 && self.facts.size < FUNCTION_SIZE * 2;
        match self.random.u8(..20) {
            0..3 if may_nest => {
                let (hint, condition) = (self.pick(&["", "", "", "[branch] ", "[flatten] "]), self.condition());
                let arms = [self.block(depth), if self.one_in(2) { self.block(depth) } else { Vec::new() }];
                Stmt::If { hint, condition, arms }
            }
            3..6 if may_nest && self.open_loops < MAX_LOOPS => self.looping(depth),
            6 | 7 if may_nest => self.switch(depth),
            8..11 if depth > 0 => {
                Stmt::If { hint: "", condition: self.condition(), arms: [vec![self.jump()], Vec::new()] }
            }
            11 | 12 if !self.facts.is_pure => {
                let variable = self.pick(&self.visible.clone()).0;
                Stmt::Observe(self.part_of(self.name(variable), 1))
            }
            13 => self.declaration(),
            14..17 => {
                let value = self.call_with_effects(None).unwrap_or_else(|| self.effect(Type::INT));
                Stmt::Declare(self.variable(value.ty, true), value)
            }
            _ => self.assignment(),
        }
    }

    fn looping(&mut self, depth: usize) -> Stmt {
        let (hint, scope) = (self.pick(&["", "", "[unroll] ", "[loop] "]), self.visible.len());
        let rounds = if self.one_in(2) {
            self.value(Type::UINT, 1)
        } else {
            leaf(Type::UINT, Kind::Number(self.random.i64(1..4)))
        };
        let (counter, may_break, size) = (self.variable(Type::UINT, false), self.may_break, self.facts.size);
        (self.open_loops, self.may_break) = (self.open_loops + 1, true);
        self.facts.loops = self.facts.loops.max(self.open_loops);
        let body = self.block(depth);
        if hint == "[unroll] " {
            self.facts.size += (self.facts.size - size) * 2;
        }
        (self.open_loops, self.may_break) = (self.open_loops - 1, may_break);
        self.visible.truncate(scope);
        let form = self.pick(&[LoopForm::For, LoopForm::For, LoopForm::While, LoopForm::Do]);
        Stmt::Loop { hint, form, counter, rounds, body }
    }

    fn switch(&mut self, depth: usize) -> Stmt {
        let (selector, may_break) = (self.value(Type::UINT, 1), std::mem::replace(&mut self.may_break, true));
        let mut labels: Vec<_> = (0..6).map(Some).chain([None]).collect();
        self.random.shuffle(&mut labels);
        let mut cases = Vec::new();
        for &label in &labels[..self.random.usize(1..6)] {
            let mut body = self.block(depth + 1);
            if !self.one_in(3) {
                body.push(Stmt::Break);
            }
            cases.push((label, body));
        }
        self.may_break = may_break;
        Stmt::Switch(selector, cases)
    }
}

fn leaf(ty: Type, kind: Kind) -> Expr {
    Expr { ty, kind, operands: Vec::new() }
}
