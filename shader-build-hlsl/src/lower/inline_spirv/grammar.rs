//! What SPIR-V's grammar says of the instructions, decorations and execution modes that the source gives by number.
//!
//! Each function gives the fault that it finds. What the tables lack is taken as it is written, so that a new
//! extension needs no new compiler.

use spirv::{BuiltIn, Decoration, ExecutionMode, GlslStd450Op, Op};

use crate::check::count;

const MANY: usize = usize::MAX;

/// Runs of opcodes: the first, the last, whether they have a result, and their least and most operands.
const INSTRUCTIONS: &[(Op, Op, bool, usize, usize)] = {
    use Op::*;
    &[
        (Undef, Undef, true, 0, 0),
        (ImageTexelPointer, ImageTexelPointer, true, 3, 3),
        (Load, Load, true, 1, MANY),
        (Store, CopyMemorySized, false, 2, MANY),
        (AccessChain, PtrAccessChain, true, 1, MANY),
        (ArrayLength, ArrayLength, true, 2, 2),
        (VectorExtractDynamic, VectorExtractDynamic, true, 2, 2),
        (VectorInsertDynamic, VectorInsertDynamic, true, 3, 3),
        (VectorShuffle, VectorShuffle, true, 4, MANY),
        (CompositeConstruct, CompositeConstruct, true, 0, MANY),
        (CompositeExtract, CompositeExtract, true, 2, MANY),
        (CompositeInsert, CompositeInsert, true, 3, MANY),
        (CopyObject, Transpose, true, 1, 1),
        (SampledImage, ImageRead, true, 2, MANY),
        (ImageWrite, ImageWrite, false, 3, MANY),
        (Image, ImageQuerySamples, true, 1, 2),
        (ConvertFToU, ConvertUToPtr, true, 1, 1),
        (Bitcast, FNegate, true, 1, 1),
        (IAdd, SMulExtended, true, 2, 2),
        (Any, SignBitSet, true, 1, 1),
        (LessOrGreater, LogicalAnd, true, 2, 2),
        (LogicalNot, LogicalNot, true, 1, 1),
        (Select, Select, true, 3, 3),
        (IEqual, BitwiseAnd, true, 2, 2),
        (Not, Not, true, 1, 1),
        (BitFieldInsert, BitFieldInsert, true, 4, 4),
        (BitFieldSExtract, BitFieldUExtract, true, 3, 3),
        (BitReverse, FwidthCoarse, true, 1, 1),
        (EmitVertex, EndPrimitive, false, 0, 0),
        (EmitStreamVertex, EndStreamPrimitive, false, 1, 1),
        (ControlBarrier, ControlBarrier, false, 3, 3),
        (MemoryBarrier, MemoryBarrier, false, 2, 2),
        (AtomicLoad, AtomicLoad, true, 3, 3),
        (AtomicStore, AtomicStore, false, 4, 4),
        (AtomicExchange, AtomicExchange, true, 4, 4),
        (AtomicCompareExchange, AtomicCompareExchangeWeak, true, 6, 6),
        (AtomicIIncrement, AtomicIDecrement, true, 3, 3),
        (AtomicIAdd, AtomicXor, true, 4, 4),
        (GroupNonUniformElect, GroupNonUniformElect, true, 1, 1),
        (GroupNonUniformAll, GroupNonUniformAllEqual, true, 2, 2),
        (GroupNonUniformBroadcast, GroupNonUniformBroadcast, true, 3, 3),
        (GroupNonUniformBroadcastFirst, GroupNonUniformInverseBallot, true, 2, 2),
        (GroupNonUniformBallotBitExtract, GroupNonUniformBallotBitCount, true, 3, 3),
        (GroupNonUniformBallotFindLSB, GroupNonUniformBallotFindMSB, true, 2, 2),
        (GroupNonUniformShuffle, GroupNonUniformShuffleDown, true, 3, 3),
        (GroupNonUniformIAdd, GroupNonUniformLogicalXor, true, 3, 4),
        (GroupNonUniformQuadBroadcast, GroupNonUniformQuadSwap, true, 3, 3),
        (CopyLogical, CopyLogical, true, 1, 1),
        (TerminateInvocation, TerminateInvocation, false, 0, 0),
        (IgnoreIntersectionKHR, TerminateRayKHR, false, 0, 0),
        (EmitMeshTasksEXT, EmitMeshTasksEXT, false, 3, 4),
    ]
};

/// Whether nothing may follow the instruction in its block.
pub fn ends_invocation(op: Op) -> bool {
    matches!(op, Op::TerminateInvocation | Op::IgnoreIntersectionKHR | Op::TerminateRayKHR | Op::EmitMeshTasksEXT)
}

