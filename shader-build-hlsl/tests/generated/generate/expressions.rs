//! Makes expressions. Only [`Generator::effect`] and its kin change anything, and only where the order is defined.

use super::{FUNCTION_SIZE, Generator, MAX_LOOPS, leaf};
use crate::operations::OPERATIONS;
use crate::print::name;
use crate::tree::{Expr, INPUTS, Kind, Passing, Scalar, Type};

impl Generator {
    pub(super) fn name(&self, variable: usize) -> Expr {
        leaf(self.program.variables[variable], Kind::Variable(variable))
    }

    fn number(&mut self, ty: Type) -> Expr {
        // Folds care most about 0, 1 and -1.
        let number = match self.random.u8(..6) {
            0 | 1 => self.random.i64(-1..2),
            2 if !self.program.scalars(ty).contains(&Scalar::Float) => self.random.i32(..).into(),
            _ => self.random.i64(-40..41),
        };
        leaf(ty, Kind::Number(number))
    }

    pub(super) fn constant(&mut self, ty: Type) -> Expr {
        self.initializer(ty, &Self::number)
    }

    /// A list in braces, perhaps with further lists inside.
    pub(super) fn initializer(&mut self, ty: Type, part: &dyn Fn(&mut Self, Type) -> Expr) -> Expr {
        let mut operands = Vec::new();
        for ty in self.program.parts(ty) {
            operands.push(if self.one_in(2) { self.initializer(ty, part) } else { part(self, ty) });
        }
        if operands.is_empty() { part(self, ty) } else { Expr { ty, kind: Kind::List, operands } }
    }

    /// A part of `whole`, which is a place if that is one, up to `steps` levels down.
    pub(super) fn part_of(&mut self, whole: Expr, steps: usize) -> Expr {
        let parts = self.program.parts(whole.ty);
        if parts.is_empty() || steps == 0 {
            return whole;
        }
        let at = self.random.usize(..parts.len());
        let part = match whole.ty {
            Type::Numeric(scalar, rows, columns) if self.one_in(2) => {
                let mut scalars: Vec<_> = (0..rows * columns).collect();
                self.random.shuffle(&mut scalars);
                scalars.truncate(self.random.usize(1..5));
                let letter = |&at: &usize| match rows {
                    1 => "xyzw"[at..=at].to_owned(),
                    _ => format!("_m{}{}", at / columns, at % columns),
                };
                let after = format!(".{}", scalars.iter().map(letter).collect::<String>());
                let swizzle = pick(Type::Numeric(scalar, 1, scalars.len()), "", whole, &after, scalars);
                return self.part_of(swizzle, if self.goes_beyond_dxc { steps - 1 } else { 0 });
            }
            _ if !self.program.is_struct(whole.ty) && self.open_indices < 2 && self.one_in(2) => {
                self.open_indices += 1;
                let operands = vec![whole, self.value(Type::UINT, 0)];
                self.open_indices -= 1;
                Expr { ty: parts[0], kind: Kind::Index { length: parts.len() }, operands }
            }
            _ => {
                let after = if self.program.is_struct(whole.ty) { format!(".m{at}") } else { format!("[{at}]") };
                let size = |&part: &Type| self.program.scalars(part).len();
                let scalars = (parts[..at].iter().map(size).sum()..).take(size(&parts[at])).collect();
                pick(parts[at], "", whole, &after, scalars)
            }
        };
        self.part_of(part, steps - 1)
    }

    fn writable(&self, may_be_global: bool) -> Vec<usize> {
        let first = if may_be_global && !self.facts.is_pure { 0 } else { self.program.globals.len() };
        self.visible.iter().filter(|it| it.1 && it.0 >= first).map(|it| it.0).collect()
    }

    pub(super) fn any_place(&mut self) -> Expr {
        let (variable, steps) = (self.pick(&self.writable(true)), self.random.usize(..4));
        self.part_of(self.name(variable), steps)
    }

    /// One of some variables, or a part of it, that has the type; and that variable.
    fn find_place(&mut self, ty: Type, variables: &[usize]) -> Option<(Expr, usize)> {
        let scalars = self.program.scalars(ty);
        let may_hold = |&it: &usize| self.program.scalars(self.program.variables[it]).contains(&scalars[0]);
        let variables: Vec<_> = variables.iter().copied().filter(may_hold).collect();
        let size = self.facts.size;
        (0..variables.len().min(4) * 3).find_map(|_| {
            let (variable, steps) = (self.pick(&variables), self.random.usize(..4));
            self.facts.size = size;
            Some((self.part_of(self.name(variable), steps), variable)).filter(|it| it.0.ty == ty)
        })
    }

