//! One descriptor, and what its declarations say of it.

use shader_build_reflect::Usage;
use shader_build_reflect::layout::Packing;
use spirv::ImageFormat;

use super::{DescriptorId, NodeId};
use crate::hir::{AttributeKind, Declaration, GlobalId, Heap, Modifiers, Program, Storage};
use crate::options::BufferLayout;
use crate::source::{Interner, Span};
use crate::types::{Object, ObjectKind, Type, TypeId};

/// One variable of the module that the host binds: a resource, a flat array of them, or push constants.
#[derive(Clone)]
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

#[derive(Clone, Copy, PartialEq, Eq)]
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
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    One,
    Fixed(u32),
    Unbounded,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Origin {
    /// A part of a global. An array that the descriptor spans adds no step.
    Global(GlobalId, Vec<Step>),
    /// One type's view of a descriptor heap.
    Heap(Heap),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Field(u32),
    /// One element of an array that is split.
    Element(u32),
}

impl Descriptor {
    /// The declarations that lead to it, from the global to the innermost field; none for a heap view.
    pub fn declarations<'a>(&self, program: &'a Program) -> impl Iterator<Item = &'a Declaration> {
        let (first, mut path) = match &self.origin {
            Origin::Global(global, path) => (Some(&program[*global].declaration), path.iter()),
            Origin::Heap(_) => (None, [].iter()),
        };
        std::iter::successors(first, move |outer| {
            let index = path.find_map(|step| if let Step::Field(index) = *step { Some(index) } else { None })?;
            let holder = program.types.innermost(outer.ty);
            let holder = program.types.object(holder).map_or(holder, |buffer| buffer.element);
            Some(&program.types.fields(holder)[index as usize].declaration)
        })
    }

    /// What `pick` makes of an attribute of the innermost declaration that has one which it accepts.
    fn find(&self, program: &Program, pick: fn(&AttributeKind) -> Option<u32>) -> Option<u32> {
        self.declarations(program).filter_map(|declaration| declaration.find(pick)).last()
    }

    /// The number that `vk::input_attachment_index` gives it.
    pub fn attachment_index(&self, program: &Program) -> Option<u32> {
        self.find(
            program,
            |kind| if let AttributeKind::InputAttachmentIndex(index) = *kind { Some(index) } else { None },
        )
    }

    /// The name as the source would spell it: `shadow`, `material.albedo`, `layers[1].mask`. A counter adds
    /// `.counter`; a member of a `cbuffer` stands alone.
    pub fn name(&self, program: &Program, names: &Interner) -> String {
        let mut name = match &self.origin {
            Origin::Heap(Heap::Resource) => "ResourceDescriptorHeap".to_owned(),
            Origin::Heap(Heap::Sampler) => "SamplerDescriptorHeap".to_owned(),
            Origin::Global(global, path) => {
                let mut declarations = self.declarations(program).map(|it| names.text(it.name));
                let mut name = declarations.next().unwrap_or_default().to_owned();
                if !path.is_empty() && program[*global].storage != Storage::External {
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
    pub fn stated_format(&self, program: &Program) -> Option<ImageFormat> {
        let pick = |kind: &_| if let AttributeKind::ImageFormat(format) = *kind { Some(format as u32) } else { None };
        ImageFormat::from_u32(self.find(program, pick)?)
    }

    /// The format that the element type of a storage image implies. Three components take four, as no device
    /// stores three.
    pub fn implied_format(&self, program: &Program) -> ImageFormat {
        use crate::types::Scalar::*;
        use ImageFormat::*;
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
