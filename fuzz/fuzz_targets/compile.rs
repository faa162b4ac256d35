//! A whole compilation ends without a panic, keeps the rules of the IR, and gives only messages that have a place.
//!
//! If `FUZZ_MODULES` names a folder, the module of each accepted entry point is written there, beside its source.

#![no_main]

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use shader_build_fuzz::{Files, MAIN, mutated};
use shader_build_hlsl::options::{Flavor, LanguageVersion, Options};
use shader_build_hlsl::{Compiler, EntryPoints, Job, Output};

/// Marks a failure of the IR verifier, unless the message merely quotes it from the source.
const INTERNAL_ERROR: &str = "the fault is ours";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let output = compile(&text);
    for message in &output.messages {
        let printed = message.to_string();
        let is_internal = message.text.contains(INTERNAL_ERROR) && !text.contains(INTERNAL_ERROR);
        assert!(message.location.is_some() && !is_internal, "{printed}");
    }
    output.reflection.as_ref().map(|reflection| reflection.to_json());
    if let Some(folder) = std::env::var_os("FUZZ_MODULES") {
        save(Path::new(&folder), &text, &output);
    }
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let text = mutated(&String::from_utf8_lossy(&bytes[..size]), seed);
    if seed.is_multiple_of(5) || text.len() > most {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    }
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
});

/// The text chooses the options, so that an input is still a shader that the command line can take.
fn compile(text: &str) -> Output {
    let mut options = Options::default();
    options.codegen.verify = true;
    options.codegen.bounds_checks = text.contains("bounds-checks");
    options.language.enable_16bit_types = text.contains("16_t");
    if text.contains("HLSL 2018") {
        options.language.version = LanguageVersion::V2018;
    }
    let job = Job {
        path: Path::new(MAIN),
        options: &options,
        entry_points: &EntryPoints::Discover,
        flavors: &[Flavor::Vulkan, Flavor::Wgpu],
        reflect: true,
        print_ir: false,
    };
    Compiler::default().compile(&job, &Files(text))
}

fn save(folder: &Path, text: &str, output: &Output) {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let stem = hasher.finish();
    for entry in &output.entry_points {
        let Some(words) = &entry.vulkan else { continue };
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        std::fs::write(folder.join(format!("{stem:016x}.{:.64}.spv", entry.name)), bytes).unwrap();
        std::fs::write(folder.join(format!("{stem:016x}.hlsl")), text).unwrap();
    }
}
