//! A build script that gives bindings for every file in `shaders`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=shaders");
    let mut paths: Vec<_> = std::fs::read_dir("shaders")?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let mut bindings = String::new();
    for (at, path) in paths.iter().enumerate() {
        let options = wgsl_to_wgpu::WriteOptions {
            derive_bytemuck_vertex: true,
            derive_bytemuck_host_shareable: true,
            ..Default::default()
        };
        let included = path.canonicalize()?.display().to_string();
        let module = wgsl_to_wgpu::create_shader_module(&std::fs::read_to_string(path)?, &included, options)?;
        bindings += &format!("pub mod s{at} {{ {module} }}\n");
    }
    Ok(std::fs::write(std::env::var("OUT_DIR")? + "/bindings.rs", bindings)?)
}
