//! Finds the packages that the arguments select, through Cargo.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, MetadataCommand};
use shader_build::Package;
use shader_build::reflect::outputs::find_prebuilt;

use super::member::{Member, root_of};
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
            chosen = own
                .filter(|_| !self.workspace)
                .map_or_else(|| all().filter(|it| has_shaders(it)).collect(), |own| vec![own]);
        }
        if let Some(unknown) =
            self.features.iter().find(|name| chosen.iter().all(|it| !it.features.contains_key(*name)))
        {
            return Err(format!("there is no feature `{unknown}`").into());
        } else if chosen.is_empty() {
            return Err("no package of this workspace uses shader-build; `shader-build init` sets one up".into());
        }
        let work_dir = metadata.target_directory.as_std_path().join("shader-build");
        [metadata.target_directory.as_std_path(), &work_dir].into_iter().try_for_each(create_cache_dir)?;
        let member = |package: &cargo_metadata::Package| {
            let own = Package { features: self.features_of(package), ..Package::new(root_of(package)) };
            let mut member = Member::new(package.name.to_string(), own, work_dir.join(package.name.as_str()));
            member.has_dependencies = package.dependencies.iter().any(|it| it.kind == DependencyKind::Normal);
            member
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

fn has_shaders(package: &cargo_metadata::Package) -> bool {
    let needs = |name: &str, kind| package.dependencies.iter().any(|it| it.name == name && it.kind == kind);
    needs("shader-build", DependencyKind::Build)
        || package.metadata.get("shader-build").is_some()
        || needs("shader-build-runtime", DependencyKind::Normal) && find_prebuilt(&root_of(package)).is_some()
}

/// Makes a folder that backups and the search for a prebuilt folder pass over. Cargo tags only a target folder that it
/// makes itself.
fn create_cache_dir(folder: &Path) -> Result<(), Failure> {
    const TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";
    if folder.exists() {
        return Ok(());
    }
    let created = fs::create_dir_all(folder).and_then(|()| fs::write(folder.join("CACHEDIR.TAG"), TAG));
    created.map_err(|error| format!("cannot create {}: {error}", folder.display()).into())
}
