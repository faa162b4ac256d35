//! Turns a list of jobs into cases.

use std::fs;
use std::path::Path;
use std::process::Command;

use example_app::Result;
use shader_build_reflect::{EntryPoint, Stage, Type};

use super::case::{Module, PEER, SETTINGS, VERTEX};

pub fn run(jobs: &Path, cases: &Path, peer: &str, ours: &str) -> Result<()> {
    let jobs = jobs.canonicalize()?;
    for (index, line) in fs::read_to_string(&jobs)?.lines().enumerate() {
        let (head, arguments) = line.split_once('|').unwrap_or(("", line));
        let arguments: Vec<&str> = arguments.trim().split('\t').collect();
        let (name, settings) = head.split_once(' ').unwrap_or((head, ""));
        let folder =
            std::path::absolute(cases.join(if name.is_empty() { format!("job{index}") } else { name.into() }))?;
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(SETTINGS), settings)?;

        let compile = |compiler: &str, arguments: &[&str], module: &str| -> Result<()> {
            let mut words = compiler.split(' ');
            let mut command = Command::new(words.next().unwrap_or_default());
            command
                .args(words)
                .arg("-Fo")
                .arg(folder.join(module))
                .args(arguments)
                .current_dir(jobs.with_file_name(""));
            let output = command.output()?;
            let printed = String::from_utf8_lossy(&output.stderr);
            output.status.success().then_some(()).ok_or_else(|| format!("{command:?} failed:\n{printed}").into())
        };
        compile(peer, &arguments, PEER)?;
        compile(ours, &arguments, "ours.spv")?;
        let module = Module::load(&folder.join(PEER))?;
        if module.entry().stage == Stage::Pixel {
            let source = folder.join("vertex.hlsl");
            fs::write(&source, vertex_shader(module.entry()))?;
            compile(peer, &["-spirv", "-T", "vs_6_0", &source.to_string_lossy()], VERTEX)?;
        }
    }
    Ok(())
}

/// A triangle over the whole target, with a different gradient for each input of `pixel`.
fn vertex_shader(pixel: &EntryPoint) -> String {
    let (mut parameters, mut body) = (String::new(), String::new());
    for input in &pixel.inputs {
        let (Some(location), Type::Scalar(scalar) | Type::Vector(scalar, _)) = (input.location, &input.ty) else {
            continue;
        };
        let length = if let Type::Vector(_, length) = input.ty { length } else { 1 };
        let ty = format!("{}{length}", if scalar.is_float() { "float" } else { "uint" });
        parameters += &format!(", [[vk::location({location})]] out {ty} v{location} : V{location}");
        let swizzle = &"xyzwxyz"[location as usize % 4..][..4];
        body += &format!("v{location} = ({ty})float4(uv, 0.9 - uv.x * 0.4, 0.6).{swizzle};\n");
    }
    format!(
        "float4 main(uint id : SV_VertexID{parameters}) : SV_Position {{
            float2 uv = float2(id & 1, id >> 1) * 2;
            {body}
            return float4(uv * 2 - 1, 0.5, 1);
        }}"
    )
}
