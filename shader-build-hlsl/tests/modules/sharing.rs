//! Jobs of one compiler share their work on headers, and no output may show that.

use std::path::Path;

use shader_build_hlsl::options::{Define, Flavor, Options};
use shader_build_hlsl::{Compiler, EntryPoints, Job};
use shader_build_reflect::Stage;

use crate::support::{Files, render, with_deep_stack};

/// What one file may declare, or get wrong, in a way that touches the state after a header.
const DECLARATIONS: &[&str] = &[
    "float later(float x) { return x + 1; }",
    "float pick(int x) { return 7; }",
    "template <> float twice<float>(float x) { return 9; }",
    "float more_loose;",
    "namespace n { float inner() { return 3; } }",
    "static float3 narrowed = float4(1, 2, 3, 4);",
    "\n#pragma pack_matrix(row_major)\n",
    "cbuffer Extra { float2x3 extra; };",
    "[patchconstantfunc(\"absent\")] void control_point() {}",
    "float broken( { ",
    "float misspelt() { return pikc(1); }",
];

/// Long enough to be shared.
fn header(name: &str) -> String {
    let function =
        |at| format!("float {name}{at}(float2 v) {{ float unset; float x = v; return x * {at} + unset; }}\n");
    (0..40).map(function).collect()
}

#[test]
fn a_job_gives_the_same_after_any_others() {
    let first = header("a")
        + "float later(float x); float loose; float pick(float x) { return x; } cbuffer Block { float3x2 m; }
           template <typename T> T twice(T x) { return x + x; }
           #if VARIANT == 2
           Texture2D staged : register(ps, t3) : register(vs, t5);
           #else
           Texture2D staged;
           #endif
           float scaled(float x = 2) { return x * VARIANT; }\n";
    let second = header("b");
    let mut random = fastrand::Rng::with_seed(1);
    let (mut shared, mut successes) = (Compiler::default(), 0);
    for index in 0..150 {
        let mut source = String::new();
        for include in ["#include \"first.hlsli\"\n", "#include \"second.hlsli\"\n", ""] {
            source.extend(DECLARATIONS.iter().filter(|_| random.u8(..40) == 0).map(|it| format!("{it}\n")));
            source += include;
        }
        source +=
            "float4 main() : SV_Position { return twice(loose) + pick(1) + scaled() + m[1].x + staged[int2(0, 0)]; }";
        let mut options = Options::default();
        options.language.defines.push(Define::parse(&format!("VARIANT={}", index / 10 % 3)));
        options.language.row_major = index % 50 > 44;
        let path = format!("{index}.hlsl");
        let files = [(path.as_str(), source.as_str()), ("first.hlsli", &first), ("second.hlsli", &second)];
        for _ in 0..random.u8(1..3) {
            options.language.stage = [Some(Stage::Vertex), Some(Stage::Pixel), None][random.usize(..3)];
            let alone = outcome(&mut Compiler::default(), &files, &options);
            successes += usize::from(alone.2.is_some());
            assert!(outcome(&mut shared, &files, &options) == alone, "job {index} differs:\n{source}");
        }
    }
    assert!((110..210).contains(&successes), "{successes} jobs compile");
}

#[test]
fn a_job_gives_the_same_after_many_names() {
    let mut shared = Compiler::default();
    for index in 0..30 {
        let names: String = (0..1000).map(|at| format!("#define UNUSED_{index}_{at}\n")).collect();
        let source = format!("#include \"a.hlsli\"\n{names}float4 main() : SV_Position {{ return a{index}(1); }}");
        let (path, options) = (format!("{index}.hlsl"), Options::default());
        let files = [(path.as_str(), source.as_str()), ("a.hlsli", &header("a"))];
        let alone = outcome(&mut Compiler::default(), &files, &options);
        assert!(alone.2.is_some() && outcome(&mut shared, &files, &options) == alone, "job {index} differs");
    }
}

/// The messages, modules and reflection of the first of `files`.
fn outcome(
    compiler: &mut Compiler,
    files: &[(&str, &str)],
    options: &Options,
) -> (String, Vec<Option<Vec<u32>>>, Option<String>) {
    let job = Job {
        path: Path::new(files[0].0),
        options,
        entry_points: &EntryPoints::Discover,
        flavors: &[Flavor::Vulkan],
        reflect: true,
        print_ir: false,
    };
    let output = with_deep_stack(|| compiler.compile(&job, &Files(files)));
    let modules = output.entry_points.into_iter().map(|entry| entry.vulkan).collect();
    (render(&output.messages), modules, output.reflection.map(|it| it.to_json()))
}
