//! Building render pipelines.

use std::marker::PhantomData;
use std::num::NonZeroU32;

use super::pipeline::{Common, common_setters};
use super::{Gpu, RenderPipeline};
use crate::checks::{Follows, IsStage, TakesTargets, late, stage};
use crate::info::{EntryInfo, VertexBufferInfo, pipeline_error};
use crate::{Compiled, Entry, NoPixel, Result, Shader, VertexFormat, flavor};

/// The targets of a pixel shader that writes no colour.
pub const NO_TARGETS: [wgpu::TextureFormat; 0] = [];

impl Gpu {
    /// Starts a render pipeline. Its defaults are wgpu's: triangle lists, no culling, no depth and one sample.
    pub fn render_pipeline<V>(&self, vertex: Entry<V>) -> RenderBuilder<V>
    where
        V: Compiled<flavor::Wgpu, Stage: IsStage<stage::VertexShader, V>>,
    {
        RenderBuilder { common: Common::new(self, vertex.into_module()), state: State::default(), marker: PhantomData }
    }
}

/// The depth state of a pipeline: wgpu's own, or a format, which tests with `Less` and writes.
pub trait DepthState {
    /// wgpu's form of it.
    fn state(self) -> wgpu::DepthStencilState;
}

impl DepthState for wgpu::DepthStencilState {
    fn state(self) -> wgpu::DepthStencilState {
        self
    }
}

impl DepthState for wgpu::TextureFormat {
    fn state(self) -> wgpu::DepthStencilState {
        let (depth_write_enabled, depth_compare) = (Some(true), Some(wgpu::CompareFunction::Less));
        wgpu::DepthStencilState {
            format: self,
            depth_write_enabled,
            depth_compare,
            stencil: Default::default(),
            bias: Default::default(),
        }
    }
}

#[derive(Debug, Default)]
struct State {
    targets: Vec<Option<wgpu::ColorTargetState>>,
    primitive: wgpu::PrimitiveState,
    depth: Option<wgpu::DepthStencilState>,
    multisample: wgpu::MultisampleState,
    multiview: Option<NonZeroU32>,
}

impl State {
    fn set_targets(&mut self, pixel: &EntryInfo, targets: &[wgpu::ColorTargetState]) {
        pixel.targets.iter().zip(targets).for_each(|(&location, target)| self.set_target(location, target.clone()));
    }

    fn set_target(&mut self, location: u32, target: wgpu::ColorTargetState) {
        let location = location.min(64) as usize;
        self.targets.resize(self.targets.len().max(location + 1), None);
        self.targets[location] = Some(target);
    }
}

/// A render pipeline that is being described.
#[derive(Debug)]
#[must_use = "`build` makes the pipeline"]
pub struct RenderBuilder<V, P = NoPixel> {
    common: Common,
    state: State,
    marker: PhantomData<fn(V, P)>,
}

impl<V: Shader> RenderBuilder<V> {
    /// Adds the pixel shader, with a format or a `ColorTargetState` for each `SV_Target` that it writes, in order.
    pub fn pixel<P, const N: usize>(
        mut self,
        pixel: Entry<P>,
        targets: [impl Into<wgpu::ColorTargetState>; N],
    ) -> RenderBuilder<V, P>
    where
        P: Compiled<flavor::Wgpu, Stage: IsStage<stage::PixelShader, P>, Targets: TakesTargets<N, P>> + Follows<V>,
    {
        const { late::agree(V::STAGES, P::INFO) };
        const { late::fit_wgpu_groups(V::INFO, P::INFO) };
        self.common.modules.push(pixel.into_module());
        self.state.set_targets(P::INFO, &targets.map(Into::into));
        RenderBuilder { common: self.common, state: self.state, marker: PhantomData }
    }
}

impl<V: Shader, P: Shader> RenderBuilder<V, P> {
    common_setters!();

