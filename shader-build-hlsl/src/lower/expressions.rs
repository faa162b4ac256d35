//! Evaluates expressions.

use super::places::PlaceId;
use super::values::Pick;
use super::{Held, Lowerer};
use crate::hir::{ExprId, ExprKind, Hint, Modifiers};
use crate::ir::Value;
use crate::types::{Scalar, Type, TypeId};

impl Lowerer<'_> {
    /// The value of an expression of plain data.
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let held = self.peek_expr(id);
        self.value_of(held, self.program.exprs[id.0 as usize].ty)
    }

    pub(super) fn expr(&mut self, id: ExprId) -> Held {
        match self.peek_expr(id) {
            held @ Held::Value(_) => held,
            held => self.snapshot(held, self.program[id].ty),
        }
    }

    /// What an expression stands for, with storage left unread.
    pub(super) fn peek_expr(&mut self, id: ExprId) -> Held {
        let expr = &self.program.exprs[id.0 as usize];
        if !self.spend() {
            return Held::Unset;
        }
        let outer = std::mem::replace(&mut self.builder.span, expr.span);
        self.depth += 1;
        let held = self.evaluate(id, expr.kind, expr.ty);
        self.depth -= 1;
        self.builder.span = outer;
        held
    }

    fn evaluate(&mut self, id: ExprId, kind: ExprKind, ty: TypeId) -> Held {
        let program = self.program;
        match kind {
            ExprKind::Error => Held::Unset,
            ExprKind::Constant(constant) => {
                let ty = self.value_type(ty);
                Held::Value(self.builder.constant(ty, constant))
            }
            ExprKind::String(text) => Held::Text(text),
            ExprKind::Local(local) => {
                let slot = &self.variables[self.local_slot(local)];
                match slot.alias {
                    Some(place) => self.peek(place),
                    None => slot.held,
                }
            }
            ExprKind::Global(global) => self.global(global),
            ExprKind::Field(base, index) => {
                let whole = self.peek_expr(base);
                self.part(whole, program[base].ty, Pick::Fixed(index))
            }
            ExprKind::Index(base, index) => {
                let (whole, index) = (self.peek_expr(base), self.value(index));
                let pick = self.pick(index);
                self.part(whole, program[base].ty, pick)
            }
            ExprKind::Swizzle(base, swizzle) => {
                let whole = self.peek_expr(base);
                self.swizzled(whole, program[base].ty, swizzle)
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                Held::Value(self.builder.unary(op, operand))
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                Held::Value(self.builder.binary(op, left, right))
            }
            ExprKind::Convert(operand) => {
                let held = self.expr(operand);
                self.convert(held, program[operand].ty, ty)
            }
            ExprKind::Assign { .. } | ExprKind::Update { .. } => self.assignment(id).1,
            ExprKind::Call(function, arguments) => self.call(function, arguments),
            ExprKind::Intrinsic(row, arguments) => self.intrinsic(row, arguments, ty),
            _ => self.evaluate_rare(id, kind, ty),
        }
    }

    /// Apart from the common kinds, so that their stack frame stays small.
    fn evaluate_rare(&mut self, id: ExprId, kind: ExprKind, ty: TypeId) -> Held {
        let program = self.program;
        match kind {
            ExprKind::Contents(holder) => match program.types.get(program[holder].ty) {
                Type::BufferPointer(_, alignment) => {
                    let address = self.value(holder);
                    self.at_address(address, ty, alignment)
                }
                _ => {
                    let buffer = self.expr(holder);
                    self.buffer_contents(buffer)
                }
            },
            ExprKind::Texel { .. } => {
                let place = self.place(id);
                self.peek(place)
            }
            ExprKind::Heap { heap, index, globally_coherent } => {
                let (index, Some(object)) = (self.value(index), program.types.object(ty)) else { return Held::Unset };
                let modifiers = if globally_coherent { Modifiers::GLOBALLY_COHERENT } else { Modifiers::NONE };
                let view = self.resources.heap_view(heap, object, modifiers, self.builder.span);
                Held::Resource(view, self.builder.convert(index, Scalar::U32))
            }
            ExprKind::Conditional(condition, yes, no) => {
                let condition = self.value(condition);
                self.choose(condition, ty, &mut |this, taken| this.expr(if taken { yes } else { no }))
            }
            ExprKind::Select(condition, yes, no) => {
                let (condition, yes, no) = (self.value(condition), self.expr(yes), self.expr(no));
                if !ty.is_numeric() {
                    return self.choose(condition, ty, &mut |_, taken| if taken { yes } else { no });
                }
                let (yes, no) = (self.value_of(yes, ty), self.value_of(no, ty));
                Held::Value(self.builder.select(condition, yes, no))
            }
            ExprKind::Sequence(first, second) => {
                self.peek_expr(first);
                self.peek_expr(second)
            }
            ExprKind::Compose(run) => {
                let items =
                    run.of(&program.expr_lists).iter().map(|&item| (self.expr(item), program[item].ty)).collect();
                self.compose(items, ty)
            }
            _ => Held::Unset,
        }
    }

    /// Evaluates one of two arms, and merges their values.
    pub fn choose(&mut self, condition: Value, ty: TypeId, arm: &mut dyn FnMut(&mut Self, bool) -> Held) -> Held {
        let result = self.temporary(ty);
        self.branch(condition, Hint::None, &mut |this, taken| {
            let held = arm(this, taken);
            this.set(result, held);
        });
        self.take_temporary(result)
    }

    /// Runs an `Assign` or an `Update`, and returns its target and its value.
    pub(super) fn assignment(&mut self, id: ExprId) -> (PlaceId, Held) {
        let program = self.program;
        let (target, value, update) = match program[id].kind {
            ExprKind::Update { op, target, value, postfix } => (target, value, Some((op, postfix))),
            ExprKind::Assign { target, value } => (target, value, None),
            _ => unreachable!("only assignments come here"),
        };
        let (mut new, place) = (self.expr(value), self.place(target));
        let mut result = new;
        if let Some((op, postfix)) = update {
            let (old, ty, working) = (self.read(place), program[target].ty, program[value].ty);
            let widened = self.convert(old, ty, working);
            let (left, right) = (self.value_of(widened, working), self.value_of(new, working));
            let computed = Held::Value(self.builder.binary(op, left, right));
            new = self.convert(computed, working, ty);
            result = if postfix { old } else { new };
        }
        self.write(place, new);
        if let ExprKind::Field(holder, index) = program[target].kind {
            result = self.fit_bit_field(result, program[holder].ty, index);
        }
        (place, result)
    }
}
