//! What rustc and the runtime pay for bindings of huge inputs. Ten times the input should cost ten times as much.

use crate::Result;
use crate::generated::{Project, hlsl, ours};
use crate::measure::{self, best_of};
use crate::scaling::each;

/// Writes the shaders for `count` of something, and returns the body of a function that uses them all.
type Shape = fn(&Project, usize) -> Result<String>;

fn compute(declarations: &str, body: &str) -> String {
    format!("RWStructuredBuffer<float> result;\n{declarations}\n[numthreads(1, 1, 1)] void main() {{\n{body}\n}}")
}

/// Writes a shader that reads `count` textures, and returns their fields in its `Space0`.
fn many_resources(project: &Project, name: &str, count: usize) -> Result<String> {
    let textures = each(count, |at| format!("[[vk::binding({})]] Texture2D t{at};", at + 1000));
    let body = each(count, |at| format!("result[0] += t{at}[uint2(0, 0)].x;"));
    project.write(&format!("shaders/{name}.hlsl"), &compute(&textures, &body))?;
    Ok(each(count, |at| format!("t{at}: texture,")))
}

const SHAPES: [(&str, usize, Shape); 3] = [
    ("shaders, each in a pipeline", 1_000, |project, count| {
        (0..count).try_for_each(|at| project.write(&format!("shaders/s{at}.hlsl"), &hlsl(at)))?;
        Ok(each(count, |at| {
            let stages = format!("gpu.render_pipeline(s{at}::VS_MAIN).pixel(s{at}::PS_MAIN, [TARGET])");
            format!("unsafe fn build{at}(gpu: &Gpu) {{ _ = {stages}.build(); }} build{at}(gpu);")
        }))
    }),
    ("resources in one space, bound", 5_000, |project, count| {
        let fields = many_resources(project, "a", count)?;
        Ok(format!(
            "let group = gpu.bind(Default::default(), a::Space0 {{ result: &Placeholder, {fields} }})?;
             gpu.compute_pipeline(a::MAIN).build()?.set(Default::default(), &group).dispatch([1; 3]);"
        ))
    }),
    ("members of a cbuffer, written", 4_000, |project, count| {
        let members = each(count, |at| format!("float m{at};"));
        project.write("shaders/a.hlsl", &compute(&format!("cbuffer C {{\n{members}}}"), "result[0] = m0;"))?;
        Ok("std::hint::black_box(a::C::default().to_constant_bytes());".to_owned())
    }),
];

pub fn run() -> Result<()> {
    measure::table(
        "Compiling Rust that uses large inputs",
        &["Input", "CPU s", "Peak MB", "Times the time of a tenth"],
    );
    for (name, count, shape) in SHAPES {
        let cost_of = |count| {
            let project = Project::ours("macros", &(ours("shader-build-runtime", &["ash"]) + "ash = '0.38'"), &[])?;
            let program = format!(
                "use shader_build_runtime::{{Data, Placeholder, Result, ash::*}};
                 shader_build_runtime::include_shaders!();
                 const TARGET: ash::vk::Format = ash::vk::Format::R8G8B8A8_UNORM;
                 unsafe fn all(gpu: &Gpu, texture: &Texture) -> Result<()> {{ {} Ok(()) }}
                 fn main() {{ std::hint::black_box(all as *const ()); }}",
                shape(&project, count)?
            );
            // With the shaders' folder named, writing the program does not run the build script again.
            project.write("build.rs", "fn main() { shader_build::Config::new().dirs([\"shaders\"]).build(); }")?;
            project.cargo("build --config build.incremental=false")?;
            best_of(3, || {
                forget_expansions(&project)?;
                project.write("src/main.rs", &format!("#![allow(warnings)]\n{program}"))?;
                project.cargo("build --config build.incremental=false")
            })
        };
        let (small, large) = (cost_of(count / 10)?, cost_of(count)?);
        println!("| {count} {name} | {:.1} | {:.0} | {:.1} |", large.cpu, large.peak_megabytes, large.cpu / small.cpu);
    }
    Ok(())
}

/// Makes the macros generate their output again, as in a first build.
fn forget_expansions(project: &Project) -> Result<()> {
    for folder in std::fs::read_dir(project.target.join("debug/build"))? {
        _ = std::fs::remove_dir_all(folder?.path().join("out/shader-build-expansions"));
    }
    Ok(())
}

pub fn runtime() -> Result<()> {
    let wgpu = "wgpu = { version = '31', default-features = false, features = ['noop'] }";
    let project = Project::ours("resources", &(ours("shader-build-runtime", &["ash", "wgpu"]) + wgpu), &[])?;
    let program = include_str!("../programs/resources.rs")
        .replace("SMALL_FIELDS", &many_resources(&project, "small", 500)?)
        .replace("LARGE_FIELDS", &many_resources(&project, "large", 5_000)?);
    project.write("src/main.rs", &program)?;
    measure::table("The runtime on 5,000 resources, in a debug build", &["Step", "ms", "Times the time of a tenth"]);
    print!("{}", project.cargo("run --quiet")?.printed);
    Ok(())
}
