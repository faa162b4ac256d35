//! The lexer and the preprocessor end without a panic, and each message has a place and can be printed.

#![no_main]

use std::path::Path;

use shader_build_fuzz::{Files, MAIN};
use shader_build_hlsl::Compiler;
use shader_build_hlsl::options::Options;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (_, output) = Compiler::default().preprocess(Path::new(MAIN), &Options::default(), &Files(&text));
    for message in &output.messages {
        let printed = message.to_string();
        assert!(message.location.is_some(), "{printed}");
    }
});
