//! Finds the variables that an entry point uses, and what it does with each resource.

use shader_build_reflect::Usage;
use shader_build_reflect::sort;
use spirv::{Decoration, Op, StorageClass};

use crate::diagnostics::Diagnostics;
use crate::hash::HashMap;
use crate::ir::{Module, Ty, TypeDef, Value, flag};

/// SPIR-V's limits on the variables of a module, and of a function.
const MAX_GLOBALS: usize = 65_535;
const MAX_LOCALS: usize = 524_287;

/// Refuses a module whose entry points use too many variables. It comes after [`run`] on each.
pub fn check_counts(module: &Module, diagnostics: &mut Diagnostics) {
    if module.variables.len() <= MAX_GLOBALS {
        return;
    }
    let (mut is_counted, mut globals) = (vec![false; module.variables.len()], 0);
    for entry in &module.entry_points {
        let mut locals = 0;
        for &index in &entry.variables {
            if module.variables[index].class == StorageClass::Function {
                locals += 1;
            } else if !std::mem::replace(&mut is_counted[index], true) {
                globals += 1;
            }
        }
        if globals > MAX_GLOBALS || locals > MAX_LOCALS {
            let (limit, kind) = if globals > MAX_GLOBALS { (MAX_GLOBALS, "global") } else { (MAX_LOCALS, "local") };
            diagnostics.error(entry.span, format!("this needs more {kind} variables than SPIR-V's limit of {limit}"));
            return;
        }
    }
}

pub fn run(module: &mut Module, entry: usize, code: &[Value]) {
    let mut usages: Vec<Option<Usage>> = vec![None; module.variables.len()];
    for &index in &module.entry_points[entry].variables {
        if module.variables[index].kept {
            usages[index] = Some(Usage::default());
        }
    }
    let mut used = vec![false; module.variables.len()];
    for &value in code {
        let instruction = &module.instructions[value.0 as usize];
        let (mut at, end) = (instruction.operands.start, instruction.operands.start + instruction.operands.len);
        while at < end {
            let operand = module.operands[at as usize];
            if !operand.is_literal() && matches!(module.instructions[operand.0 as usize].op, Op::Variable) {
                used[module[operand].payload as usize] = true;
            }
            at += 1;
        }
        if instruction.flags & flag::INLINE == 0
            && let Some(note) = effect_on_resource(instruction.op)
        {
            let (target, non_uniform) = (module.operand(value, 0), is_non_uniform_resource(module, value));
            let Some(index) = module.variable_of(target).filter(|&it| module.variables[it].descriptor.is_some()) else {
                continue;
            };
            let usage = usages[index].get_or_insert_default();
            usage.non_uniform |= non_uniform;
            note(usage);
        }
    }

    let mut variables = Vec::new();
    let (mut uses, mut group_shared_size, mut sizes) = (Vec::new(), 0u32, HashMap::default());
    for (index, usage) in usages.into_iter().enumerate() {
        if !used[index] && usage.is_none() {
            continue;
        }
        variables.push(index);
        let variable = &module.variables[index];
        if variable.class == StorageClass::Workgroup {
            group_shared_size = group_shared_size.saturating_add(size_of(module, variable.ty, &mut sizes));
        }
        if let (Some(descriptor), true) = (variable.descriptor, used[index]) {
            uses.push((descriptor, usage.unwrap_or_default()));
        }
    }
    // A raw buffer has a variable for each width that it is accessed in, and they share their memory.
    sort::by_key(&mut uses, |it| it.0);
    let mut shared = Vec::new();
    uses.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        if same {
            earlier.1.merge(&later.1);
            shared.push(Some(later.0));
        }
        same
    });
    for variable in &mut module.variables {
        if shared.contains(&variable.descriptor) && !variable.has(Decoration::Aliased) {
            variable.decorate(Decoration::Aliased, &[]);
        }
    }
    let entry = &mut module.entry_points[entry];
    (entry.variables, entry.uses, entry.group_shared_size) = (variables, uses, group_shared_size);
}

/// Whether an instruction picks an element of an array of resources by an index that may vary.
pub fn is_non_uniform_resource(module: &Module, value: Value) -> bool {
    module[value].flags & (flag::NON_UNIFORM | flag::INLINE) == flag::NON_UNIFORM
        && module[value].op == Op::AccessChain
        && module[module.operand(value, 1)].flags & flag::NON_UNIFORM != 0
        && module.is_array_element(value)
}

/// What an instruction does to the resource that its first operand leads to.
fn effect_on_resource(op: Op) -> Option<fn(&mut Usage)> {
    use Op::*;
    Some(match op {
        AccessChain => |_| {},
        ImageRead | ImageSparseRead => |usage| usage.read = true,
        Store | ImageWrite => |usage| usage.written = true,
        _ if is_atomic(op) => |usage| (usage.atomic, usage.read, usage.written) = (true, true, true),
        ImageSampleImplicitLod
        | ImageSampleExplicitLod
        | ImageGather
        | ImageSparseSampleImplicitLod
        | ImageSparseSampleExplicitLod
        | ImageSparseGather
        | ImageQueryLod => |usage| usage.sampled = true,
        ImageSampleDrefImplicitLod
        | ImageSampleDrefExplicitLod
        | ImageDrefGather
        | ImageSparseSampleDrefImplicitLod
        | ImageSparseSampleDrefExplicitLod
        | ImageSparseDrefGather => |usage| usage.compared = true,
        _ => return None,
    })
}

pub fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(op as u32))
}

/// The bytes of a type's scalars. `known` has those of structs, since one may hold another many times.
fn size_of(module: &Module, ty: Ty, known: &mut HashMap<Ty, u32>) -> u32 {
    let count = module.types.part_count(ty);
    match module.types.get(ty) {
        None => ty.scalar().size() * ty.length() * ty.vectors(),
        Some(TypeDef::Array { element, .. }) => size_of(module, element, known).saturating_mul(count),
        Some(_) if let Some(&size) = known.get(&ty) => size,
        Some(_) => {
            let size =
                (0..count).map(|at| size_of(module, module.types.part(ty, at), known)).fold(0, u32::saturating_add);
            *known.entry(ty).or_insert(size)
        }
    }
}
