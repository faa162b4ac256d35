shader_build_runtime::include_shader!("scnee.hlsl");

fn main() {}
