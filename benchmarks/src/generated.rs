//! Generated packages, and Cargo on them.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::measure::{self, Cost, checkout};

const HLSL_HEADER: &str = include_str!("../shaders/lighting.hlsli");
const HLSL: &str = include_str!("../shaders/material.hlsl");
const WGSL: &str = include_str!("../shaders/material.wgsl");

/// A vertex and a pixel shader, which differ for each `seed`.
pub fn hlsl(seed: usize) -> String {
    HLSL.replace("SEED", &format!("{seed}.5"))
}

/// The same in WGSL, which has no includes.
pub fn wgsl(seed: usize) -> String {
    WGSL.replace("SEED", &format!("{seed}.5"))
}

/// The line that depends on one of our crates.
pub fn ours(name: &str, features: &[&str]) -> String {
    format!("{name} = {{ path = {:?}, features = {features:?} }}\n", checkout().join(name))
}

/// A package under `target/benchmarks`, with Cargo's default profile. It stays there, for a profiler.
pub struct Project {
    pub name: String,
    /// Cargo's target folder. Packages share one, so a second run builds no dependency again.
    pub target: PathBuf,
}

impl Project {
    pub fn new(name: &str, dependencies: &str, build_dependencies: &str, build_script: &str) -> Result<Project> {
        let project = Project { name: name.to_owned(), target: checkout().join("target/benchmarks/target") };
        _ = std::fs::remove_dir_all(project.path(""));
        let head = format!("[workspace]\n[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'");
        project.write(
            "Cargo.toml",
            &format!("{head}\n[dependencies]\n{dependencies}\n[build-dependencies]\n{build_dependencies}"),
        )?;
        project.write("src/main.rs", "fn main() {}")?;
        project.write("build.rs", build_script)?;
        project.cargo("fetch")?;
        Ok(project)
    }

    /// A package that builds with shader-build.
    pub fn ours(name: &str, dependencies: &str, build_features: &[&str]) -> Result<Project> {
        let script = "fn main() { shader_build::build(); }";
        let project = Project::new(name, dependencies, &ours("shader-build", build_features), script)?;
        project.write("shaders/lighting.hlsli", HLSL_HEADER)?;
        Ok(project)
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        checkout().join("target/benchmarks").join(&self.name).join(path)
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        measure::write(&self.path(path), text)
    }

    pub fn cargo(&self, line: &str) -> Result<Cost> {
        let mut cargo = Command::new(env!("CARGO"));
        measure::run(cargo.args(line.split(' ')).current_dir(self.path("")).env("CARGO_TARGET_DIR", &self.target))
    }
}
