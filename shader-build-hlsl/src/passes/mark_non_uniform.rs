//! Carries the mark of `NonUniformResourceIndex` round loops and through local arrays.
//!
//! The builder hands the mark from operands to results, which covers every other way.

use spirv::{Op, StorageClass};

use crate::ir::{Module, Value, flag};

pub fn run(module: &mut Module) {
    let late = std::mem::take(&mut module.late_non_uniform);
    let live = late.into_iter().filter(|&value| module[value].flags & flag::LIVE != 0);
    let mut pending: Vec<_> = live.filter_map(|value| carrier(module, value)).collect();
    if pending.is_empty() {
        return;
    }
    let mut users = vec![Vec::new(); module.instructions.len()];
    for value in (1..module.instructions.len() as u32).map(Value) {
        if module[value].flags & flag::LIVE != 0
            && let Some(user) = carrier(module, value)
        {
            for operand in module.operands_of(value).iter().filter(|operand| !operand.is_literal()) {
                users[operand.0 as usize].push(user);
            }
        }
    }
    while let Some(value) = pending.pop() {
        module[value].flags |= flag::NON_UNIFORM;
        pending.append(&mut users[value.0 as usize]);
    }
}

/// What takes the mark from an instruction's operands: its result, or the local variable that it stores to.
fn carrier(module: &Module, value: Value) -> Option<Value> {
    if module[value].op != Op::Store || module[value].flags & flag::INLINE != 0 {
        return Some(value);
    }
    let variable = &module.variables[module.variable_of(module.operand(value, 0))?];
    (variable.class == StorageClass::Function).then_some(variable.value)
}
