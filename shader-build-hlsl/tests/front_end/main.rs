//! The preprocessor, the parser and the checker, through the compiler's public interface.

mod accepted;
mod limits;
mod messages;
mod preprocessor;
mod properties;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use shader_build_hlsl::diagnostics::Message;
use shader_build_hlsl::options::Options;
use shader_build_hlsl::{Compiler, EntryPoints, Job, Output};
use support::{Files, render, with_deep_stack};

/// Checks the first file, and makes no module.
fn check_with(compiler: &mut Compiler, files: &[(&str, &str)], options: &Options) -> Output {
    let (path, entry_points) = (Path::new(files[0].0), &EntryPoints::Discover);
    let job = Job { path, options, entry_points, flavors: &[], reflect: false, print_ir: false };
    compiler.compile(&job, &Files(files))
}

fn check(source: &str) -> Vec<Message> {
    check_with(&mut Compiler::default(), &[("shader.hlsl", source)], &Options::default()).messages
}

/// The tokens of the first file after preprocessing, without white space between them.
fn preprocess_files(files: &[(&str, &str)], options: &Options) -> (String, Output) {
    let (text, output) = Compiler::default().preprocess(Path::new(files[0].0), options, &Files(files));
    (text.split_whitespace().collect(), output)
}
