//! The execution modes that an entry point's attributes ask for.

use shader_build_reflect::Stage;
use spirv::{Capability, ExecutionMode as Mode};

use crate::hir::{Attribute, AttributeKind, Declaration};
use crate::ir::Need;
use crate::lower::Lowerer;
use crate::options::Denormals;
use crate::source::Symbol;

const DOMAINS: &[(&str, Option<Mode>)] =
    &[("tri", Some(Mode::Triangles)), ("quad", Some(Mode::Quads)), ("isoline", Some(Mode::Isolines))];
const PARTITIONINGS: &[(&str, Option<Mode>)] = &[
    ("integer", Some(Mode::SpacingEqual)),
    ("fractional_even", Some(Mode::SpacingFractionalEven)),
    ("fractional_odd", Some(Mode::SpacingFractionalOdd)),
];
const HULL_TOPOLOGIES: &[(&str, Option<Mode>)] = &[
    ("point", Some(Mode::PointMode)),
    ("line", None),
    ("triangle_cw", Some(Mode::VertexOrderCw)),
    ("triangle_ccw", Some(Mode::VertexOrderCcw)),
];
/// In the order of their number of vertices.
pub const MESH_TOPOLOGIES: &[(&str, Option<Mode>)] = &[
    ("point", Some(Mode::OutputPoints)),
    ("line", Some(Mode::OutputLinesEXT)),
    ("triangle", Some(Mode::OutputTrianglesEXT)),
];

