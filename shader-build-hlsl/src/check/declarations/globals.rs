//! Variables that outlive a call: statics, resources, loose globals and `cbuffer`s.

use super::attributes::Target;
use super::plain_declaration;
use crate::check::names::{Entity, Qualified, ScopeId};
use crate::check::{Block, Checker};
use crate::hir::{
    Attribute, AttributeKind, Declaration, ExprId, ExprKind, Global, GlobalId, Modifiers, StmtKind, Storage,
};
use crate::syntax::ast::{Declarator, Item, Keywords, Path};
use crate::types::{Access, Dimension, Field, Image, ObjectKind, Shape, Type, TypeId};

impl<'a> Checker<'a> {
    fn add_global(&mut self, declaration: Declaration, storage: Storage, initializer: Option<ExprId>) -> GlobalId {
        let mut scope = self.scopes.path(self.context.scope);
        scope.extend(self.context.function.map(|function| self.program[function].declaration.name));
        self.program.globals.push(Global { declaration, scope, storage, initializer });
        GlobalId(self.program.globals.len() as u32 - 1)
    }

    /// A `static` or `groupshared` variable, wherever it stands.
    pub(super) fn static_variable(
        &mut self,
        item: &Item,
        keywords: Keywords,
        qualified: Qualified,
        declarator: &Declarator,
    ) {
        if let Some(path) = declarator.path.filter(|path| path.segments.len > 1) {
            return self.define_static_member(path, qualified, declarator);
        }
        let (mut declaration, extras) = self.declaration(qualified, declarator, item.attributes, Target::GLOBAL);
        let mut value = self.initialize(&mut declaration, declarator, true);
        let is_shared = keywords.has(Keywords::GROUP_SHARED);
        if extras.constant_id.is_some() {
            self.error(declarator.span, "a specialization constant cannot be `static`, since the host sets it");
        }
        if self.is_subpass_input(declaration.ty) {
            self.error(declarator.span, "a subpass input cannot be `static`, since the host binds it");
        }
        if is_shared && self.context.function.is_some() && !keywords.has(Keywords::STATIC) {
            self.error(declarator.span, "a `groupshared` variable belongs outside functions");
        }
        if is_shared && value.take().is_some() {
            self.diagnostics.warning(
                declarator.span,
                "ignored-attributes",
                "the initializer of a `groupshared` variable is ignored",
            );
        }
        if let (true, Some(block)) = (is_shared, &mut self.open_block) {
            // DXC keeps room for it in the buffer, which moves the members after it.
            block.fields.push(Field { declaration: declaration.clone(), is_base: false, bits: None });
        }
        self.check_builtin_variable(&declaration, true);
        let constant = self.known_constant(&declaration, value);
        if let Some(string @ Entity::String(_)) = constant {
            return self.declare(declarator.name, declarator.span, string);
        }
        let on_arrival = value.filter(|&value| self.context.function.is_some() && !self.is_context_free(value));
        let storage = if is_shared { Storage::GroupShared } else { Storage::Static };
        let id = self.add_global(declaration, storage, value.filter(|_| on_arrival.is_none()));
        if let Some(value) = on_arrival {
            self.emit(StmtKind::InitializeOnce(id, value), declarator.span);
        }
        self.declare(declarator.name, declarator.span, constant.unwrap_or(Entity::Global(id)));
    }

    /// `const int S::count = 3;`
    fn define_static_member(&mut self, path: Path, qualified: Qualified, declarator: &Declarator) {
        if let Some(scope) = self.resolve_qualifier(path) {
            self.initialize_static_member(scope, scope, qualified, declarator);
        }
    }

    /// Gives the static member of `owner` the initializer of `declarator`, which is read in `scope`.
    pub(in crate::check) fn initialize_static_member(
        &mut self,
        owner: ScopeId,
        scope: ScopeId,
        qualified: Qualified,
        declarator: &Declarator,
    ) {
        let id = match self.lookup_in(owner, declarator.name) {
            Some(Entity::Global(id)) if self.program[id].initializer.is_none() => id,
            Some(Entity::Global(_) | Entity::Constant(..)) if declarator.initializer.is_none() => return,
            Some(Entity::Error) => return,
            None => return self.report_unknown("static member", declarator.name, declarator.span, Some(owner)),
            Some(_) => return self.error(declarator.span, "this is not a static member that lacks its value"),
        };
        let mut declaration = self.program[id].declaration.clone();
        if qualified.ty != declaration.ty && !matches!(self.kind_of(qualified.ty), Type::Array(_, None) | Type::Error) {
            let text = format!("this member was declared as `{}`", self.show(declaration.ty));
            self.error(declarator.span, text);
        }
        let outer = self.enter(scope);
        let value = self.initialize(&mut declaration, declarator, false);
        self.leave(outer);
        if let Some(constant) = self.known_constant(&declaration, value) {
            self.bind(owner, declarator.name, declarator.span, constant);
        }
        self.program[id].initializer = value;
    }

