//! Compiles the shaders.

fn main() {
    shader_build::build();
}
