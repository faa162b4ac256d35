//! Refuses what naga cannot read, or would read wrongly, with the place in the source.

use spirv::{BuiltIn, Capability, Decoration, Dim, ExecutionMode, ImageOperands, Op, StorageClass};

use super::usage::is_atomic;
use crate::diagnostics::Diagnostics;
use crate::ir::{self, ImageType, Module, Need, TypeDef, Value, flag, pseudo};

pub fn run(module: &Module, index: usize, code: &[Value], diagnostics: &mut Diagnostics) {
    let entry = &module.entry_points[index];
    let mut refuse = |span, lacking: &str| {
        diagnostics.error(span, format!("wgpu does not support {lacking}"));
    };
    for &(need, span) in &module.needs {
        match need {
            Need::Capability(capability) => lacking_capability(capability).iter().for_each(|it| refuse(span, it)),
            Need::RawCapability(_) | Need::Extension(_) => refuse(span, INLINE),
            Need::KnownExtension(name) => refuse(span, name),
        }
    }
    for &(mode, _) in entry.modes.iter().filter(|mode| !MODES.iter().any(|&known| known as u32 == mode.0)) {
        let name = ExecutionMode::from_u32(mode).map_or(mode.to_string(), |mode| format!("{mode:?}"));
        refuse(entry.span, &format!("the execution mode {name}"));
    }
    if !entry.id_modes.is_empty() {
        refuse(entry.span, INLINE);
    }
    for &variable in &entry.variables {
        let span = module[module.variables[variable].value].span;
        lacking_variable(module, variable).iter().for_each(|it| refuse(span, it));
    }
    for constant in module.variables.iter().filter(|it| module[it.value].op == Op::SpecConstant) {
        let is_large = |it: &ir::Decoration| matches!(it, ir::Decoration::Words(_, id) if id.first() > Some(&0xffff));
        let is_narrow = constant.ty.scalar().is_integer() && constant.ty.scalar().size() == 2;
        if module[constant.value].flags & flag::LIVE != 0 && (is_narrow || constant.decorations.iter().any(is_large)) {
            refuse(module[constant.value].span, "16-bit integer specialization constants, or ids above 65535");
        }
    }
    for &value in code {
        lacking_instruction(module, value).iter().for_each(|it| refuse(module[value].span, it));
    }
}

const INLINE: &str = "inline SPIR-V";

const MODES: &[ExecutionMode] = {
    use ExecutionMode::*;
    &[EarlyFragmentTests, DepthUnchanged, DepthGreater, DepthLess, DepthReplacing, OriginUpperLeft, LocalSize]
};

#[rustfmt::skip]
const BUILT_INS: &[BuiltIn] = {
    use BuiltIn::*;
    &[
        Position, FragCoord, ViewIndex, ClipDistance, InstanceIndex, PointSize, VertexIndex, FragDepth, FrontFacing,
        PrimitiveId, BaryCoordKHR, BaryCoordNoPerspKHR, SampleId, SampleMask, GlobalInvocationId, LocalInvocationId,
        LocalInvocationIndex, WorkgroupId, NumWorkgroups, NumSubgroups, SubgroupId, SubgroupSize,
        SubgroupLocalInvocationId,
    ]
};

#[rustfmt::skip]
const CAPABILITIES: &[Capability] = {
    use Capability::*;
    &[
        ClipDistance, SampleRateShading, DerivativeControl, ImageQuery, Sampled1D, Image1D, SampledCubeArray,
        StorageImageExtendedFormats, Int16, Int64, Int64Atomics, Float16, Float64, Geometry, MultiView,
        StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, GroupNonUniform, GroupNonUniformVote,
        GroupNonUniformArithmetic, GroupNonUniformBallot, GroupNonUniformShuffle, RuntimeDescriptorArray,
        FragmentBarycentricKHR,
    ]
};

