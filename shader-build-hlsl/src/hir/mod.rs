//! The typed tree: what `check` produces and everything later reads.
//!
//! Names are resolved, templates instantiated, overloads chosen and every conversion is explicit. No literal type
//! remains. A program that had errors is never lowered, so it may hold `ExprKind::Error` and `TypeId::ERROR`.

mod declaration;
mod expr;
mod stmt;

pub use declaration::{Attribute, AttributeKind, Declaration, Modifiers, Primitive, RegisterClass, Semantic};
pub use expr::{Argument, Expr, ExprKind, Heap, Swizzle};
pub use stmt::{Case, Hint, Stmt, StmtKind};

use std::sync::Arc;

use crate::source::Symbol;
use crate::types::{TypeId, Types};

/// A run of consecutive items in one of the program's pools.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Run {
    pub start: u32,
    pub len: u32,
}

impl Run {
    /// Appends `items` to `pool`.
    pub fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Run {
        let start = pool.len() as u32;
        pool.extend_from_slice(items);
        Run { start, len: items.len() as u32 }
    }

    pub fn of<T>(self, pool: &[T]) -> &[T] {
        &pool[self.start as usize..(self.start + self.len) as usize]
    }
}

/// Declares an id, and lets it index the program.
macro_rules! ids {
    ($($id:ident => $pool:ident: $item:ty;)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl std::ops::Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$pool[id.0 as usize]
            }
        }

        impl std::ops::IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$pool[id.0 as usize]
            }
        }
    )*};
}

ids! {
    ExprId => exprs: Expr;
    StmtId => stmts: Stmt;
    GlobalId => globals: Global;
    FunctionId => functions: Function;
}

/// An index into [`Function::locals`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LocalId(pub u32);

/// One checked translation unit.
#[derive(Clone, Default)]
pub struct Program {
    pub types: Types,
    /// In the order of declaration, which decides initialization and automatic bindings.
    pub globals: Vec<Global>,
    /// In the order of first declaration.
    pub functions: Vec<Function>,
    pub exprs: Vec<Expr>,
    pub stmts: Vec<Stmt>,
    pub expr_lists: Vec<ExprId>,
    pub stmt_lists: Vec<StmtId>,
    pub arguments: Vec<Argument>,
    pub cases: Vec<Case>,
    /// The aliases of inline SPIR-V types that have attributes, which say what a use of the type requires.
    pub spirv_aliases: Vec<Declaration>,
    /// Whether anything is declared `precise`, which forbids folds that ignore NaN and the sign of zero.
    pub has_precise: bool,
}

/// How much code a [`Program`] holds.
#[derive(Clone, Copy, Default)]
pub struct CodeSize([usize; 6]);

/// The pools of code. Checking a declaration changes nothing that earlier ones put there, so jobs can share their start.
macro_rules! code {
    ($($pool:ident)*) => {
        impl Program {
            pub fn code_size(&self) -> CodeSize {
                CodeSize([$(self.$pool.len()),*])
            }

            pub fn truncate_code(&mut self, CodeSize([$($pool),*]): CodeSize) {
                $(self.$pool.truncate($pool);)*
            }

            pub fn swap_code(&mut self, other: &mut Program) {
                $(std::mem::swap(&mut self.$pool, &mut other.$pool);)*
            }
        }
    };
}

code!(exprs stmts expr_lists stmt_lists arguments cases);

/// A variable that outlives a call: one at file or namespace scope, a static member or local, or a whole `cbuffer`.
#[derive(Clone)]
pub struct Global {
    pub declaration: Declaration,
    /// The enclosing namespaces, structs or function, outermost first.
    pub scope: Vec<Symbol>,
    pub storage: Storage,
    /// Already converted to the variable's type; it names no local.
    pub initializer: Option<ExprId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// `static`: one for each invocation, zero without an initializer. Also `vk::ext_builtin_input` and `_output`.
    Static,
    GroupShared,
    /// Supplied by the host, and declared on its own: an object, an array or struct of nothing but objects, or any
    /// global with `vk::push_constant` or a shader-record attribute.
    External,
    /// A `cbuffer` or, if `texture`, a `tbuffer`. Its type is a struct of the members, named as the block is.
    /// A use of a member is `Field(Global(block), index)`. Members may be or contain objects.
    Block {
        texture: bool,
    },
    /// The one block of all loose globals that hold data, named `$Globals` and placed where the first is declared.
    /// It is used as a `Block` is. A member's initializer is its `AttributeKind::Default`.
    LooseGlobals,
    /// `[[vk::constant_id(id)]]`: a scalar whose initializer is an `ExprKind::Constant`.
    Specialization(u32),
}

#[derive(Clone)]
pub struct Function {
    /// The name, the result's type, modifiers and semantic, and the function's attributes.
    pub declaration: Declaration,
    /// The enclosing namespaces and structs, outermost first.
    pub scope: Vec<Symbol>,
    /// The parameters, then every non-static local. A method's first parameter is `this`, with `Modifiers::THIS`.
    pub locals: Arc<[Declaration]>,
    pub parameter_count: u32,
    /// `None` for a function that is only declared; calling it is an error unless it is a `vk::ext_instruction`.
    pub body: Option<StmtId>,
    /// An instance of a template or a method: never an entry point.
    pub is_member_or_instance: bool,
}

impl Function {
    pub fn parameters(&self) -> &[Declaration] {
        &self.locals[..self.parameter_count as usize]
    }

    pub fn result(&self) -> TypeId {
        self.declaration.ty
    }
}
