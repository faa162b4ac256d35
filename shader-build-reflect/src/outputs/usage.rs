//! How the shaders of a package together use a set that they share.
//!
//! wgpu shares a bind group only between equal layouts, and use decides the layout. The union is kept apart from the
//! reflection, so that editing one shader leaves the files of the others alone.

use crate::sort;
use crate::{Fingerprints, Reflection, Stage, Usage};

/// How one shader, or several together, use the descriptors of one set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetUsage {
    /// The set's fingerprint.
    pub fingerprint: u64,
    /// One word for each descriptor, in order of name. The union of two uses is their bitwise or.
    pub bits: Vec<u32>,
}

impl SetUsage {
    /// The use that the entry points and annotations of `reflection` make of each of its sets.
    pub fn of(reflection: &Reflection) -> Vec<SetUsage> {
        sets(reflection).into_iter().map(|(usage, _)| usage).collect()
    }
}

/// Fills in each descriptor's usage: its own, joined with the bits that `shared` has for its set.
pub fn fill_usage(reflection: &mut Reflection, shared: &dyn Fn(u64) -> Option<Vec<u32>>) {
    for (own, members) in sets(reflection) {
        let shared = shared(own.fingerprint).unwrap_or_default();
        for (at, member) in members.into_iter().enumerate() {
            reflection.descriptors[member].usage = usage_of_bits(own.bits[at] | shared.get(at).unwrap_or(&0));
        }
    }
}

fn sets(reflection: &Reflection) -> Vec<(SetUsage, Vec<usize>)> {
    let descriptors = &reflection.descriptors;
    let mut bits: Vec<u32> = descriptors.iter().map(|descriptor| usage_bits(&descriptor.annotations.usage)).collect();
    for entry in &reflection.entry_points {
        for used in &entry.uses {
            bits[used.descriptor] |= usage_bits(&used.usage) | 1 << entry.stage as u32;
        }
    }
    let mut fingerprints = Fingerprints::new(reflection);
    let describe = |mut members: Vec<usize>| {
        sort::by_key(&mut members, |&at| &descriptors[at].name);
        let fingerprint = fingerprints.of_set(members.iter().map(|&at| &descriptors[at]));
        (SetUsage { fingerprint, bits: members.iter().map(|&at| bits[at]).collect() }, members)
    };
    reflection.sets().into_values().map(describe).collect()
}

const FIRST_FLAG: usize = 16;

fn flags(usage: &mut Usage) -> [&mut bool; 6] {
    let Usage { stages: _, read, written, atomic, sampled, compared, non_uniform } = usage;
    [read, written, atomic, sampled, compared, non_uniform]
}

/// A use as one word: a bit for each stage, then one for each flag from bit 16 on. The runtime's tables hold these.
pub fn usage_bits(usage: &Usage) -> u32 {
    let stages = usage.stages.iter().fold(0, |bits, &stage| bits | 1 << stage as u32);
    let mut usage = usage.clone();
    flags(&mut usage).iter().zip(FIRST_FLAG..).fold(stages, |bits, (flag, at)| bits | u32::from(**flag) << at)
}

fn usage_of_bits(bits: u32) -> Usage {
    let stages = Stage::ALL.into_iter().filter(|&stage| bits >> stage as u32 & 1 == 1).collect();
    let mut usage = Usage { stages, ..Usage::default() };
    for (flag, at) in flags(&mut usage).into_iter().zip(FIRST_FLAG..) {
        *flag = bits >> at & 1 == 1;
    }
    usage
}
