//! Functions that HLSL has and Vulkan cannot. A header may call them where no entry point reaches.

use super::prelude::*;
use super::texels::image_of;

/// Direct3D 9's sampling, in each of its dimensions and variants, then the rows as written.
macro_rules! functions {
    ([$($stem:literal)*] [$($row:expr,)*]) => {&[
        $(legacy($stem), legacy(concat!($stem, "bias")), legacy(concat!($stem, "grad")),
            legacy(concat!($stem, "lod")), legacy(concat!($stem, "proj")),)*
        $($row,)*
    ]};
}

const FLOAT2: Parameter = of(F32, 2);
const FLOAT3: Parameter = of(F32, 3);
const FLOAT4: Parameter = of(F32, 4);
const QUAD: &[Parameter] = &[FLOAT4, FLOAT, out(FLOAT4), out(FLOAT2), out(FLOAT2)];
const QUAD_2D: &[Parameter] = &[FLOAT4, FLOAT2, out(FLOAT4), out(FLOAT2), out(FLOAT2)];
const TRIANGLE: &[Parameter] = &[FLOAT3, FLOAT, out(FLOAT3), out(FLOAT), out(FLOAT)];

pub static FUNCTIONS: &[Row] = functions! {
    ["tex1D" "tex2D" "tex3D" "texCUBE"]
    [
        custom("abort", &[], VOID, refuse),
        custom("GetRenderTargetSampleCount", &[], UINT, refuse),
        custom("GetRenderTargetSamplePosition", &[INT], FLOAT2, refuse),
        custom("ProcessIsolineTessFactors", &[FLOAT, FLOAT, out(FLOAT), out(FLOAT)], VOID, refuse),
        custom("ProcessQuadTessFactorsAvg", QUAD, VOID, refuse),
        custom("ProcessQuadTessFactorsMax", QUAD, VOID, refuse),
        custom("ProcessQuadTessFactorsMin", QUAD, VOID, refuse),
        custom("Process2DQuadTessFactorsAvg", QUAD_2D, VOID, refuse),
        custom("Process2DQuadTessFactorsMax", QUAD_2D, VOID, refuse),
        custom("Process2DQuadTessFactorsMin", QUAD_2D, VOID, refuse),
        custom("ProcessTriTessFactorsAvg", TRIANGLE, VOID, refuse),
        custom("ProcessTriTessFactorsMax", TRIANGLE, VOID, refuse),
        custom("ProcessTriTessFactorsMin", TRIANGLE, VOID, refuse),
    ]
};

pub static METHODS: &[Row] = &[
    custom("GatherRaw", &[SAMPLER, coordinate(F32, 0), OFFSET, out(UINT)], GATHERED, refuse)
        .optional(2)
        .of(|object| image_of(object).is_some_and(|image| image.has_mips() && image.dimension == Dimension::D2)),
    feedback("WriteSamplerFeedback"),
    feedback("WriteSamplerFeedbackBias"),
    feedback("WriteSamplerFeedbackGrad"),
    feedback("WriteSamplerFeedbackLevel"),
];

const fn legacy(name: &'static str) -> Row {
    solved(
        name,
        |call, _| taking_anything(call, TypeId::vector(F32, 4)),
        |lowerer, _| {
            if let Some(error) = lowerer.error("Direct3D 9's sampling functions are gone") {
                error.help("write `texture.Sample(sampler, position)`");
            }
            Held::Unset
        },
    )
}

const fn feedback(name: &'static str) -> Row {
    solved(name, |call, _| taking_anything(call, TypeId::VOID), refuse).of(|object| object.kind == ObjectKind::Inert)
}

fn taking_anything(call: &Call, result: TypeId) -> Option<Signature> {
    Some(reading(&call.arguments.iter().map(|&ty| concrete(ty)).collect::<Vec<_>>(), result))
}

fn refuse(lowerer: &mut Lowerer, _: &Invocation) -> Held {
    lowerer.error("this function of Direct3D has no counterpart in Vulkan");
    Held::Unset
}
