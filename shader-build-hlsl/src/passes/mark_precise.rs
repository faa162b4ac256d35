//! Marks the arithmetic that a `precise` variable depends on, so that no driver fuses or reorders it.

use spirv::Op;

use crate::ir::{Module, Value, flag};

pub fn run(module: &mut Module, mut pending: Vec<Value>, everything: bool) {
    if everything {
        module.instructions.iter_mut().for_each(|instruction| instruction.flags |= flag::PRECISE);
    }
    if pending.is_empty() {
        return;
    }
    // A value that passes through a variable depends on all that is stored there.
    let mut stored = vec![Vec::new(); module.variables.len()];
    for value in (1..module.instructions.len() as u32).map(Value) {
        if module[value].op == Op::Store
            && module[value].flags & flag::INLINE == 0
            && let Some(variable) = module.variable_of(module.operand(value, 0))
        {
            stored[variable].push(module.operand(value, 1));
        }
    }
    while let Some(value) = pending.pop() {
        let value = module.resolve(value);
        if value.is_literal() || module[value].flags & flag::PRECISE != 0 {
            continue;
        }
        module[value].flags |= flag::PRECISE;
        pending.extend_from_slice(module.operands_of(value));
        if module[value].op == Op::Variable {
            pending.append(&mut stored[module[value].payload as usize]);
        }
    }
}
