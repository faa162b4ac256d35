//! Options once they are read: those of the package, and those that hold for one shader.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use shader_build_hlsl::diagnostics::Severity;
use shader_build_hlsl::options::{DebugInfo, Flavor, Options};
use shader_build_hlsl::{EntryPoints, Pragma};
use shader_build_reflect::outputs::{Math, normalize};
use shader_build_reflect::sort;

use super::input::Context;
use super::{Entry, Manifest, keys};
use crate::{Files, Message, error_at};

/// The shader folder of a package without the `dirs` option.
pub const USUAL_DIR: &str = "shaders";

/// The options that say which files are shaders.
#[derive(Clone, Debug, Default)]
pub struct PackageSettings {
    pub dirs: Option<Vec<String>>,
    pub exclude: Vec<Glob>,
    pub extensions: Option<Vec<String>>,
    pub export: Vec<String>,
}

/// The options that an override can change.
#[derive(Clone, Debug)]
pub struct ShaderSettings {
    pub options: Options,
    pub entry_points: EntryPoints,
    pub flavors: Vec<Flavor>,
    pub math: Math,
    /// The permutation options, as the pragmas that mean the same.
    pub permutations: Vec<Pragma>,
}

impl ShaderSettings {
    /// Differs between settings that can give different results, within one build of this crate.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.options, &self.entry_points, &self.flavors, self.math).hash(&mut hasher);
        self.permutations.iter().for_each(|pragma| pragma.text.hash(&mut hasher));
        hasher.finish()
    }
}

/// All options of a package.
#[derive(Clone, Debug)]
pub struct Settings {
    pub package: PackageSettings,
    /// The folders that a shader's name may be relative to, besides the package's.
    pub shader_dirs: Vec<String>,
    base: ShaderSettings,
    overrides: Vec<(Glob, Entry)>,
    context: Context,
}

impl Settings {
    /// Reads the entries of the manifest, then those from code.
    pub fn read(
        root: &Path,
        manifest: Manifest,
        from_code: &[Entry],
        features: &[String],
        debug: bool,
    ) -> Result<Settings, Vec<Message>> {
        let mut base = ShaderSettings {
            options: Options::default(),
            entry_points: EntryPoints::Discover,
            flavors: vec![Flavor::Vulkan, Flavor::Wgpu],
            math: Math::Arrays,
            permutations: Vec::new(),
        };
        base.options.codegen.debug = DebugInfo { files: debug, lines: debug, ..DebugInfo::default() };
        let Manifest { mut entries, features: known_features, has_links } = manifest;
        // A more specific glob is usually a longer one, and it should have the last word.
        sort::by_key(&mut entries, |entry| entry.glob.as_ref().map(|glob| glob.replace(['*', '?'], "").len()));
        let context = Context { root: root.to_owned(), features: features.to_vec(), known_features, has_links };
        let mut settings = Settings {
            package: PackageSettings::default(),
            shader_dirs: Vec::new(),
            base,
            overrides: Vec::new(),
            context,
        };
        let errors: Vec<Message> = (entries.iter().chain(from_code))
            .filter_map(|entry| settings.add(entry).err().map(|text| error_at(entry.location.as_ref(), text)))
            .collect();
        let usual_dir = || vec![Files::of_package(root.to_owned(), Vec::new()).name_of(USUAL_DIR)];
        settings.shader_dirs = settings.package.dirs.clone().unwrap_or_else(usual_dir);
        if errors.is_empty() { Ok(settings) } else { Err(errors) }
    }

    fn add(&mut self, entry: &Entry) -> Result<(), String> {
        match &entry.glob {
            None => keys::apply(entry, Some(&mut self.package), &mut self.base, &self.context),
            Some(glob) => {
                keys::apply(entry, None, &mut self.base.clone(), &self.context)?;
                self.overrides.push((Glob::new(glob).map_err(|error| format!("an override {error}"))?, entry.clone()));
                Ok(())
            }
        }
    }

    /// Which overrides apply to the shader at `path`. Shaders with equal lists have equal settings.
    pub fn overrides_of(&self, path: &str) -> Vec<usize> {
        (0..self.overrides.len()).filter(|&at| self.matches(&self.overrides[at].0, path)).collect()
    }

    /// The settings that result from these overrides.
    pub fn with_overrides(&self, overrides: &[usize]) -> Result<ShaderSettings, Box<Message>> {
        let mut settings = self.base.clone();
        for (_, entry) in overrides.iter().map(|&at| &self.overrides[at]) {
            let applied = keys::apply(entry, None, &mut settings, &self.context);
            applied.map_err(|text| error_at(entry.location.as_ref(), text))?;
        }
        Ok(settings)
    }

    /// A warning for each override that applies to none of `paths`, since that is likely a slip.
    pub fn idle_overrides(&self, paths: &[String]) -> Vec<Message> {
        let idle = self.overrides.iter().filter(|(glob, _)| !paths.iter().any(|path| self.matches(glob, path)));
        let warn = |(_, entry): &(Glob, Entry)| Message {
            severity: Severity::Warning,
            ..error_at(entry.location.as_ref(), format!("no shader matches `{}`", entry.glob.as_deref().unwrap_or("")))
        };
        idle.map(warn).collect()
    }

    /// Whether `path` matches, taken as relative to the package or to a shader folder.
    pub fn matches(&self, glob: &Glob, path: &str) -> bool {
        let inside = |dir: &String| path.strip_prefix(dir)?.strip_prefix('/');
        glob.matches(path) || self.shader_dirs.iter().filter_map(inside).any(|path| glob.matches(path))
    }
}

/// A pattern for paths. As in `.gitignore`, one without `/` matches a name at any depth, and a match of a folder
/// is a match of all that it holds. Letter case does not count.
#[derive(Clone, Debug)]
pub struct Glob(glob::Pattern);

impl Glob {
    /// The error continues a sentence that starts with the option.
    pub fn new(text: &str) -> Result<Glob, String> {
        let short = normalize(text);
        let is_anchored = text.trim_end_matches(['/', '\\']).contains(['/', '\\']);
        let pattern = if is_anchored { short.trim_start_matches('/').to_owned() } else { format!("**/{short}") };
        glob::Pattern::new(&pattern).map(Glob).map_err(|error| format!("has the bad glob `{text}`: {}", error.msg))
    }

    fn matches(&self, path: &str) -> bool {
        let options = glob::MatchOptions { require_literal_separator: true, ..Default::default() };
        let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        ends.any(|end| self.0.matches_with(&path[..end], options))
    }
}
