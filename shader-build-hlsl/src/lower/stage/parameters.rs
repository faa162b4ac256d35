//! What each parameter of an entry point stands for, in each stage.

use shader_build_reflect::Stage;
use spirv::{BuiltIn, ExecutionMode as Mode, StorageClass};

use super::StageNodeId;
use super::semantics::{self, Points};
use crate::hir::{AttributeKind, Declaration, FunctionId, Modifiers, Primitive};
use crate::ir::{EntryPoint, Value};
use crate::lower::{Held, Lowerer};
use crate::types::{ObjectKind, Scalar, Shape, Type, TypeId};

const MESH_OUTPUTS: Modifiers = Modifiers::VERTICES.with(Modifiers::INDICES).with(Modifiers::PRIMITIVES);

/// Where the arguments of a function come from, and where its results go.
pub struct Plan {
    pub function: FunctionId,
    pub result: Option<StageNodeId>,
    pub parameters: Vec<Source>,
}

#[derive(Clone, Copy)]
pub enum Source {
    /// Copied from the first before the call, and to the second after it.
    Copied(Option<StageNodeId>, Option<StageNodeId>),
    /// Variables that the function itself writes.
    Direct(StageNodeId),
    Storage(Held),
}

/// How many control points a hull shader writes.
fn control_points(hull: &Declaration) -> u32 {
    let count =
        hull.find(|kind| if let AttributeKind::OutputControlPoints(count) = *kind { Some(count) } else { None });
    count.unwrap_or(1).max(1)
}

impl<'a> Lowerer<'a> {
    /// `hull` is the plan of the hull shader, if this is its patch constant function.
    pub(super) fn plan(&mut self, id: FunctionId, hull: Option<&Plan>) -> Plan {
        let (function, stage) = (&self.program[id], self.entry().stage);
        let declaration = &function.declaration;
        self.interface.rereads = hull.is_some();
        let (inputs, outputs) = match stage {
            Stage::Vertex => (semantics::VERTEX_IN, Some(semantics::VERTEX_OUT)),
            Stage::Hull if hull.is_some() => (semantics::HULL_IN, Some(semantics::PATCH_OUT)),
            Stage::Hull => (semantics::HULL_IN, Some(semantics::HULL_OUT)),
            Stage::Domain => (semantics::DOMAIN_IN, Some(semantics::DOMAIN_OUT)),
            Stage::Geometry => (semantics::GEOMETRY_IN, Some(semantics::GEOMETRY_OUT)),
            Stage::Pixel => (semantics::PIXEL_IN, Some(semantics::PIXEL_OUT)),
            Stage::Compute => (semantics::COMPUTE_IN, None),
            _ => (semantics::MESH_IN, None),
        };
        let vertices = (outputs == Some(semantics::HULL_OUT)).then(|| control_points(declaration));
        let result = (function.result() != TypeId::VOID).then(|| self.output(declaration, outputs, vertices)).flatten();
        let parameters = function.parameters().iter().map(|parameter| {
            self.builder.span = parameter.span;
            if stage.is_ray_tracing() {
                return self.ray_parameter(parameter, stage);
            }
            self.special_parameter(parameter, stage, hull).unwrap_or_else(|| {
                let input =
                    parameter.modifiers.has(Modifiers::IN).then(|| self.flatten(parameter, parameter.ty, inputs, None));
                Source::Copied(
                    input,
                    parameter
                        .modifiers
                        .has(Modifiers::OUT)
                        .then(|| self.output(parameter, outputs, vertices))
                        .flatten(),
                )
            })
        });
        let parameters = parameters.collect();
        self.check_parameters(id, stage);
        Plan { function: id, result, parameters }
    }

    fn output(
        &mut self,
        declaration: &'a Declaration,
        point: Option<Points>,
        vertices: Option<u32>,
    ) -> Option<StageNodeId> {
        let stage = self.entry().stage.name();
        if point.is_none() {
            self.error_at(declaration.span, format!("a {stage} shader has no such output; its result is `void`"));
        }
        Some(self.flatten(declaration, declaration.ty, point?, vertices))
    }

