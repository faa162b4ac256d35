//! From a held resource to its handle, or to pointers into its contents.

use shader_build_reflect::layout::Packing;
use spirv::ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
use spirv::{Op, StorageClass};

use super::Pointer;
use super::descriptors::Holds;
use super::words::Offset;
use crate::hir::Modifiers;
use crate::ir::{ImageType, Ty, TypeDef, Value};
use crate::lower::values::Pick;
use crate::lower::{Held, Lowerer};
use crate::resources::{Count, DescriptorId, DescriptorKind, Node, NodeId};
use crate::source::Span;
use crate::types::fold::BinaryOp;
use crate::types::{Access, Object, ObjectKind, Scalar, Type, TypeId};

/// A loaded image, sampler or acceleration structure.
#[derive(Clone, Copy)]
pub struct Handle {
    pub value: Value,
    pub image: Option<ImageType>,
    /// Whether the value is an image together with its sampler.
    pub is_combined: bool,
    pub is_coherent: bool,
}

impl Lowerer<'_> {
    /// A field or an element of a struct or array of resources, or an element of a structured buffer.
    pub(in crate::lower) fn resource_part(&mut self, node: NodeId, index: Value, ty: TypeId, pick: Pick) -> Held {
        match (&self.resources.nodes[node.0 as usize], self.program.types.get(ty), pick) {
            (_, Type::Object(_), _) => self.buffer_element(Held::Resource(node, index), pick),
            (Node::Fields(fields), Type::Struct(_), Pick::Fixed(field)) => {
                fields[field as usize].map_or(Held::Unset, |field| Held::Resource(field, index))
            }
            (Node::Elements(elements), _, Pick::Fixed(at)) => {
                elements.get(at as usize).map_or(Held::Unset, |&it| Held::Resource(it, index))
            }
            (Node::Elements(_), _, Pick::Computed(_)) => {
                let elements =
                    self.group_with(ty, &mut |this, at, _| this.resource_part(node, index, ty, Pick::Fixed(at)));
                self.part(elements, ty, pick)
            }
            (_, Type::Array(_, length), _) => {
                // Indices meet in phis, so all have one type.
                let at = self.index_value(pick);
                let at = self.builder.bitcast(at, Scalar::U32);
                if index == Value::NONE {
                    return Held::Resource(node, at);
                }
                let start = self.row_start(index, length.unwrap_or(1));
                Held::Resource(node, self.builder.binary(BinaryOp::Add, start, at))
            }
            _ => Held::Unset,
        }
    }

    /// Vulkan's arrays of resources have one dimension, in which a row of `length` elements starts here.
    pub(in crate::lower) fn row_start(&mut self, row: Value, length: u32) -> Value {
        self.builder.binary_with(BinaryOp::Multiply, self.builder.module.resolve(row), length as u64)
    }

    /// Whether this is an array whose elements have descriptors of their own.
    pub(in crate::lower) fn is_split_array(&self, held: Held) -> bool {
        matches!(held, Held::Resource(node, _) if matches!(self.resources.nodes[node.0 as usize], Node::Elements(_)))
    }

    /// Where the resource that is held was declared.
    pub(in crate::lower) fn declaration_of(&self, held: Held) -> Option<Span> {
        let Held::Resource(node, _) = held else { return None };
        let Node::Descriptor(id) = self.resources.nodes[node.0 as usize] else { return None };
        Some(self.resources[id].span)
    }

    pub(in crate::lower) fn report_unknown_resource(&mut self, held: Held) {
        if !self.builder.is_reachable() {
            return;
        }
        if matches!(held, Held::Choice(..)) {
            self.error(
                "these resources have separate bindings, so a computed index can pick one only for a method call",
            );
            return;
        }
        let Held::Conflict(conflict) = held else {
            let text = "nothing is assigned to this resource, so it reads as zero and writes are lost";
            return self.warn(self.builder.span, "uninitialized", text);
        };
        let declarations = self.conflicts[conflict as usize];
        if let Some(diagnostic) =
            self.error("which resource this is depends on the path taken, and Vulkan cannot choose between bindings")
        {
            for (span, text) in
                declarations.into_iter().zip(["it may be this one", "or this one"]).filter(|it| !it.0.is_none())
            {
                diagnostic.note(span, text);
            }
            diagnostic.help("use each resource in its own branch, or put both in one array");
        }
    }

    /// The descriptor of one resource, and the index into it. Reports a resource that is not known.
    fn descriptor_of(&mut self, held: Held) -> Option<(DescriptorId, Value)> {
        if let Held::Resource(node, index) = held
            && let Node::Descriptor(id) = self.resources.nodes[node.0 as usize]
        {
            if matches!(self.resources[id].kind, DescriptorKind::Object(object) if object.kind.access() == Access::RasterizerOrdered)
            {
                self.interface.is_rasterizer_ordered = true;
            }
            return Some((id, self.builder.module.resolve(index)));
        }
        self.report_unknown_resource(held);
        None
    }

    /// A pointer to one resource of a descriptor.
    fn resource_pointer(&mut self, id: DescriptorId, index: Value, word: Scalar) -> Pointer {
        let (variable, descriptor) = (self.bound(id, word).variable, &self.resources[id]);
        let (count, modifiers) = (descriptor.count, descriptor.modifiers);
        let access = match descriptor.kind {
            DescriptorKind::Object(object) => object.kind.access(),
            DescriptorKind::Counter(_) => Access::ReadWrite,
            _ => Access::Read,
        };
        let mut pointer = self.pointer_to(variable, TypeId::VOID);
        pointer.is_constant = access == Access::Read || pointer.class == StorageClass::UniformConstant;
        pointer.is_coherent = modifiers.has(Modifiers::GLOBALLY_COHERENT) || access == Access::RasterizerOrdered;
        if count != Count::One {
            let mut pick = if index == Value::NONE { Pick::Fixed(0) } else { self.pick(index) };
            if let (Count::Fixed(length), Pick::Fixed(at)) = (count, pick) {
                pick = Pick::Fixed(at.min(length - 1));
            }
            self.step(&mut pointer, pick);
        }
        pointer
    }

    /// Loads an image, a sampler or an acceleration structure.
    pub fn handle(&mut self, held: Held) -> Option<Handle> {
        let (descriptor, index) = self.descriptor_of(held)?;
        let (pointer, ty) =
            (self.resource_pointer(descriptor, index, Scalar::U32), self.bound(descriptor, Scalar::U32).block.ty);
        let address = self.chain(pointer, ty);
        let types = &self.builder.module.types;
        let (image, is_combined) = (types.image(ty), matches!(types.get(ty), Some(TypeDef::SampledImage(_))));
        let value = self.builder.pure(Op::Load, ty, &[address]);
        Some(Handle { value, image, is_combined, is_coherent: pointer.is_coherent })
    }

    /// The address of an image's variable, for an atomic.
    pub fn image_address(&mut self, held: Held) -> Option<(Value, ImageType)> {
        let (descriptor, index) = self.descriptor_of(held)?;
        let (pointer, ty) =
            (self.resource_pointer(descriptor, index, Scalar::U32), self.bound(descriptor, Scalar::U32).block.ty);
        let (image, descriptor) = (self.builder.module.types.image(ty)?, &self.resources[descriptor]);
        let format = descriptor.stated_format(self.program).unwrap_or_else(|| descriptor.implied_format(self.program));
        if !image.storage {
            self.error("the destination of an atomic must be writable, and this texture is read-only");
        } else if !matches!(format, R32f | R32i | R32ui | R64i | R64ui) {
            self.error(format!(
                "Vulkan's atomics take texels of one 32-bit or 64-bit number, not the format {format:?}"
            ));
        }
        Some((self.chain(pointer, ty), image))
    }

    /// Whether a sampler is only the other half of a combined image.
    pub fn is_combined_sampler(&mut self, held: Held) -> bool {
        self.descriptor_of(held).is_some_and(|(id, _)| self.is_combined(&self.resources[id]))
    }

    /// What a global that is no object stands for: the members of a block, or a struct of resources.
    pub(in crate::lower) fn block_contents(&mut self, node: NodeId) -> Held {
        match self.resources.nodes[node.0 as usize] {
            Node::Descriptor(_) => self.buffer_contents(Held::Resource(node, Value::NONE)),
            _ => Held::Resource(node, Value::NONE),
        }
    }

    /// The contents of a constant buffer, a texture buffer or push constants.
    pub(in crate::lower) fn buffer_contents(&mut self, buffer: Held) -> Held {
        let Some((id, index)) = self.descriptor_of(buffer) else { return Held::Unset };
        let (block, mut pointer) = (self.bound(id, Scalar::U32).block, self.resource_pointer(id, index, Scalar::U32));
        let descriptor = &self.resources[id];
        pointer.objects = descriptor.members.map_or(Held::Unset, |members| Held::Resource(members, index));
        pointer.spelling = block.spelling;
        pointer.ty = match descriptor.kind {
            DescriptorKind::Object(Object { element: ty, .. })
            | DescriptorKind::PushConstants(ty)
            | DescriptorKind::ShaderRecord(ty) => ty,
            DescriptorKind::Counter(_) => TypeId::INT,
        };
        if matches!(block.holds, Holds::Member | Holds::Words) {
            self.step(&mut pointer, Pick::Fixed(0));
        }
        if matches!(block.holds, Holds::Words | Holds::WordMembers) {
            pointer.offset = Some(Offset { computed: Value::NONE, alignment: 0, fixed: 0, buffer: id, element: index });
        }
        self.held_at(pointer)
    }

    /// The counter of a structured buffer.
    pub fn counter(&mut self, buffer: Held) -> Option<Pointer> {
        let (id, index) = self.descriptor_of(buffer)?;
        let counter = self.resources.counter(id);
        let mut pointer = Pointer { ty: TypeId::INT, ..self.resource_pointer(counter, index, Scalar::U32) };
        self.step(&mut pointer, Pick::Fixed(0));
        Some(pointer)
    }

    /// The number of elements of a structured buffer or words of a raw one, and their size.
    pub fn buffer_length(&mut self, buffer: Held) -> Option<(Value, u32)> {
        let (id, index) = self.descriptor_of(buffer)?;
        let (block, pointer) = (self.bound(id, Scalar::U32).block, self.resource_pointer(id, index, Scalar::U32));
        let address = self.chain(pointer, block.ty);
        Some((self.builder.pure(Op::ArrayLength, Ty::UINT, &[address, Value::literal(0)]), block.stride))
    }

    /// One element of a structured buffer.
    pub fn buffer_element_at(&mut self, buffer: Held, index: Value) -> Held {
        let pick = self.pick(index);
        self.buffer_element(buffer, pick)
    }

    fn buffer_element(&mut self, buffer: Held, pick: Pick) -> Held {
        let Some((id, index)) = self.descriptor_of(buffer) else { return Held::Unset };
        let DescriptorKind::Object(Object {
            kind: ObjectKind::Structured(_) | ObjectKind::Append | ObjectKind::Consume,
            element,
            ..
        }) = self.resources[id].kind
        else {
            return Held::Unset;
        };
        let mut pointer = Pointer {
            ty: element,
            spelling: self.bound(id, Scalar::U32).block.spelling,
            ..self.resource_pointer(id, index, Scalar::U32)
        };
        self.step(&mut pointer, Pick::Fixed(0));
        self.step(&mut pointer, pick);
        if let Some((length, _)) = self.options.bounds_checks.then(|| self.buffer_length(buffer)).flatten() {
            let at = self.index_value(pick);
            let at = self.builder.bitcast(at, Scalar::U32);
            let inside = self.builder.binary(BinaryOp::Less, at, length);
            self.add_guard(&mut pointer, inside);
        }
        self.held_at(pointer)
    }

    /// A pointer to the array of a raw buffer, seen as words of some width.
    pub(super) fn words_of(&mut self, id: DescriptorId, index: Value, word: Scalar) -> Pointer {
        let mut pointer = self.resource_pointer(id, index, word);
        self.step(&mut pointer, Pick::Fixed(0));
        pointer
    }

    /// A pointer to a value of type `ty` at a byte offset in a raw buffer.
    pub fn raw_pointer(&mut self, buffer: Held, offset: Value, ty: TypeId) -> Option<Pointer> {
        let (id, element) = self.descriptor_of(buffer)?;
        let layout = self.checked_layout(ty, Packing::Scalar, self.options.legacy_raw_matrix_order);
        let extent = self.memory.layouts[layout].extent;
        let (computed, fixed) = match self.builder.as_constant(offset) {
            Some(fixed) => (Value::NONE, fixed as u32 / extent.alignment.min(4) * extent.alignment.min(4)),
            None => (offset, 0),
        };
        let mut pointer = self.words_of(id, element, Scalar::U32);
        (pointer.ty, pointer.spelling) = (ty, Some(self.spell(layout, None)));
        pointer.offset = Some(Offset { computed, alignment: extent.alignment.min(4), fixed, buffer: id, element });
        pointer.newest.0 = pointer.newest.0.max(computed.0);
        if let Some((words, _)) = self.options.bounds_checks.then(|| self.buffer_length(buffer)).flatten() {
            // Counted in words, the end of the access cannot wrap round.
            let builder = &mut self.builder;
            let (first, within) = (
                builder.binary_with(BinaryOp::ShiftRight, offset, 2),
                builder.binary_with(BinaryOp::And, offset, 3 & !(extent.alignment as u64 - 1)),
            );
            let reach = builder.binary_with(BinaryOp::Add, within, extent.size as u64 + 3);
            let count = builder.binary_with(BinaryOp::ShiftRight, reach, 2);
            let end = builder.binary(BinaryOp::Add, first, count);
            let inside = builder.binary(BinaryOp::LessOrEqual, end, words);
            self.add_guard(&mut pointer, inside);
        }
        Some(pointer)
    }
}
