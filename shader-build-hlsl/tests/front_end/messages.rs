//! What users read when they make a mistake.

use shader_build_hlsl::Compiler;
use shader_build_hlsl::options::{Options, WarningLevel};

use crate::support::compile;
use crate::{check, check_with, render};

#[test]
fn common_mistakes() {
    let mut report = String::new();
    for case in include_str!("mistakes.hlsl").split("//// ").skip(1) {
        let (title, source) = case.split_once('\n').unwrap();
        let messages = compile(&[("shader.hlsl", source)], &Options::default()).messages;
        assert!(!messages.is_empty(), "{title} goes unnoticed");
        report += &format!("=== {}\n{}\n", title.trim(), render(&messages));
    }
    insta::assert_snapshot!(report);
}

#[test]
fn an_error_shows_its_includes_and_macros() {
    let files = [
        ("shader.hlsl", "#include \"lib/outer.h\""),
        ("lib/outer.h", "#define HALF(x) ((x) / tow)\n#include \"inner.h\""),
        ("lib/inner.h", "static const float two = 2;\nfloat f() { return HALF(1); }"),
    ];
    insta::assert_snapshot!(render(&check_with(&mut Compiler::default(), &files, &Options::default()).messages));
}

#[test]
fn errors_are_gathered_in_reading_order() {
    let source = "float a() { return x; }\nfloat b() { return 1 +; }\n#error stop\nfloat c() { return b() + y; }";
    let lines: Vec<u32> = check(source).iter().map(|message| message.location.as_ref().unwrap().line).collect();
    assert_eq!(lines, [1, 2, 3, 4]);
}

#[test]
fn a_failure_has_no_consequences() {
    for source in [
        "Missing m; float f() { return m.a + m.b(1) * m[2]; }",
        "struct S { Missing a; float b; }; float f() { S s = { 1, 2 }; return s.a.c + s.b; }",
        "float f() { float a = 1 + ; return a * a; }",
        "struct S : Missing { float b; }; float f(S s) { return s.inherited; }",
        "static const int N = missing; float f() { float a[N]; return a[0]; }",
    ] {
        assert_eq!(check(source).len(), 1, "{source}\n{}", render(&check(source)));
    }
}

#[test]
fn line_directives_rename_places() {
    let location = check("#line 40 \"generated.hlsl\"\n\nstatic float x = y;")[0].location.clone().unwrap();
    assert_eq!(location.to_string(), "generated.hlsl:41:18");
}

const TRUNCATION: &str = "float2 f(float3 v) { return v; }\n";

#[test]
fn pragmas_silence_and_promote_warnings() {
    let [f, g, h] = ["f(", "g(", "h("].map(|name| TRUNCATION.replace("f(", name));
    let source = format!(
        "#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-Wconversion\"\n{f}\
         #pragma dxc diagnostic pop\n#pragma warning(error : 3206)\n{g}#pragma dxc diagnostic error \"-Wconversion\"\n{h}"
    );
    let found: Vec<_> = check(&source).iter().map(|it| (it.location.as_ref().unwrap().line, it.is_error())).collect();
    assert_eq!(found, [(6, false), (8, true)]);
}

#[test]
fn options_silence_and_promote_warnings() {
    let run = |options: &Options| check_with(&mut Compiler::default(), &[("shader.hlsl", TRUNCATION)], options);
    let mut options = Options::default();
    assert!(!run(&options).failed());
    options.warnings.level = WarningLevel::Deny;
    assert!(run(&options).failed());
    options.warnings.by_name.push(("conversion".into(), WarningLevel::Allow));
    assert_eq!(run(&options).messages, []);
}

#[test]
fn sound_flow_gets_no_warning() {
    let source = "
        enum Side { Left, Right };
        int all_sides(Side s) { switch (s) { case Left: return 0; case Right: return 1; } }
        int forever(int x) { for (;;) { if (x++ > 9) return x; } }
        void filled(out float a[4]) { for (int i = 0; i < 4; i++) a[i] = i; }
        void both(bool c, out float x) { if (c) { x = 1; return; } x = 2; }
        float carried() { float last, sum = 0; for (int i = 0; i < 4; i++) { if (i) sum += last; last = i; } return sum; }
        float passed() { float x; both(true, x); return x; }";
    assert_eq!(render(&check(source)), "");
}

#[test]
fn a_ray_is_not_any_struct_of_its_size() {
    let source = "RaytracingAccelerationStructure scene; struct R { int2 a, b, c, d; };
        void f(R ray) { RayQuery<0> query; query.TraceRayInline(scene, 0, 255, ray); }";
    assert!(render(&check(source)).contains("`TraceRayInline`"));
    assert!(check(&source.replace("R ray", "RayDesc ray")).is_empty());
}

#[test]
fn a_for_starts_with_no_other_statement() {
    assert!(render(&check("void f(int i) { for (if (i) i++; ; ) {} }")).contains("a `for` starts with"));
}

#[test]
fn an_error_about_a_built_in_struct_has_a_place() {
    let source = "float4 main(RayDesc ray) : SV_Position { return ray.TMin; }";
    let messages = compile(&[("shader.hlsl", source)], &Options::default()).messages;
    assert_eq!(messages[0].location.as_ref().unwrap().to_string(), "shader.hlsl:1:8");
}
