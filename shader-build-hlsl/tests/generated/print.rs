//! A program as HLSL.

use crate::operations::guard;
use crate::tree::{Aggregate, Expr, Function, INPUTS, Kind, LoopForm, Passing, Program, Scalar, Stmt, THREADS, Type};

const PRELUDE: &str = "\
[[vk::binding(0)]] StructuredBuffer<uint> input;
[[vk::binding(1)]] RWByteAddressBuffer output;
static uint lane, digest = 0;
template <typename T> T tame(T x) { return clamp(floor(x * 4) * 0.25, -64, 64); }
template <typename T> T stored(T x) { output.Store<T>(1024 + lane * 1024, x); return output.Load<T>(1024 + lane * 1024); }
template <typename T> struct Box { T slots[2]; void put(uint at, T x) { slots[at] = x; } T operator()(uint at) { return slots[at]; } };
template <typename T> T boxed(T x) { Box<T> box; box.put(lane % 2, x); return box(lane % 2); }
void mix(uint x) { digest = digest * 31 + x; }
void mix(int x) { mix(asuint(x)); }
void mix(bool x) { mix(x ? 1u : 0u); }
void mix(float x) { mix((int)(x * 4)); }
void mix(uint64_t x) { mix((uint)(x ^ x >> 32)); }
void mix(int64_t x) { mix((uint64_t)x); }
";

pub fn hlsl(program: &Program) -> String {
    let printer = Printer(program);
    let mut text = PRELUDE.to_owned();
    for (index, aggregate) in program.aggregates.iter().enumerate() {
        text += &match aggregate {
            Aggregate::Struct(fields) => {
                let field = |(at, &ty)| format!(" {} m{at};", name(ty));
                format!("struct T{index} {{{} }};\n", fields.iter().enumerate().map(field).collect::<String>())
            }
            &Aggregate::Array(element, length) => format!("typedef {} T{index}[{length}];\n", name(element)),
        };
    }
    let mut start = String::new();
    for (index, (is_shared, value)) in program.globals.iter().enumerate() {
        let (ty, value) = (name(value.ty), printer.expr(value));
        if *is_shared {
            text += &format!("groupshared {ty} v{index}[{THREADS}];\n");
            start += &format!("    {{ {ty} first = {value}; v{index}[lane] = first; }}\n");
        } else {
            text += &format!("static {ty} v{index} = {value};\n");
        }
    }
    program.functions.iter().enumerate().for_each(|(index, function)| text += &printer.function(index, function));
    let last = program.functions.len() - 1;
    text += &format!("[numthreads({THREADS}, 1, 1)] void main(uint id : SV_GroupIndex) {{\n    lane = id;\n{start}");
    text + &format!("    uint result = f{last}();\n    mix(result);\n    output.Store(id * 4, digest);\n}}\n")
}

pub fn name(ty: Type) -> String {
    let stem = |scalar: Scalar| ["bool", "int", "uint", "int64_t", "uint64_t", "float"][scalar as usize];
    match ty {
        Type::Numeric(scalar, 1, 1) => stem(scalar).to_owned(),
        Type::Numeric(scalar, 1, columns) => format!("{}{columns}", stem(scalar)),
        Type::Numeric(scalar, rows, columns) => format!("{}{rows}x{columns}", stem(scalar)),
        Type::Aggregate(index) => format!("T{index}"),
    }
}

struct Printer<'a>(&'a Program);

