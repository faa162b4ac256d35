//! The rules that give the members of a buffer their offsets.
//!
//! Sizes saturate at `u32::MAX`, so a caller can lay out any declaration and then refuse what is too large.

/// A set of layout rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// Direct3D's constant buffers: 16-byte registers, whose unused tail takes the next member.
    Direct3DConstant,
    /// Everything aligned as its largest scalar: Direct3D's structured buffers, and C.
    Scalar,
    /// The same, but a member may follow a struct before its size is rounded up: DXC's `-fvk-use-scalar-layout`.
    VulkanScalar,
    /// GLSL's `std140`.
    Std140,
    /// GLSL's `std430`.
    Std430,
    /// `std140`, with vectors aligned as their scalars unless they would cross 16 bytes. DXC's default for constants.
    RelaxedStd140,
    /// `std430`, relaxed in the same way. DXC's default for other buffers.
    RelaxedStd430,
}

/// The room that a type takes, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extent {
    /// From the first byte to the first that a following member may use.
    pub size: u32,
    /// What the offset of the type is a multiple of.
    pub alignment: u32,
    /// The step between the components of a vector, the vectors of a matrix or the elements of an array.
    pub stride: u32,
}

const REGISTER: u32 = 16;

fn round_up(size: u32, alignment: u32) -> u32 {
    size.checked_next_multiple_of(alignment.max(1)).unwrap_or(u32::MAX)
}

impl Packing {
    /// Whether arrays, matrices and structs start on a 16-byte register.
    fn uses_registers(self) -> bool {
        matches!(self, Self::Direct3DConstant | Self::Std140 | Self::RelaxedStd140)
    }

    /// A vector of `count` scalars of `scalar` bytes; with a count of one, the scalar.
    pub fn vector(self, scalar: u32, count: u32) -> Extent {
        let alignment = match self {
            Self::Direct3DConstant | Self::Scalar | Self::VulkanScalar => scalar,
            _ => scalar * count.next_power_of_two(),
        };
        Extent { size: scalar * count, alignment, stride: scalar }
    }

    /// Whether a matrix stored as `vectors` vectors of `length` scalars lies in memory as one vector does.
    pub fn matrix_is_vector(self, vectors: u32, length: u32) -> bool {
        vectors == 1 || length == 1 && self != Self::Direct3DConstant
    }

    /// An array of `count` elements. A matrix is an array of its columns or, if row-major, of its rows.
    pub fn array(self, element: Extent, count: u32) -> Extent {
        let alignment = if self.uses_registers() { round_up(element.alignment, REGISTER) } else { element.alignment };
        let size = if self.uses_registers() && element.size == 0 { alignment } else { element.size };
        let stride = round_up(size, alignment);
        let size = match self {
            Self::Direct3DConstant if count > 0 => stride.saturating_mul(count - 1).saturating_add(size),
            _ => stride.saturating_mul(count),
        };
        Extent { size, alignment, stride }
    }

    /// The offset of a member that follows `end` bytes of others.
    pub fn place(self, end: u32, member: Extent, is_vector: bool) -> u32 {
        if !is_vector || matches!(self, Self::Scalar | Self::VulkanScalar | Self::Std140 | Self::Std430) {
            return round_up(end, member.alignment);
        }
        let offset = round_up(end, if member.stride <= 4 { member.stride } else { member.alignment });
        if offset % REGISTER + member.size > REGISTER { round_up(offset, REGISTER) } else { offset }
    }

    /// A struct whose members end at `end`, and the largest of whose alignments is `alignment`.
    pub fn structure(self, end: u32, alignment: u32) -> Extent {
        let alignment = if self.uses_registers() { round_up(alignment.max(1), REGISTER) } else { alignment.max(1) };
        let size =
            if matches!(self, Self::Direct3DConstant | Self::VulkanScalar) { end } else { round_up(end, alignment) };
        Extent { size, alignment, stride: 0 }
    }
}
