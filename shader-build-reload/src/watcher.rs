//! The thread that waits for changes and compiles.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use shader_build::hlsl::Output;
use shader_build::reflect::Reflection;
use shader_build::reflect::outputs::{Outputs, reflection_file};
use shader_build::{Message, Package};
use shader_build_runtime::Module;

use crate::{Event, Shared, Unit, interface};

/// An editor saves in several steps, which follow each other more closely than this.
const SETTLE: Duration = Duration::from_millis(10);

pub enum Request {
    /// The program uses this module, which it was built with.
    Watch(Unit, Module),
    Changed(Vec<PathBuf>),
    Stop,
}

pub fn start(package: Package, outputs: Outputs, shared: Shared) -> io::Result<Sender<Request>> {
    let (sender, requests) = mpsc::channel();
    let changes = sender.clone();
    let on_change = move |event: notify::Result<notify::Event>| {
        if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
            _ = changes.send(Request::Changed(event.map(|event| event.paths).unwrap_or_default()));
        }
    };
    let watcher = notify::recommended_watcher(on_change).map_err(io::Error::other)?;
    let real_root = package.root.canonicalize()?;
    let worker = Worker { package, real_root, outputs, shared, watcher, folders: HashSet::new(), watched: Vec::new() };
    thread::Builder::new().name("shader reload".to_owned()).spawn(move || worker.run(&requests))?;
    Ok(sender)
}

struct Worker {
    package: Package,
    real_root: PathBuf,
    outputs: Outputs,
    shared: Shared,
    watcher: RecommendedWatcher,
    /// The folders that `watcher` has. Editors replace files, so a watch on a file would not last.
    folders: HashSet<PathBuf>,
    watched: Vec<Watched>,
}

struct Watched {
    unit: Unit,
    /// The reflection that Rust was compiled against, once the output folder has had it.
    built: Option<Reflection>,
    /// The paths whose change can matter, [`caseless`] and without symbolic links in their folders.
    inputs: HashSet<PathBuf>,
    /// The modules that the program has.
    modules: Vec<Module>,
    /// The last rejection, which is not repeated.
    complaint: Option<String>,
    is_stale: bool,
}

