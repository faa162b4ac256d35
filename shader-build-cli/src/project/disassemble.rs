//! `shader-build disassemble`.

use std::fs;

use rspirv::binary::Disassemble;

use super::inspect::{Built, Shader};
use crate::{Failure, Outcome, print};

/// Which modules to show, and how.
#[derive(clap::Args)]
pub struct Choice {
    /// Only this entry point
    #[arg(short = 'E', long, value_name = "NAME")]
    entry: Option<String>,
    /// The number of a permutation [default: the first]
    #[arg(long, value_name = "NUMBER")]
    permutation: Option<u32>,
    /// The flavour of SPIR-V
    #[arg(long, value_parser = ["vulkan", "wgpu"], default_value = "vulkan")]
    flavor: String,
    /// Show the WGSL that naga makes of the wgpu flavour
    #[arg(long)]
    wgsl: bool,
}

impl Choice {
    pub fn run(&self, shader: &Shader) -> Outcome {
        let is_module = shader.shader.extension().is_some_and(|it| it.eq_ignore_ascii_case("spv"));
        if is_module && shader.shader.is_file() {
            return print(&self.text(&fs::read(&shader.shader)?)?).map(|()| true);
        }
        shader.show(&|built| self.all(built))
    }

    fn all(&self, built: &Built) -> Result<String, Failure> {
        let variant = built.record.variants.iter().find(|it| self.permutation.is_none_or(|number| number == it.number));
        let variant = variant.ok_or("the shader has no such permutation")?;
        let (mut text, wgpu) = (String::new(), self.wgsl || self.flavor == "wgpu");
        for (entry, modules) in built.reflection()?.entry_points.iter().zip(&variant.entry_points) {
            if self.entry.as_ref().is_some_and(|name| *name != entry.name) {
                continue;
            }
            let Some(stored) = (if wgpu { &modules.wgpu } else { &modules.vulkan }) else {
                return Err(match entry.wgpu_refusal.as_ref().filter(|_| wgpu) {
                    Some(refusal) => format!("{}: {}", refusal.position, refusal.message).into(),
                    None => format!("`{}` is not built in this flavour or permutation", entry.name).into(),
                });
            };
            let mark = if self.wgsl { "//" } else { ";" };
            text += &format!(
                "{mark} {}: {} shader\n{}",
                entry.name,
                entry.stage.name(),
                self.text(&built.outputs.read_module(stored)?)?
            );
        }
        let called = self.entry.as_ref().map(|name| format!(" called `{name}`")).unwrap_or_default();
        if text.is_empty() { Err(format!("`{}` has no entry point{called}", built.path).into()) } else { Ok(text) }
    }

    fn text(&self, bytes: &[u8]) -> Result<String, Failure> {
        let words = shader_build::module_words(bytes).ok_or("the file is not SPIR-V")?;
        if self.wgsl { wgsl(&words) } else { spirv(&words) }
    }
}

pub fn spirv(words: &[u32]) -> Result<String, Failure> {
    Ok(rspirv::dr::load_words(words).map_err(|error| format!("cannot read the module: {error}"))?.disassemble() + "\n")
}

fn wgsl(words: &[u32]) -> Result<String, Failure> {
    let (module, info) = shader_build::read_with_naga(words)?;
    // WGSL can say `override`, but naga's writer wants the values chosen.
    let (module, info) = naga::back::pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;
    Ok(naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())?)
}
