//! The build script's side of Cargo: its environment, and the directives that it prints.

mod watch;

use std::env;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use shader_build_reflect::sort;

use crate::package::DESCRIPTION_FILE;
use crate::{Builder, Config, Package, Report, Workers, cannot_write, write_if_changed};

/// The metadata key by which a crate hands folders of headers to its dependents.
const INCLUDE_KEY: &str = "hlsl_include";

pub fn run_build_script(config: &Config) {
    let path = |name: &str| match env::var_os(name) {
        Some(value) => PathBuf::from(value),
        None => panic!("{name} is not set: `shader_build::build` must be called from a build script"),
    };
    let out_dir = path("OUT_DIR");
    let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let package = Package {
        root: path("CARGO_MANIFEST_DIR"),
        config: config.clone(),
        features: features.split(',').filter(|name| !name.is_empty()).map(str::to_owned).collect(),
        debug: env::var("DEBUG").is_ok_and(|level| !matches!(level.as_str(), "false" | "0" | "none")),
        imported_dirs: imported_dirs(),
        only: None,
    };
    // SAFETY: Cargo keeps the descriptors that it names in the environment open for its build scripts, and the client
    // works on copies of them.
    let workers = Workers::new(unsafe { jobserver::Client::from_env() });
    let mut report = Builder { package: &package, out_dir: &out_dir, workers, progress: &|_, _| {} }.run();
    eprintln!("shader-build: compiled {} of {} shaders", report.compiled.len(), report.shaders.len());

    let described = write_if_changed(&out_dir.join(DESCRIPTION_FILE), package.describe().as_bytes());
    let watched = described.and_then(|()| watch::paths(&package.root, &out_dir, &report)).unwrap_or_else(|error| {
        report.messages.push(cannot_write(&out_dir, &error));
        Vec::new()
    });
    print!("{}", directives(&package, &report, &watched));
}

/// The folders that direct dependencies export, and those that they pass on.
fn imported_dirs() -> Vec<PathBuf> {
    let suffix = format!("_{}", INCLUDE_KEY.to_uppercase());
    let is_ours = |name: &str| name.starts_with("DEP_") && name.ends_with(&suffix);
    let mut lists: Vec<_> = env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)).collect();
    sort::ascending(&mut lists);
    let mut dirs = Vec::new();
    for dir in lists.iter().flat_map(|(_, list)| env::split_paths(list)) {
        if !dirs.contains(&dir) && dir != Path::new("") {
            dirs.push(dir);
        }
    }
    dirs
}

fn directives(package: &Package, report: &Report, watched: &[PathBuf]) -> String {
    let mut out = String::new();
    let mut directive = |name: &str, text: &str| {
        // One line is one directive, so no text of the user's may end a line.
        _ = writeln!(out, "cargo::{name}={}", text.replace(char::is_control, " "));
    };
    for path in watched {
        directive("rerun-if-changed", &path.to_string_lossy());
    }
    if env::var_os("CARGO_MANIFEST_LINKS").is_some() {
        match env::join_paths(report.exported.iter().chain(&package.imported_dirs)) {
            Ok(list) => directive("metadata", &format!("{INCLUDE_KEY}={}", list.to_string_lossy())),
            Err(error) => directive("error", &format!("cannot export the folders of headers: {error}")),
        }
    }
    for message in &report.messages {
        let (name, text) = (if message.is_error() { "error" } else { "warning" }, message.to_string());
        // Cargo starts each line with the severity itself.
        let text = text.strip_prefix("error: ").unwrap_or(&text);
        text.lines().for_each(|line| directive(name, line));
    }
    out
}
