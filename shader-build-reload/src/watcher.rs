//! The thread that waits for changes and compiles.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use shader_build::hlsl::Output;
use shader_build::hlsl::options::Flavor;
use shader_build::reflect::Reflection;
use shader_build::reflect::outputs::{Outputs, reflection_file};
use shader_build::{Message, Package, module_words};

use crate::{Event, Modules, Shared, Unit, interface};

/// An editor saves in several steps, which follow each other more closely than this.
const SETTLE: Duration = Duration::from_millis(10);

pub enum Request {
    Watch(Unit),
    Changed(Vec<PathBuf>),
    Stop,
}

pub fn start(package: Package, outputs: Outputs, shared: Shared) -> io::Result<Sender<Request>> {
    let (sender, requests) = mpsc::channel();
    let changes = sender.clone();
    let on_change = move |event: notify::Result<notify::Event>| {
        if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
            _ = changes.send(Request::Changed(event.paths));
        }
    };
    let watcher = notify::recommended_watcher(on_change).map_err(io::Error::other)?;
    let worker = Worker { package, outputs, shared, watcher, folders: HashSet::new(), watched: Vec::new() };
    thread::Builder::new().name("shader reload".to_owned()).spawn(move || worker.run(&requests))?;
    Ok(sender)
}

struct Worker {
    package: Package,
    outputs: Outputs,
    shared: Shared,
    watcher: RecommendedWatcher,
    /// The folders that `watcher` has. Editors replace files, so a watch on a file would not last.
    folders: HashSet<PathBuf>,
    watched: Vec<Watched>,
}

struct Watched {
    unit: Unit,
    built: Built,
    /// The paths whose change can matter, without symbolic links in their folders.
    inputs: HashSet<PathBuf>,
    /// The modules that the program has.
    modules: Modules,
    /// The last rejection, which is not repeated.
    complaint: Option<String>,
    is_stale: bool,
}

/// What the build knew of a unit.
#[derive(Default)]
pub struct Built {
    pub reflection: Reflection,
    /// That of each entry point, in this permutation.
    pub thread_group_sizes: Vec<Option<[u32; 3]>>,
}

impl Worker {
    fn run(mut self, requests: &Receiver<Request>) {
        // When to compile, once something is stale. Only a change that matters puts it off.
        let mut due: Option<Instant> = None;
        loop {
            let wait = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            let mattered = match requests.recv_timeout(wait) {
                Ok(Request::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(Request::Watch(unit)) => self.add(unit),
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
        // A folder that is removed or replaced takes its watch with it.
        let gone: Vec<&PathBuf> = paths.iter().filter(|path| self.folders.remove(*path)).collect();
        let mut mattered = false;
        for watched in &mut self.watched {
            let is_hit = paths.is_empty()
                || paths.iter().any(|path| watched.inputs.contains(path))
                || gone.iter().any(|folder| watched.inputs.iter().any(|input| input.starts_with(folder)));
            watched.is_stale |= is_hit;
            mattered |= is_hit;
        }
        mattered
    }

    /// Starts to watch `unit`, and says whether it could. Compiling it tells what it includes, and finds edits made
    /// since the build.
    fn add(&mut self, unit: Unit) -> bool {
        let added = self.read_built(unit).map(|(built, modules)| {
            let inputs = HashSet::new();
            self.watched.push(Watched { unit, built, inputs, modules, complaint: None, is_stale: true });
        });
        added.map_err(|reason| self.announce(Event::Rejected { path: unit.path.to_owned(), reason })).is_ok()
    }

    fn read_built(&self, unit: Unit) -> Result<(Built, Modules), String> {
        let json = fs::read_to_string(self.outputs.locate(&reflection_file(unit.path)));
        let json = json.map_err(|_| "it is not a shader of the package that made this reloader")?;
        let mut built =
            Built { reflection: Reflection::from_json(&json).map_err(|it| it.to_string())?, ..Built::default() };
        self.outputs.share_usage(&mut built.reflection);
        let record = self.outputs.record(unit.path)?;
        let variant = record.variants.into_iter().find(|variant| variant.number == unit.permutation);
        let mut modules = Modules::new();
        for (entry, files) in built.reflection.entry_points.iter().zip(variant.ok_or("it is excluded")?.entry_points) {
            let stored = if unit.flavor == Flavor::Wgpu { files.wgpu } else { files.vulkan };
            let words = stored.and_then(|stored| module_words(&self.outputs.read_module(&stored).ok()?));
            modules.extend(words.map(|words| (entry.name.clone(), words)));
            built.thread_group_sizes.push(files.thread_group_size);
        }
        Ok((built, modules))
    }

    /// Compiles the stale units together, so that they share their headers. Says whether any is still stale.
    fn reload_stale(&mut self) -> bool {
        let stale: Vec<usize> = (0..self.watched.len()).filter(|&at| self.watched[at].is_stale).collect();
        let shaders = stale.iter().map(|&at| (&self.watched[at].built.reflection, self.watched[at].unit.permutation));
        let compiled = self.package.recompile(&shaders.collect::<Vec<_>>());
        let (known, manifest) = (self.folders.clone(), self.package.root.join("Cargo.toml"));
        for (at, (output, inputs)) in stale.into_iter().zip(compiled) {
            let watched = &mut self.watched[at];
            watched.inputs.extend(inputs.iter().chain([&manifest]).flat_map(|input| real_paths(input)));
            watched.is_stale = false;
            for folder in watched.inputs.iter().filter_map(|input| input.parent()).filter(|it| !known.contains(*it)) {
                if self.folders.contains(folder) || self.watcher.watch(folder, RecursiveMode::NonRecursive).is_ok() {
                    self.folders.insert(folder.to_owned());
                    // A change before the watch went unseen, so look again.
                    watched.is_stale = true;
                }
            }
            self.deliver(at, output);
        }
        self.watched.iter().any(|watched| watched.is_stale)
    }

    /// Hands new modules to the program, or tells it why not.
    fn deliver(&mut self, at: usize, output: Output) {
        let watched = &mut self.watched[at];
        let errors: Vec<String> = output.messages.iter().filter(|it| it.is_error()).map(Message::to_string).collect();
        let outcome = match errors.is_empty() {
            true => interface::fitting_modules(watched.unit, &watched.built, &watched.modules, output),
            false => Err(errors.join("\n")),
        };
        let path = watched.unit.path.to_owned();
        let event = match outcome {
            Err(reason) if watched.complaint.as_ref() == Some(&reason) => return,
            Err(reason) => Event::Rejected { path, reason: watched.complaint.insert(reason).clone() },
            Ok(modules) if watched.complaint.take().is_none() && modules == watched.modules => return,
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
