//! The files that a DXC command line asks for.

use std::path::Path;

use shader_build::dxc::Arguments;
use shader_build::hlsl::Output;

use crate::{Failure, Outcome, print, print_to};

pub fn write(path: &str, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    std::fs::write(path, contents).map_err(|error| format!("cannot write `{path}`: {error}").into())
}

pub fn write_preprocessed(arguments: &Arguments<'_>, text: &str, output: &Output) -> Outcome {
    write_depfile(arguments, output)?;
    match arguments.preprocessed {
        _ if arguments.only_dependencies && arguments.depfile.is_none() => print(&rule(arguments, output)?)?,
        _ if arguments.only_dependencies => {}
        Some(path) => write(path, text)?,
        None => print_to(&mut std::io::stdout(), text)?,
    }
    Ok(true)
}

pub fn write_module(arguments: &Arguments<'_>, words: &[u32], output: &Output, may_print: bool) -> Result<(), Failure> {
    // Were the module written and its depfile not, Make would take the module for fresh from then on.
    write_depfile(arguments, output)?;
    let bytes = shader_build::module_bytes(words);
    if let Some(path) = arguments.object {
        write(path, &bytes)?;
    }
    if let Some(path) = arguments.header {
        let name =
            arguments.variable.map_or_else(|| format!("g_{}", arguments.entry_point.unwrap_or("main")), str::to_owned);
        let row = |row: &[u8]| row.iter().map(|byte| format!(" {byte:#04x},")).collect::<String>();
        let rows: String = bytes.chunks(12).map(|bytes| format!(" {}\n", row(bytes))).collect();
        write(path, format!("const unsigned char {name}[] = {{\n{rows}}};\n"))?;
    }
    if let (Some(path), Some(reflected)) = (arguments.reflection, &output.reflection) {
        write(path, reflected.to_json())?;
    }
    let has_output = arguments.object.or(arguments.header).or(arguments.reflection).or(arguments.depfile).is_some();
    match arguments.listing {
        Some(path) => write(path, disassemble(words)?)?,
        None if may_print && !has_output && !arguments.print_ir => print(&disassemble(words)?)?,
        None => {}
    }
    Ok(())
}

#[cfg(feature = "project")]
use crate::project::disassemble::spirv as disassemble;

#[cfg(not(feature = "project"))]
fn disassemble(_words: &[u32]) -> Result<String, Failure> {
    Err("a listing needs the `project` feature; `-Fo FILE` writes the module".into())
}

fn write_depfile(arguments: &Arguments<'_>, output: &Output) -> Result<(), Failure> {
    let beside = |path: &str| Path::new(path).with_extension("d").to_string_lossy().into_owned();
    let implied = arguments.object.or(arguments.source).filter(|_| arguments.dependencies).map(beside);
    match arguments.depfile.or(implied.as_deref()) {
        Some(path) => write(path, rule(arguments, output)?),
        None => Ok(()),
    }
}

/// A rule in Make's syntax, which Ninja reads too.
fn rule(arguments: &Arguments<'_>, output: &Output) -> Result<String, Failure> {
    let mut rule = escape(arguments.object.or(arguments.header).or(arguments.source).unwrap_or_default())? + ":";
    for path in &output.files {
        rule += &format!(" \\\n  {}", escape(&path.to_string_lossy())?);
    }
    Ok(rule + "\n")
}

/// `path` as both Make and Ninja read it. To Make, `;` would start a command and `|` end the files that count.
fn escape(path: &str) -> Result<String, String> {
    if path.contains(|c: char| c.is_control() || ";|".contains(c))
        || path.ends_with([':', '\\'])
        || path.contains("\\ ")
    {
        return Err(format!("a depfile cannot spell the path {path:?}"));
    }
    let drive = if cfg!(windows) && path.as_bytes().get(1) == Some(&b':') { 2 } else { 0 };
    let rest = path[drive..].replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ").replace(':', "\\:");
    Ok(path[..drive].to_owned() + &rest)
}
