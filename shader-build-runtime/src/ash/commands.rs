//! Recording draws and dispatches.

use std::marker::PhantomData;
use std::ops::Range;

use ash::vk;

use super::pipeline::{Built, kind};
use super::{Ash, Pipeline};
use crate::checks::{Belong, Fits, NoPush, PushOf, Pushed, SameVertices, TakesPush};
use crate::data::with_push_bytes;
use crate::spirv::groups_for;
use crate::{Buffer, Data, Groups, Index, Shader, VertexBuffers};

/// The longest tuples that are [`Groups`] and [`VertexBuffers`].
const MOST_GROUPS: usize = 12;
const MOST_BUFFERS: usize = 8;

/// A command buffer with a pipeline and its sets bound. `Pending` is the push constants that are still to be given.
///
/// # Safety
/// Each method records commands, and has their rules: the buffer is recording and no other thread uses it, and what
/// is given stays alive until it has run.
#[derive(Debug)]
pub struct Commands<'a, K, F, P, Pending> {
    pipeline: &'a Built,
    raw: vk::CommandBuffer,
    instances: Option<Range<u32>>,
    marker: PhantomData<fn(K, F, P, Pending)>,
}

impl<K: kind::Kind, F: Shader, P: Shader> Pipeline<K, F, P> {
    /// Binds this pipeline and its sets. Sets that it declares and its layout lacks are skipped.
    ///
    /// # Safety
    /// See [`Commands`].
    #[inline]
    pub unsafe fn set<G>(&self, commands: vk::CommandBuffer, groups: G) -> Commands<'_, K, F, P, PushOf<F, P>>
    where
        G: Groups<Ash, Layouts: Fits<F, P>>,
    {
        let recorder = Commands { pipeline: &self.built, raw: commands, instances: None, marker: PhantomData };
        // SAFETY: the caller's promise.
        unsafe {
            recorder.device().cmd_bind_pipeline(commands, K::BIND_POINT, self.built.raw);
            recorder.bind_sets(&groups);
        }
        recorder
    }
}

impl<'a, K: kind::Kind, F: Shader, P: Shader, Pending> Commands<'a, K, F, P, Pending> {
    #[inline]
    fn device(&self) -> &'a ash::Device {
        self.pipeline.gpu.device()
    }

    /// Binds each run of consecutive sets with one command. Dynamic offsets, which are rare, end a run.
    #[inline(always)]
    unsafe fn bind_sets(&self, groups: &impl Groups<Ash>) {
        // SAFETY: the caller's promise. The types show that each set has the layout's own set layout.
        let bind = |first, sets: &[_], offsets: &[_]| unsafe {
            self.device().cmd_bind_descriptor_sets(
                self.raw,
                K::BIND_POINT,
                self.pipeline.layout.raw(),
                first,
                sets,
                offsets,
            );
        };
        let (mut run, mut first, mut length) = ([vk::DescriptorSet::null(); MOST_GROUPS], 0, 0);
        groups.each(self.pipeline.groups, |number, &set, offsets| {
            if length > 0 && (number != first + length as u32 || !offsets.is_empty()) {
                bind(first, &run[..std::mem::take(&mut length)], &[]);
            }
            if offsets.is_empty() {
                (first, run[length]) = (number - length as u32, set);
                length += 1;
            } else {
                bind(number, &[set], offsets);
            }
        });
        if length > 0 {
            bind(first, &run[..length], &[]);
        }
    }

    /// Replaces some of the sets, and keeps the rest.
    ///
    /// # Safety
    /// See [`Commands`].
    #[inline]
    pub unsafe fn rebind<G: Groups<Ash, Layouts: Belong<F, P>>>(&mut self, groups: G) -> &mut Self {
        // SAFETY: the caller's promise.
        unsafe { self.bind_sets(&groups) };
        self
    }

    /// Sets the push constants.
    ///
    /// # Safety
    /// See [`Commands`].
    #[inline]
    pub unsafe fn push<T: Data>(&mut self, value: &T) -> Commands<'a, K, F, P, NoPush>
    where
        PushOf<F, P>: TakesPush<T>,
    {
        if PushOf::<F, P>::USED {
            let layout = &self.pipeline.layout;
            // SAFETY: the caller's promise. The layout's range covers a `T`.
            with_push_bytes(value, |bytes| unsafe {
                self.device().cmd_push_constants(self.raw, layout.raw(), layout.push_stages, 0, bytes)
            });
        }
        Commands { pipeline: self.pipeline, raw: self.raw, instances: self.instances.clone(), marker: PhantomData }
    }

    /// The command buffer, for a command of an extension, such as drawing meshes or tracing rays.
    pub fn ready(&self) -> vk::CommandBuffer
    where
        Pending: Pushed,
    {
        self.raw
    }
}

