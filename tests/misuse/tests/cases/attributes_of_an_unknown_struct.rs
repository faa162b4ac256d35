shader_build_runtime::include_shader!("scene.hlsl", #[derive(PartialOrd)] Lamp);

fn main() {}
