//! Building graphics pipelines.

use std::marker::PhantomData;

use ash::vk;

use super::pipeline::{Common, common_setters, kind};
use super::state::State;
use super::{Gpu, Pipeline};
use crate::checks::{Follows, IsStage, PrecedesGeometry, TakesTargets, late, stage};
use crate::flavor::Vulkan;
use crate::{Compiled, Entry, NoPixel, Result, Shader, Then};

/// The targets of a pixel shader that writes no colour.
pub const NO_TARGETS: [vk::Format; 0] = [];

/// A viewport over `extent` in which Y points up, as in Direct3D and wgpu. Shaders never flip it themselves.
pub fn viewport(extent: vk::Extent2D) -> vk::Viewport {
    let (width, height) = (extent.width as f32, extent.height as f32);
    vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }
}

/// A colour attachment. A format alone means no blending.
#[derive(Clone, Copy, Debug, Default)]
pub struct Target {
    /// Its format, which only dynamic rendering reads.
    pub format: vk::Format,
    /// Its blending and write mask.
    pub blend: vk::PipelineColorBlendAttachmentState,
}

impl From<vk::Format> for Target {
    fn from(format: vk::Format) -> Target {
        let blend = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        Target { format, blend }
    }
}

/// A graphics pipeline that is being described.
///
/// By default it draws filled triangle lists with dynamic rendering, a dynamic viewport and scissor, counter-clockwise
/// front faces, no culling, no depth and one sample.
#[derive(Debug)]
#[must_use = "`build` makes the pipeline"]
pub struct GraphicsBuilder<'a, K, F, P = NoPixel> {
    common: Common,
    state: State<'a>,
    marker: PhantomData<fn(K, F, P)>,
}

impl Gpu {
    /// Starts a pipeline with a vertex shader.
    pub fn render_pipeline<'a, V>(&self, vertex: Entry<V>) -> GraphicsBuilder<'a, kind::Render, V>
    where
        V: Compiled<Vulkan, Stage: IsStage<stage::VertexShader, V>>,
    {
        GraphicsBuilder { common: Common::new(self, vertex.into_module()), state: State::new(), marker: PhantomData }
    }

    /// Starts a pipeline with a mesh shader.
    pub fn mesh_pipeline<'a, M>(&self, mesh: Entry<M>) -> GraphicsBuilder<'a, kind::Mesh, M>
    where
        M: Compiled<Vulkan, Stage: IsStage<stage::MeshShader, M>>,
    {
        GraphicsBuilder { common: Common::new(self, mesh.into_module()), state: State::new(), marker: PhantomData }
    }
}

impl<'a, K, F: Shader> GraphicsBuilder<'a, K, F> {
    fn with<E: Compiled<Vulkan>, Front, Pixel>(mut self, entry: Entry<E>) -> GraphicsBuilder<'a, K, Front, Pixel> {
        self.common.modules.push(entry.into_module());
        GraphicsBuilder { common: self.common, state: self.state, marker: PhantomData }
    }

    /// Adds the pixel shader, with a format or a [`Target`] for each `SV_Target` that it writes, in order.
    pub fn pixel<P, const N: usize>(
        self,
        pixel: Entry<P>,
        targets: [impl Into<Target>; N],
    ) -> GraphicsBuilder<'a, K, F, P>
    where
        P: Compiled<Vulkan, Stage: IsStage<stage::PixelShader, P>, Targets: TakesTargets<N, P>> + Follows<F>,
    {
        const { late::agree(F::STAGES, P::INFO) };
        let GraphicsBuilder { mut common, mut state, .. } = self;
        common.modules.push(pixel.into_module());
        state.set_targets(P::INFO, &targets.map(Into::into));
        GraphicsBuilder { common, state, marker: PhantomData }
    }
}

/// A vertex shader with its hull and domain shaders.
type Tessellated<V, H, D> = Then<Then<V, H>, D>;

impl<'a, F: Shader> GraphicsBuilder<'a, kind::Render, F> {
    /// Adds the hull and domain shaders, and draws patches of `points` vertices.
    pub fn tessellation<H, D>(
        mut self,
        hull: Entry<H>,
        domain: Entry<D>,
        points: u32,
    ) -> GraphicsBuilder<'a, kind::Render, Tessellated<F, H, D>>
    where
        F::Stage: IsStage<stage::VertexShader, F>,
        H: Compiled<Vulkan, Stage: IsStage<stage::HullShader, H>> + Follows<F>,
        D: Compiled<Vulkan, Stage: IsStage<stage::DomainShader, D>> + Follows<H>,
    {
        const { late::agree(F::STAGES, H::INFO) };
        const { late::agree(Then::<F, H>::STAGES, D::INFO) };
        (self.state.input_assembly.topology, self.state.patch_points) = (vk::PrimitiveTopology::PATCH_LIST, points);
        self.common.modules.push(hull.into_module());
        self.with(domain)
    }

