//! The globals that the host supplies, flattened into descriptors.
//!
//! The order of work is [`Resources::collect`], then `lower::lower` for the entry points of each module, which may add
//! counters and heap views, then numbering, then `emit::emit` with a set and binding for each descriptor.

mod collect;

use shader_build_reflect::Usage;
use shader_build_reflect::layout::Packing;

use crate::hir::{Declaration, GlobalId, Heap, Modifiers, Program};
use crate::options::BufferLayout;
use crate::source::{Interner, Span};
use crate::types::{Object, ObjectKind, Type, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DescriptorId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

/// One variable of the module that the host binds: a resource, a flat array of them, or push constants.
#[derive(Clone, Debug)]
pub struct Descriptor {
    pub kind: DescriptorKind,
    pub count: Count,
    pub origin: Origin,
    pub span: Span,
    /// Those of the innermost declaration.
    pub modifiers: Modifiers,
    /// The objects among the members of a block or a `ConstantBuffer<T>`, which have descriptors of their own.
    pub members: Option<NodeId>,
    pub counter: Option<DescriptorId>,
    /// Uses that the wgpu flavour declares besides its own, because other shaders share the binding.
    pub shared_usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DescriptorKind {
    /// A `cbuffer`, a `tbuffer` and the loose globals appear as a `ConstantBuffer` or `TextureBuffer` of their struct.
    Object(Object),
    /// The counter of this structured buffer.
    Counter(DescriptorId),
    /// This has no binding. The type is the struct, also where it is declared as `ConstantBuffer<T>`.
    PushConstants(TypeId),
    /// Likewise.
    ShaderRecord(TypeId),
}

/// Nested arrays are multiplied out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    One,
    Fixed(u32),
    Unbounded,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A part of a global. An array that the descriptor spans adds no step.
    Global(GlobalId, Vec<Step>),
    /// One type's view of a descriptor heap.
    Heap(Heap),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Field(u32),
    /// One element of an array that is split.
    Element(u32),
}

/// The objects inside a value of some type. An array that descriptors span has the node of its element.
#[derive(Clone, Debug)]
pub enum Node {
    Descriptor(DescriptorId),
    /// One entry for each field of a struct; `None` where it holds no resource.
    Fields(Vec<Option<NodeId>>),
    /// An array whose elements have separate descriptors.
    Elements(Vec<NodeId>),
}

#[derive(Clone, Debug, Default)]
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
}

impl Descriptor {
    /// The declarations that lead to it, from the global to the innermost field; none for a heap view.
    pub fn declarations<'a>(&self, program: &'a Program) -> Vec<&'a Declaration> {
        let Origin::Global(global, path) = &self.origin else { return Vec::new() };
        let mut chain = vec![&program[*global].declaration];
        for step in path {
            if let Step::Field(index) = *step {
                let holder = program.types.innermost(chain[chain.len() - 1].ty);
                let holder = program.types.object(holder).map_or(holder, |buffer| buffer.element);
                chain.push(&program.types.fields(holder)[index as usize].declaration);
            }
        }
        chain
    }

    /// The name as the source would spell it: `shadow`, `material.albedo`, `layers[1].mask`. A counter adds
    /// `.counter`; a member of a `cbuffer` stands alone.
    pub fn name(&self, program: &Program, names: &Interner) -> String {
        let mut name = match &self.origin {
            Origin::Heap(Heap::Resource) => "ResourceDescriptorHeap".to_owned(),
            Origin::Heap(Heap::Sampler) => "SamplerDescriptorHeap".to_owned(),
            Origin::Global(global, path) => {
                let mut declarations = self.declarations(program).into_iter().map(|it| names.text(it.name));
                let mut name = declarations.next().unwrap_or_default().to_owned();
                if !path.is_empty() && program[*global].storage != crate::hir::Storage::External {
                    name.clear();
                }
                for step in path {
                    match step {
                        Step::Field(_) if name.is_empty() => name += declarations.next().unwrap_or_default(),
                        Step::Field(_) => name = format!("{name}.{}", declarations.next().unwrap_or_default()),
                        Step::Element(index) => name = format!("{name}[{index}]"),
                    }
                }
                name
            }
        };
        if matches!(self.kind, DescriptorKind::Counter(_)) {
            name += ".counter";
        }
        name
    }

    /// The format that `vk::image_format` gives it.
    pub fn stated_format(&self, program: &Program) -> Option<spirv::ImageFormat> {
        self.declarations(program).iter().rev().find_map(|declaration| {
            declaration.find(|kind| match *kind {
                crate::hir::AttributeKind::ImageFormat(format) => Some(format),
                _ => None,
            })
        })
    }

    /// The format that the element type of a storage image implies. Three components take four, as no device
    /// stores three.
    pub fn implied_format(&self, program: &Program) -> spirv::ImageFormat {
        use crate::types::Scalar::*;
        use spirv::ImageFormat::*;
        let DescriptorKind::Object(object) = self.kind else { return Unknown };
        let Type::Numeric(scalar, shape) = program.types.get(object.element) else { return Unknown };
        let formats = match scalar {
            _ if self.modifiers.has(Modifiers::UNORM) => [R8, Rg8, Rgba8],
            _ if self.modifiers.has(Modifiers::SNORM) => [R8Snorm, Rg8Snorm, Rgba8Snorm],
            F16 | Min16Float | Min10Float => [R16f, Rg16f, Rgba16f],
            I16 | Min16Int | Min12Int => [R16i, Rg16i, Rgba16i],
            U16 | Min16Uint => [R16ui, Rg16ui, Rgba16ui],
            I64 => [R64i, Unknown, Unknown],
            U64 => [R64ui, Unknown, Unknown],
            F64 => [Unknown; 3],
            _ if scalar.is_float() => [R32f, Rg32f, Rgba32f],
            _ if scalar.is_signed() => [R32i, Rg32i, Rgba32i],
            _ => [R32ui, Rg32ui, Rgba32ui],
        };
        formats[shape.count().min(3) as usize - 1]
    }
}

impl DescriptorKind {
    /// The type between an object's angle brackets, or else `void`.
    pub fn element(self) -> TypeId {
        if let DescriptorKind::Object(object) = self { object.element } else { TypeId::VOID }
    }

    /// The rules by which a buffer of this kind is laid out.
    pub fn packing(self, layout: BufferLayout) -> Packing {
        let kind = match self {
            DescriptorKind::Object(object) => Some(object.kind),
            _ => None,
        };
        let constant = kind == Some(ObjectKind::ConstantBuffer);
        match layout {
            BufferLayout::Direct3D if constant || kind == Some(ObjectKind::TextureBuffer) => Packing::Direct3DConstant,
            BufferLayout::Direct3D => Packing::Scalar,
            BufferLayout::Scalar => Packing::VulkanScalar,
            BufferLayout::Vulkan if constant => Packing::RelaxedStd140,
            BufferLayout::Vulkan => Packing::RelaxedStd430,
            BufferLayout::OpenGl if constant => Packing::Std140,
            BufferLayout::OpenGl => Packing::Std430,
        }
    }
}

impl Resources {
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