fn lacking_capability(capability: Capability) -> Option<String> {
    let name = match capability {
        _ if CAPABILITIES.contains(&capability) => return None,
        Capability::SampledBuffer | Capability::ImageBuffer => "`Buffer` and `RWBuffer`; use a structured buffer",
        Capability::InputAttachment => "subpass inputs",
        Capability::SparseResidency => "the status of a sparse texture",
        Capability::MinLod => "a clamp on the level of a sample",
        Capability::ImageGatherExtended => "gathers with offsets that are not constants",
        Capability::RayQueryKHR => "ray queries in SPIR-V",
        Capability::PhysicalStorageBufferAddresses => "buffer pointers",
        Capability::InterpolationFunction => "evaluating an input at another place",
        _ => return Some(format!("the capability {capability:?}")),
    };
    Some(name.to_owned())
}

fn lacking_variable(module: &Module, index: usize) -> Option<String> {
    let (variable, types) = (&module.variables[index], &module.types);
    if let Some(built_in) = variable.built_in.filter(|it| !BUILT_INS.contains(it)) {
        return Some(format!("the built-in {built_in:?}"));
    }
    let is_array = module.is_resource_array(index);
    let element = if is_array { types.part(variable.ty, 0) } else { variable.ty };
    let lacking = match types.get(element) {
        _ if variable.decorations.iter().any(|it| !matches!(it, ir::Decoration::Words(..))) => INLINE,
        Some(TypeDef::Array { length, .. })
            if variable.built_in == Some(BuiltIn::ClipDistance)
                && (variable.class == StorageClass::Input || length > Some(8)) =>
        {
            "`SV_ClipDistance` as an input, or more than eight of them"
        }
        _ if variable.has(Decoration::PerVertexKHR) => "`GetAttributeAtVertex`",
        Some(TypeDef::SampledImage(_)) => "a texture that is combined with its sampler",
        Some(TypeDef::Struct(_)) if is_array => "arrays of buffers in SPIR-V",
        Some(TypeDef::Array { .. }) if is_array => "arrays of resources with several dimensions",
        Some(TypeDef::Image(image)) if image.storage && is_array => "arrays of writable textures in SPIR-V",
        Some(TypeDef::Image(image)) if image.storage && image.multisampled => "writable multisampled textures",
        Some(TypeDef::Image(image)) if image.dim == Dim::Dim1D && image.arrayed => "`Texture1DArray`",
        Some(TypeDef::Image(image)) if image.texel.size() == 8 => "64-bit texels in SPIR-V",
        _ => return None,
    };
    Some(lacking.to_owned())
}

fn lacking_instruction(module: &Module, value: Value) -> Option<&'static str> {
    use Op::*;
    let (instruction, operands) = (&module[value], module.operands_of(value));
    if instruction.flags & flag::INLINE != 0 {
        return Some(INLINE);
    }
    if operands.iter().enumerate().any(|(at, &it)| !it.is_literal() && takes_layer_count(module, value, at, it)) {
        return Some("asking a texture for its number of layers in SPIR-V");
    }
    match instruction.op {
        ImageQueryLod => Some("`CalculateLevelOfDetail`"),
        ImageTexelPointer => Some("atomics on a texture in SPIR-V"),
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => Some("arithmetic with a carry"),
        Load if operands.len() > 2 => Some("Vulkan's memory model"),
        Store if operands.len() > 3 => Some("Vulkan's memory model"),
        op if is_atomic(op) && is_component(module, operands[0]) => Some("an atomic on a component of a vector"),
        AtomicExchange if instruction.ty.scalar().is_float() && is_group_shared(module, operands[0]) => {
            Some("an atomic on a `groupshared` float")
        }
        pseudo::CONSTRUCT if operands.first().is_some_and(|&it| module[it].ty.scalar().size() == 8) => {
            Some("a `switch` on a 64-bit number")
        }
        op if (ImageSampleImplicitLod as u32..=ImageDrefGather as u32).contains(&(op as u32)) && op != ImageFetch => {
            lacking_sample(module, op, operands, module.types.image(module[operands[0]].ty)?)
        }
        _ => None,
    }
}

