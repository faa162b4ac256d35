//! What the suites share: files in memory, and whole compilations of them.

#![allow(dead_code, reason = "each suite uses a part")]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use shader_build_hlsl::diagnostics::Message;
use shader_build_hlsl::options::{Flavor, Options};
use shader_build_hlsl::source::{LoadError, Loader, SourceFile};
use shader_build_hlsl::{Compiler, EntryPoints, Job, Output};

/// Files by name. The first is the main one.
pub struct Files<'a>(pub &'a [(&'a str, &'a str)]);

impl Loader for Files<'_> {
    fn load(&self, path: &Path) -> Result<SourceFile, LoadError> {
        let (_, text) = self.0.iter().find(|(name, _)| Path::new(name) == path).ok_or(LoadError::NotFound)?;
        Ok(SourceFile { path: path.to_owned(), text: text.to_string() })
    }
}

/// Runs `work` on a stack as deep as the compiler asks for.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(256 << 20).spawn_scoped(scope, work);
        thread.unwrap().join().unwrap()
    })
}

pub fn render(messages: &[Message]) -> String {
    messages.iter().map(|message| format!("{message}\n")).collect()
}

/// Compiles every entry point of the first file for Vulkan, and verifies the IR.
pub fn compile(files: &[(&str, &str)], options: &Options) -> Output {
    let mut options = options.clone();
    options.codegen.verify = true;
    let job = Job {
        path: Path::new(files[0].0),
        options: &options,
        entry_points: &EntryPoints::Discover,
        flavors: &[Flavor::Vulkan],
        reflect: true,
        print_ir: true,
    };
    with_deep_stack(|| Compiler::default().compile(&job, &Files(files)))
}

/// The module of each entry point. There is at least one, and `spirv-val` accepts them all.
#[track_caller]
pub fn valid_modules(files: &[(&str, &str)], options: &Options) -> Vec<Vec<u32>> {
    let output = compile(files, options);
    assert!(!output.failed() && !output.entry_points.is_empty(), "{}", render(&output.messages));
    let modules: Vec<_> = output.entry_points.into_iter().map(|entry| entry.vulkan.unwrap()).collect();
    for module in &modules {
        validate(module).unwrap();
    }
    modules
}

pub fn validate(module: &[u32]) -> Result<(), String> {
    spirv_tool(&["spirv-val", "--target-env", "vulkan1.3", "-"], module).map(drop)
}

pub fn disassemble(module: &[u32]) -> String {
    spirv_tool(&["spirv-dis", "--no-header", "--no-indent", "-"], module).unwrap()
}

fn spirv_tool(command: &[&str], module: &[u32]) -> Result<String, String> {
    let mut tool = Command::new(command[0])
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("these tests need SPIRV-Tools; run them with `scripts/test`");
    let bytes: Vec<u8> = module.iter().flat_map(|word| word.to_le_bytes()).collect();
    tool.stdin.take().unwrap().write_all(&bytes).unwrap();
    let output = tool.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

/// The module of a file's only entry point, or else its errors or why wgpu cannot run it. It needs a deep stack.
pub fn module_in(flavor: Flavor, source: &str, options: &Options) -> Result<Vec<u32>, String> {
    let mut options = options.clone();
    options.codegen.verify = true;
    let (path, entry_points) = (Path::new("main.hlsl"), &EntryPoints::Discover);
    let job = Job { path, options: &options, entry_points, flavors: &[flavor], reflect: false, print_ir: false };
    let mut output = Compiler::default().compile(&job, &Files(&[("main.hlsl", source)]));
    output.messages.retain(Message::is_error);
    let module = output.entry_points.pop().and_then(|entry| entry.vulkan.map(Ok).or(entry.wgpu));
    module.ok_or_else(|| render(&output.messages))?.map_err(|refusal| refusal.to_string())
}

/// Reads and writes a module as wgpu does.
pub fn through_naga(module: &[u32]) -> Result<Vec<u32>, String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let translate = || -> Result<_, Box<dyn std::error::Error>> {
        let options = naga::front::spv::Options { strict_capabilities: true, ..Default::default() };
        let module = naga::front::spv::Frontend::new(module.iter().copied(), &options).parse()?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
        let (module, info) =
            naga::back::pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;
        let options = naga::back::spv::Options { lang_version: (1, 3), ..Default::default() };
        Ok(naga::back::spv::write_vec(&module, &info, &options, None)?)
    };
    translate().map_err(|error| format!("naga: {error:?}"))
}
