//! Checks the rules that the IR's documentation states. A broken one is a fault of the compiler.

use spirv::Op;

use super::{ConstructId, ConstructKind, Merge, Module, RegionId, Terminator, Ty, TypeDef, Value, flag};
use crate::hash::HashMap;
use crate::source::Span;

/// Each broken rule, with the place in the source that led to it.
pub fn verify(module: &Module) -> Vec<(Span, String)> {
    let mut verifier = Verifier {
        module,
        dominator: vec![Value::NONE; module.instructions.len()],
        depth: vec![0; module.instructions.len()],
        ends: HashMap::default(),
        around: Vec::new(),
        phis: Vec::new(),
        faults: Vec::new(),
    };
    for entry in &module.entry_points {
        verifier.region(entry.body, Value::NONE);
    }
    // Last, because a loop's phi takes a value that comes after it.
    for phi in std::mem::take(&mut verifier.phis) {
        verifier.phi(phi);
    }
    verifier.faults
}

struct Verifier<'a> {
    module: &'a Module,
    /// For each instruction, the nearest that is sure to run before it.
    dominator: Vec<Value>,
    depth: Vec<u32>,
    /// The last instruction that is sure to have run at the end of each region.
    ends: HashMap<u32, Value>,
    around: Vec<ConstructId>,
    phis: Vec<Value>,
    faults: Vec<(Span, String)>,
}

impl Verifier<'_> {
    fn require(&mut self, holds: bool, at: Value, rule: &str) {
        if !holds {
            self.faults.push((self.module[at].span, format!("{:?}: {rule}", self.module[at].op)));
        }
    }

    fn common_dominator(&self, mut a: Value, mut b: Value) -> Value {
        while a != b {
            let deeper = if self.depth[a.0 as usize] >= self.depth[b.0 as usize] && a.0 != 0 { &mut a } else { &mut b };
            *deeper = self.dominator[deeper.0 as usize];
        }
        a
    }

    fn require_available(&mut self, operand: Value, after: Value, user: Value) {
        let holds = operand.is_literal()
            || operand != Value::NONE && self.module[operand].region == RegionId::GLOBAL
            || self.depth[operand.0 as usize] > 0 && self.common_dominator(operand, after) == operand;
        self.require(holds, user, "an operand may not have been computed");
    }

    /// What is sure to have run on all of these edges; `otherwise` if there are none.
    fn meet(&self, edges: &[RegionId], otherwise: Value) -> Value {
        let ends = edges.iter().filter_map(|edge| self.ends.get(&edge.0).copied());
        ends.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(otherwise)
    }

    fn region(&mut self, id: RegionId, mut before: Value) {
        let module = self.module;
        let (mut value, mut phis_allowed) = (module.region(id).first, true);
        while value != Value::NONE {
            self.dominator[value.0 as usize] = before;
            self.depth[value.0 as usize] = self.depth[before.0 as usize] + 1;
            if module[value].op == Op::Phi {
                self.require(phis_allowed, value, "it follows another instruction");
                self.phis.push(value);
            } else {
                for &operand in module.operands_of(value) {
                    self.require_available(operand, before, value);
                }
                phis_allowed = module.as_construct(value).is_some();
            }
            self.types(value);
            before = module.as_construct(value).map_or(value, |construct| self.construct(construct));
            value = module[value].next;
        }
        self.ends.insert(id.0, before);
        self.terminator(id, before);
    }

    fn construct(&mut self, id: ConstructId) -> Value {
        let construct = self.module.construct(id);
        self.around.push(id);
        for (index, &region) in construct.regions.iter().enumerate() {
            let continuing = construct.kind == ConstructKind::Loop && index == 1;
            self.region(region, self.meet(if continuing { &construct.continues } else { &[] }, construct.instruction));
        }
        self.around.pop();
        self.meet(&construct.exits, construct.instruction)
    }

    fn terminator(&mut self, id: RegionId, end: Value) {
        let (module, region) = (self.module, self.module.region(id));
        let innermost = |wanted: &dyn Fn(ConstructKind) -> bool| {
            self.around.iter().rev().copied().find(|&it| wanted(module.construct(it).kind))
        };
        let holds = match region.terminator {
            Terminator::Exit(target) => {
                let reachable = [self.around.last().copied(), innermost(&|kind| kind != ConstructKind::If)];
                reachable.contains(&Some(target)) && module.construct(target).exits.contains(&id)
            }
            Terminator::Continue(target) => innermost(&|kind| kind == ConstructKind::Loop) == Some(target),
            Terminator::Repeat(target, _) => module.construct(target).regions.get(1) == Some(&id),
            _ => true,
        };
        self.require(holds, region.owner, "a region goes where it may not");
        if let Terminator::Repeat(_, condition @ Value(1..)) = region.terminator {
            self.require_available(condition, end, region.owner);
        }
    }

    fn phi(&mut self, phi: Value) {
        let module = self.module;
        let end = |edge: &RegionId| self.ends.get(&edge.0).copied().unwrap_or(Value::NONE);
        let ends: Vec<Value> = match Merge::of(&module[phi]) {
            Merge::After(id) => module.construct(id).exits.iter().map(end).collect(),
            Merge::Continuing(id) => module.construct(id).continues.iter().map(end).collect(),
            Merge::Header(id) => vec![module.construct(id).instruction, end(&module.construct(id).regions[1])],
        };
        self.require(ends.len() == module.operands_of(phi).len(), phi, "it lacks an operand for each edge");
        for (&operand, end) in module.operands_of(phi).iter().zip(ends) {
            self.require_available(operand, end, phi);
        }
    }

    fn types(&mut self, value: Value) {
        use Op::*;
        let (module, instruction) = (self.module, &self.module[value]);
        let ty = |index| module[module.operand(value, index)].ty;
        let pointee = |pointer: Ty| match module.types.get(pointer) {
            Some(TypeDef::Pointer(_, pointee)) => pointee,
            _ => Ty::NONE,
        };
        let holds = match instruction.op {
            _ if instruction.flags & flag::INLINE != 0 => true,
            FAdd | FSub | FMul | FDiv | FRem | IAdd | ISub | IMul | SDiv | UDiv | SRem | UMod | BitwiseAnd
            | BitwiseOr | BitwiseXor | LogicalAnd | LogicalOr => ty(0) == instruction.ty && ty(1) == instruction.ty,
            Phi => {
                (0..instruction.operands.len).all(|at| ty(at) == instruction.ty)
                    && !module.types.is_handle(instruction.ty)
            }
            Select => instruction.ty.is_flat() && ty(1) == instruction.ty && ty(2) == instruction.ty,
            Load => pointee(ty(0)) == instruction.ty,
            Store => pointee(ty(0)) == ty(1) && !module.types.is_handle(ty(1)),
            CompositeExtract => module.types.part(ty(0), module.operand(value, 1).word()) == instruction.ty,
            _ => true,
        };
        self.require(holds, value, "the types do not fit");
    }
}
