use shader_build_runtime::{flavor, include_shader};

include_shader!("native.hlsl");

// wgpu's builders have the same bound as these calls.
fn main() {
    native::FETCH.module::<flavor::Wgpu>();
    native::CHOOSE.module::<flavor::Wgpu>();
}
