//! The body of an entry point: it reads the inputs, inlines the function and writes the outputs.

use shader_build_reflect::Stage;
use spirv::{BuiltIn, Op, Scope};

use super::Interface;
use super::parameters::{Plan, Source};
use crate::hir::AttributeKind;
use crate::ir::{EntryPoint, Terminator, Ty, Value};
use crate::lower::calls::Passed;
use crate::lower::values::Pick;
use crate::lower::{Entry, Held, Lowerer};
use crate::types::TypeId;
use crate::types::fold::BinaryOp;

/// `AcquireRelease`, `OutputMemory`, `MakeAvailable` and `MakeVisible`.
const OUTPUT_MEMORY_SEMANTICS: u32 = 0x8 | 0x1000 | 0x2000 | 0x4000;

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
