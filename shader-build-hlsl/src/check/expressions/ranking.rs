//! Which conversions exist, and what each costs when overloads are ranked. The order of costs is DXC's.

use crate::check::Checker;
use crate::types::{ObjectKind, Scalar, Shape, Type, TypeId};

/// The sum of these over a call's arguments ranks it. Each outweighs any likely number of those before it.
mod cost {
    /// Not in DXC, which finds such calls ambiguous: a literal prefers its default type, and a shape its own kind.
    pub const NUANCE: u64 = 1;
    pub const SPREAD: u64 = 1 << 7;
    pub const PROMOTION: u64 = 1 << 14;
    pub const TARGET_SIGN: u64 = 1 << 21;
    pub const SOURCE_SIGN: u64 = 1 << 28;
    pub const TARGET_CAST: u64 = 1 << 35;
    pub const SOURCE_CAST: u64 = 1 << 42;
    pub const TRUNCATION: u64 = 1 << 49;
    pub const AGGREGATE: u64 = 1 << 56;
}

/// Whether a numeric value of one shape can become one of another.
pub(super) fn shape_converts(from: Shape, to: Shape) -> bool {
    match (from, to) {
        _ if from.count() == 1 || to.count() == 1 => true,
        (Shape::Matrix(a, b), Shape::Matrix(c, d)) => c <= a && d <= b,
        (Shape::Matrix(2.., 2..), _) | (_, Shape::Matrix(2.., 2..)) => from.count() == to.count(),
        _ => to.count() <= from.count(),
    }
}

fn is_minimum_precision(scalar: Scalar) -> bool {
    use Scalar::*;
    matches!(scalar, Min10Float | Min16Float | Min12Int | Min16Int | Min16Uint)
}

/// The cost of widening `narrow` to `wide`: nothing, a promotion, or else `sign` or `cast`.
fn widening_cost(narrow: Scalar, wide: Scalar, promotion: u64, sign: u64, cast: u64) -> u64 {
    let is_same_family = narrow.is_float() && wide.is_float() || narrow.is_integer() && wide.is_integer();
    match () {
        _ if narrow as u8 == wide as u8 => 0,
        _ if !is_same_family => cast,
        _ if narrow.is_literal() && !is_minimum_precision(wide) => 0,
        _ if narrow.is_literal() => cast,
        _ if narrow.is_float() || narrow.size() < wide.size() => promotion,
        _ if is_minimum_precision(narrow) && narrow.is_signed() == wide.is_signed() => promotion,
        _ if is_minimum_precision(narrow) => cast,
        _ => sign,
    }
}

/// Both types are measured against the one in which they meet.
fn scalar_cost(from: Scalar, to: Scalar) -> u64 {
    let common = from.common(to);
    let from_source = widening_cost(from, common, cost::PROMOTION, cost::SOURCE_SIGN, cost::SOURCE_CAST);
    let to_target = widening_cost(to, common, cost::TARGET_CAST, cost::TARGET_SIGN, cost::TARGET_CAST);
    let nuance = match to {
        _ if !from.is_literal() || to as u8 == from.concrete() as u8 => 0,
        Scalar::U32 | Scalar::F32 => cost::NUANCE,
        _ => 2 * cost::NUANCE,
    };
    from_source + to_target + nuance
}

impl Checker<'_> {
    /// What it costs to convert implicitly; `None` if that is not allowed.
    pub(super) fn conversion_cost(&self, from: TypeId, to: TypeId) -> Option<u64> {
        if from == to {
            return Some(0);
        }
        if let (Some((to_scalar, to_shape)), Some((scalar, shape))) =
            (to.as_numeric(), self.program.types.arithmetic(from))
        {
            let shape_cost = match (shape.count(), to_shape.count()) {
                _ if !shape_converts(shape, to_shape) => return None,
                (given, wanted) if given < wanted => cost::SPREAD,
                (given, wanted) if given > wanted => cost::TRUNCATION,
                _ if shape != to_shape || !from.is_numeric() => cost::NUANCE,
                _ => 0,
            };
            return Some(shape_cost + scalar_cost(scalar, to_scalar));
        }
        let converts = match (self.kind_of(from), self.kind_of(to)) {
            (Type::Error, _) | (_, Type::Error) => true,
            (Type::HeapElement, Type::Object(object)) => object.kind.is_resource(),
            (Type::Object(object), Type::Struct(_))
                if matches!(object.kind, ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer) =>
            {
                self.path_to_base(object.element, to).is_some()
            }
            (Type::BufferPointer(a, from_alignment), Type::BufferPointer(b, to_alignment)) => {
                a == b && (from_alignment == 0 || to_alignment == 0)
            }
            (Type::Array(element, _), Type::Array(wanted, None)) => element == wanted,
            (Type::Struct(_), Type::Struct(_)) if self.path_to_base(from, to).is_some() => {
                return self.path_to_base(from, to).map(|path| cost::AGGREGATE + path.len() as u64);
            }
            (Type::Struct(_), Type::Struct(id))
                if !self.records[id.0 as usize].has_own_name && self.records[id.0 as usize].instance.is_none() =>
            {
                self.has_same_leaves(from, to)
            }
            (Type::Array(_, Some(_)), Type::Array(..)) => self.has_same_leaves(from, to),
            (Type::Struct(_) | Type::Array(_, Some(_)), Type::Struct(_) | Type::Array(..)) => {
                !self.is_2021 && self.has_same_leaves(from, to)
            }
            _ => false,
        };
        converts.then_some(cost::AGGREGATE)
    }

    /// Whether both flatten to the same scalars and objects.
    pub(super) fn has_same_leaves(&self, a: TypeId, b: TypeId) -> bool {
        let types = &self.program.types;
        let stored = |ty: TypeId| ty.as_numeric().map_or(ty, |(scalar, _)| TypeId::scalar(scalar.stored()));
        let leaves = types.traits(a).leaves;
        // Past this many, both repeat themselves.
        let period = (types.traits(types.innermost(a)).leaves as u64 * types.traits(types.innermost(b)).leaves as u64)
            .min(leaves as u64);
        leaves == types.traits(b).leaves
            && (0..period as u32).all(|index| {
                stored(self.program.types.leaf_at(a, index)) == stored(self.program.types.leaf_at(b, index))
            })
    }
}
