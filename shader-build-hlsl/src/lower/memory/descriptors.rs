//! The variables of descriptors, made when first used.

use shader_build_reflect::layout::Packing;
use spirv::{Decoration, StorageClass};

use super::common_alignment;
use super::spelling::{FULLY_ALIGNED, Form, SpellingId};
use crate::hir::Modifiers;
use crate::ir::{self, Need, StructType, Text, Ty, TypeDef, Value};
use crate::lower::Lowerer;
use crate::resources::{Count, Descriptor, DescriptorId, DescriptorKind};
use crate::types::{Access, Dimension, Image, ObjectKind, Scalar, TypeId};

/// The largest buffer element, or constant buffer, in bytes.
const SIZE_LIMIT: u32 = 1 << 30;

#[derive(Clone, Copy)]
pub struct Bound {
    pub variable: Value,
    /// The type of one resource.
    pub block: Block,
}

#[derive(Clone, Copy)]
pub struct Block {
    pub ty: Ty,
    /// The contents of a block, or the element of a structured buffer.
    pub spelling: Option<SpellingId>,
    pub stride: u32,
    pub holds: Holds,
}

/// How the contents lie in the outermost struct.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// They are that struct.
    Itself,
    /// They are its only member.
    Member,
    /// Its only member is an array of words or rows.
    Words,
    /// Each of its members is a word: naga allows no array, and no 16-bit type, in push constants.
    WordMembers,
}

/// Buffers with the same key share their types.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlockKey {
    contents: TypeId,
    packing: Packing,
    class: StorageClass,
    is_structured: bool,
    is_read_only: bool,
    row_major: bool,
}

