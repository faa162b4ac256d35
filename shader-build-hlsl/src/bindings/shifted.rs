//! Our mapping: a binding is the register plus a shift for its letter, so that `t0` and `s0` stay apart.

use super::ranges::Ranges;
use super::{Context, Registers, Stated};
use crate::hash::HashMap;
use crate::hir::RegisterClass;
use crate::options::BindingPoint;
use crate::resources::{DescriptorKind, Origin};

/// How many bindings lie between the first of one letter and the first of the next.
const BAND: u32 = 128;
/// A counter's binding is this plus its buffer's register.
const COUNTER_SHIFT: u32 = 4 * BAND;

pub fn assign(context: Context<'_>, stated: &[Stated]) -> Vec<Option<BindingPoint>> {
    let descriptors = &context.resources.descriptors;
    let mut registers = Registers::allocate(context, stated);
    let mut points: Vec<Option<BindingPoint>> = vec![None; descriptors.len()];
    let mut taken = HashMap::<u32, Ranges>::default();
    // Those that the source does not place: the binding that each would like, and the lowest that it accepts.
    let mut wishes = Vec::new();

    for (at, descriptor) in descriptors.iter().enumerate() {
        let owner = if let DescriptorKind::Counter(buffer) = descriptor.kind { buffer.0 as usize } else { at };
        let Some(register) = registers.of[owner].filter(|_| context.is_bound(descriptor)) else { continue };
        let own = stated[at];
        let set = own.set.unwrap_or(context.set_of_space(register.space));
        let class = if own.combined { RegisterClass::T } else { register.class };
        let shift = if owner == at { shift(context, class, register.space) } else { COUNTER_SHIFT };
        let binding = register.index.saturating_add(shift);
        points[at] = match own.binding {
            Some(binding) => {
                // The parts of a struct follow its first.
                let global = |at: usize| match descriptors[at].origin {
                    Origin::Global(global, _) if !stated[at].in_block => Some(global),
                    _ => None,
                };
                let previous = (0..at).rev().find(|&at| registers.of[at].is_some());
                let previous =
                    previous.filter(|&previous| owner == at && global(at).is_some() && global(previous) == global(at));
                let binding =
                    previous.and_then(|at| points[at]).map_or(binding, |point| point.binding.saturating_add(1));
                Some(BindingPoint { set, binding })
            }
            None if context.is_loose_globals(descriptor) && context.options.globals.is_some() => {
                context.options.globals
            }
            None if register.stated && owner == at => Some(BindingPoint { set, binding }),
            None => {
                wishes.push((at, set, (register.index < BAND).then_some(binding), shift));
                continue;
            }
        };
        points[at].iter().for_each(|point| taken.entry(point.set).or_default().take(point.binding, 1));
    }
    for point in context.heap_points().into_iter().flatten() {
        taken.entry(point.set).or_default().take(point.binding, 1);
    }
    wishes.retain(|&(at, set, wish, _)| {
        let taken = taken.entry(set).or_default();
        let granted = wish.filter(|&binding| taken.is_free(binding)).inspect(|&binding| taken.take(binding, 1));
        points[at] = granted.map(|binding| BindingPoint { set, binding });
        granted.is_none()
    });
    for (at, set, _, lowest) in wishes {
        points[at] = taken.entry(set).or_default().take_free(lowest, 1).map(|binding| BindingPoint { set, binding });
    }

    // The heaps are unbounded arrays, so they get a set of their own.
    let mut heap_set = None;
    for (descriptor, point) in descriptors.iter().zip(&mut points) {
        if let Some(heap) = Context::heap_of(descriptor) {
            *point = context.heap_points()[heap].or_else(|| {
                let set = *heap_set.get_or_insert_with(|| {
                    let sets = std::iter::repeat_with(|| context.set_of_space(registers.free_spaces(1)));
                    sets.take(taken.len() + 1).find(|set| !taken.contains_key(set)).unwrap_or(u32::MAX)
                });
                Some(BindingPoint { set, binding: [0, BAND, COUNTER_SHIFT][heap] })
            });
        }
    }
    points
}

fn shift(context: Context<'_>, class: RegisterClass, space: u32) -> u32 {
    context.shift(class, space).unwrap_or(match class {
        RegisterClass::T => 0,
        RegisterClass::S => BAND,
        RegisterClass::B => 2 * BAND,
        RegisterClass::U => 3 * BAND,
    })
}
