//! Seeded random structs. Each case is a shader that reads every scalar of a struct from a constant buffer, a
//! structured buffer and push constants, and a Rust test that knows what it must find. Nothing here knows a layout.

use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
    Half,
    Double,
    Int64,
    Uint64,
    Enum,
}

impl Scalar {
    const ALL: [Scalar; 9] = {
        use Scalar::*;
        [Float, Int, Uint, Bool, Half, Double, Int64, Uint64, Enum]
    };

    fn hlsl(self) -> &'static str {
        ["float", "int", "uint", "bool", "half", "double", "int64_t", "uint64_t", "Choice"][self as usize]
    }

    fn size(self) -> usize {
        [4, 4, 4, 4, 2, 8, 8, 8, 4][self as usize]
    }
}

#[derive(Clone)]
enum Type {
    Scalar(Scalar),
    Vector(Scalar, usize),
    Matrix(Scalar, usize, usize, &'static str),
    Bits(Scalar, u32),
    Array(Box<Type>, usize),
    Struct(usize),
}

struct Generator {
    rng: Rng,
    structs: Vec<Vec<Type>>,
    /// An HLSL expression for each scalar, in which `$` is the struct, and the `int` that it must give.
    reads: Vec<(String, i32)>,
}

impl Generator {
    /// A type of at most about `budget` bytes without padding, which is taken from it.
    fn ty(&mut self, budget: &mut usize, depth: u32) -> Type {
        let scalar = if self.rng.bool() { Scalar::Float } else { self.rng.choice(Scalar::ALL).unwrap() };
        let (rows, columns) = (self.rng.usize(1..=4), self.rng.usize(1..=4));
        let mut fits = |count: usize| budget.checked_sub(count * scalar.size()).map(|left| *budget = left).is_some();
        match self.rng.u32(0..10) {
            0..3 if scalar != Scalar::Enum && fits(rows) => Type::Vector(scalar, rows),
            3..5 if scalar != Scalar::Enum && fits(rows * columns) => {
                Type::Matrix(scalar, rows, columns, self.rng.choice(["", "row_major ", "column_major "]).unwrap())
            }
            5..7 if depth < 3 && *budget > 24 => {
                let length = self.rng.usize(1..=3);
                let (before, mut share) = (*budget / length / 2, *budget / length / 2);
                let element = self.ty(&mut share, depth + 1);
                *budget -= (before - share) * length;
                Type::Array(Box::new(element), length)
            }
            7 if depth < 3 && *budget > 24 => {
                let (before, mut share) = (*budget / 2, *budget / 2);
                let index = self.structure(&mut share, depth + 1);
                *budget -= before - share;
                Type::Struct(index)
            }
            _ => {
                *budget = budget.saturating_sub(scalar.size());
                Type::Scalar(scalar)
            }
        }
    }

    fn structure(&mut self, budget: &mut usize, depth: u32) -> usize {
        let mut fields = Vec::new();
        while fields.is_empty() || *budget >= 8 && self.rng.u32(0..12) > depth * 3 {
            if self.rng.u32(0..10) == 0 {
                let scalar = self.rng.choice([Scalar::Int, Scalar::Uint]).unwrap();
                fields.extend((0..self.rng.usize(1..=4)).map(|_| Type::Bits(scalar, self.rng.u32(2..=16))));
                *budget = budget.saturating_sub(8);
            } else {
                fields.push(self.ty(budget, depth));
            }
        }
        self.structs.push(fields);
        self.structs.len() - 1
    }

    /// A Rust expression of type `ty`, whose scalars HLSL finds under `path`.
    fn value(&mut self, ty: &Type, path: &str) -> String {
        let list = |items: Vec<String>| format!("[{}]", items.join(", "));
        match *ty {
            Type::Scalar(scalar) => self.scalar(scalar, path),
            Type::Vector(scalar, length) => {
                list((0..length).map(|at| self.scalar(scalar, &format!("{path}[{at}]"))).collect())
            }
            Type::Matrix(scalar, rows, columns, _) => {
                let column = |column| {
                    list((0..rows).map(|row| self.scalar(scalar, &format!("{path}[{row}][{column}]"))).collect())
                };
                list((0..columns).map(column).collect())
            }
            Type::Bits(scalar, width) => {
                let number = self.rng.i32(0..1 << width) - if scalar == Scalar::Int { 1 << (width - 1) } else { 0 };
                self.reads.push((path.to_owned(), number));
                number.to_string()
            }
            Type::Array(ref element, length) => {
                list((0..length).map(|at| self.value(element, &format!("{path}[{at}]"))).collect())
            }
            Type::Struct(index) => {
                let fields = self.structs[index].clone().into_iter().enumerate();
                let fields: Vec<_> =
                    fields.map(|(at, ty)| format!("f{at}: {}", self.value(&ty, &format!("{path}.f{at}")))).collect();
                format!("shader::S{index} {{ {} }}", fields.join(", "))
            }
        }
    }

