//! Types, constants and variables, with their names and decorations.

use spirv::{Decoration, Op, StorageClass};

use super::Emitter;
use crate::ir::{self, InlineOperand, RegionId, StructType, Text, Ty, TypeDef, Value, Variable, pseudo};
use crate::types::fold;

impl Emitter<'_> {
    /// The id of a value. That of an instruction may be taken before it is written, as by a loop's phi.
    pub(super) fn id(&mut self, value: Value) -> u32 {
        let known = self.value_ids[value.0 as usize];
        if known != 0 {
            return known;
        }
        let id =
            if self.module[value].region.0 == RegionId::GLOBAL.0 { self.declare_value(value) } else { self.fresh() };
        self.value_ids[value.0 as usize] = id;
        id
    }

    pub(super) fn type_id(&mut self, ty: Ty) -> u32 {
        if self.type_ids[ty.0 as usize] == 0 {
            self.type_ids[ty.0 as usize] = self.declare_type(ty);
        }
        self.type_ids[ty.0 as usize]
    }

    /// Appends the words of a value or a literal.
    pub(super) fn operand_words(&mut self, operand: Value, words: &mut Vec<u32>) {
        if operand.is_literal() {
            words.push(operand.word());
        } else if matches!(self.module.instructions[operand.0 as usize].op, pseudo::LITERAL) {
            let (number, count) = number_words(self.module[operand].ty, self.module[operand].payload);
            words.extend_from_slice(&number[..count]);
        } else {
            words.push(self.id(operand));
        }
    }

    pub(super) fn declare(&mut self, op: Op, operands: &[u32]) -> u32 {
        let id = self.fresh();
        self.declarations.joined(op, &[id], operands);
        id
    }

    fn declare_typed(&mut self, op: Op, ty: Ty, operands: &[u32]) -> u32 {
        let (ty, id) = (self.type_id(ty), self.fresh());
        self.declarations.joined(op, &[ty, id], operands);
        id
    }

    pub(super) fn uint(&mut self, value: u32) -> u32 {
        if let Some(&id) = self.lengths.get(&value) {
            return id;
        }
        let id = self.declare_typed(Op::Constant, Ty::UINT, &[value]);
        self.lengths.insert(value, id);
        id
    }

    pub(super) fn decorate(&mut self, id: u32, decoration: Decoration, operands: &[u32]) {
        self.decorations.joined(Op::Decorate, &[id, decoration as u32], operands);
    }

    fn name(&mut self, id: u32, name: Text) {
        let name = self.module.text(name);
        if !name.is_empty() {
            self.names.with_text(Op::Name, &[id], name, &[]);
        }
    }

    /// Before SPIR-V 1.3 a storage buffer is a uniform whose struct says `BufferBlock`.
    fn class(&self, class: StorageClass) -> StorageClass {
        if class == StorageClass::StorageBuffer && self.features.version < (1, 3) {
            StorageClass::Uniform
        } else {
            class
        }
    }

    fn declare_type(&mut self, ty: Ty) -> u32 {
        let Some(definition) = self.module.types.get(ty) else { return self.declare_numeric(ty) };
        match definition {
            TypeDef::Array { element, length, stride } => {
                let element = self.type_id(element);
                let id = match length.map(|length| self.uint(length)) {
                    Some(length) => self.declare(Op::TypeArray, &[element, length]),
                    None => self.declare(Op::TypeRuntimeArray, &[element]),
                };
                if stride != 0 {
                    self.decorate(id, Decoration::ArrayStride, &[stride]);
                }
                id
            }
            TypeDef::Struct(index) => self.declare_struct(&self.module.types.structs[index as usize]),
            TypeDef::Pointer(class, pointee) => {
                let pointee = self.type_id(pointee);
                self.declare(Op::TypePointer, &[self.class(class) as u32, pointee])
            }
            TypeDef::Image(image) => {
                let texel = self.type_id(Ty::vector(image.texel, 1));
                // To take the layer off a coordinate, naga looks up the shorter type, and panics if there is none.
                if self.module.for_wgpu && image.arrayed {
                    self.type_id(Ty::INT.with_length(2));
                    self.type_id(Ty::UINT.with_length(2));
                }
                let depth = if self.module.for_wgpu { image.depth as u32 } else { UNKNOWN_DEPTH };
                let (arrayed, multisampled, sampled) =
                    (image.arrayed as u32, image.multisampled as u32, 1 + image.storage as u32);
                self.declare(
                    Op::TypeImage,
                    &[texel, image.dim as u32, depth, arrayed, multisampled, sampled, image.format as u32],
                )
            }
            TypeDef::Sampler => self.declare(Op::TypeSampler, &[]),
            TypeDef::SampledImage(image) => {
                let image = self.type_id(image);
                self.declare(Op::TypeSampledImage, &[image])
            }
            TypeDef::AccelerationStructure => self.declare(Op::TypeAccelerationStructureKHR, &[]),
            TypeDef::RayQuery => self.declare(Op::TypeRayQueryKHR, &[]),
            TypeDef::Inline(index) => {
                let (opcode, operands) = &self.module.types.inline[index as usize];
                let mut words = Vec::new();
                for operand in operands {
                    match *operand {
                        InlineOperand::Type(ty) => words.push(self.type_id(ty)),
                        InlineOperand::Value(value) => self.operand_words(value, &mut words),
                    }
                }
                let (id, start) = (self.fresh(), self.declarations.begin(*opcode));
                self.declarations.words.extend([id].into_iter().chain(words));
                self.declarations.end(start);
                id
            }
        }
    }

    fn declare_numeric(&mut self, ty: Ty) -> u32 {
        if !ty.is_numeric() {
            return self.declare(Op::TypeVoid, &[]);
        }
        let scalar = ty.scalar();
        if ty.is_scalar() {
            return match scalar {
                _ if scalar.is_bool() => self.declare(Op::TypeBool, &[]),
                _ if scalar.is_float() => self.declare(Op::TypeFloat, &[scalar.bits()]),
                _ => self.declare(Op::TypeInt, &[scalar.bits(), scalar.is_signed() as u32]),
            };
        }
        let part = self.type_id(ty.part());
        if ty.is_flat() {
            self.declare(Op::TypeVector, &[part, ty.length()])
        } else if scalar.is_float() {
            self.declare(Op::TypeMatrix, &[part, ty.vectors()])
        } else {
            let length = self.uint(ty.vectors());
            self.declare(Op::TypeArray, &[part, length])
        }
    }

    fn declare_struct(&mut self, definition: &StructType) -> u32 {
        let members: Vec<_> = definition.members.iter().map(|member| self.type_id(member.ty)).collect();
        let id = self.declare(Op::TypeStruct, &members);
        self.name(id, definition.name);
        for (member, index) in definition.members.iter().zip(0..) {
            let name = self.module.text(member.name);
            if !name.is_empty() {
                self.names.with_text(Op::MemberName, &[id, index], name, &[]);
            }
            let mut decorate = |decoration: Decoration, operands: &[u32]| {
                self.decorations.joined(Op::MemberDecorate, &[id, index, decoration as u32], operands);
            };
            member.offset.inspect(|&offset| decorate(Decoration::Offset, &[offset]));
            if member.matrix_stride != 0 {
                decorate(Decoration::MatrixStride, &[member.matrix_stride]);
                decorate(Decoration::ColMajor, &[]);
            }
            if definition.read_only {
                decorate(Decoration::NonWritable, &[]);
            }
        }
        if let Some(class) = definition.block {
            self.decorate(
                id,
                if self.class(class) == class { Decoration::Block } else { Decoration::BufferBlock },
                &[],
            );
        }
        id
    }

    fn declare_value(&mut self, value: Value) -> u32 {
        let (module, instruction) = (self.module, &self.module[value]);
        let (ty, bits) = (instruction.ty, instruction.payload);
        match instruction.op {
            _ if module.for_wgpu && self.must_compute(value) => self.compute(value),
            Op::Constant if ty == Ty::UINT => self.uint(bits as u32),
            Op::Constant => self.scalar([Op::ConstantFalse, Op::ConstantTrue, Op::Constant], ty, bits),
            Op::SpecConstant => {
                let default = module[module.operand(value, 0)].payload;
                let id = self.scalar([Op::SpecConstantFalse, Op::SpecConstantTrue, Op::SpecConstant], ty, default);
                self.annotate(id, &module.variables[bits as usize]);
                id
            }
            Op::Variable => {
                let variable = &module.variables[bits as usize];
                let class = self.class(variable.class) as u32;
                let is_stored = module.for_wgpu && variable.initializer.is_some_and(|it| self.must_compute(it));
                let initializer = variable.initializer.map(|initializer| self.id(initializer));
                let id = match initializer.filter(|_| !is_stored) {
                    Some(contents) => self.declare_typed(Op::Variable, ty, &[class, contents]),
                    None => self.declare_typed(Op::Variable, ty, &[class]),
                };
                if let Some(contents) = initializer.filter(|_| is_stored) {
                    self.detours.prologue.add(Op::Store, &[id, contents]);
                }
                self.annotate(id, variable);
                id
            }
            Op::String => self.string(module.text(Text::of(instruction))),
            Op::ExtInstImport => {
                let name = module.text(Text::of(instruction));
                self.imports.iter().find(|known| known.0 == name).map(|known| known.1).unwrap_or_else(|| {
                    let id = self.fresh();
                    self.imports.push((name, id));
                    self.preamble.with_text(Op::ExtInstImport, &[id], name, &[]);
                    id
                })
            }
            op => {
                let parts: Vec<_> = module.operands_of(value).iter().map(|&part| self.id(part)).collect();
                self.declare_typed(op, ty, &parts)
            }
        }
    }

    pub(super) fn string(&mut self, text: &str) -> u32 {
        let id = self.fresh();
        self.strings.with_text(Op::String, &[id], text, &[]);
        id
    }

    /// `ops` are the opcodes for false, for true and for a number.
    fn scalar(&mut self, ops: [Op; 3], ty: Ty, bits: u64) -> u32 {
        match ty {
            Ty::BOOL => self.declare_typed(ops[bits as usize], ty, &[]),
            _ => {
                let (words, count) = number_words(ty, bits);
                self.declare_typed(ops[2], ty, &words[..count])
            }
        }
    }

    pub(super) fn annotate(&mut self, id: u32, variable: &Variable) {
        self.name(id, variable.name);
        if let Some(built_in) = variable.built_in {
            self.decorate(id, Decoration::BuiltIn, &[built_in as u32]);
        }
        if let Some(point) = variable.descriptor.and_then(|descriptor| *self.points.get(descriptor.0 as usize)?) {
            self.decorate(id, Decoration::DescriptorSet, &[point.set]);
            self.decorate(id, Decoration::Binding, &[point.binding]);
        }
        for decoration in &variable.decorations {
            match decoration {
                ir::Decoration::Words(kind, words) => self.decorations.joined(Op::Decorate, &[id, *kind], words),
                ir::Decoration::Values(kind, values) => {
                    let ids: Vec<_> = values.iter().map(|&value| self.id(value)).collect();
                    self.decorations.joined(Op::DecorateId, &[id, *kind], &ids);
                }
                ir::Decoration::Strings(kind, texts) => {
                    let start = self.decorations.begin(Op::DecorateString as u32);
                    self.decorations.words.extend([id, *kind]);
                    texts.iter().for_each(|&text| self.decorations.text(self.module.text(text)));
                    self.decorations.end(start);
                }
            }
        }
    }
}

const UNKNOWN_DEPTH: u32 = 2;

/// The words of a number, and whether it takes one or both. A narrow signed integer fills its word with its sign.
pub(super) fn number_words(ty: Ty, bits: u64) -> ([u32; 2], usize) {
    let bits = if ty.scalar().is_signed() { fold::integer(ty.scalar(), bits) } else { bits };
    ([bits as u32, (bits >> 32) as u32], ty.scalar().size().div_ceil(4) as usize)
}