    /// Describes an attachment of the pass that the pixel shader does not write.
    pub fn unwritten_target(mut self, location: u32, format: wgpu::TextureFormat) -> Self {
        self.state.set_target(
            location,
            wgpu::ColorTargetState { format, blend: None, write_mask: wgpu::ColorWrites::empty() },
        );
        self
    }

    /// Sets the depth and stencil state.
    pub fn depth(mut self, depth: impl DepthState) -> Self {
        self.state.depth = Some(depth.state());
        self
    }

    /// Sets the topology, culling and the rest of the primitive state.
    pub fn primitive(mut self, primitive: wgpu::PrimitiveState) -> Self {
        self.state.primitive = primitive;
        self
    }

    /// Sets the multisample state.
    pub fn multisample(mut self, multisample: wgpu::MultisampleState) -> Self {
        self.state.multisample = multisample;
        self
    }

    /// Draws into the layers that `mask` has bits for.
    pub fn multiview(mut self, mask: NonZeroU32) -> Self {
        self.state.multiview = Some(mask);
        self
    }

    /// Makes the pipeline.
    ///
    /// # Errors
    /// If the device lacks something that a shader needs, a permutation is excluded, or wgpu refuses the state.
    pub fn build(self) -> Result<RenderPipeline<V, P>> {
        let (raw, groups) = build_render(self.common, self.state, V::INFO, P::INFO)?;
        let mut pipeline = RenderPipeline::from_raw(raw);
        pipeline.groups = groups;
        Ok(pipeline)
    }
}

/// The layouts of a vertex shader's buffers, for building a pipeline by hand.
#[derive(Clone, Debug)]
pub struct VertexLayouts(Vec<(VertexBufferInfo, Vec<wgpu::VertexAttribute>)>);

impl VertexLayouts {
    /// Those of the entry point with this table.
    ///
    /// # Errors
    /// If it reads 64-bit integers, for which wgpu has no format.
    pub fn of(vertex: &EntryInfo) -> Result<VertexLayouts> {
        let attribute = |&(shader_location, offset, format): &(u32, u32, VertexFormat)| {
            let lacking = || pipeline_error(&[vertex], format!("wgpu has no vertex format {format:?}"));
            Ok(wgpu::VertexAttribute {
                format: format.to_wgpu().ok_or_else(lacking)?,
                offset: offset.into(),
                shader_location,
            })
        };
        let buffer =
            |buffer: &VertexBufferInfo| Ok((*buffer, buffer.attributes.iter().map(attribute).collect::<Result<_>>()?));
        vertex.vertex_buffers.iter().map(buffer).collect::<Result<_>>().map(VertexLayouts)
    }

    /// What `wgpu::VertexState::buffers` takes.
    pub fn buffers(&self) -> Vec<Option<wgpu::VertexBufferLayout<'_>>> {
        let layouts = self.0.iter().map(|(buffer, attributes)| {
            let step_mode =
                if buffer.per_instance { wgpu::VertexStepMode::Instance } else { wgpu::VertexStepMode::Vertex };
            Some(wgpu::VertexBufferLayout { array_stride: buffer.stride.into(), step_mode, attributes })
        });
        layouts.collect()
    }
}

fn build_render(
    common: Common,
    state: State,
    vertex: &'static EntryInfo,
    pixel: &EntryInfo,
) -> Result<(wgpu::RenderPipeline, u64)> {
    let layouts = VertexLayouts::of(vertex)?;
    let buffers = layouts.buffers();
    common.build(|device, parts| {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(parts.label),
            layout: Some(parts.layout),
            vertex: wgpu::VertexState {
                module: &parts.modules[0],
                entry_point: Some(vertex.name),
                compilation_options: parts.options.clone(),
                buffers: &buffers,
            },
            fragment: parts.modules.get(1).map(|module| wgpu::FragmentState {
                module,
                entry_point: Some(pixel.name),
                compilation_options: parts.options,
                targets: &state.targets,
            }),
            primitive: state.primitive,
            depth_stencil: state.depth.clone(),
            multisample: state.multisample,
            multiview_mask: state.multiview,
            cache: parts.cache,
        })
    })
}
