//! `shader-build jobs`: a line of DXC arguments for each entry point under a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use shader_build::dxc::{Arguments, PROFILES};
use shader_build::hlsl::diagnostics::Severity;
use shader_build::hlsl::options::{Flavor, Options};
use shader_build::hlsl::source::Loader;
use shader_build::hlsl::{Compiler, EntryPoints, Job, Output};
use shader_build::reflect::outputs::normalize;
use shader_build::{Files, Message, Workers, compile_guarded};
use walkdir::WalkDir;

use crate::{Outcome, print, show};

const HELP: &str = "\
Prints a line of tab-separated DXC arguments for each entry point under a folder, with paths relative to it.

Usage: shader-build jobs DIR [DXC OPTIONS]

The options, such as -I and -D, go on every line. Include folders inside DIR, an older language version, 16-bit types
and a newer Vulkan are added to a line if it compiles only with them.
";

const EXTENSIONS: &str = "hlsl fx vert frag comp geom tesc tese mesh task rgen rchit rahit rmiss rint rcall vsh psh";

/// Ways to read a file that has errors, in the order in which they are tried.
const DIALECTS: [&[&str]; 4] =
    [&[], &["-enable-16bit-types"], &["-HV", "2018"], &["-HV", "2018", "-enable-16bit-types"]];
const ENVIRONMENTS: [&[&str]; 3] = [&[], &["-fspv-target-env=vulkan1.1"], &["-fspv-target-env=vulkan1.3"]];

pub fn run(words: &[String]) -> Outcome {
    let Some((dir, common)) = words.split_first().filter(|(dir, _)| !dir.starts_with('-')) else {
        return print(HELP).map(|()| words.iter().any(|word| word == "-h" || word == "--help"));
    };
    if !Path::new(dir).is_dir() {
        return Err(format!("`{dir}` is not a folder").into());
    }
    Arguments::parse(Options::dxc(), &mut common.iter().map(String::as_str))?;
    let is_shown = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !is_hidden && !entry.path().join("CACHEDIR.TAG").exists()
    };
    let entries = WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown).flatten();
    let relative = |path: &Path| Some(normalize(path.strip_prefix(dir).ok()?.to_str()?));
    let paths = entries.filter(|entry| entry.file_type().is_file()).filter_map(|entry| relative(entry.path()));
    let search = Search { paths: paths.collect(), files: Files::in_folder(dir.into()), common };

    let shaders: Vec<&String> = search.paths.iter().filter(|path| search.is_shader(path)).collect();
    let found = Workers::new(None).map(shaders.len(), &|compiler, at| search.examine(compiler, shaders[at]));
    let included: HashSet<&PathBuf> = found.iter().flat_map(|(_, output)| output.files.iter().skip(1)).collect();
    let mut text = String::new();
    for (path, (lines, output)) in shaders.iter().zip(&found) {
        let first_error = output.messages.iter().find(|message| message.is_error());
        if first_error.is_some() && included.contains(&PathBuf::from(path)) {
            continue;
        }
        text.extend(lines.iter().map(|words| words.join("\t") + "\n"));
        if let Some(error) = first_error {
            let mut warning = Message { severity: Severity::Warning, ..error.clone() };
            let count = lines.len();
            warning.help.push(format!("`{path}` may need `-I` or `-D` options; {count} of its jobs are listed"));
            show(&[warning]);
        }
    }
    print(&text).map(|()| true)
}

struct Search<'a> {
    /// Every file under the folder.
    paths: Vec<String>,
    files: Files,
    common: &'a [String],
}

impl Search<'_> {
    fn is_shader(&self, path: &str) -> bool {
        let extension = path.rsplit_once('.').map(|(_, it)| it.to_lowercase()).unwrap_or_default();
        // GLSL uses the endings that name a stage too.
        let is_glsl = || self.files.load(Path::new(path)).is_ok_and(|file| file.text.contains("#version"));
        EXTENSIONS.split(' ').any(|known| known == extension)
            && !path.contains(char::is_control)
            && (extension == "hlsl" || !is_glsl())
    }

    /// The jobs of one file, and what checking it gave.
    fn examine(&self, compiler: &mut Compiler, path: &str) -> (Vec<Vec<String>>, Output) {
        let mut words = self.common.to_vec();
        let mut output = self.compile(compiler, path, &words, false);
        while let Some(dir) = self.include_dir_for(&output).filter(|dir| !words.contains(dir)) {
            words.extend(["-I".to_owned(), dir]);
            output = self.compile(compiler, path, &words, false);
        }
        if output.failed()
            && let Some((fitting, passed)) = self.first_passing(compiler, path, &words, &DIALECTS[1..], false)
        {
            (words, output) = (fitting, passed);
        }
        let lines = output.entry_points.iter().map(|entry| {
            let kind = PROFILES.iter().find(|(_, stage)| Some(*stage) == entry.stage).map_or("lib", |(kind, _)| kind);
            let head = ["-spirv", "-T", &format!("{kind}_6_8"), "-E", &entry.name].map(str::to_owned);
            let line = [&head, &words[..]].concat();
            let passing = (!output.failed()).then(|| self.first_passing(compiler, path, &line, &ENVIRONMENTS, true));
            let source = if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() };
            [passing.flatten().map_or(line, |(line, _)| line), vec![source]].concat()
        });
        (lines.collect(), output)
    }

    /// `words` and the first of the `additions` with which the file compiles.
    fn first_passing(
        &self,
        compiler: &mut Compiler,
        path: &str,
        words: &[String],
        additions: &[&[&str]],
        to_module: bool,
    ) -> Option<(Vec<String>, Output)> {
        additions.iter().find_map(|addition| {
            let words: Vec<String> =
                words.iter().cloned().chain(addition.iter().map(|&word| word.to_owned())).collect();
            let output = self.compile(compiler, path, &words, to_module);
            (!output.failed()).then_some((words, output))
        })
    }

    fn compile(&self, compiler: &mut Compiler, path: &str, words: &[String], to_module: bool) -> Output {
        let arguments = match Arguments::parse(Options::dxc(), &mut words.iter().map(String::as_str)) {
            Ok(arguments) => arguments,
            Err(text) => return Output { messages: vec![Message::error(text)], ..Output::default() },
        };
        let (entry_points, flavors) = if to_module {
            (&arguments.entry_points(), &[Flavor::Vulkan][..])
        } else {
            (&EntryPoints::Discover, &[][..])
        };
        let (path, options) = (Path::new(path), &arguments.options);
        let job = Job { path, options, entry_points, flavors, reflect: false, print_ir: false };
        compile_guarded(compiler, &job, &self.files)
    }

    /// The folder that holds the file of a failed `#include`. Of several, the one nearest to the including file.
    fn include_dir_for(&self, output: &Output) -> Option<String> {
        let mut places = output.messages.iter().filter(|it| it.is_error()).filter_map(|it| it.location.as_ref());
        let place =
            places.find(|place| place.source_line.trim_start_matches([' ', '\t', '#']).starts_with("include"))?;
        let wanted = format!("/{}", normalize(place.source_line.split(['"', '<', '>']).nth(1)?).to_ascii_lowercase());
        let holders = self.paths.iter().filter(|path| format!("/{}", path.to_ascii_lowercase()).ends_with(&wanted));
        let shared = |path: &&String| path.bytes().zip(place.file.bytes()).take_while(|(a, b)| a == b).count();
        let path = holders.rev().max_by_key(shared)?;
        Some(path.len().checked_sub(wanted.len()).map_or(".", |end| &path[..end]).to_owned())
    }
}
