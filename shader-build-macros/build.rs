//! Gives the generator a name that changes whenever it does, so that no expansion that it cached outlives it.

use shader_build_codegen::{folder_modules, shader_module};
use shader_build_reflect::outputs::ContentHash;

fn main() -> std::io::Result<()> {
    // This links the whole generator into the program that is hashed.
    std::hint::black_box([shader_module as *const (), folder_modules as *const ()]);
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=GENERATOR={}", ContentHash::of(&std::fs::read(std::env::current_exe()?)?));
    Ok(())
}
