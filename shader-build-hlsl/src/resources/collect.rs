//! Walks the host's globals and gives each resource in them a descriptor.

use super::{Count, Descriptor, DescriptorKind, Node, NodeId, Origin, Resources, Step};
use crate::diagnostics::Diagnostics;
use crate::hir::{AttributeKind, Declaration, Global, GlobalId, Program, Storage};
use crate::options::{BindingOptions, Mapping};
use crate::types::{Object, ObjectKind, Type, TypeId};

/// The most descriptors that structs and split arrays may make.
const DESCRIPTOR_LIMIT: usize = 1 << 16;

impl Resources {
    pub fn collect(program: &Program, options: &BindingOptions, diagnostics: &mut Diagnostics) -> Resources {
        // DXC splits every array once it has to split a struct of resources.
        let is_struct_of_resources = |global: &Global| {
            let ty = program.types.innermost(global.declaration.ty);
            global.storage == Storage::External && program.types.traits(ty).opaque && program.types.object(ty).is_none()
        };
        let is_dxc = options.mapping == Mapping::Dxc;
        let splits_arrays = options.flatten_arrays || is_dxc && program.globals.iter().any(is_struct_of_resources);
        let mut pushed =
            program.globals.iter().filter(|global| is_dxc && global.declaration.has(&AttributeKind::PushConstant));
        if let (Some(first), Some(second)) = (pushed.next(), pushed.next()) {
            diagnostics
                .error(second.declaration.span, "only one block of push constants may be declared")
                .note(first.declaration.span, "this is the first");
        }
        let mut walk = Walk { program, splits_arrays, diagnostics, resources: Resources::default(), path: Vec::new() };
        let roots = (0..program.globals.len()).map(|index| walk.global(GlobalId(index as u32))).collect();
        Resources { roots, ..walk.resources }
    }
}

struct Walk<'a> {
    program: &'a Program,
    splits_arrays: bool,
    diagnostics: &'a mut Diagnostics,
    resources: Resources,
    path: Vec<Step>,
}

impl Walk<'_> {
    fn global(&mut self, id: GlobalId) -> Option<NodeId> {
        let declaration = &self.program[id].declaration;
        let block = |kind| DescriptorKind::Object(Object { kind, element: declaration.ty, count: 0 });
        let contents = self.program.types.object(declaration.ty).map_or(declaration.ty, |buffer| buffer.element);
        let kind = match self.program[id].storage {
            Storage::Static | Storage::GroupShared | Storage::Specialization(_) => return None,
            _ if declaration.has(&AttributeKind::PushConstant) => DescriptorKind::PushConstants(contents),
            _ if declaration.has(&AttributeKind::ShaderRecord) => DescriptorKind::ShaderRecord(contents),
            Storage::Block { texture: true } => block(ObjectKind::TextureBuffer),
            Storage::Block { texture: false } | Storage::LooseGlobals => block(ObjectKind::ConstantBuffer),
            Storage::External => return self.value(id, declaration, declaration.ty, Count::One),
        };
        Some(self.descriptor(id, declaration, kind, Count::One))
    }

    fn value(&mut self, global: GlobalId, declaration: &Declaration, ty: TypeId, count: Count) -> Option<NodeId> {
        let types = &self.program.types;
        if !types.traits(ty).opaque {
            return None;
        }
        match types.get(ty) {
            Type::Object(object) if object.kind.is_resource() => {
                Some(self.descriptor(global, declaration, DescriptorKind::Object(object), count))
            }
            Type::Struct(_) if self.resources.nodes.len() > DESCRIPTOR_LIMIT => self.refuse(global),
            Type::Struct(_) => {
                let fields = types.fields(ty).iter().zip(0..).map(|(field, index)| {
                    self.path.push(Step::Field(index));
                    let node = self.value(global, &field.declaration, field.declaration.ty, count);
                    self.path.pop();
                    node
                });
                let fields = fields.collect();
                Some(self.resources.add_node(Node::Fields(fields)))
            }
            Type::Array(element, Some(length)) if count == Count::One && self.splits_arrays => {
                let mut elements = Vec::new();
                for index in 0..length {
                    if self.resources.nodes.len() > DESCRIPTOR_LIMIT {
                        return self.refuse(global);
                    }
                    self.path.push(Step::Element(index));
                    let node = self.value(global, declaration, element, count);
                    self.path.pop();
                    elements.push(node?);
                }
                Some(self.resources.add_node(Node::Elements(elements)))
            }
            Type::Array(element, length) => {
                let count = match (count, length) {
                    (Count::One, None) | (Count::Unbounded, Some(_)) => Count::Unbounded,
                    (Count::One, Some(length)) => Count::Fixed(length),
                    (Count::Fixed(outer), Some(length)) => Count::Fixed(outer.saturating_mul(length)),
                    (_, None) => {
                        self.diagnostics.error(declaration.span, "only the outermost array may be unbounded");
                        return None;
                    }
                };
                self.value(global, declaration, element, count)
            }
            _ => None,
        }
    }

    fn refuse(&mut self, global: GlobalId) -> Option<NodeId> {
        let text = format!("with this, the resources pass the limit of {DESCRIPTOR_LIMIT} bindings");
        self.diagnostics.error(self.program[global].declaration.span, text);
        None
    }

    fn descriptor(
        &mut self,
        global: GlobalId,
        declaration: &Declaration,
        kind: DescriptorKind,
        count: Count,
    ) -> NodeId {
        let id = self.resources.add(Descriptor {
            kind,
            count,
            origin: Origin::Global(global, self.path.clone()),
            span: declaration.span,
            modifiers: declaration.modifiers,
            members: None,
            counter: None,
            shared_usage: Default::default(),
        });
        let contents = match kind {
            DescriptorKind::Object(Object {
                kind: ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer,
                element,
                ..
            })
            | DescriptorKind::PushConstants(element)
            | DescriptorKind::ShaderRecord(element) => element,
            _ => TypeId::VOID,
        };
        self.resources.descriptors[id.0 as usize].members = self.value(global, declaration, contents, count);

        let always_counts =
            matches!(kind, DescriptorKind::Object(Object { kind: ObjectKind::Append | ObjectKind::Consume, .. }));
        if always_counts || declaration.attributes.iter().any(|it| matches!(it.kind, AttributeKind::CounterBinding(_)))
        {
            self.resources.counter(id);
        }
        self.resources.add_node(Node::Descriptor(id))
    }
}
