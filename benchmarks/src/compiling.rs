//! The compiler on real shaders, beside a peer.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{self, Cost, best_of, pinned, try_run};
use crate::{Result, chart};

const RUNS: usize = 3;

/// A compiler with DXC's command line.
struct Compiler {
    words: Vec<String>,
    has_batch: bool,
}

/// Lines of tab-separated arguments, with paths relative to a folder.
struct Jobs {
    folder: PathBuf,
    lines: Vec<String>,
}

pub fn run(sets: &[PathBuf], peer: &str, chart: Option<&Path>) -> Result<()> {
    let (release, debug) = (measure::program(true)?, measure::program(false)?);
    let ours = [&release, &debug].map(|path| Compiler::new(vec![path.display().to_string(), "dxc".to_owned()]));
    let compilers: Vec<Compiler> =
        ours.into_iter().chain([Compiler::new(peer.split(' ').map(str::to_owned).collect())]).flatten().collect();
    let columns = ["Shaders", "Jobs", "Compiler", "CPU ms", "Times the peer's speed", "Peak MB", "kB of SPIR-V"];
    measure::table("Compiling on one core", &columns);
    let mut bars = Vec::new();
    for set in sets {
        let mut jobs = Jobs::of(set, &release)?;
        for compiler in &compilers {
            let mut sizes = compiler.compile(&jobs)?.1.into_iter();
            jobs.lines.retain(|_| sizes.next().is_some_and(|size| size > 0));
        }
        let mut rows = Vec::new();
        for compiler in &compilers {
            let mut bytes = 0;
            let cost =
                best_of(RUNS, || compiler.compile(&jobs).map(|(cost, sizes)| (cost, bytes = sizes.iter().sum()).0))?;
            rows.push((cost, bytes / 1000));
        }
        let name = set.file_stem().unwrap_or_default().to_string_lossy();
        let ratio = |cost: &Cost| rows.get(2).map(|(peer, _)| peer.cpu / cost.cpu);
        for ((cost, kilobytes), compiler) in rows.iter().zip(["ours, release", "ours, opt-level 0", peer]) {
            let (count, times) = (jobs.lines.len(), ratio(cost).map_or("no peer".to_owned(), |it| format!("{it:.1}")));
            let (milliseconds, peak) = (cost.cpu * 1e3, cost.peak_megabytes);
            println!("| {name} | {count} | {compiler} | {milliseconds:.0} | {times} | {peak:.0} | {kilobytes} |");
        }
        bars.extend(
            ratio(&rows[0].0).zip(ratio(&rows[1].0)).map(|(release, debug)| (name.into_owned(), [release, debug])),
        );
    }
    chart.map_or(Ok(()), |path| measure::write(path, &chart::draw(&bars)))
}

impl Jobs {
    fn of(set: &Path, program: &Path) -> Result<Jobs> {
        let set = set.canonicalize()?;
        let (folder, text) = match set.parent().filter(|_| set.is_file()) {
            Some(folder) => (folder.to_owned(), fs::read_to_string(&set)?),
            None => (set.clone(), String::from_utf8(Command::new(program).arg("jobs").arg(&set).output()?.stdout)?),
        };
        Ok(Jobs { folder, lines: text.lines().map(str::to_owned).collect() })
    }
}

impl Compiler {
    /// The compiler that `words` start, if it is installed.
    fn new(words: Vec<String>) -> Option<Compiler> {
        let probe = Command::new(&words[0]).args(&words[1..]).args(["--batch", "/dev/null"]).output().ok()?;
        Some(Compiler { words, has_batch: probe.status.success() })
    }

    /// The cost of all jobs, and the size of each module, which is 0 for a failure.
    fn compile(&self, jobs: &Jobs) -> Result<(Cost, Vec<u64>)> {
        let scratch = tempfile::tempdir()?;
        let module = |at: usize| scratch.path().join(format!("{at}.spv"));
        let lines = jobs.lines.iter().enumerate().map(|(at, line)| format!("-Fo\t{}\t{line}", module(at).display()));
        let lines: Vec<String> = lines.collect();
        let run = |words: &[&str]| {
            try_run(pinned(&self.words[0], 1).args(&self.words[1..]).args(words).current_dir(&jobs.folder))
        };
        let mut total = Cost::default();
        if self.has_batch {
            let list = scratch.path().join("list");
            fs::write(&list, lines.join("\n") + "\n")?;
            total = run(&["--batch", &list.to_string_lossy()])?;
        }
        for line in lines.iter().filter(|_| !self.has_batch) {
            let cost = run(&line.split('\t').collect::<Vec<_>>())?;
            (total.cpu, total.peak_megabytes) = (total.cpu + cost.cpu, total.peak_megabytes.max(cost.peak_megabytes));
        }
        Ok((total, (0..lines.len()).map(|at| module(at).metadata().map_or(0, |file| file.len())).collect()))
    }
}