    /// An expression that changes nothing.
    pub(super) fn value(&mut self, ty: Type, depth: usize) -> Expr {
        self.facts.size += 1;
        if depth > 0 && !self.one_in(5) {
            if let Some(call) = self.one_in(4).then(|| self.call(Some(ty), true, depth - 1)).flatten() {
                return call;
            }
            if self.one_in(if self.program.is_struct(ty) { 3 } else { 40 }) {
                let (detour, scalars) =
                    (self.pick(&["stored(", "boxed("]), (0..self.program.scalars(ty).len()).collect());
                return pick(ty, detour, self.value(ty, depth - 1), ")", scalars);
            }
            if let Type::Numeric(scalar, rows, columns) = ty {
                return self.computed(scalar, rows, columns, depth - 1);
            }
        }
        let visible: Vec<_> = self.visible.iter().map(|it| it.0).collect();
        match self.random.u8(..8) {
            0 => self.number(ty),
            3..7 if self.favours_constants => self.number(ty),
            1..6 if let Some((place, _)) = self.find_place(ty, &visible) => place,
            _ => {
                let input = leaf(Type::UINT, Kind::Input(self.random.usize(..INPUTS)));
                let operand = if ty == Type::BOOL { self.is_odd(input) } else { input };
                Expr { ty, kind: Kind::Convert { is_implicit: false }, operands: vec![operand] }
            }
        }
    }

    fn is_odd(&mut self, word: Expr) -> Expr {
        let and = OPERATIONS.iter().find(|it| it.infix() == Some("&")).unwrap();
        Expr { ty: Type::UINT, kind: Kind::Apply(and), operands: vec![word, leaf(Type::UINT, Kind::Literal(1))] }
    }

    fn node(&mut self, ty: Type, kind: Kind, operands: &[Type], depth: usize) -> Expr {
        Expr { ty, kind, operands: operands.iter().map(|&ty| self.value(ty, depth)).collect() }
    }

    fn computed(&mut self, scalar: Scalar, rows: usize, columns: usize, depth: usize) -> Expr {
        let (ty, other) = (Type::Numeric(scalar, rows, columns), self.scalar());
        let (length, is_either) = (self.random.usize(2..5), self.random.bool());
        let shaped = |rows, columns| Type::Numeric(scalar, rows, columns);
        let multiplies = scalar != Scalar::Bool && self.fits_matrix(scalar);
        match self.random.u8(..20) {
            0 | 1 if rows == 1 || self.fits_matrix(other) => {
                self.node(ty, Kind::Convert { is_implicit: false }, &[Type::Numeric(other, rows, columns)], depth)
            }
            2 => self.node(ty, Kind::Choose, &[Type::BOOL, ty, ty], depth),
            3 if rows == 1 => self.node(ty, Kind::Select, &[Type::Numeric(Scalar::Bool, 1, columns), ty, ty], depth),
            4 | 5 if ty == Type::BOOL => self.node(ty, Kind::Logical { is_and: is_either }, &[ty, ty], depth),
            6 if ty == Type::BOOL => self.node(ty, Kind::Reduce { is_all: is_either }, &[shaped(1, length)], depth),
            4..7 if rows * columns > 1 => {
                let (mut parts, mut left) = (Vec::new(), rows * columns);
                while left > 0 {
                    let length = self.random.usize(1..=left.min(4));
                    parts.push(shaped(1, length));
                    left -= length;
                }
                self.node(ty, Kind::Compose, &parts, depth.min(1))
            }
            7 | 8 if multiplies => {
                let operands = match (rows, columns) {
                    (1, 1) => [shaped(1, length); 2],
                    (1, _) if is_either => [shaped(columns, length), shaped(1, length)],
                    _ => [shaped(rows, length), shaped(length, columns)],
                };
                self.node(ty, Kind::Product { terms: length }, &operands, depth.min(1))
            }
            9 | 10 if rows > 1 => {
                let scalars = (0..rows * columns).map(|at| at % columns * rows + at / columns).collect();
                pick(ty, "transpose(", self.value(shaped(columns, rows), depth), ")", scalars)
            }
            11 => {
                let (wider, higher) = (columns.max(length), if rows > 1 { rows.max(length) } else { 1 });
                let scalars = (0..rows * columns).map(|at| at / columns * wider + at % columns).collect();
                pick(ty, &format!("(({})", name(ty)), self.value(shaped(higher, wider), depth), ")", scalars)
            }
            9 | 10 => {
                let scalars: Vec<_> = (0..columns).map(|_| self.random.usize(..length)).collect();
                let after = format!(".{}", scalars.iter().map(|&at| &"rgba"[at..=at]).collect::<String>());
                pick(ty, "", self.value(shaped(1, length), depth), &after, scalars)
            }
            _ => self.applied(scalar, rows, columns, depth),
        }
    }

