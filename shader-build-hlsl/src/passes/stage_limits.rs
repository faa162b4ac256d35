//! Refuses instructions, variables and modes that the entry point's stage lacks, or has only one of. Only code that remains counts.

use shader_build_reflect::Stage;
use spirv::{BuiltIn, ExecutionMode, Op, StorageClass};

use crate::diagnostics::Diagnostics;
use crate::ir::{EntryPoint, Module, Value, flag};

const GROUPED: &[Stage] = &[Stage::Compute, Stage::Amplification, Stage::Mesh];
const HITS: &[Stage] = &[Stage::Intersection, Stage::AnyHit, Stage::ClosestHit];
const KNOW_PRIMITIVES: &[Stage] = &[Stage::Hull, Stage::Domain, Stage::Geometry, Stage::Pixel];
const ALONG_RAYS: &[Stage] = &[Stage::Intersection, Stage::AnyHit, Stage::ClosestHit, Stage::Miss];

fn takes_derivatives(op: Op) -> bool {
    use Op::*;
    (DPdx as u32..=FwidthCoarse as u32).contains(&(op as u32))
        || matches!(op, ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageQueryLod)
        || matches!(op, ImageSparseSampleImplicitLod | ImageSparseSampleDrefImplicitLod)
}

pub fn run(module: &mut Module, index: usize, code: &[Value], diagnostics: &mut Diagnostics) {
    let stage = module.entry_points[index].stage;
    check_single_variables(module, index, diagnostics);
    check_modes(&module.entry_points[index], diagnostics);
    let mut refuse = |module: &Module, value: Value, what: &str| {
        let entry = &module.entry_points[index];
        diagnostics
            .error(module[value].span, format!("{what} cannot be used in a {} shader", stage.name()))
            .note(entry.span, format!("reached from the entry point `{}`", entry.name));
    };
    let mut derivative = None;
    for &value in code {
        let instruction = &module.instructions[value.0 as usize];
        if instruction.flags & flag::INLINE != 0 {
            continue;
        }
        if takes_derivatives(instruction.op) {
            derivative = derivative.or(Some(value));
        } else if stage == Stage::Mesh && reads_output(module, value) {
            refuse(module, value, "a read of an output, which writing a part of one may need too,");
        } else if let Some((what, stages)) = limit_of(module, value)
            && !stages.contains(&stage)
        {
            refuse(module, value, what);
        }
    }
    for &variable in &module.entry_points[index].variables {
        let variable = &module.variables[variable];
        let (what, stages) = match (variable.class, variable.built_in) {
            (StorageClass::Workgroup, _) => ("`groupshared` memory", GROUPED),
            (_, Some(BuiltIn::NumSubgroups | BuiltIn::SubgroupId)) => ("a wave's place in its group", GROUPED),
            (StorageClass::ShaderRecordBufferKHR, _) if !stage.is_ray_tracing() && !variable.kept => {
                ("a shader record", &[][..])
            }
            (_, Some(BuiltIn::LaunchIdKHR | BuiltIn::LaunchSizeKHR)) if !stage.is_ray_tracing() => {
                ("this ray tracing function", &[][..])
            }
            (
                _,
                Some(
                    BuiltIn::WorldRayOriginKHR
                    | BuiltIn::WorldRayDirectionKHR
                    | BuiltIn::RayTminKHR
                    | BuiltIn::RayTmaxKHR
                    | BuiltIn::IncomingRayFlagsKHR,
                ),
            ) => ("this property of a ray", ALONG_RAYS),
            (
                _,
                Some(
                    BuiltIn::ObjectRayOriginKHR
                    | BuiltIn::ObjectRayDirectionKHR
                    | BuiltIn::ObjectToWorldKHR
                    | BuiltIn::WorldToObjectKHR
                    | BuiltIn::InstanceCustomIndexKHR
                    | BuiltIn::InstanceId
                    | BuiltIn::RayGeometryIndexKHR,
                ),
            ) => ("this property of a hit", HITS),
            (StorageClass::Input, Some(BuiltIn::PrimitiveId)) if !KNOW_PRIMITIVES.contains(&stage) => {
                ("this property of a hit", HITS)
            }
            (_, Some(BuiltIn::HitKindKHR)) => ("`HitKind`", &HITS[1..]),
            _ => continue,
        };
        if !stages.contains(&stage) {
            refuse(module, variable.value, what);
        }
    }
    match derivative {
        Some(value) if GROUPED.contains(&stage) && !group_for_derivatives(&mut module.entry_points[index]) => {
            let text = "derivatives need `numthreads` to be (4n, 1, 1), or even in both X and Y";
            diagnostics.error(module[value].span, text).help("use `SampleLevel` or `SampleGrad` instead");
        }
        Some(value) if !GROUPED.contains(&stage) && stage != Stage::Pixel => {
            refuse(module, value, "a derivative, which `Sample` takes to choose its level,");
        }
        _ => {}
    }
}