fn is_group_shared(module: &Module, pointer: Value) -> bool {
    module.variable_of(pointer).is_some_and(|variable| module.variables[variable].class == StorageClass::Workgroup)
}

/// Whether an instruction's operand number `at` is the size of a layered image, and it uses the last component.
fn takes_layer_count(module: &Module, user: Value, at: usize, size: Value) -> bool {
    let is_layered = || module.types.image(module[module.operand(size, 0)].ty).is_some_and(|image| image.arrayed);
    if !matches!(module[size].op, Op::ImageQuerySize | Op::ImageQuerySizeLod) || !is_layered() {
        return false;
    }
    let (operands, last) = (module.operands_of(user), module[size].ty.length() - 1);
    match module[user].op {
        Op::CompositeExtract => operands[1].word() == last,
        Op::VectorShuffle => {
            let before = if at == 0 { 0 } else { module[operands[0]].ty.length() };
            operands[2..].iter().any(|lane| lane.word() == before + last)
        }
        _ => true,
    }
}

/// Whether a pointer's last index picks a component of a vector.
fn is_component(module: &Module, pointer: Value) -> bool {
    let operands = module.operands_of(pointer);
    let Some(TypeDef::Pointer(StorageClass::StorageBuffer | StorageClass::Workgroup, mut ty)) = operands
        .first()
        .filter(|_| module[pointer].op == Op::AccessChain)
        .and_then(|&it| module.types.get(module[it].ty))
    else {
        return false;
    };
    for &index in operands.iter().skip(1).take(operands.len().saturating_sub(2)) {
        ty = module.types.part(ty, module[index].payload as u32);
    }
    ty.is_numeric()
}

fn lacking_sample(module: &Module, op: Op, operands: &[Value], image: ImageType) -> Option<&'static str> {
    let mask_at = operands.iter().position(|operand| operand.is_literal());
    let mask = ImageOperands::from_bits_truncate(mask_at.map_or(0, |at| operands[at].word()));
    let level = mask_at.filter(|_| mask.contains(ImageOperands::LOD)).map(|at| &module[operands[at + 1]]);
    let number = level.filter(|level| level.op == Op::Constant).map(|level| f32::from_bits(level.payload as u32));
    let is_whole = number.is_some_and(|number| number.fract() == 0.0)
        || level.is_none_or(|level| matches!(level.op, Op::ConvertSToF | Op::ConvertUToF));
    let is_steered = mask.intersects(ImageOperands::BIAS | ImageOperands::GRAD);
    let compares = matches!(op, Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod | Op::ImageDrefGather);
    let sampler = module.operands_of(operands[0]).get(1);
    Some(match op {
        _ if compares && sampler.is_some_and(|&it| module.is_array_element(it)) => "arrays of comparison samplers",
        _ if compares && (is_steered || level.is_some() && number != Some(0.0)) => {
            "a comparison at a chosen level other than 0"
        }
        _ if image.depth && image.dim == Dim::Dim1D => "comparisons with a `Texture1D`",
        _ if compares => return None,
        Op::ImageGather if image.depth => "`Gather` on a texture that is also compared",
        Op::ImageGather => return None,
        _ if !image.texel.is_float() => "sampling a texture of integers",
        _ if image.depth && (is_steered || !is_whole) => {
            "a bias, gradients or a fractional level on a texture that is also compared"
        }
        _ if image.depth && level.is_some() && module.is_array_element(operands[0]) => {
            "`SampleLevel` on an array of textures that are also compared"
        }
        _ if image.dim == Dim::Dim1D && mask.contains(ImageOperands::BIAS) => "`SampleBias` on a `Texture1D`",
        _ => return None,
    })
}