    /// A variable outside functions that the host supplies.
    pub(super) fn global_variable(&mut self, item: &Item, qualified: Qualified, declarator: &Declarator) {
        if let Some(path) = declarator.path.filter(|path| path.segments.len > 1) {
            return self.define_static_member(path, qualified, declarator);
        }
        let target = if self.open_block.is_some() { Target::MEMBER } else { Target::GLOBAL };
        let (mut declaration, extras) = self.declaration(qualified, declarator, item.attributes, target);
        let innermost = self.program.types.object(self.program.types.innermost(declaration.ty));
        let is_inert = innermost.is_some_and(|object| object.kind == ObjectKind::Inert);
        let value = if is_inert { None } else { self.initialize(&mut declaration, declarator, true) };
        self.check_builtin_variable(&declaration, false);
        self.check_resource_attributes(&declaration);
        let traits = self.program.types.traits(declaration.ty);
        let has =
            |wanted: fn(&AttributeKind) -> bool| declaration.attributes.iter().any(|attribute| wanted(&attribute.kind));
        let element = self.program.types.innermost(declaration.ty);
        let is_opaque_spirv = matches!(self.kind_of(element), Type::Spirv(id) if self.program.types.spirv_types[id.0 as usize].size == 0)
            && self.declared_spirv_types.iter().all(|&(_, declared)| declared != element);
        let entity = if declaration.ty == TypeId::ERROR {
            Entity::Error
        } else if let Some(ExprKind::String(text)) = value.map(|value| self.node(value).kind) {
            Entity::String(text)
        } else if let Some(id) = extras.constant_id {
            self.specialization_constant(declaration, id, value)
        } else if has(|kind| matches!(kind, AttributeKind::StorageClass(_))) {
            Entity::Global(self.add_global(declaration, Storage::Static, value))
        } else if has(|kind| matches!(kind, AttributeKind::PushConstant | AttributeKind::ShaderRecord))
            || self.open_block.is_none() && (traits.opaque && !traits.data || is_opaque_spirv)
        {
            if let Some(value) = value {
                let error = self
                    .diagnostics
                    .error(self.node(value).span, "the host binds this variable, so it cannot have an initializer");
                error.help("declare it `static` to make it another name for a resource");
            }
            Entity::Global(self.add_global(declaration, Storage::External, None))
        } else {
            self.block_member(declaration, value)
        };
        self.declare(declarator.name, declarator.span, entity);
    }

    fn specialization_constant(&mut self, declaration: Declaration, id: u32, value: Option<ExprId>) -> Entity {
        let ty = declaration.ty;
        let (span, text) = match value.map(|value| (self.evaluate(value), self.node(value))) {
            _ if !matches!(self.program.types.arithmetic(ty), Some((_, Shape::Scalar))) => {
                (declaration.span, "a specialization constant must be a scalar")
            }
            None => (declaration.span, "a specialization constant needs a default value"),
            Some((_, node)) if node.ty == TypeId::ERROR => return Entity::Error,
            Some((None, node)) => (node.span, "the default of a specialization constant must be known when compiling"),
            Some((Some(scalars), node)) => {
                let value = self.add(ExprKind::Constant(scalars[0]), ty, node.span);
                return Entity::Global(self.add_global(declaration, Storage::Specialization(id), Some(value)));
            }
        };
        self.error(span, text);
        Entity::Error
    }

    fn block_member(&mut self, mut declaration: Declaration, value: Option<ExprId>) -> Entity {
        let (span, ty) = (declaration.span, declaration.ty);
        let is_loose = self.open_block.is_none();
        let binding =
            declaration.attributes.iter().find(|attribute| matches!(attribute.kind, AttributeKind::Binding { .. }));
        if let Some(binding) = binding.filter(|_| is_loose && !self.program.types.traits(ty).opaque) {
            let error = self
                .diagnostics
                .error(binding.span, "a loose global is part of `$Globals`, so it has no binding of its own");
            error.help("put it in a `cbuffer` or a `ConstantBuffer`");
        }
        if let Some(value) = value {
            declaration.attributes.push(Attribute { kind: AttributeKind::Default(value), span });
            let text =
                format!("the host supplies `{}`, so its initializer is only a default", self.text(declaration.name));
            self.diagnostics
                .warning(span, "ignored-attributes", text)
                .help("declare it `static const` to make it a constant");
        }
        let mut block = match (self.open_block.take(), is_loose.then(|| self.loose_globals.take()).flatten()) {
            (Some(block), _) | (_, Some(block)) => block,
            (None, None) => {
                let name = self.interner.intern("$Globals");
                let outer = self.enter(ScopeId::GLOBAL);
                let block = self.new_block(plain_declaration(name, span, TypeId::VOID), Storage::LooseGlobals);
                self.leave(outer);
                block
            }
        };
        let mut entity = Entity::BlockMember(block.global, block.fields.len() as u32, ty);
        if self.dialect.backward_compatible && !declaration.modifiers.has(Modifiers::CONST) {
            // Direct3D 9 let a shader assign to its uniforms, so each gets a private copy.
            let supplied = self.entity_as_value(entity, declaration.name, span);
            entity = Entity::Global(self.add_global(
                plain_declaration(declaration.name, span, ty),
                Storage::Static,
                Some(supplied),
            ));
        }
        block.fields.push(Field { declaration, is_base: false, bits: None });
        *(if is_loose { &mut self.loose_globals } else { &mut self.open_block }) = Some(block);
        entity
    }

