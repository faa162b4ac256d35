//! The ways in which a program becomes a module.

use std::path::Path;
use std::process::Command;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use shader_build_hlsl::options::{Flavor, Options};
use shader_build_hlsl::{Compiler, EntryPoints, Job};

use crate::support::{Files, render};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Build {
    Optimized,
    Unoptimized,
    ThroughNaga,
    Dxc,
}

impl Build {
    pub fn module(self, source: &str) -> Result<Vec<u32>, String> {
        match self {
            Build::Optimized | Build::Unoptimized => compile(source, Flavor::Vulkan, self == Build::Optimized),
            Build::ThroughNaga => {
                through_naga(&compile(source, Flavor::Wgpu, true)?).map_err(|error| format!("naga: {error:?}"))
            }
            Build::Dxc => with_dxc(source),
        }
    }
}

fn compile(source: &str, flavor: Flavor, optimize: bool) -> Result<Vec<u32>, String> {
    let mut options = Options::default();
    (options.codegen.optimize, options.codegen.verify) = (optimize, true);
    let job = Job {
        path: Path::new("main.hlsl"),
        options: &options,
        entry_points: &EntryPoints::Discover,
        flavors: &[flavor],
        reflect: false,
        print_ir: false,
    };
    let mut output = Compiler::default().compile(&job, &Files(&[("main.hlsl", source)]));
    output.messages.retain(|message| message.is_error());
    let module = output.entry_points.pop().and_then(|entry| entry.vulkan.map(Ok).or(entry.wgpu));
    module.ok_or_else(|| render(&output.messages))?.map_err(|refusal| refusal.to_string())
}

/// Reads and writes a module as wgpu does.
fn through_naga(module: &[u32]) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let options = naga::front::spv::Options { strict_capabilities: true, ..Default::default() };
    let module = naga::front::spv::Frontend::new(module.iter().copied(), &options).parse()?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    let options = naga::back::spv::Options { lang_version: (1, 3), ..Default::default() };
    Ok(naga::back::spv::write_vec(&module, &info, &options, None)?)
}

fn with_dxc(source: &str) -> Result<Vec<u32>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.hlsl"), source).unwrap();
    // On some programs DXC's optimizer does not end.
    let arguments = "10 dxc -spirv -T cs_6_6 -E main -HV 2021 -no-warnings -Fo main.spv main.hlsl".split(' ');
    let output = Command::new("timeout").args(arguments).current_dir(&folder).output().unwrap();
    let bytes = std::fs::read(folder.path().join("main.spv")).ok().filter(|_| output.status.success());
    let bytes = bytes.ok_or_else(|| format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)))?;
    Ok(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect())
}
