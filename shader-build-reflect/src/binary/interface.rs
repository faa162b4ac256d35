//! The entry points of a foreign module.

use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::data::DataTypes;
use super::module::{Instruction, Module, Variable, WHOLE, string};
use crate::error::{Result, fail};
use crate::sort;
use crate::{EntryPoint, Stage, StageVariable, Type};

/// The entry point that `declaration` declares, without its resources.
pub(super) fn entry_point(
    module: &Module<'_>,
    types: &mut DataTypes<'_, '_>,
    declaration: Instruction<'_>,
) -> Result<EntryPoint> {
    let (name, interface) = string(declaration.rest(2));
    let mut entry = EntryPoint::new(name, stage(declaration.word(0)?)?);
    entry.thread_group_size = thread_group_size(module, declaration.word(1)?)?;
    let interface: std::collections::HashSet<u32> = interface.iter().copied().collect();
    for variable in module.variables.iter().filter(|variable| interface.contains(&variable.id)) {
        let (list, output) = match variable.class {
            Some(StorageClass::Input) => (&mut entry.inputs, false),
            Some(StorageClass::Output) => (&mut entry.outputs, true),
            _ => continue,
        };
        list.extend(stage_variables(module, types, *variable, entry.stage, output)?);
    }
    sort::by_key(&mut entry.inputs, |input| input.location);
    sort::by_key(&mut entry.outputs, |output| output.location);
    Ok(entry)
}

fn stage(model: u32) -> Result<Stage> {
    use ExecutionModel::*;
    Ok(match ExecutionModel::from_u32(model) {
        Some(Vertex) => Stage::Vertex,
        Some(TessellationControl) => Stage::Hull,
        Some(TessellationEvaluation) => Stage::Domain,
        Some(Geometry) => Stage::Geometry,
        Some(Fragment) => Stage::Pixel,
        Some(GLCompute) => Stage::Compute,
        Some(TaskNV | TaskEXT) => Stage::Amplification,
        Some(MeshNV | MeshEXT) => Stage::Mesh,
        Some(RayGenerationKHR) => Stage::RayGeneration,
        Some(IntersectionKHR) => Stage::Intersection,
        Some(AnyHitKHR) => Stage::AnyHit,
        Some(ClosestHitKHR) => Stage::ClosestHit,
        Some(MissKHR) => Stage::Miss,
        Some(CallableKHR) => Stage::Callable,
        Some(Kernel) | None => {
            fail!("the module has an entry point that is no Vulkan shader, such as an OpenCL kernel")
        }
    })
}

fn thread_group_size(module: &Module<'_>, function: u32) -> Result<Option<[u32; 3]>> {
    let lengths = |ids: [u32; 3]| Ok(Some([module.length(ids[0])?, module.length(ids[1])?, module.length(ids[2])?]));
    let mut size = Ok(None);
    for instruction in &module.globals {
        match (instruction.op, instruction.operands) {
            (Op::ExecutionMode, &[target, mode, x, y, z])
                if target == function && mode == ExecutionMode::LocalSize as u32 =>
            {
                size = Ok(Some([x, y, z]));
            }
            (Op::ExecutionModeId, &[target, mode, x, y, z])
                if target == function && mode == ExecutionMode::LocalSizeId as u32 =>
            {
                size = lengths([x, y, z]);
            }
            // This constant comes later in the module, and overrides the mode.
            (Op::ConstantComposite | Op::SpecConstantComposite, &[_, id, x, y, z])
                if module.number(id, WHOLE, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32) =>
            {
                size = lengths([x, y, z]);
            }
            _ => {}
        }
    }
    size
}

/// The located variables that one input or output stands for: itself, or the members of its block.
fn stage_variables(
    module: &Module<'_>,
    types: &mut DataTypes<'_, '_>,
    variable: Variable,
    stage: Stage,
    output: bool,
) -> Result<Vec<StageVariable>> {
    if module.has(variable.id, WHOLE, Decoration::BuiltIn) {
        return Ok(Vec::new());
    }
    let per_vertex =
        matches!((stage, output), (Stage::Hull, _) | (Stage::Domain | Stage::Geometry, false) | (Stage::Mesh, true));
    let mut ty = variable.pointee;
    if per_vertex && !module.has(variable.id, WHOLE, Decoration::Patch) && module.definition(ty)?.op == Op::TypeArray {
        ty = module.definition(ty)?.word(1)?;
    }
    let parts: Vec<((u32, u32), u32)> = match module.definition(ty)? {
        block if block.op == Op::TypeStruct => {
            (0..).map(|member| (ty, member)).zip(block.rest(1).iter().copied()).collect()
        }
        _ => vec![((variable.id, WHOLE), ty)],
    };
    let (mut next, mut found) = (module.number(variable.id, WHOLE, Decoration::Location), Vec::new());
    for ((id, member), ty) in parts {
        let Some(location) = module.number(id, member, Decoration::Location).or(next) else { continue };
        let ty = by_location(types.plain(ty)?);
        next = Some(location.saturating_add(location_count(&ty)));
        let name = module.name(id, member).unwrap_or_else(|| format!("location{location}"));
        // DXC names a variable for its semantic. Without one, variables meet by location.
        let named = name.strip_prefix("in.var.").or(name.strip_prefix("out.var."));
        let stated = module.decoration(id, member, Decoration::UserSemantic).map(|words| string(words).0);
        let (semantic, index) = match stated.as_deref().or(named) {
            _ if stage == Stage::Pixel && output => ("SV_TARGET".to_owned(), location),
            Some(text) => {
                let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
                (stem.to_ascii_uppercase(), text[stem.len()..].parse().unwrap_or(0))
            }
            None => ("LOCATION".to_owned(), location),
        };
        let name = named.map_or(name.clone(), str::to_ascii_lowercase);
        let blend_index = module.number(id, member, Decoration::Index).unwrap_or(0);
        found.push(StageVariable { blend_index, ..StageVariable::new(name, semantic, index, Some(location), ty) });
    }
    Ok(found)
}

/// The model gives a matrix one location for each row, as HLSL does. One that has columns there becomes an array.
fn by_location(ty: Type) -> Type {
    match ty {
        Type::Array(element, length) => Type::Array(Box::new(by_location(*element)), length),
        Type::Matrix { scalar, rows, columns, row_major: false } => {
            Type::Array(Box::new(Type::Vector(scalar, rows)), columns)
        }
        other => other,
    }
}

fn location_count(ty: &Type) -> u32 {
    match ty {
        Type::Array(element, length) => location_count(element).saturating_mul(*length),
        Type::Matrix { rows, .. } => *rows,
        _ => 1,
    }
}
