//! Ray tracing: the functions of its six stages, and the methods of `RayQuery`.

use spirv::{BuiltIn, StorageClass};

use super::prelude::*;

const FLOAT2: Parameter = of(F32, 2);
const FLOAT3: Parameter = of(F32, 3);
const UINT3: Parameter = of(U32, 3);
const WIDE: Parameter = matrix(3, 4);
const TALL: Parameter = matrix(4, 3);

macro_rules! system_value {
    ($name:literal, $result:ident, $built_in:ident) => {
        custom($name, &[], $result, |lowerer, call| {
            property(lowerer, call, &|lowerer, ty| lowerer.read_built_in(BuiltIn::$built_in, ty))
        })
    };
}

#[rustfmt::skip]
pub static FUNCTIONS: &[Row] = &[
    custom("TraceRay", &[SCENE, UINT, UINT, UINT, UINT, UINT, RAY_DESC, inout(RECORD)], VOID, trace_ray),
    custom("CallShader", &[UINT, inout(RECORD)], VOID, call_shader),
    custom("ReportHit", &[FLOAT, UINT, RECORD], BOOL, report_hit),
    custom("IgnoreHit", &[], VOID, |lowerer, _| { lowerer.stop(Op::IgnoreIntersectionKHR, &[]); Held::Unset }),
    custom("AcceptHitAndEndSearch", &[], VOID, |lowerer, _| { lowerer.stop(Op::TerminateRayKHR, &[]); Held::Unset }),
    system_value!("DispatchRaysIndex", UINT3, LaunchIdKHR),
    system_value!("DispatchRaysDimensions", UINT3, LaunchSizeKHR),
    system_value!("WorldRayOrigin", FLOAT3, WorldRayOriginKHR),
    system_value!("WorldRayDirection", FLOAT3, WorldRayDirectionKHR),
    system_value!("ObjectRayOrigin", FLOAT3, ObjectRayOriginKHR),
    system_value!("ObjectRayDirection", FLOAT3, ObjectRayDirectionKHR),
    system_value!("RayTMin", FLOAT, RayTminKHR),
    system_value!("RayTCurrent", FLOAT, RayTmaxKHR),
    system_value!("RayFlags", UINT, IncomingRayFlagsKHR),
    system_value!("PrimitiveIndex", UINT, PrimitiveId),
    system_value!("InstanceID", UINT, InstanceCustomIndexKHR),
    system_value!("InstanceIndex", UINT, InstanceId),
    system_value!("GeometryIndex", UINT, RayGeometryIndexKHR),
    system_value!("HitKind", UINT, HitKindKHR),
    system_value!("ObjectToWorld", WIDE, ObjectToWorldKHR),
    system_value!("ObjectToWorld3x4", WIDE, ObjectToWorldKHR),
    system_value!("ObjectToWorld4x3", TALL, ObjectToWorldKHR),
    system_value!("WorldToObject", WIDE, WorldToObjectKHR),
    system_value!("WorldToObject3x4", WIDE, WorldToObjectKHR),
    system_value!("WorldToObject4x3", TALL, WorldToObjectKHR),
];

const fn method(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
    lower: fn(&mut Lowerer, &Invocation) -> Held,
) -> Row {
    custom(name, parameters, result, lower).of(|object| object.kind == ObjectKind::RayQuery)
}

/// The methods: some rows as written, the properties of the ray, and those of its candidate and committed hits.
macro_rules! methods {
    ([$($row:expr,)*] [$($ray:literal: $ray_type:ident = $ray_op:ident,)*] [$($candidate:literal $committed:literal: $type:ident = $op:ident,)*]) => {&[
        $($row,)*
        $(method($ray, &[], $ray_type, |lowerer, call| ask(lowerer, call, Op::$ray_op, None)),)*
        $(
            method($candidate, &[], $type, |lowerer, call| ask(lowerer, call, Op::$op, Some(0))),
            method($committed, &[], $type, |lowerer, call| ask(lowerer, call, Op::$op, Some(1))),
        )*
    ]};
}

