//! Direct3D registers, allocated as Slang does.
//!
//! Stated registers come first, then the loose globals, then the rest in order of declaration. Each global takes one
//! run of registers of each letter. An unbounded array takes the rest of its space, or a space of its own.

use super::ranges::{END, Ranges};
use super::{Context, Stated};
use crate::hash::HashMap;
use crate::hir::{RegisterClass, Storage};
use crate::resources::{Count, Descriptor, DescriptorKind, Origin};
use crate::types::{Access, ObjectKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Register {
    pub class: RegisterClass,
    pub index: u32,
    pub space: u32,
    /// How many it takes; [`END`] for an unbounded array.
    pub count: u64,
    /// Whether the source gives the number.
    pub stated: bool,
}

pub struct Registers {
    /// By descriptor. Counters and heap views have none.
    pub of: Vec<Option<Register>>,
    spaces: Ranges,
}

pub fn class_of(kind: DescriptorKind) -> RegisterClass {
    match kind {
        DescriptorKind::Counter(_) => RegisterClass::U,
        DescriptorKind::PushConstants(_) | DescriptorKind::ShaderRecord(_) => RegisterClass::B,
        DescriptorKind::Object(object) => match object.kind {
            ObjectKind::Sampler | ObjectKind::ComparisonSampler => RegisterClass::S,
            ObjectKind::ConstantBuffer => RegisterClass::B,
            kind if kind.access() == Access::Read => RegisterClass::T,
            _ => RegisterClass::U,
        },
    }
}

pub fn letter(class: RegisterClass) -> char {
    match class {
        RegisterClass::B => 'b',
        RegisterClass::T => 't',
        RegisterClass::U => 'u',
        RegisterClass::S => 's',
    }
}

/// Descriptors of one global and one letter, which take consecutive registers.
struct Run {
    class: RegisterClass,
    members: Vec<usize>,
    count: u64,
    index: Option<u32>,
    space: Option<u32>,
    /// The fields of an unbounded array of structs take consecutive spaces: how many, in the first field's run.
    spaces: u32,
}

fn width(descriptor: &Descriptor) -> u64 {
    match descriptor.count {
        Count::One => 1,
        Count::Fixed(count) => count.max(1) as u64,
        Count::Unbounded => END,
    }
}

impl Registers {
    pub fn allocate(context: Context<'_>, stated: &[Stated]) -> Registers {
        let descriptors = &context.resources.descriptors;
        let default_space = context.options.default_space;
        let mut registers = Registers { of: vec![None; descriptors.len()], spaces: Ranges::default() };
        let mut taken = HashMap::<(u32, RegisterClass), Ranges>::default();
        let mut runs = runs(context, stated);

        registers.spaces.take(default_space, 1);
        for space in stated.iter().flat_map(|stated| [stated.space, stated.set]).flatten() {
            registers.spaces.take(space, 1);
        }
        for run in &runs {
            let space = run.space.unwrap_or(default_space);
            if let Some(index) = run.index {
                registers.spaces.take(space, 1);
                taken.entry((space, run.class)).or_default().take(index, run.count);
            }
        }
        let loose = runs.iter().position(|run| context.is_loose_globals(&descriptors[run.members[0]]));
        let has_constants =
            || context.program.globals.iter().any(|it| matches!(it.storage, Storage::Specialization(_)));
        match loose {
            Some(at) => runs[..=at].rotate_right(1),
            // Direct3D has no specialization constants, so there they are loose globals.
            None if has_constants() => _ = taken.entry((default_space, RegisterClass::B)).or_default().take_free(0, 1),
            None => {}
        }

        let mut next_field_space = 0;
        for run in runs {
            let mut space = run.space.unwrap_or(default_space);
            if run.count == END && run.space.is_none() && run.index.is_none() {
                space = if run.spaces == 0 { next_field_space } else { registers.free_spaces(run.spaces) };
                next_field_space = space.saturating_add(1);
            }
            let mut take = |space| taken.entry((space, run.class)).or_default().take_free(0, run.count);
            let mut index = run.index.or_else(|| take(space)).unwrap_or_else(|| {
                space = registers.free_spaces(1);
                take(space).unwrap_or(0)
            });
            for member in run.members {
                let (class, count) = (run.class, width(&descriptors[member]));
                registers.of[member] = Some(Register { class, index, space, count, stated: run.index.is_some() });
                index = index.saturating_add(count as u32);
            }
        }
        registers
    }

    /// The first of `count` spaces that nothing else is in.
    pub(super) fn free_spaces(&mut self, count: u32) -> u32 {
        self.spaces.take_free(0, count as u64).unwrap_or(u32::MAX)
    }
}

fn runs(context: Context<'_>, stated: &[Stated]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    // Of the global at hand: its id, its run of each letter, and its first unbounded run.
    let (mut current, mut shared, mut first_unbounded) = (None, [None::<usize>; 4], None::<usize>);
    for (at, descriptor) in context.resources.descriptors.iter().enumerate() {
        let Origin::Global(global, _) = descriptor.origin else { continue };
        if matches!(descriptor.kind, DescriptorKind::Counter(_)) {
            continue;
        }
        if current.replace(global) != Some(global) {
            (shared, first_unbounded) = ([None; 4], None);
        }
        let (class, count, stated) = (class_of(descriptor.kind), width(descriptor), stated[at]);
        // DXC lets the letter be wrong on a lone resource. In a struct, it is that of other fields.
        let is_part = matches!(&descriptor.origin, Origin::Global(_, path) if !path.is_empty() && !stated.in_block);
        let index = stated.slot.filter(|&(letter, _)| letter == class || !is_part).map(|(_, index)| index);
        let mut run = Run { class, members: vec![at], count, index, space: stated.space, spaces: 1 };
        if count == END {
            if let Some(first) = first_unbounded.filter(|_| !stated.in_block) {
                let is_stated = runs[first].space.is_some() || runs[first].index.is_some();
                let base = runs[first].space.unwrap_or(context.options.default_space);
                (run.space, run.spaces) = (is_stated.then_some(base.saturating_add(runs[first].spaces)), 0);
                runs[first].spaces += 1;
            }
            first_unbounded.get_or_insert(runs.len());
        } else if !(stated.in_block && (index.is_some() || stated.space.is_some())) {
            if let Some(known) = shared[class as usize] {
                runs[known].members.push(at);
                runs[known].count = (runs[known].count + count).min(END - 1);
                continue;
            }
            shared[class as usize] = Some(runs.len());
        }
        runs.push(run);
    }
    runs
}
