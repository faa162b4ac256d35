//! Compiles each block of HLSL in the manual as a shader, and lists the pages for rustdoc.

#[path = "src/pages.rs"]
mod pages;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let (shaders, mut modules, mut written) = (out_dir.join("shaders"), String::new(), Vec::new());
    fs::create_dir_all(&shaders)?;
    for page in pages::all() {
        writeln!(modules, "#[doc = include_str!({:?})] mod {} {{}}", page.path, page.name())?;
        for (at, block) in page.blocks("hlsl").enumerate() {
            let named = block.lines().next().and_then(|line| line.strip_prefix("// shaders/"));
            let path = shaders.join(named.map_or_else(|| format!("{}_{at}.hlsl", page.name()), str::to_owned));
            assert!(!written.contains(&path), "two blocks are called {}", path.display());
            fs::create_dir_all(path.parent().unwrap_or(&shaders))?;
            shader_build::write_if_changed(&path, block.as_bytes())?;
            written.push(path);
        }
    }
    for path in fs::read_dir(&shaders)?.flatten().map(|entry| entry.path()) {
        if path.is_file() && !written.contains(&path) {
            fs::remove_file(path)?;
        }
    }
    fs::write(out_dir.join("pages.rs"), modules)?;
    println!("cargo::rerun-if-changed=.\ncargo::rerun-if-changed=../README.md");
    shader_build::Config::new().dirs([shaders]).build();
    Ok(())
}