pub static METHODS: &[Row] = methods! {
    [
        method("TraceRayInline", &[SCENE, UINT, UINT, RAY_DESC], VOID, trace_inline),
        method("Proceed", &[], BOOL, |lowerer, call| command(lowerer, call, Op::RayQueryProceedKHR)),
        method("Abort", &[], VOID, |lowerer, call| command(lowerer, call, Op::RayQueryTerminateKHR)),
        method("CommitNonOpaqueTriangleHit", &[], VOID, |lowerer, call| command(lowerer, call, Op::RayQueryConfirmIntersectionKHR)),
        method("CommitProceduralPrimitiveHit", &[FLOAT], VOID, |lowerer, call| command(lowerer, call, Op::RayQueryGenerateIntersectionKHR)),
        method("CandidateProceduralPrimitiveNonOpaque", &[], BOOL, is_not_opaque),
    ] [
        "RayFlags": UINT = RayQueryGetRayFlagsKHR,
        "RayTMin": FLOAT = RayQueryGetRayTMinKHR,
        "WorldRayOrigin": FLOAT3 = RayQueryGetWorldRayOriginKHR,
        "WorldRayDirection": FLOAT3 = RayQueryGetWorldRayDirectionKHR,
    ] [
        "CandidateType" "CommittedStatus": UINT = RayQueryGetIntersectionTypeKHR,
        "CandidateTriangleRayT" "CommittedRayT": FLOAT = RayQueryGetIntersectionTKHR,
        "CandidateInstanceIndex" "CommittedInstanceIndex": UINT = RayQueryGetIntersectionInstanceIdKHR,
        "CandidateInstanceID" "CommittedInstanceID": UINT = RayQueryGetIntersectionInstanceCustomIndexKHR,
        "CandidateInstanceContributionToHitGroupIndex" "CommittedInstanceContributionToHitGroupIndex":
            UINT = RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        "CandidateGeometryIndex" "CommittedGeometryIndex": UINT = RayQueryGetIntersectionGeometryIndexKHR,
        "CandidatePrimitiveIndex" "CommittedPrimitiveIndex": UINT = RayQueryGetIntersectionPrimitiveIndexKHR,
        "CandidateTriangleBarycentrics" "CommittedTriangleBarycentrics": FLOAT2 = RayQueryGetIntersectionBarycentricsKHR,
        "CandidateTriangleFrontFace" "CommittedTriangleFrontFace": BOOL = RayQueryGetIntersectionFrontFaceKHR,
        "CandidateObjectRayOrigin" "CommittedObjectRayOrigin": FLOAT3 = RayQueryGetIntersectionObjectRayOriginKHR,
        "CandidateObjectRayDirection" "CommittedObjectRayDirection": FLOAT3 = RayQueryGetIntersectionObjectRayDirectionKHR,
        "CandidateObjectToWorld3x4" "CommittedObjectToWorld3x4": WIDE = RayQueryGetIntersectionObjectToWorldKHR,
        "CandidateObjectToWorld4x3" "CommittedObjectToWorld4x3": TALL = RayQueryGetIntersectionObjectToWorldKHR,
        "CandidateWorldToObject3x4" "CommittedWorldToObject3x4": WIDE = RayQueryGetIntersectionWorldToObjectKHR,
        "CandidateWorldToObject4x3" "CommittedWorldToObject4x3": TALL = RayQueryGetIntersectionWorldToObjectKHR,
    ]
};

/// Vulkan gives a transform as four vectors of three.
fn property(lowerer: &mut Lowerer, call: &Invocation, read: &dyn Fn(&mut Lowerer, Ty) -> Value) -> Held {
    let ty = lowerer.value_type(call.result);
    let given = if ty.is_matrix() { Ty::matrix(F32, 4, 3) } else { ty };
    let value = read(lowerer, given);
    Held::Value(if ty == given { value } else { lowerer.builder.transpose(value) })
}

/// The scene, then the next `count` arguments, then the fields of the ray.
fn ray_operands(lowerer: &mut Lowerer, call: &Invocation, count: usize) -> Option<Vec<Value>> {
    let mut operands = vec![lowerer.handle(call.get(0)?.held)?.value];
    operands.extend((1..=count).map(|index| lowerer.argument(call, index)));
    let ray = lowerer.argument(call, count + 1);
    operands.extend((0..4).map(|field| lowerer.builder.extract(ray, field)));
    Some(operands)
}

