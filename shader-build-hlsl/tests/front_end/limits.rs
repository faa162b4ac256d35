//! Past a limit the answer is a located error; below it, large inputs compile.

use crate::support::compile;
use crate::{check, render, with_deep_stack};

#[track_caller]
fn refuses(source: &str, words: &str) {
    let messages = compile(&[("shader.hlsl", source)], &Default::default()).messages;
    let found = messages.iter().find(|message| message.is_error() && message.text.contains(words));
    assert!(found.is_some_and(|message| message.location.is_some()), "{:?}", messages.first().map(|it| &it.text));
}

fn nested(open: &str, middle: &str, close: &str) -> String {
    format!("{}{middle}{}", open.repeat(20_000), close.repeat(20_000))
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

#[test]
fn nesting() {
    for expression in [
        nested("(", "1", ")"),
        nested("- ", "1", ""),
        nested("x + ", "1", ""),
        nested("x ? 1 : ", "1", ""),
        nested("", "x", ".x"),
    ] {
        refuses(&format!("float f(float x) {{ return {expression}; }}"), "limit");
    }
    for body in [nested("{", "", "}"), nested("if (x) ", ";", ""), nested("for (;;) ", ";", "")] {
        refuses(&format!("void f(bool x) {{ {body} }}"), "limit");
    }
    for source in
        [nested("namespace n {", "", "}"), nested("struct S {", "", "};"), nested("Buffer<", "float", "> ") + "b;"]
    {
        refuses(&source, "limit");
    }
    refuses(&format!("#if {}\n#endif", nested("(", "1", ")")), "limit");
    refuses(&format!("#define f(x) x\n{}", nested("f(", "1", ")")), "limit");
}

#[test]
fn types() {
    refuses("static float4 huge[100000][100000];", "limit");
    refuses(
        &format!("struct S0 {{ int a; }};{}", numbered(300, |n| format!("struct S{n} {{ S{} a; }};", n - 1))),
        "limit",
    );
    refuses("struct Empty {}; static Empty many[1000][1000];", "empty structs");
    refuses("struct S { S inner; };", "cannot contain itself");
}

#[test]
fn includes_and_macros() {
    refuses("#include \"shader.hlsl\"", "includes itself");
    refuses(
        &format!(
            "#define M0 {}\n{}M40",
            "x ".repeat(999),
            numbered(40, |n| format!("#define M{n} M{0} M{0}\n", n - 1))
        ),
        "limit",
    );
}

#[test]
fn templates() {
    refuses("template <int N> struct A { static const int v = A<N + 1>::v; }; static int x = A<0>::v;", "limit");
    refuses("template <int N> int f() { return f<N + 1>(); } static int x = f<0>();", "limit");
    refuses("template <uint N> int f() { return f<N * 2>() + f<N * 2 + 1>(); } static int x = f<1>();", "limit");
    refuses("template <typename T> struct A { static const int v = A<A<T> >::v; }; static int x = A<int>::v;", "limit");
}

#[test]
fn namespaces() {
    refuses(&numbered(200, |n| format!("namespace n{n} {{}} using namespace n{n};\n")), "limit of 128");
}

#[test]
fn code_after_inlining_and_unrolling() {
    let shader = |functions: &str, body: &str| {
        format!("RWBuffer<uint> o; void f0() {{ o[0]++; }}\n{functions}[numthreads(1, 1, 1)] void main() {{ {body} }}")
    };
    refuses(&shader(&numbered(40, |n| format!("void f{n}() {{ f{0}(); f{0}(); }}\n", n - 1)), "f40();"), "operations");
    refuses(&shader(&numbered(6000, |n| format!("void f{n}() {{ f{}(); }}\n", n - 1)), "f6000();"), "limit of 10000");
    refuses(
        &shader("", &format!("switch (o[0]) {{ {} f0(); }}", numbered(17_000, |n| format!("case {n}:\n")))),
        "labels",
    );
}

#[test]
fn resources() {
    let structs = numbered(24, |n| format!("struct S{n} {{ S{} a, b; }};\n", n - 1));
    refuses(&format!("struct S0 {{ Texture2D t; }};\n{structs}S24 all;"), "limit of 65536");
}

#[test]
fn a_very_long_line_is_not_quoted() {
    let text = render(&check(&format!("static int x = missing; /* {} */", "-".repeat(10_000))));
    assert!(text.contains("shader.hlsl:1:16") && text.len() < 200, "{text}");
}

#[test]
fn large_inputs_are_accepted() {
    let overloads = numbered(2000, |n| format!("struct S{n} {{ int a; }}; int f(S{n} s, float x) {{ return s.a; }}\n"));
    let calls = numbered(2000, |n| format!("total += f((S{n})0, 1);\n"));
    let table = numbered(100_000, |n| format!("{n},"));
    let chain = numbered(1000, |n| format!("if (total == {n}) return {n}; else "));
    let source = format!(
        "{overloads} static const uint table[] = {{ {table} }}; int g(int total) {{ {calls} {chain} return 0; }}"
    );
    assert_eq!(render(&with_deep_stack(|| check(&source))), "");
}
