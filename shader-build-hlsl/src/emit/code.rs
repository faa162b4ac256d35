//! Turns regions into blocks.

use spirv::{Decoration, LoopControl, Op, SelectionControl, StorageClass};

use super::Emitter;
use super::declarations::number_words;
use crate::hir::Hint;
use crate::ir::{
    ConstructId, ConstructKind, EntryPoint, Merge, RegionId, Terminator, Ty, TypeDef, Value, flag, pseudo,
};

/// The labels that branches to a construct go to.
#[derive(Clone, Copy, Default)]
pub struct Targets {
    merge: u32,
    continuing: u32,
    header: u32,
    /// The block from which a loop is entered.
    entry: u32,
}

#[derive(Default)]
pub struct Flow {
    /// The label of the block being written.
    block: u32,
    /// A loop whose header is the block being written. Its `OpLoopMerge` goes before that block's branch.
    heading: Option<ConstructId>,
    /// Words that await the label of a region's last block.
    back_edges: Vec<(usize, RegionId)>,
    operands: Vec<u32>,
}

impl Emitter<'_> {
    pub(super) fn function(&mut self, entry: &EntryPoint) -> u32 {
        let void = self.type_id(Ty::VOID);
        if self.function_type == 0 {
            self.function_type = self.declare(Op::TypeFunction, &[void]);
        }
        let (function, start) = (self.fresh(), self.fresh());
        self.names.with_text(Op::Name, &[function], &entry.name, &[]);
        self.code.add(Op::Function, &[void, function, 0, self.function_type]);
        self.label(start);
        for variable in entry.variables.iter().map(|&index| &self.module.variables[index]) {
            if variable.class == StorageClass::Function {
                let (ty, id) = (self.type_id(self.module[variable.value].ty), self.fresh());
                self.value_ids[variable.value.0 as usize] = id;
                self.code.add(Op::Variable, &[ty, id, StorageClass::Function as u32]);
                self.annotate(id, variable);
            }
        }
        if self.is_described() {
            self.describe_function(entry, function);
        }
        let body = self.code.words.len();
        self.region(entry.body);
        self.code.add(Op::FunctionEnd, &[]);
        for (at, region) in self.flow.back_edges.drain(..) {
            self.code.words[at] = self.end_labels[region.0 as usize];
        }
        if self.module.for_wgpu {
            self.insert_prologue(body);
        }
        function
    }

    fn label(&mut self, label: u32) {
        self.code.add(Op::Label, &[label]);
        self.flow.block = label;
        self.lines.forget();
    }

    fn region(&mut self, id: RegionId) {
        let region = self.module.region(id);
        self.instructions(region.first);
        if region.terminator == Terminator::Stop {
            return;
        }
        self.leave_header();
        self.end_labels[id.0 as usize] = self.flow.block;
        match region.terminator {
            Terminator::Return => self.code.add(Op::Return, &[]),
            Terminator::Repeat(construct, condition @ Value(1..)) => {
                let (condition, targets) = (self.id(condition), self.targets[construct.0 as usize]);
                self.code.add(Op::BranchConditional, &[condition, targets.header, targets.merge]);
            }
            terminator => match self.destination(terminator) {
                Some(label) => self.code.add(Op::Branch, &[label]),
                None => self.code.add(Op::Unreachable, &[]),
            },
        }
    }

    fn destination(&self, terminator: Terminator) -> Option<u32> {
        match terminator {
            Terminator::Exit(construct) => Some(self.targets[construct.0 as usize].merge),
            Terminator::Continue(construct) => Some(self.targets[construct.0 as usize].continuing),
            Terminator::Repeat(construct, _) => Some(self.targets[construct.0 as usize].header),
            _ => None,
        }
    }

    fn instructions(&mut self, mut value: Value) {
        while value.0 != 0 {
            let instruction = &self.module.instructions[value.0 as usize];
            match instruction.op {
                _ if instruction.flags & flag::INLINE != 0 => self.instruction(value),
                pseudo::CONSTRUCT => self.construct(value, ConstructId(instruction.payload as u32)),
                Op::Phi => self.phi(value),
                // It must share a block with its user, which therefore writes it.
                Op::SampledImage => {}
                Op::ImageFetch
                    if self.module.for_wgpu && self.module.is_array_element(self.module.operand(value, 0)) =>
                {
                    self.fetch_by_call(value)
                }
                Op::Kill
                | Op::TerminateInvocation
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT => {
                    self.leave_header();
                    self.instruction(value);
                }
                _ => self.instruction(value),
            }
            value = instruction.next;
        }
    }

    fn instruction(&mut self, value: Value) {
        let (module, instruction) = (self.module, &self.module.instructions[value.0 as usize]);
        let (mut at, end) = (instruction.operands.start, instruction.operands.start + instruction.operands.len);
        if at < end && !module.operands[at as usize].is_literal() {
            let first = &module[module.operands[at as usize]];
            if matches!(first.op, Op::SampledImage) && first.flags & flag::INLINE == 0 {
                self.value_ids[module.operands[at as usize].0 as usize] = 0;
                self.instruction(module.operands[at as usize]);
            }
        }
        if self.options.debug.lines {
            self.line(instruction.span);
        }
        let mut words = std::mem::take(&mut self.flow.operands);
        words.clear();
        if instruction.ty.0 != Ty::NONE.0 {
            words.push(self.type_id(instruction.ty));
            words.push(self.id(value));
        }
        while at < end {
            self.operand_words(module.operands[at as usize], &mut words);
            at += 1;
        }
        self.code.add(instruction.op, &words);
        self.flow.operands = words;
        if instruction.flags & (flag::NON_UNIFORM | flag::PRECISE) != 0 {
            self.qualify(value);
        }
    }

    fn qualify(&mut self, value: Value) {
        use Op::*;
        let (module, instruction, id) = (self.module, &self.module[value], self.value_ids[value.0 as usize]);
        let contracts = matches!(instruction.op, FAdd | FSub | FMul | FDiv | FRem | FNegate | Dot | VectorTimesScalar)
            || matches!(instruction.op, MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix);
        if instruction.flags & flag::PRECISE != 0 && contracts {
            self.decorate(id, Decoration::NoContraction, &[]);
        }
        let leads_to_resource = module.types.is_handle(instruction.ty)
            || matches!(module.types.get(instruction.ty), Some(TypeDef::Pointer(..)))
                && module.variable_of(value).is_some_and(|variable| module.variables[variable].descriptor.is_some());
        if instruction.flags & flag::NON_UNIFORM != 0
            && (leads_to_resource || instruction.op == CopyObject)
            && self.features.capabilities.contains(&spirv::Capability::ShaderNonUniform)
        {
            self.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    fn phi(&mut self, phi: Value) {
        let module = self.module;
        let mut words = std::mem::take(&mut self.flow.operands);
        words.clear();
        words.extend_from_slice(&[self.type_id(module[phi].ty), self.id(phi)]);
        let merge = Merge::of(&module[phi]);
        for (index, &operand) in module.operands_of(phi).iter().enumerate() {
            words.push(self.id(operand));
            words.push(match merge {
                Merge::After(id) => self.end_labels[module.construct(id).exits[index].0 as usize],
                Merge::Continuing(id) => self.end_labels[module.construct(id).continues[index].0 as usize],
                Merge::Header(id) => self.targets[id.0 as usize].entry,
            });
        }
        self.code.add(Op::Phi, &words);
        self.flow.operands = words;
        if let Merge::Header(id) = merge {
            self.flow.back_edges.push((self.code.words.len() - 1, module.construct(id).regions[1]));
        }
    }

    /// Writes the `OpLoopMerge` that the block awaits, if any. A branch must follow.
    fn loop_merge(&mut self) -> bool {
        let Some(id) = self.flow.heading.take() else { return false };
        let control = match self.module.construct(id).hint {
            Hint::Unroll => LoopControl::UNROLL,
            Hint::Loop => LoopControl::DONT_UNROLL,
            _ => LoopControl::NONE,
        };
        let targets = self.targets[id.0 as usize];
        self.code.add(Op::LoopMerge, &[targets.merge, targets.continuing, control.bits()]);
        true
    }

    fn leave_header(&mut self) {
        if self.loop_merge() {
            let body = self.fresh();
            self.code.add(Op::Branch, &[body]);
            self.label(body);
        }
    }

    fn construct(&mut self, value: Value, id: ConstructId) {
        let construct = self.module.construct(id);
        if self.options.debug.lines {
            self.line(self.module[value].span);
        }
        if construct.kind == ConstructKind::If && self.conditional_jump(value, id) {
            return;
        }
        self.leave_header();
        let merge = self.fresh();
        self.targets[id.0 as usize].merge = merge;
        match construct.kind {
            ConstructKind::Loop => {
                let (header, continuing) = (self.fresh(), self.fresh());
                self.targets[id.0 as usize] = Targets { merge, continuing, header, entry: self.flow.block };
                self.code.add(Op::Branch, &[header]);
                self.label(header);
                self.flow.heading = Some(id);
                self.region(construct.regions[0]);
                self.label(continuing);
                self.region(construct.regions[1]);
            }
            _ => self.selection(value, id),
        }
        self.label(merge);
    }

    /// Writes `if (c) break;` or `if (c) continue;` in a loop as one branch, if that is what the construct is.
    fn conditional_jump(&mut self, value: Value, id: ConstructId) -> bool {
        let (module, arms) = (self.module, &self.module.construct(id).regions);
        let jumps = |arm: RegionId| {
            let to_loop = |it| module.construct(it).kind == ConstructKind::Loop;
            module.region(arm).first.0 == 0
                && matches!(module.region(arm).terminator, Terminator::Exit(it) | Terminator::Continue(it) if to_loop(it))
        };
        let Some(jumping) = arms.iter().position(|&arm| jumps(arm)) else { return false };
        let staying = module.region(arms[1 - jumping]);
        if staying.terminator != Terminator::Exit(id) {
            return false;
        }
        let (condition, next) = (self.id(module.operand(value, 0)), self.fresh());
        let mut labels = [next; 2];
        labels[jumping] = self.destination(module.region(arms[jumping]).terminator).unwrap_or(next);
        self.end_labels[arms[jumping].0 as usize] = self.flow.block;
        self.loop_merge();
        self.code.add(Op::BranchConditional, &[condition, labels[0], labels[1]]);
        self.label(next);
        self.instructions(staying.first);
        true
    }

    fn selection(&mut self, value: Value, id: ConstructId) {
        let (module, construct) = (self.module, self.module.construct(id));
        let merge = self.targets[id.0 as usize].merge;
        let mut labels = Vec::with_capacity(construct.regions.len());
        for &region in &construct.regions {
            // One empty arm of an `if` needs no block; two would be one edge to the phis.
            let is_empty =
                module.region(region).first.0 == 0 && module.region(region).terminator == Terminator::Exit(id);
            let skipped = construct.kind == ConstructKind::If && is_empty && !labels.contains(&merge);
            self.end_labels[region.0 as usize] = self.flow.block;
            labels.push(if skipped { merge } else { self.fresh() });
        }
        let control = match construct.hint {
            Hint::Flatten => SelectionControl::FLATTEN,
            Hint::Branch => SelectionControl::DONT_FLATTEN,
            _ => SelectionControl::NONE,
        };
        let selector = module.operand(value, 0);
        let condition = self.id(selector);
        self.code.add(Op::SelectionMerge, &[merge, control.bits()]);
        if construct.kind == ConstructKind::If {
            self.code.add(Op::BranchConditional, &[condition, labels[0], labels[1]]);
        } else {
            let mut words = vec![condition, labels[labels.len() - 1]];
            for (constants, &label) in construct.labels.iter().zip(&labels) {
                for &constant in constants {
                    let (number, count) = number_words(module[selector].ty, constant);
                    words.extend_from_slice(&number[..count]);
                    words.push(label);
                }
            }
            self.code.add(Op::Switch, &words);
        }
        for (&region, label) in construct.regions.iter().zip(labels) {
            if label != merge {
                self.label(label);
                self.region(region);
            }
        }
    }
}
