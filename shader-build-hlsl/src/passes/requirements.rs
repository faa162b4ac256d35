//! Finds the capabilities that the remaining code needs.

use shader_build_reflect::Stage;
use spirv::Capability::{self, *};
use spirv::{BuiltIn, Decoration, Dim, ExecutionMode, GlslStd450Op, ImageFormat, ImageOperands, Op, StorageClass};

use super::usage::{is_atomic, is_non_uniform_resource};
use crate::ir::{ImageType, InlineOperand, Module, Need, Ty, TypeDef, Value, Variable, flag};
use crate::options::{CodeGenOptions, TargetEnv};
use crate::source::Span;
use crate::types::Scalar;

pub fn run(module: &mut Module, index: usize, code: &[Value], options: &CodeGenOptions) {
    let needs = std::mem::take(&mut module.needs);
    let entry = &module.entry_points[index];
    let mut finder =
        Finder { module, options, stage: entry.stage, span: entry.span, needs, seen: vec![0; module.types.bound()] };
    finder.add_some(match entry.stage {
        Stage::Hull | Stage::Domain => Some(Tessellation),
        Stage::Geometry => Some(Geometry),
        Stage::Amplification | Stage::Mesh => Some(MeshShadingEXT),
        stage => stage.is_ray_tracing().then_some(RayTracingKHR),
    });
    for (mode, _) in &entry.modes {
        ExecutionMode::from_u32(*mode).inspect(|&mode| finder.mode(mode));
    }
    for &value in code {
        finder.instruction(value);
    }
    for &variable in &entry.variables {
        finder.variable(&module.variables[variable]);
    }
    module.needs = finder.needs;
}

/// What the module declares outside any entry point's code: specialization constants, and unused resources.
pub fn run_on_declarations(module: &mut Module, options: &CodeGenOptions) {
    let needs = std::mem::take(&mut module.needs);
    let stage = module.entry_points.first().map_or(Stage::Compute, |entry| entry.stage);
    let mut finder =
        Finder { module, options, stage, span: Span::default(), needs, seen: vec![0; module.types.bound()] };
    for variable in &module.variables {
        let instruction = &module[variable.value];
        if variable.kept && variable.descriptor.is_some()
            || instruction.op == Op::SpecConstant && instruction.flags & flag::LIVE != 0
        {
            finder.variable(variable);
        }
    }
    module.needs = finder.needs;
}

struct Finder<'a> {
    module: &'a Module,
    options: &'a CodeGenOptions,
    stage: Stage,
    span: Span,
    needs: Vec<(Need, Span)>,
    /// For each type, 0 until it is visited and then [`SEEN`], with [`NARROW`] if it holds 16-bit scalars.
    seen: Vec<u8>,
}

const SEEN: u8 = 1;
const NARROW: u8 = 2;

