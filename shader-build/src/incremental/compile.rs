//! Compiles stale shaders, with all their permutations, and stores the results.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use shader_build_hlsl::{Compiler, Output, Reflected};
use shader_build_reflect::outputs::{self, Modules, Record, SetUsage, Stored, Variant};
use shader_build_reflect::sort;

use super::Builder;
use super::cache::Outcome;
use super::store::{Pack, Store};
use crate::config::ShaderSettings;
use crate::discover::has_extension;
use crate::permutations::{Defines, Merger, Plan};
use crate::{Files, Message, shader};

/// How many permutations are in memory at once.
const BATCH: usize = 256;

/// The outcome of each of `shaders`.
pub fn compile_all(
    builder: &Builder<'_>,
    files: &Files,
    store: &Store,
    shaders: &[(&str, &ShaderSettings)],
) -> io::Result<Vec<Outcome>> {
    let (done, total) = (AtomicUsize::new(0), AtomicUsize::new(shaders.len()));
    let compile = |compiler: &mut Compiler, path: &str, settings: &ShaderSettings, defines| {
        let output = shader::compile(compiler, files, path, settings, defines);
        (builder.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, total.load(Ordering::Relaxed));
        output
    };
    // Compiling a shader is how its pragmas are found. For one with permutations, nothing else of that counts.
    let first_pass = builder.workers.map(shaders.len(), &|compiler, at| {
        let (path, settings) = shaders[at];
        let mut output = compile(compiler, path, settings, Defines::default());
        let mut shader = Shader { path, settings, store, parts: Parts::default() };
        shader.note_inputs(&output);
        match Plan::read(&[&output.permutation_pragmas[..], &settings.permutations].concat()) {
            Ok(plan) if !plan.axes.is_empty() && !has_extension(path, "spv") => return Ok(Step::Permute(shader, plan)),
            Ok(_) => {}
            Err(message) => output = Output { messages: vec![*message], ..Output::default() },
        }
        let reflected = output.reflection.take().unwrap_or_default();
        shader.add(0, output, &reflected, None);
        shader.finish(reflected).map(Step::Done)
    });

    let mut outcomes = Vec::new();
    for step in first_pass {
        let (mut shader, plan) = match step? {
            Step::Done(outcome) => {
                outcomes.push(outcome);
                continue;
            }
            Step::Permute(shader, plan) => (shader, plan),
        };
        let (numbers, mut merger) = (plan.numbers(), Merger::default());
        total.fetch_add(numbers.len(), Ordering::Relaxed);
        for batch in numbers.chunks(BATCH) {
            let (path, settings) = (shader.path, shader.settings);
            let work = |compiler: &mut Compiler, at: usize| compile(compiler, path, settings, plan.defines(batch[at]));
            for (mut output, &number) in builder.workers.map(batch.len(), &work).into_iter().zip(batch) {
                let label = plan.describe(number);
                shader.note_inputs(&output);
                merger.fit(&mut output, &label);
                shader.add(number, output, &merger.union, Some(&label));
            }
            if shader.failed() {
                break;
            }
        }
        merger.union.model.permutations = plan.axes;
        outcomes.push(shader.finish(merger.union)?);
    }
    Ok(outcomes)
}

enum Step<'a> {
    Done(Outcome),
    Permute(Shader<'a>, Plan),
}

/// A shader whose permutations are coming in.
struct Shader<'a> {
    path: &'a str,
    settings: &'a ShaderSettings,
    store: &'a Store,
    parts: Parts,
}

#[derive(Default)]
struct Parts {
    inputs: BTreeSet<String>,
    messages: Vec<Message>,
    seen: HashSet<Message>,
    /// Their modules lie in `packs`, whose files have no names until all are in.
    variants: Vec<Variant>,
    /// For each entry point, those for Vulkan and for wgpu.
    packs: Vec<[Pack; 2]>,
    /// A crash leaves the inputs unknown, so its outcome is never fresh.
    crashed: bool,
}

impl Shader<'_> {
    fn failed(&self) -> bool {
        self.parts.messages.iter().any(Message::is_error)
    }

    fn note_inputs(&mut self, output: &Output) {
        self.parts.inputs.extend(shader::inputs_of(self.path, output));
        self.parts.crashed |= output.files.is_empty();
    }

    /// Keeps the modules of permutation `number`, in the order that `union` has the entry points.
    fn add(&mut self, number: u32, output: Output, union: &Reflected, label: Option<&str>) {
        for mut message in output.messages {
            if self.parts.seen.insert(message.clone()) {
                let label = label.filter(|label| !message.text.contains(label));
                message.help.extend(label.map(|label| format!("this is in {label}")));
                self.parts.messages.push(message);
            }
        }
        if self.failed() {
            return;
        }
        let keep = |pack: &mut Pack, words: &Vec<u32>| Stored { file: String::new(), bytes: pack.add(words) };
        self.parts.packs.resize_with(union.model.entry_points.len(), Default::default);
        let mut entry_points = Vec::new();
        for (entry, [vulkan, wgpu]) in union.model.entry_points.iter().zip(&mut self.parts.packs) {
            let found = output.entry_points.iter().find(|own| own.name == entry.name && own.stage == Some(entry.stage));
            entry_points.push(found.map_or_else(Modules::default, |compiled| Modules {
                vulkan: compiled.vulkan.as_ref().map(|words| keep(vulkan, words)),
                wgpu: compiled.wgpu.iter().flatten().next().map(|words| keep(wgpu, words)),
                thread_group_size: compiled.thread_group_size,
            }));
        }
        self.parts.variants.push(Variant { number, entry_points });
    }

    fn finish(self, reflected: Reflected) -> io::Result<Outcome> {
        let mut record = Record { math: self.settings.math, ..Record::default() };
        let (mut files, mut usage) = (BTreeSet::new(), Vec::new());
        files.insert(outputs::record_file(self.path));
        if self.failed() {
            let errors = self.parts.messages.iter().filter(|message| message.is_error());
            record.error = Some(errors.map(ToString::to_string).collect::<Vec<_>>().join("\n"));
        } else {
            record.variants = self.parts.variants;
            sort::by_key(&mut record.variants, |variant| variant.number);
            let mut names = vec![[None, None]; self.parts.packs.len()];
            for variant in &mut record.variants {
                variant.entry_points.resize_with(names.len(), Modules::default);
                for (at, modules) in variant.entry_points.iter_mut().enumerate() {
                    for (flavor, stored) in [&mut modules.vulkan, &mut modules.wgpu].into_iter().enumerate() {
                        let Some(stored) = stored else { continue };
                        stored.file.clone_from(match &mut names[at][flavor] {
                            Some(name) => name,
                            unnamed => unnamed.insert(self.store.add_modules(&self.parts.packs[at][flavor])?),
                        });
                    }
                }
            }
            files.extend(names.into_iter().flatten().flatten());
            let file = outputs::reflection_file(self.path);
            self.store.write(&file, reflected.to_json().as_bytes())?;
            files.insert(file);
            usage = SetUsage::of(&reflected.model);
        }
        self.store.write(&outputs::record_file(self.path), record.to_json().as_bytes())?;
        Ok(Outcome {
            path: self.path.to_owned(),
            settings: if self.parts.crashed { 0 } else { self.settings.fingerprint() },
            inputs: self.parts.inputs.into_iter().map(Into::into).collect(),
            outputs: files.into_iter().collect(),
            has_modules: record.error.is_none() && !reflected.model.entry_points.is_empty(),
            usage,
            messages: self.parts.messages,
        })
    }
}
