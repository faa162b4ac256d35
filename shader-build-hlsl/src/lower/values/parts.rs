//! The fields of structs and the elements of arrays, in lists that never change.
//!
//! A long list is a tree, so that replacing one part copies a few short runs, and so that two lists are compared in
//! the time that their differences take.

use super::Held;
use crate::hir::Run;
use crate::lower::Lowerer;

/// The most entries in one run.
const RUN: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Parts {
    /// Its run in the pool: the parts themselves or, past [`RUN`], a `Held::Parts` for each stretch of them.
    start: u32,
    pub len: u32,
    /// Whether any part, at any depth, is `Held::Memory`.
    pub has_storage: bool,
}

/// How many parts of a list of this length each entry of its run stands for.
fn stretch(len: u32) -> u32 {
    if len <= RUN { 1 } else { RUN.pow((len - 1).ilog(RUN)) }
}

#[derive(Default)]
pub struct Pool(Vec<Held>);

impl Pool {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The list whose run is the end of the pool, from `start` on.
    fn finish(&self, start: usize, len: u32) -> Parts {
        let (mut at, mut has_storage) = (start, false);
        while at < self.0.len() {
            has_storage |= self.0[at].has_storage();
            at += 1;
        }
        Parts { start: start as u32, len, has_storage }
    }

    fn add_run(&mut self, entries: &[Held], len: u32) -> Parts {
        let start = self.0.len();
        self.0.extend_from_slice(entries);
        self.finish(start, len)
    }

    pub fn add(&mut self, parts: &[Held]) -> Parts {
        let len = parts.len() as u32;
        if len <= RUN {
            return self.add_run(parts, len);
        }
        let stretches: Vec<_> = parts.chunks(stretch(len) as usize).map(|it| Held::Parts(self.add(it))).collect();
        self.add_run(&stretches, len)
    }

    pub fn get(&self, parts: Parts, index: u32) -> Held {
        let stretch = stretch(parts.len);
        match self.0[(parts.start + index / stretch) as usize] {
            Held::Parts(inner) if stretch > 1 => self.get(inner, index % stretch),
            part => part,
        }
    }

    /// The list with one part replaced.
    pub fn with(&mut self, parts: Parts, index: u32, mut new: Held) -> Parts {
        let (stretch, first) = (stretch(parts.len), parts.start as usize);
        let entry = (index / stretch) as usize;
        if stretch > 1
            && let Held::Parts(inner) = self.0[first + entry]
        {
            new = Held::Parts(self.with(inner, index % stretch, new));
        }
        let start = self.0.len();
        self.0.extend_from_within(first..first + parts.len.div_ceil(stretch) as usize);
        self.0[start + entry] = new;
        self.finish(start, parts.len)
    }

    /// Keeps the options of a `Held::Choice`.
    pub fn add_options(&mut self, options: &[Held]) -> Run {
        Run::append(&mut self.0, options)
    }

    pub fn options(&self, run: Run) -> Vec<Held> {
        run.of(&self.0).to_vec()
    }
}

impl Lowerer<'_> {
    /// One list from several of the same length, if all are `Held::Parts`. Where they differ, `combine` makes the
    /// part from its index and what each list has there.
    pub(in crate::lower) fn combine_parts(
        &mut self,
        lists: &[Held],
        combine: &mut dyn FnMut(&mut Self, u32, &[Held]) -> Held,
    ) -> Option<Held> {
        let Held::Parts(Parts { len, .. }) = lists[0] else { return None };
        let are_alike = lists.iter().all(|list| matches!(list, Held::Parts(parts) if parts.len == len));
        are_alike.then(|| self.combine_from(lists, len, 0, combine))
    }

    fn combine_from(
        &mut self,
        lists: &[Held],
        len: u32,
        first: u32,
        combine: &mut dyn FnMut(&mut Self, u32, &[Held]) -> Held,
    ) -> Held {
        let (stretch, mut entries, mut column) = (stretch(len), [Held::Unset; RUN as usize], lists.to_vec());
        let count = len.div_ceil(stretch);
        for entry in 0..count {
            let (mut at, mut differ) = (0, false);
            while at < lists.len() {
                let Held::Parts(parts) = lists[at] else { unreachable!("lists of one length have one shape") };
                column[at] = self.parts.0[(parts.start + entry) as usize];
                differ |= at > 0 && column[at] != column[0];
                at += 1;
            }
            entries[entry as usize] = match column[0] {
                same if !differ || !self.spend() => same,
                Held::Parts(inner) if stretch > 1 => {
                    self.combine_from(&column, inner.len, first + entry * stretch, combine)
                }
                _ => combine(self, first + entry, &column),
            };
        }
        Held::Parts(self.parts.add_run(&entries[..count as usize], len))
    }
}
