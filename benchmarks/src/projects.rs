//! What `cargo build` costs a user, beside the crates that do the same job for WGSL and GLSL.

use std::process::Command;

use crate::Result;
use crate::generated::{Project, hlsl, ours, wgsl};
use crate::measure::{self, best_of};

const SHADERS: usize = 100;
const RUNS: usize = 5;

/// Each peer's build dependency and build script. The scripts write `bindings.rs` for all of `shaders/`.
const WGSL_PEERS: [(&str, &str); 2] = [
    ("wgsl_to_wgpu = '0.19'", include_str!("../programs/wgsl_to_wgpu.rs")),
    ("wgsl_bindgen = '0.23'", include_str!("../programs/wgsl_bindgen.rs")),
];

fn name_of(dependency: &str) -> &str {
    dependency.split(' ').next().unwrap_or_default()
}

/// The peers' output needs wgpu, which a program has anyway, so it is left out here. Our runtime and macros count.
pub fn cold_builds() -> Result<()> {
    measure::table("Cold build of a package with one shader", &["Built with", "CPU s", "s"]);
    let row = |name: &str, project: Project| -> Result<()> {
        let project = Project { target: project.path("target"), ..project };
        // Cargo keeps no incremental state for a crate from a registry, where users get ours.
        let cost = project.cargo("build --config build.incremental=false")?;
        println!("| {name} | {:.1} | {:.1} |", cost.cpu, cost.seconds);
        Ok(())
    };
    for (dependency, script) in WGSL_PEERS.into_iter().chain([("glslang = '0.9'", "fn main() {}")]) {
        let project = Project::new("cold", "", dependency, script)?;
        project.write("shaders/a.wgsl", &wgsl(0))?;
        row(name_of(dependency), project)?;
    }
    for (name, features) in [("shader-build", &[][..]), ("shader-build with its `wgpu` feature", &["wgpu"])] {
        let project = Project::ours("cold", &ours("shader-build-runtime", &[]), features)?;
        project.write("shaders/a.hlsl", &hlsl(0))?;
        project.write("src/main.rs", "shader_build_runtime::include_shader!(\"a.hlsl\");\nfn main() {}")?;
        row(name, project)?;
    }
    Ok(())
}

pub fn edits() -> Result<()> {
    measure::table("`cargo build` after an edit, with 100 shaders", &["Built with", "Edit", "s", "CPU s"]);
    for (dependency, script) in WGSL_PEERS {
        let needed = "wgpu = { version = '30', default-features = false, features = ['wgsl'] }\n\
                      bytemuck = { version = '1', features = ['derive'] }";
        let project = Project::new(&format!("edits-{}", name_of(dependency)), needed, dependency, script)?;
        let bindings = "mod bindings { include!(concat!(env!(\"OUT_DIR\"), \"/bindings.rs\")); }";
        time_edits(name_of(dependency), &project, bindings, Some(("wgsl", wgsl)))?;
    }

    let runtime = ours("shader-build-runtime", &["wgpu"]);
    let project = Project::ours("edits-tree", &runtime, &[])?;
    let tree = "shader_build_runtime::include_shaders!();";
    time_edits("shader-build, `include_shaders!`", &project, tree, Some(("hlsl", hlsl)))?;

    let project = Project::ours("edits-each", &runtime, &[])?;
    let each: String =
        (0..SHADERS).map(|at| format!("shader_build_runtime::include_shader!(\"s{at}.hlsl\");\n")).collect();
    time_edits("shader-build, 100 `include_shader!`", &project, &each, Some(("hlsl", hlsl)))?;

    // The same Rust with no macro and no build script shows what those add.
    let (program, mut expanded) = (measure::program(false)?, String::new());
    for at in 0..SHADERS {
        let mut expand = Command::new(&program);
        expanded +=
            &measure::run(expand.args(["expand", &format!("s{at}.hlsl")]).current_dir(project.path("")))?.printed;
    }
    let plain = Project::new("edits-expanded", &runtime, "", "")?;
    std::fs::remove_file(plain.path("build.rs"))?;
    plain.write("src/shaders.rs", &expanded)?;
    time_edits("their expansion, with no script", &plain, "include!(\"shaders.rs\");", None)
}

/// The ending of a language's files, and the source for a seed.
type Language = (&'static str, fn(usize) -> String);

fn time_edits(name: &str, project: &Project, bindings: &str, language: Option<Language>) -> Result<()> {
    let write_shader = |at: usize, seed| {
        language.map_or(Ok(()), |(ending, source)| project.write(&format!("shaders/s{at}.{ending}"), &source(seed)))
    };
    let write_rust = |seed: usize| {
        project.write("src/main.rs", &format!("#![allow(warnings)]\n{bindings}\nfn main() {{ println!(\"{seed}\"); }}"))
    };
    (0..SHADERS).try_for_each(|at| write_shader(at, at))?;
    write_rust(0)?;
    project.cargo("build")?;
    let mut seed = SHADERS;
    for edit in ["one shader", "only Rust"].into_iter().skip(usize::from(language.is_none())) {
        let cost = best_of(RUNS, || {
            seed += 1;
            if edit == "only Rust" { write_rust(seed) } else { write_shader(0, seed) }?;
            project.cargo("build")
        })?;
        println!("| {name} | {edit} | {:.2} | {:.2} |", cost.seconds, cost.cpu);
    }
    Ok(())
}
