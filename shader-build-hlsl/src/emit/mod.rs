//! Writes the IR as a SPIR-V module. Types, constants and variables are written when code first names them.

mod code;
mod debug;
mod declarations;
mod features;
mod naga;
mod non_semantic;
mod words;

use shader_build_reflect::Stage;
use spirv::{AddressingModel, Capability, ExecutionModel, MemoryModel, Op, StorageClass};

use crate::diagnostics::Diagnostics;
use crate::hash::HashMap;
use crate::ir::{EntryPoint, Module};
use crate::options::{BindingPoint, CodeGenOptions};
use crate::source::SourceMap;
use features::Features;
use words::Section;

pub struct Emitted {
    pub words: Vec<u32>,
    pub version: (u8, u8),
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
}

/// `points` has the set and binding of each descriptor.
pub fn emit(
    module: &Module,
    points: &[Option<BindingPoint>],
    options: &CodeGenOptions,
    map: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Emitted {
    let mut emitter = Emitter {
        module,
        points,
        options,
        features: Features::of(module, options, diagnostics),
        bound: 1,
        type_ids: vec![0; module.types.bound()],
        value_ids: vec![0; module.instructions.len()],
        end_labels: vec![0; module.regions.len()],
        targets: vec![code::Targets::default(); module.constructs.len()],
        lengths: HashMap::default(),
        imports: Vec::new(),
        function_type: 0,
        flow: code::Flow::default(),
        detours: naga::Detours::default(),
        lines: debug::Lines::new(map),
        described: Default::default(),
        preamble: Section::with_capacity(8),
        entry_points: Section::with_capacity(32),
        modes: Section::default(),
        strings: Section::default(),
        names: Section::with_capacity(256),
        decorations: Section::with_capacity(256),
        declarations: Section::with_capacity(512),
        code: Section::with_capacity(module.instructions.len() * 4),
    };
    emitter.sources();
    for entry in &module.entry_points {
        emitter.entry_point(entry);
    }
    for variable in module.variables.iter().filter(|variable| variable.kept) {
        emitter.id(variable.value);
    }
    emitter.finish(diagnostics)
}

struct Emitter<'a> {
    module: &'a Module,
    points: &'a [Option<BindingPoint>],
    options: &'a CodeGenOptions,
    features: Features,
    /// The next free id.
    bound: u32,
    /// 0 until given.
    type_ids: Vec<u32>,
    value_ids: Vec<u32>,
    /// For each region, the block that its terminator ends.
    end_labels: Vec<u32>,
    targets: Vec<code::Targets>,
    /// The `uint` constants, which array types share with code.
    lengths: HashMap<u32, u32>,
    imports: Vec<(&'a str, u32)>,
    function_type: u32,
    flow: code::Flow,
    detours: naga::Detours,
    lines: debug::Lines<'a>,
    described: non_semantic::Described,
    preamble: Section,
    entry_points: Section,
    modes: Section,
    strings: Section,
    names: Section,
    decorations: Section,
    declarations: Section,
    code: Section,
}

impl Emitter<'_> {
    fn fresh(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    fn entry_point(&mut self, entry: &EntryPoint) {
        let function = self.function(entry);
        let mut interface = Vec::with_capacity(entry.variables.len());
        for &index in &entry.variables {
            let variable = &self.module.variables[index];
            let listed = match variable.class {
                StorageClass::Input | StorageClass::Output => true,
                StorageClass::Function | StorageClass::Generic => false,
                _ => self.features.version >= (1, 4),
            };
            if listed {
                interface.push(self.id(variable.value));
            }
        }
        self.entry_points.with_text(Op::EntryPoint, &[model(entry.stage) as u32, function], &entry.name, &interface);
        for (mode, operands) in &entry.modes {
            self.modes.joined(Op::ExecutionMode, &[function, *mode], operands);
        }
        for (mode, operands) in &entry.id_modes {
            let ids: Vec<_> = operands.iter().map(|&operand| self.id(operand)).collect();
            self.modes.joined(Op::ExecutionModeId, &[function, *mode], &ids);
        }
    }

    fn finish(self, diagnostics: &mut Diagnostics) -> Emitted {
        let Features { version, capabilities, raw_capabilities, extensions } = self.features;
        let later = [
            self.entry_points,
            self.modes,
            self.strings,
            self.names,
            self.decorations,
            self.declarations,
            self.detours.functions,
            self.code,
        ];
        if later.iter().any(|section| section.is_overlong) {
            let span = self.module.entry_points.first().map(|entry| entry.span).unwrap_or_default();
            diagnostics
                .error(span, "this needs an instruction longer than SPIR-V's limit of 65,535 words")
                .help("an array of more elements can be indexed, but not copied or nested in another");
        }
        let mut head = Section::with_capacity(64 + later.iter().map(|section| section.words.len()).sum::<usize>());
        head.words.extend([spirv::MAGIC_NUMBER, (version.0 as u32) << 16 | (version.1 as u32) << 8, 0, self.bound, 0]);
        for capability in capabilities.iter().map(|&it| it as u32).chain(raw_capabilities) {
            head.add(Op::Capability, &[capability]);
        }
        for extension in &extensions {
            head.with_text(Op::Extension, &[], extension, &[]);
        }
        head.words.extend(self.preamble.words);
        let addressing = match capabilities.contains(&Capability::PhysicalStorageBufferAddresses) {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let memory = if capabilities.contains(&Capability::VulkanMemoryModel) {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        head.add(Op::MemoryModel, &[addressing as u32, memory as u32]);
        for section in &later {
            head.words.extend_from_slice(&section.words);
        }
        Emitted { words: head.words, version, capabilities, extensions }
    }
}

fn model(stage: Stage) -> ExecutionModel {
    match stage {
        Stage::Vertex => ExecutionModel::Vertex,
        Stage::Hull => ExecutionModel::TessellationControl,
        Stage::Domain => ExecutionModel::TessellationEvaluation,
        Stage::Geometry => ExecutionModel::Geometry,
        Stage::Pixel => ExecutionModel::Fragment,
        Stage::Compute => ExecutionModel::GLCompute,
        Stage::Amplification => ExecutionModel::TaskEXT,
        Stage::Mesh => ExecutionModel::MeshEXT,
        Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
        Stage::Intersection => ExecutionModel::IntersectionKHR,
        Stage::AnyHit => ExecutionModel::AnyHitKHR,
        Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
        Stage::Miss => ExecutionModel::MissKHR,
        Stage::Callable => ExecutionModel::CallableKHR,
    }
}
