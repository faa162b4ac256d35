use shader_build_runtime::ash::*;
use shader_build_runtime::include_shader;

include_shader!("scene.hlsl");

pub fn misuse(near: Texture, far: Texture) {
    scene::Space2 { cascades: &[near, far] };
}

fn main() {}
