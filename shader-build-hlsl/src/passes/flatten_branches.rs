//! Dissolves constructs that need no branch: an `if` with little in its arms, and a block that is never left early.

use spirv::Op;

use crate::hir::Hint;
use crate::ir::{ConstructId, ConstructKind, Instruction, Module, RegionId, Ty, Value, flag};
use crate::types::Scalar;

/// The most arithmetic that may run in vain.
const SPECULATED: u32 = 6;

pub fn run(module: &mut Module) {
    for index in 0..module.entry_points.len() {
        region(module, module.entry_points[index].body);
    }
}

fn region(module: &mut Module, id: RegionId) {
    let mut list = List { region: id, first: Value::NONE, last: Value::NONE };
    let mut value = module.region(id).first;
    while value.0 != 0 {
        let Some(construct) = module.as_construct(value) else {
            value = list.take(module, value);
            continue;
        };
        for index in 0..module.construct(construct).regions.len() {
            region(module, module.construct(construct).regions[index]);
        }
        value = if dissolves(module, construct) {
            dissolve(module, construct, &mut list)
        } else {
            list.take(module, value)
        };
    }
    let region = &mut module.regions[id.0 as usize];
    (region.first, region.last) = (list.first, list.last);
}

/// The instructions of a region, as they are linked anew.
struct List {
    region: RegionId,
    first: Value,
    last: Value,
}

impl List {
    /// Appends an instruction, and returns the one that followed it.
    fn take(&mut self, module: &mut Module, value: Value) -> Value {
        let instruction = &mut module.instructions[value.0 as usize];
        let next = instruction.next;
        (instruction.region, instruction.next) = (self.region, Value::NONE);
        if self.last.0 == 0 {
            self.first = value;
        } else {
            module.instructions[self.last.0 as usize].next = value;
        }
        self.last = value;
        next
    }
}

fn instructions(module: &Module, first: Value) -> impl Iterator<Item = Value> {
    std::iter::successors(Some(first), |&value| Some(module[value].next)).take_while(|value| value.0 != 0)
}

fn phis_after(module: &Module, construct: Value) -> impl Iterator<Item = Value> {
    instructions(module, module[construct].next).take_while(|&value| module[value].op == Op::Phi)
}

fn dissolves(module: &Module, id: ConstructId) -> bool {
    let construct = module.construct(id);
    if construct.exits != construct.regions {
        return false;
    }
    match construct.kind {
        ConstructKind::Switch => construct.regions.len() == 1,
        ConstructKind::If if construct.hint != Hint::Branch => {
            let code = construct.regions.iter().flat_map(|&region| instructions(module, module.region(region).first));
            let mut budget = SPECULATED;
            code.map(|value| cost(&module[value]))
                .all(|cost| budget.checked_sub(cost).inspect(|&left| budget = left).is_some())
                && phis_after(module, construct.instruction).all(|phi| module[phi].ty.is_flat())
        }
        _ => false,
    }
}

/// What running an instruction in vain costs. Most may not run in vain at all.
fn cost(instruction: &Instruction) -> u32 {
    use Op::*;
    match instruction.op {
        _ if instruction.flags & flag::INLINE != 0 => u32::MAX,
        CompositeExtract | CompositeConstruct | CompositeInsert | VectorShuffle | Bitcast => 0,
        FAdd | FSub | FMul | FNegate | IAdd | ISub | IMul | SNegate | Not | BitwiseAnd | BitwiseOr | BitwiseXor
        | Select | ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic | LogicalAnd | LogicalOr
        | LogicalNot | LogicalEqual | LogicalNotEqual | IEqual | INotEqual | FOrdEqual | FUnordNotEqual
        | FOrdLessThan | FOrdLessThanEqual | FOrdGreaterThan | FOrdGreaterThanEqual | SLessThan | SLessThanEqual
        | SGreaterThan | SGreaterThanEqual | ULessThan | ULessThanEqual | UGreaterThan | UGreaterThanEqual
        | VectorTimesScalar | Any | All | ConvertSToF | ConvertUToF => instruction.ty.length(),
        _ => u32::MAX,
    }
}

/// Moves the construct's code to `list`, turns its phis into selections, and returns the instruction after them.
fn dissolve(module: &mut Module, id: ConstructId, list: &mut List) -> Value {
    let instruction = module.construct(id).instruction;
    for index in 0..module.construct(id).regions.len() {
        let mut value = module.region(module.construct(id).regions[index]).first;
        while value.0 != 0 {
            value = list.take(module, value);
        }
    }
    let mut conditions = [module.operand(instruction, 0), Value::NONE, Value::NONE, Value::NONE];
    let mut phi = module[instruction].next;
    while module[phi].op == Op::Phi {
        let (yes, no, ty) = (module.operand(phi, 0), module.operand(phi, 1), module[phi].ty);
        let length = ty.length() as usize;
        if conditions[length - 1] == Value::NONE {
            // Before SPIR-V 1.4 a condition has the shape of what it selects.
            let splat = Instruction { op: Op::CompositeConstruct, ty: ty.with(Scalar::Bool), ..module[instruction] };
            conditions[length - 1] = Value(module.instructions.len() as u32);
            module.instructions.push(splat);
            module.set_operands(conditions[length - 1], &[conditions[0]; 4][..length]);
            list.take(module, conditions[length - 1]);
        }
        let is =
            |value: Value, truth| ty == Ty::BOOL && module[value].op == Op::Constant && module[value].payload == truth;
        let (op, operands) = match (is(yes, 1), is(no, 0)) {
            (_, true) => (Op::LogicalAnd, &[conditions[0], yes][..]),
            (true, _) => (Op::LogicalOr, &[conditions[0], no][..]),
            _ => (Op::Select, &[conditions[length - 1], yes, no][..]),
        };
        module[phi].op = op;
        module.set_operands(phi, operands);
        phi = list.take(module, phi);
    }
    phi
}
