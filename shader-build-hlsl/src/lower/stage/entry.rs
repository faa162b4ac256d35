//! The body of an entry point: it reads the inputs, inlines the function and writes the outputs.

use shader_build_reflect::Stage;
use spirv::{BuiltIn, ExecutionMode as Mode, Op, Scope, StorageClass};

use super::semantics::{self, Points};
use super::{Interface, StageNodeId};
use crate::hir::{AttributeKind, Declaration, FunctionId, Modifiers, Primitive};
use crate::ir::{EntryPoint, Terminator, Ty, Value};
use crate::lower::calls::Passed;
use crate::lower::values::Pick;
use crate::lower::{Entry, Held, Lowerer};
use crate::types::fold::BinaryOp;
use crate::types::{ObjectKind, Shape, Type, TypeId};

/// Where the arguments of a function come from, and where its results go.
struct Plan {
    function: FunctionId,
    result: Option<StageNodeId>,
    parameters: Vec<Source>,
}

#[derive(Clone, Copy)]
enum Source {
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

impl Lowerer<'_> {
    /// The entry point being lowered.
    pub fn entry(&mut self) -> &mut EntryPoint {
        let entries = &mut self.builder.module.entry_points;
        let last = entries.len() - 1;
        &mut entries[last]
    }

    pub(in crate::lower) fn entry_point(&mut self, Entry { function, stage }: Entry) {
        let declaration = &self.program[function].declaration;
        if self.for_wgpu() && !matches!(stage, Stage::Vertex | Stage::Pixel | Stage::Compute) {
            self.error_at(declaration.span, format!("wgpu has no {} shaders", stage.name()));
            return;
        }
        let (body, first_variable) = (self.builder.open_body(), self.builder.module.variables.len());
        self.builder.module.entry_points.push(EntryPoint {
            name: self.options.entry_point_name.as_deref().unwrap_or(self.names.text(declaration.name)).to_owned(),
            span: declaration.span,
            stage,
            body,
            modes: Vec::new(),
            id_modes: Vec::new(),
            thread_group_size: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            variables: Vec::new(),
            uses: Vec::new(),
            group_shared_size: 0,
        });
        self.interface = Interface { is_preserved: self.preserves_interface(), ..Interface::default() };
        self.spills.clear();
        self.set_modes(declaration);
        let main = self.plan(function, None);
        let patch_function =
            declaration.find(|kind| if let AttributeKind::PatchConstantFunction(id) = *kind { Some(id) } else { None });
        let patch = patch_function.filter(|_| stage == Stage::Hull).map(|id| self.plan(id, Some(&main)));
        self.declare_stage_variables();
        self.start_globals();
        self.builder.span = declaration.span;
        match patch {
            Some(patch) => self.run_hull(&main, &patch),
            None => self.run(&main, Value::NONE),
        }
        self.builder.span = declaration.span;
        if stage == Stage::Amplification && !self.interface.dispatches_mesh {
            self.error("an amplification shader must call `DispatchMesh`");
        }
        self.interlock();
        self.builder.terminate(Terminator::Return);
        self.redirect_per_vertex_inputs(body);
        self.entry().variables = (first_variable..self.builder.module.variables.len()).collect();
    }

    /// Each invocation writes its control point; then the first runs the patch constant function.
    fn run_hull(&mut self, main: &Plan, patch: &Plan) {
        let invocation = self.read_built_in(BuiltIn::InvocationId, Ty::UINT);
        self.run(main, invocation);
        let semantics = if self.options.vulkan_memory_model { OUTPUT_MEMORY_SEMANTICS } else { 0 };
        let memory = if semantics == 0 { Scope::Invocation } else { Scope::Workgroup };
        let operands = [Scope::Workgroup as u32, memory as u32, semantics].map(|word| self.builder.uint(word));
        self.builder.effect(Op::ControlBarrier, Ty::NONE, &operands);
        let is_first = self.builder.binary_with(BinaryOp::Equal, invocation, 0);
        self.when(is_first, &mut |this| this.run(patch, Value::NONE));
    }

    /// `hull` is the plan of the hull shader, if this is its patch constant function.
    fn plan(&mut self, id: FunctionId, hull: Option<&Plan>) -> Plan {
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
        declaration: &Declaration,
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
    fn special_parameter(&mut self, parameter: &Declaration, stage: Stage, hull: Option<&Plan>) -> Option<Source> {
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
        let wanted = TypeId::numeric(crate::types::Scalar::U32, Shape::of_length(corners as u8 + 1));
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

    /// `vertex` is the control point that a hull shader writes.
    fn run(&mut self, plan: &Plan, vertex: Value) {
        let function = &self.program[plan.function];
        let passed = plan.parameters.iter().zip(function.parameters()).map(|(&source, parameter)| match source {
            Source::Copied(None, _) => Passed::Copy(Held::Unset),
            Source::Copied(Some(node), _) => {
                self.builder.span = parameter.span;
                let held = self.stage_held(node, Value::NONE);
                Passed::Copy(self.read_input(held, parameter.ty))
            }
            Source::Direct(node) => self.by_reference(Held::Stage(node, Value::NONE), parameter.ty),
            Source::Storage(held @ Held::Deferred(_)) => Passed::Copy(held),
            Source::Storage(held) => self.by_reference(held, parameter.ty),
        });
        let mut passed: Vec<_> = passed.collect();
        self.builder.span = function.declaration.span;
        let result = self.inline(plan.function, &mut passed);
        let outputs = plan.parameters.iter().zip(passed).zip(function.parameters()).filter_map(
            |((source, passed), parameter)| {
                let (&Source::Copied(_, Some(node)), Passed::Copy(held)) = (source, passed) else { return None };
                Some((node, held, parameter.ty))
            },
        );
        for (node, held, ty) in plan.result.map(|node| (node, result, function.result())).into_iter().chain(outputs) {
            let target = match vertex {
                Value::NONE => self.stage_held(node, vertex),
                _ => self.stage_part(node, Value::NONE, Pick::Computed(vertex)),
            };
            self.assign(target, held, ty);
        }
    }

    /// Loads all that is not an array over vertices. What no code uses is removed later.
    pub(in crate::lower) fn read_input(&mut self, held: Held, ty: TypeId) -> Held {
        match held {
            Held::Stage(node, _) => match self.interface.nodes[node.0 as usize].0 {
                super::Node::Vertices(_) => held,
                super::Node::Leaf(_) => Held::Value(self.value_of(held, ty)),
                super::Node::Parts(_) => self.group_with(ty, &mut |this, index, part_ty| {
                    let part = this.part(held, ty, Pick::Fixed(index));
                    this.read_input(part, part_ty)
                }),
            },
            _ => self.snapshot(held, ty),
        }
    }

    /// Notes the call of `DispatchMesh`, which an amplification shader must make.
    pub fn note_mesh_dispatch(&mut self) {
        self.interface.dispatches_mesh = true;
    }
}

const MESH_OUTPUTS: Modifiers = Modifiers::VERTICES.with(Modifiers::INDICES).with(Modifiers::PRIMITIVES);

/// `AcquireRelease`, `OutputMemory`, `MakeAvailable` and `MakeVisible`.
const OUTPUT_MEMORY_SEMANTICS: u32 = 0x8 | 0x1000 | 0x2000 | 0x4000;
