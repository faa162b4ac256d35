//! Which fields of a variable are written.

/// A set of a struct's fields; any other type has all or none.
#[derive(Clone, Copy, Default)]
pub struct Fields {
    /// A bit for each of the first 64.
    first: u64,
    /// The ends of a range that holds the later ones. `(0, 0)` if there is none.
    later: (u32, u32),
}

impl Fields {
    pub const NONE: Fields = Fields { first: 0, later: (0, 0) };
    pub const ALL: Fields = Fields { first: u64::MAX, later: (u64::BITS, u32::MAX) };

    pub fn only(index: u32) -> Fields {
        match index {
            0..u64::BITS => Fields { first: 1 << index, later: (0, 0) },
            _ => Fields { first: 0, later: (index, index + 1) },
        }
    }

    pub fn is_empty(self) -> bool {
        self.first == 0 && self.later.1 == 0
    }

    pub fn has(self, index: u32) -> bool {
        if index < u64::BITS { self.first >> index & 1 != 0 } else { self.later.0 <= index && index < self.later.1 }
    }

    /// Those among `count` fields, in order.
    pub fn among(self, count: u32) -> impl Iterator<Item = u32> {
        (0..count.min(u64::BITS)).filter(move |&index| self.has(index)).chain(self.later.0..self.later.1.min(count))
    }

    pub fn add(&mut self, other: Fields) {
        self.first |= other.first;
        if self.later.1 == 0 {
            self.later = other.later;
        } else if other.later.1 != 0 {
            self.later = (self.later.0.min(other.later.0), self.later.1.max(other.later.1));
        }
    }
}