    fn scalar(&mut self, scalar: Scalar, path: &str) -> String {
        let number = self.reads.len() as i32 + 1;
        let mut read = |expression: String, expected| self.reads.push((expression, expected));
        match scalar {
            Scalar::Float | Scalar::Half | Scalar::Double => {
                read(format!("{path} * 2"), number * 2 + 1);
                if scalar == Scalar::Half { format!("Half::from_f32({number}.5)") } else { format!("{number}.5") }
            }
            Scalar::Int64 | Scalar::Uint64 => {
                read(format!("{path} >> 32"), number + 1000);
                read(format!("{path} & 0xffff"), number);
                (i64::from(number + 1000) << 32 | i64::from(number)).to_string()
            }
            Scalar::Bool => {
                let truth = self.rng.bool();
                self.reads.push((path.to_owned(), truth.into()));
                truth.to_string()
            }
            Scalar::Int | Scalar::Uint | Scalar::Enum => {
                let number = if scalar == Scalar::Int { -number } else { number };
                read(path.to_owned(), number);
                if scalar == Scalar::Enum { format!("shader::Choice({number})") } else { number.to_string() }
            }
        }
    }
}

fn declaration(ty: &Type, name: &str) -> String {
    match ty {
        Type::Scalar(scalar) => format!("{} {name}", scalar.hlsl()),
        Type::Vector(scalar, length) => format!("{}{length} {name}", scalar.hlsl()),
        Type::Matrix(scalar, rows, columns, order) => format!("{order}{}{rows}x{columns} {name}", scalar.hlsl()),
        Type::Bits(scalar, width) => format!("{} {name} : {width}", scalar.hlsl()),
        Type::Array(element, length) => declaration(element, &format!("{name}[{length}]")),
        Type::Struct(index) => format!("S{index} {name}"),
    }
}

/// The HLSL and the Rust of one case.
pub fn case(seed: u64) -> (String, String) {
    let mut generator = Generator { rng: Rng::with_seed(seed), structs: Vec::new(), reads: Vec::new() };
    // With padding this stays within 256 bytes of push constants.
    let top = generator.structure(&mut 160, 0);
    let value = generator.value(&Type::Struct(top), "$");

    let mut hlsl = "enum Choice { First, Second };\n".to_owned();
    for (index, fields) in generator.structs.iter().enumerate() {
        let fields: String = fields
            .iter()
            .enumerate()
            .map(|(at, ty)| format!("    {};\n", declaration(ty, &format!("f{at}"))))
            .collect();
        _ = writeln!(hlsl, "struct S{index} {{\n{fields}}};");
    }
    _ = writeln!(hlsl, "ConstantBuffer<S{top}> constant;\nStructuredBuffer<S{top}> structured;");
    _ = writeln!(
        hlsl,
        "[[vk::push_constant]] S{top} pushed;\nRWStructuredBuffer<S{top}> copies;\nRWStructuredBuffer<int> found;"
    );
    hlsl += "[numthreads(1, 1, 1)]\nvoid main() {\n";
    for (source_index, source) in ["constant", "structured[1]", "pushed"].into_iter().enumerate() {
        _ = writeln!(hlsl, "    copies[{source_index}] = {source};");
        for (index, (read, _)) in generator.reads.iter().enumerate() {
            _ = writeln!(
                hlsl,
                "    found[{}] = (int)({});",
                source_index * generator.reads.len() + index,
                read.replace('$', source)
            );
        }
    }
    let expected: Vec<i32> = generator.reads.iter().map(|&(_, number)| number).collect();
    (hlsl + "}\n", format!("case!(seed_{seed}, \"random_{seed}.hlsl\", shader, {value}, {expected:?});\n"))
}
