//! The functions of the namespace `vk`.

use spirv::Scope;

use super::prelude::*;
use crate::lower::memory::Pointer;

const ADDRESS: TypeId = TypeId::scalar(U64);

pub static ROWS: &[Row] = &[
    solved("RawBufferLoad", load_signature, raw_load),
    solved("RawBufferStore", store_signature, raw_store),
    custom("ReadClock", &[UINT], of(U64, 1), read_clock),
    solved("ext_execution_mode", mode_signature, |lowerer, call| execution_mode(lowerer, call, false)),
    solved("ext_execution_mode_id", mode_signature, |lowerer, call| execution_mode(lowerer, call, true)),
];

fn load_signature(call: &Call, types: &mut Types) -> Option<Signature> {
    let result = explicit_type(call, types, TypeId::UINT)?;
    Some(reading([ADDRESS, TypeId::UINT].get(..call.arguments.len().max(1))?, result))
        .filter(|_| !call.arguments.is_empty())
}

fn store_signature(call: &Call, types: &mut Types) -> Option<Signature> {
    let value = explicit_type(call, types, concrete(*call.arguments.get(1)?))?;
    Some(reading([ADDRESS, value, TypeId::UINT].get(..call.arguments.len())?, TypeId::VOID))
}

fn pointee(lowerer: &mut Lowerer, call: &Invocation, ty: TypeId, alignment_at: usize) -> Option<Pointer> {
    let (address, alignment) = (lowerer.argument(call, 0), lowerer.constant_argument(call, alignment_at, 4));
    if !alignment.is_power_of_two() {
        lowerer.error("an alignment must be a power of two");
    }
    let Held::Memory(pointer) = lowerer.at_address(address, ty, alignment) else { return None };
    Some(lowerer.pointer(pointer))
}

fn raw_load(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    pointee(lowerer, call, call.result, 1).map_or(Held::Unset, |pointer| lowerer.load(pointer))
}

fn raw_store(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    if let Some(value) = call.get(1)
        && let Some(pointer) = pointee(lowerer, call, value.ty, 2)
    {
        lowerer.store(pointer, value.held);
    }
    Held::Unset
}

fn read_clock(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let scope = lowerer.constant_argument(call, 0, 1);
    if !matches!(Scope::from_u32(scope), Some(Scope::Device | Scope::Subgroup)) {
        lowerer.error("the scope of a clock is `vk::DeviceScope` or `vk::SubgroupScope`");
    }
    let scope = lowerer.builder.uint(scope);
    Held::Value(lowerer.builder.effect(Op::ReadClockKHR, Ty::vector(U64, 1), &[scope]))
}

fn mode_signature(call: &Call, _: &mut Types) -> Option<Signature> {
    (!call.arguments.is_empty()).then(|| reading(&vec![TypeId::UINT; call.arguments.len()], TypeId::VOID))
}

fn execution_mode(lowerer: &mut Lowerer, call: &Invocation, takes_ids: bool) -> Held {
    let (mode, rest) = (lowerer.constant_argument(call, 0, 0), 1..call.arguments.len());
    if takes_ids {
        let operands = rest.map(|index| lowerer.argument(call, index)).collect();
        lowerer.inline_id_mode(mode, operands);
    } else {
        let operands: Vec<_> = rest.map(|index| lowerer.constant_argument(call, index, 0)).collect();
        lowerer.inline_mode(lowerer.builder.span, mode, &operands);
    }
    Held::Unset
}
