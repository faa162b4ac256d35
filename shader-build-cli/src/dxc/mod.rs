//! `shader-build dxc`: DXC's command line, with DXC's defaults.

mod outputs;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use shader_build::dxc::Arguments;
use shader_build::hlsl::options::{DebugInfo, Options};
use shader_build::hlsl::source::{LoadError, Loader};
use shader_build::hlsl::{Compiler, Job, Output};
use shader_build::{Files, Message, compile_guarded};

use crate::{Failure, Outcome, print, show};

const HELP: &str = "\
Compiles HLSL to SPIR-V with DXC's arguments and DXC's defaults.

Usage: shader-build dxc -spirv -T PROFILE [-E NAME] [-Fo FILE] [OPTIONS] SOURCE
       shader-build dxc --batch FILE [OPTIONS]

Options beyond DXC's:
  -reflection-json FILE  Write the reflection
  --flavor vulkan|wgpu   Spell the module for Vulkan (the default) or for wgpu
  --bounds-checks        Make an index out of range read zero and write nothing
  --batch FILE           Run a job for each line of tab-separated arguments; print STATUS SECONDS for each
  --print-ir             Print the compiler's intermediate representation
  --verify-ir            Check that representation after each step

-MD and -MF FILE write a depfile as well as the module.
";

pub fn run(words: &[String]) -> Outcome {
    let mut words = expand_response_files(words)?;
    match words.first().map(String::as_str) {
        None | Some("-h" | "-help" | "--help" | "-?" | "/?") => return print(HELP).map(|()| true),
        Some("--version") => return print(concat!("shader-build ", env!("CARGO_PKG_VERSION"), "\n")).map(|()| true),
        _ => {}
    }
    let mut runner = Runner::default();
    let Some(at) = words.iter().position(|word| word == "--batch") else {
        return runner.run(&mut words.iter().map(String::as_str), true);
    };
    let list = read_text(words.get(at + 1).ok_or("`--batch` lacks a file")?)?;
    words.drain(at..at + 2);
    runner.batch(&list, &words)
}

fn read_text(path: &str) -> Result<String, Failure> {
    match Files::default().load(Path::new(path)) {
        Ok(file) => Ok(file.text),
        Err(LoadError::NotFound) => Err(format!("cannot find `{path}`").into()),
        Err(LoadError::Failed(reason)) => Err(format!("cannot read `{path}`: {reason}").into()),
    }
}

/// Replaces each `@FILE` with the words in that file, where double quotes keep spaces and `\"` is a quote.
fn expand_response_files(words: &[String]) -> Result<Vec<String>, Failure> {
    let mut expanded = Vec::new();
    for word in words {
        let Some(path) = word.strip_prefix('@').filter(|_| !Path::new(word).exists()) else {
            expanded.push(word.clone());
            continue;
        };
        let (mut quoted, mut previous) = (false, ' ');
        let is_gap = |c: char| {
            quoted ^= std::mem::replace(&mut previous, c) != '\\' && c == '"';
            c.is_whitespace() && !quoted
        };
        let unquote = |word: &str| Vec::from_iter(word.split("\\\"").map(|part| part.replace('"', ""))).join("\"");
        expanded.extend(read_text(path)?.split(is_gap).map(unquote));
    }
    Ok(expanded)
}

/// Runs jobs, which share the files that they read.
#[derive(Default)]
struct Runner {
    compiler: Compiler,
    files: Files,
}

impl Runner {
    /// Runs the job on each line of `list`, with the `common` arguments before its own.
    fn batch(&mut self, list: &str, common: &[String]) -> Outcome {
        // A write for each line would cost a small shader a tenth of its time.
        const PRINT_EVERY: Duration = Duration::from_millis(50);
        let (mut report, mut all_passed) = (String::new(), true);
        let mut start = Instant::now();
        let mut printed = start;
        for line in list.lines().filter(|line| !line.trim().is_empty()) {
            let outcome = self.run(&mut common.iter().map(String::as_str).chain(line.split('\t')), false);
            let passed = outcome.inspect_err(|failure| show(&[Message::error(failure.to_string())])).unwrap_or(false);
            let elapsed = start.elapsed();
            _ = writeln!(report, "{} {}.{:06}", u8::from(!passed), elapsed.as_secs(), elapsed.subsec_micros());
            (start, all_passed) = (start + elapsed, all_passed && passed);
            if start - printed > PRINT_EVERY {
                print(&std::mem::take(&mut report))?;
                printed = start;
            }
        }
        print(&report).map(|()| all_passed)
    }

    /// Runs one job. If it is `alone` and names no output, its listing is printed.
    fn run(&mut self, words: &mut dyn Iterator<Item = &str>, alone: bool) -> Outcome {
        let mut arguments = Arguments::parse(Options::dxc(), words)?;
        let source = Path::new(arguments.source.ok_or("there is no source file")?);
        let source = &make_relative(source, &mut arguments);
        if arguments.preprocess || arguments.only_dependencies {
            let (text, output) = self.compiler.preprocess(source, &arguments.options, &self.files);
            // A later job may read what this one writes.
            *self = Runner::default();
            return Ok(report(&arguments, &output)? && outputs::write_preprocessed(&arguments, &text, &output)?);
        } else if !arguments.spirv {
            return Err("`-spirv` is missing: shader-build writes SPIR-V, not DXIL".into());
        } else if arguments.profile.is_none() {
            return Err("there is no profile: give one such as `-T ps_6_0`".into());
        }
        let job = Job {
            path: source,
            options: &arguments.options,
            entry_points: &arguments.entry_points(),
            flavors: &[arguments.flavor],
            reflect: arguments.reflection.is_some(),
            print_ir: arguments.print_ir,
        };
        let mut output = compile_guarded(&mut self.compiler, &job, &self.files);
        if arguments.print_ir {
            print(&output.ir)?;
        }
        let module = output.entry_points.pop().and_then(|entry| entry.vulkan.map(Ok).or(entry.wgpu));
        let words = module.and_then(|module| module.map_err(|refusal| output.messages.push(*refusal)).ok());
        match (report(&arguments, &output)?, words) {
            (true, Some(words)) => outputs::write_module(&arguments, &words, &output, alone).map(|()| true),
            _ => Ok(false),
        }
    }
}

/// Spells the source and the include folders relative to the current folder, if paths can reach the output. Then two
/// checkouts give the same bytes, although build systems pass absolute paths.
fn make_relative(source: &Path, arguments: &mut Arguments<'_>) -> PathBuf {
    let names_files = arguments.reflection.is_some() || arguments.options.codegen.debug != DebugInfo::default();
    let Some(Ok(current)) = names_files.then(|| Path::new(".").canonicalize()) else { return source.to_owned() };
    let relative = |path: &Path| {
        // The folder has other spellings: through a link, and on Windows in another letter case or after `\\?\`.
        let is_current = |above: &&Path| above.is_absolute() && above.canonicalize().is_ok_and(|real| real == current);
        path.ancestors().find(is_current).and_then(|above| path.strip_prefix(above).ok()).unwrap_or(path).to_owned()
    };
    for dir in &mut arguments.options.language.include_dirs {
        *dir = relative(Path::new(dir)).to_string_lossy().into_owned();
    }
    relative(source)
}

/// Shows the messages, and says whether there is no error among them.
fn report(arguments: &Arguments<'_>, output: &Output) -> Outcome {
    match arguments.errors {
        Some(path) => outputs::write(path, output.messages.iter().map(|it| format!("{it}\n")).collect::<String>())?,
        None => show(&output.messages),
    }
    Ok(!output.failed())
}
