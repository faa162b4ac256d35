//! A build script that gives bindings for every file in `shaders`.

use wgsl_bindgen::{RustWgslTypeMap, WgslBindgenOptionBuilder, WgslTypeSerializeStrategy};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths: Vec<_> = std::fs::read_dir("shaders")?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let mut options = WgslBindgenOptionBuilder::default();
    options.workspace_root("shaders").serialization_strategy(WgslTypeSerializeStrategy::Bytemuck);
    for path in paths {
        options.add_entry_point(path.display().to_string());
    }
    let bindings = options.type_map(RustWgslTypeMap).build()?.generate_string()?;
    // `include!` takes no inner attribute.
    let lines: Vec<&str> = bindings.lines().filter(|line| !line.starts_with("#![")).collect();
    Ok(std::fs::write(std::env::var("OUT_DIR")? + "/bindings.rs", lines.join("\n"))?)
}
