//! Macros, conditionals and includes.

use std::path::{Path, PathBuf};

use shader_build_hlsl::options::{Define, Options};

use crate::{preprocess_files, render};

#[track_caller]
fn expands(source: &str, expected: &str) {
    let (text, output) = preprocess_files(&[("main.hlsl", source)], &Options::default());
    assert_eq!(render(&output.messages), "");
    assert_eq!(text, expected.replace(' ', ""));
}

#[test]
fn macros_rescan_but_never_recurse() {
    expands("#define a b + a\n#define b a\na b", "a + a b + a");
    expands("#define id(x) x\n#define later id\nlater(later)(1) id\n(2) id", "id(1) 2 id");
    expands("#define open(x) x * shut\n#define shut(x) open(x)\nopen(1)(2)", "1 * 2 * shut");
}

#[test]
fn operands_of_hashes_are_not_expanded() {
    expands("#define N 2\n#define glue(a, b) a##b\n#define join(a, b) glue(a, b)\nglue(v, N) join(v, N)", "vN v2");
    expands("#define three(a, b, c) a##b##c\nthree(,,) three(x,,) three(,,z) three(<,<,=)", "x z <<=");
    expands("#define text(x) #x\ntext(a \"b\\n\")", r#""a \"b\\n\"""#);
}

#[test]
fn variadic_macros() {
    expands("#define call(f, ...) f(0, ##__VA_ARGS__)\ncall(a) call(b, 1, (2, 3))", "a(0) b(0, 1, (2, 3))");
    expands("#define call(f, ...) f(0 __VA_OPT__(,) __VA_ARGS__)\ncall(a) call(b, 1)", "a(0) b(0, 1)");
}

#[test]
fn conditionals_choose_one_branch() {
    expands(
        "#if 0\n#bogus 'x\n#if 1\nno\n#endif\n#elif -1 > 0u && !defined(X)\nyes\n#elif 1 / 0\n#else\nno\n#endif",
        "yes",
    );
    expands("#if __has_include(\"main.hlsl\") && !__has_include(<none.h>) || 1 / 0\nyes\n#endif", "yes");
}

#[test]
fn splices_and_line_ends_are_invisible() {
    expands("#define LONG \\ \r\n 1 + \\\r\n 2\r\nLO\\\nNG // gone \\\n gone\r__LINE__", "1 + 2 7");
}

#[test]
fn pragmas_save_and_restore_macros() {
    expands("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n_Pragma(\"pop_macro(\\\"A\\\")\") A", "A 1");
}

#[test]
fn options_define_macros() {
    let mut options = Options::default();
    options.language.defines = vec![Define::parse("ON"), Define::parse("TWICE(x)=x x")];
    assert_eq!(preprocess_files(&[("main.hlsl", "TWICE(ON) __HLSL_VERSION")], &options).0, "112021");
}

#[test]
fn includes_search_as_dxc_does_and_record_what_they_tried() {
    let files = [
        ("app/main.hlsl", "#include \"lib\\a.h\"\n#include \"lib/a.h\"\n#include <c.h>"),
        ("app/lib/a.h", "#pragma once\na\n#include \"b.h\"\n#include \"b.h\""),
        ("app/b.h", "#ifndef B\n#define B\nb\n#endif"),
        ("system/b.h", "wrong"),
        ("system/c.h", "c"),
        ("app/c.h", "wrong"),
    ];
    let mut options = Options::default();
    options.language.include_dirs.push("system".into());
    let (text, output) = preprocess_files(&files, &options);
    assert_eq!(text, "abc");
    assert_eq!(output.files, ["app/main.hlsl", "app/lib/a.h", "app/b.h", "system/c.h"].map(PathBuf::from));
    assert_eq!(output.missing, [Path::new("app/lib/b.h")]);
}
