//! One entry of the tables.

use super::pattern::{Family, Parameter, Pattern};
use super::{Call, Signature};
use crate::types::{Object, Scalar, Types};

/// Computes one component of a result from one constant of each argument, all of the given type.
pub type Fold = fn(Scalar, &[u64]) -> u64;

/// Gives the signature of a row that patterns cannot spell.
pub type Solver = fn(&Call, &mut Types) -> Option<Signature>;

pub struct Row {
    pub name: &'static str,
    pub(super) parameters: &'static [Parameter],
    /// How many of the last parameters a call may leave out.
    pub(super) optional: u8,
    pub(super) result: Pattern,
    pub(super) family: Family,
    /// The objects that have this method.
    pub(super) receivers: Option<fn(Object) -> bool>,
    pub(super) solver: Option<Solver>,
    /// Present where each component of the result follows from the same component of the arguments, which all have
    /// one type. The constant that it returns has the result's scalar type.
    pub fold: Option<Fold>,
}

impl std::fmt::Debug for Row {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}
