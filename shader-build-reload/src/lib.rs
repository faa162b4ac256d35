//! Hot reload: saving a shader, or anything that it includes, gives the running program new pipelines.
//!
//! ```no_run
//! # use shader_build_runtime::{Compiled, Entry, flavor::Wgpu};
//! # use std::io::Result;
//! # fn run<E: Compiled<Wgpu>>(entry: fn() -> Entry<E>, make_pipeline: fn(Entry<E>) -> Result<()>) -> Result<()> {
//! let reloader = shader_build_reload::reloader!()?;
//! let mut pipeline = reloader.hot(move |code| make_pipeline(code.wgpu(entry())))?;
//! loop {
//!     for event in reloader.events() {
//!         eprintln!("{event}");
//!     }
//!     pipeline.update()?;
//!     // `pipeline` dereferences to the newest pipeline that could be built.
//! }
//! # }
//! ```
//!
//! Only a program that depends on this crate carries the compiler, and the paths of its sources.

mod interface;
mod watcher;

use std::collections::HashMap;
use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::{fmt, io};

use shader_build::hlsl::options::Flavor;
use shader_build::reflect::outputs::{FOLDER, Outputs, find_prebuilt};
use shader_build::{Package, module_words};
use shader_build_runtime::{Compiled, Entry, Module, flavor};
use watcher::Request;

/// A [`Reloader`] for the shaders of the package that calls it.
///
/// It is an error if the package's sources are not where they were at build time.
#[macro_export]
macro_rules! reloader {
    () => {
        $crate::Reloader::for_package(::core::env!("CARGO_MANIFEST_DIR"), ::core::option_env!("OUT_DIR"))
    };
}

/// What became of a saved shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// It has new code.
    Reloaded {
        /// The shader, relative to the package.
        path: String,
    },
    /// It keeps its old code, because of an error or because Rust was compiled against another interface.
    Rejected {
        /// The shader, relative to the package.
        path: String,
        /// The compiler's messages, or what changed.
        reason: String,
    },
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Event::Reloaded { path } => write!(formatter, "reloaded {path}"),
            Event::Rejected { path, reason } => write!(formatter, "{path} keeps its old code:\n{reason}"),
        }
    }
}

/// One permutation of one file, in one flavour. Its entry points in use are reloaded together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Unit {
    path: &'static str,
    permutation: u32,
    flavor: Flavor,
    /// The fingerprint of the interface that Rust was compiled against.
    interface: u64,
}

/// What the program and the watching thread share.
#[derive(Default)]
struct State {
    /// For each unit in use, how often it was reloaded, and its modules if it was.
    units: HashMap<Unit, (u64, Vec<Module>)>,
    events: Vec<Event>,
    on_event: Option<Arc<dyn Fn() + Send + Sync>>,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<State>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Watches the shaders that the program uses, and compiles them on a thread of its own. Clones share that thread,
/// which ends with the last of them.
#[derive(Clone)]
pub struct Reloader {
    shared: Shared,
    requests: Arc<Requests>,
}

struct Requests(mpsc::Sender<Request>);

impl Drop for Requests {
    fn drop(&mut self) {
        _ = self.0.send(Request::Stop);
    }
}

impl Reloader {
    /// A reloader for the package in `manifest_dir`, whose build script wrote to `out_dir`. [`reloader!`] calls this.
    pub fn for_package(manifest_dir: &str, out_dir: Option<&str>) -> io::Result<Reloader> {
        let root = Path::new(manifest_dir);
        let built = out_dir.map(Path::new).and_then(|out| Some((Package::from_out_dir(out)?, out.join(FOLDER))));
        let (package, folder) = (built.or_else(|| Some((Package::new(root), find_prebuilt(root)?))))
            .ok_or_else(|| io::Error::other(format!("the shaders of {manifest_dir} are not on this machine")))?;
        let (outputs, shared) = (Outputs::open(folder).map_err(io::Error::other)?, Shared::default());
        let requests = watcher::start(package, outputs, shared.clone())?;
        Ok(Reloader { shared, requests: Arc::new(Requests(requests)) })
    }

    /// Calls `build` now, and again in [`Hot::update`] whenever a shader that it asked for has new code.
    pub fn hot<T, E>(&self, build: impl FnMut(&mut Code) -> Result<T, E> + 'static) -> Result<Hot<T, E>, E> {
        let (mut code, mut build) = (self.code(), Box::new(build));
        Ok(Hot { value: build(&mut code)?, code, build })
    }

    /// The newest code, for a program that keeps its pipelines in its own way.
    pub fn code(&self) -> Code {
        Code { reloader: self.clone(), given: HashMap::new() }
    }

    /// What happened since the last call.
    pub fn events(&self) -> Vec<Event> {
        std::mem::take(&mut self.shared.lock().events)
    }

    /// Has the watching thread call `wake` after each event, for a program that draws only when woken.
    pub fn on_event(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.shared.lock().on_event = Some(Arc::new(wake));
    }
}

/// Gives entry points their newest code, and remembers which it gave.
pub struct Code {
    reloader: Reloader,
    given: HashMap<Unit, u64>,
}

impl Code {
    /// `entry` with its newest code for wgpu. Choose its permutation first.
    pub fn wgpu<E: Compiled<flavor::Wgpu>>(&mut self, entry: Entry<E>) -> Entry<E> {
        self.newest(entry, Flavor::Wgpu)
    }

    /// `entry` with its newest code for Vulkan. Choose its permutation first.
    pub fn vulkan<E: Compiled<flavor::Vulkan>>(&mut self, entry: Entry<E>) -> Entry<E> {
        self.newest(entry, Flavor::Vulkan)
    }

    /// Whether any entry point has newer code than this gave it.
    pub fn is_outdated(&self) -> bool {
        let state = self.reloader.shared.lock();
        self.given.iter().any(|(unit, given)| state.units[unit].0 != *given)
    }

    fn newest<F, E: Compiled<F>>(&mut self, entry: Entry<E>, flavor: Flavor) -> Entry<E> {
        let info = entry.info();
        let unit = Unit { path: info.path, permutation: entry.permutation_number(), flavor, interface: info.interface };
        let mut state = self.reloader.shared.lock();
        let (reloads, modules) = state.units.entry(unit).or_default();
        // If a reload comes between two entry points of one file, the older count makes the pair outdated.
        self.given.entry(unit).or_insert(*reloads);
        if let Some(module) = modules.iter().find(|module| module.info.name == info.name) {
            return entry.with_words(module.words.clone());
        }
        // The build script may have run since the program was built, so only the program knows what it has.
        if let Some(words) = E::bytes(unit.permutation).and_then(module_words) {
            _ = self.reloader.requests.0.send(Request::Watch(unit, Module { info, words }));
        }
        entry
    }
}

type Build<T, E> = Box<dyn FnMut(&mut Code) -> Result<T, E>>;

/// A pipeline, or anything else made from shaders, that is made again when they change.
pub struct Hot<T, E> {
    value: T,
    code: Code,
    build: Build<T, E>,
}

impl<T, E> Hot<T, E> {
    /// Builds the value again if its shaders have new code, and gives the old one, which a device may still be using.
    /// After an error the old one stays.
    pub fn update(&mut self) -> Result<Option<T>, E> {
        if !self.code.is_outdated() {
            return Ok(None);
        }
        self.code.given.clear();
        let fresh = (self.build)(&mut self.code)?;
        Ok(Some(std::mem::replace(&mut self.value, fresh)))
    }
}

impl<T, E> Deref for Hot<T, E> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
