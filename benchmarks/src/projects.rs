//! What `cargo build` costs a user, beside the crates that do the same job for WGSL and GLSL.

use std::process::Command;

use crate::Result;
use crate::generated::{Project, hlsl, ours, wgsl};
use crate::measure::{self, Cost};

const SHADERS: usize = 100;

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
        // Cargo keeps no incremental state and runs no lint for a crate from a registry, where users get ours.
        let cost =
            project.cargo("build --config build.incremental=false --config build.rustflags=['--cap-lints=allow']")?;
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
    let mut subjects = Vec::new();
    for (dependency, script) in WGSL_PEERS {
        let needed = "wgpu = { version = '30', default-features = false, features = ['wgsl'] }\n\
                      bytemuck = { version = '1', features = ['derive'] }";
        let project = Project::new(&format!("edits-{}", name_of(dependency)), needed, dependency, script)?;
        let bindings = "mod bindings { include!(concat!(env!(\"OUT_DIR\"), \"/bindings.rs\")); }";
        subjects.push(Subject::new(name_of(dependency), project, bindings, Some(("wgsl", wgsl)))?);
    }

    let runtime = ours("shader-build-runtime", &["wgpu"]);
    let project = Project::ours("edits-tree", &runtime, &[])?;
    let tree = "shader_build_runtime::include_shaders!();";
    subjects.push(Subject::new("shader-build, `include_shaders!`", project, tree, Some(("hlsl", hlsl)))?);

    let project = Project::ours("edits-each", &runtime, &[])?;
    let each: String =
        (0..SHADERS).map(|at| format!("shader_build_runtime::include_shader!(\"s{at}.hlsl\");\n")).collect();
    let folder = project.path("");
    subjects.push(Subject::new("shader-build, 100 `include_shader!`", project, &each, Some(("hlsl", hlsl)))?);

    // The same Rust with no macro and no build script shows what those add.
    let (program, mut expanded) = (measure::program(false)?, String::new());
    for at in 0..SHADERS {
        let mut expand = Command::new(&program);
        expanded += &measure::run(expand.args(["expand", &format!("s{at}.hlsl")]).current_dir(&folder))?.printed;
    }
    let plain = Project::new("edits-expanded", &runtime, "", "")?;
    std::fs::remove_file(plain.path("build.rs"))?;
    plain.write("src/shaders.rs", &expanded)?;
    subjects.push(Subject::new("their expansion, with no script", plain, "include!(\"shaders.rs\");", None)?);

    measure::table("`cargo build` after an edit, with 100 shaders", &["Built with", "Edit", "s", "CPU s"]);
    let with_shaders: Vec<&Subject> = subjects.iter().filter(|subject| subject.language.is_some()).collect();
    time_in_turns("one shader", 9, &with_shaders, |subject, seed| subject.write_shader(0, seed))?;
    // Two of these differ by less than single runs do.
    time_in_turns("only Rust", 25, &Vec::from_iter(&subjects), Subject::write_rust)
}

/// Prints the best build of each subject after `edit`. They take turns, so that a busy spell slows them all.
fn time_in_turns(
    name: &str,
    runs: usize,
    subjects: &[&Subject],
    edit: fn(&Subject, usize) -> Result<()>,
) -> Result<()> {
    let mut costs = vec![Vec::new(); subjects.len()];
    for seed in SHADERS..SHADERS + runs {
        for (subject, costs) in subjects.iter().zip(&mut costs) {
            edit(subject, seed)?;
            costs.push(subject.project.cargo("build")?);
        }
    }
    for (subject, costs) in subjects.iter().zip(costs) {
        let best = costs.into_iter().reduce(Cost::lower).unwrap_or_default();
        println!("| {} | {name} | {:.2} | {:.2} |", subject.name, best.seconds, best.cpu);
    }
    Ok(())
}

/// The ending of a language's files, and the source for a seed.
type Language = (&'static str, fn(usize) -> String);

/// A built package with bindings for all the shaders.
struct Subject {
    name: String,
    project: Project,
    /// The Rust that brings the bindings in.
    bindings: String,
    language: Option<Language>,
}

impl Subject {
    fn new(name: &str, project: Project, bindings: &str, language: Option<Language>) -> Result<Subject> {
        let subject = Subject { name: name.to_owned(), project, bindings: bindings.to_owned(), language };
        (0..SHADERS).try_for_each(|at| subject.write_shader(at, at))?;
        subject.write_rust(0)?;
        subject.project.cargo("build")?;
        Ok(subject)
    }

    fn write_shader(&self, at: usize, seed: usize) -> Result<()> {
        let Some((ending, source)) = self.language else { return Ok(()) };
        self.project.write(&format!("shaders/s{at}.{ending}"), &source(seed))
    }

    fn write_rust(&self, seed: usize) -> Result<()> {
        let main = format!("fn main() {{ println!(\"{seed}\"); }}");
        self.project.write("src/main.rs", &format!("#![allow(warnings)]\n{}\n{main}", self.bindings))
    }
}
