//! Flattens parameters into the values that have semantics.

use std::rc::Rc;

use spirv::BuiltIn;

use super::semantics::{self, Kind, Meaning, Points};
use super::{Leaf, Node, StageNodeId, Variables};
use crate::hir::{AttributeKind, Declaration, Modifiers};
use crate::ir::{StageVariable, Ty};
use crate::lower::Lowerer;
use crate::source::{Span, Symbol};
use crate::types::{Scalar, Type, TypeId};

/// The most scalars in one parameter. Devices allow far fewer.
const SCALAR_LIMIT: u32 = 1 << 14;

const INTERPOLATION: Modifiers = Modifiers::NO_INTERPOLATION
    .with(Modifiers::NO_PERSPECTIVE)
    .with(Modifiers::CENTROID)
    .with(Modifiers::SAMPLE)
    .with(Modifiers::PRECISE);

/// What holds for everything inside one parameter.
#[derive(Clone, Copy)]
struct Context {
    point: Points,
    vertices: Option<u32>,
    group: Option<TypeId>,
    modifiers: Modifiers,
}

/// A semantic on a struct numbers all that is inside it.
struct Inherited {
    spelled: Symbol,
    span: Span,
    name: Rc<str>,
    next: u32,
}

impl<'a> Lowerer<'a> {
    /// The node of a parameter or result whose type, for one vertex, is `ty`.
    pub(super) fn flatten(
        &mut self,
        declaration: &'a Declaration,
        ty: TypeId,
        point: Points,
        vertices: Option<u32>,
    ) -> StageNodeId {
        let traits = self.program.types.traits(ty);
        let group = matches!(self.program.types.get(ty), Type::Struct(_)).then_some(ty);
        let context = Context { point, vertices, group, modifiers: Modifiers::NONE };
        if traits.opaque || traits.leaves > SCALAR_LIMIT {
            let why = if traits.opaque {
                "a resource cannot pass between stages; declare it as a global"
            } else {
                "this is too large to pass between stages"
            };
            self.error_at(declaration.span, why);
            return self.add_node(Node::Parts(Vec::new()), point);
        }
        let node = self.flatten_within(declaration, ty, context, &mut None);
        if vertices.is_some() { self.add_node(Node::Vertices(node), point) } else { node }
    }

    fn add_node(&mut self, node: Node, point: Points) -> StageNodeId {
        self.interface.nodes.push((node, !point.has(semantics::INPUTS)));
        StageNodeId(self.interface.nodes.len() as u32 - 1)
    }

    fn flatten_within(
        &mut self,
        declaration: &'a Declaration,
        ty: TypeId,
        mut context: Context,
        inherited: &mut Option<Inherited>,
    ) -> StageNodeId {
        let types = &self.program.types;
        let mut own = declaration.semantic.filter(|_| inherited.is_none()).map(|semantic| {
            let (name, next) = semantic.parts(self.names);
            Inherited { spelled: semantic.text, span: semantic.span, name: name.into(), next }
        });
        let semantic = if own.is_some() { &mut own } else { inherited };
        context.modifiers = context.modifiers.with(Modifiers(declaration.modifiers.0 & INTERPOLATION.0));
        let node = match (types.get(ty), types.get(types.innermost(ty))) {
            (Type::Void, _) => Node::Parts(Vec::new()),
            (Type::Array(_, None), _) => {
                self.error_at(declaration.span, "an array that passes between stages needs a length");
                Node::Parts(Vec::new())
            }
            (Type::Struct(_), _) => {
                let fields = types.fields(ty).iter();
                Node::Parts(
                    fields
                        .map(|field| self.flatten_within(&field.declaration, field.declaration.ty, context, semantic))
                        .collect(),
                )
            }
            (Type::Array(element, length), Type::Struct(_)) => Node::Parts(
                (0..length.unwrap_or(0))
                    .map(|_| self.flatten_within(declaration, element, context, semantic))
                    .collect(),
            ),
            _ => self.leaf(declaration, ty, context, semantic.as_mut()).map_or(Node::Parts(Vec::new()), Node::Leaf),
        };
        self.add_node(node, context.point)
    }

