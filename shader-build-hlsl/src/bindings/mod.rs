//! Numbers the descriptors: Direct3D registers as Slang allocates them, and Vulkan sets and bindings.

mod dxc;
mod overlaps;
mod ranges;
mod registers;
mod shifted;

pub use overlaps::overlaps;
pub use registers::{Register, Registers, class_of, letter};

use crate::diagnostics::Diagnostics;
use crate::hir::{AttributeKind, Heap, Program, RegisterClass, Storage};
use crate::options::{BindingOptions, BindingPoint, Mapping};
use crate::resources::{Descriptor, DescriptorId, DescriptorKind, Origin, Resources};
use crate::source::Interner;

/// Where the host binds each descriptor.
pub struct Bindings {
    /// By [`DescriptorId`]. Push constants and shader records have none.
    pub points: Vec<Option<BindingPoint>>,
    /// By [`DescriptorId`], what the source says.
    pub stated: Vec<Stated>,
}

/// What numbering reads.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub program: &'a Program,
    pub names: &'a Interner,
    pub resources: &'a Resources,
    pub options: &'a BindingOptions,
}

/// What the source says about a descriptor's place. A part of a struct has the struct's.
#[derive(Clone, Copy, Default)]
pub struct Stated {
    /// The number in `register(...)`, and its letter.
    pub slot: Option<(RegisterClass, u32)>,
    pub space: Option<u32>,
    /// `vk::binding`, or for a counter `vk::counter_binding`.
    pub binding: Option<u32>,
    /// The set in `vk::binding`.
    pub set: Option<u32>,
    /// Whether it is declared in a `cbuffer` or `tbuffer`, and so speaks for itself.
    pub in_block: bool,
    pub combined: bool,
}

impl Bindings {
    pub fn assign(context: Context<'_>, diagnostics: &mut Diagnostics) -> Bindings {
        let stated: Vec<Stated> = context.resources.descriptors.iter().map(|it| context.stated(it)).collect();
        let points = match context.options.mapping {
            Mapping::Shifted if context.options.registers.is_empty() => shifted::assign(context, &stated),
            _ => dxc::assign(context, &stated, diagnostics),
        };
        Bindings { points, stated }
    }

    /// Whether the source leaves the descriptor's binding to the compiler.
    pub fn is_automatic(&self, resources: &Resources, id: DescriptorId) -> bool {
        let stated = self.stated[id.0 as usize];
        stated.binding.is_none() && (stated.slot.is_none() || matches!(resources[id].kind, DescriptorKind::Counter(_)))
    }
}

impl Context<'_> {
    fn stated(self, descriptor: &Descriptor) -> Stated {
        let Origin::Global(global, path) = &descriptor.origin else { return Stated::default() };
        let global = &self.program[*global];
        let in_block = !path.is_empty() && global.storage != Storage::External;
        let member = in_block.then(|| descriptor.declarations(self.program).nth(1)).flatten();
        let declaration = member.unwrap_or(&global.declaration);
        let is_counter = matches!(descriptor.kind, DescriptorKind::Counter(_));
        let mut stated = Stated { in_block, ..Stated::default() };
        for attribute in &declaration.attributes {
            match attribute.kind {
                // A struct can have a register of each letter.
                AttributeKind::Register { slot, space } => {
                    let is_own = slot.is_some_and(|(class, _)| class == class_of(descriptor.kind));
                    if is_own || stated.slot.is_none() {
                        (stated.slot, stated.space) = (slot, space.or(stated.space));
                    }
                }
                AttributeKind::Binding { binding, set } => {
                    stated.set = Some(set.unwrap_or(self.options.default_space));
                    stated.binding = if is_counter { stated.binding } else { Some(binding) };
                }
                AttributeKind::CounterBinding(binding) if is_counter => stated.binding = Some(binding),
                AttributeKind::CombinedImageSampler => stated.combined = true,
                _ => {}
            }
        }
        stated
    }

    fn set_of_space(self, space: u32) -> u32 {
        self.options.space_sets.iter().rfind(|&&(known, _)| known == space).map_or(space, |&(_, set)| set)
    }

    /// The shift that the options give registers of `class` in `space`. One for that space beats one for all.
    fn shift(self, class: RegisterClass, space: u32) -> Option<u32> {
        let find = |space| self.options.shifts.iter().rfind(|it| it.letter == letter(class) && it.space == space);
        find(Some(space)).or_else(|| find(None)).map(|shift| shift.amount)
    }

    /// Which heap `descriptor` is a view of, as an index into [`heap_points`](Self::heap_points).
    fn heap_of(descriptor: &Descriptor) -> Option<usize> {
        match descriptor.origin {
            Origin::Global(..) => None,
            Origin::Heap(_) if matches!(descriptor.kind, DescriptorKind::Counter(_)) => Some(2),
            Origin::Heap(Heap::Resource) => Some(0),
            Origin::Heap(Heap::Sampler) => Some(1),
        }
    }

    fn heap_points(self) -> [Option<BindingPoint>; 3] {
        [self.options.resource_heap, self.options.sampler_heap, self.options.counter_heap]
    }

    fn is_loose_globals(self, descriptor: &Descriptor) -> bool {
        matches!(&descriptor.origin, Origin::Global(global, path)
            if path.is_empty() && self.program[*global].storage == Storage::LooseGlobals)
    }

    /// Whether `descriptor` needs a binding: a block of nothing but resources does not.
    pub fn is_bound(self, descriptor: &Descriptor) -> bool {
        match descriptor.kind {
            DescriptorKind::PushConstants(_) | DescriptorKind::ShaderRecord(_) => false,
            DescriptorKind::Object(object) if descriptor.members.is_some() => {
                self.program.types.traits(object.element).data
            }
            _ => true,
        }
    }
}
