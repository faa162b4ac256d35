//! A package: its folder, its options and the shader crates that it depends on.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::config::{Manifest, Settings, ShaderSettings, package_name};
use crate::{Config, Files, Message};

/// Everything that decides what a package's shaders compile to, besides the files in it.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// The folder that holds `Cargo.toml`.
    pub root: PathBuf,
    /// Options from code.
    pub config: Config,
    /// The Cargo features that are on.
    pub features: Vec<String>,
    /// Whether the Cargo profile has debug information.
    pub debug: bool,
    /// The folders of headers that its dependencies export.
    pub imported_dirs: Vec<PathBuf>,
    /// The path of one shader to build, in place of those that a search finds.
    pub only: Option<String>,
}

/// The file in `OUT_DIR` that describes the package to hot reload. It stays out of the outputs, which name no
/// absolute path.
pub(crate) const DESCRIPTION_FILE: &str = "shader-build-package.json";

impl Package {
    /// The package in the folder `root`, with no features on.
    pub fn new(root: impl Into<PathBuf>) -> Package {
        Package { root: root.into(), ..Package::default() }
    }

    /// The name of the package whose `Cargo.toml` is in `folder`, if there is one.
    pub fn name_in(folder: &Path) -> Option<String> {
        package_name(folder)
    }

    /// The package as its build script last saw it, from that script's `OUT_DIR`.
    pub fn from_out_dir(out_dir: &Path) -> Option<Package> {
        let json: Value = std::fs::read_to_string(out_dir.join(DESCRIPTION_FILE)).ok()?.parse().ok()?;
        let strings = |key: &str| json[key].as_array().into_iter().flatten().filter_map(Value::as_str);
        Some(Package {
            root: json["root"].as_str()?.into(),
            config: Config::from_json(&json["config"])?,
            features: strings("features").map(str::to_owned).collect(),
            debug: json["debug"].as_bool()?,
            imported_dirs: strings("imported").map(PathBuf::from).collect(),
            only: None,
        })
    }

    pub(crate) fn describe(&self) -> String {
        let imported: Value = self.imported_dirs.iter().map(|dir| dir.to_string_lossy()).collect();
        let Package { root, config, features, debug, .. } = self;
        let (root, config) = (root.to_string_lossy(), config.to_json());
        json!({ "root": root, "config": config, "features": features, "debug": debug, "imported": imported })
            .to_string()
    }

    /// The folders that the package's own `export` option names.
    pub fn exported_dirs(&self) -> Result<Vec<PathBuf>, Vec<Message>> {
        Ok(self.open()?.exported_dirs())
    }

    /// Reads the options, and starts a fresh view of the files.
    pub(crate) fn open(&self) -> Result<OpenPackage, Vec<Message>> {
        let manifest = Manifest::read(&self.root).map_err(|message| vec![*message])?;
        let settings = Settings::read(&self.root, manifest, &self.config.entries, &self.features, self.debug)?;
        let mut include_dirs = settings.shader_dirs.clone();
        include_dirs.extend(settings.package.export.iter().cloned());
        let mut mounts: Vec<(String, PathBuf)> = Vec::new();
        for dir in &self.imported_dirs {
            let owner = dir.ancestors().find_map(|root| Some((package_name(root)?, root)));
            let (name, root) = owner.unwrap_or(("dependency".to_owned(), dir));
            let mut mount = format!("@{name}");
            while mounts.iter().any(|(known, known_root)| *known == mount && known_root != root) {
                mount.push('+');
            }
            include_dirs.push(format!("{mount}/{}", dir.strip_prefix(root).unwrap_or(dir).to_string_lossy()));
            mounts.push((mount, root.to_owned()));
        }
        Ok(OpenPackage { settings, include_dirs, files: Files::of_package(self.root.clone(), mounts) })
    }
}

/// A package whose options are read.
pub(crate) struct OpenPackage {
    pub settings: Settings,
    /// What `#include` searches after the folders of the `include-dirs` option.
    include_dirs: Vec<String>,
    pub files: Files,
}

impl OpenPackage {
    /// The settings of the shaders that have these overrides.
    pub fn shader_settings(&self, overrides: &[usize]) -> Result<ShaderSettings, Box<Message>> {
        let mut settings = self.settings.with_overrides(overrides)?;
        settings.options.language.include_dirs.extend(self.include_dirs.iter().cloned());
        Ok(settings)
    }

    pub fn exported_dirs(&self) -> Vec<PathBuf> {
        self.settings.package.export.iter().map(|dir| self.files.locate(dir)).collect()
    }
}
