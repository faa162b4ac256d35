//! Names: what they can stand for, the scopes that hold them, and how one is looked up.

mod builtins;
mod lookup;
mod scopes;
mod types;

pub(super) use builtins::{BuiltinTemplate, Special};
pub(super) use scopes::{Horizon, ScopeId, ScopeKind, Scopes};
pub(super) use types::{COLUMN_MAJOR, Qualified};

use super::expressions::OverloadsId;
use super::templates::TemplateId;
use crate::hir::{GlobalId, Heap, LocalId};
use crate::intrinsics::Row;
use crate::source::Symbol;
use crate::types::{StructId, TypeId};

/// What an [`Entity::Ambiguous`] is said to be.
pub(super) const AMBIGUOUS: &str = "declared in more than one namespace or base; qualify it";

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Entity {
    /// Something whose declaration or lookup failed.
    Error,
    /// A name that two used namespaces, or two bases, declare.
    Ambiguous,
    Local(LocalId),
    Global(GlobalId),
    /// A member of a `cbuffer` or of `$Globals`.
    BlockMember(GlobalId, u32, TypeId),
    Field(StructId, u32, TypeId),
    /// An enumerator, a template's value parameter, or a `const` scalar whose value is known.
    Constant(TypeId, u64),
    String(Symbol),
    Heap(Heap),
    Type(Qualified),
    Namespace(ScopeId),
    Functions(OverloadsId),
    /// A template of a struct, an alias or a variable.
    Template(TemplateId),
    BuiltinTemplate(BuiltinTemplate),
    Intrinsics(&'static [Row]),
    Special(Special),
}