fn check_single_variables(module: &Module, index: usize, diagnostics: &mut Diagnostics) {
    let mut first = [None; 3];
    for &variable in &module.entry_points[index].variables {
        let variable = &module.variables[variable];
        let (kind, what) = match variable.class {
            StorageClass::PushConstant => (0, "block of push constants"),
            StorageClass::HitAttributeKHR => (1, "type of hit attributes"),
            StorageClass::TaskPayloadWorkgroupEXT => (2, "payload for `DispatchMesh`"),
            _ => continue,
        };
        let span = module[variable.value].span;
        if let Some(earlier) = first[kind].replace(span) {
            let text = format!("an entry point can use only one {what}");
            diagnostics.error(span, text).note(earlier, "it uses another here");
        }
    }
}

/// The name of a set of modes of which an entry point has at most one, and whether only pixel shaders have them.
fn family_of(mode: ExecutionMode) -> Option<(&'static str, bool)> {
    use ExecutionMode::*;
    Some(match mode {
        LocalSize => ("size of its thread group", false),
        Invocations => ("number of instances", false),
        OutputVertices => ("number of output vertices", false),
        Triangles | Quads | Isolines => ("domain", false),
        SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd => ("partitioning", false),
        VertexOrderCw | VertexOrderCcw | OutputPoints | OutputLinesEXT | OutputTrianglesEXT => ("topology", false),
        DepthGreater | DepthLess | DepthUnchanged => ("promise about depth", true),
        StencilRefUnchangedFrontAMD | StencilRefGreaterFrontAMD | StencilRefLessFrontAMD => {
            ("promise about the front stencil reference", true)
        }
        StencilRefUnchangedBackAMD | StencilRefGreaterBackAMD | StencilRefLessBackAMD => {
            ("promise about the back stencil reference", true)
        }
        PostDepthCoverage => ("`vk::post_depth_coverage`", true),
        EarlyAndLateFragmentTestsAMD => ("`vk::early_and_late_tests`", true),
        _ => return None,
    })
}

fn check_modes(entry: &EntryPoint, diagnostics: &mut Diagnostics) {
    let family = |mode: &(u32, _)| ExecutionMode::from_u32(mode.0).and_then(family_of);
    for (index, mode) in entry.modes.iter().enumerate() {
        let Some((name, is_for_pixels)) = family(mode) else { continue };
        if is_for_pixels && entry.stage != Stage::Pixel {
            diagnostics.error(entry.span, format!("a {} shader has no {name}", entry.stage.name()));
        } else if entry.modes[..index].iter().any(|earlier| family(earlier) == family(mode)) {
            diagnostics.error(entry.span, format!("`{}` has more than one {name}", entry.name));
        }
    }
}

fn reads_output(module: &Module, value: Value) -> bool {
    let variable = (module[value].op == Op::Load).then(|| module.variable_of(module.operand(value, 0))).flatten();
    variable.is_some_and(|variable| module.variables[variable].class == StorageClass::Output)
}

fn limit_of(module: &Module, value: Value) -> Option<(&'static str, &'static [Stage])> {
    use Stage::*;
    Some(match module.instructions[value.0 as usize].op {
        Op::Kill | Op::DemoteToHelperInvocation => ("`discard` or `clip`", &[Pixel]),
        Op::ControlBarrier => ("a barrier with group sync", &[Compute, Amplification, Mesh, Hull]),
        Op::TraceRayKHR => ("`TraceRay`", &[RayGeneration, ClosestHit, Miss]),
        Op::ExecuteCallableKHR => ("`CallShader`", &[RayGeneration, ClosestHit, Miss, Callable]),
        Op::ReportIntersectionKHR => ("`ReportHit`", &[Intersection]),
        Op::IgnoreIntersectionKHR => ("`IgnoreHit`", &[AnyHit]),
        Op::TerminateRayKHR => ("`AcceptHitAndEndSearch`", &[AnyHit]),
        Op::EmitMeshTasksEXT => ("`DispatchMesh`", &[Amplification]),
        Op::SetMeshOutputsEXT => ("`SetMeshOutputCounts`", &[Mesh]),
        _ => return None,
    })
}

/// Says how threads form quads, if the size of the group allows it.
fn group_for_derivatives(entry: &mut EntryPoint) -> bool {
    let mode = match entry.thread_group_size {
        Some([x, 1, 1]) if x % 4 == 0 => ExecutionMode::DerivativeGroupLinearKHR,
        Some([x, y, _]) if x % 2 == 0 && y % 2 == 0 => ExecutionMode::DerivativeGroupQuadsKHR,
        _ => return false,
    };
    entry.add_mode(mode as u32, &[]);
    true
}
