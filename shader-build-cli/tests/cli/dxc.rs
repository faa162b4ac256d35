//! `shader-build dxc` and `shader-build jobs`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::folder::{Folder, PROGRAM, SCENE, checkout, storing};

#[test]
fn reflection_json() {
    let folder = Folder::with(&[("scene.hlsl", SCENE)]);
    folder
        .shader_build("dxc -spirv -T ps_6_0 -E ps_main -fvk-use-dx-layout -reflection-json r.json scene.hlsl")
        .passes();
    let json: Value = serde_json::from_str(&folder.text("r.json")).unwrap();
    insta::assert_snapshot!(serde_json::to_string_pretty(&json).unwrap());
}

#[test]
fn an_error_in_the_input_is_located_and_has_status_1() {
    let folder = Folder::with(&[("a.hlsl", &storing("resul[1]"))]);
    let run = folder.shader_build("dxc -spirv -T cs_6_0 -Fo a.spv a.hlsl");
    assert!(run.status == Some(1) && !folder.path("a.spv").exists());
    insta::assert_snapshot!(run.stderr);
    folder.write("a.hlsl", &storing("1"));
    folder.shader_build("dxc -spirv -T cs_6_0 -E mian a.hlsl").fails_with(&["a.hlsl:", "did you mean `main`?"]);
}

#[test]
fn wrong_arguments_are_refused() {
    let folder = Folder::with(&[("a.hlsl", &storing("1"))]);
    for (arguments, message) in [
        ("-T cs_6_0 a.hlsl", "`-spirv` is missing"),
        ("-spirv a.hlsl", "no profile"),
        ("-spirv -T cs_9_0 a.hlsl", "`cs_9_0`"),
        ("-spirv -T cs_6_0 -pack-optimized a.hlsl", "`-pack-optimized` is not supported"),
        ("-spirv -T cs_6_0 a.hlsl -fvk-t-shift 1", "lacks a value"),
        ("-spirv -T cs_6_0 b.hlsl", "b.hlsl"),
    ] {
        folder.shader_build(&format!("dxc {arguments}")).fails_with(&[message]);
    }
}

#[test]
fn every_spelling_of_an_option_means_the_same() {
    let files = [("a.hlsl", &*storing("N")), ("words", "-spirv \"-DN=(1 + 1)\"\r\n-T cs_6_0")];
    let folder = Folder::with(&files);
    folder.shader_build("dxc -spirv -T cs_6_0 -E main -D N=2 -Fo 0.spv a.hlsl").passes();
    folder.shader_build("dxc a.hlsl -spirv /Tcs_6_0 /Emain /DN=2 /Fo1.spv /nologo -O3").passes();
    folder.shader_build("dxc @words -Fo 2.spv a.hlsl").passes();
    assert!(folder.read("0.spv") == folder.read("1.spv") && folder.read("0.spv") == folder.read("2.spv"));
}

