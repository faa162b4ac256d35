//! Typed expressions.
//!
//! A *place* is a `Local`, `Global`, `Contents` or `Texel`, or a `Field`, `Index` or `Swizzle` of a place. Where a
//! value is wanted a place is simply read, and the same three nodes also take parts of any other value.
//! Operands are evaluated from left to right, but an assignment's value comes before its target. A node may be
//! shared, as a default argument is, and is then evaluated at each use.

use super::{ExprId, FunctionId, GlobalId, LocalId, Program, Run};
use crate::intrinsics::Intrinsic;
use crate::source::{Span, Symbol};
use crate::types::TypeId;
use crate::types::fold::{BinaryOp, UnaryOp};

#[derive(Clone, Copy)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum ExprKind {
    Error,
    /// A constant (see `types::fold`) of a scalar or enum type; in a vector or matrix type, every component.
    Constant(u64),
    /// The text, with escapes resolved.
    String(Symbol),
    Local(LocalId),
    Global(GlobalId),
    /// A field by its index in `Struct::fields`. A conversion to a base struct is the field with `is_base`.
    Field(ExprId, u32),
    /// An element of an array, a patch or a structured buffer, a row of a matrix (a vector, even of one
    /// component), or a component of a vector. The index is a scalar integer of any width.
    Index(ExprId, ExprId),
    /// Components of a scalar, vector or matrix.
    Swizzle(ExprId, Swizzle),
    /// The `T` in a `ConstantBuffer<T>` or `TextureBuffer<T>`, or behind a `vk::BufferPointer<T>` (`.Get()`).
    Contents(ExprId),
    /// `image[at]`, or with a `level` `image.mips[level][at]` and `image.sample[level][at]`. `at` is a `uint` or a
    /// vector of `Image::coordinates` of them, and `level` a `uint`.
    Texel {
        image: ExprId,
        at: ExprId,
        level: Option<ExprId>,
    },
    /// An element of a descriptor heap, as the object type of this expression. The index is a `uint`.
    Heap {
        heap: Heap,
        index: ExprId,
        globally_coherent: bool,
    },

    /// The operand has the type of the result.
    Unary(UnaryOp, ExprId),
    /// Both operands have one numeric type, which is the result's but for a comparison. This holds for the count of
    /// a shift too. Only `And`, `Or`, `Xor`, `Equal` and `NotEqual` take booleans.
    Binary(BinaryOp, ExprId, ExprId),
    /// Evaluates one of the two arms, by a scalar `bool`. HLSL 2021's `a && b` is `a ? b : false`.
    Conditional(ExprId, ExprId, ExprId),
    /// Evaluates both arms, and picks by a scalar `bool` (for any type) or by booleans of the arms' shape.
    Select(ExprId, ExprId, ExprId),
    /// The comma operator.
    Sequence(ExprId, ExprId),
    /// Stores a value of the target's type in a place, and yields it.
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// `target op= value`, `++` and `--`: converts the target to the type of `value`, operates in that type, and
    /// converts back. Yields the new value or, if `postfix`, the old.
    Update {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        postfix: bool,
    },

    /// Every conversion and cast, to the type of this expression. A single scalar spreads over any type; a matrix
    /// becomes a smaller one by dropping rows and columns; otherwise the result takes the operand's first scalars,
    /// row by row and field by field, converting each. Also `uint64_t` to and from buffer pointers, one pointer
    /// to another, and anything to `void`.
    Convert(ExprId),
    /// A constructor or initializer list, over a run of `Program::expr_lists` with inner braces removed. The scalars
    /// and objects of the operands, in order and converted, fill those of the result; their numbers agree.
    Compose(Run),
    /// A call, with a run of `Program::arguments`: one for each parameter, `this` first and defaults filled in.
    Call(FunctionId, Run),
    /// A built-in function or method, with a run of `Program::arguments` as `intrinsics::Signature` asks. The
    /// receiver of a method comes first, as an `Argument::In`.
    Intrinsic(Intrinsic, Run),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heap {
    Resource,
    Sampler,
}

/// Up to four components. That of a matrix is numbered `row * columns + column`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Swizzle {
    pub components: [u8; 4],
    pub len: u8,
}

impl Swizzle {
    pub fn as_slice(&self) -> &[u8] {
        &self.components[..self.len as usize]
    }
}

#[derive(Clone, Copy)]
pub enum Argument {
    /// A value, already of the parameter's type. An unbounded array parameter takes any array of its element.
    In(ExprId),
    /// A place that is written when the call ends. It may have another type than the parameter, here the `TypeId`:
    /// lowering converts as `ExprKind::Convert` does.
    Out(ExprId, TypeId),
    /// Likewise, and read when the call starts.
    InOut(ExprId, TypeId),
    /// The place itself, with exactly the parameter's type: an atomic's destination, or a method's receiver. A
    /// receiver may also be a value or a read-only place; what the method changes is then lost.
    Reference(ExprId),
}

impl Argument {
    pub fn expr(self) -> ExprId {
        match self {
            Argument::In(expr) | Argument::Out(expr, _) | Argument::InOut(expr, _) | Argument::Reference(expr) => expr,
        }
    }
}

impl Program {
    /// Visits the expressions directly inside one, from left to right.
    pub fn for_each_operand(&self, id: ExprId, visit: &mut dyn FnMut(ExprId)) {
        use ExprKind::*;
        match self[id].kind {
            Error | Constant(_) | String(_) | Local(_) | Global(_) => {}
            Field(a, _) | Swizzle(a, _) | Contents(a) | Heap { index: a, .. } | Unary(_, a) | Convert(a) => visit(a),
            Index(a, b)
            | Binary(_, a, b)
            | Sequence(a, b)
            | Assign { target: a, value: b }
            | Update { target: a, value: b, .. }
            | Texel { image: a, at: b, level: None } => {
                visit(a);
                visit(b);
            }
            Conditional(a, b, c) | Select(a, b, c) | Texel { image: a, level: Some(b), at: c } => {
                visit(a);
                visit(b);
                visit(c);
            }
            Compose(operands) => operands.of(&self.expr_lists).iter().for_each(|&operand| visit(operand)),
            Call(_, arguments) | Intrinsic(_, arguments) => {
                arguments.of(&self.arguments).iter().for_each(|argument| visit(argument.expr()));
            }
        }
    }
}