impl Finder<'_> {
    fn need(&mut self, need: Need) {
        if !self.needs.iter().any(|known| known.0 == need) {
            self.needs.push((need, self.span));
        }
    }

    fn add(&mut self, capability: Capability) {
        self.need(Need::Capability(capability));
    }

    fn add_some(&mut self, capability: Option<Capability>) {
        capability.inspect(|&capability| self.add(capability));
    }

    /// naga infers these by itself, and refuses a module that declares them.
    fn add_for_vulkan(&mut self, capability: Capability) {
        self.add_some((!self.module.for_wgpu).then_some(capability));
    }

    fn mode(&mut self, mode: ExecutionMode) {
        use ExecutionMode as Mode;
        match mode {
            Mode::DerivativeGroupLinearKHR => self.add(ComputeDerivativeGroupLinearKHR),
            Mode::DerivativeGroupQuadsKHR => self.add(ComputeDerivativeGroupQuadsKHR),
            Mode::PostDepthCoverage => self.add(SampleMaskPostDepthCoverage),
            Mode::PixelInterlockOrderedEXT => self.add(FragmentShaderPixelInterlockEXT),
            Mode::SampleInterlockOrderedEXT => self.add(FragmentShaderSampleInterlockEXT),
            Mode::ShadingRateInterlockOrderedEXT => self.add(FragmentShaderShadingRateInterlockEXT),
            Mode::DenormPreserve => self.add(DenormPreserve),
            Mode::DenormFlushToZero => self.add(DenormFlushToZero),
            Mode::StencilRefReplacingEXT => self.add(StencilExportEXT),
            Mode::RequireFullQuadsKHR | Mode::QuadDerivativesKHR => self.add(QuadControlKHR),
            Mode::MaximallyReconvergesKHR => self.need(Need::KnownExtension("SPV_KHR_maximal_reconvergence")),
            Mode::EarlyAndLateFragmentTestsAMD => self.need(Need::KnownExtension(EARLY_AND_LATE)),
            _ if (Mode::StencilRefUnchangedFrontAMD..=Mode::StencilRefLessBackAMD).contains(&mode) => {
                self.add(StencilExportEXT);
                self.need(Need::KnownExtension(EARLY_AND_LATE));
            }
            _ => {}
        }
    }

    /// Visits a type, and tells whether it holds 16-bit scalars.
    fn ty(&mut self, ty: Ty) -> bool {
        if self.seen[ty.0 as usize] != 0 {
            return self.seen[ty.0 as usize] & NARROW != 0;
        }
        let types = &self.module.types;
        let mut narrow = false;
        match types.get(ty) {
            None if ty.is_numeric() => {
                narrow = ty.scalar().size() == 2;
                self.add_some(match ty.scalar() {
                    Scalar::I16 | Scalar::U16 => Some(Int16),
                    Scalar::I64 | Scalar::U64 => Some(Int64),
                    Scalar::F16 => Some(Float16),
                    Scalar::F64 => Some(Float64),
                    _ => None,
                });
            }
            Some(TypeDef::Array { element, .. } | TypeDef::SampledImage(element)) => narrow = self.ty(element),
            Some(TypeDef::Struct(index)) => {
                types.structs[index as usize].members.iter().for_each(|member| narrow |= self.ty(member.ty));
            }
            Some(TypeDef::Pointer(class, pointee)) => {
                let narrow = self.ty(pointee);
                self.add_some((class == StorageClass::PhysicalStorageBuffer).then_some(PhysicalStorageBufferAddresses));
                self.add_some(match class {
                    _ if !narrow => None,
                    StorageClass::Uniform => Some(UniformAndStorageBuffer16BitAccess),
                    StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => Some(StorageBuffer16BitAccess),
                    StorageClass::PushConstant => Some(StoragePushConstant16),
                    StorageClass::Input | StorageClass::Output => Some(StorageInputOutput16),
                    _ => None,
                });
            }
            Some(TypeDef::Inline(index)) => {
                for operand in &types.inline[index as usize].1 {
                    match *operand {
                        InlineOperand::Type(part) => narrow |= self.ty(part),
                        InlineOperand::Value(value) => _ = self.ty(self.module[value].ty),
                    }
                }
            }
            Some(TypeDef::Image(image)) => self.image(image),
            Some(TypeDef::AccelerationStructure) if self.stage.is_ray_tracing() => {}
            Some(TypeDef::AccelerationStructure | TypeDef::RayQuery) => self.add(RayQueryKHR),
            _ => {}
        }
        self.seen[ty.0 as usize] = SEEN | if narrow { NARROW } else { 0 };
        narrow
    }

    fn image(&mut self, image: ImageType) {
        use ImageFormat::*;
        let by_access = |sampled, storage| Some(if image.storage { storage } else { sampled });
        self.add_some(match image.dim {
            Dim::Dim1D => by_access(Sampled1D, Image1D),
            Dim::DimBuffer => by_access(SampledBuffer, ImageBuffer),
            Dim::DimCube if image.arrayed => by_access(SampledCubeArray, ImageCubeArray),
            Dim::DimSubpassData => Some(InputAttachment),
            _ if image.storage && image.multisampled => Some(StorageImageMultisample),
            _ => None,
        });
        self.add_some((image.storage && image.multisampled && image.arrayed).then_some(ImageMSArray));
        self.add_some(match image.format {
            _ if image.texel.size() == 8 => Some(Int64ImageEXT),
            Unknown | Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm | Rgba32i | Rgba16i | Rgba8i | R32i | Rgba32ui
            | Rgba16ui | Rgba8ui | R32ui => None,
            _ => Some(StorageImageExtendedFormats),
        });
        self.ty(Ty::vector(image.texel, 1));
    }

    fn variable(&mut self, variable: &Variable) {
        self.span = self.module[variable.value].span;
        self.ty(self.module[variable.value].ty);
        if variable.descriptor.is_some()
            && matches!(self.module.types.get(variable.ty), Some(TypeDef::Array { length: None, .. }))
        {
            self.add(RuntimeDescriptorArray);
        }
        if variable.class == StorageClass::ShaderRecordBufferKHR {
            self.add(RayTracingKHR);
        }
        for (decoration, capability) in
            [(Decoration::Sample, SampleRateShading), (Decoration::PerVertexKHR, FragmentBarycentricKHR)]
        {
            self.add_some(variable.has(decoration).then_some(capability));
        }
        let is_pixel = self.stage == Stage::Pixel;
        let early_stage = matches!(self.stage, Stage::Vertex | Stage::Domain);
        let is_core = self.options.target_env >= Some(TargetEnv::Vulkan1_2);
        let Some(built_in) = variable.built_in else { return };
        self.add_some(match built_in {
            BuiltIn::ClipDistance => Some(ClipDistance),
            BuiltIn::CullDistance => Some(CullDistance),
            BuiltIn::SampleId | BuiltIn::SamplePosition => Some(SampleRateShading),
            BuiltIn::Layer if early_stage && is_core => Some(ShaderLayer),
            BuiltIn::ViewportIndex if early_stage && is_core => Some(ShaderViewportIndex),
            BuiltIn::Layer | BuiltIn::ViewportIndex if early_stage => Some(ShaderViewportIndexLayerEXT),
            BuiltIn::PrimitiveId | BuiltIn::Layer if is_pixel => Some(Geometry),
            BuiltIn::ViewportIndex if self.stage != Stage::Mesh => Some(MultiViewport),
            BuiltIn::BaseVertex | BuiltIn::BaseInstance | BuiltIn::DrawIndex => Some(DrawParameters),
            BuiltIn::DeviceIndex => Some(DeviceGroup),
            BuiltIn::ViewIndex => Some(MultiView),
            BuiltIn::FragStencilRefEXT => Some(StencilExportEXT),
            BuiltIn::FullyCoveredEXT => Some(FragmentFullyCoveredEXT),
            BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR => Some(FragmentBarycentricKHR),
            BuiltIn::ShadingRateKHR | BuiltIn::PrimitiveShadingRateKHR => Some(FragmentShadingRateKHR),
            BuiltIn::SubgroupSize
            | BuiltIn::SubgroupLocalInvocationId
            | BuiltIn::SubgroupId
            | BuiltIn::NumSubgroups => Some(GroupNonUniform),
            _ => None,
        });
    }

    fn instruction(&mut self, value: Value) {
        let (module, instruction) = (self.module, &self.module.instructions[value.0 as usize]);
        self.span = instruction.span;
        if self.seen[instruction.ty.0 as usize] == 0 {
            self.ty(instruction.ty);
        }
        // A constant may be the only value of its type.
        let mut at = 0;
        while at < instruction.operands.len {
            let operand = module.operands[(instruction.operands.start + at) as usize];
            if !operand.is_literal() && self.seen[module.instructions[operand.0 as usize].ty.0 as usize] == 0 {
                self.ty(module[operand].ty);
            }
            at += 1;
        }
        let (op, code) = (instruction.op, instruction.op as u32);
        let within = |first: Op, last: Op| first as u32 <= code && code <= last as u32;
        match op {
            _ if instruction.flags & flag::INLINE != 0
                && !within(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) => {}
            Op::AccessChain => self.indexing(value),
            Op::ExtInst
                if module.operand(value, 1).word() >= GlslStd450Op::InterpolateAtCentroid as u32
                    && module.operand(value, 1).word() <= GlslStd450Op::InterpolateAtOffset as u32 =>
            {
                self.add(InterpolationFunction)
            }
            _ if code < Op::ImageSampleImplicitLod as u32 || within(Op::ConvertFToU, Op::Fwidth) => {}
            _ if within(Op::ImageSampleImplicitLod, Op::ImageWrite) => self.image_access(value),
            _ if within(Op::ImageSparseSampleImplicitLod, Op::ImageSparseDrefGather) || op == Op::ImageSparseRead => {
                self.add(SparseResidency);
                self.image_access(value);
            }
            Op::ImageSparseTexelsResident => self.add(SparseResidency),
            _ if within(Op::ImageQuerySizeLod, Op::ImageQuerySamples) => self.add(ImageQuery),
            _ if within(Op::DPdxFine, Op::FwidthCoarse) => self.add(DerivativeControl),
            _ if is_atomic(op) && instruction.ty.scalar().size() == 8 => self.add(Int64Atomics),
            Op::GroupNonUniformElect => self.add(GroupNonUniform),
            _ if within(Op::GroupNonUniformAll, Op::GroupNonUniformAllEqual) => self.add(GroupNonUniformVote),
            _ if within(Op::GroupNonUniformBroadcast, Op::GroupNonUniformBallotFindMSB) => {
                self.add(GroupNonUniformBallot)
            }
            Op::GroupNonUniformShuffle | Op::GroupNonUniformShuffleXor => self.add(GroupNonUniformShuffle),
            _ if within(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) => {
                let is_partitioned = instruction.operands.len > 3 && instruction.flags & flag::INLINE == 0;
                self.add(if is_partitioned { GroupNonUniformPartitionedEXT } else { GroupNonUniformArithmetic });
            }
            Op::GroupNonUniformPartitionEXT => self.add(GroupNonUniformPartitionedEXT),
            Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap => self.add_for_vulkan(GroupNonUniformQuad),
            Op::DemoteToHelperInvocation | Op::IsHelperInvocationEXT => self.add(DemoteToHelperInvocation),
            Op::ReadClockKHR => self.add(ShaderClockKHR),
            _ => {}
        }
    }

    fn image_access(&mut self, value: Value) {
        let (module, op) = (self.module, self.module[value].op);
        let operands = module.operands_of(value);
        let mask = operands.iter().find(|operand| operand.is_literal()).map_or(0, |mask| mask.word());
        let mask = ImageOperands::from_bits_retain(mask);
        self.add_some(mask.contains(ImageOperands::MIN_LOD).then_some(MinLod));
        self.add_some(
            mask.intersects(ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS).then_some(ImageGatherExtended),
        );
        let image = module.types.image(module[operands[0]].ty);
        if image.is_some_and(|image| image.format == ImageFormat::Unknown && image.dim != Dim::DimSubpassData) {
            self.add_some(matches!(op, Op::ImageRead | Op::ImageSparseRead).then_some(StorageImageReadWithoutFormat));
            self.add_some((op == Op::ImageWrite).then_some(StorageImageWriteWithoutFormat));
        }
    }

    /// What picking an element of an array of resources needs.
    fn indexing(&mut self, chain: Value) {
        let module = self.module;
        let Some(index) = module.variable_of(chain).filter(|&index| module.is_resource_array(index)) else { return };
        if module[module.operand(chain, 1)].op == Op::Constant {
            return;
        }
        let variable = &module.variables[index];
        let (dynamic, non_uniform) = match (variable.class, module.types.image(variable.ty)) {
            (StorageClass::Uniform, _) => (UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing),
            (StorageClass::StorageBuffer, _) => {
                (StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing)
            }
            (_, Some(ImageType { dim: Dim::DimSubpassData, .. })) => {
                (InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing)
            }
            (_, Some(ImageType { dim: Dim::DimBuffer, storage: true, .. })) => {
                (StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing)
            }
            (_, Some(ImageType { dim: Dim::DimBuffer, .. })) => {
                (UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing)
            }
            (_, Some(ImageType { storage: true, .. })) => {
                (StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing)
            }
            _ => (SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing),
        };
        self.add_for_vulkan(dynamic);
        if is_non_uniform_resource(module, chain) {
            self.add_for_vulkan(ShaderNonUniform);
            self.add_for_vulkan(non_uniform);
        }
    }
}

const EARLY_AND_LATE: &str = "SPV_AMD_shader_early_and_late_fragment_tests";