impl Lowerer<'_> {
    /// The variable of a descriptor. `word` is the element of a raw buffer, and `Scalar::U32` for any other.
    pub(super) fn bound(&mut self, id: DescriptorId, word: Scalar) -> Bound {
        let at = id.0 as usize * 3 + word.size() as usize / 4;
        if let Some(&Some(bound)) = self.memory.variables.get(at) {
            return bound;
        }
        let descriptor = self.resources[id].clone();
        let (class, block) = self.resource_type(&descriptor, word);
        let ty = match descriptor.count {
            Count::One => block.ty,
            Count::Fixed(length) => self.builder.module.types.array(block.ty, length),
            Count::Unbounded => {
                self.builder.module.types.intern(TypeDef::Array { element: block.ty, length: None, stride: 0 })
            }
        };
        let variable = self.builder.variable(&descriptor.name(self.program, self.names), class, ty);
        self.builder.variable_mut(variable).descriptor = Some(id);
        self.decorate_resource(variable, &descriptor);
        self.memory.variables.resize(self.resources.descriptors.len() * 3, None);
        *self.memory.variables[at].insert(Bound { variable, block })
    }

    fn resource_type(&mut self, descriptor: &Descriptor, word: Scalar) -> (StorageClass, Block) {
        let packing = descriptor.kind.packing(self.options.layout);
        let row_major = descriptor.modifiers.has(Modifiers::ROW_MAJOR);
        let key = |contents, class, is_structured, is_read_only| BlockKey {
            contents,
            packing,
            class,
            is_structured,
            is_read_only,
            row_major,
        };
        let storage = StorageClass::StorageBuffer;
        let key = match descriptor.kind {
            DescriptorKind::PushConstants(contents) => key(contents, StorageClass::PushConstant, false, false),
            DescriptorKind::ShaderRecord(contents) => key(contents, StorageClass::ShaderRecordBufferKHR, false, false),
            DescriptorKind::Counter(_) => key(TypeId::INT, storage, false, false),
            DescriptorKind::Object(object) => match object.kind {
                ObjectKind::ConstantBuffer => key(object.element, StorageClass::Uniform, false, false),
                ObjectKind::TextureBuffer => key(object.element, storage, false, true),
                ObjectKind::Raw(access) => BlockKey {
                    packing: Packing::Scalar,
                    ..key(TypeId::scalar(word), storage, true, access == Access::Read)
                },
                ObjectKind::Structured(_) | ObjectKind::Append | ObjectKind::Consume => {
                    key(object.element, storage, true, object.kind.access() == Access::Read)
                }
                _ => {
                    let ty = self.handle_type(Some(descriptor), object);
                    return (
                        StorageClass::UniformConstant,
                        Block { ty, spelling: None, stride: 0, holds: Holds::Itself },
                    );
                }
            },
        };
        let block = self.memory.blocks.get(&key).copied().unwrap_or_else(|| self.block_type(key, descriptor));
        self.memory.blocks.insert(key, block);
        // naga merges types that have one name. NVIDIA's driver then takes a writable buffer for read-only as well.
        if key.is_read_only
            && self.for_wgpu()
            && let Some(TypeDef::Struct(index)) = self.builder.module.types.get(block.ty)
        {
            self.builder.module.types.structs[index as usize].name = self.builder.module.add_text("ReadOnly");
        }
        (key.class, block)
    }

    fn block_type(&mut self, key: BlockKey, descriptor: &Descriptor) -> Block {
        let layout = self.checked_layout(key.contents, key.packing, key.row_major);
        let (size, is_portable) =
            (self.memory.layouts[layout].extent.size, self.options.portable_layout || self.for_wgpu());
        if size > SIZE_LIMIT {
            self.error_at(descriptor.span, format!("this is larger than the limit of {SIZE_LIMIT} bytes"));
        }
        // naga looks for it on the variable.
        let read_only = key.is_read_only && !self.for_wgpu();
        if key.is_structured {
            if self.program.types.traits(key.contents).opaque {
                self.error_at(descriptor.span, "the element of a buffer cannot hold a resource");
            }
            let stride = self.memory.layouts.stride(layout, key.packing);
            let element = self.spell(layout, is_portable.then(|| common_alignment(FULLY_ALIGNED, stride)));
            let array = self.spell_array(element, None, stride);
            return Block {
                ty: self.block_around(array, key.class, read_only),
                spelling: Some(element),
                stride,
                holds: Holds::Member,
            };
        }
        let in_registers = key.class == StorageClass::Uniform || key.packing == Packing::Direct3DConstant;
        let spelling = self.spell(layout, (is_portable && !in_registers).then_some(FULLY_ALIGNED));
        let spelled = self.memory.spellings[spelling];
        let (ty, holds) = match (spelled.form, self.builder.module.types.get(spelled.ty)) {
            _ if is_portable && in_registers && !self.fits_constant_buffer(layout) => {
                (self.rows_type(key.class, size, read_only), Holds::Words)
            }
            _ if key.class == StorageClass::PushConstant && self.for_wgpu() && !self.is_immediate(spelled.ty) => {
                let word = |index| ir::Member {
                    name: Text::default(),
                    ty: Ty::UINT,
                    offset: Some(index * 4),
                    matrix_stride: 0,
                };
                let members = (0..size.div_ceil(4).min(1 << 14)).map(word).collect();
                (
                    self.add_struct(StructType { members, block: Some(key.class), ..StructType::default() }),
                    Holds::WordMembers,
                )
            }
            (Form::Struct(_), Some(TypeDef::Struct(index))) => {
                let members = self.builder.module.types.structs[index as usize].clone();
                (self.add_struct(StructType { block: Some(key.class), read_only, ..members }), Holds::Itself)
            }
            _ => (self.block_around(spelled, key.class, read_only), Holds::Member),
        };
        Block { ty, spelling: Some(spelling), stride: 0, holds }
    }

    fn is_immediate(&self, ty: Ty) -> bool {
        let types = &self.builder.module.types;
        match types.get(ty) {
            Some(TypeDef::Struct(index)) => {
                types.structs[index as usize].members.iter().all(|member| self.is_immediate(member.ty))
            }
            Some(_) => false,
            None => ty.scalar().size() > 2 && (ty.is_flat() || ty.scalar().is_float()),
        }
    }

    fn rows_type(&mut self, class: StorageClass, size: u32, read_only: bool) -> Ty {
        let words = if class == StorageClass::Uniform { 4 } else { 1 };
        let rows = TypeDef::Array {
            element: Ty::vector(Scalar::U32, words),
            length: Some(size.div_ceil(words * 4).max(1)),
            stride: words * 4,
        };
        let rows = ir::Member {
            name: Text::default(),
            ty: self.builder.module.types.intern(rows),
            offset: Some(0),
            matrix_stride: 0,
        };
        self.add_struct(StructType { name: Text::default(), members: vec![rows], block: Some(class), read_only })
    }

    fn decorate_resource(&mut self, variable: Value, descriptor: &Descriptor) {
        let kind = if let DescriptorKind::Object(object) = descriptor.kind { Some(object.kind) } else { None };
        let is_writable = kind.is_none_or(|kind| kind.access() != Access::Read);
        let is_image = matches!(kind, Some(ObjectKind::Image(_)));
        let (for_wgpu, usage) = (self.for_wgpu(), &descriptor.shared_usage);
        let attachment = descriptor.attachment_index(self.program);
        if matches!(kind, Some(ObjectKind::Image(Image { dimension: Dimension::Subpass, .. }))) && attachment.is_none()
        {
            self.warn(
                descriptor.span,
                "missing-attachment-index",
                "Vulkan needs `[[vk::input_attachment_index(N)]]` on a subpass input",
            );
        }
        let is_coherent = descriptor.modifiers.has(Modifiers::GLOBALLY_COHERENT)
            || kind.is_some_and(|kind| kind.access() == Access::RasterizerOrdered);
        let declared = self.builder.variable_mut(variable);
        let is_read_only = if is_image {
            is_writable && usage.read && !usage.written
        } else {
            !is_writable && declared.class == StorageClass::StorageBuffer
        };
        for (decoration, applies) in [
            (Decoration::Coherent, is_coherent && is_writable && !self.options.vulkan_memory_model),
            (Decoration::NonWritable, for_wgpu && is_read_only),
            (Decoration::NonReadable, for_wgpu && is_image && is_writable && !usage.read),
        ] {
            if applies {
                declared.decorate(decoration, &[]);
            }
        }
        attachment.inspect(|&index| declared.decorate(Decoration::InputAttachmentIndex, &[index]));
        if let (Some(kind), true) = (kind, self.options.reflect_decorations && !for_wgpu) {
            self.add_reflection(
                variable,
                Decoration::UserTypeGOOGLE,
                &kind.name().to_lowercase(),
                "SPV_GOOGLE_user_type",
            );
        }
        if let Some(declaration) = descriptor.declarations(self.program).last() {
            self.decorate_inline(variable, declaration);
        }
    }

    /// Adds one of the decorations that `-fspv-reflect` asks for.
    pub(in crate::lower) fn add_reflection(
        &mut self,
        variable: Value,
        kind: Decoration,
        text: &str,
        extension: &'static str,
    ) {
        let text = self.builder.module.add_text(text);
        self.builder.variable_mut(variable).decorations.push(ir::Decoration::Strings(kind as u32, vec![text]));
        for extension in [extension, "SPV_GOOGLE_hlsl_functionality1"] {
            self.builder.module.needs.push((Need::KnownExtension(extension), self.builder.span));
        }
    }

    /// Checks the resources that no code uses and, if the options ask for it, keeps them.
    pub(in crate::lower) fn declare_unused_resources(&mut self) {
        let keeps = self.options.preserve_bindings && !self.for_wgpu();
        if keeps {
            self.keep_specialization_constants();
        }
        for id in (0..self.resources.descriptors.len() as u32).map(DescriptorId) {
            let descriptor = &self.resources[id];
            let element = descriptor.kind.element();
            // A block of nothing but resources has no binding.
            if descriptor.members.is_some() && !self.program.types.traits(element).data {
                continue;
            }
            let has_offsets =
                self.program.types.fields(element).iter().any(|field| !field.declaration.attributes.is_empty());
            let may_be_wrong = has_offsets || descriptor.stated_format(self.program).is_some();
            if keeps || may_be_wrong {
                self.builder.span = descriptor.span;
                let variable = self.bound(id, Scalar::U32).variable;
                self.builder.variable_mut(variable).kept = keeps;
            }
        }
    }
}
