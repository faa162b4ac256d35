//! An engine's workflow: many shaders, many permutations, and hot reload.

use std::fs;
use std::path::PathBuf;

use crate::Result;
use crate::generated::{Project, hlsl, ours};
use crate::measure::{self, Cost, best_of, pinned};
use crate::scaling::each;

const SHADERS: usize = 1000;

pub fn script() -> Result<()> {
    let project = Project::ours("workflow", &ours("shader-build-runtime", &[]), &[])?;
    let script = Script::of(&project)?;

    measure::table("The build script, under Cargo's default profile", &["Work", "ms", "CPU ms", "Peak MB", "It says"]);
    let row = |work: &str, cost: Cost| {
        let said = cost.printed.rsplit("shader-build: ").next().unwrap_or_default().trim();
        let (wall, cpu) = (cost.seconds * 1e3, cost.cpu * 1e3);
        println!("| {work} | {wall:.0} | {cpu:.0} | {:.0} | {said} |", cost.peak_megabytes);
    };
    for seed in 0..SHADERS {
        project.write(&format!("shaders/group{}/material{seed}.hlsl", seed % 20), &hlsl(seed))?;
    }
    row("everything, on one core", best_of(2, || script.run_afresh(1))?);
    row("everything, on two cores", best_of(2, || script.run_afresh(2))?);
    row("nothing changed", best_of(5, || script.run(2))?);
    let mut seed = SHADERS;
    let edit = || {
        seed += 1;
        project.write("shaders/group0/material0.hlsl", &hlsl(seed)).and_then(|()| script.run(2))
    };
    row("one shader edited", best_of(5, edit)?);
    Ok(())
}

/// The build script, the macro and rustc together. Ten times the input should cost about ten times as much.
pub fn permutations() -> Result<()> {
    measure::table("`cargo build` of one shader's permutations", &["Distinct permutations", "CPU s", "Peak MB"]);
    for axes in [3, 4] {
        let project = Project::ours("permutations", &ours("shader-build-runtime", &[]), &[])?;
        project.cargo("build")?;
        let pragmas = each(axes, |at| format!("#pragma shader_build permute D{at} 0 1 2 3 4 5 6 7 8 9"));
        let digits: Vec<String> = (0..axes).map(|at| format!("D{at} * 1e{at}")).collect();
        project
            .write("shaders/a.hlsl", &(pragmas + &hlsl(0).replace("(0.5)", &format!("({})", digits.join(" + ")))))?;
        let program = "shader_build_runtime::include_shader!(\"a.hlsl\");
            fn main() { _ = std::hint::black_box(a::PS_MAIN).module::<shader_build_runtime::flavor::Vulkan>(); }";
        project.write("src/main.rs", program)?;
        let cost = project.cargo("build")?;
        println!("| {} | {:.1} | {:.0} |", 10_usize.pow(axes as u32), cost.cpu, cost.peak_megabytes);
    }
    Ok(())
}

pub fn reload() -> Result<()> {
    const IN_USE: usize = 100;
    let dependencies = ours("shader-build-runtime", &["wgpu"]) + &ours("shader-build-reload", &["wgpu"]);
    let project = Project::ours("reload", &dependencies, &[])?;
    (0..IN_USE).try_for_each(|at| project.write(&format!("shaders/s{at}.hlsl"), &hlsl(at)))?;
    let names: Vec<String> = (0..IN_USE).map(|at| format!("s{at}")).collect();
    project.write("src/main.rs", &include_str!("../programs/reload.rs").replace("SHADERS", &names.join(", ")))?;
    let title = "Hot reload with 100 shaders in use, from saving to new code, in a debug build";
    measure::table(title, &["Edited", "Median ms", "Slowest ms"]);
    print!("{}", project.cargo("run --quiet")?.printed);
    Ok(())
}

/// A package's build script, to run without Cargo around it.
struct Script<'a> {
    project: &'a Project,
    program: PathBuf,
}

impl Script<'_> {
    fn of(project: &Project) -> Result<Script<'_>> {
        let messages = project.cargo("build --quiet --message-format=json")?.printed;
        let is_script =
            |text: &&str| text.contains(&format!("/{}-", project.name)) && text.ends_with("/build-script-build");
        let program = messages.split('"').find(is_script).ok_or("Cargo named no build script")?;
        Ok(Script { project, program: program.into() })
    }

    fn run(&self, cores: usize) -> Result<Cost> {
        let mut script = pinned(&self.program, cores);
        script.env("CARGO_MANIFEST_DIR", self.project.path("")).env("OUT_DIR", self.project.path("target/out"));
        measure::run(script.env("DEBUG", "true"))
    }

    fn run_afresh(&self, cores: usize) -> Result<Cost> {
        _ = fs::remove_dir_all(self.project.path("target/out"));
        self.run(cores)
    }
}
