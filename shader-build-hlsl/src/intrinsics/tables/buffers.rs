//! The methods of structured and raw buffers, and of a geometry shader's stream.

use super::atomics::atomic_in_memory;
use super::prelude::*;
use super::texels::{dimensions, dimensions_signature};

fn is_structured(object: Object) -> bool {
    matches!(object.kind, ObjectKind::Structured(_) | ObjectKind::Append | ObjectKind::Consume)
}

fn is_raw(object: Object) -> bool {
    matches!(object.kind, ObjectKind::Raw(_))
}

fn is_writable_raw(object: Object) -> bool {
    is_raw(object) && object.kind.access() != Access::Read
}

fn has_counter(object: Object) -> bool {
    matches!(object.kind, ObjectKind::Structured(access) if access != Access::Read)
}

/// The rows that share a name with a method of textures stand here too, since a name's rows are neighbours.
#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    super::texels::LOAD[0], super::texels::LOAD[1], super::texels::LOAD[2],
    custom("Load", &[INT, out(UINT)], ELEMENT, load_element).optional(1).of(|object| matches!(object.kind, ObjectKind::Structured(_))),
    solved("Load", load_signature, load_raw).of(is_raw),
    custom("Load2", &[UINT, out(UINT)], of(U32, 2), load_raw).optional(1).of(is_raw),
    custom("Load3", &[UINT, out(UINT)], of(U32, 3), load_raw).optional(1).of(is_raw),
    custom("Load4", &[UINT, out(UINT)], of(U32, 4), load_raw).optional(1).of(is_raw),
    solved("Store", store_signature, store_raw).of(is_writable_raw),
    custom("Store2", &[UINT, of(U32, 2)], VOID, store_raw).of(is_writable_raw),
    custom("Store3", &[UINT, of(U32, 3)], VOID, store_raw).of(is_writable_raw),
    custom("Store4", &[UINT, of(U32, 4)], VOID, store_raw).of(is_writable_raw),
    solved("GetDimensions", dimensions_signature, dimensions).of(|object| matches!(object.kind, ObjectKind::Image(image) if image.dimension != Dimension::Subpass)),
    custom("GetDimensions", &[out(UINT), out(UINT)], VOID, length).of(is_structured),
    custom("GetDimensions", &[out(UINT)], VOID, length).of(is_raw),
    custom("IncrementCounter", &[], UINT, |l, call| Held::Value(count(l, call, 1))).of(has_counter),
    custom("DecrementCounter", &[], UINT, |l, call| Held::Value(count(l, call, -1))).of(has_counter),
    custom("Consume", &[], ELEMENT, consume).of(|object| object.kind == ObjectKind::Consume),
    custom("Append", &[ELEMENT], VOID, append).of(|object| object.kind == ObjectKind::Append),
    custom("Append", &[ELEMENT], VOID, emit_vertex).of(|object| object.kind.is_stream()),
    custom("RestartStrip", &[], VOID, |l, _| { l.builder.effect(Op::EndPrimitive, Ty::NONE, &[]); Held::Unset }).of(|object| object.kind.is_stream()),
];

fn refuse_status(lowerer: &mut Lowerer, call: &Invocation) {
    if call.get(1).is_some() {
        lowerer.error("Vulkan cannot tell whether the memory of a buffer is resident");
    }
}

fn load_element(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    refuse_status(lowerer, call);
    let index = lowerer.argument(call, 0);
    match lowerer.buffer_element_at(call.receiver, index) {
        Held::Memory(pointer) => lowerer.load(lowerer.pointer(pointer)),
        element => element,
    }
}

fn load_signature(call: &Call, types: &mut Types) -> Option<Signature> {
    let parameters = [(Mode::In, TypeId::UINT), (Mode::Out, TypeId::UINT)].get(..call.arguments.len())?.to_vec();
    Some(Signature { parameters, result: explicit_type(call, types, TypeId::UINT)? })
        .filter(|_| !call.arguments.is_empty())
}

fn store_signature(call: &Call, types: &mut Types) -> Option<Signature> {
    let &[_, value] = call.arguments else { return None };
    Some(reading(&[TypeId::UINT, explicit_type(call, types, concrete(value))?], TypeId::VOID))
}

fn load_raw(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    refuse_status(lowerer, call);
    let offset = lowerer.argument(call, 0);
    match lowerer.raw_pointer(call.receiver, offset, call.result) {
        Some(pointer) if pointer.is_constant && !call.result.is_numeric() => lowerer.held_at(pointer),
        Some(pointer) => lowerer.load(pointer),
        None => Held::Unset,
    }
}

fn store_raw(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let offset = lowerer.argument(call, 0);
    if let Some(value) = call.get(1)
        && let Some(pointer) = lowerer.raw_pointer(call.receiver, offset, value.ty)
    {
        lowerer.store(pointer, value.held);
    }
    Held::Unset
}

/// Elements and their size or, for a raw buffer, bytes.
fn length(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    if let Some((count, stride)) = lowerer.buffer_length(call.receiver) {
        let stride = lowerer.builder.uint(stride);
        let first =
            if call.object.is_some_and(is_raw) { lowerer.builder.binary(Multiply, count, stride) } else { count };
        lowerer.give(call, 0, first);
        lowerer.give(call, 1, stride);
    }
    Held::Unset
}

/// Moves the counter, and returns the index of the element that this adds or takes.
fn count(lowerer: &mut Lowerer, call: &Invocation, step: i64) -> Value {
    let Some(counter) = lowerer.counter(call.receiver) else { return lowerer.builder.uint(0) };
    let change = lowerer.builder.constant(Ty::INT, step as u64);
    let before = atomic_in_memory(lowerer, Op::AtomicIAdd, counter, &[change]);
    let index = lowerer.builder.binary_with(Add, before, step.min(0) as u64);
    lowerer.builder.bitcast(index, U32)
}

fn consume(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let index = count(lowerer, call, -1);
    let Held::Memory(element) = lowerer.buffer_element_at(call.receiver, index) else { return Held::Unset };
    lowerer.load(lowerer.pointer(element))
}

fn append(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let index = count(lowerer, call, 1);
    if let (Held::Memory(element), Some(value)) = (lowerer.buffer_element_at(call.receiver, index), call.get(0)) {
        lowerer.store(lowerer.pointer(element), value.held);
    }
    Held::Unset
}

fn emit_vertex(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let (Held::Stage(stream, _), Some(vertex)) = (call.receiver, call.get(0)) else {
        lowerer.error("this stream is not the one that the geometry shader was given");
        return Held::Unset;
    };
    lowerer.write_stage(stream, Value::NONE, vertex.held, vertex.ty);
    lowerer.builder.effect(Op::EmitVertex, Ty::NONE, &[]);
    Held::Unset
}
