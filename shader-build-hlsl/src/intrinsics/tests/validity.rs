//! Every row compiles to valid SPIR-V at each type that it admits, or is refused for a known reason.

use super::calls::{Spelled, admitted};
use super::support::{compile, render, validate};
use super::{options, rows};
use crate::intrinsics::tables::unavailable;
use crate::intrinsics::{Mode, Row, Scope};
use crate::types::Shape::{self, Matrix, Vector};

const SHAPES: [Shape; 7] = [Shape::Scalar, Vector(1), Vector(2), Vector(4), Matrix(1, 3), Matrix(2, 3), Matrix(3, 3)];

/// The head of an entry point of each stage that a row may need. `$` stands for further parameters.
const STAGES: [&str; 8] = [
    "[shader(\"pixel\")] void main(float4 at : SV_Position$)",
    "[numthreads(4, 1, 1)] void main()",
    "[shader(\"closesthit\")] void main(inout Record carried, Record hit)",
    "[shader(\"anyhit\")] void main(inout Record carried, Record hit)",
    "[shader(\"intersection\")] void main()",
    "[shader(\"amplification\")] [numthreads(1, 1, 1)] void main()",
    "[outputtopology(\"line\")] [numthreads(1, 1, 1)] void main(out vertices Record a[2], out indices uint2 b[1])",
    "[maxvertexcount(9)] void main(point Record corner[1], inout PointStream<float> stream : VALUE)",
];

/// What Vulkan lacks of rows that it has otherwise.
const KNOWN_REFUSALS: [&str; 4] =
    ["only 32-bit floats", "memory of a buffer is resident", "only the red channel", "exchanges only integers"];

fn shader(prefix: &str, row: &Row, calls: &[Spelled], stage: &str) -> String {
    let mut globals =
        "struct Record { float2 value : VALUE; };\nByteAddressBuffer input; RWByteAddressBuffer output;\n".to_owned();
    let (mut inputs, mut body) = (String::new(), String::new());
    let reads_input = row.name.contains("Attribute");
    // A constant is wanted for a mode, a scope, an alignment, flags and offsets.
    let is_constant = |ty: &str| match row.name {
        "ReadClock" | "Barrier" | "RawBufferLoad" | "RawBufferStore" => ty == "uint",
        name => name.starts_with("Sample") && ty.starts_with("int"),
    };
    for (number, call) in calls.iter().enumerate() {
        let mut arguments = Vec::new();
        for (index, (mode, ty)) in call.parameters.iter().enumerate() {
            let name = format!("a{number}_{index}");
            match mode {
                Mode::Reference => globals += &format!("groupshared {ty} {name};\n"),
                _ if ty == "string" => globals += &format!("static const string {name} = \"%f\";\n"),
                _ if ty.starts_with("Sampler") || ty.starts_with("Raytracing") => globals += &format!("{ty} {name};\n"),
                _ if reads_input && index == 0 => {
                    let modifier = if row.name.starts_with("Get") { "nointerpolation" } else { "" };
                    inputs += &format!(", {modifier} {ty} {name} : INPUT{number}_");
                }
                Mode::In if is_constant(ty) => body += &format!("{ty} {name} = 1;\n"),
                _ => body += &format!("{ty} {name} = input.Load<{ty}>({});\n", 128 * (number + index)),
            }
            arguments.push(name);
        }
        let callee = match call.receiver.as_deref() {
            None => prefix.to_owned(),
            Some(ty) if ty.contains("Stream") => "stream.".to_owned(),
            Some(ty) => {
                *(if ty.starts_with("RayQuery") { &mut body } else { &mut globals }) += &match ty {
                    _ if ty.starts_with("Subpass") => {
                        format!("[[vk::input_attachment_index({number})]] {ty} r{number};\n")
                    }
                    _ => format!("{ty} r{number};\n"),
                };
                format!("r{number}.")
            }
        };
        let text = format!("{callee}{}({})", row.name, arguments.join(", "));
        body += &if call.result == "void" { format!("{text};\n") } else { format!("output.Store(0, {text});\n") };
        for (name, _) in arguments.iter().zip(&call.parameters).filter(|(_, it)| it.0 == Mode::Out) {
            body += &format!("output.Store(0, {name});\n");
        }
    }
    format!("{globals}{} {{\n{body}}}\n", stage.replace('$', &inputs))
}

/// Compiles the calls in the first stage that takes them. The error is every stage's messages.
fn check(prefix: &str, row: &Row, calls: &[Spelled]) -> Result<(), String> {
    let mut refusals = String::new();
    for stage in STAGES {
        let output = compile(&[("row.hlsl", &shader(prefix, row, calls, stage))], &options());
        match &output.entry_points[..] {
            [entry] if !output.failed() => return validate(entry.vulkan.as_ref().unwrap()),
            _ => refusals += &render(&output.messages),
        }
    }
    match calls {
        _ if !KNOWN_REFUSALS.iter().any(|reason| refusals.contains(reason)) => Err(refusals),
        [_] => Ok(()),
        _ => calls.chunks(calls.len() / 2).try_for_each(|half| check(prefix, row, half)),
    }
}

fn check_scope(scope: Scope, prefix: &str) {
    let is_available =
        |row: &&Row| unavailable::FUNCTIONS.iter().chain(unavailable::METHODS).all(|it| it.name != row.name);
    let mut failures = String::new();
    // The operands of an execution mode are the program's own affair.
    for row in rows(scope).filter(is_available).filter(|row| !row.name.starts_with("ext_")) {
        let calls = admitted(row, &SHAPES);
        assert!(!calls.is_empty(), "{} admits no call", row.name);
        if let Err(error) = check(prefix, row, &calls) {
            failures += &format!("{}: {error:.600}\n", row.name);
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn functions() {
    check_scope(Scope::Global, "");
    check_scope(Scope::Vk, "vk::");
}

#[test]
fn methods() {
    check_scope(Scope::Method, "");
}
