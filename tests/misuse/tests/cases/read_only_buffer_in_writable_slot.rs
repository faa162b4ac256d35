use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("count.hlsl");

pub fn misuse(counts: Storage<u32>) {
    count::Space0 { counts: &counts };
}

fn main() {}
