//! When `-fspv-preserve-interface` holds.
//!
//! DXC ignores it for a shader that it has to legalize, and strips the unused inputs and unwritten outputs of those.
//! A host that was built against DXC's modules sees that, so the same shaders are stripped here.

use spirv::ImageFormat;

use crate::check::constant_scalars;
use crate::hir::{Argument, AttributeKind, Declaration, ExprId, ExprKind, FunctionId, Global, Program, Storage};
use crate::lower::Lowerer;
use crate::lower::effects::GlobalEffects;
use crate::types::{Access, ObjectKind, Scalar, Type};

/// The intrinsics whose built-in variables DXC repairs afterwards.
const LEGALIZED_INTRINSICS: [&str; 3] = ["WaveGetLaneCount", "WaveGetLaneIndex", "IsHelperLane"];

impl Lowerer<'_> {
    pub(in crate::lower) fn preserves_interface(&self) -> bool {
        let program = self.program;
        let global_is_legalized = |(global, effects): (&Global, &GlobalEffects)| {
            let object = program.types.object(program.types.innermost(global.declaration.ty));
            let is_marked = |kind: &AttributeKind| {
                matches!(kind, AttributeKind::ImageFormat(format) if *format != ImageFormat::Unknown)
                    || *kind == AttributeKind::CombinedImageSampler
            };
            let is_struct =
                matches!(program.types.get(program.types.innermost(global.declaration.ty)), Type::Struct(_));
            global.declaration.attributes.iter().any(|attribute| is_marked(&attribute.kind))
                || effects.is_used && object.is_some_and(|object| object.kind.access() == Access::RasterizerOrdered)
                || (global.storage == Storage::Static || is_struct && global.storage == Storage::External)
                    && holds_resource(program, &global.declaration)
        };
        let function_is_legalized = |id: FunctionId| {
            let function = &program[id];
            function.locals.iter().chain([&function.declaration]).any(|local| holds_resource(program, local))
        };
        self.options.preserve_interface
            && !program.globals.iter().zip(&self.effects.globals).any(global_is_legalized)
            && !self.effects.reached().any(function_is_legalized)
            && !self.effects.calls.iter().any(|&call| call_is_legalized(program, call))
    }
}

fn holds_resource(program: &Program, declaration: &Declaration) -> bool {
    let types = &program.types;
    match types.object(types.innermost(declaration.ty)) {
        Some(object) => object.kind.is_resource() || object.kind == ObjectKind::RayQuery,
        None => types.traits(declaration.ty).opaque,
    }
}

/// SPIR-V lets a function take only whole local variables by pointer.
fn call_is_legalized(program: &Program, call: ExprId) -> bool {
    match program[call].kind {
        // The only signed argument of a sample is its offset, which must become a constant.
        ExprKind::Intrinsic(row, arguments) if row.name.starts_with("Sample") => {
            arguments.of(&program.arguments).iter().map(|argument| argument.expr()).any(|value| {
                matches!(program[value].ty.as_numeric(), Some((Scalar::I32, _)))
                    && constant_scalars(program, value, &mut Default::default()).is_none()
            })
        }
        ExprKind::Intrinsic(row, _) => LEGALIZED_INTRINSICS.contains(&row.name),
        ExprKind::Call(_, arguments) => arguments.of(&program.arguments).iter().any(|&argument| {
            let place = program[argument.expr()].kind;
            match argument {
                Argument::In(_) => false,
                Argument::Reference(_) => !matches!(place, ExprKind::Local(_) | ExprKind::Call(..)),
                _ => !matches!(place, ExprKind::Local(_)),
            }
        }),
        _ => false,
    }
}
