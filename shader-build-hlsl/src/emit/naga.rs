//! What naga reads only in a roundabout spelling: some constants, and loads from an element of a texture array.

use spirv::Op;

use super::Emitter;
use super::words::Section;
use crate::ir::{Ty, Value};
use crate::types::{Scalar, fold};

#[derive(Default)]
pub struct Detours {
    /// What the function being written does before its own code.
    pub prologue: Section,
    /// The constants that the prologue computes, which no other function can name.
    computed: Vec<Value>,
    /// Functions that load a texel, by the types of their result and parameters and by their image operands.
    loaders: Vec<(Vec<u32>, u32, u32)>,
    /// The types of those functions.
    signatures: Vec<(Vec<u32>, u32)>,
    pub functions: Section,
}

impl Emitter<'_> {
    /// Whether a constant holds a 16-bit integer, an infinity or a NaN, none of which naga takes as a constant.
    pub(super) fn must_compute(&self, value: Value) -> bool {
        let instruction = &self.module[value];
        match instruction.op {
            Op::Constant if instruction.ty.scalar().is_float() => {
                !f64::from_bits(fold::from_bits(instruction.ty.scalar(), instruction.payload)).is_finite()
            }
            Op::Constant => instruction.ty.scalar().size() == 2,
            Op::ConstantComposite => self.module.operands_of(value).iter().any(|&part| self.must_compute(part)),
            _ => false,
        }
    }

    /// Computes such a constant in the prologue.
    pub(super) fn compute(&mut self, value: Value) -> u32 {
        let (module, ty) = (self.module, self.module[value].ty);
        self.detours.computed.push(value);
        if module[value].op == Op::ConstantComposite {
            let parts: Vec<_> = module.operands_of(value).iter().map(|&part| self.id(part)).collect();
            return self.in_prologue(Op::CompositeConstruct, ty, &parts);
        }
        let bits = module[value].payload;
        if !ty.scalar().is_float() {
            let word = self.uint(bits as u32);
            let narrow = self.in_prologue(Op::UConvert, ty.with(Scalar::U16), &[word]);
            return if ty.scalar().is_signed() { self.in_prologue(Op::Bitcast, ty, &[narrow]) } else { narrow };
        }
        let single =
            if ty == Ty::FLOAT { bits } else { fold::to_bits(Scalar::F32, fold::from_bits(ty.scalar(), bits)) };
        let word = self.uint(single as u32);
        let single = self.in_prologue(Op::Bitcast, Ty::FLOAT, &[word]);
        if ty == Ty::FLOAT { single } else { self.in_prologue(Op::FConvert, ty, &[single]) }
    }

    fn in_prologue(&mut self, op: Op, ty: Ty, operands: &[u32]) -> u32 {
        let (ty, id) = (self.type_id(ty), self.fresh());
        self.detours.prologue.joined(op, &[ty, id], operands);
        id
    }

    /// Puts the prologue into the code at the word `at`.
    pub(super) fn insert_prologue(&mut self, at: usize) {
        self.code.is_overlong |= self.detours.prologue.is_overlong;
        self.code.words.splice(at..at, self.detours.prologue.words.drain(..));
        self.detours.computed.drain(..).for_each(|value| self.value_ids[value.0 as usize] = 0);
    }

    /// Writes an `OpImageFetch` from an element of an array as a call, since naga types only a parameter rightly.
    pub(super) fn fetch_by_call(&mut self, fetch: Value) {
        let module = self.module;
        let operands = module.operands_of(fetch);
        let mask = operands.iter().find(|operand| operand.is_literal()).map_or(0, |mask| mask.word());
        let arguments = || operands.iter().copied().filter(|operand| !operand.is_literal());
        let types: Vec<_> = std::iter::once(fetch).chain(arguments()).map(|it| self.type_id(module[it].ty)).collect();
        let known = self.detours.loaders.iter().find(|it| it.0 == types && it.1 == mask).map(|it| it.2);
        let loader = known.unwrap_or_else(|| self.loader(types.clone(), mask));
        let mut words = vec![types[0], self.id(fetch), loader];
        words.extend(arguments().map(|argument| self.id(argument)));
        self.code.add(Op::FunctionCall, &words);
    }

    fn loader(&mut self, types: Vec<u32>, mask: u32) -> u32 {
        let known = self.detours.signatures.iter().find(|it| it.0 == types).map(|it| it.1);
        let signature = known.unwrap_or_else(|| self.declare(Op::TypeFunction, &types));
        let (function, label, texel) = (self.fresh(), self.fresh(), self.fresh());
        let parameters: Vec<_> = types[1..].iter().map(|_| self.fresh()).collect();
        let code = &mut self.detours.functions;
        code.add(Op::Function, &[types[0], function, 0, signature]);
        types[1..].iter().zip(&parameters).for_each(|(&ty, &id)| code.add(Op::FunctionParameter, &[ty, id]));
        code.add(Op::Label, &[label]);
        code.joined(Op::ImageFetch, &[types[0], texel, parameters[0], parameters[1], mask], &parameters[2..]);
        code.add(Op::ReturnValue, &[texel]);
        code.add(Op::FunctionEnd, &[]);
        self.detours.signatures.push((types.clone(), signature));
        self.detours.loaders.push((types, mask, function));
        function
    }
}
