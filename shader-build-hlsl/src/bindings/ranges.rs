//! Hands out runs of numbers.

/// The end of all numbers. An unbounded array reaches it.
pub const END: u64 = 1 << 32;

/// The numbers that are taken, as sorted runs that do not touch.
#[derive(Clone, Default)]
pub struct Ranges(Vec<(u64, u64)>);

impl Ranges {
    /// Takes `count` numbers from `first` on, whether or not some are taken.
    pub fn take(&mut self, first: u32, count: u64) {
        let (mut start, mut end) = (first as u64, END.min(first as u64 + count));
        let from = self.0.partition_point(|run| run.1 < start);
        let mut to = from;
        while to < self.0.len() && self.0[to].0 <= end {
            (start, end) = (start.min(self.0[to].0), end.max(self.0[to].1));
            to += 1;
        }
        if to == from {
            self.0.insert(from, (start, end));
        } else {
            self.0[from] = (start, end);
            self.0.drain(from + 1..to);
        }
    }

    /// Takes the lowest `count` free numbers in a row from `lowest` on. A count of [`END`] is all that remain.
    pub fn take_free(&mut self, lowest: u32, count: u64) -> Option<u32> {
        let mut start = lowest as u64;
        for &(taken, end) in &self.0[self.0.partition_point(|run| run.1 <= start)..] {
            if start + count <= taken {
                break;
            }
            start = end;
        }
        let first = u32::try_from(start).ok()?;
        self.take(first, count);
        Some(first)
    }

    pub fn is_free(&self, number: u32) -> bool {
        self.0.get(self.0.partition_point(|run| run.1 <= number as u64)).is_none_or(|run| run.0 > number as u64)
    }
}
