//! Shows the scene in a window, and reloads its shaders when they are saved. The space bar sets the spheres moving.

use std::sync::Arc;
use std::time::Instant;

use shader_build_reload::{Code, Hot, Reloader};
use shader_build_runtime::wgpu::Gpu;
use shader_build_runtime::{Compiled, Entry, Error, flavor};
use wgpu::CurrentSurfaceTexture;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

use crate::Result;
use crate::pipelines::{self, Pipelines};
use crate::with_wgpu::{Renderer, open_device};

/// Runs until the window is closed.
pub fn run([width, height]: [u32; 2]) -> Result<()> {
    let (events, reloader) = (EventLoop::new()?, shader_build_reload::reloader!()?);
    let waker = events.create_proxy();
    reloader.on_event(move || _ = waker.send_event(()));
    let mut app = App { reloader, size: LogicalSize::new(width, height), view: None, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

impl pipelines::Code for Code {
    fn of<E: Compiled<flavor::Wgpu>>(&mut self, entry: Entry<E>) -> Entry<E> {
        self.wgpu(entry)
    }
}

/// Builds one pipeline again if its shaders have new code, and says whether it did.
type Update = Box<dyn FnMut(&mut Pipelines) -> Result<bool>>;

fn updates<T: Clone + 'static>(mut hot: Hot<T, Error>, field: fn(&mut Pipelines) -> &mut T) -> Update {
    Box::new(move |pipelines| {
        let changed = hot.update()?.is_some();
        field(pipelines).clone_from(&hot);
        Ok(changed)
    })
}

struct App {
    reloader: Reloader,
    size: LogicalSize<u32>,
    view: Option<View>,
    outcome: Result<()>,
}

impl App {
    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes().with_title("shader-build").with_inner_size(self.size);
        let window = events.create_window(attributes).map_err(Into::into);
        let opened = window.and_then(|window| View::new(window, &self.reloader)).map(|view| self.view = Some(view));
        self.stop_on_error(events, opened);
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.reloader.events().iter().for_each(|event| println!("{event}"));
        self.view.iter_mut().for_each(View::reload);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(view) = &mut self.view else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::KeyboardInput { event: KeyEvent { logical_key, state, .. }, .. }
                if logical_key == NamedKey::Space && state.is_pressed() =>
            {
                view.last_frame = view.last_frame.xor(Some(Instant::now()));
                view.window.request_redraw();
            }
            WindowEvent::RedrawRequested => {
                let drawn = view.draw();
                self.stop_on_error(events, drawn);
            }
            _ => {}
        }
    }
}

struct View {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    queue: wgpu::Queue,
    /// It has the size of the configuration, and is dropped when the surface must be configured again.
    renderer: Option<Renderer>,
    pipelines: Pipelines,
    updates: [Update; 5],
    time: f32,
    /// When the last frame was drawn, if the spheres are moving.
    last_frame: Option<Instant>,
}

impl View {
    fn new(window: Window, reloader: &Reloader) -> Result<View> {
        let (window, instance) = (Arc::new(window), wgpu::Instance::default());
        let surface = instance.create_surface(window.clone())?;
        let (adapter, (device, queue)) = open_device(&instance, Some(&surface))?;
        let mut configuration = surface.get_default_config(&adapter, 1, 1).ok_or("the GPU cannot show this window")?;
        let (gpu, format) = (Gpu::new(&device), configuration.format.add_srgb_suffix());
        configuration.view_formats = vec![format];

        let [first, second, third, fourth, fifth] = std::array::from_fn(|_| gpu.clone());
        let updates = [
            updates(reloader.hot(move |code| pipelines::arrange(&first, code))?, |all| &mut all.arrange),
            updates(reloader.hot(move |code| pipelines::shadow(&second, code))?, |all| &mut all.shadow),
            updates(reloader.hot(move |code| pipelines::scene(&third, code))?, |all| &mut all.scene),
            updates(reloader.hot(move |code| pipelines::backdrop(&fourth, code))?, |all| &mut all.backdrop),
            updates(reloader.hot(move |code| pipelines::post(&fifth, code, format))?, |all| &mut all.post),
        ];
        println!("Edit a file in shaders/ and save it. The space bar sets the spheres moving.");
        let (pipelines, renderer) = (Pipelines::new(&gpu, format)?, None);
        Ok(View {
            window,
            surface,
            configuration,
            gpu,
            queue,
            renderer,
            pipelines,
            updates,
            time: 0.0,
            last_frame: None,
        })
    }

    fn reload(&mut self) {
        let (start, mut count) = (Instant::now(), 0);
        for update in &mut self.updates {
            match update(&mut self.pipelines) {
                Ok(changed) => count += usize::from(changed),
                Err(error) => println!("the old pipeline stays: {error}"),
            }
        }
        if count > 0 {
            println!("new pipelines: {count}, built in {} ms", start.elapsed().as_millis());
            self.window.request_redraw();
        }
    }

    fn draw(&mut self) -> Result<()> {
        let size: [u32; 2] = self.window.inner_size().into();
        if size.contains(&0) {
            return Ok(());
        }
        let renderer = match self.renderer.take() {
            Some(renderer) if size == [self.configuration.width, self.configuration.height] => renderer,
            _ => {
                [self.configuration.width, self.configuration.height] = size;
                self.surface.configure(self.gpu.device(), &self.configuration);
                Renderer::new(&self.gpu, &self.queue, size)?
            }
        };
        if let Some(last) = &mut self.last_frame {
            self.time += std::mem::replace(last, Instant::now()).elapsed().as_secs_f32();
            self.window.request_redraw();
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                let format = self.configuration.view_formats.first().copied();
                let target = frame.texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
                renderer.render(&self.queue, &self.pipelines, &target, self.time);
                self.queue.present(frame);
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => {
                self.window.request_redraw();
                return Ok(());
            }
            _ => return Err("the window's surface was lost".into()),
        }
        self.renderer = Some(renderer);
        Ok(())
    }
}