/// Declarations and branches belong to the compiler.
pub fn is_free_for_inline(op: Op) -> bool {
    let is_declaration = op.is_type()
        || op.is_constant()
        || op.is_annotation()
        || op.is_debug()
        || matches!(op, Op::ExecutionModeId | Op::UntypedVariableKHR);
    op == Op::Undef || op > Op::Variable && !is_declaration && !(Op::Phi..=Op::Unreachable).contains(&op)
}

pub fn instruction_fault(op: Op, has_result: bool, operands: usize) -> Option<String> {
    let &(.., needs_result, least, most) = INSTRUCTIONS.iter().find(|run| run.0 <= op && op <= run.1)?;
    match (needs_result, has_result) {
        (true, false) => Some(format!("`Op{op:?}` has a result, so its function cannot be `void`")),
        (false, true) => Some(format!("`Op{op:?}` has no result, so its function must be `void`")),
        _ if operands < least => Some(format!("`Op{op:?}` takes at least {}", count(least, "operand"))),
        _ if operands > most => Some(format!("`Op{op:?}` takes at most {}", count(most, "operand"))),
        _ => None,
    }
}

pub fn glsl_fault(number: u32, has_result: bool, operands: usize) -> Option<String> {
    use GlslStd450Op::*;
    let Some(function) = GlslStd450Op::from_u32(number) else {
        return Some(format!("`GLSL.std.450` has no instruction {number}"));
    };
    let wanted = match function {
        FClamp | UClamp | SClamp | NClamp | FMix | IMix | SmoothStep | Fma | FaceForward | Refract => 3,
        Atan2 | Pow | Modf | FMin | UMin | SMin | NMin | FMax | UMax | SMax | NMax | Step | Frexp | Ldexp
        | Distance | Cross | Reflect | InterpolateAtSample | InterpolateAtOffset => 2,
        _ => 1,
    };
    (!has_result || operands != wanted)
        .then(|| format!("`{function:?}` takes {} and has a result", count(wanted, "operand")))
}

/// How the operands of a decoration or an execution mode are given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Literals,
    Ids,
    Strings,
}

/// `first` is the first operand, if that is a literal.
pub fn variable_decoration_fault(number: u32, given: (Form, usize), first: Option<u32>) -> Option<String> {
    use Decoration::*;
    let decoration = Decoration::from_u32(number)?;
    let wanted = match decoration {
        _ if (SpecId..=CPacked).contains(&decoration) => {
            return Some(format!("a variable cannot have the decoration `{decoration:?}`"));
        }
        BuiltIn if let Some(unknown) = first.filter(|&it| self::BuiltIn::from_u32(it).is_none()) => {
            return Some(format!("SPIR-V has no built-in {unknown}"));
        }
        UniformId | AlignmentId | MaxByteOffsetId | CounterBuffer => (Form::Ids, 1),
        UserSemantic | UserTypeGOOGLE => (Form::Strings, 1),
        BuiltIn | InputAttachmentIndex | Alignment | MaxByteOffset => (Form::Literals, 1),
        _ if (Stream..=FPFastMathMode).contains(&decoration) => (Form::Literals, 1),
        _ if decoration < Stream || decoration == NoContraction => (Form::Literals, 0),
        _ => return None,
    };
    let attribute = ["vk::ext_decorate", "vk::ext_decorate_id", "vk::ext_decorate_string"][wanted.0 as usize];
    (given != wanted).then(|| format!("`{decoration:?}` takes `{attribute}` with {}", count(wanted.1, "operand")))
}

pub fn execution_mode_fault(number: u32, given: (Form, usize)) -> Option<String> {
    use ExecutionMode::*;
    let mode = ExecutionMode::from_u32(number)?;
    let wanted = match mode {
        LocalSize | LocalSizeHint => (Form::Literals, 3),
        LocalSizeId | LocalSizeHintId => (Form::Ids, 3),
        SubgroupsPerWorkgroupId => (Form::Ids, 1),
        Invocations | OutputVertices | VecTypeHint | SubgroupSize | SubgroupsPerWorkgroup | OutputPrimitivesEXT => {
            (Form::Literals, 1)
        }
        _ if (DenormPreserve..=RoundingModeRTZ).contains(&mode) => (Form::Literals, 1),
        _ if mode < SubgroupSize => (Form::Literals, 0),
        _ => return None,
    };
    let function = if wanted.0 == Form::Ids { "vk::ext_execution_mode_id" } else { "vk::ext_execution_mode" };
    (given != wanted).then(|| format!("`{mode:?}` takes `{function}` with {}", count(wanted.1, "operand")))
}
