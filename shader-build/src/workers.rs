//! Threads for the compiler.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::{self, Scope, ScopedJoinHandle};

use shader_build_hlsl::Compiler;

/// Unoptimized frames are large, and the compiler's nesting limits assume this much. Untouched pages cost nothing.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a thread whose stack is deep enough for the compiler.
pub fn on_roomy_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| join(spawn(scope, work)))
}

fn spawn<'s, T: Send + 's>(scope: &'s Scope<'s, '_>, work: impl FnOnce() -> T + Send + 's) -> ScopedJoinHandle<'s, T> {
    let builder = thread::Builder::new().name("shader-build".to_owned()).stack_size(STACK_BYTES);
    builder.spawn_scoped(scope, work).expect("cannot start a thread")
}

fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Compilers on threads. Each keeps the headers that it has read, so one `Workers` serves one state of the files.
pub struct Workers {
    threads: usize,
    jobserver: Option<jobserver::Client>,
    idle: Mutex<Vec<Compiler>>,
}

impl Workers {
    /// One thread for each core, or as many as `jobserver` has tokens for.
    pub fn new(jobserver: Option<jobserver::Client>) -> Workers {
        let threads = thread::available_parallelism().map_or(1, usize::from);
        Workers { threads, jobserver, idle: Mutex::default() }
    }

    /// The results of `work` for each number below `count`, in order.
    pub fn map<T: Send>(&self, count: usize, work: &(dyn Fn(&mut Compiler, usize) -> T + Sync)) -> Vec<T> {
        let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
        self.for_each(count, &|compiler, at| {
            let result = work(compiler, at);
            *results[at].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
        });
        results.into_iter().filter_map(|slot| slot.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
    }

    fn for_each(&self, count: usize, work: &(dyn Fn(&mut Compiler, usize) + Sync)) {
        if count == 0 {
            return;
        }
        let next = AtomicUsize::new(0);
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let drain = || {
            let mut compiler = idle().pop().unwrap_or_default();
            while let at = next.fetch_add(1, Ordering::Relaxed)
                && at < count
            {
                work(&mut compiler, at);
            }
            idle().push(compiler);
        };
        let (sender, events) = mpsc::channel();
        let extra = self.threads.min(count) - 1;
        // Waiting for a token can last for ever, so a helper thread waits, which is interrupted when dropped.
        let helper = self.jobserver.clone().filter(|_| extra > 0).and_then(|client| {
            let sender = sender.clone();
            client.into_helper_thread(move |token| _ = token.map(|token| sender.send(Event::Start(Some(token))))).ok()
        });
        for _ in 0..extra {
            match &helper {
                Some(helper) => helper.request_token(),
                None => _ = sender.send(Event::Start(None)),
            }
        }
        thread::scope(|scope| {
            let ending = Ending(sender);
            spawn(scope, || (drain(), drop(ending)));
            while let Ok(Event::Start(token)) = events.recv() {
                spawn(scope, || (drain(), drop(token)));
            }
        });
    }
}

enum Event {
    Start(Option<jobserver::Acquired>),
    NoWorkLeft,
}

/// Announces the end of the first thread, even if it panics.
struct Ending(mpsc::Sender<Event>);

impl Drop for Ending {
    fn drop(&mut self) {
        _ = self.0.send(Event::NoWorkLeft);
    }
}
