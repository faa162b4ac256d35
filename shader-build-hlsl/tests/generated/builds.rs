//! The ways in which a program becomes a module.

use std::process::Command;

use shader_build_hlsl::options::{Flavor, Options};

use crate::support::{module_in, through_naga};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Build {
    Optimized,
    Unoptimized,
    ThroughNaga,
    Dxc,
}

impl Build {
    pub fn module(self, source: &str) -> Result<Vec<u32>, String> {
        let mut options = Options::default();
        options.codegen.optimize = self != Build::Unoptimized;
        match self {
            Build::Optimized | Build::Unoptimized => module_in(Flavor::Vulkan, source, &options),
            Build::ThroughNaga => through_naga(&module_in(Flavor::Wgpu, source, &options)?),
            Build::Dxc => with_dxc(source),
        }
    }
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
