//! Global parameters in the shape of Slang's JSON.
//!
//! A variable lists what it takes of each kind of register, and of bytes. A global's numbers are absolute, and a
//! field's are relative to its struct.

use shader_build_reflect::layout::Packing;
use shader_build_reflect::slang::{self, Binding, Variable};

use super::Reflector;
use super::data::scalar;
use super::descriptors::format_name;
use crate::bindings::class_of;
use crate::hir::{Declaration, GlobalId, Modifiers, RegisterClass, Storage};
use crate::resources::{DescriptorId, DescriptorKind, Node, NodeId};
use crate::types::layout::{LayoutId, Parts};
use crate::types::{Access, Dimension, Object, ObjectKind, Shape, Type, TypeId};

/// A type of more parts than this is described without its fields. The JSON repeats a struct wherever it is used, so
/// nesting would make it grow exponentially.
const MAX_PARTS: u32 = 200_000;

/// What a type takes, in the order that Slang lists it.
type Takes = Vec<(Kind, u32)>;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Registers(RegisterClass),
    Spaces,
    Bytes,
}

/// The count of an unbounded array.
const UNBOUNDED: u32 = u32::MAX;

/// Where a type stands.
#[derive(Clone, Copy)]
struct Site {
    layout: LayoutId,
    packing: Packing,
    /// The product of the lengths of the arrays around it. Each field of an array of structs is an array of its own.
    repeats: u32,
    node: Option<NodeId>,
}

