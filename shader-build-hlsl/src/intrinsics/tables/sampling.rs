//! The methods that read a texture through a sampler.

use spirv::ImageOperands;

use super::prelude::*;
use super::texels::{Extras, as_element, image_of, with_status};
use crate::ir::{ImageType, TypeDef};

const AT: Parameter = coordinate(F32, 0);
const STATUS: Parameter = out(UINT);

/// How the level of detail is chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Implicit,
    Bias,
    Explicit,
    Zero,
    Gradients,
}

fn is_sampled(object: Object) -> bool {
    image_of(object).is_some_and(Image::has_mips)
}

fn is_compared(object: Object) -> bool {
    image_of(object).is_some_and(|image| image.has_mips() && image.dimension != Dimension::D3)
}

fn is_gathered(object: Object) -> bool {
    image_of(object).is_some_and(|image| image.has_mips() && matches!(image.dimension, Dimension::D2 | Dimension::Cube))
}

fn is_planar(object: Object) -> bool {
    image_of(object).is_some_and(|image| image.has_mips() && image.dimension == Dimension::D2)
}

macro_rules! sampling {
    ($name:literal, [$($parameter:expr),*], $level:ident, $optional:literal) => {
        custom($name, &[SAMPLER, AT, $($parameter),*], ELEMENT, |l, call| sample(l, call, Level::$level, false)).optional($optional).of(is_sampled)
    };
}

macro_rules! comparing {
    ($name:literal, [$($parameter:expr),*], $level:ident, $optional:literal) => {
        custom($name, &[COMPARER, AT, FLOAT, $($parameter),*], FLOAT, |l, call| sample(l, call, Level::$level, true)).optional($optional).of(is_compared)
    };
}

/// The rows as written, then two for each gather: with at most one offset, and with four.
macro_rules! methods {
    ([$($row:expr,)*] [$($name:literal: $channel:literal,)*] [$($compare:literal: $compared:literal,)*]) => {&[
        $($row,)*
        $(
            custom($name, &[SAMPLER, AT, OFFSET, STATUS], GATHERED, |l, call| gather(l, call, $channel, false, 1)).optional(2).of(is_gathered),
            custom($name, &[SAMPLER, AT, OFFSET, OFFSET, OFFSET, OFFSET, STATUS], GATHERED, |l, call| gather(l, call, $channel, false, 4)).optional(1).of(is_planar),
        )*
        $(
            custom($compare, &[COMPARER, AT, FLOAT, OFFSET, STATUS], GATHERED, |l, call| gather(l, call, $compared, true, 1)).optional(2).of(is_gathered),
            custom($compare, &[COMPARER, AT, FLOAT, OFFSET, OFFSET, OFFSET, OFFSET, STATUS], GATHERED, |l, call| gather(l, call, $compared, true, 4)).optional(1).of(is_planar),
        )*
    ]};
}

pub static ROWS: &[Row] = methods! {
    [
        sampling!("Sample", [OFFSET, FLOAT, STATUS], Implicit, 3),
        sampling!("SampleLevel", [FLOAT, OFFSET, STATUS], Explicit, 2),
        sampling!("SampleBias", [FLOAT, OFFSET, FLOAT, STATUS], Bias, 3),
        sampling!("SampleGrad", [GRADIENT, GRADIENT, OFFSET, FLOAT, STATUS], Gradients, 3),
        comparing!("SampleCmp", [OFFSET, FLOAT, STATUS], Implicit, 3),
        comparing!("SampleCmpLevelZero", [OFFSET, STATUS], Zero, 2),
        comparing!("SampleCmpLevel", [FLOAT, OFFSET, STATUS], Explicit, 2),
        comparing!("SampleCmpBias", [FLOAT, OFFSET, FLOAT, STATUS], Bias, 3),
        comparing!("SampleCmpGrad", [GRADIENT, GRADIENT, OFFSET, FLOAT, STATUS], Gradients, 3),
        custom("CalculateLevelOfDetail", &[ANY_SAMPLER, GRADIENT], FLOAT, |l, call| level_of_detail(l, call, 0)).of(is_sampled),
        custom("CalculateLevelOfDetailUnclamped", &[ANY_SAMPLER, GRADIENT], FLOAT, |l, call| level_of_detail(l, call, 1)).of(is_sampled),
    ]
    ["Gather": 0, "GatherRed": 0, "GatherGreen": 1, "GatherBlue": 2, "GatherAlpha": 3,]
    ["GatherCmp": 0, "GatherCmpRed": 0, "GatherCmpGreen": 1, "GatherCmpBlue": 2, "GatherCmpAlpha": 3,]
};

/// The receiver together with its sampler, and the coordinate.
fn sampled_at(lowerer: &mut Lowerer, call: &Invocation) -> Option<([Value; 2], ImageType)> {
    let (handle, mut at) = (lowerer.handle(call.receiver)?, lowerer.argument(call, 1));
    let (mut value, image, sampler) = (handle.value, handle.image?, call.get(0).map(|operand| operand.held));
    let sampler_type = call.get(0).and_then(|operand| lowerer.program.types.object(operand.ty));
    if !image.texel.is_float() && sampler_type.is_some_and(|it| it.kind == ObjectKind::ComparisonSampler) {
        lowerer.error("a comparison sampler compares only floats, and this texture holds integers");
    }
    if let Some(sampler) = sampler
        && !(handle.is_combined && lowerer.is_combined_sampler(sampler))
    {
        if lowerer.is_combined_sampler(sampler) {
            lowerer.error("a `vk::combinedImageSampler` sampler can be used only with its own texture");
        }
        let sampler = lowerer.handle(sampler)?.value;
        let builder = &mut lowerer.builder;
        let bare = builder.module.types.intern(TypeDef::Image(image));
        if handle.is_combined {
            value = builder.pure(Op::Image, bare, &[value]);
        }
        let both = builder.module.types.intern(TypeDef::SampledImage(bare));
        value = builder.pure(Op::SampledImage, both, &[value, sampler]);
    }
    // naga truncates the layer, where Vulkan and Direct3D round it.
    if image.arrayed && lowerer.for_wgpu() {
        let (builder, last) = (&mut lowerer.builder, call.object.and_then(image_of)?.axes() as u32);
        if last < builder.ty(at).length() {
            let layer = builder.extract(at, last);
            let layer = builder.glsl(Glsl450::RoundEven, Ty::FLOAT, &[layer]);
            at = builder.insert(at, last, layer);
        }
    }
    Some(([value, at], image))
}