    /// A patch, a stream, the vertices of a primitive, or a parameter of a mesh shader.
    fn special_parameter(&mut self, parameter: &'a Declaration, stage: Stage, hull: Option<&Plan>) -> Option<Source> {
        let (types, modifiers) = (&self.program.types, parameter.modifiers);
        let (element, count) = (self.part_type_or_self(parameter.ty), self.part_count(parameter.ty));
        let primitive =
            parameter.find(|kind| if let AttributeKind::Primitive(primitive) = *kind { Some(primitive) } else { None });
        let mode = |this: &mut Self, mode: Mode, operands: &[u32]| this.entry().add_mode(mode as u32, operands);
        let is_array = matches!(types.get(parameter.ty), Type::Array(_, Some(_)));
        match (types.object(parameter.ty).map(|object| object.kind), stage) {
            (Some(ObjectKind::OutputPatch), Stage::Hull) => {
                let (hull, points) = (hull?, control_points(&self.program[hull?.function].declaration));
                if element != self.program[hull.function].result() || count != points {
                    self.error("this patch must have the type and the number of the hull shader's control points");
                }
                return Some(Source::Copied(hull.result, None));
            }
            (Some(ObjectKind::InputPatch | ObjectKind::OutputPatch), Stage::Hull | Stage::Domain | Stage::Geometry) => {
            }
            (Some(kind), Stage::Geometry) if kind.is_stream() => {
                mode(
                    self,
                    match kind {
                        ObjectKind::PointStream => Mode::OutputPoints,
                        ObjectKind::LineStream => Mode::OutputLineStrip,
                        _ => Mode::OutputTriangleStrip,
                    },
                    &[],
                );
                return Some(Source::Direct(self.flatten(parameter, element, semantics::GEOMETRY_OUT, None)));
            }
            (None, Stage::Geometry) if let Some(primitive) = primitive => {
                let (input, vertices) = match primitive {
                    Primitive::Point => (Mode::InputPoints, 1),
                    Primitive::Line => (Mode::InputLines, 2),
                    Primitive::Triangle => (Mode::Triangles, 3),
                    Primitive::LineAdjacent => (Mode::InputLinesAdjacency, 4),
                    Primitive::TriangleAdjacent => (Mode::InputTrianglesAdjacency, 6),
                };
                mode(self, input, &[]);
                if !is_array || count != vertices {
                    self.error(format!(
                        "this primitive has {vertices} vertices, so the parameter must be an array of {vertices}"
                    ));
                }
            }
            (None, Stage::Mesh) if modifiers.has(Modifiers::PAYLOAD) => {
                return Some(self.storage_parameter(parameter, StorageClass::TaskPayloadWorkgroupEXT, true));
            }
            (None, Stage::Mesh) if modifiers.has(MESH_OUTPUTS) => {
                if !is_array || !modifiers.has(Modifiers::OUT) {
                    self.error("the vertices, indices and primitives of a mesh shader are `out` arrays with a length");
                    return Some(Source::Copied(None, None));
                }
                let is_vertices = modifiers.has(Modifiers::VERTICES);
                mode(self, if is_vertices { Mode::OutputVertices } else { Mode::OutputPrimitivesEXT }, &[count]);
                if modifiers.has(Modifiers::INDICES) {
                    return Some(self.indices(parameter, element));
                }
                let point = if is_vertices { semantics::MESH_OUT } else { semantics::PRIMITIVE_OUT };
                return Some(Source::Direct(self.flatten(parameter, element, point, Some(count))));
            }
            _ => return None,
        }
        Some(Source::Copied(Some(self.flatten(parameter, element, semantics::VERTICES_IN, Some(count.max(1)))), None))
    }

    fn part_type_or_self(&self, ty: TypeId) -> TypeId {
        if matches!(self.program.types.get(ty), Type::Array(..) | Type::Object(_)) { self.part_type(ty, 0) } else { ty }
    }

    fn indices(&mut self, parameter: &Declaration, element: TypeId) -> Source {
        let has = |entry: &EntryPoint, mode: Option<Mode>| {
            entry.modes.iter().any(|known| Some(known.0) == mode.map(|it| it as u32))
        };
        let corners =
            super::modes::MESH_TOPOLOGIES.iter().position(|topology| has(self.entry(), topology.1)).unwrap_or(2);
        let wanted = TypeId::numeric(Scalar::U32, Shape::of_length(corners as u8 + 1));
        if self.value_type(element) != self.value_type(wanted) {
            self.error(format!(
                "the indices of this topology are an array of `{}`",
                self.program.types.display(wanted, self.names)
            ));
        }
        let built_in =
            [BuiltIn::PrimitivePointIndicesEXT, BuiltIn::PrimitiveLineIndicesEXT, BuiltIn::PrimitiveTriangleIndicesEXT]
                [corners];
        let stored = self.value_type(parameter.ty);
        let variable = self.built_in_variable(built_in, StorageClass::Output, stored);
        self.builder.variable_mut(variable).kept = self.keeps_outputs();
        let pointer = self.pointer_to(variable, parameter.ty);
        Source::Storage(self.held_at(pointer))
    }