impl Printer<'_> {
    fn function(&self, index: usize, function: &Function) -> String {
        let generic = function.parameters.first().filter(|_| function.is_template).map(|it| self.0.variables[it.0]);
        let spell = |ty| if Some(ty) == generic { "T".to_owned() } else { name(ty) };
        let (mut parameters, mut body) = (Vec::new(), String::new());
        for &(variable, passing) in &function.parameters {
            let ty = spell(self.0.variables[variable]);
            parameters.push(format!("{}{ty} v{variable}", ["", "out ", "inout "][passing as usize]));
            if passing == Passing::Out {
                body += &format!("v{variable} = ({ty})0;\n");
            }
        }
        body += &format!("{}return {};\n", self.statements(&function.body), self.expr(&function.result));
        let template = if generic.is_some() { "template <typename T> " } else { "" };
        format!("{template}{} f{index}({}) {}\n", spell(function.result.ty), parameters.join(", "), braced(&body))
    }

    fn statements(&self, block: &[Stmt]) -> String {
        block.iter().map(|stmt| self.stmt(stmt) + "\n").collect()
    }

    fn block(&self, block: &[Stmt]) -> String {
        braced(&self.statements(block))
    }

    fn stmt(&self, stmt: &Stmt) -> String {
        match stmt {
            Stmt::Declare(variable, value) => format!("{} v{variable} = {};", name(value.ty), self.expr(value)),
            Stmt::Assign(target, operation, value) => {
                let operator = operation.and_then(|it| it.infix()).unwrap_or("");
                format!("{} {operator}= {};", self.expr(target), self.expr(value))
            }
            Stmt::Observe(value) => {
                format!("{{ {} seen = {};{} }}", name(value.ty), self.expr(value), self.mixes(value.ty, "seen"))
            }
            Stmt::If { hint, condition, arms: [then, otherwise] } => {
                let rest =
                    if otherwise.is_empty() { String::new() } else { format!(" else {}", self.block(otherwise)) };
                format!("{hint}if ({}) {}{rest}", self.expr(condition), self.block(then))
            }
            Stmt::Loop { hint, form, counter, rounds, body } => {
                let (start, body) =
                    (format!("uint v{counter} = 0, n{counter} = {} % 4;", self.expr(rounds)), self.block(body));
                match form {
                    LoopForm::For => format!("{hint}for ({start} v{counter} < n{counter}; v{counter}++) {body}"),
                    LoopForm::While => format!("{start} {hint}while (v{counter}++ < n{counter}) {body}"),
                    LoopForm::Do => format!("{start} {hint}do {body} while (++v{counter} <= n{counter});"),
                }
            }
            Stmt::Switch(selector, cases) => {
                let label = |label: Option<u64>| label.map_or("default".to_owned(), |it| format!("case {it}"));
                let cases: String =
                    cases.iter().map(|it| format!("{}: {}\n", label(it.0), self.block(&it.1))).collect();
                format!("switch ({} % 8) {}", self.expr(selector), braced(&cases))
            }
            Stmt::Break => "break;".to_owned(),
            Stmt::Continue => "continue;".to_owned(),
            Stmt::Return(value) => format!("return {};", self.expr(value)),
        }
    }

    /// A call of `mix` for each scalar of `value`.
    fn mixes(&self, ty: Type, value: &str) -> String {
        let part = |(at, part)| match self.0.is_struct(ty) {
            true => self.mixes(part, &format!("{value}.m{at}")),
            false => self.mixes(part, &format!("{value}[{at}]")),
        };
        let parts: String = self.0.parts(ty).into_iter().enumerate().map(part).collect();
        if parts.is_empty() { format!(" mix({value});") } else { parts }
    }

    fn expr(&self, expr: &Expr) -> String {
        let operands: Vec<_> = expr.operands.iter().map(|operand| self.expr(operand)).collect();
        let (ty, list, scalars) = (name(expr.ty), operands.join(", "), self.0.scalars(expr.ty));
        let fill = |text: &str| {
            ["{a}", "{b}", "{c}"].iter().zip(&operands).fold(text.to_owned(), |text, (hole, it)| text.replace(hole, it))
        };
        match &expr.kind {
            Kind::Number(number) => format!("(({ty})(int){number})"),
            Kind::Literal(number) => number.to_string(),
            Kind::Input(index) => format!("input[lane * {INPUTS} + {index}]"),
            Kind::Variable(index) if self.0.globals.get(*index).is_some_and(|it| it.0) => format!("v{index}[lane]"),
            Kind::Variable(index) => format!("v{index}"),
            Kind::Pick { before, after, .. } => format!("{before}{list}{after}"),
            Kind::Index { length } => fill(&format!("{{a}}[{{b}} % {length}]")),
            Kind::Convert { is_implicit } => {
                let guarded = fill(guard(self.0.scalars(expr.operands[0].ty)[0], &scalars).0);
                if *is_implicit { guarded } else { format!("(({ty}){guarded})") }
            }
            Kind::Compose => format!("{ty}({list})"),
            Kind::List => format!("{{ {list} }}"),
            Kind::Apply(operation) => format!("({})", fill(operation.text)),
            Kind::Product { .. } => {
                let product = format!("{}({list})", if scalars.len() == 1 { "dot" } else { "mul" });
                if scalars[0] == Scalar::Float { format!("tame({product})") } else { product }
            }
            Kind::Reduce { is_all } => format!("{}({list})", if *is_all { "all" } else { "any" }),
            Kind::Select => format!("select({list})"),
            Kind::Choose => fill("({a} ? {b} : {c})"),
            Kind::Logical { is_and } => fill(if *is_and { "({a} && {b})" } else { "({a} || {b})" }),
            Kind::Increment { is_postfix } => fill(if *is_postfix { "({a}++)" } else { "(++{a})" }),
            Kind::Call(function) => format!("f{function}({list})"),
        }
    }
}

fn braced(lines: &str) -> String {
    format!("{{\n{}}}", lines.lines().map(|line| format!("    {line}\n")).collect::<String>())
}
