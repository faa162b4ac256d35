//! Finds packages through Cargo, and builds their shaders.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cargo_metadata::{CargoOpt, DependencyKind, MetadataCommand};
use indicatif::{ProgressBar, ProgressStyle};
use shader_build::reflect::outputs::FOLDER;
use shader_build::{Builder, Package, Report, Workers};

use crate::Failure;

/// Which packages to work on, with which features.
#[derive(clap::Args, Clone, Default)]
pub struct Selection {
    /// The Cargo.toml of a package or workspace [default: the nearest]
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// A package of the workspace
    #[arg(short, long, value_name = "NAME")]
    pub package: Vec<String>,
    /// Every package of the workspace that uses shader-build
    #[arg(long)]
    workspace: bool,
    /// Cargo features to switch on, for `feature-defines`
    #[arg(short = 'F', long, value_delimiter = ',')]
    features: Vec<String>,
    /// Switch on every feature
    #[arg(long)]
    all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    no_default_features: bool,
}

/// A package, and where the program keeps its outputs.
pub struct Member {
    pub name: String,
    pub package: Package,
    pub work_dir: PathBuf,
}

/// The `Cargo.toml` in `folder` or the nearest above it.
pub fn nearest_manifest(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().map(|folder| folder.join("Cargo.toml")).find(|manifest| manifest.is_file())
}

impl Selection {
    pub fn at(manifest_path: Option<PathBuf>) -> Selection {
        Selection { manifest_path, ..Selection::default() }
    }

    pub fn manifest(&self) -> Result<PathBuf, Failure> {
        let nearest = || nearest_manifest(&std::env::current_dir().ok()?);
        let path = self.manifest_path.clone().or_else(nearest).ok_or("there is no Cargo.toml here or above")?;
        // Cargo mishandles the `\\?\` paths that the standard library gives on Windows.
        dunce::canonicalize(&path).map_err(|error| format!("cannot read {}: {error}", path.display()).into())
    }

    pub fn members(&self) -> Result<Vec<Member>, Failure> {
        let manifest = self.manifest()?;
        let metadata = MetadataCommand::new().manifest_path(&manifest).no_deps().exec()?;
        let all = || metadata.packages.iter();
        let own = all().find(|package| dunce::canonicalize(&package.manifest_path).is_ok_and(|it| it == manifest));
        let mut chosen = Vec::new();
        for name in &self.package {
            chosen.push(all().find(|it| it.name == *name).ok_or_else(|| format!("there is no package `{name}`"))?);
        }
        if chosen.is_empty() {
            let uses_us = |package: &&cargo_metadata::Package| {
                let mut names = package.dependencies.iter().map(|dependency| dependency.name.as_str());
                let is_user =
                    !package.name.starts_with("shader-build-") && names.any(|it| it.starts_with("shader-build"));
                is_user || package.metadata.get("shader-build").is_some()
            };
            chosen = own.filter(|_| !self.workspace).map_or_else(|| all().filter(uses_us).collect(), |own| vec![own]);
        }
        if let Some(unknown) =
            self.features.iter().find(|name| chosen.iter().all(|it| !it.features.contains_key(*name)))
        {
            return Err(format!("there is no feature `{unknown}`").into());
        } else if chosen.is_empty() {
            return Err("no package of this workspace uses shader-build; `shader-build init` sets one up".into());
        }
        let member = |package: &cargo_metadata::Package| Member {
            name: package.name.to_string(),
            package: Package { features: self.features_of(package), ..Package::new(root_of(package)) },
            work_dir: metadata.target_directory.join("shader-build").join(package.name.as_str()).into(),
        };
        Ok(chosen.into_iter().map(member).collect())
    }

    fn features_of(&self, package: &cargo_metadata::Package) -> Vec<String> {
        let mut pending = self.features.clone();
        pending.extend((!self.no_default_features).then(|| "default".to_owned()));
        pending.extend(package.features.keys().filter(|_| self.all_features).cloned());
        let mut on = BTreeSet::new();
        while let Some(name) = pending.pop() {
            // `dependency/feature` switches on the optional dependency's own feature too.
            let name = name.split('/').next().unwrap_or_default().to_owned();
            if let Some(implied) = package.features.get(&name).filter(|_| on.insert(name)) {
                pending.extend(implied.iter().cloned());
            }
        }
        on.into_iter().collect()
    }
}

fn root_of(package: &cargo_metadata::Package) -> PathBuf {
    package.manifest_path.parent().map(PathBuf::from).unwrap_or_default()
}

impl Member {
    /// The folder with the outputs of the last [`build`](Self::build).
    pub fn outputs(&self) -> PathBuf {
        self.work_dir.join(FOLDER)
    }

    /// Brings the outputs up to date.
    pub fn build(&mut self) -> Report {
        let report = self.build_as_is();
        // Resolving dependencies is slow and may need the network. Their headers are searched last, so they matter
        // only if an include was not found.
        if report.failed() && !report.missing.is_empty() {
            self.package.imported_dirs = self.imported_dirs().unwrap_or_default();
        }
        if self.package.imported_dirs.is_empty() { report } else { self.build_as_is() }
    }

    fn build_as_is(&self) -> Report {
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
        let (package, out_dir) = (&self.package, self.work_dir.as_path());
        let report = Builder { package, out_dir, workers: Workers::new(None), progress: &progress }.run();
        bar.finish_and_clear();
        report
    }

    /// The folders that reach the package's build script through `links`.
    fn imported_dirs(&self) -> Option<Vec<PathBuf>> {
        let mut command = MetadataCommand::new();
        command.manifest_path(self.package.root.join("Cargo.toml")).features(CargoOpt::NoDefaultFeatures);
        let metadata = command.features(CargoOpt::SomeFeatures(self.package.features.clone())).exec().ok()?;
        let nodes: HashMap<_, _> = metadata.resolve.as_ref()?.nodes.iter().map(|node| (&node.id, node)).collect();
        let mut pending = vec![metadata.packages.iter().find(|it| root_of(it) == self.package.root)?];
        let mut dirs = Vec::new();
        while let Some(package) = pending.pop() {
            if root_of(package) != self.package.root {
                dirs.extend(Package::new(root_of(package)).exported_dirs().unwrap_or_default());
            }
            let is_normal =
                |it: &&cargo_metadata::NodeDep| it.dep_kinds.iter().any(|it| it.kind == DependencyKind::Normal);
            let dependencies = nodes.get(&package.id)?.deps.iter().filter(is_normal).map(|it| &metadata[&it.pkg]);
            let mut linked: Vec<_> = dependencies.filter(|dependency| dependency.links.is_some()).collect();
            linked.sort_by(|a, b| b.links.cmp(&a.links));
            pending.extend(linked);
        }
        Some(dirs)
    }
}
