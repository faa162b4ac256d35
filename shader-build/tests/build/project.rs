//! A package in a temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use shader_build::reflect::Reflection;
use shader_build::reflect::outputs::{FOLDER, Outputs, Record, reflection_file};
use shader_build::{Builder, Package, Report, Workers};
use tempfile::TempDir;

/// A compute shader that stores `value`.
pub fn storing(value: &str) -> String {
    format!("RWStructuredBuffer<int> result;\n[numthreads(1, 1, 1)] void main() {{ result[0] = {value}; }}\n")
}

pub struct Project {
    pub package: Package,
    folder: TempDir,
}

impl Project {
    /// A package with these lines in its table of options, and these files.
    pub fn new(options: &str, files: &[(&str, &str)]) -> Project {
        let folder = tempfile::tempdir().unwrap();
        let project = Project { package: Package::new(folder.path().join("package")), folder };
        project.set_options(options);
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn set_options(&self, options: &str) {
        let head = "[package]\nname = \"app\"\n[features]\nshadows = []\n[package.metadata.shader-build]";
        self.write("Cargo.toml", format!("{head}\n{options}\n"));
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.package.root.join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn out_dir(&self) -> PathBuf {
        self.folder.path().join("out")
    }

    pub fn build_in(&self, out_dir: &Path) -> Report {
        Builder { package: &self.package, out_dir, workers: Workers::new(None), progress: &|_, _| {} }.run()
    }

    /// Builds, which must succeed.
    #[track_caller]
    pub fn build(&self) -> Report {
        let report = self.build_in(&self.out_dir());
        assert!(!report.failed(), "{}", text_of(&report));
        report
    }

    /// Builds, which must fail with messages that hold all of `parts`.
    #[track_caller]
    pub fn assert_fails_with(&self, parts: &[&str]) {
        let report = self.build_in(&self.out_dir());
        let text = text_of(&report);
        assert!(report.failed() && parts.iter().all(|part| text.contains(part)), "wanted {parts:?} in:\n{text}");
    }

    pub fn outputs(&self) -> Outputs {
        Outputs::open(self.out_dir().join(FOLDER)).unwrap()
    }

    pub fn record(&self, name: &str) -> Record {
        self.outputs().record(&self.outputs().resolve(name).unwrap()).unwrap()
    }

    pub fn reflection(&self, name: &str) -> Reflection {
        let outputs = self.outputs();
        let file = outputs.locate(&reflection_file(&outputs.resolve(name).unwrap()));
        let mut reflection = Reflection::from_json(&fs::read_to_string(file).unwrap()).unwrap();
        outputs.share_usage(&mut reflection);
        reflection
    }

    /// The Vulkan module of the first entry point, in the permutation at `index` of the record.
    pub fn module(&self, name: &str, index: usize) -> Vec<u8> {
        let stored = self.record(name).variants[index].entry_points[0].vulkan.clone().unwrap();
        self.outputs().read_module(&stored).unwrap()
    }
}

/// The module that `source` compiles to under the default options.
pub fn module_of(source: &str) -> Vec<u8> {
    let project = Project::new("", &[("a.hlsl", source)]);
    project.build();
    project.module("a.hlsl", 0)
}

pub fn text_of(report: &Report) -> String {
    report.messages.iter().map(|message| format!("{message}\n")).collect()
}

/// Every output under `out_dir`, by its relative path.
pub fn contents(out_dir: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let root = out_dir.join(FOLDER);
    let files = walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|it| (it.path().strip_prefix(&root).unwrap().to_owned(), fs::read(it.path()).unwrap())).collect()
}
