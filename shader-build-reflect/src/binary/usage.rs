//! Finds which global variables an entry point uses, and how.

use std::collections::{BTreeMap, HashMap, HashSet};

use spirv::{Decoration, Op};

use super::module::{Instruction, Module, WHOLE};
use crate::Usage;
use crate::error::{Result, fail};
use crate::sort;

/// The use of each global variable that `function` reaches.
pub(super) fn used_variables(module: &Module<'_>, function: u32) -> Result<BTreeMap<u32, Usage>> {
    let origins = module.variables.iter().map(|variable| (variable.id, vec![variable.id])).collect();
    let mut tracer = Tracer { module, origins, uses: BTreeMap::new() };
    for body in callers_first(module, function)? {
        for &instruction in body {
            tracer.visit(instruction)?;
        }
    }
    Ok(tracer.uses)
}

fn body<'m, 'a>(module: &'m Module<'a>, function: u32) -> Result<&'m [Instruction<'a>]> {
    match module.functions.get(&function) {
        Some(body) => Ok(body),
        None => fail!("the module is truncated: the function %{function} is missing"),
    }
}

/// The bodies that `root` reaches, each after all its callers, so that its arguments are known.
fn callers_first<'m, 'a>(module: &'m Module<'a>, root: u32) -> Result<Vec<&'m [Instruction<'a>]>> {
    let (mut order, mut seen, mut stack) = (Vec::new(), HashSet::new(), vec![(root, false)]);
    while let Some((function, finished)) = stack.pop() {
        let body = body(module, function)?;
        if finished {
            order.push(body);
        } else if seen.insert(function) {
            stack.push((function, true));
            for call in body.iter().filter(|instruction| instruction.op == Op::FunctionCall) {
                stack.push((call.word(2)?, false));
            }
        }
    }
    order.reverse();
    Ok(order)
}

struct Tracer<'m, 'a> {
    module: &'m Module<'a>,
    /// The global variables that a pointer or handle may come from.
    origins: HashMap<u32, Vec<u32>>,
    uses: BTreeMap<u32, Usage>,
}

impl Tracer<'_, '_> {
    fn visit(&mut self, instruction: Instruction<'_>) -> Result<()> {
        use Op::*;
        let word = |index| instruction.word(index);
        match instruction.op {
            AccessChain | InBoundsAccessChain | PtrAccessChain | CopyObject | Image | ImageTexelPointer | Load => {
                self.derive(word(1)?, word(2)?);
            }
            SampledImage | Select | Phi => {
                for &source in instruction.rest(2) {
                    self.derive(word(1)?, source);
                }
            }
            FunctionCall => {
                let parameters = body(self.module, word(2)?)?.iter().take_while(|first| first.op != Label);
                let parameters = parameters.filter(|parameter| parameter.op == FunctionParameter);
                for (parameter, &argument) in parameters.zip(instruction.rest(3)) {
                    self.derive(parameter.word(1)?, argument);
                }
            }
            Store | CopyMemory | ImageWrite => {
                self.mark(word(0)?, |usage| usage.written = true);
                self.mark(word(1)?, |_| ());
            }
            ImageRead | ImageSparseRead => self.mark(word(2)?, |usage| usage.read = true),
            ArrayLength => self.mark(word(2)?, |_| ()),
            AtomicStore => self.mark(word(0)?, atomic),
            AtomicLoad
            | AtomicExchange
            | AtomicCompareExchange
            | AtomicIIncrement
            | AtomicIDecrement
            | AtomicIAdd
            | AtomicISub
            | AtomicSMin
            | AtomicUMin
            | AtomicSMax
            | AtomicUMax
            | AtomicAnd
            | AtomicOr
            | AtomicXor
            | AtomicFAddEXT
            | AtomicFMinEXT
            | AtomicFMaxEXT => self.mark(word(2)?, atomic),
            ImageSampleImplicitLod
            | ImageSampleExplicitLod
            | ImageSampleProjImplicitLod
            | ImageSampleProjExplicitLod
            | ImageGather
            | ImageSparseSampleImplicitLod
            | ImageSparseSampleExplicitLod
            | ImageSparseGather => self.mark(word(2)?, |usage| usage.sampled = true),
            ImageSampleDrefImplicitLod
            | ImageSampleDrefExplicitLod
            | ImageSampleProjDrefImplicitLod
            | ImageSampleProjDrefExplicitLod
            | ImageDrefGather
            | ImageSparseSampleDrefImplicitLod
            | ImageSparseSampleDrefExplicitLod
            | ImageSparseDrefGather => {
                self.mark(word(2)?, |usage| usage.compared = true);
            }
            _ => {}
        }
        Ok(())
    }

    fn derive(&mut self, result: u32, source: u32) {
        let Some(inherited) = self.origins.get(&source).cloned() else { return };
        let origins = self.origins.entry(result).or_default();
        origins.extend(inherited);
        sort::ascending(origins);
        origins.dedup();
        if self.module.has(result, WHOLE, Decoration::NonUniform) {
            self.mark(source, |usage| usage.non_uniform = true);
        } else {
            self.mark(source, |_| ());
        }
    }

    fn mark(&mut self, id: u32, change: fn(&mut Usage)) {
        for &variable in self.origins.get(&id).into_iter().flatten() {
            change(self.uses.entry(variable).or_default());
        }
    }
}

fn atomic(usage: &mut Usage) {
    (usage.read, usage.written, usage.atomic) = (true, true, true);
}
