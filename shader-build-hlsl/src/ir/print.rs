//! The IR as text, for tests and for people who work on the compiler.

use std::fmt::Write;

use spirv::{GlslStd450Op, Op};

use super::{ConstructKind, Module, RegionId, Terminator, Text, Ty, TypeDef, Value, flag, pseudo};
use crate::hash::HashMap;
use crate::types::fold;

pub fn print(module: &Module) -> String {
    let mut printer = Printer { module, numbers: HashMap::default(), text: String::new() };
    for entry in &module.entry_points {
        printer.line(0, format_args!("{} {} {{", entry.stage.name(), entry.name));
        for &index in &entry.variables {
            let variable = &module.variables[index];
            let (name, ty) = (printer.operand(variable.value), printer.ty(variable.ty));
            printer.line(1, format_args!("{:?} {name}: {ty}", variable.class));
        }
        printer.region(entry.body, 1);
        printer.line(0, format_args!("}}"));
    }
    printer.text
}

struct Printer<'a> {
    module: &'a Module,
    /// Values are numbered as they appear, so that dead code leaves no trace.
    numbers: HashMap<Value, usize>,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, text: std::fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{:1$}{text}", "", depth * 2);
    }

    fn ty(&self, ty: Ty) -> String {
        match self.module.types.get(ty) {
            None if ty.is_scalar() => ty.scalar().name().into(),
            None if ty.is_flat() => format!("{}{}", ty.scalar().name(), ty.length()),
            None if ty.is_matrix() => format!("{}{}x{}", ty.scalar().name(), ty.vectors(), ty.length()),
            None => "void".into(),
            Some(TypeDef::Array { element, length, .. }) => {
                format!("{}[{}]", self.ty(element), length.map(|it| it.to_string()).unwrap_or_default())
            }
            Some(TypeDef::Struct(index)) => self.module.text(self.module.types.structs[index as usize].name).into(),
            Some(TypeDef::Pointer(_, pointee)) => format!("&{}", self.ty(pointee)),
            Some(TypeDef::Image(image)) => format!("Image<{:?}>", image.dim),
            Some(TypeDef::SampledImage(image)) => format!("Sampled{}", self.ty(image)),
            Some(other) => format!("{other:?}"),
        }
    }

    fn list(&mut self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    fn operand(&mut self, value: Value) -> String {
        if value.is_literal() {
            return format!("#{}", value.word());
        }
        let (module, instruction) = (self.module, &self.module[value]);
        match instruction.op {
            Op::Constant => {
                match (instruction.ty.scalar(), fold::from_bits(instruction.ty.scalar(), instruction.payload)) {
                    (scalar, constant) if scalar.is_float() => format!("{:?}", f64::from_bits(constant)),
                    (scalar, constant) if scalar.is_bool() => (constant != 0).to_string(),
                    (scalar, constant) if scalar.is_signed() => (constant as i64).to_string(),
                    (_, constant) => format!("{constant}u"),
                }
            }
            Op::ConstantComposite => format!("({})", self.list(module.operands_of(value))),
            Op::ConstantNull => "zero".into(),
            Op::Variable | Op::SpecConstant => {
                format!("@{}", module.text(module.variables[instruction.payload as usize].name))
            }
            Op::String | Op::ExtInstImport => format!("{:?}", module.text(Text::of(instruction))),
            pseudo::LITERAL => format!("#{}", instruction.payload),
            _ => {
                let next = self.numbers.len();
                format!("%{}", self.numbers.entry(value).or_insert(next))
            }
        }
    }

    fn region(&mut self, region: RegionId, depth: usize) {
        let module = self.module;
        let mut value = module.region(region).first;
        while value != Value::NONE {
            self.instruction(value, depth);
            value = module[value].next;
        }
        match module.region(region).terminator {
            Terminator::Exit(id) => self.line(depth, format_args!("exit {:?}", module.construct(id).kind)),
            Terminator::Continue(_) => self.line(depth, format_args!("continue")),
            Terminator::Repeat(_, Value::NONE) => self.line(depth, format_args!("repeat")),
            Terminator::Repeat(_, condition) => {
                let condition = self.operand(condition);
                self.line(depth, format_args!("repeat if {condition}"));
            }
            Terminator::Unreachable => self.line(depth, format_args!("unreachable")),
            Terminator::Stop | Terminator::Return => {}
        }
    }

    fn instruction(&mut self, value: Value, depth: usize) {
        let (module, instruction) = (self.module, &self.module[value]);
        let mut operands = module.operands_of(value);
        if let Some(id) = module.as_construct(value) {
            let (construct, condition) = (module.construct(id), self.list(operands));
            self.line(depth, format_args!("{}", format!("{:?} {condition}", construct.kind).trim_end()));
            for (index, &region) in construct.regions.iter().enumerate() {
                let heading = match construct.kind {
                    ConstructKind::If => ["then", "else"][index].into(),
                    ConstructKind::Loop => ["body", "continuing"][index].into(),
                    ConstructKind::Switch => {
                        construct.labels.get(index).map_or("default".into(), |it| format!("case {it:?}"))
                    }
                };
                self.line(depth + 1, format_args!("{heading}:"));
                self.region(region, depth + 2);
            }
            return;
        }
        let mut name = format!("{:?}", instruction.op);
        if instruction.op == Op::ExtInst
            && instruction.flags & flag::INLINE == 0
            && let Some(function) = GlslStd450Op::from_u32(operands[1].word())
        {
            (name, operands) = (format!("{function:?}"), &operands[2..]);
        }
        let result = match instruction.ty {
            Ty::NONE => String::new(),
            ty => format!("{}: {} = ", self.operand(value), self.ty(ty)),
        };
        let operands = self.list(operands);
        self.line(depth, format_args!("{}", format!("{result}{name} {operands}").trim_end()));
    }
}
