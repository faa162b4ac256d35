//! An ash device under the validation layer, with the same methods as the wgpu one.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the context owns every object, and waits for each submission")]

use std::cell::RefCell;

use ash::vk;
use example_app::vulkan::Context;
use shader_build_runtime::ash::{
    Ash, BindGroup, Pool, Requirements, Sampler, StorageMut, StorageTexture, Texture, Uniform,
};
use shader_build_runtime::checks::{
    Fits, Follows, IsStage, Length, NoPush, PushOf, Pushed, SameVertices, TakesPush, stage,
};
use shader_build_runtime::{Compiled, Data, Entry, Groups, NoPixel, Result, Space, VertexBuffers, flavor};

pub const TARGET: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

pub struct Device {
    pools: RefCell<Vec<Pool>>,
    pub context: Context,
}

impl Drop for Device {
    fn drop(&mut self) {
        assert!(self.context.messages().is_empty() || std::thread::panicking(), "{:#?}", self.context.messages());
    }
}

impl Device {
    pub fn new(needs: Requirements) -> Device {
        Device { pools: RefCell::default(), context: Context::new(&needs).expect("a device; see scripts/test") }
    }

    pub fn uniform<T: Data>(&self, value: &T) -> Uniform<T> {
        self.context.uniform(value).unwrap()
    }

    pub fn uniforms<T: Data>(&self, values: &[T]) -> Uniform<T> {
        const STRIDE: usize = 256;
        let mut bytes = vec![0; STRIDE * values.len()];
        values.iter().zip(bytes.chunks_mut(STRIDE)).for_each(|(value, slot)| value.write_constant(slot));
        Uniform::from_parts(self.context.buffer(&bytes, Default::default()).unwrap(), 0, STRIDE as u64, values.len())
    }

    pub fn storage<T: Data>(&self, values: &[T]) -> StorageMut<T> {
        self.context.storage(values).unwrap()
    }

    pub fn read<T: Data>(&self, buffer: &StorageMut<T>) -> Vec<T> {
        self.context.read(buffer).unwrap()
    }

    /// Two grey texels side by side.
    pub fn texture(&self, [left, right]: [u8; 2]) -> Texture {
        self.context
            .image_of([2, 1], vk::Format::R8G8B8A8_UNORM, 1, [[left; 4], [right; 4]].as_flattened())
            .unwrap()
            .texture()
    }

    pub fn sampler(&self, repeats: bool) -> Sampler {
        let mode = if repeats { vk::SamplerAddressMode::REPEAT } else { vk::SamplerAddressMode::CLAMP_TO_EDGE };
        Sampler::from_raw(self.context.sampler(vk::SamplerCreateInfo::default().address_mode_u(mode)).unwrap())
    }

    /// The two floats that `write` stores in a texture.
    pub fn stored(&self, write: impl FnOnce(StorageTexture)) -> Vec<f32> {
        let image = self.context.image([2, 1], vk::Format::R32_SFLOAT, 1).unwrap();
        write(StorageTexture::from_raw(image.view, vk::Format::R32_SFLOAT));
        f32::slice_from_bytes(&self.context.download(&image, 4).unwrap())
    }

    pub fn bind<S: Space<Backend = Ash>>(&self, space: S) -> Result<BindGroup<S::Layout>> {
        let pool = unsafe { self.context.gpu().pool().room_for::<S::Layout>(1).build() }?;
        let group = unsafe { self.context.gpu().bind(pool.raw(), space) };
        self.pools.borrow_mut().push(pool);
        group
    }

    pub fn run<C>(
        &self,
        shader: Entry<C>,
        groups: impl Groups<Ash, Layouts: Fits<C, NoPixel>>,
        threads: u32,
    ) -> Result<()>
    where
        C: Compiled<flavor::Vulkan, Stage: IsStage<stage::ComputeShader, C>>,
        PushOf<C, NoPixel>: Pushed,
    {
        let pipeline = unsafe { self.context.gpu().compute_pipeline(shader).build() }?;
        unsafe { self.context.submit(|commands| pipeline.set(commands, groups).dispatch_threads([threads, 1, 1])) }
            .unwrap();
        Ok(())
    }

    pub fn run_pushing<C, T: Data>(
        &self,
        shader: Entry<C>,
        groups: impl Groups<Ash, Layouts: Fits<C, NoPixel>>,
        value: &T,
    ) where
        C: Compiled<
                flavor::Vulkan,
                Stage: IsStage<stage::ComputeShader, C>,
                Push = shader_build_runtime::checks::Uses<T>,
            >,
        C::Push: TakesPush<T>,
    {
        let pipeline = unsafe { self.context.gpu().compute_pipeline(shader).build() }.unwrap();
        unsafe { self.context.submit(|commands| pipeline.set(commands, groups).push(value).dispatch([1; 3])) }.unwrap();
    }

    /// The one pixel that `record` draws.
    pub fn pixel(&self, record: impl FnOnce(vk::CommandBuffer)) -> Vec<f32> {
        let target = self.context.image([1, 1], TARGET, 1).unwrap();
        unsafe {
            self.context.submit(|commands| self.context.pass(commands, Some(&target), None, || record(commands)))
        }
        .unwrap();
        f32::slice_from_bytes(&self.context.download(&target, 16).unwrap())
    }

    /// The one pixel that a draw gives.
    pub fn draw<V, P>(
        &self,
        (vertex, pixel): (Entry<V>, Entry<P>),
        groups: impl Groups<Ash, Layouts: Fits<V, P>>,
        buffers: impl VertexBuffers<Ash, Elements: SameVertices<V::Vertices>>,
    ) -> Vec<f32>
    where
        V: Compiled<flavor::Vulkan, Stage = stage::VertexShader, Push = NoPush>,
        P: Compiled<flavor::Vulkan, Stage = stage::PixelShader, Push = NoPush, Targets = Length<1>> + Follows<V>,
    {
        let pipeline = unsafe { self.context.gpu().render_pipeline(vertex).pixel(pixel, [TARGET]).build() }.unwrap();
        self.pixel(|commands| unsafe { pipeline.set(commands, groups).draw(buffers) })
    }
}
