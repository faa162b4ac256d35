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
    custom("Barrier", &[UINT, UINT], VOID, barrier_by_flags),
    custom("SetMeshOutputCounts", &[UINT, UINT], VOID, set_mesh_outputs),
    custom("DispatchMesh", &[UINT, UINT, UINT, reference(RECORD)], VOID, dispatch_mesh),
];

fn barrier(lowerer: &mut Lowerer, memory: Semantics, waits: bool) -> Held {
    // A stage without thread groups has no such memory to order.
    let memory = match memory {
        GROUP if lowerer.entry().thread_group_size.is_some() => GROUP,
        GROUP if !waits => return Held::Unset,
        GROUP => DEVICE,
        other => other,
    };
    let scope = if memory == GROUP { Scope::Workgroup } else { device_scope(lowerer) };
    let operands = [Scope::Workgroup as u32, scope as u32, (memory | Semantics::ACQUIRE_RELEASE).bits()]
        .map(|word| lowerer.builder.uint(word));
    let (op, operands) = if waits { (Op::ControlBarrier, &operands[..]) } else { (Op::MemoryBarrier, &operands[1..]) };
    lowerer.builder.effect(op, Ty::NONE, operands);
    Held::Unset
}

/// Bits 0 and 1 of the first argument are `UAV_MEMORY` and `GROUP_SHARED_MEMORY`; bit 0 of the second is `GROUP_SYNC`.
fn barrier_by_flags(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let [memory, semantics] = [0, 1].map(|index| lowerer.constant_argument(call, index, 0));
    let has_groups = lowerer.entry().thread_group_size.is_some();
    let memory = match (memory & 1 != 0, memory & 2 != 0 && has_groups) {
        (true, true) => ALL,
        (true, false) => DEVICE,
        (false, _) => GROUP,
    };
    barrier(lowerer, memory, semantics & 1 != 0)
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
        Held::Memory(pointer) if lowerer.pointer(pointer).class == PAYLOAD && lowerer.pointer(pointer).is_whole() => {
            lowerer.pointer(pointer).base
        }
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
