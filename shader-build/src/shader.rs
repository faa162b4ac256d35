//! Compiles one permutation of one shader, or imports one `.spv` file.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use shader_build_hlsl::options::Flavor;
use shader_build_hlsl::source::{LoadError, Loader};
use shader_build_hlsl::{CompiledEntryPoint, Compiler, EntryPoints, Job, Output, Reflected};
use shader_build_reflect::{Refusal, import_spirv};

use crate::config::ShaderSettings;
use crate::discover::{HEADER_EXTENSION, has_extension};
use crate::permutations::{Defines, stages};
use crate::{Files, Message, module_words, naga_check};

/// Runs `job`. If the compiler panics, the output has an error that says so, and `compiler` starts afresh.
pub fn compile_guarded(compiler: &mut Compiler, job: &Job<'_>, loader: &dyn Loader) -> Output {
    guard(compiler, job.path, &|compiler| compiler.compile(job, loader))
}

fn guard(compiler: &mut Compiler, path: &Path, work: &dyn Fn(&mut Compiler) -> Output) -> Output {
    catch_unwind(AssertUnwindSafe(|| work(compiler))).unwrap_or_else(|panic| {
        *compiler = Compiler::default();
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let mut message = Message::error(format!("shader-build crashed while compiling `{}`", path.display()));
        message.help.push("this is a fault of shader-build, not of the shader; please report it".to_owned());
        message.help.extend(cause.map(|cause| format!("the compiler said: {cause}")));
        Output { messages: vec![message], ..Output::default() }
    })
}

/// Compiles the shader at `path` with the `defines` of a permutation. Why wgpu refuses an entry point ends up in the reflection.
pub(crate) fn compile(
    compiler: &mut Compiler,
    files: &Files,
    path: &str,
    settings: &ShaderSettings,
    defines: Defines,
) -> Output {
    let mut output = if has_extension(path, "spv") {
        let refuse = |reason| Output {
            messages: vec![Message::error(format!("cannot import `{path}`: {reason}"))],
            files: vec![path.into()],
            ..Output::default()
        };
        guard(compiler, Path::new(path), &|_| import(files, path, settings).unwrap_or_else(refuse))
    } else {
        let mut options = settings.options.clone();
        defines.apply(&mut options.language.defines);
        let none = EntryPoints::Named(Vec::new());
        let entry_points = if has_extension(path, HEADER_EXTENSION) { &none } else { &settings.entry_points };
        let flavors = &settings.flavors;
        let job =
            Job { path: Path::new(path), options: &options, entry_points, flavors, reflect: true, print_ir: false };
        let output = compile_guarded(compiler, &job, files);
        if output.depends_on_stage { stages::compile_each(compiler, job, files, output) } else { output }
    };
    let reflected = output.reflection.iter_mut().flat_map(|reflected| &mut reflected.model.entry_points);
    for (compiled, entry) in output.entry_points.iter_mut().zip(reflected) {
        if let Some(Ok(words)) = &compiled.wgpu
            && let Some(message) = naga_check::refusal(words)
        {
            compiled.wgpu = None;
            entry.wgpu_refusal = Some(Refusal { message, position: entry.position.clone(), line: String::new() });
        }
    }
    output
}

fn import(files: &Files, path: &str, settings: &ShaderSettings) -> Result<Output, String> {
    let content = files.content(path);
    let bytes = match &*content {
        Ok(content) => &content.bytes,
        Err(LoadError::NotFound) => return Err("it is gone".to_owned()),
        Err(LoadError::Failed(reason)) => return Err(reason.clone()),
    };
    let (model, slang) = import_spirv(path, bytes).map_err(|error| error.to_string())?;
    let words = module_words(bytes).ok_or("it is not SPIR-V")?;
    let flavor = |flavor| settings.flavors.contains(&flavor).then(|| words.clone());
    let entry_points = model.entry_points.iter().map(|entry| CompiledEntryPoint {
        name: entry.name.clone(),
        stage: Some(entry.stage),
        thread_group_size: entry.thread_group_size,
        vulkan: flavor(Flavor::Vulkan),
        wgpu: flavor(Flavor::Wgpu).filter(|_| entry.wgpu_refusal.is_none()).map(Ok),
    });
    Ok(Output {
        files: vec![path.into()],
        entry_points: entry_points.collect(),
        reflection: Some(Reflected { automatic: vec![false; model.descriptors.len()], model, slang }),
        ..Output::default()
    })
}

/// The paths that were read or tried for the shader at `path`, its own included.
pub(crate) fn inputs_of(path: &str, output: &Output) -> impl Iterator<Item = String> {
    let paths = output.files.iter().chain(&output.missing).map(|path| path.to_string_lossy().into_owned());
    paths.chain([path.to_owned()])
}