impl Reflector<'_> {
    pub(super) fn slang_parameters(&mut self) -> Vec<Variable> {
        let mut parameters = Vec::new();
        let mut constants_end = 0;
        for (index, global) in self.program.globals.iter().enumerate() {
            let node = self.resources.roots[index];
            match global.storage {
                Storage::LooseGlobals => {
                    let node = self.first_descriptor(node).and_then(|id| self.resources[id].members);
                    let site = self.site(global.declaration.ty, Modifiers::NONE, self.packings[0], node);
                    constants_end = self.layouts[site.layout].extent.size;
                    let fields = self.program.types.fields(global.declaration.ty);
                    for (at, mut variable) in self.fields(global.declaration.ty, site).0.into_iter().enumerate() {
                        self.make_absolute(&mut variable, self.field_node(node, at));
                        parameters.push((fields[at].declaration.span, variable));
                    }
                }
                Storage::External | Storage::Block { .. } if node.is_some() => {
                    parameters.push((global.declaration.span, self.slang_global(GlobalId(index as u32), node)));
                }
                _ => {}
            }
        }
        // To Direct3D, specialization constants are more loose globals.
        for global in self.program.globals.iter().filter(|it| matches!(it.storage, Storage::Specialization(_))) {
            let site = self.site(global.declaration.ty, Modifiers::NONE, self.packings[0], None);
            let extent = self.layouts[site.layout].extent;
            let offset = site.packing.place(constants_end, extent, false);
            constants_end = offset.saturating_add(extent.size);
            let variable = self.variable(&global.declaration, site, &mut vec![(Kind::Bytes, offset)]).0;
            parameters.push((global.declaration.span, variable));
        }
        parameters.sort_by_cached_key(|&(span, _)| self.map.reading_order(span));
        parameters.into_iter().map(|(_, variable)| variable).collect()
    }

    fn slang_global(&mut self, id: GlobalId, node: Option<NodeId>) -> Variable {
        let declaration = &self.program[id].declaration;
        let site = self.site(declaration.ty, declaration.modifiers, self.packings[0], node);
        let block = match (self.program[id].storage, self.first_descriptor(node).map(|id| self.resources[id].kind)) {
            (_, Some(kind @ (DescriptorKind::PushConstants(ty) | DescriptorKind::ShaderRecord(ty)))) => {
                Some((kind, ty))
            }
            (Storage::Block { .. }, Some(kind)) => Some((kind, declaration.ty)),
            _ => None,
        };
        let mut variable = match block {
            None => self.variable(declaration, site, &mut Takes::new()).0,
            Some((kind, contents)) => {
                let (mut ty, takes) = self.block(kind, contents, site);
                if let (Storage::Block { .. }, slang::Type::Block { element_type, .. }) =
                    (self.program[id].storage, &mut ty)
                    && let slang::Type::Struct { name, .. } = &mut **element_type
                {
                    name.clear();
                }
                self.described(declaration, site, ty, &takes, &Takes::new())
            }
        };
        self.make_absolute(&mut variable, node);
        variable
    }

    /// Puts in the registers that the first descriptors under `node` were given.
    fn make_absolute(&self, variable: &mut Variable, node: Option<NodeId>) {
        let mut ids = Vec::new();
        self.descriptors_under(node, &mut ids);
        let registers: Vec<_> = ids.iter().filter_map(|id| self.registers.of[id.0 as usize]).collect();
        for binding in &mut variable.bindings {
            let Binding::Slots { kind, space, index, .. } = binding else { continue };
            if *kind == kind_name(Kind::Spaces) {
                *index = registers.iter().find(|it| it.count > u32::MAX as u64).map_or(0, |first| first.space);
            } else if let Some(first) = registers.iter().find(|it| kind_name(Kind::Registers(it.class)) == *kind) {
                (*space, *index) = (first.space, first.index);
            }
        }
    }

    fn descriptors_under(&self, node: Option<NodeId>, ids: &mut Vec<DescriptorId>) {
        match node.map(|node| &self.resources.nodes[node.0 as usize]) {
            Some(&Node::Descriptor(id)) => {
                ids.push(id);
                self.descriptors_under(self.resources[id].members, ids);
            }
            Some(Node::Fields(fields)) => fields.iter().for_each(|&field| self.descriptors_under(field, ids)),
            Some(Node::Elements(all)) => self.descriptors_under(all.first().copied(), ids),
            None => {}
        }
    }

    /// `node` or, for a split array, the node of its first element.
    fn unsplit(&self, node: Option<NodeId>) -> Option<&Node> {
        match &self.resources.nodes[node?.0 as usize] {
            Node::Elements(all) => self.unsplit(all.first().copied()),
            node => Some(node),
        }
    }

    fn first_descriptor(&self, node: Option<NodeId>) -> Option<DescriptorId> {
        if let Node::Descriptor(id) = *self.unsplit(node)? { Some(id) } else { None }
    }

    fn field_node(&self, node: Option<NodeId>, at: usize) -> Option<NodeId> {
        if let Node::Fields(fields) = self.unsplit(node)? { fields[at] } else { None }
    }

    fn site(&mut self, ty: TypeId, modifiers: Modifiers, packing: Packing, node: Option<NodeId>) -> Site {
        let layout = self.layouts.of(&self.program.types, ty, packing, modifiers.has(Modifiers::ROW_MAJOR));
        Site { layout, packing, repeats: 1, node }
    }

    /// A variable that starts at `next`, which moves on, and what it takes.
    fn variable(&mut self, declaration: &Declaration, site: Site, next: &mut Takes) -> (Variable, Takes) {
        let (ty, mut takes) = self.slang_type(declaration.ty, site);
        let is_own_space = |&(kind, count): &(Kind, u32)| site.repeats == UNBOUNDED && kind != Kind::Bytes && count > 0;
        let mut variable = self.described(declaration, site, ty, &takes, next);
        if takes.iter().any(is_own_space) {
            let first = count_of(next, Kind::Spaces);
            for binding in &mut variable.bindings {
                if let Binding::Slots { space, index, .. } = binding {
                    (*space, *index) = (first, 0);
                }
            }
            let mut ids = Vec::new();
            self.descriptors_under(site.node, &mut ids);
            takes = vec![(Kind::Spaces, ids.len() as u32)];
        }
        for &(kind, count) in &takes {
            add(next, kind, if kind == Kind::Spaces { count } else { count.saturating_mul(site.repeats) });
        }
        (variable, takes)
    }

    fn described(&self, declaration: &Declaration, site: Site, ty: slang::Type, takes: &Takes, at: &Takes) -> Variable {
        let descriptor = self.first_descriptor(site.node);
        let format = descriptor.map(|id| &self.resources[id]).and_then(|it| {
            // Slang infers the format of an image that atomics can use.
            let is_word = matches!(it.kind, DescriptorKind::Object(Object { kind: ObjectKind::Image(image), element, .. })
                if image.access != Access::Read && matches!(element, TypeId::UINT | TypeId::INT));
            it.stated_format(self.program).or(is_word.then(|| it.implied_format(self.program)))
        });
        Variable {
            name: self.names.text(declaration.name).to_owned(),
            bindings: self.slang_bindings(takes, at, site.layout),
            ty: Some(ty),
            shared: declaration.modifiers.has(Modifiers::SHARED),
            format: format.and_then(format_name),
            vulkan: descriptor.and_then(|id| self.bindings.points[id.0 as usize]).map(|it| (it.set, it.binding)),
            ..Variable::default()
        }
    }

    fn slang_bindings(&self, takes: &Takes, at: &Takes, layout: LayoutId) -> Vec<Binding> {
        let layout = &self.layouts[layout];
        let element_stride = match (self.program.types.get(layout.ty), &layout.parts) {
            (Type::Numeric(scalar, Shape::Vector(_)), _) => scalar.size(),
            (_, Parts::Array(..)) => layout.extent.stride,
            _ => 0,
        };
        let binding = |&(kind, count): &(Kind, u32)| match kind {
            Kind::Bytes => Binding::Uniform { offset: count_of(at, kind), size: count, element_stride },
            _ => {
                let count = Some(count).filter(|&count| count != UNBOUNDED);
                Binding::Slots { kind: kind_name(kind), space: 0, index: count_of(at, kind), count }
            }
        };
        takes.iter().map(binding).collect()
    }

    fn fields(&mut self, ty: TypeId, site: Site) -> (Vec<Variable>, Takes) {
        let (mut variables, mut next, mut total) = (Vec::new(), Takes::new(), Takes::new());
        for (at, field) in self.program.types.fields(ty).iter().enumerate() {
            let (declaration, node) = (&field.declaration, self.field_node(site.node, at));
            let site =
                Site { repeats: site.repeats, ..self.site(declaration.ty, declaration.modifiers, site.packing, node) };
            let whole = self.layouts.of(&self.program.types, ty, site.packing, false);
            next.retain(|&(kind, _)| kind != Kind::Bytes);
            if let Parts::Struct(members) = &self.layouts[whole].parts {
                next.push((Kind::Bytes, members[at].offset));
            }
            let (mut variable, takes) = self.variable(declaration, site, &mut next);
            if field.is_base {
                variable.name = "$base".to_owned();
            }
            for (kind, count) in takes.into_iter().filter(|&(kind, _)| kind != Kind::Bytes) {
                add(&mut total, kind, count);
            }
            variables.push(variable);
        }
        (variables, total)
    }

    fn slang_type(&mut self, ty: TypeId, site: Site) -> (slang::Type, Takes) {
        let types = &self.program.types;
        let extent = self.layouts[site.layout].extent;
        let bytes = Some((Kind::Bytes, extent.size)).filter(|_| extent.size > 0);
        self.slang_parts += 1;
        match types.get(ty) {
            Type::Array(element, length) => {
                let layout = if let Parts::Array(it, _) = self.layouts[site.layout].parts { it } else { site.layout };
                let factor = length.unwrap_or(UNBOUNDED);
                let inner = Site { layout, repeats: site.repeats.saturating_mul(factor), ..site };
                let (element_type, takes) = self.slang_type(element, inner);
                let times = |(kind, count): (Kind, u32)| match kind {
                    Kind::Registers(_) => Some((kind, count.saturating_mul(factor))),
                    Kind::Spaces => Some((kind, count)),
                    Kind::Bytes => None,
                };
                let ty = slang::Type::Array {
                    element_type: Box::new(element_type),
                    element_count: length.unwrap_or(0),
                    uniform_stride: bytes.map(|_| extent.stride),
                };
                (ty, bytes.into_iter().chain(takes.into_iter().filter_map(times)).collect())
            }
            Type::Struct(id) => {
                let (fields, mut takes) =
                    if self.slang_parts < MAX_PARTS { self.fields(ty, site) } else { Default::default() };
                takes.extend(bytes);
                (
                    slang::Type::Struct { name: self.names.text(types.structs[id.0 as usize].name).to_owned(), fields },
                    takes,
                )
            }
            Type::Object(object) if object.kind.is_resource() => self.resource(object, site),
            _ => (self.slang_leaf(ty), bytes.into_iter().collect()),
        }
    }

    /// A type that has no parts with layouts of their own.
    pub(super) fn slang_leaf(&self, ty: TypeId) -> slang::Type {
        match self.program.types.arithmetic(ty) {
            Some((element, Shape::Scalar)) => slang::Type::Scalar(scalar(element)),
            Some((element, Shape::Vector(length))) => slang::Type::Vector(scalar(element), length as u32),
            Some((element, Shape::Matrix(rows, columns))) => {
                slang::Type::Matrix(scalar(element), rows as u32, columns as u32)
            }
            None if matches!(self.program.types.get(ty), Type::BufferPointer(..)) => {
                slang::Type::Other("pointer", None)
            }
            None => slang::Type::Other("none", None),
        }
    }

    fn resource(&mut self, object: Object, site: Site) -> (slang::Type, Takes) {
        let kind = DescriptorKind::Object(object);
        let takes = vec![(Kind::Registers(class_of(kind)), 1)];
        let (base_shape, image) = match object.kind {
            ObjectKind::Sampler | ObjectKind::ComparisonSampler => return (slang::Type::SamplerState, takes),
            ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer => return self.block(kind, object.element, site),
            ObjectKind::Image(image) => match image.dimension {
                Dimension::D1 => ("texture1D", Some(image)),
                Dimension::D2 => ("texture2D", Some(image)),
                Dimension::D3 => ("texture3D", Some(image)),
                Dimension::Cube => ("textureCube", Some(image)),
                Dimension::Buffer => ("textureBuffer", Some(image)),
                Dimension::Subpass => ("subpassInput", Some(image)),
            },
            ObjectKind::Raw(_) => ("byteAddressBuffer", None),
            ObjectKind::AccelerationStructure => ("accelerationStructure", None),
            _ => ("structuredBuffer", None),
        };
        let access = match (object.kind, object.kind.access()) {
            (ObjectKind::Append, _) => Some("append"),
            (ObjectKind::Consume, _) => Some("consume"),
            (_, Access::ReadWrite) => Some("readWrite"),
            (_, Access::RasterizerOrdered) => Some("rasterOrdered"),
            (_, Access::Read) => None,
        };
        let result_type = (object.element != TypeId::VOID).then(|| {
            let site = self.site(object.element, Modifiers::NONE, self.packings[1], None);
            Box::new(self.slang_type(object.element, site).0)
        });
        let (array, multisample) = image.map_or((false, false), |image| (image.arrayed, image.multisampled));
        (slang::Type::Resource { base_shape, array, multisample, access, result_type }, takes)
    }

    fn block(&mut self, kind: DescriptorKind, contents: TypeId, outer: Site) -> (slang::Type, Takes) {
        let node = self.first_descriptor(outer.node).and_then(|id| self.resources[id].members);
        let site = self.site(contents, Modifiers::NONE, kind.packing(self.options.codegen.layout), node);
        let (element_type, inner) = self.slang_type(contents, site);
        let own = vec![(Kind::Registers(class_of(kind)), 1)];
        let mut takes = own.clone();
        inner.iter().filter(|(kind, _)| *kind != Kind::Bytes).for_each(|&(kind, count)| add(&mut takes, kind, count));
        let ty = slang::Type::Block {
            kind: if class_of(kind) == RegisterClass::B { "constantBuffer" } else { "textureBuffer" },
            element_type: Box::new(element_type),
            container_bindings: self.slang_bindings(&own, &Takes::new(), site.layout),
            element_bindings: self.slang_bindings(&inner, &own, site.layout),
        };
        (ty, takes)
    }
}

fn count_of(takes: &Takes, kind: Kind) -> u32 {
    takes.iter().find(|(known, _)| *known == kind).map_or(0, |&(_, count)| count)
}

fn add(takes: &mut Takes, kind: Kind, count: u32) {
    match takes.iter_mut().find(|(known, _)| *known == kind) {
        Some((_, total)) => *total = total.saturating_add(count),
        None => takes.push((kind, count)),
    }
}

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Registers(RegisterClass::B) => "constantBuffer",
        Kind::Registers(RegisterClass::T) => "shaderResource",
        Kind::Registers(RegisterClass::U) => "unorderedAccess",
        Kind::Registers(RegisterClass::S) => "samplerState",
        Kind::Spaces => "subElementRegisterSpace",
        Kind::Bytes => "uniform",
    }
}
