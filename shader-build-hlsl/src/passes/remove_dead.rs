//! Removes what no effect depends on, whole constructs and unread local arrays included.

use spirv::{Op, StorageClass};

use crate::ir::{ConstructKind, Decoration, Module, RegionId, Terminator, Value, flag};

pub fn run(module: &mut Module) {
    let mut marker =
        Marker { stores: vec![Vec::new(); module.variables.len()], pending: Vec::with_capacity(64), module };
    marker.mark_roots();
    while let Some(value) = marker.pending.pop() {
        marker.mark_dependencies(value);
    }
    for index in 0..module.entry_points.len() {
        sweep(module, module.entry_points[index].body);
    }
}

struct Marker<'a> {
    module: &'a mut Module,
    /// For each local variable, the stores that matter only if something else uses it.
    stores: Vec<Vec<Value>>,
    pending: Vec<Value>,
}

impl Marker<'_> {
    fn mark(&mut self, value: Value) {
        if value.0 != 0 && !value.is_literal() {
            let flags = &mut self.module.instructions[value.0 as usize].flags;
            if *flags & flag::LIVE == 0 {
                *flags |= flag::LIVE;
                self.pending.push(value);
            }
        }
    }

    fn mark_roots(&mut self) {
        let mut index = 1;
        while index < self.module.instructions.len() {
            let (instruction, value) = (&self.module.instructions[index], Value(index as u32));
            index += 1;
            if instruction.flags & flag::EFFECT == 0 {
                continue;
            }
            let is_store = matches!(instruction.op, Op::Store) && instruction.flags & flag::INLINE == 0;
            match is_store.then(|| self.module.variable_of(self.module.operand(value, 0))).flatten() {
                Some(local) if self.module.variables[local].class == StorageClass::Function => {
                    self.stores[local].push(value)
                }
                _ => self.mark(value),
            }
        }
        let kept = self.module.variables.iter().filter(|variable| variable.kept).map(|variable| variable.value);
        let modes = self.module.entry_points.iter().flat_map(|entry| &entry.id_modes).flat_map(|mode| mode.1.clone());
        for value in kept.chain(modes).collect::<Vec<_>>() {
            self.mark(value);
        }
    }

    fn mark_dependencies(&mut self, value: Value) {
        let instruction = self.module.instructions[value.0 as usize];
        let (mut at, end) =
            (instruction.operands.start as usize, (instruction.operands.start + instruction.operands.len) as usize);
        while at < end {
            let operand = self.module.resolve(self.module.operands[at]);
            self.module.operands[at] = operand;
            self.mark(operand);
            at += 1;
        }
        self.mark(self.module.regions[instruction.region.0 as usize].owner);
        match instruction.op {
            Op::Variable => {
                let variable = &self.module.variables[instruction.payload as usize];
                let mut used = std::mem::take(&mut self.stores[instruction.payload as usize]);
                used.extend(variable.initializer);
                for decoration in &variable.decorations {
                    if let Decoration::Values(_, values) = decoration {
                        used.extend(values);
                    }
                }
                used.into_iter().for_each(|value| self.mark(value));
            }
            Op::Phi => self.mark(self.module.constructs[instruction.payload as u32 as usize].instruction),
            crate::ir::pseudo::CONSTRUCT => self.mark_jumps(instruction.payload as usize),
            _ => {}
        }
    }

    /// A construct that stays needs every branch that decides how it is left.
    fn mark_jumps(&mut self, index: usize) {
        let construct = &self.module.constructs[index];
        if construct.kind == ConstructKind::If {
            return;
        }
        for region in [&construct.exits[..], &construct.continues, &construct.regions].concat() {
            let region = &mut self.module.regions[region.0 as usize];
            let (owner, terminator) = (region.owner, region.terminator);
            self.mark(owner);
            if let Terminator::Repeat(id, condition) = terminator {
                let (condition, continuing) = (self.module.resolve(condition), self.module.construct(id).regions[1]);
                self.module.regions[continuing.0 as usize].terminator = Terminator::Repeat(id, condition);
                self.mark(condition);
            }
        }
    }
}

fn sweep(module: &mut Module, id: RegionId) {
    let (mut value, mut first, mut last) = (module.region(id).first, Value::NONE, Value::NONE);
    while value.0 != 0 {
        let instruction = &module.instructions[value.0 as usize];
        let next = instruction.next;
        if instruction.flags & flag::LIVE != 0 {
            if last.0 == 0 {
                first = value;
            } else {
                module.instructions[last.0 as usize].next = value;
            }
            last = value;
            if let Some(construct) = module.as_construct(value) {
                for index in 0..module.construct(construct).regions.len() {
                    sweep(module, module.construct(construct).regions[index]);
                }
            }
        }
        value = next;
    }
    module[last].next = Value::NONE;
    let region = &mut module.regions[id.0 as usize];
    (region.first, region.last) = (first, last);
    // What follows an endless loop is never reached, but the loop itself is gone if it did nothing.
    if region.owner == Value::NONE && region.terminator == Terminator::Unreachable {
        region.terminator = Terminator::Return;
    }
}
