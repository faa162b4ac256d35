//! Builds the shaders of one package as its build script would.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cargo_metadata::{CargoOpt, DependencyKind, MetadataCommand, NodeDep};
use indicatif::{ProgressBar, ProgressStyle};
use shader_build::reflect::outputs::FOLDER;
use shader_build::{Builder, Message, Package, Report, Workers};

use crate::Failure;

/// A package, and where the program keeps its outputs.
pub struct Member {
    pub name: String,
    pub package: Package,
    pub work_dir: PathBuf,
    /// Whether it has dependencies that could export headers.
    pub has_dependencies: bool,
    /// Where the last build wrote.
    out_dir: PathBuf,
}

pub fn root_of(package: &cargo_metadata::Package) -> PathBuf {
    package.manifest_path.parent().map(PathBuf::from).unwrap_or_default()
}

impl Member {
    pub fn new(name: String, package: Package, work_dir: PathBuf) -> Member {
        Member { name, package, out_dir: work_dir.clone(), work_dir, has_dependencies: false }
    }

    /// The folder with the outputs of the last [`build`](Self::build).
    pub fn outputs(&self) -> PathBuf {
        self.out_dir.join(FOLDER)
    }

    /// Brings the outputs up to date.
    pub fn build(&mut self) -> Report {
        // Resolving dependencies is slow and may need the network. So a folder that does not exist first stands in
        // for theirs, to show whether any `#include` looks there. It is deep, since an include may start with `..`.
        let stand_in = self.has_dependencies.then(|| self.work_dir.join("none/".repeat(8)));
        let report = self.build_in(self.work_dir.clone(), Vec::from_iter(stand_in));
        if !report.missing.iter().any(|path| path.starts_with(&self.work_dir)) {
            return report;
        }
        // Each of the two builds has a cache of its own, since their options differ.
        let imported = self.imported_dirs();
        let dirs = imported.as_ref().map_or(Vec::new(), Vec::clone);
        let mut report = self.build_in(self.work_dir.join("with-dependencies"), dirs);
        if let Err(failure) = imported {
            let mut message = Message::error("an `#include` searches the dependencies, which Cargo cannot resolve");
            message.help.push(failure.to_string().trim_end().to_owned());
            report.messages.push(message);
            report.shaders.clear();
        }
        report
    }

    fn build_in(&mut self, out_dir: PathBuf, imported_dirs: Vec<PathBuf>) -> Report {
        (self.out_dir, self.package.imported_dirs) = (out_dir, imported_dirs);
        const QUIET_FOR: Duration = Duration::from_millis(300);
        let style = ProgressStyle::with_template("{msg:>12.cyan.bold} [{bar:40}] {pos}/{len}");
        let bar = ProgressBar::no_length().with_message("Compiling");
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
        let start = Instant::now();
        let progress = |done: usize, total: usize| {
            if start.elapsed() > QUIET_FOR {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            }
        };
        let (package, out_dir) = (&self.package, self.out_dir.as_path());
        let report = Builder { package, out_dir, workers: Workers::new(None), progress: &progress }.run();
        bar.finish_and_clear();
        report
    }

    /// The folders that reach the package's build script through `links`.
    fn imported_dirs(&self) -> Result<Vec<PathBuf>, Failure> {
        let mut command = MetadataCommand::new();
        command.manifest_path(self.package.root.join("Cargo.toml")).features(CargoOpt::NoDefaultFeatures);
        let metadata = command.features(CargoOpt::SomeFeatures(self.package.features.clone())).exec()?;
        let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let dependencies: HashMap<_, _> = nodes.map(|node| (&node.id, &node.deps)).collect();
        let mut pending = Vec::from_iter(metadata.packages.iter().find(|it| root_of(it) == self.package.root));
        let mut dirs = Vec::new();
        while let Some(package) = pending.pop() {
            if root_of(package) != self.package.root {
                dirs.extend(Package::new(root_of(package)).exported_dirs().unwrap_or_default());
            }
            let is_normal = |it: &&NodeDep| it.dep_kinds.iter().any(|it| it.kind == DependencyKind::Normal);
            let direct = dependencies.get(&package.id).into_iter().copied().flatten().filter(is_normal);
            let mut linked: Vec<_> = direct.map(|it| &metadata[&it.pkg]).filter(|it| it.links.is_some()).collect();
            linked.sort_by(|a, b| b.links.cmp(&a.links));
            pending.extend(linked);
        }
        Ok(dirs)
    }
}
