//! Draws and dispatches.

use std::marker::PhantomData;
use std::ops::Range;

use super::{ComputePipeline, RenderPipeline, Wgpu};
use crate::checks::{Belong, Fits, Layouts, NoPush, PushOf, Pushed, SameVertices, TakesPush, late};
use crate::data::with_push_bytes;
use crate::spirv::groups_for;
use crate::{Buffer, BufferRange, Data, Groups, Index, NoPixel, Shader, VertexBuffers};

/// A render pass with a pipeline and its groups set. `Pending` is the push constants that are still to be given.
#[derive(Debug)]
pub struct Draw<'a, 'pass, V, P, Pending> {
    pass: &'a mut wgpu::RenderPass<'pass>,
    groups: u64,
    instances: Option<Range<u32>>,
    marker: PhantomData<fn(V, P, Pending)>,
}

/// A compute pass with a pipeline and its groups set. `Pending` is the push constants that are still to be given.
#[derive(Debug)]
pub struct Dispatch<'a, 'pass, C, Pending> {
    pass: &'a mut wgpu::ComputePass<'pass>,
    groups: u64,
    group_size: [u32; 3],
    marker: PhantomData<fn(C, Pending)>,
}

impl<V: Shader, P: Shader> RenderPipeline<V, P> {
    /// Sets this pipeline and its groups. Groups of spaces that it declares and does not use are skipped.
    #[inline]
    pub fn set<'a, 'pass, G>(
        &self,
        pass: &'a mut wgpu::RenderPass<'pass>,
        groups: G,
    ) -> Draw<'a, 'pass, V, P, PushOf<V, P>>
    where
        G: Groups<Wgpu, Layouts: Fits<V, P>>,
    {
        pass.set_pipeline(self.raw());
        let mut draw = Draw { pass, groups: self.groups, instances: None, marker: PhantomData };
        draw.set_groups(&groups);
        draw
    }
}

impl<C: Shader> ComputePipeline<C> {
    /// Sets this pipeline and its groups. Groups of spaces that it declares and does not use are skipped.
    #[inline]
    pub fn set<'a, 'pass, G>(
        &self,
        pass: &'a mut wgpu::ComputePass<'pass>,
        groups: G,
    ) -> Dispatch<'a, 'pass, C, C::Push>
    where
        G: Groups<Wgpu, Layouts: Fits<C, NoPixel>>,
    {
        pass.set_pipeline(self.raw());
        let mut dispatch = Dispatch { pass, groups: self.groups, group_size: self.group_size, marker: PhantomData };
        dispatch.set_groups(&groups);
        dispatch
    }
}

/// What draws and dispatches have in common. wgpu's two kinds of pass share no trait.
macro_rules! common_commands {
    ($front:ty, $pixel:ty, $pass:ident) => {
        #[inline]
        fn set_groups<G: Groups<Wgpu>>(&mut self, groups: &G) {
            const { late::same_use(G::Layouts::LIST, [<$front>::INFO, <$pixel>::INFO]) };
            groups.each(self.groups, |set, group, offsets| self.pass.set_bind_group(set, group, offsets));
        }

        /// Replaces some of the groups, and keeps the rest.
        #[inline]
        pub fn rebind<G: Groups<Wgpu, Layouts: Belong<$front, $pixel>>>(&mut self, groups: G) -> &mut Self {
            self.set_groups(&groups);
            self
        }

        #[inline]
        fn send<T: Data>(&mut self, value: &T, used: bool) {
            if used {
                with_push_bytes(value, |bytes| self.pass.set_immediates(0, bytes));
            }
        }

        /// wgpu's pass, for any other command.
        pub fn raw(&mut self) -> &mut wgpu::$pass<'pass> {
            self.pass
        }
    };
}

#[inline]
fn slice(range: &BufferRange<Wgpu>) -> wgpu::BufferSlice<'_> {
    range.buffer.slice(range.offset..range.offset + range.size)
}

