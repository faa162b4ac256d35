//! The preprocessor, the parser and the checker, through the compiler's public interface.

mod accepted;
mod limits;
mod messages;
mod preprocessor;
mod properties;

use std::path::Path;

use shader_build_hlsl::diagnostics::Message;
use shader_build_hlsl::options::Options;
use shader_build_hlsl::source::{LoadError, Loader, SourceFile};
use shader_build_hlsl::{Compiler, EntryPoints, Job, Output};

/// Files by name. The first is the main one.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Loader for Files<'_> {
    fn load(&self, path: &Path) -> Result<SourceFile, LoadError> {
        let (_, text) = self.0.iter().find(|(name, _)| Path::new(name) == path).ok_or(LoadError::NotFound)?;
        Ok(SourceFile { path: path.to_owned(), text: text.to_string() })
    }
}

/// Runs `work` on a stack as deep as the compiler asks for.
fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(256 << 20).spawn_scoped(scope, work);
        thread.unwrap().join().unwrap()
    })
}

/// Checks the first file, and makes no module.
fn check_with(compiler: &mut Compiler, files: &[(&str, &str)], options: &Options) -> Output {
    let (path, entry_points) = (Path::new(files[0].0), &EntryPoints::Discover);
    let job = Job { path, options, entry_points, flavors: &[], reflect: false, print_ir: false };
    compiler.compile(&job, &Files(files))
}

fn check(source: &str) -> Vec<Message> {
    check_with(&mut Compiler::default(), &[("shader.hlsl", source)], &Options::default()).messages
}

fn render(messages: &[Message]) -> String {
    messages.iter().map(|message| format!("{message}\n")).collect()
}

/// The tokens of the first file after preprocessing, without white space between them.
fn preprocess_files(files: &[(&str, &str)], options: &Options) -> (String, Output) {
    let (text, output) = Compiler::default().preprocess(Path::new(files[0].0), options, &Files(files));
    (text.split_whitespace().collect(), output)
}
