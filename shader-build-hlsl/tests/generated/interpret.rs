//! What a program must compute, by the rules of HLSL.

use crate::operations::{convert, guard, tame, wrap};
use crate::tree::{Expr, INPUTS, Kind, LoopForm, Passing, Program, Scalar, Stmt, Type};

type Value = Vec<u64>;

/// The result of each thread.
pub fn run(program: &Program, input: &[u32]) -> Vec<u32> {
    let thread = |input| {
        // A reduced program may have lost a declaration. It then fails to compile, whatever it computes here.
        let variables = program.variables.iter().map(|&ty| vec![0; program.scalars(ty).len()]).collect();
        let mut thread = Thread { program, input, variables, digest: 0 };
        for (index, (_, value)) in program.globals.iter().enumerate() {
            thread.variables[index] = thread.value(value);
        }
        let result = thread.call(program.functions.len() - 1, &[]);
        thread.observe(Type::UINT, &result);
        thread.digest
    };
    input.chunks(INPUTS).map(thread).collect()
}

struct Thread<'a> {
    program: &'a Program,
    input: &'a [u32],
    variables: Vec<Value>,
    digest: u32,
}

enum Jump {
    Break,
    Continue,
    Return(Value),
}

impl Thread<'_> {
    fn observe(&mut self, ty: Type, value: &[u64]) {
        for (scalar, &bits) in self.program.scalars(ty).into_iter().zip(value) {
            let word = match scalar {
                Scalar::Float => (f64::from_bits(bits) * 4.0) as i32 as u32,
                Scalar::Long | Scalar::Ulong => (bits ^ bits >> 32) as u32,
                _ => bits as u32,
            };
            self.digest = self.digest.wrapping_mul(31).wrapping_add(word);
        }
    }

    fn block(&mut self, block: &[Stmt]) -> Result<(), Jump> {
        block.iter().try_for_each(|stmt| self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &Stmt) -> Result<(), Jump> {
        match stmt {
            Stmt::Declare(variable, value) => self.variables[*variable] = self.value(value),
            Stmt::Assign(target, None, value) => {
                let (place, value) = (self.place(target), self.value(value));
                self.store(&place, &value);
            }
            Stmt::Assign(target, Some(operation), value) => {
                let operands = vec![target.clone(), value.clone()];
                let updated = Expr { ty: target.ty, kind: Kind::Apply(operation), operands };
                self.stmt(&Stmt::Assign(target.clone(), None, updated))?;
            }
            Stmt::Observe(expr) => {
                let value = self.value(expr);
                self.observe(expr.ty, &value);
            }
            Stmt::If { condition, arms, .. } => {
                let arm = 1 - self.value(condition)[0] as usize;
                self.block(&arms[arm])?;
            }
            Stmt::Loop { form, counter, rounds, body, .. } => {
                for round in 0..self.value(rounds)[0] % 4 + u64::from(*form == LoopForm::Do) {
                    self.variables[*counter] = vec![round + u64::from(*form == LoopForm::While)];
                    match self.block(body) {
                        Err(Jump::Break) => break,
                        Ok(()) | Err(Jump::Continue) => {}
                        returned => return returned,
                    }
                }
            }
            Stmt::Switch(selector, cases) => {
                let selector = self.value(selector)[0] % 8;
                let find = |label| cases.iter().position(|case| case.0 == label);
                let first = find(Some(selector)).or(find(None)).unwrap_or(cases.len());
                match cases[first..].iter().try_for_each(|case| self.block(&case.1)) {
                    Err(Jump::Break) => {}
                    other => return other,
                }
            }
            Stmt::Break => return Err(Jump::Break),
            Stmt::Continue => return Err(Jump::Continue),
            Stmt::Return(value) => return Err(Jump::Return(self.value(value))),
        }
        Ok(())
    }

    /// Which scalars of its first operand a `Pick` or an `Index` is.
    fn picked(&mut self, expr: &Expr) -> Vec<usize> {
        match &expr.kind {
            Kind::Pick { scalars, .. } => scalars.clone(),
            Kind::Index { length } => {
                let (index, size) = (self.value(&expr.operands[1])[0] as usize, self.program.scalars(expr.ty).len());
                (index % length * size..).take(size).collect()
            }
            other => panic!("{other:?} is no part of its operand"),
        }
    }

    /// A variable, and some of its scalars.
    fn place(&mut self, expr: &Expr) -> (usize, Vec<usize>) {
        if let Kind::Variable(variable) = expr.kind {
            return (variable, (0..self.variables[variable].len()).collect());
        }
        let (variable, whole) = self.place(&expr.operands[0]);
        (variable, self.picked(expr).into_iter().map(|at| whole[at]).collect())
    }

    fn store(&mut self, (variable, scalars): &(usize, Vec<usize>), value: &[u64]) {
        scalars.iter().zip(value).for_each(|(&at, &bits)| self.variables[*variable][at] = bits);
    }

    fn call(&mut self, index: usize, arguments: &[Expr]) -> Value {
        let function = &self.program.functions[index];
        let passed = || function.parameters.iter().zip(arguments);
        let values: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
        let outputs = passed().filter(|((_, passing), _)| *passing != Passing::In);
        let outputs: Vec<_> = outputs.map(|(&(variable, _), argument)| (variable, self.place(argument))).collect();
        for (&(variable, passing), value) in function.parameters.iter().zip(values) {
            self.variables[variable] = if passing == Passing::Out { vec![0; value.len()] } else { value };
        }
        let result = match self.block(&function.body) {
            Err(Jump::Return(value)) => value,
            _ => self.value(&function.result),
        };
        outputs.iter().for_each(|(variable, place)| self.store(place, &self.variables[*variable].clone()));
        result
    }

    fn value(&mut self, expr: &Expr) -> Value {
        let (scalars, operands) = (self.program.scalars(expr.ty), &expr.operands);
        match expr.kind {
            Kind::Number(number) => scalars.iter().map(|&to| convert(Scalar::Int, to, number as u64)).collect(),
            Kind::Literal(number) => scalars.iter().map(|&to| convert(Scalar::Int, to, number)).collect(),
            Kind::Input(index) => vec![self.input[index].into()],
            Kind::Variable(variable) => self.variables[variable].clone(),
            Kind::Pick { .. } | Kind::Index { .. } => {
                let whole = self.value(&operands[0]);
                self.picked(expr).into_iter().map(|at| whole[at]).collect()
            }
            Kind::Choose => {
                let arm = 2 - self.value(&operands[0])[0] as usize;
                self.value(&operands[arm])
            }
            Kind::Logical { is_and } => match self.value(&operands[0]) {
                first if first[0] == u64::from(is_and) => self.value(&operands[1]),
                first => first,
            },
            Kind::Increment { is_postfix } => {
                let (place, old) = (self.place(&operands[0]), self.value(&operands[0]));
                let new: Value = old.iter().map(|bits| wrap(scalars[0], bits.wrapping_add(1))).collect();
                self.store(&place, &new);
                if is_postfix { old } else { new }
            }
            Kind::Call(function) => self.call(function, operands),
            _ => {
                let values: Vec<_> = operands.iter().map(|operand| self.value(operand)).collect();
                combine(&expr.kind, self.program.scalars(operands[0].ty)[0], &scalars, &values)
            }
        }
    }
}

