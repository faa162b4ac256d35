//! The compiler on inputs far larger than usual. Ten times the input should cost about ten times as much.

use std::path::Path;

use crate::Result;
use crate::measure::{self, Cost, best_of, pinned};

/// Makes the declarations and the body of a compute shader with `count` of something.
type Shape = fn(usize) -> (String, String);

pub fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| text(at) + "\n").collect()
}

const SHAPES: [(&str, usize, Shape); 6] = [
    ("lines", 50_000, |count| (String::new(), each(count, |at| format!("sum = sum * {at}.5 + result[{at}];")))),
    ("elements of a constant table", 100_000, |count| {
        (
            format!("static const float TABLE[] = {{\n{}}};", each(count, |at| format!("{at}.5,"))),
            "sum = TABLE[id];".into(),
        )
    }),
    ("resources", 5_000, |count| {
        (each(count, |at| format!("Texture2D t{at};")), each(count, |at| format!("sum += t{at}[uint2(id, 0)].x;")))
    }),
    ("overloads of one name", 2_000, |count| {
        let overload = |at| format!("struct S{at} {{ float x; }}; float f(S{at} s) {{ return s.x + {at}; }}");
        (each(count, overload), each(count, |at| format!("sum += f((S{at})sum);")))
    }),
    ("calls deep", 200, |count| {
        let chain = each(count, |at| format!("float f{}(float x) {{ return f{at}(x * 1.5) + x; }}", at + 1));
        (format!("float f0(float x) {{ return x; }}\n{chain}"), format!("sum = f{count}(id);"))
    }),
    ("members of a cbuffer", 4_000, |count| {
        (
            format!("cbuffer C {{\n{}}}", each(count, |at| format!("float m{at};"))),
            each(count, |at| format!("sum += m{at};")),
        )
    }),
];

const COMPILE: &str = "dxc -spirv -T cs_6_0 -Fo a.spv -reflection-json a.json a.hlsl";

/// The cost of each of `commands` on a shader of this shape.
fn costs(program: &Path, shape: Shape, count: usize, commands: &[&str]) -> Result<Vec<Cost>> {
    let (scratch, (declarations, body)) = (tempfile::tempdir()?, shape(count));
    let head = "[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { float sum = 0;";
    let source = format!("RWStructuredBuffer<float> result;\n{declarations}\n{head}\n{body}\nresult[0] = sum; }}");
    measure::write(&scratch.path().join("a.hlsl"), &source)?;
    let run = |line: &str| measure::run(pinned(program, 1).args(line.split(' ')).current_dir(scratch.path()));
    commands.iter().map(|line| best_of(2, || run(line))).collect()
}

pub fn compiler() -> Result<()> {
    let program = measure::program(true)?;
    measure::table("Large inputs, with reflection", &["Input", "CPU ms", "Peak MB", "Times the time of a tenth"]);
    for (name, count, shape) in SHAPES {
        let cost_of = |count| costs(&program, shape, count, &[COMPILE]).map(|mut costs| costs.remove(0));
        let (small, large) = (cost_of(count / 10)?, cost_of(count)?);
        let (milliseconds, growth) = (large.cpu * 1e3, large.cpu / small.cpu);
        println!("| {count} {name} | {milliseconds:.0} | {:.0} | {growth:.1} |", large.peak_megabytes);
    }
    Ok(())
}

/// Each command builds the shader as `build.rs` does. `expand` then does the work of the macro.
pub fn tools() -> Result<()> {
    let program = measure::program(false)?;
    let commands = [COMPILE, "reflect --json a.hlsl", "expand a.hlsl", "reflect a.spv"];
    let title = "Large inputs at opt-level 0: CPU ms, and times the time of a tenth";
    measure::table(title, &["Input", "One module", "Building", "Building and generating Rust", "Importing the module"]);
    for (name, count, shape) in SHAPES {
        let (small, large) =
            (costs(&program, shape, count / 10, &commands)?, costs(&program, shape, count, &commands)?);
        let cell = |(small, large): (&Cost, &Cost)| format!(" {:.0}, {:.1}× |", large.cpu * 1e3, large.cpu / small.cpu);
        println!("| {count} {name} |{}", small.iter().zip(&large).map(cell).collect::<String>());
    }
    Ok(())
}
