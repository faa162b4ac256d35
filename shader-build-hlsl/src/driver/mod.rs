//! Runs the phases in order: preprocess, parse, check, find the entry points, lower, number, emit and reflect.

mod entry_points;
mod job;
mod modules;
mod prefixes;

use std::path::Path;

pub use job::{CompiledEntryPoint, EntryPoints, Job, Output, Pragma, Reflected};

use crate::diagnostics::Diagnostics;
use crate::options::Options;
use crate::preprocess::{self, Unit};
use crate::reflection::PERMUTATION_VERBS;
use crate::source::{Loader, Sources};

const FEW_NAMES: usize = 16_384;

/// The HLSL compiler. It keeps each file that it has read, so that jobs share the work on their headers.
///
/// Deeply nested code needs a deep stack: run it on a thread with 256 MiB.
#[derive(Default)]
pub struct Compiler {
    sources: Sources,
    prefixes: prefixes::Prefixes,
    /// The most tokens that a job has had.
    longest_unit: usize,
}

impl Compiler {
    /// Runs one job. Every job of one compiler must see the same files through its loader.
    pub fn compile(&mut self, job: &Job<'_>, loader: &dyn Loader) -> Output {
        // A job makes tables with a place for every name, so those of all earlier jobs must not pile up.
        if self.sources.interner.count() > FEW_NAMES + self.longest_unit * 2 {
            *self = Compiler::default();
        }
        let (mut diagnostics, mut output) = (Diagnostics::default(), Output::default());
        let unit = preprocess::preprocess(job.path, job.options, &mut self.sources, loader, &mut diagnostics);
        if unit.complete {
            self.translate(job, &unit, &mut diagnostics, &mut output);
            diagnostics.place_the_rest(unit.end());
        }
        let output = self.finish(&unit, job.options, &diagnostics, output);
        self.longest_unit = self.longest_unit.max(unit.tokens.len());
        self.sources.spare_tokens = unit.tokens;
        output
    }

    /// The file at `path` after preprocessing. The output has only messages and the files that were read.
    pub fn preprocess(&mut self, path: &Path, options: &Options, loader: &dyn Loader) -> (String, Output) {
        let mut diagnostics = Diagnostics::default();
        let unit = preprocess::preprocess(path, options, &mut self.sources, loader, &mut diagnostics);
        (unit.to_text(&self.sources.interner), self.finish(&unit, options, &diagnostics, Output::default()))
    }

    fn translate(&mut self, job: &Job<'_>, unit: &Unit, diagnostics: &mut Diagnostics, output: &mut Output) {
        let language = &job.options.language;
        let program = self.prefixes.check(unit, language, &mut self.sources.interner, diagnostics);
        if diagnostics.has_errors() && !job.flavors.is_empty() {
            return;
        }
        let names = &self.sources.interner;
        let entries =
            entry_points::Finder { program, names, map: &unit.map }.find(job.entry_points, unit.end(), diagnostics);
        if job.flavors.is_empty() {
            output.entry_points.extend(entries.iter().map(|entry| CompiledEntryPoint {
                name: names.text(program[entry.function].declaration.name).to_owned(),
                stage: Some(entry.stage),
                ..CompiledEntryPoint::default()
            }));
        } else {
            modules::Checked { job, unit, program, names }.compile(&entries, diagnostics, output);
        }
    }

    fn finish(&self, unit: &Unit, options: &Options, diagnostics: &Diagnostics, mut output: Output) -> Output {
        output.messages = diagnostics.resolve(&unit.map, &self.sources.interner, &options.warnings);
        output.files = unit.map.files().map(|(path, _)| path.to_owned()).collect();
        output.depends_on_stage = unit.map.files.iter().skip(1).any(|file| file.names_stage);
        output.missing = unit.map.missing().to_vec();
        for pragma in &unit.pragmas {
            let words: Vec<&str> = pragma.tokens.iter().map(|(word, _)| word.as_str()).collect();
            if words.first().is_some_and(|verb| PERMUTATION_VERBS.contains(verb)) {
                output
                    .permutation_pragmas
                    .push(Pragma { text: words.join(" "), location: unit.map.location(pragma.span) });
            }
        }
        if output.failed() {
            output.reflection = None;
            output.entry_points.iter_mut().for_each(|entry| (entry.vulkan, entry.wgpu) = (None, None));
        }
        output
    }
}
