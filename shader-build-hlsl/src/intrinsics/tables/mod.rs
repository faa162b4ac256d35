//! The rows, by subject, each with the code that lowers it.

pub mod atomics;
pub mod bits;
pub mod buffers;
pub mod debugging;
pub mod group;
pub mod linear_algebra;
pub mod math;
pub mod pixel;
pub mod rays;
pub mod sampling;
pub mod texels;
pub mod unavailable;
pub mod vk;
pub mod wave;

/// What every table is written with.
mod prelude {
    pub use spirv::{GlslStd450Op as Glsl450, Op};

    pub use crate::intrinsics::pattern::*;
    pub use crate::intrinsics::row::Lowering::{Custom, Each, Whole};
    pub use crate::intrinsics::row::{Lowering, Row, custom, row, solved};
    pub use crate::intrinsics::{Call, Mode, Signature, TemplateArgument};
    pub use crate::ir::{Builder, Ty, Value};
    pub use crate::lower::{Held, Invocation, Lowerer};
    pub use crate::types::Scalar::{self, *};
    pub use crate::types::fold::{self, BinaryOp::*, UnaryOp};
    pub use crate::types::{Access, Dimension, Image, Object, ObjectKind, Shape, TypeId, Types};

    pub const fn glsl(function: Glsl450) -> Lowering {
        Lowering::Glsl([function; 3])
    }

    /// The signature of a row that only reads its arguments.
    pub fn reading(parameters: &[TypeId], result: TypeId) -> Signature {
        Signature { parameters: parameters.iter().map(|&ty| (Mode::In, ty)).collect(), result }
    }

    /// The type that an argument has when nothing converts it.
    pub fn concrete(ty: TypeId) -> TypeId {
        ty.as_numeric().map_or(ty, |(scalar, shape)| TypeId::numeric(scalar.concrete(), shape))
    }

    /// The only template argument if it is a type of plain data, or `default` if there is none.
    pub fn explicit_type(call: &Call, types: &Types, default: TypeId) -> Option<TypeId> {
        match call.template {
            [] => Some(default),
            &[TemplateArgument::Type(ty)] => Some(ty),
            _ => None,
        }
        .filter(|&ty| !types.traits(ty).opaque && ty != TypeId::VOID)
    }
}
