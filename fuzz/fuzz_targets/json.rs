//! Reads reflection, and generates Rust for it.
#![no_main]

mod generated;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(reflection) = shader_build_reflect::Reflection::from_json(text) {
        generated::check(&reflection, &Default::default());
    }
});
