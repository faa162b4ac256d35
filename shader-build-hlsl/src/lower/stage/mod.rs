//! Entry points: their parameters as stage variables, and their attributes as execution modes.

mod access;
mod entry;
mod interpolants;
mod locations;
mod modes;
mod preserved;
mod semantics;
mod signature;

use std::rc::Rc;

use spirv::{BuiltIn, StorageClass};

use crate::hir::Declaration;
use crate::ir::{StageVariable, Ty, Value};
use crate::source::Symbol;
use crate::types::TypeId;
use semantics::{Kind, Points};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StageNodeId(u32);

/// The shape of a parameter, down to the values that have semantics.
#[derive(Clone, Debug)]
enum Node {
    /// An index into `Interface::leaves`.
    Leaf(usize),
    /// The fields of a struct, or the elements of an array of structs.
    Parts(Vec<StageNodeId>),
    /// The array over vertices or primitives. In the module each leaf has that dimension instead.
    Vertices(StageNodeId),
}

#[derive(Clone, Debug)]
struct Leaf {
    public: StageVariable,
    declaration: Rc<Declaration>,
    /// Whether it says `nointerpolation`, and does not just lie in a struct that does.
    is_flat_itself: bool,
    /// The semantic as written, by which DXC sorts.
    spelled: Symbol,
    point: Points,
    built_in: Option<(BuiltIn, Kind)>,
    /// The length of the array over vertices, if there is one.
    vertices: Option<u32>,
    /// One variable or, for naga, one for each vector of an array or a matrix.
    variables: Rc<[Value]>,
    /// The type of a variable, for one vertex.
    stored: Ty,
    /// Where its scalars begin in a variable that it shares.
    first: u32,
}

/// The interface of the entry point being lowered.
#[derive(Default)]
pub struct Interface {
    /// Each node, and whether it is an output.
    nodes: Vec<(Node, bool)>,
    leaves: Vec<Leaf>,
    built_ins: Vec<(BuiltIn, StorageClass, Value)>,
    /// The variables through which rays carry a value of some type.
    outgoing: Vec<(StorageClass, TypeId, Value)>,
    /// Each pixel input that `GetAttributeAtVertex` reads, with the array that replaces it.
    per_vertex: Vec<(Value, Value)>,
    /// Whether the patch constant function is being flattened.
    rereads: bool,
    dispatches_mesh: bool,
    /// Whether unused inputs stay in the module.
    pub is_preserved: bool,
    pub is_rasterizer_ordered: bool,
}