#[test]
fn an_option_after_a_slash_may_hold_a_path_or_a_quote() {
    let files =
        [("a.hlsl", "#include HEADER"), ("in/sub/b c.hlsli", &*storing("1")), ("words", r#""/DHEADER=\"b c.hlsli\"""#)];
    let folder = Folder::with(&files);
    folder.shader_build("dxc -spirv /Tcs_6_0 @words /Iin/sub /Foin/a.spv a.hlsl").passes();
    assert!(folder.path("in/a.spv").exists());
}

#[test]
fn an_entry_point_is_found_in_its_own_namespace() {
    let source = |name| format!("namespace {name} {{ [numthreads(1, 1, 1)] void main() {{}} }}");
    let folder = Folder::with(&[("a.hlsl", &(source("a") + &source("b")))]);
    folder.shader_build("dxc -spirv -T cs_6_0 -E b::main -Fo a.spv a.hlsl").passes();
    folder.shader_build("dxc -spirv -T cs_6_0 -E c::main -Fo a.spv a.hlsl").fails_with(&["`c::main` is not defined"]);
}

/// Each resource as `name set.binding`.
#[track_caller]
fn assert_bindings(options: &str, declarations: &str, expected: &str) {
    let folder = Folder::with(&[("a.hlsl", &format!("{declarations}\n[numthreads(1, 1, 1)] void main() {{}}"))]);
    folder.shader_build(&format!("dxc -spirv -T cs_6_0 {options} -reflection-json r.json a.hlsl")).passes();
    let reflection = shader_build::reflect::Reflection::from_json(&folder.text("r.json")).unwrap();
    let places: Vec<_> =
        reflection.descriptors.iter().map(|it| format!("{} {}.{}", it.name, it.set, it.binding)).collect();
    assert_eq!(places.join(", "), expected);
}

#[test]
fn bindings_are_those_of_dxc() {
    let plain = "Texture2D free; Texture2D t : register(t0); SamplerState s : register(s0, space1); float loose;";
    assert_bindings("", plain, "free 0.1, t 0.0, s 1.0, Globals 0.2");
    assert_bindings("-fvk-t-shift 10 all -fvk-s-shift 20 1", plain, "free 0.0, t 0.10, s 1.20, Globals 0.1");
    assert_bindings("-fvk-t-shift 10 0 -fvk-auto-shift-bindings", plain, "free 0.11, t 0.10, s 1.0, Globals 0.0");
    assert_bindings("-auto-binding-space 3 -fvk-bind-globals 7 2", plain, "free 3.1, t 3.0, s 1.0, Globals 2.7");
    assert_bindings("-fvk-bind-register t0 0 5 6", "Texture2D t : register(t0);", "t 6.5");
    assert_bindings(
        "",
        "AppendStructuredBuffer<int> a; cbuffer C { int i; Texture2D t; }",
        "a 0.0, a.counter 0.1, C 0.3, t 0.2",
    );
    let structs = "struct S { Texture2D t[2]; SamplerState s; }; S x[2]; Texture2D after;";
    assert_bindings(
        "",
        structs,
        "x[0].t[0] 0.0, x[0].t[1] 0.1, x[0].s 0.2, x[1].t[0] 0.3, x[1].t[1] 0.4, x[1].s 0.5, after 0.6",
    );
}

#[test]
fn a_batch_reports_each_job_in_order() {
    let job = |value: &str, out: &str| format!("-spirv\t-T\tcs_6_0\t-DN={value}\t-Fo\t{out}\ta b.hlsl\r\n");
    let list = [job("1", "1.spv"), job("oops", "2.spv"), "-bogus\n".to_owned(), job("1", "4.spv")].concat();
    let folder = Folder::with(&[("a b.hlsl", &storing("N")), ("list", &list)]);
    let run = folder.shader_build("dxc --batch list").fails_with(&["oops", "-bogus"]);
    let lines = run.stdout.lines().map(|line| line.split_once(' ').unwrap());
    let statuses: Vec<_> =
        lines.filter(|(_, seconds)| seconds.parse::<f64>().is_ok()).map(|(status, _)| status).collect();
    assert_eq!(statuses, ["0", "1", "1", "0"]);
    assert!(folder.read("1.spv") == folder.read("4.spv") && !folder.path("2.spv").exists());
}

#[test]
fn a_depfile_names_every_file_read() {
    let source = format!("#include \"$ #.h\"\n{}", storing("1"));
    let folder = Folder::with(&[("a.hlsl", &source), ("inc/$ #.h", "")]);
    folder.shader_build("dxc -spirv -T cs_6_0 -I inc -MD -Fo a.spv a.hlsl").passes();
    assert_eq!(folder.text("a.d"), "a.spv: \\\n  a.hlsl \\\n  inc/$$\\ \\#.h\n");
    folder.write("b;echo.hlsl", &storing("1"));
    folder.shader_build("dxc -spirv -T cs_6_0 -MD -Fo b.spv b;echo.hlsl").fails_with(&["a depfile cannot spell"]);
    assert!(!folder.path("b.spv").exists());
}

#[test]
fn two_checkouts_give_the_same_bytes() {
    let build = || {
        let folder =
            Folder::with(&[("src/a.hlsl", &format!("#include <n.h>\n{}", storing("1"))), ("inc/n.h", "Texture2D t;")]);
        let [include, source] = ["inc", "src/a.hlsl"].map(|path| folder.path(path).canonicalize().unwrap());
        let options = "dxc -spirv -T cs_6_0 -Zi -Fo a.spv -reflection-json a.json -I".split(' ');
        folder.run(Command::new(PROGRAM).args(options).args([include, source])).passes();
        (folder.read("a.spv"), folder.read("a.json"))
    };
    assert!(build() == build());
}

#[test]
fn ninja_rebuilds_exactly_what_changed() {
    let folder = Folder::with(&[]);
    for file in ["build.ninja", "shaders/color.hlsli", "shaders/fullscreen.hlsl", "shaders/grey.hlsl"] {
        folder.write(file, &std::fs::read_to_string(checkout().join("integrations").join(file)).unwrap());
    }
    let old_path = std::env::var_os("PATH").unwrap();
    let path = [Path::new(PROGRAM).parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&old_path));
    let path = std::env::join_paths(path).unwrap();
    let compiled = || {
        let printed = folder.run(Command::new("ninja").env("PATH", &path)).passes().stdout;
        let mut files: Vec<_> =
            printed.lines().filter_map(|line| Some(line.split_once("HLSL ")?.1.to_owned())).collect();
        files.sort();
        // Ninja compares times, which a file system may round.
        std::thread::sleep(std::time::Duration::from_millis(20));
        files
    };
    assert_eq!(compiled(), ["shaders/fullscreen.hlsl", "shaders/grey.hlsl"]);
    assert!(compiled().is_empty());
    folder.write("shaders/color.hlsli", "float luminance(float3 color) { return color.g; }");
    assert_eq!(compiled(), ["shaders/grey.hlsl"]);
}

#[test]
fn jobs_finds_entry_points_and_what_they_need() {
    let wave = format!("#include \"lib/n.hlsli\"\n{}", storing("WaveActiveSum(N)"));
    let folder = Folder::with(&[
        ("gpu/scene.hlsl", SCENE),
        ("gpu/compute/wave.hlsl", &wave),
        ("gpu/include/lib/n.hlsli", "#define N 1"),
        ("gpu/old.comp", &storing("(bool2(1, 0) ? 1 : 2).x")),
        ("gpu/-dashed.hlsl", &storing("1")),
        ("gpu/glsl.vert", "#version 450\nvoid main() {}"),
        ("gpu/body.hlsl", &storing("VALUE")),
        ("gpu/wrapper.hlsl", "#define VALUE 1\n#include \"body.hlsl\""),
        ("gpu/sky.hlsl", "struct P { float4 c; };\n[shader(\"miss\")] void sky(inout P p) { p.c = 1; }"),
    ]);
    let list = folder.shader_build("jobs gpu").passes().stdout;
    insta::assert_snapshot!(list);
    folder.write("list", &list);
    let mut batch = Command::new(PROGRAM);
    assert!(
        batch.args(["dxc", "--batch", "../list"]).current_dir(folder.path("gpu")).output().unwrap().status.success()
    );
}