    fn leaf(
        &mut self,
        declaration: &'a Declaration,
        ty: TypeId,
        context: Context,
        semantic: Option<&mut Inherited>,
    ) -> Option<usize> {
        let name = self.names.text(declaration.name);
        let Some(semantic) = semantic else {
            let side = if context.point.has(semantics::INPUTS) { "input" } else { "output" };
            self.error_at(declaration.span, format!("the stage {side} `{name}` has no semantic"))?
                .help("add one, as in `: TEXCOORD0` or `: SV_Target`");
            return None;
        };
        let (built_in, index) = (self.meaning(declaration, ty, context, semantic)?, semantic.next);
        let stored = self.value_type(ty);
        semantic.next = index.saturating_add(self.location_count(stored));

        let is_input = context.point.has(semantics::INPUTS);
        let is_same = |leaf: &Leaf| {
            let is_namesake = leaf.public.semantic_index == index && leaf.public.semantic == semantic.name;
            is_namesake && leaf.point == context.point && leaf.built_in == built_in
        };
        if let Some(earlier) = self.interface.leaves.iter().position(is_same) {
            let leaf = &self.interface.leaves[earlier];
            // A patch constant function reads the same variables as its hull shader.
            if !(is_input && self.interface.rereads && (leaf.public.ty == ty || built_in.is_some())) {
                let first = leaf.declaration.span;
                self.error_at(semantic.span, format!("the semantic `{}{index}` is used twice", semantic.name))?
                    .note(first, "first here");
                return None;
            }
            if leaf.public.ty == ty {
                return Some(earlier);
            }
        }
        let find = |pick: fn(&AttributeKind) -> Option<u32>| declaration.find(pick);
        let location = find(|kind| if let AttributeKind::Location(location) = *kind { Some(location) } else { None });
        let blend_index = find(|kind| if let AttributeKind::Index(index) = *kind { Some(index) } else { None });
        if blend_index.is_some_and(|index| index > 1 || location.is_none() || context.point != semantics::PIXEL_OUT) {
            self.error_at(
                declaration.span,
                "`vk::index` is 0 or 1, and stands with `vk::location` on an output of a pixel shader",
            );
        }
        self.interface.leaves.push(Leaf {
            public: StageVariable {
                name: declaration.name,
                span: declaration.span,
                group: context.group,
                semantic: semantic.name.clone(),
                semantic_index: index,
                location: location.filter(|_| built_in.is_none()),
                blend_index: blend_index.unwrap_or(0),
                ty,
            },
            declaration,
            modifiers: declaration.modifiers.with(context.modifiers),
            spelled: semantic.spelled,
            point: context.point,
            built_in,
            vertices: context.vertices,
            variables: Variables::NONE,
            stored: Ty::NONE,
            first: 0,
        });
        Some(self.interface.leaves.len() - 1)
    }

    /// The built-in that a value is, or `Some(None)` for an ordinary variable. Reports what may not stand there.
    fn meaning(
        &mut self,
        declaration: &'a Declaration,
        ty: TypeId,
        context: Context,
        semantic: &Inherited,
    ) -> Option<Option<(BuiltIn, Kind)>> {
        let named = declaration.find(|kind| if let AttributeKind::BuiltIn(name) = *kind { Some(name) } else { None });
        let (name, table) = match named {
            Some(name) => (self.names.text(name), semantics::NAMED_BUILT_INS),
            None => (&semantic.name[..], semantics::SYSTEM_VALUES),
        };
        let is_own = named.is_none() && !name.starts_with("SV_");
        if is_own && context.point.has(semantics::USER) {
            return Some(None);
        }
        let found = table.iter().find(|meaning| meaning.at.has(context.point) && meaning.name == name);
        let spelled = self.names.text(named.unwrap_or(semantic.spelled));
        let Some(meaning) = found else {
            if super::locations::has_raw_placement(declaration) {
                return Some(None);
            }
            let side = if context.point.has(semantics::INPUTS) { "input" } else { "output" };
            let stage = self.entry().stage.name();
            let is_known = is_own || table.iter().any(|meaning| meaning.name == name);
            let nearest =
                crate::diagnostics::nearest(name, table.iter().map(|meaning| meaning.name)).filter(|_| !is_known);
            let diagnostic = self.error_at(
                semantic.span,
                match is_known {
                    true => format!("`{spelled}` cannot be this {side} of a {stage} shader"),
                    false => format!("there is no system value `{spelled}`"),
                },
            )?;
            match nearest {
                Some(nearest) => diagnostic.help(format!("did you mean `{nearest}`?")),
                None if context.point == semantics::PIXEL_OUT => {
                    diagnostic.help("a pixel shader writes colours to `SV_Target`")
                }
                None => diagnostic,
            };
            return None;
        };
        if !self.fits(meaning, ty, context.point) {
            self.error_at(
                declaration.span,
                format!("`{spelled}` cannot have the type `{}`", self.program.types.display(ty, self.names)),
            );
            return None;
        }
        meaning.modes.iter().for_each(|&mode| self.entry().add_mode(mode as u32, &[]));
        Some(meaning.built_in.map(|(built_in, kind)| match built_in {
            BuiltIn::BaryCoordKHR if context.modifiers.has(Modifiers::NO_PERSPECTIVE) => {
                (BuiltIn::BaryCoordNoPerspKHR, kind)
            }
            _ => (built_in, kind),
        }))
    }

    fn fits(&self, meaning: &Meaning, ty: TypeId, point: Points) -> bool {
        let (Some((built_in, kind)), types) = (meaning.built_in, &self.program.types) else { return true };
        let (count, Some(scalar)) = (types.traits(ty).leaves, types.first_scalar(ty)) else { return false };
        match (built_in, kind) {
            (BuiltIn::Position, _) if point == semantics::VERTEX_OUT => {
                ty == TypeId::vector(scalar, 4) && scalar.is_float() && scalar.size() <= 4
            }
            (BuiltIn::FullyCoveredEXT, _) => count == 1 && scalar == Scalar::U32,
            (BuiltIn::HelperInvocation, _) => ty == TypeId::BOOL,
            (_, Kind::Distances) | (BuiltIn::PointSize, _) => {
                scalar.is_float() && (kind == Kind::Distances || count == 1)
            }
            (BuiltIn::BaseVertex | BuiltIn::BaseInstance | BuiltIn::DrawIndex | BuiltIn::DeviceIndex, _) => {
                count == 1 && scalar.is_integer()
            }
            (_, Kind::Vector(_, most) | Kind::Array(_, most)) => count <= most || point.has(semantics::INPUTS),
        }
    }
}