/// The result, with these `scalars`, of a node whose operands all run. The first one's scalars are `from`.
fn combine(kind: &Kind, from: Scalar, scalars: &[Scalar], values: &[Value]) -> Value {
    let each = |compute: &dyn Fn(usize) -> u64| (0..scalars.len()).map(compute).collect();
    match *kind {
        Kind::Convert { .. } => {
            each(&|at| convert(from, scalars[at], guard(from, scalars).1(values[0][at % values[0].len()])))
        }
        Kind::Apply(operation) => each(&|at| {
            let operands = [0, 1, 2].map(|index| values.get(index).map_or(0, |value| value[at]));
            wrap(scalars[0], (operation.compute)(from, operands))
        }),
        Kind::Product { terms } => each(&|at| {
            let columns = values[1].len() / terms;
            let pairs =
                (0..terms).map(|k| (values[0][at / columns * terms + k], values[1][k * columns + at % columns]));
            match from {
                Scalar::Float => tame(pairs.map(|(a, b)| f64::from_bits(a) * f64::from_bits(b)).sum()).to_bits(),
                _ => wrap(from, pairs.fold(0, |sum: u64, (a, b)| sum.wrapping_add(a.wrapping_mul(b)))),
            }
        }),
        Kind::Reduce { is_all } => vec![(values[0].contains(&u64::from(!is_all)) != is_all).into()],
        Kind::Select => each(&|at| values[2 - values[0][at] as usize][at]),
        _ => values.concat(),
    }
}
