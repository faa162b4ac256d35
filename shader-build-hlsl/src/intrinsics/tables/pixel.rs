//! Functions that concern a pixel and its neighbours.

use super::prelude::*;

macro_rules! derivative {
    ($name:literal, $op:ident) => {
        row($name, &[T], T, SINGLES, Each(|builder, ty, x| derivative(builder, Op::$op, ty, x[0])))
    };
}

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    derivative!("ddx", DPdx), derivative!("ddx_coarse", DPdxCoarse), derivative!("ddx_fine", DPdxFine),
    derivative!("ddy", DPdy), derivative!("ddy_coarse", DPdyCoarse), derivative!("ddy_fine", DPdyFine),
    derivative!("fwidth", Fwidth),
    row("clip", &[like(F32)], VOID, PLAIN, Custom(clip)),
    super::texels::CHECK_ACCESS,
    custom("IsHelperLane", &[], BOOL, is_helper),
    row("EvaluateAttributeCentroid", &[T], T, NUMBERS, Custom(|l, call| evaluate(l, call, Glsl450::InterpolateAtCentroid))),
    row("EvaluateAttributeAtSample", &[T, UINT], T, NUMBERS, Custom(|l, call| evaluate(l, call, Glsl450::InterpolateAtSample))),
    row("EvaluateAttributeSnapped", &[T, of(I32, 2)], T, NUMBERS, Custom(|l, call| evaluate(l, call, Glsl450::InterpolateAtOffset))),
    row("GetAttributeAtVertex", &[T, UINT], T, ANY, Custom(at_vertex)),
];

/// Vulkan takes derivatives only of 32-bit floats.
fn derivative(builder: &mut Builder, op: Op, ty: Ty, value: Value) -> Value {
    let wide = builder.convert(value, F32);
    let result = builder.pure(op, ty.with(F32), &[wide]);
    builder.convert(result, ty.scalar())
}

fn clip(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let value = lowerer.argument(call, 0);
    let below = lowerer.builder.binary_with(Less, value, 0);
    let any = lowerer.builder.reduce(Or, below);
    lowerer.when(any, &mut |lowerer| lowerer.discard());
    Held::Unset
}

fn is_helper(lowerer: &mut Lowerer, _: &Invocation) -> Held {
    Held::Value(match lowerer.entry().stage {
        shader_build_reflect::Stage::Pixel => lowerer.builder.observe(Op::IsHelperInvocationEXT, Ty::BOOL, &[]),
        _ => lowerer.builder.boolean(false),
    })
}

fn reread(lowerer: &mut Lowerer, call: &Invocation, read: &dyn Fn(&mut Lowerer, Value, Ty) -> Value) -> Held {
    let (value, is_pixel) = (lowerer.argument(call, 0), lowerer.entry().stage == shader_build_reflect::Stage::Pixel);
    let result = is_pixel.then(|| lowerer.reread_inputs(value, read)).flatten();
    if result.is_none() {
        lowerer.error("the first argument must be an input of a pixel shader, as it was passed in");
    }
    result.map_or(Held::Unset, Held::Value)
}

fn evaluate(lowerer: &mut Lowerer, call: &Invocation, function: Glsl450) -> Held {
    let mut place = lowerer.optional(call, 1);
    if let (Some(offset), Glsl450::InterpolateAtOffset) = (place, function) {
        // Four signed bits, in sixteenths of a pixel.
        let offset = lowerer.builder.bit_field(offset, 0, 4);
        let offset = lowerer.builder.convert(offset, F32);
        place = Some(lowerer.builder.binary_number(Multiply, offset, 1.0 / 16.0));
    }
    reread(lowerer, call, &|lowerer, address, ty| {
        if ty.is_numeric() && ty.scalar() == F16 {
            lowerer.error("Vulkan interpolates only 32-bit floats at another place; declare the input as `float`");
        }
        let builder = &mut lowerer.builder;
        if !ty.is_numeric() || ty.scalar() != F32 {
            return builder.pure(Op::Load, ty, &[address]);
        }
        let interpolate = |builder: &mut Builder, address| {
            builder.glsl(function, ty.with_length(ty.length()), &[[address].as_slice(), place.as_slice()].concat())
        };
        if ty.is_flat() {
            return interpolate(builder, address);
        }
        let rows: Vec<_> = (0..ty.vectors())
            .map(|row| {
                let (pointer, row) =
                    (builder.module.types.pointer(spirv::StorageClass::Input, ty.part()), builder.uint(row));
                let address = builder.pure(Op::AccessChain, pointer, &[address, row]);
                interpolate(builder, address)
            })
            .collect();
        builder.construct(ty, &rows)
    })
}

fn at_vertex(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let vertex = lowerer.argument(call, 1);
    reread(lowerer, call, &|lowerer, address, ty| lowerer.load_at_vertex(address, vertex, ty))
}