    fn applied(&mut self, scalar: Scalar, rows: usize, columns: usize, depth: usize) -> Expr {
        let other = self.scalar();
        let compares = scalar == Scalar::Bool && other != scalar && (rows == 1 || self.fits_matrix(other));
        let from = if compares { other } else { scalar };
        // Functions of bits take no matrices.
        let fits = |text: &str| rows == 1 || !text.contains("bit");
        let all = OPERATIONS.iter().filter(|it| it.compares == compares && it.scalars.contains(&from) && fits(it.text));
        let (operation, operand) = (self.pick(&all.collect::<Vec<_>>()), Type::Numeric(from, rows, columns));
        let types = vec![operand; operation.arity()];
        let mut applied = self.node(Type::Numeric(scalar, rows, columns), Kind::Apply(operation), &types, depth);
        if operation.infix().is_some() && self.one_in(2) {
            applied.operands[self.random.usize(..2)] = self.implicit(operand, true, depth);
        }
        applied
    }

    /// What becomes a `ty` without a cast. An operand must be of a type that the usual conversions widen.
    pub(super) fn implicit(&mut self, ty: Type, is_operand: bool, depth: usize) -> Expr {
        let (Type::Numeric(scalar, rows, columns), other) = (ty, self.scalar()) else { return self.value(ty, depth) };
        let misleads_dxc = (other, scalar) == (Scalar::Uint, Scalar::Long) && !self.goes_beyond_dxc;
        if is_operand && (other > scalar || misleads_dxc || self.one_in(3)) {
            return leaf(ty, Kind::Literal(self.random.u64(..20)));
        }
        let from =
            if self.one_in(2) || rows > 1 { Type::Numeric(other, 1, 1) } else { Type::Numeric(other, 1, columns) };
        self.node(ty, Kind::Convert { is_implicit: true }, &[from], depth)
    }

    /// An expression that may change variables.
    pub(super) fn effect(&mut self, ty: Type) -> Expr {
        let is_either = self.random.bool();
        match self.random.u8(..4) {
            0 if ty == Type::BOOL => {
                let operands = vec![self.value(ty, 1), self.effect(ty)];
                Expr { ty, kind: Kind::Logical { is_and: is_either }, operands }
            }
            1 => Expr {
                ty,
                kind: Kind::Choose,
                operands: vec![self.value(Type::BOOL, 1), self.effect(ty), self.value(ty, 1)],
            },
            2 if let Some(call) = self.call_with_effects(Some(ty)) => call,
            _ => match self.any_place() {
                place @ Expr { ty: Type::Numeric(scalar, 1, 1), .. } if scalar.is_integer() => {
                    let stepped =
                        Expr { ty: place.ty, kind: Kind::Increment { is_postfix: is_either }, operands: vec![place] };
                    Expr { ty, kind: Kind::Convert { is_implicit: false }, operands: vec![stepped] }
                }
                _ => self.value(ty, 2),
            },
        }
    }

    pub(super) fn call_with_effects(&mut self, result: Option<Type>) -> Option<Expr> {
        self.call(result, self.facts.is_pure, 1)
    }

    fn call(&mut self, result: Option<Type>, must_be_pure: bool, depth: usize) -> Option<Expr> {
        let fits = |&index: &usize| {
            let facts = self.callees[index];
            (facts.is_pure || !must_be_pure)
                && result.is_none_or(|ty| ty == self.program.functions[index].result.ty)
                && facts.loops + self.open_loops <= MAX_LOOPS
                && facts.size + self.facts.size < FUNCTION_SIZE * 3
        };
        let callees: Vec<_> = (0..self.callees.len()).filter(fits).collect();
        let index = self.random.choice(callees)?;
        let (function, facts) = (&self.program.functions[index], self.callees[index]);
        let (ty, parameters) = (function.result.ty, function.parameters.clone());
        // Each output is a local of its own, so that it does not matter when they are copied back.
        let (mut free, mut operands) = (self.writable(false), Vec::new());
        for (parameter, passing) in parameters {
            let ty = self.program.variables[parameter];
            if passing == Passing::In {
                operands.push(self.value(ty, depth));
                continue;
            }
            let (place, variable) = self.find_place(ty, &free)?;
            free.retain(|&it| it != variable);
            operands.push(place);
        }
        self.facts.size += facts.size / 2;
        self.facts.loops = self.facts.loops.max(self.open_loops + facts.loops);
        Some(Expr { ty, kind: Kind::Call(index), operands })
    }
}

fn pick(ty: Type, before: &str, whole: Expr, after: &str, scalars: Vec<usize>) -> Expr {
    Expr { ty, kind: Kind::Pick { before: before.to_owned(), after: after.to_owned(), scalars }, operands: vec![whole] }
}