impl<F: Shader, P: Shader, Pending> Commands<'_, kind::Render, F, P, Pending> {
    /// Chooses the instances of the draws to come. The default is one, or as many as an instance buffer holds.
    #[inline]
    pub fn instances(&mut self, instances: Range<u32>) -> &mut Self {
        self.instances = Some(instances);
        self
    }

    /// Binds the vertex buffers, and returns the command buffer for an indirect draw or one of a part of them.
    ///
    /// # Safety
    /// See [`Commands`].
    #[inline]
    pub unsafe fn vertex_buffers<B>(&mut self, buffers: &B) -> vk::CommandBuffer
    where
        B: VertexBuffers<Ash, Elements: SameVertices<F::Vertices>>,
        Pending: Pushed,
    {
        let (mut raw, mut offsets, given) = ([vk::Buffer::null(); MOST_BUFFERS], [0; MOST_BUFFERS], buffers.buffers());
        for (slot, (range, _)) in given.as_ref().iter().enumerate() {
            (raw[slot], offsets[slot]) = (range.buffer, range.offset);
        }
        if let count @ 1.. = given.as_ref().len() {
            // SAFETY: the caller's promise.
            unsafe { self.device().cmd_bind_vertex_buffers(self.raw, 0, &raw[..count], &offsets[..count]) };
        }
        self.raw
    }

    /// Draws all the vertices of `buffers`.
    ///
    /// # Safety
    /// See [`Commands`].
    #[inline]
    pub unsafe fn draw<B>(&mut self, buffers: B)
    where
        B: VertexBuffers<Ash, Elements: SameVertices<F::Vertices>>,
        Pending: Pushed,
    {
        let (vertices, instances) = buffers.counts(F::INFO);
        let instances = self.instances.clone().unwrap_or(0..instances);
        // SAFETY: the caller's promise.
        unsafe {
            self.device().cmd_draw(self.vertex_buffers(&buffers), vertices, instances.len() as u32, 0, instances.start)
        };
    }

    /// Draws all of `indices`.
    ///
    /// # Safety
    /// See [`Commands`].
    #[inline]
    pub unsafe fn draw_indexed<B, I: Index, A>(&mut self, buffers: B, indices: &Buffer<Ash, I, A>)
    where
        B: VertexBuffers<Ash, Elements: SameVertices<F::Vertices>>,
        Pending: Pushed,
    {
        let instances = self.instances.clone().unwrap_or(0..buffers.counts(F::INFO).1);
        let ty = if I::SIZE == 2 { vk::IndexType::UINT16 } else { vk::IndexType::UINT32 };
        // SAFETY: the caller's promise.
        unsafe {
            self.device().cmd_bind_index_buffer(
                self.vertex_buffers(&buffers),
                *indices.raw(),
                indices.range.offset,
                ty,
            );
            self.device().cmd_draw_indexed(
                self.raw,
                indices.len() as u32,
                instances.len() as u32,
                0,
                0,
                instances.start,
            );
        }
    }
}

impl<C: Shader, P: Shader, Pending> Commands<'_, kind::Compute, C, P, Pending> {
    /// Runs this many thread groups.
    ///
    /// # Safety
    /// See [`Commands`].
    #[inline]
    pub unsafe fn dispatch(&mut self, [x, y, z]: [u32; 3])
    where
        Pending: Pushed,
    {
        // SAFETY: the caller's promise.
        unsafe { self.device().cmd_dispatch(self.raw, x, y, z) };
    }

    /// Runs enough thread groups to have this many threads. The last groups may have more.
    ///
    /// # Safety
    /// See [`Commands`].
    #[inline]
    pub unsafe fn dispatch_threads(&mut self, threads: [u32; 3])
    where
        Pending: Pushed,
    {
        // SAFETY: the caller's promise.
        unsafe { self.dispatch(groups_for(threads, self.pipeline.group_size)) };
    }

    /// Runs as many thread groups as the first element of `groups` says.
    ///
    /// # Safety
    /// See [`Commands`].
    pub unsafe fn dispatch_indirect<A>(&mut self, groups: &Buffer<Ash, [u32; 3], A>)
    where
        Pending: Pushed,
    {
        // SAFETY: the caller's promise.
        unsafe { self.device().cmd_dispatch_indirect(self.raw, *groups.raw(), groups.range.offset) };
    }
}
