//! Reading a pixel input at another place than the pixel's centre, or at a vertex.

use spirv::{Decoration, Op, StorageClass};

use crate::hir::Modifiers;
use crate::ir::{self, Ty, Value};
use crate::lower::Lowerer;

impl Lowerer<'_> {
    /// Computes `value` again, which is made of pixel inputs, with `read` in place of each load of one.
    /// `None` if it is made of anything else.
    pub fn reread_inputs(&mut self, value: Value, read: &dyn Fn(&mut Self, Value, Ty) -> Value) -> Option<Value> {
        let (instruction, module) = (self.builder.module[value], &self.builder.module);
        match self.builder.op(value) {
            _ if self.builder.is_constant(value) => Some(value),
            Op::Load => {
                let variable = &module.variables[module.variable_of(module.operand(value, 0))?];
                let (is_input, address) =
                    (variable.class == StorageClass::Input && variable.built_in.is_none(), module.operand(value, 0));
                is_input.then(|| read(self, address, instruction.ty))
            }
            Op::CompositeExtract
            | Op::VectorShuffle
            | Op::CompositeConstruct
            | Op::CompositeInsert
            | Op::FConvert
            | Op::Bitcast
            | Op::INotEqual => {
                let mut operands = module.operands_of(value).to_vec();
                for operand in operands.iter_mut().filter(|operand| !operand.is_literal()) {
                    *operand = self.reread_inputs(self.builder.module.resolve(*operand), read)?;
                }
                Some(self.builder.pure(instruction.op, instruction.ty, &operands))
            }
            _ => None,
        }
    }

    /// Loads a pixel input as one vertex of the triangle has it. The variable becomes an array of three, and all
    /// its other uses read the first, as `nointerpolation` does.
    pub fn load_at_vertex(&mut self, address: Value, vertex: Value, ty: Ty) -> Value {
        let Some(index) = self.builder.module.variable_of(address) else { return self.builder.zero(ty) };
        let variable = self.builder.module.variables[index].value;
        if !self.builder.module.variables[index].has(Decoration::Flat) {
            self.error("`GetAttributeAtVertex` needs an input that is declared `nointerpolation`");
        }
        // As in DXC, the other such inputs of its struct change with it.
        let leaves = &self.interface.leaves;
        let group = leaves.iter().find(|leaf| leaf.variables.contains(variable)).and_then(|leaf| leaf.public.group);
        let is_fellow = |leaf: &&super::Leaf| {
            let is_flat = leaf.built_in.is_none() && leaf.modifiers.has(Modifiers::NO_INTERPOLATION);
            is_flat && group.is_some() && leaf.public.group == group && leaf.class() == StorageClass::Input
        };
        let fellows: Vec<_> =
            leaves.iter().filter(is_fellow).flat_map(|leaf| leaf.variables.iter()).chain([variable]).collect();
        fellows.into_iter().for_each(|fellow| self.make_per_vertex(fellow));
        let mut operands = vec![variable, vertex];
        operands.extend_from_slice(self.builder.module.operands_of(address).get(1..).unwrap_or_default());
        operands[0] =
            self.interface.per_vertex.iter().find(|known| known.0 == variable).map_or(variable, |known| known.1);
        let pointer = self.builder.module.types.pointer(StorageClass::Input, ty);
        let address = self.builder.pure(Op::AccessChain, pointer, &operands);
        self.builder.pure(Op::Load, ty, &[address])
    }

    fn make_per_vertex(&mut self, variable: Value) {
        if self.interface.per_vertex.iter().all(|known| known.0 != variable) {
            let declared = self.builder.variable_mut(variable).clone();
            self.builder.variable_mut(variable).kept = false;
            let (name, array) =
                (self.builder.module.text(declared.name).to_owned(), self.builder.module.types.array(declared.ty, 3));
            let array = self.builder.variable(&name, StorageClass::Input, array);
            let replacement = self.builder.variable_mut(array);
            (replacement.decorations, replacement.kept) = (declared.decorations, declared.kept);
            replacement.decorate(Decoration::PerVertexKHR, &[]);
            // `Flat` says nothing more now, so it stays only where DXC has it.
            if self.interface.leaves.iter().any(|leaf| {
                leaf.variables.contains(variable) && !leaf.declaration.modifiers.has(Modifiers::NO_INTERPOLATION)
            }) {
                replacement
                    .decorations
                    .retain(|it| !matches!(it, ir::Decoration::Words(kind, _) if *kind == Decoration::Flat as u32));
            }
            self.interface.per_vertex.push((variable, array));
        }
    }

    /// Turns the uses of inputs that became arrays into uses of their first element.
    pub(super) fn redirect_per_vertex_inputs(&mut self, body: crate::ir::RegionId) {
        for (variable, array) in std::mem::take(&mut self.interface.per_vertex) {
            let zero = self.builder.uint(0);
            self.builder.module[variable].op = crate::ir::pseudo::FORWARD;
            let first = self.builder.prepend(body, Op::AccessChain, self.builder.ty(variable), &[array, zero]);
            self.builder.module[variable].payload = first.0 as u64;
        }
    }
}
