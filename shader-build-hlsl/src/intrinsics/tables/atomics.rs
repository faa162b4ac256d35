//! The interlocked functions, and their twins among the methods of raw buffers.

use spirv::{Scope, StorageClass};

use super::prelude::*;
use crate::lower::PlaceKind;
use crate::lower::memory::Pointer;

const WORDS: Family = Family::of(&[I32, U32]).only(Shapes::Scalars);
const LONGS: Family = Family::of(&[I64, U64]).only(Shapes::Scalars);
const COUNTERS: Family = Family::of(&[I32, U32, I64, U64]);
const EXCHANGED: Family = Family::of(&[I32, U32, I64, U64, F32]);
const FLOATS_ONLY: Family = Family::of(&[F32]);
const ULONG: Parameter = of(U64, 1);

/// The opcodes for signed and for other destinations.
macro_rules! lowering {
    ($lower:ident, $op:ident) => {
        lowering!($lower, $op, $op)
    };
    ($lower:ident, $signed:ident, $unsigned:ident) => {
        Custom(|lowerer, call| $lower(lowerer, call, [Op::$signed, Op::$unsigned]))
    };
}

const fn function(name: &'static str, lowering: Lowering) -> Row {
    row(name, const { &[reference(T), t(1), out(t(1))] }, VOID, COUNTERS, lowering).optional(1)
}

const fn method(name: &'static str, parameters: &'static [Parameter], family: Family, lowering: Lowering) -> Row {
    row(name, parameters, VOID, family, lowering)
        .of(|object| matches!(object.kind, ObjectKind::Raw(access) if access != Access::Read))
}

const fn word_method(name: &'static str, lowering: Lowering) -> Row {
    method(name, const { &[UINT, T, out(UINT)] }, WORDS, lowering).optional(1)
}

const fn long_method(name: &'static str, lowering: Lowering) -> Row {
    method(name, const { &[UINT, T, out(T)] }, LONGS, lowering).optional(1)
}

const COMPARE: Lowering = lowering!(in_place, AtomicCompareExchange);
const RAW_COMPARE: Lowering = lowering!(in_raw_buffer, AtomicCompareExchange);

#[rustfmt::skip]
pub static FUNCTIONS: &[Row] = &[
    function("InterlockedAdd", lowering!(in_place, AtomicIAdd)),
    function("InterlockedAnd", lowering!(in_place, AtomicAnd)),
    function("InterlockedOr", lowering!(in_place, AtomicOr)),
    function("InterlockedXor", lowering!(in_place, AtomicXor)),
    function("InterlockedMin", lowering!(in_place, AtomicSMin, AtomicUMin)),
    function("InterlockedMax", lowering!(in_place, AtomicSMax, AtomicUMax)),
    row("InterlockedExchange", &[reference(T), t(1), out(t(1))], VOID, EXCHANGED, lowering!(in_place, AtomicExchange)),
    row("InterlockedCompareStore", &[reference(T), t(1), t(1)], VOID, COUNTERS, COMPARE),
    row("InterlockedCompareExchange", &[reference(T), t(1), t(1), out(t(1))], VOID, COUNTERS, COMPARE),
    row("InterlockedCompareStoreFloatBitwise", &[reference(T), FLOAT, FLOAT], VOID, FLOATS_ONLY, COMPARE),
    row("InterlockedCompareExchangeFloatBitwise", &[reference(T), FLOAT, FLOAT, out(FLOAT)], VOID, FLOATS_ONLY, COMPARE),
];

#[rustfmt::skip]
pub static METHODS: &[Row] = &[
    word_method("InterlockedAdd", lowering!(in_raw_buffer, AtomicIAdd)),
    word_method("InterlockedAnd", lowering!(in_raw_buffer, AtomicAnd)),
    word_method("InterlockedOr", lowering!(in_raw_buffer, AtomicOr)),
    word_method("InterlockedXor", lowering!(in_raw_buffer, AtomicXor)),
    word_method("InterlockedMin", lowering!(in_raw_buffer, AtomicSMin, AtomicUMin)).natural_literals(U32),
    word_method("InterlockedMax", lowering!(in_raw_buffer, AtomicSMax, AtomicUMax)).natural_literals(U32),
    word_method("InterlockedExchange", lowering!(in_raw_buffer, AtomicExchange)),
    method("InterlockedCompareStore", &[UINT, UINT, UINT], PLAIN, RAW_COMPARE),
    method("InterlockedCompareExchange", &[UINT, UINT, UINT, out(UINT)], PLAIN, RAW_COMPARE),
    long_method("InterlockedAdd64", lowering!(in_raw_buffer, AtomicIAdd)),
    long_method("InterlockedAnd64", lowering!(in_raw_buffer, AtomicAnd)),
    long_method("InterlockedOr64", lowering!(in_raw_buffer, AtomicOr)),
    long_method("InterlockedXor64", lowering!(in_raw_buffer, AtomicXor)),
    long_method("InterlockedMin64", lowering!(in_raw_buffer, AtomicSMin, AtomicUMin)).natural_literals(U64),
    long_method("InterlockedMax64", lowering!(in_raw_buffer, AtomicSMax, AtomicUMax)).natural_literals(U64),
    long_method("InterlockedExchange64", lowering!(in_raw_buffer, AtomicExchange)),
    method("InterlockedCompareStore64", &[UINT, ULONG, ULONG], PLAIN, RAW_COMPARE),
    method("InterlockedCompareExchange64", &[UINT, ULONG, ULONG, out(ULONG)], PLAIN, RAW_COMPARE),
    method("InterlockedExchangeFloat", &[UINT, FLOAT, out(FLOAT)], PLAIN, lowering!(in_raw_buffer, AtomicExchange)),
    method("InterlockedCompareStoreFloatBitwise", &[UINT, FLOAT, FLOAT], PLAIN, RAW_COMPARE),
    method("InterlockedCompareExchangeFloatBitwise", &[UINT, FLOAT, FLOAT, out(FLOAT)], PLAIN, RAW_COMPARE),
];

