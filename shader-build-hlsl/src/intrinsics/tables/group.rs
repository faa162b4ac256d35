//! Functions of a thread group: barriers, and what mesh and amplification shaders launch.

use spirv::{MemorySemantics as Semantics, Scope, StorageClass};

use super::atomics::device_scope;
use super::prelude::*;

const GROUP: Semantics = Semantics::WORKGROUP_MEMORY;
const DEVICE: Semantics = Semantics::UNIFORM_MEMORY.union(Semantics::IMAGE_MEMORY);
const ALL: Semantics = GROUP.union(DEVICE);

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    custom("GroupMemoryBarrier", &[], VOID, |l, _| barrier(l, GROUP, false)),
    custom("GroupMemoryBarrierWithGroupSync", &[], VOID, |l, _| barrier(l, GROUP, true)),
    custom("DeviceMemoryBarrier", &[], VOID, |l, _| barrier(l, DEVICE, false)),
    custom("DeviceMemoryBarrierWithGroupSync", &[], VOID, |l, _| barrier(l, DEVICE, true)),
    custom("AllMemoryBarrier", &[], VOID, |l, _| barrier(l, ALL, false)),
    custom("AllMemoryBarrierWithGroupSync", &[], VOID, |l, _| barrier(l, ALL, true)),
    custom("SetMeshOutputCounts", &[UINT, UINT], VOID, set_mesh_outputs),
    custom("DispatchMesh", &[UINT, UINT, UINT, reference(RECORD)], VOID, dispatch_mesh),
];

fn barrier(lowerer: &mut Lowerer, memory: Semantics, waits: bool) -> Held {
    let scope = if memory == GROUP { Scope::Workgroup } else { device_scope(lowerer) };
    let operands = [Scope::Workgroup as u32, scope as u32, (memory | Semantics::ACQUIRE_RELEASE).bits()]
        .map(|word| lowerer.builder.uint(word));
    let (op, operands) = if waits { (Op::ControlBarrier, &operands[..]) } else { (Op::MemoryBarrier, &operands[1..]) };
    lowerer.builder.effect(op, Ty::NONE, operands);
    Held::Unset
}

fn set_mesh_outputs(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let counts = [0, 1].map(|index| lowerer.argument(call, index));
    lowerer.builder.effect(Op::SetMeshOutputsEXT, Ty::NONE, &counts);
    Held::Unset
}

fn dispatch_mesh(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    const PAYLOAD: StorageClass = StorageClass::TaskPayloadWorkgroupEXT;
    let [x, y, z] = [0, 1, 2].map(|index| lowerer.argument(call, index));
    let Some((Some(place), ty)) = call.get(3).map(|operand| (operand.place, operand.ty)) else { return Held::Unset };
    barrier(lowerer, GROUP, true);
    let payload = match lowerer.peek(place) {
        Held::Memory(pointer) if lowerer.pointer(pointer).class == PAYLOAD => lowerer.pointer(pointer).base,
        _ => {
            let (variable, held) = (lowerer.record_variable(PAYLOAD, ty), lowerer.read(place));
            let pointer = lowerer.pointer_to(variable, ty);
            lowerer.store(pointer, held);
            variable
        }
    };
    lowerer.note_mesh_dispatch();
    lowerer.stop(Op::EmitMeshTasksEXT, &[x, y, z, payload]);
    Held::Unset
}