/// Runs an instruction whose last operand is a variable that holds the last argument, and copies that back.
fn with_record(
    lowerer: &mut Lowerer,
    call: &Invocation,
    class: StorageClass,
    op: Op,
    mut operands: Vec<Value>,
) -> Held {
    let Some(record) = call.get(call.arguments.len() - 1) else { return Held::Unset };
    let variable = record_variable(lowerer, class, record.held, record.ty);
    operands.push(variable);
    lowerer.builder.effect(op, Ty::NONE, &operands);
    let pointer = lowerer.pointer_to(variable, record.ty);
    let changed = lowerer.load(pointer);
    lowerer.give_held(record, changed);
    Held::Unset
}

fn record_variable(lowerer: &mut Lowerer, class: StorageClass, held: Held, ty: TypeId) -> Value {
    if lowerer.program.types.traits(ty).opaque {
        lowerer.error("what a ray carries cannot hold a resource");
    }
    let variable = lowerer.record_variable(class, ty);
    let pointer = lowerer.pointer_to(variable, ty);
    lowerer.store(pointer, held);
    variable
}

fn trace_ray(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let Some(operands) = ray_operands(lowerer, call, 5) else { return Held::Unset };
    with_record(lowerer, call, StorageClass::RayPayloadKHR, Op::TraceRayKHR, operands)
}

fn call_shader(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let index = lowerer.argument(call, 0);
    with_record(lowerer, call, StorageClass::CallableDataKHR, Op::ExecuteCallableKHR, vec![index])
}

fn report_hit(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let (operands, Some(attributes)) = ([0, 1].map(|index| lowerer.argument(call, index)), call.get(2)) else {
        return Held::Unset;
    };
    record_variable(lowerer, StorageClass::HitAttributeKHR, attributes.held, attributes.ty);
    Held::Value(lowerer.builder.effect(Op::ReportIntersectionKHR, Ty::BOOL, &operands))
}

fn query(lowerer: &mut Lowerer, call: &Invocation) -> Option<Value> {
    if let Held::Query(variable) = call.receiver {
        return Some(variable);
    }
    lowerer.error("which ray query this is depends on the path taken, and Vulkan cannot copy one");
    None
}

fn trace_inline(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    if let (Some(query), Some(mut operands)) = (query(lowerer, call), ray_operands(lowerer, call, 2)) {
        operands[1] = lowerer.builder.binary_with(Or, operands[1], call.object.map_or(0, |object| object.count) as u64);
        operands.insert(0, query);
        lowerer.builder.effect(Op::RayQueryInitializeKHR, Ty::NONE, &operands);
    }
    Held::Unset
}

fn command(lowerer: &mut Lowerer, call: &Invocation, op: Op) -> Held {
    let Some(query) = query(lowerer, call) else { return Held::Unset };
    let operands: Vec<_> = [Some(query), lowerer.optional(call, 0)].into_iter().flatten().collect();
    let result = lowerer.builder.effect(op, if call.result == TypeId::VOID { Ty::NONE } else { Ty::BOOL }, &operands);
    if call.result == TypeId::VOID { Held::Unset } else { Held::Value(result) }
}

/// `hit` is 0 for the candidate and 1 for the committed one.
fn ask(lowerer: &mut Lowerer, call: &Invocation, op: Op, hit: Option<u32>) -> Held {
    let Some(query) = query(lowerer, call) else { return Held::Unset };
    let operands: Vec<_> = [Some(query), hit.map(|hit| lowerer.builder.uint(hit))].into_iter().flatten().collect();
    property(lowerer, call, &|lowerer, ty| lowerer.builder.observe(op, ty, &operands))
}

fn is_not_opaque(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let opaque = ask(lowerer, call, Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR, None);
    let opaque = lowerer.value_of(opaque, TypeId::BOOL);
    Held::Value(lowerer.builder.unary(UnaryOp::Not, opaque))
}