impl Worker {
    fn run(mut self, requests: &Receiver<Request>) {
        // When to compile, once something is stale. Only a change that matters puts it off.
        let mut due: Option<Instant> = None;
        loop {
            let wait = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            let mattered = match requests.recv_timeout(wait) {
                Ok(Request::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(Request::Watch(unit, module)) => self.add(unit, module),
                Ok(Request::Changed(paths)) => self.note_change(&paths),
                Err(RecvTimeoutError::Timeout) => {
                    due = None;
                    self.reload_stale()
                }
            };
            if mattered {
                due = Some(Instant::now() + SETTLE);
            }
        }
    }

    /// Says whether the change makes anything stale. An event without paths means that some were lost.
    fn note_change(&mut self, paths: &[PathBuf]) -> bool {
        // A folder that is removed or replaced takes its watch with it, and those of the folders in it.
        self.folders.retain(|folder| !paths.iter().any(|path| folder.starts_with(path)));
        let changed: Vec<PathBuf> = paths.iter().map(|path| caseless(path)).collect();
        let is_changed = |input: &PathBuf| changed.iter().any(|path| input.starts_with(path));
        let mut mattered = false;
        for watched in &mut self.watched {
            let is_hit = paths.is_empty() || watched.inputs.iter().any(is_changed);
            watched.is_stale |= is_hit;
            mattered |= is_hit;
        }
        mattered
    }

    /// Starts to watch `module`, and says whether that is new. Compiling it tells what it includes, and finds edits
    /// made since the build.
    fn add(&mut self, unit: Unit, module: Module) -> bool {
        match self.watched.iter_mut().find(|watched| watched.unit == unit) {
            Some(watched) if watched.modules.iter().any(|known| known.info.name == module.info.name) => return false,
            Some(watched) => {
                watched.modules.push(module);
                watched.is_stale = true;
            }
            None if self.outputs.record(unit.path).is_err() => {
                let reason = "it is not a shader of the package that made this reloader".to_owned();
                self.announce(Event::Rejected { path: unit.path.to_owned(), reason });
                return false;
            }
            None => {
                let (inputs, modules) = (HashSet::new(), vec![module]);
                self.watched.push(Watched { unit, built: None, inputs, modules, complaint: None, is_stale: true });
            }
        }
        true
    }

    /// Compiles the stale units together, so that they share their headers. Says whether any is still stale.
    fn reload_stale(&mut self) -> bool {
        let stale: Vec<usize> = (0..self.watched.len()).filter(|&at| self.watched[at].is_stale).collect();
        let known = self.folders.len();
        for (at, (output, mut inputs)) in stale.iter().copied().zip(self.compile(&stale)) {
            inputs.push(self.package.root.join("Cargo.toml"));
            for input in inputs.iter().flat_map(|input| real_paths(input)) {
                self.watch_folders_of(&input);
                self.watched[at].inputs.insert(caseless(&input));
            }
            self.deliver(at, output);
        }
        // A change before a new watch went unseen, so look again.
        let look_again = self.folders.len() > known;
        stale.into_iter().for_each(|at| self.watched[at].is_stale = look_again);
        look_again
    }

    fn compile(&mut self, stale: &[usize]) -> Vec<(Output, Vec<PathBuf>)> {
        for watched in self.watched.iter_mut().filter(|watched| watched.is_stale && watched.built.is_none()) {
            watched.built = read_built(&self.outputs, watched.unit);
        }
        let units = || stale.iter().map(|&at| &self.watched[at]);
        let bare = Vec::from_iter(units().map(|it| Reflection { source: it.unit.path.into(), ..Default::default() }));
        let shaders = units().zip(&bare).map(|(it, bare)| (it.built.as_ref().unwrap_or(bare), it.unit.permutation));
        self.package.recompile(&shaders.collect::<Vec<_>>())
    }

    /// Watches the folder of `input`, and those above it in the package, which may be renamed.
    fn watch_folders_of(&mut self, input: &Path) {
        let above = input.ancestors().skip(2).take_while(|above| above.starts_with(&self.real_root));
        for folder in above.chain(input.parent()) {
            if !self.folders.contains(folder) && self.watcher.watch(folder, RecursiveMode::NonRecursive).is_ok() {
                self.folders.insert(folder.to_owned());
            }
        }
    }

    /// Hands new modules to the program, or tells it why not.
    fn deliver(&mut self, at: usize, output: Output) {
        let watched = &mut self.watched[at];
        let errors: Vec<String> = output.messages.iter().filter(|it| it.is_error()).map(Message::to_string).collect();
        let outcome = match errors.is_empty() {
            true => interface::fitting_modules(watched.unit, watched.built.as_ref(), &watched.modules, output),
            false => Err(errors.join("\n")),
        };
        let path = watched.unit.path.to_owned();
        let is_same = |new: &[Module]| new.iter().zip(&watched.modules).all(|(new, old)| new.words == old.words);
        let event = match outcome {
            Err(reason) if watched.complaint.as_ref() == Some(&reason) => return,
            Err(reason) => Event::Rejected { path, reason: watched.complaint.insert(reason).clone() },
            Ok(modules) if watched.complaint.take().is_none() && is_same(&modules) => return,
            Ok(modules) => {
                let mut state = self.shared.lock();
                let (reloads, newest) = state.units.entry(watched.unit).or_default();
                (*reloads, *newest, watched.modules) = (*reloads + 1, modules.clone(), modules);
                Event::Reloaded { path }
            }
        };
        self.announce(event);
    }

    fn announce(&self, event: Event) {
        let mut state = self.shared.lock();
        if state.events.last() != Some(&event) {
            state.events.push(event);
        }
        let wake = state.on_event.clone();
        drop(state);
        wake.inspect(|wake| wake());
    }
}

/// The paths at which a change to `input` shows: its first missing folder or itself, and what it links to.
fn real_paths(input: &Path) -> impl Iterator<Item = PathBuf> {
    let named = input.ancestors().find_map(|it| Some(it.parent()?.canonicalize().ok()?.join(it.file_name()?)));
    named.into_iter().chain(input.canonicalize())
}

/// `#include` finds a file in any letter case.
fn caseless(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

/// The reflection in the output folder, unless a later run of the build script has left another interface there.
fn read_built(outputs: &Outputs, unit: Unit) -> Option<Reflection> {
    let json = fs::read_to_string(outputs.locate(&reflection_file(unit.path))).ok()?;
    Reflection::from_json(&json).ok().filter(|reflection| reflection.interface_fingerprint() == unit.interface)
}