/// The scope that spans all invocations of a dispatch or draw.
pub fn device_scope(lowerer: &Lowerer) -> Scope {
    if lowerer.options.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
}

/// Runs a relaxed atomic on a scalar of type `stored`, and returns what it held, typed as the operands are.
/// A compare-exchange takes the comparand first.
fn atomic(lowerer: &mut Lowerer, op: Op, address: Value, scope: Scope, stored: Scalar, values: &[Value]) -> Value {
    if op == Op::AtomicCompareExchange && stored.is_float() {
        lowerer.error("Vulkan compares and exchanges only integers; keep the float's bits in a `uint` or a raw buffer");
    }
    let builder = &mut lowerer.builder;
    let mut operands = vec![address, builder.uint(scope as u32)];
    operands.resize(2 + values.len(), builder.uint(0));
    operands.extend(values.iter().rev().map(|&value| builder.bitcast(value, stored)));
    let original = builder.effect(op, Ty::vector(stored, 1), &operands);
    builder.bitcast(original, builder.ty(values[0]).scalar())
}

pub fn atomic_in_memory(lowerer: &mut Lowerer, op: Op, pointer: Pointer, values: &[Value]) -> Value {
    let original = lowerer.guarded(pointer, &mut |lowerer, pointer| {
        let (address, ty) = (lowerer.address_of(pointer), lowerer.builder.ty(values[0]));
        let is_shared = matches!(pointer.class, StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT);
        let scope = if is_shared { Scope::Workgroup } else { device_scope(lowerer) };
        let stored = if pointer.is_in_words() { Scalar::integer(ty.scalar().size(), false) } else { ty.scalar() };
        Held::Value(atomic(lowerer, op, address, scope, stored, values))
    });
    lowerer.value_of(original, pointer.ty)
}

/// The opcode for the type of the operands, and their values.
fn operation(lowerer: &mut Lowerer, call: &Invocation, ops: [Op; 2]) -> (Op, Vec<Value>) {
    let values: Vec<_> =
        (1..2 + (ops[0] == Op::AtomicCompareExchange) as usize).map(|index| lowerer.argument(call, index)).collect();
    (ops[!lowerer.builder.ty(values[0]).scalar().is_signed() as usize], values)
}

fn in_place(lowerer: &mut Lowerer, call: &Invocation, ops: [Op; 2]) -> Held {
    use StorageClass::*;
    let ((op, values), Some(mut place)) = (operation(lowerer, call, ops), call.get(0).and_then(|it| it.place)) else {
        return Held::Unset;
    };
    // The only component of a texel is the texel.
    while let PlaceKind::Swizzle(base, _) | PlaceKind::Part(base, _) = lowerer.place_at(place).kind
        && lowerer.place_at(base).ty.as_numeric().is_some_and(|(_, shape)| shape.count() == 1)
    {
        place = base;
    }
    let original = match lowerer.place_at(place).kind {
        PlaceKind::Texel { image, at, level } => {
            let Some((variable, image)) = lowerer.image_address(image) else { return Held::Unset };
            let (builder, texel) = (&mut lowerer.builder, Ty::vector(image.texel, 1));
            let (pointer, sample) = (
                builder.module.types.pointer(Image, texel),
                if level == Value::NONE { builder.uint(0) } else { level },
            );
            let address = builder.pure(Op::ImageTexelPointer, pointer, &[variable, at, sample]);
            atomic(lowerer, op, address, device_scope(lowerer), image.texel, &values)
        }
        _ => match lowerer.peek(place) {
            Held::Memory(pointer)
                if matches!(
                    lowerer.pointer(pointer).class,
                    Workgroup | StorageBuffer | PhysicalStorageBuffer | TaskPayloadWorkgroupEXT
                ) =>
            {
                atomic_in_memory(lowerer, op, lowerer.pointer(pointer), &values)
            }
            _ => {
                lowerer.error(
                    "the destination of an atomic must be `groupshared`, in a writable buffer, or a whole texel",
                );
                return Held::Unset;
            }
        },
    };
    lowerer.give(call, 1 + values.len(), original);
    Held::Unset
}

fn in_raw_buffer(lowerer: &mut Lowerer, call: &Invocation, ops: [Op; 2]) -> Held {
    let ((op, values), offset) = (operation(lowerer, call, ops), lowerer.argument(call, 0));
    let ty = TypeId::scalar(lowerer.builder.ty(values[0]).scalar());
    if let Some(pointer) = lowerer.raw_pointer(call.receiver, offset, ty) {
        let original = atomic_in_memory(lowerer, op, pointer, &values);
        lowerer.give(call, 1 + values.len(), original);
    }
    Held::Unset
}