    fn new_block(&mut self, mut declaration: Declaration, storage: Storage) -> Block {
        let id = self.new_struct(declaration.name, declaration.span, self.context.scope);
        declaration.ty = self.records[id.0 as usize].ty;
        Block { global: self.add_global(declaration, storage, None), id, fields: Vec::new() }
    }

    pub(super) fn buffer_block(&mut self, item: &Item, texture: bool, declarator: &Declarator, members: &'a [Item]) {
        let declaration = self.declaration(TypeId::VOID.into(), declarator, item.attributes, Target::BLOCK).0;
        self.check_resource_attributes(&declaration);
        let block = self.new_block(declaration, Storage::Block { texture });
        let outer = self.open_block.replace(block);
        self.items(members);
        if let Some(block) = std::mem::replace(&mut self.open_block, outer) {
            self.finish_struct(block.id, block.fields);
        }
    }

    fn is_subpass_input(&self, ty: TypeId) -> bool {
        let object = self.program.types.object(self.program.types.innermost(ty));
        object
            .is_some_and(|object| matches!(object.kind, ObjectKind::Image(Image { dimension: Dimension::Subpass, .. })))
    }

    /// Reports attributes that do not suit the variable's type, or each other.
    fn check_resource_attributes(&mut self, declaration: &Declaration) {
        let kind = self.program.types.object(self.program.types.innermost(declaration.ty)).map(|object| object.kind);
        let has_binding =
            declaration.find(|kind| matches!(kind, AttributeKind::Binding { .. }).then_some(())).is_some();
        let is_struct = matches!(self.kind_of(declaration.ty), Type::Struct(_) | Type::Void)
            || self
                .program
                .types
                .object(declaration.ty)
                .is_some_and(|object| object.kind == ObjectKind::ConstantBuffer);
        for attribute in &declaration.attributes {
            let text = match attribute.kind {
                _ if declaration.ty == TypeId::ERROR => return,
                AttributeKind::PushConstant | AttributeKind::ShaderRecord if has_binding => {
                    "push constants and shader records have no `vk::binding`"
                }
                AttributeKind::PushConstant | AttributeKind::ShaderRecord if !is_struct => {
                    "push constants and shader records must be a struct or a `ConstantBuffer`"
                }
                AttributeKind::CounterBinding(_)
                    if !matches!(
                        kind,
                        Some(
                            ObjectKind::Append
                                | ObjectKind::Consume
                                | ObjectKind::Structured(Access::ReadWrite | Access::RasterizerOrdered)
                        )
                    ) =>
                {
                    "only an `RWStructuredBuffer` or an append or consume buffer has a counter"
                }
                AttributeKind::InputAttachmentIndex(_) if !self.is_subpass_input(declaration.ty) => {
                    "only a subpass input has a `vk::input_attachment_index`"
                }
                AttributeKind::CombinedImageSampler if !kind.is_some_and(is_combinable) => {
                    "only a sampler, or a texture that is read-only, can be a `vk::combinedImageSampler`"
                }
                AttributeKind::ImageFormat(_) if !matches!(kind, Some(ObjectKind::Image(_))) => {
                    "only a texture or a texel buffer has a `vk::image_format`"
                }
                _ => continue,
            };
            self.error(attribute.span, text);
        }
    }

    /// Reports a misuse of `vk::ext_builtin_input` or `vk::ext_builtin_output`.
    pub(super) fn check_builtin_variable(&mut self, declaration: &Declaration, is_static: bool) {
        let builtin = |kind: &AttributeKind| match *kind {
            AttributeKind::BuiltInInput(number) => Some((number, true)),
            AttributeKind::BuiltInOutput(number) => Some((number, false)),
            _ => None,
        };
        let Some((number, is_input)) = declaration.find(builtin) else { return };
        let is_opposite =
            |other: &Declaration| other.attributes.iter().any(|it| builtin(&it.kind) == Some((number, !is_input)));
        let mut directions = declaration.attributes.iter().filter_map(|attribute| builtin(&attribute.kind));
        let text = if !is_static {
            "a built-in variable must be `static`"
        } else if directions.any(|(_, other)| other != is_input) {
            "a variable cannot be both a built-in input and a built-in output"
        } else if is_input && !declaration.modifiers.has(Modifiers::CONST) {
            "a built-in input must be `const`"
        } else if self.program.globals.iter().any(|global| is_opposite(&global.declaration)) {
            "this built-in is declared both as an input and as an output"
        } else {
            return;
        };
        self.error(declaration.span, text);
    }
}

fn is_combinable(kind: ObjectKind) -> bool {
    match kind {
        ObjectKind::Image(image) => {
            image.access == Access::Read && !matches!(image.dimension, Dimension::Buffer | Dimension::Subpass)
        }
        _ => matches!(kind, ObjectKind::Sampler | ObjectKind::ComparisonSampler),
    }
}