    /// Adds the geometry shader.
    pub fn geometry<G>(self, geometry: Entry<G>) -> GraphicsBuilder<'a, kind::Render, Then<F, G>>
    where
        F::Stage: PrecedesGeometry,
        G: Compiled<Vulkan, Stage: IsStage<stage::GeometryShader, G>> + Follows<F>,
    {
        const { late::agree(F::STAGES, G::INFO) };
        self.with(geometry)
    }
}

impl<'a, M: Compiled<Vulkan>> GraphicsBuilder<'a, kind::Mesh, M> {
    /// Puts an amplification shader before the mesh shader.
    pub fn amplification<A>(self, amplification: Entry<A>) -> GraphicsBuilder<'a, kind::Mesh, Then<A, M>>
    where
        A: Compiled<Vulkan, Stage: IsStage<stage::AmplificationShader, A>>,
    {
        const { late::agree(A::STAGES, M::INFO) };
        let mut builder = self.with(amplification);
        builder.common.modules.rotate_right(1);
        builder
    }
}

impl<'a, K, F: Shader, P: Shader> GraphicsBuilder<'a, K, F, P> {
    common_setters!();

    /// Describes an attachment that the pixel shader does not write.
    pub fn unwritten_target(mut self, location: u32, format: vk::Format) -> Self {
        self.state.set_target(location, Target { format, ..Target::default() });
        self
    }

    /// Tests depth with `LESS`, and writes it, in an attachment of this format.
    pub fn depth(self, format: vk::Format) -> Self {
        let state = vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(true).depth_write_enable(true);
        self.depth_stencil(format, state.depth_compare_op(vk::CompareOp::LESS))
    }

    /// Sets the depth and stencil state, for an attachment of this format.
    pub fn depth_stencil(mut self, format: vk::Format, state: vk::PipelineDepthStencilStateCreateInfo<'a>) -> Self {
        (self.state.depth_format, self.state.depth_stencil) = (format, state);
        self
    }

    /// Sets the topology and primitive restart.
    pub fn input_assembly(mut self, state: vk::PipelineInputAssemblyStateCreateInfo<'a>) -> Self {
        self.state.input_assembly = state;
        self
    }

    /// Changes culling, depth bias and the rest of the rasterization state.
    pub fn rasterization(
        mut self,
        change: impl FnOnce(vk::PipelineRasterizationStateCreateInfo<'a>) -> vk::PipelineRasterizationStateCreateInfo<'a>,
    ) -> Self {
        self.state.rasterization = change(self.state.rasterization);
        self
    }

    /// Sets the multisample state.
    pub fn multisample(mut self, state: vk::PipelineMultisampleStateCreateInfo<'a>) -> Self {
        self.state.multisample = state;
        self
    }

    /// Makes more of the state dynamic.
    pub fn dynamic(mut self, states: &[vk::DynamicState]) -> Self {
        let new: Vec<_> = states.iter().filter(|state| !self.state.dynamic.contains(state)).collect();
        self.state.dynamic.extend(new);
        self
    }

    /// Draws in a subpass of a render pass instead of with dynamic rendering.
    pub fn render_pass(mut self, render_pass: vk::RenderPass, subpass: u32) -> Self {
        self.state.render_pass = Some((render_pass, subpass));
        self
    }

    /// Draws into the layers that `mask` has bits for, with dynamic rendering.
    pub fn multiview(mut self, mask: u32) -> Self {
        self.state.view_mask = mask;
        self
    }

    /// Makes the pipeline.
    ///
    /// # Safety
    /// What was given to the builder must be valid for `vkCreateGraphicsPipelines`.
    pub unsafe fn build(self) -> Result<Pipeline<K, F, P>> {
        let declared = Pipeline::<K, F, P>::DECLARED;
        // SAFETY: the caller's promise.
        Pipeline::of(unsafe { self.state.build(self.common, F::INFO, declared) })
    }

    /// Lets `create` change or extend the finished description, and make the pipeline of it.
    ///
    /// # Safety
    /// As for [`build`](Self::build). `create` must return a new pipeline with the stages and layout that it is given.
    pub unsafe fn build_with(
        self,
        create: impl FnOnce(vk::GraphicsPipelineCreateInfo<'_>) -> ash::prelude::VkResult<vk::Pipeline>,
    ) -> Result<Pipeline<K, F, P>> {
        let declared = Pipeline::<K, F, P>::DECLARED;
        // SAFETY: the caller's promise.
        Pipeline::of(unsafe { self.state.build_with(self.common, F::INFO, declared, create) })
    }
}
