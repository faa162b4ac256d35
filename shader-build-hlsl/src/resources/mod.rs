//! The globals that the host supplies, flattened into descriptors.
//!
//! The order of work is [`Resources::collect`], then `lower::lower` for the entry points of each module, which may add
//! counters and heap views, then numbering, then `emit::emit` with a set and binding for each descriptor.

mod collect;
mod descriptor;

pub use descriptor::{Count, Descriptor, DescriptorKind, Origin, Step};

use shader_build_reflect::Usage;

use crate::hir::{Heap, Modifiers};
use crate::source::Span;
use crate::types::{Object, ObjectKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DescriptorId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

/// The objects inside a value of some type. An array that descriptors span has the node of its element.
#[derive(Clone)]
pub enum Node {
    Descriptor(DescriptorId),
    /// One entry for each field of a struct; `None` where it holds no resource.
    Fields(Vec<Option<NodeId>>),
    /// An array whose elements have separate descriptors.
    Elements(Vec<NodeId>),
}

#[derive(Clone, Default)]
pub struct Resources {
    /// In the order in which DXC creates its variables: as declared, with the counter of an append or consume buffer
    /// or of one with `vk::counter_binding` right after it; then other counters and heap views as they are first used.
    pub descriptors: Vec<Descriptor>,
    pub nodes: Vec<Node>,
    /// For each global, its node if the host supplies it.
    pub roots: Vec<Option<NodeId>>,
}

impl std::ops::Index<DescriptorId> for Resources {
    type Output = Descriptor;

    fn index(&self, id: DescriptorId) -> &Descriptor {
        &self.descriptors[id.0 as usize]
    }
}

impl Resources {
    fn add(&mut self, descriptor: Descriptor) -> DescriptorId {
        self.descriptors.push(descriptor);
        DescriptorId(self.descriptors.len() as u32 - 1)
    }

    fn add_node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// The counter of a structured buffer, which is made when first asked for.
    pub fn counter(&mut self, buffer: DescriptorId) -> DescriptorId {
        if let Some(counter) = self[buffer].counter {
            return counter;
        }
        let counter = self.add(Descriptor { kind: DescriptorKind::Counter(buffer), ..self[buffer].clone() });
        self.descriptors[buffer.0 as usize].counter = Some(counter);
        counter
    }

    /// The view of a heap as an array of `object`, which is made when first asked for.
    pub fn heap_view(&mut self, heap: Heap, object: Object, modifiers: Modifiers, span: Span) -> NodeId {
        let (kind, origin) = (DescriptorKind::Object(object), Origin::Heap(heap));
        let is_view = |node: &Node| {
            matches!(*node, Node::Descriptor(id)
                if self[id].origin == origin && self[id].kind == kind && self[id].modifiers == modifiers)
        };
        if let Some(index) = self.nodes.iter().rposition(is_view) {
            return NodeId(index as u32);
        }
        let count = Count::Unbounded;
        let id = self.add(Descriptor {
            kind,
            count,
            origin,
            span,
            modifiers,
            members: None,
            counter: None,
            shared_usage: Usage::default(),
        });
        self.add_node(Node::Descriptor(id))
    }

    /// Adds to `shared_usage` what a module does to images, and tells whether that changes how one is declared.
    pub fn adopt_usage(&mut self, module: &crate::ir::Module, guesses_formats: bool) -> bool {
        let mut changed = false;
        for (id, usage) in module.entry_points.iter().flat_map(|entry| &entry.uses) {
            let descriptor = &mut self.descriptors[id.0 as usize];
            if matches!(descriptor.kind, DescriptorKind::Object(Object { kind: ObjectKind::Image(_), .. })) {
                let known = &mut descriptor.shared_usage;
                let is_new =
                    usage.compared && !known.compared || usage.read && !known.read || usage.written && !known.written;
                changed |= if module.for_wgpu { is_new } else { usage.atomic && !known.atomic && !guesses_formats };
                known.merge(usage);
            }
        }
        changed
    }
}