impl<'pass, V: Shader, P: Shader, Pending> Draw<'_, 'pass, V, P, Pending> {
    common_commands!(V, P, RenderPass);

    /// Sets the push constants.
    #[inline]
    pub fn push<T: Data>(&mut self, value: &T) -> Draw<'_, 'pass, V, P, NoPush>
    where
        PushOf<V, P>: TakesPush<T>,
    {
        self.send(value, PushOf::<V, P>::USED);
        Draw { pass: self.pass, groups: self.groups, instances: self.instances.clone(), marker: PhantomData }
    }

    /// Chooses the instances of the draws to come. The default is one, or as many as an instance buffer holds.
    #[inline]
    pub fn instances(&mut self, instances: Range<u32>) -> &mut Self {
        self.instances = Some(instances);
        self
    }

    /// Sets the vertex buffers, and returns wgpu's pass for an indirect draw or one of a part of them.
    #[inline]
    pub fn vertex_buffers<B>(&mut self, buffers: &B) -> &mut wgpu::RenderPass<'pass>
    where
        B: VertexBuffers<Wgpu, Elements: SameVertices<V::Vertices>>,
        Pending: Pushed,
    {
        for (slot, (range, _)) in (0..).zip(buffers.buffers().as_ref()) {
            self.pass.set_vertex_buffer(slot, slice(range));
        }
        self.pass
    }

    /// Draws all the vertices of `buffers`.
    #[inline]
    pub fn draw<B>(&mut self, buffers: B)
    where
        B: VertexBuffers<Wgpu, Elements: SameVertices<V::Vertices>>,
        Pending: Pushed,
    {
        let (vertices, instances) = buffers.counts(V::INFO);
        let instances = self.instances.clone().unwrap_or(0..instances);
        if vertices > 0 && !instances.is_empty() {
            self.vertex_buffers(&buffers).draw(0..vertices, instances);
        }
    }

    /// Draws all of `indices`.
    #[inline]
    pub fn draw_indexed<B, I: Index, A>(&mut self, buffers: B, indices: &Buffer<Wgpu, I, A>)
    where
        B: VertexBuffers<Wgpu, Elements: SameVertices<V::Vertices>>,
        Pending: Pushed,
    {
        let instances = self.instances.clone().unwrap_or(0..buffers.counts(V::INFO).1);
        if !indices.is_empty() && !instances.is_empty() {
            let format = if I::SIZE == 2 { wgpu::IndexFormat::Uint16 } else { wgpu::IndexFormat::Uint32 };
            self.pass.set_index_buffer(slice(&indices.range), format);
            self.vertex_buffers(&buffers).draw_indexed(0..indices.len() as u32, 0, instances);
        }
    }
}

impl<'pass, C: Shader, Pending> Dispatch<'_, 'pass, C, Pending> {
    common_commands!(C, NoPixel, ComputePass);

    /// Sets the push constants.
    #[inline]
    pub fn push<T: Data>(&mut self, value: &T) -> Dispatch<'_, 'pass, C, NoPush>
    where
        C::Push: TakesPush<T>,
    {
        self.send(value, C::Push::USED);
        Dispatch { pass: self.pass, groups: self.groups, group_size: self.group_size, marker: PhantomData }
    }

    /// Runs this many thread groups.
    #[inline]
    pub fn dispatch(&mut self, [x, y, z]: [u32; 3])
    where
        Pending: Pushed,
    {
        self.pass.dispatch_workgroups(x, y, z);
    }

    /// Runs enough thread groups to have this many threads. The last groups may have more.
    #[inline]
    pub fn dispatch_threads(&mut self, threads: [u32; 3])
    where
        Pending: Pushed,
    {
        self.dispatch(groups_for(threads, self.group_size));
    }

    /// Runs as many thread groups as the first element of `groups` says.
    pub fn dispatch_indirect<A>(&mut self, groups: &Buffer<Wgpu, [u32; 3], A>)
    where
        Pending: Pushed,
    {
        self.pass.dispatch_workgroups_indirect(groups.raw(), groups.range.offset);
    }
}