    /// What the parameters must be as a whole.
    fn check_parameters(&mut self, id: FunctionId, stage: Stage) {
        let function = &self.program[id];
        let count =
            |wanted: &dyn Fn(&Declaration) -> bool| function.parameters().iter().filter(|it| wanted(it)).count();
        let with = |modifiers| count(&|parameter| parameter.modifiers.has(modifiers));
        let modes = |wanted: &[Mode]| {
            self.builder.module.entry_points.last().map_or(0, |entry| {
                entry.modes.iter().filter(|mode| wanted.iter().any(|&it| it as u32 == mode.0)).count()
            })
        };
        let inputs = [
            Mode::InputPoints,
            Mode::InputLines,
            Mode::Triangles,
            Mode::InputLinesAdjacency,
            Mode::InputTrianglesAdjacency,
        ];
        let fault = match stage {
            Stage::Mesh if with(Modifiers::VERTICES) != 1 || with(Modifiers::INDICES) != 1 => {
                "a mesh shader has one `out vertices` and one `out indices` parameter"
            }
            Stage::Mesh if with(Modifiers::PRIMITIVES) > 1 || with(Modifiers::PAYLOAD) > 1 => {
                "a mesh shader has at most one `out primitives` and one `in payload` parameter"
            }
            Stage::Mesh if modes(&[Mode::OutputPrimitivesEXT]) > 1 => {
                "the `indices` and `primitives` arrays must have the same length"
            }
            Stage::Geometry if modes(&inputs) != 1 => {
                "a geometry shader reads one kind of primitive, as in `triangle Vertex input[3]`"
            }
            Stage::Geometry
                if count(&|it| self.program.types.object(it.ty).is_some_and(|it| it.kind.is_stream())) != 1 =>
            {
                "a geometry shader writes one stream, as in `inout TriangleStream<Vertex> output`"
            }
            _ => return,
        };
        self.error_at(function.declaration.span, fault);
    }

    fn ray_parameter(&mut self, parameter: &Declaration, stage: Stage) -> Source {
        let is_written = parameter.modifiers.has(Modifiers::OUT);
        let class = match (stage, is_written) {
            (Stage::Callable, true) => StorageClass::IncomingCallableDataKHR,
            (Stage::AnyHit | Stage::ClosestHit | Stage::Miss, true) => StorageClass::IncomingRayPayloadKHR,
            (Stage::AnyHit | Stage::ClosestHit, false) => StorageClass::HitAttributeKHR,
            _ => {
                self.error(format!("a {} shader has no such parameter", stage.name()));
                return Source::Copied(None, None);
            }
        };
        self.storage_parameter(parameter, class, !is_written)
    }

    fn storage_parameter(&mut self, parameter: &Declaration, class: StorageClass, is_constant: bool) -> Source {
        if self.program.types.traits(parameter.ty).opaque
            || self.interface.outgoing.iter().any(|known| known.0 == class)
        {
            self.error("a shader has one parameter of this kind, and it holds no resource");
        }
        let variable = self.record_variable(class, parameter.ty);
        self.builder.variable_mut(variable).kept = true;
        let mut pointer = self.pointer_to(variable, parameter.ty);
        pointer.is_constant = is_constant;
        Source::Storage(self.held_at(pointer))
    }

    /// The entry point's variable for a payload, callable data or hit attributes of some type.
    pub fn record_variable(&mut self, class: StorageClass, ty: TypeId) -> Value {
        if let Some(known) = self.interface.outgoing.iter().find(|known| known.0 == class && known.1 == ty) {
            return known.2;
        }
        let stored = self.value_type(ty);
        let variable = self.builder.variable("", class, stored);
        self.interface.outgoing.push((class, ty, variable));
        variable
    }
}
