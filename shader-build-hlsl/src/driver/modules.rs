//! From a checked program to modules and reflection.

use super::{CompiledEntryPoint, EntryPoints, Job, Output};
use crate::bindings::{Bindings, Context, Registers, overlaps};
use crate::diagnostics::{Diagnostics, Message};
use crate::emit::{Emitted, emit};
use crate::hir::Program;
use crate::ir;
use crate::lower::{Entry, lower};
use crate::options::Flavor;
use crate::preprocess::Unit;
use crate::reflection::{EntryFacts, reflect};
use crate::resources::Resources;
use crate::source::Interner;

/// A checked file, and the job that it belongs to.
pub struct Checked<'a> {
    pub job: &'a Job<'a>,
    pub unit: &'a Unit,
    pub program: &'a Program,
    pub names: &'a Interner,
}

/// One module in both flavours, before it has bindings.
struct Lowered<'a> {
    entries: &'a [Entry],
    /// Always made: it tells the shader's errors from wgpu's limits, and reflection describes it.
    vulkan: ir::Module,
    /// An error in its diagnostics is why wgpu cannot run it.
    wgpu: Option<(ir::Module, Diagnostics)>,
}

impl Checked<'_> {
    /// Compiles `entries`, unless that gives an error.
    pub fn compile(&self, entries: &[Entry], diagnostics: &mut Diagnostics, output: &mut Output) {
        let Checked { job, unit, program, names } = *self;
        let mut resources = Resources::collect(program, &job.options.bindings, diagnostics);
        if diagnostics.has_errors() {
            return;
        }
        let is_library = *job.entry_points == EntryPoints::Library;
        let groups: Vec<&[Entry]> = if is_library { vec![entries] } else { entries.chunks(1).collect() };
        // Lowering finds the counters and heaps, so bindings come after it.
        let mut modules: Vec<_> = groups.into_iter().map(|it| self.lower(it, &mut resources, diagnostics)).collect();
        if diagnostics.has_errors() {
            return;
        }
        let context = Context { program, names, resources: &resources, options: &job.options.bindings };
        let bindings = Bindings::assign(context, diagnostics);
        let checks_overlaps = !job.options.bindings.allow_overlaps;
        let registers = (job.reflect || checks_overlaps).then(|| Registers::allocate(context, &bindings.stated));
        if let Some(registers) = registers.as_ref().filter(|_| checks_overlaps) {
            modules.iter_mut().for_each(|module| module.check_overlaps(context, &bindings, registers, diagnostics));
        }
        if diagnostics.has_errors() {
            return;
        }

        let mut emitted = Vec::with_capacity(modules.len());
        for module in &mut modules {
            let (vulkan, compiled) = self.emit(module, &bindings, diagnostics, &mut output.ir);
            emitted.push(vulkan);
            output.entry_points.push(compiled);
        }
        if let Some(registers) = registers.filter(|_| job.reflect && !diagnostics.has_errors()) {
            let mut facts = Vec::new();
            for ((module, emitted), compiled) in modules.iter().zip(&emitted).zip(&output.entry_points) {
                let wgpu_refusal = compiled.wgpu.as_ref().and_then(|it| it.as_ref().err()).map(|message| &**message);
                let pairs = module.entries.iter().zip(&module.vulkan.entry_points);
                facts.extend(pairs.map(|(entry, lowered)| EntryFacts { entry, lowered, emitted, wgpu_refusal }));
            }
            output.reflection = Some(reflect(context, (&bindings, &registers), unit, job.options, &facts, diagnostics));
        }
    }

    fn lower<'e>(&self, entries: &'e [Entry], resources: &mut Resources, diagnostics: &mut Diagnostics) -> Lowered<'e> {
        let mut lower = |flavor, diagnostics: &mut Diagnostics| {
            let options = &self.job.options.codegen;
            let module = lower(self.program, self.names, options, flavor, entries, resources, diagnostics);
            if let Some(entry) = entries.first() {
                diagnostics.place_the_rest(self.program[entry.function].declaration.span);
            }
            module
        };
        let vulkan = lower(Flavor::Vulkan, diagnostics);
        let wgpu = (self.job.flavors.contains(&Flavor::Wgpu) && !diagnostics.has_errors()).then(|| {
            let mut refusals = Diagnostics::default();
            (lower(Flavor::Wgpu, &mut refusals), refusals)
        });
        Lowered { entries, vulkan, wgpu }
    }

    /// Gives what reflection needs of the Vulkan flavour, and the modules that the job asks for.
    fn emit(
        &self,
        module: &mut Lowered<'_>,
        bindings: &Bindings,
        diagnostics: &mut Diagnostics,
        printed: &mut String,
    ) -> (Emitted, CompiledEntryPoint) {
        let (job, map) = (self.job, &self.unit.map);
        let mut emit = |module: &ir::Module, flavor, diagnostics: &mut Diagnostics| {
            if job.print_ir && job.flavors.contains(&flavor) {
                *printed += &ir::print(module);
            }
            emit(module, &bindings.points, &job.options.codegen, map, diagnostics)
        };
        let mut vulkan = emit(&module.vulkan, Flavor::Vulkan, diagnostics);
        let wgpu = module.wgpu.as_mut().map(|(module, refusals)| {
            let words = if refusals.has_errors() { Vec::new() } else { emit(module, Flavor::Wgpu, refusals).words };
            if !refusals.has_errors() {
                return Ok(words);
            }
            let messages = refusals.resolve(map, self.names, &Default::default());
            messages.into_iter().find(Message::is_error).map_or(Ok(words), |message| Err(Box::new(message)))
        });
        let only = module.vulkan.entry_points.first().filter(|_| *job.entry_points != EntryPoints::Library);
        let compiled = CompiledEntryPoint {
            name: only.map(|entry| entry.name.clone()).unwrap_or_default(),
            stage: only.map(|entry| entry.stage),
            thread_group_size: only.and_then(|entry| entry.thread_group_size),
            vulkan: job.flavors.contains(&Flavor::Vulkan).then(|| std::mem::take(&mut vulkan.words)),
            wgpu,
        };
        (vulkan, compiled)
    }
}

impl Lowered<'_> {
    fn check_overlaps(
        &mut self,
        context: Context<'_>,
        bindings: &Bindings,
        registers: &Registers,
        diagnostics: &mut Diagnostics,
    ) {
        for entry in &self.vulkan.entry_points {
            let used: Vec<_> = entry.uses.iter().map(|&(id, _)| id).collect();
            for overlap in overlaps(context, bindings, registers, &used) {
                match &mut self.wgpu {
                    _ if !overlap.is_alias => overlap.report(context, &entry.name, diagnostics),
                    Some((_, refusals)) => overlap.report(context, &entry.name, refusals),
                    None => {}
                }
            }
        }
    }
}
