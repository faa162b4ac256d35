//! Entry points: their parameters as stage variables, and their attributes as execution modes.

mod access;
mod entry;
mod interpolants;
mod locations;
mod modes;
mod parameters;
mod preserved;
mod semantics;
mod signature;

use spirv::{BuiltIn, StorageClass};

use crate::hir::{Declaration, Modifiers};
use crate::ir::{StageVariable, Ty, Value};
use crate::source::Symbol;
use crate::types::TypeId;
use semantics::{Kind, Points};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StageNodeId(u32);

/// The shape of a parameter, down to the values that have semantics.
#[derive(Clone)]
enum Node {
    /// An index into `Interface::leaves`.
    Leaf(usize),
    /// The fields of a struct, or the elements of an array of structs.
    Parts(Vec<StageNodeId>),
    /// The array over vertices or primitives. In the module each leaf has that dimension instead.
    Vertices(StageNodeId),
}

#[derive(Clone)]
struct Leaf<'a> {
    public: StageVariable,
    declaration: &'a Declaration,
    /// Its own, and the interpolation of the structs around it.
    modifiers: Modifiers,
    /// The semantic as written, by which DXC sorts.
    spelled: Symbol,
    point: Points,
    built_in: Option<(BuiltIn, Kind)>,
    /// The length of the array over vertices, if there is one.
    vertices: Option<u32>,
    /// One variable or, for naga, one for each vector of an array or a matrix.
    variables: Variables,
    /// The type of a variable, for one vertex.
    stored: Ty,
    /// Where its scalars begin in a variable that it shares.
    first: u32,
}

/// Variables that were made one after another.
#[derive(Clone, Copy)]
struct Variables {
    first: Value,
    count: u32,
}

impl Variables {
    const NONE: Variables = Variables { first: Value::NONE, count: 0 };

    fn iter(self) -> impl Iterator<Item = Value> {
        (self.first.0..self.first.0 + self.count).map(Value)
    }

    fn contains(self, variable: Value) -> bool {
        variable.0.wrapping_sub(self.first.0) < self.count
    }
}

/// The interface of the entry point being lowered.
#[derive(Default)]
pub struct Interface<'a> {
    /// Each node, and whether it is an output.
    nodes: Vec<(Node, bool)>,
    leaves: Vec<Leaf<'a>>,
    built_ins: Vec<(BuiltIn, StorageClass, Value)>,
    /// The variables through which rays carry a value of some type.
    outgoing: Vec<(StorageClass, TypeId, Value)>,
    /// Each pixel input that `GetAttributeAtVertex` reads, with the array that replaces it.
    per_vertex: Vec<(Value, Value)>,
    /// Room for the name of a variable.
    name: String,
    /// Whether the patch constant function is being flattened.
    rereads: bool,
    dispatches_mesh: bool,
    /// Whether unused inputs stay in the module.
    pub is_preserved: bool,
    pub is_rasterizer_ordered: bool,
}
