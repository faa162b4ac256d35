//! Carries the mark of `NonUniformResourceIndex` round loops and through local arrays.
//!
//! The builder hands the mark from operands to results, which covers every other way.

use spirv::{Op, StorageClass};

use crate::ir::{Module, Value, flag};

pub fn run(module: &mut Module) {
    let late = std::mem::take(&mut module.late_non_uniform);
    let live = late.into_iter().filter(|&value| module[value].flags & flag::LIVE != 0 && !takes_floats(module, value));
    let mut pending: Vec<_> = live.filter_map(|value| carrier(module, value)).collect();
    if pending.is_empty() {
        return;
    }
    // Each value's users are a list in `links`. Its position 0 ends a list.
    let (mut heads, mut links) = (vec![0; module.instructions.len()], vec![(Value::NONE, 0)]);
    let mut index = 1;
    while index < module.instructions.len() {
        let (instruction, value) = (&module.instructions[index], Value(index as u32));
        index += 1;
        if instruction.flags & flag::LIVE == 0 {
            continue;
        }
        let Some(user) = carrier(module, value) else { continue };
        let (mut at, end) = (instruction.operands.start, instruction.operands.start + instruction.operands.len);
        while at < end {
            let operand = module.operands[at as usize];
            if !operand.is_literal() {
                links.push((user, heads[operand.0 as usize]));
                heads[operand.0 as usize] = links.len() as u32 - 1;
            }
            at += 1;
        }
    }
    while let Some(value) = pending.pop() {
        module[value].flags |= flag::NON_UNIFORM;
        let mut link = std::mem::take(&mut heads[value.0 as usize]);
        while link != 0 {
            pending.push(links[link as usize].0);
            link = links[link as usize].1;
        }
    }
}

/// Whether a phi or a store takes floats. Many derive from a marked resource, and are no index.
fn takes_floats(module: &Module, value: Value) -> bool {
    let ty = module[module.operand(value, 1)].ty;
    ty.is_numeric() && ty.scalar().is_float()
}

/// What takes the mark from an instruction's operands: its result, or the local variable that it stores to.
fn carrier(module: &Module, value: Value) -> Option<Value> {
    if !matches!(module[value].op, Op::Store) || module[value].flags & flag::INLINE != 0 {
        return Some(value);
    }
    let variable = &module.variables[module.variable_of(module.operand(value, 0))?];
    (variable.class == StorageClass::Function).then_some(variable.value)
}