impl Lowerer<'_> {
    pub(super) fn set_modes(&mut self, declaration: &Declaration) {
        let stage = self.entry().stage;
        if stage == Stage::Pixel {
            self.entry().add_mode(Mode::OriginUpperLeft as u32, &[]);
        }
        for attribute in &declaration.attributes {
            self.set_mode(stage, attribute);
        }
        let has = |wanted: fn(&AttributeKind) -> bool| declaration.attributes.iter().any(|it| wanted(&it.kind));
        let lacks = match stage {
            Stage::Compute | Stage::Amplification | Stage::Mesh if self.entry().thread_group_size.is_none() => {
                Some("numthreads(X, Y, Z)")
            }
            Stage::Mesh if !has(|kind| matches!(kind, AttributeKind::OutputTopology(_))) => {
                Some("outputtopology(\"triangle\")")
            }
            Stage::Geometry if !has(|kind| matches!(kind, AttributeKind::MaxVertexCount(_))) => {
                Some("maxvertexcount(N)")
            }
            Stage::Hull if !has(|kind| matches!(kind, AttributeKind::OutputControlPoints(_))) => {
                Some("outputcontrolpoints(N)")
            }
            Stage::Hull if !has(|kind| matches!(kind, AttributeKind::PatchConstantFunction(_))) => {
                Some("patchconstantfunc(\"name\")")
            }
            _ => None,
        };
        if let Some(attribute) = lacks {
            self.error_at(declaration.span, format!("a {} shader needs the attribute `[{attribute}]`", stage.name()));
        }
        if stage == Stage::Geometry && !has(|kind| matches!(kind, AttributeKind::Instance(_))) {
            self.entry().add_mode(Mode::Invocations as u32, &[1]);
        }
        if self.for_wgpu() {
            return;
        }
        match self.options.denormals {
            Denormals::Any => {}
            Denormals::Preserve => self.entry().add_mode(Mode::DenormPreserve as u32, &[32]),
            Denormals::FlushToZero => self.entry().add_mode(Mode::DenormFlushToZero as u32, &[32]),
        }
        if self.options.maximal_reconvergence {
            self.entry().add_mode(Mode::MaximallyReconvergesKHR as u32, &[]);
        }
        if self.options.vulkan_memory_model {
            self.builder.module.needs.push((Need::Capability(Capability::VulkanMemoryModel), declaration.span));
        }
    }

    fn set_mode(&mut self, stage: Stage, attribute: &Attribute) {
        let may_reconverge = self.options.maximal_reconvergence || self.options.target_env.is_none();
        let mut add = |mode: Mode, operands: &[u32]| self.entry().add_mode(mode as u32, operands);
        match (&attribute.kind, stage) {
            (&AttributeKind::NumThreads(size), Stage::Compute | Stage::Amplification | Stage::Mesh) => {
                add(Mode::LocalSize, &size);
                self.entry().thread_group_size = Some(size);
                if size.contains(&0) {
                    self.error_at(attribute.span, "a thread group needs at least one thread in each dimension");
                } else if size.into_iter().try_fold(1, u32::checked_mul).is_none() {
                    self.error_at(attribute.span, "the number of threads in this group does not fit 32 bits");
                }
            }
            (&AttributeKind::MaxVertexCount(count), Stage::Geometry)
            | (&AttributeKind::OutputControlPoints(count), Stage::Hull) => {
                add(Mode::OutputVertices, &[count]);
            }
            (&AttributeKind::Instance(count), Stage::Geometry) => add(Mode::Invocations, &[count]),
            (AttributeKind::EarlyDepthStencil, Stage::Pixel) => add(Mode::EarlyFragmentTests, &[]),
            // DXC leaves this to the driver unless it may use these extensions.
            (AttributeKind::WaveOpsIncludeHelperLanes, Stage::Pixel) if may_reconverge => {
                add(Mode::MaximallyReconvergesKHR, &[]);
                add(Mode::RequireFullQuadsKHR, &[]);
            }
            (&AttributeKind::ExecutionMode(mode), _) => self.inline_mode(attribute.span, mode, &[]),
            (&AttributeKind::Domain(name), Stage::Hull | Stage::Domain) => {
                self.set_named_mode(name, DOMAINS, attribute)
            }
            (&AttributeKind::Partitioning(name), Stage::Hull) => self.set_named_mode(name, PARTITIONINGS, attribute),
            (&AttributeKind::OutputTopology(name), Stage::Hull) => {
                self.set_named_mode(name, HULL_TOPOLOGIES, attribute)
            }
            (&AttributeKind::OutputTopology(name), Stage::Mesh) => {
                self.set_named_mode(name, MESH_TOPOLOGIES, attribute)
            }
            _ => {}
        }
    }

    fn set_named_mode(&mut self, name: Symbol, choices: &[(&str, Option<Mode>)], attribute: &Attribute) {
        let name = self.names.text(name);
        match choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(name)) {
            Some((_, mode)) => mode.iter().for_each(|&mode| self.entry().add_mode(mode as u32, &[])),
            None => {
                let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
                self.error_at(
                    attribute.span,
                    format!("Vulkan has no \"{name}\" here; the choices are {}", names.join(", ")),
                );
            }
        }
    }

    /// Orders the accesses to rasterizer-ordered views, by making the whole shader the critical section.
    pub(super) fn interlock(&mut self) {
        use spirv::{BuiltIn, Op};
        if !self.interface.is_rasterizer_ordered || self.entry().stage != Stage::Pixel {
            return;
        }
        let reads = |wanted| self.interface.built_ins.iter().any(|known| known.0 == wanted);
        let mode = match (reads(BuiltIn::SampleId), reads(BuiltIn::ShadingRateKHR)) {
            (true, _) => Mode::SampleInterlockOrderedEXT,
            (_, true) => Mode::ShadingRateInterlockOrderedEXT,
            _ => Mode::PixelInterlockOrderedEXT,
        };
        self.entry().add_mode(mode as u32, &[]);
        // The input that chose the mode matters even if it is not read.
        if let Some(&(.., rate)) = self.interface.built_ins.iter().find(|known| known.0 == BuiltIn::ShadingRateKHR) {
            self.builder.variable_mut(rate).kept = true;
        }
        let body = self.entry().body;
        let begin = self.builder.prepend(body, Op::BeginInvocationInterlockEXT, crate::ir::Ty::NONE, &[]);
        self.builder.module[begin].flags |= crate::ir::flag::EFFECT;
        self.builder.effect(Op::EndInvocationInterlockEXT, crate::ir::Ty::NONE, &[]);
    }
}