fn add_offset(lowerer: &mut Lowerer, extras: &mut Extras, offset: Option<Value>) {
    match offset {
        Some(offset) if !lowerer.builder.is_constant(offset) => extras.add(ImageOperands::OFFSET, &[offset]),
        Some(offset) if !lowerer.builder.is_number(offset, 0.0) => extras.add(ImageOperands::CONST_OFFSET, &[offset]),
        _ => {}
    }
}

fn sample(lowerer: &mut Lowerer, call: &Invocation, level: Level, compares: bool) -> Held {
    use Op::*;
    let Some((fixed, image)) = sampled_at(lowerer, call) else { return Held::Unset };
    let (mut fixed, mut extras, mut position) = (fixed.to_vec(), Extras::default(), 1);
    let mut next = |lowerer: &mut Lowerer| {
        position += 1;
        lowerer.optional(call, position)
    };
    if compares {
        fixed.extend(next(lowerer));
    }
    match level {
        Level::Implicit => {}
        Level::Bias => extras.add(ImageOperands::BIAS, next(lowerer).as_slice()),
        Level::Explicit => extras.add(ImageOperands::LOD, next(lowerer).as_slice()),
        Level::Zero => extras.add(ImageOperands::LOD, &[lowerer.builder.zero(Ty::FLOAT)]),
        Level::Gradients => {
            extras.add(ImageOperands::GRAD, &[next(lowerer).as_slice(), next(lowerer).as_slice()].concat())
        }
    }
    let offset = next(lowerer);
    if offset.is_some_and(|offset| !lowerer.builder.is_constant(offset))
        && let Some(diagnostic) = lowerer.error("the offset of a sample must be a constant")
    {
        diagnostic.help("unroll the loop with `[unroll]`, or add the offset to the coordinate");
    }
    add_offset(lowerer, &mut extras, offset);
    if !matches!(level, Level::Explicit | Level::Zero)
        && let Some(clamp) = next(lowerer)
    {
        extras.add(ImageOperands::MIN_LOD, &[clamp]);
    }
    let ops = match (compares, matches!(level, Level::Implicit | Level::Bias)) {
        (false, true) => [ImageSampleImplicitLod, ImageSparseSampleImplicitLod],
        (false, false) => [ImageSampleExplicitLod, ImageSparseSampleExplicitLod],
        (true, true) => [ImageSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod],
        (true, false) => [ImageSampleDrefExplicitLod, ImageSparseSampleDrefExplicitLod],
    };
    let (ty, status) = (Ty::vector(image.texel, if compares { 1 } else { 4 }), position + 1);
    let (texel, residency) = with_status(lowerer, ops, ty, &extras.after(&fixed), call.get(status).is_some());
    lowerer.give(call, status, residency);
    as_element(lowerer, texel, call.result)
}

/// With four offsets, each component comes from a gather of its own.
fn gather(lowerer: &mut Lowerer, call: &Invocation, channel: u32, compares: bool, offsets: usize) -> Held {
    let Some(([sampled, at], image)) = sampled_at(lowerer, call) else { return Held::Unset };
    if compares && channel != 0 {
        lowerer.error("Vulkan compares only the red channel");
    }
    let (third, ops) = match compares {
        true => (lowerer.argument(call, 2), [Op::ImageDrefGather, Op::ImageSparseDrefGather]),
        false => (lowerer.builder.uint(channel), [Op::ImageGather, Op::ImageSparseGather]),
    };
    let first = 2 + compares as usize;
    let (status, mut lanes, mut residency) = (first + offsets, Vec::new(), Value::NONE);
    for index in 0..offsets {
        let (mut extras, offset) = (Extras::default(), lowerer.optional(call, first + index));
        add_offset(lowerer, &mut extras, offset);
        let (texels, own) = with_status(
            lowerer,
            ops,
            Ty::vector(image.texel, 4),
            &extras.after(&[sampled, at, third]),
            call.get(status).is_some(),
        );
        lanes.extend(
            (0..4).filter(|&lane| offsets == 1 || lane == index as u32).map(|lane| lowerer.builder.lane(texels, lane)),
        );
        // The first status that is not resident stands for all.
        residency = if residency == Value::NONE {
            own
        } else {
            let is_resident = lowerer.builder.pure(Op::ImageSparseTexelsResident, Ty::BOOL, &[residency]);
            lowerer.builder.select(is_resident, own, residency)
        };
    }
    lowerer.give(call, status, residency);
    let texels = lowerer.builder.assemble(&lanes);
    as_element(lowerer, texels, call.result)
}

fn level_of_detail(lowerer: &mut Lowerer, call: &Invocation, component: u32) -> Held {
    let Some((operands, _)) = sampled_at(lowerer, call) else { return Held::Unset };
    let levels = lowerer.builder.pure(Op::ImageQueryLod, Ty::vector(F32, 2), &operands);
    Held::Value(lowerer.builder.extract(levels, component))
}
