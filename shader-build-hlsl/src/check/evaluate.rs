//! Computes the value of a typed expression from constants alone.

use std::sync::Arc;

use crate::hash::HashMap;
use crate::hir::{Expr, ExprId, ExprKind, Modifiers, Program, Storage};
use crate::types::{Scalar, Shape, TypeId, fold};

/// How deeply a constant's definition may nest, through other constants too, and how many scalars it may have.
const MAX_DEPTH: u32 = 4096;
const MAX_SCALARS: u32 = 1 << 20;

/// The scalars of the constants that were evaluated, by initializer.
pub type KnownValues = HashMap<ExprId, Option<Arc<[u64]>>>;

/// The scalars of a constant that names no local, in the order of an initializer list.
pub fn constant_scalars(program: &Program, value: ExprId, known: &mut KnownValues) -> Option<Vec<(Scalar, u64)>> {
    let mut evaluator = Evaluator { program, locals: &[], known, depth: 0 };
    let constants = evaluator.evaluate(value)?;
    constants
        .iter()
        .enumerate()
        .map(|(at, &constant)| Some((evaluator.scalar_at(program[value].ty, at)?, constant)))
        .collect()
}

/// The initializer of the `const` variable that `value` names.
pub(super) fn value_of_constant(program: &Program, locals: &[Option<ExprId>], value: ExprId) -> Option<ExprId> {
    match program[value].kind {
        ExprKind::Local(id) => *locals.get(id.0 as usize)?,
        ExprKind::Global(id) => {
            let global = &program[id];
            global
                .initializer
                .filter(|_| global.storage == Storage::Static && global.declaration.modifiers.has(Modifiers::CONST))
        }
        _ => None,
    }
}

pub(super) struct Evaluator<'a> {
    pub program: &'a Program,
    /// For each local, its initializer if it is `const`.
    pub locals: &'a [Option<ExprId>],
    pub known: &'a mut KnownValues,
    pub depth: u32,
}

impl Evaluator<'_> {
    /// The scalars of a constant, flattened.
    pub fn evaluate(&mut self, value: ExprId) -> Option<Arc<[u64]>> {
        let traits = self.program.types.traits(self.program[value].ty);
        // Only lowering knows how bit-fields are cut and packed.
        if self.depth >= MAX_DEPTH || traits.leaves > MAX_SCALARS || traits.bit_fields {
            return None;
        }
        self.depth += 1;
        let scalars = match value_of_constant(self.program, self.locals, value) {
            Some(initializer) if self.known.contains_key(&initializer) => self.known[&initializer].clone(),
            Some(initializer) => {
                // Until it is known it is not constant, which ends a definition that names itself.
                self.known.insert(initializer, None);
                let scalars = self.evaluate(initializer);
                self.known.insert(initializer, scalars.clone());
                scalars
            }
            None => self.compute(value).map(Arc::from),
        };
        self.depth -= 1;
        scalars.filter(|scalars| scalars.len() == traits.leaves as usize)
    }

    fn scalar_at(&self, ty: TypeId, index: usize) -> Option<Scalar> {
        self.program.types.arithmetic(self.program.types.leaf_at(ty, index as u32)).map(|parts| parts.0)
    }

    fn compute(&mut self, value: ExprId) -> Option<Vec<u64>> {
        let Expr { kind, ty, .. } = self.program[value];
        let count = self.program.types.traits(ty).leaves as usize;
        match kind {
            ExprKind::Constant(constant) => Some(vec![constant; count]),
            ExprKind::Unary(op, operand) => {
                let scalar = self.scalar_at(ty, 0)?;
                Some(self.evaluate(operand)?.iter().map(|&it| fold::unary(op, scalar, it)).collect())
            }
            ExprKind::Binary(op, left, right) => {
                let scalar = self.scalar_at(self.program[left].ty, 0)?;
                self.evaluate(left)?
                    .iter()
                    .zip(&*self.evaluate(right)?)
                    .map(|(&a, &b)| fold::binary(op, scalar, a, b))
                    .collect()
            }
            ExprKind::Conditional(condition, yes, no) | ExprKind::Select(condition, yes, no) => {
                match *self.evaluate(condition)? {
                    [truth] => Some(self.evaluate(if truth != 0 { yes } else { no })?.to_vec()),
                    ref lanes => {
                        let (yes, no) = (self.evaluate(yes)?, self.evaluate(no)?);
                        lanes
                            .iter()
                            .enumerate()
                            .map(|(at, &truth)| if truth != 0 { &yes } else { &no }.get(at).copied())
                            .collect()
                    }
                }
            }
            ExprKind::Swizzle(base, swizzle) => {
                let scalars = self.evaluate(base)?;
                swizzle.as_slice().iter().map(|&component| scalars.get(component as usize).copied()).collect()
            }
            ExprKind::Index(base, index) => {
                let start = usize::try_from(*self.evaluate(index)?.first()?).ok()?.checked_mul(count)?;
                Some(self.evaluate(base)?.get(start..)?.get(..count)?.to_vec())
            }
            ExprKind::Field(base, index) => {
                let scalars = self.evaluate(base)?;
                let types = &self.program.types;
                let fields = types.fields(self.program[base].ty);
                let start: u32 =
                    fields.get(..index as usize)?.iter().map(|field| types.traits(field.declaration.ty).leaves).sum();
                Some(scalars.get(start as usize..)?.get(..count)?.to_vec())
            }
            ExprKind::Convert(operand) => {
                let (scalars, from) = (self.evaluate(operand)?, self.program[operand].ty);
                let source = |at: usize| match (from.as_numeric(), ty.as_numeric()) {
                    _ if scalars.len() == 1 => 0,
                    (Some((_, Shape::Matrix(_, wide))), Some((_, Shape::Matrix(_, narrow)))) => {
                        at / narrow as usize * wide as usize + at % narrow as usize
                    }
                    _ => at,
                };
                (0..count)
                    .map(|at| {
                        Some(fold::convert(
                            self.scalar_at(from, source(at))?,
                            self.scalar_at(ty, at)?,
                            *scalars.get(source(at))?,
                        ))
                    })
                    .collect()
            }
            ExprKind::Compose(operands) => {
                let mut all = Vec::with_capacity(count);
                for &operand in operands.of(&self.program.expr_lists) {
                    for (at, &scalar) in self.evaluate(operand)?.iter().enumerate() {
                        all.push(fold::convert(
                            self.scalar_at(self.program[operand].ty, at)?,
                            self.scalar_at(ty, all.len())?,
                            scalar,
                        ));
                    }
                }
                Some(all)
            }
            ExprKind::Intrinsic(row, arguments) => {
                let (fold, operands) = (row.fold?, arguments.of(&self.program.arguments));
                let scalar = self.scalar_at(self.program[operands.first()?.expr()].ty, 0)?;
                let values: Vec<_> =
                    operands.iter().map(|operand| self.evaluate(operand.expr())).collect::<Option<_>>()?;
                (0..count)
                    .map(|at| {
                        Some(fold(scalar, &values.iter().map(|it| it.get(at).copied()).collect::<Option<Vec<_>>>()?))
                    })
                    .collect()
            }
            _ => None,
        }
    }
}
