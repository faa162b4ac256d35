//! A wgpu device, with the same methods as the ash one.

use std::sync::{Mutex, Once};

use example_app::with_wgpu::{download, pass};
use shader_build_runtime::checks::{Fits, Follows, IsStage, Length, NoPush, Pushed, SameVertices, TakesPush, stage};
use shader_build_runtime::wgpu::{
    BindGroup, Gpu, Requirements, Sampler, StorageMut, StorageTexture, Texture, Uniform, Wgpu,
};
use shader_build_runtime::{Compiled, Data, Entry, Groups, NoPixel, Result, Space, VertexBuffers, flavor};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

/// The validation layer's errors, which wgpu logs.
static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, about: &log::Metadata<'_>) -> bool {
        about.level() <= log::Level::Warn && about.target().starts_with("wgpu_hal::vulkan")
    }

    fn log(&self, record: &log::Record<'_>) {
        let text = record.args().to_string();
        // naga gives a layout to local arrays, whatever its input.
        if self.enabled(record.metadata())
            && text.starts_with("VALIDATION")
            && !text.contains("VUID-StandaloneSpirv-None-10684")
        {
            MESSAGES.lock().unwrap().push(text);
        }
    }

    fn flush(&self) {}
}

pub fn instance() -> wgpu::Instance {
    static LOGGER: Once = Once::new();
    LOGGER.call_once(|| {
        log::set_logger(&Logger).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
    });
    wgpu::Instance::default()
}

pub fn assert_silent() {
    let messages = std::mem::take(&mut *MESSAGES.lock().unwrap());
    assert!(messages.is_empty() || std::thread::panicking(), "{messages:#?}");
}

pub struct Device {
    pub gpu: Gpu,
    pub queue: wgpu::Queue,
}

impl Drop for Device {
    fn drop(&mut self) {
        assert_silent();
    }
}

pub fn texture_descriptor(width: u32, format: TextureFormat, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, ..Default::default() },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

impl Device {
    pub fn new(needs: Requirements) -> Device {
        let adapter =
            pollster::block_on(instance().request_adapter(&Default::default())).expect("a device; see scripts/test");
        let (device, queue) =
            pollster::block_on(adapter.request_device(&needs.device_descriptor(&adapter).unwrap())).unwrap();
        Device { gpu: Gpu::new(&device), queue }
    }

    pub fn uniform<T: Data>(&self, value: &T) -> Uniform<T> {
        self.gpu.uniform(value)
    }

    pub fn uniforms<T: Data>(&self, values: &[T]) -> Uniform<T> {
        self.gpu.uniforms(values)
    }

    pub fn storage<T: Data>(&self, values: &[T]) -> StorageMut<T> {
        self.gpu.storage_mut(values)
    }

    pub fn read<T: Data>(&self, buffer: &StorageMut<T>) -> Vec<T> {
        self.gpu.read(&self.queue, buffer).unwrap()
    }

    /// Two grey texels side by side.
    pub fn texture(&self, [left, right]: [u8; 2]) -> Texture {
        let (device, description) =
            (self.gpu.device(), texture_descriptor(2, TextureFormat::Rgba8Unorm, TextureUsages::empty()));
        let texture = device.create_texture_with_data(
            &self.queue,
            &description,
            Default::default(),
            [[left; 4], [right; 4]].as_flattened(),
        );
        self.gpu.texture(&texture).unwrap()
    }

    pub fn sampler(&self, repeats: bool) -> Sampler {
        let address_mode_u = if repeats { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge };
        self.gpu.sampler(&wgpu::SamplerDescriptor { address_mode_u, ..Default::default() })
    }

    /// The two floats that `write` stores in a texture.
    pub fn stored(&self, write: impl FnOnce(StorageTexture)) -> Vec<f32> {
        let texture = self.gpu.device().create_texture(&texture_descriptor(
            2,
            TextureFormat::R32Float,
            TextureUsages::STORAGE_BINDING,
        ));
        write(self.gpu.storage_texture(&texture, 0).unwrap());
        f32::slice_from_bytes(&download(&self.gpu, &self.queue, &texture).unwrap())
    }

    pub fn bind<S: Space<Backend = Wgpu>>(&self, space: S) -> Result<BindGroup<S::Layout>> {
        self.gpu.bind(space)
    }

    pub fn run<C>(
        &self,
        shader: Entry<C>,
        groups: impl Groups<Wgpu, Layouts: Fits<C, NoPixel>>,
        threads: u32,
    ) -> Result<()>
    where
        C: Compiled<flavor::Wgpu, Stage: IsStage<stage::ComputeShader, C>, Push: Pushed>,
    {
        let pipeline = self.gpu.compute_pipeline(shader).build()?;
        self.gpu.compute(&self.queue, |pass| pipeline.set(pass, groups).dispatch_threads([threads, 1, 1]));
        Ok(())
    }

    pub fn run_pushing<C, T: Data>(
        &self,
        shader: Entry<C>,
        groups: impl Groups<Wgpu, Layouts: Fits<C, NoPixel>>,
        value: &T,
    ) where
        C: Compiled<flavor::Wgpu, Stage: IsStage<stage::ComputeShader, C>, Push: TakesPush<T>>,
    {
        let pipeline = self.gpu.compute_pipeline(shader).build().unwrap();
        self.gpu.compute(&self.queue, |pass| pipeline.set(pass, groups).push(value).dispatch([1; 3]));
    }

    /// The one pixel that a draw gives.
    pub fn draw<V, P>(
        &self,
        (vertex, pixel): (Entry<V>, Entry<P>),
        groups: impl Groups<Wgpu, Layouts: Fits<V, P>>,
        buffers: impl VertexBuffers<Wgpu, Elements: SameVertices<V::Vertices>>,
    ) -> Vec<f32>
    where
        V: Compiled<flavor::Wgpu, Stage = stage::VertexShader, Push = NoPush>,
        P: Compiled<flavor::Wgpu, Stage = stage::PixelShader, Push = NoPush, Targets = Length<1>> + Follows<V>,
    {
        let device = self.gpu.device();
        let target =
            device.create_texture(&texture_descriptor(1, TextureFormat::Rgba32Float, TextureUsages::RENDER_ATTACHMENT));
        let pipeline = self.gpu.render_pipeline(vertex).pixel(pixel, [target.format()]).build().unwrap();
        let mut encoder = device.create_command_encoder(&Default::default());
        pass(&mut encoder, Some(&target.create_view(&Default::default())), None, |pass| {
            pipeline.set(pass, groups).draw(buffers)
        });
        self.queue.submit([encoder.finish()]);
        f32::slice_from_bytes(&download(&self.gpu, &self.queue, &target).unwrap())
    }
}
