//! Imports a module, and generates Rust for it.
#![no_main]

mod generated;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((reflection, declarations)) = shader_build_reflect::import_spirv("a.spv", bytes) {
        generated::check(&reflection, &declarations);
    }
});
