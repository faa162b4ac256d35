//! Constructs, their regions, and the phis that merge them.

use spirv::Op;

use super::Builder;
use crate::hir::Hint;
use crate::ir::{Construct, ConstructId, ConstructKind, Merge, Region, RegionId, Terminator, Ty, Value, flag, pseudo};

impl Builder {
    fn open(&mut self, owner: Value) -> RegionId {
        let (first, last) = (Value::NONE, Value::NONE);
        self.module.regions.push(Region { first, last, owner, terminator: Terminator::Unreachable, open: true });
        self.region = RegionId(self.module.regions.len() as u32 - 1);
        self.region
    }

    /// Starts the body of an entry point.
    pub fn open_body(&mut self) -> RegionId {
        self.open(Value::NONE)
    }

    /// Appends a construct without regions. A loop has no condition.
    pub fn begin(&mut self, kind: ConstructKind, condition: &[Value], hint: Hint) -> ConstructId {
        let id = ConstructId(self.module.constructs.len() as u32);
        let instruction = self.append(pseudo::CONSTRUCT, Ty::NONE, condition, id.0 as u64);
        let (regions, labels, exits, continues) = Default::default();
        self.module.constructs.push(Construct { kind, hint, instruction, regions, labels, exits, continues });
        id
    }

    /// Starts a construct's next region.
    pub fn open_region(&mut self, id: ConstructId) {
        let region = self.open(self.module.construct(id).instruction);
        self.module.constructs[id.0 as usize].regions.push(region);
    }

    /// Whether what is appended now can run.
    pub fn is_reachable(&self) -> bool {
        self.region.0 != RegionId::UNREACHED.0
    }

    /// Ends the current region, and returns it.
    pub fn terminate(&mut self, terminator: Terminator) -> RegionId {
        let region = std::mem::replace(&mut self.region, RegionId::UNREACHED);
        let ended = &mut self.module.regions[region.0 as usize];
        (ended.terminator, ended.open) = (terminator, false);
        match terminator {
            Terminator::Exit(id) => self.module.constructs[id.0 as usize].exits.push(region),
            Terminator::Repeat(id, condition) if condition.0 != 0 => {
                self.module.constructs[id.0 as usize].exits.push(region)
            }
            Terminator::Continue(id) => self.module.constructs[id.0 as usize].continues.push(region),
            _ => {}
        }
        region
    }

    /// Goes on after a construct whose regions have all ended.
    pub fn end(&mut self, id: ConstructId) {
        self.region = self.module[self.module.construct(id).instruction].region;
    }

    /// Makes a closed region the current one again, to compute what a phi takes from it. Returns the region to
    /// give to [`Builder::leave_again`].
    pub fn reenter(&mut self, region: RegionId) -> RegionId {
        self.module.regions[region.0 as usize].open = true;
        std::mem::replace(&mut self.region, region)
    }

    pub fn leave_again(&mut self, previous: RegionId) {
        self.module.regions[self.region.0 as usize].open = self.region == previous;
        self.region = previous;
    }

    /// Merges one value from each edge.
    pub fn phi(&mut self, merge: Merge, values: &[Value]) -> Value {
        self.append(Op::Phi, self.ty(values[0]), values, merge.to_payload())
    }

    /// A phi for a loop that is about to begin, with its value on entry.
    pub fn loop_phi(&mut self, entry: Value) -> Value {
        self.create(Op::Phi, self.ty(entry), &[entry], 0, self.region)
    }

    /// Begins a loop and its body, which opens with these phis.
    pub fn begin_loop(&mut self, phis: &[Value], hint: Hint) -> ConstructId {
        let id = self.begin(ConstructKind::Loop, &[], hint);
        self.open_region(id);
        for &phi in phis {
            (self.module[phi].region, self.module[phi].payload) = (self.region, Merge::Header(id).to_payload());
            self.link(phi);
        }
        id
    }

    /// Gives a loop's phi its value from the back edge, or retires it if the loop leaves the value alone.
    pub fn close_loop_phi(&mut self, phi: Value, back: Value) {
        let (entry, back) = (self.module.resolve(self.module.operand(phi, 0)), self.module.resolve(back));
        if back == phi || back == entry {
            (self.module[phi].op, self.module[phi].payload) = (pseudo::FORWARD, entry.0 as u64);
        } else {
            self.module.set_operands(phi, &[entry, back]);
            if self.module[back].flags & !self.module[phi].flags & flag::NON_UNIFORM != 0 {
                self.module.late_non_uniform.push(phi);
            }
        }
    }

    /// Whether a value is a constant of any kind, or a variable.
    pub fn is_global(&self, value: Value) -> bool {
        self.module[value].region == RegionId::GLOBAL
    }

    /// Whether a value is defined before a construct, and so holds on all of its edges.
    pub fn precedes(&self, value: Value, id: ConstructId) -> bool {
        self.is_global(value) || value.0 < self.module.construct(id).instruction.0
    }
}
