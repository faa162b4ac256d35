//! Runs programs and reads what they cost.

use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use crate::Result;

/// What one run cost, with all the processes that it waited for.
#[derive(Clone, Debug, Default)]
pub struct Cost {
    pub seconds: f64,
    /// User and system time.
    pub cpu: f64,
    pub peak_megabytes: f64,
    pub passed: bool,
    /// Standard output, then standard error.
    pub printed: String,
}

impl Cost {
    /// The lower of each time.
    pub fn lower(self, other: Cost) -> Cost {
        Cost { seconds: self.seconds.min(other.seconds), cpu: self.cpu.min(other.cpu), ..self }
    }
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new("."))
}

pub fn try_run(command: &mut Command) -> Result<Cost> {
    let mut logs = [tempfile::tempfile()?, tempfile::tempfile()?];
    let start = Instant::now();
    let child = command.stdin(Stdio::null()).stdout(logs[0].try_clone()?).stderr(logs[1].try_clone()?).spawn()?;
    let mut cost = wait(child)?;
    cost.seconds = start.elapsed().as_secs_f64();
    for log in &mut logs {
        let mut bytes = Vec::new();
        log.rewind().and_then(|()| log.read_to_end(&mut bytes))?;
        cost.printed += &String::from_utf8_lossy(&bytes);
    }
    Ok(cost)
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) -> Result<Cost> {
    let cost = try_run(command)?;
    if cost.passed { Ok(cost) } else { Err(format!("{command:?} failed:\n{}", cost.printed).into()) }
}

/// The lowest of each cost in `count` runs. Other work on the machine only ever adds time.
pub fn best_of(count: usize, mut run: impl FnMut() -> Result<Cost>) -> Result<Cost> {
    (1..count).try_fold(run()?, |best, _| Ok(best.lower(run()?)))
}

#[cfg(target_os = "linux")]
fn wait(child: Child) -> Result<Cost> {
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live locals, and nothing else waits for this child.
    if unsafe { libc::wait4(child.id().try_into()?, &mut status, 0, &mut usage) } < 0 {
        return Err(std::io::Error::last_os_error().into());
    }
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let (cpu, peak_megabytes) = (seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss as f64 / 1024.0);
    Ok(Cost { cpu, peak_megabytes, passed: status == 0, ..Cost::default() })
}

#[cfg(not(target_os = "linux"))]
fn wait(_child: Child) -> Result<Cost> {
    Err("the benchmarks need Linux".into())
}

/// `program`, kept to the first `cores` cores.
pub fn pinned(program: impl AsRef<std::ffi::OsStr>, cores: usize) -> Command {
    let mut command = Command::new("taskset");
    command.arg("-c").arg(format!("0-{}", cores - 1)).arg(program);
    command
}

/// Builds the `shader-build` program in a profile of this workspace, and gives its path.
pub fn program(release: bool) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(checkout()).args(["build", "-p", "shader-build-cli", "--message-format=json"]);
    let printed = run(cargo.args(release.then_some("--release")))?.printed;
    let path = printed.rsplit_once("\"executable\":\"").and_then(|(_, rest)| rest.split('"').next());
    Ok(path.ok_or("Cargo built no program")?.into())
}

/// Writes a file, and the folders above it.
pub fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::write(path, text)?)
}

/// Prints the head of a table.
pub fn table(title: &str, columns: &[&str]) {
    println!("\n## {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
