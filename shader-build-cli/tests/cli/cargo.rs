//! Real builds by Cargo, of packages that depend on this checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::folder::{Folder, Run, checkout, storing};

const BUILD_SCRIPT: &str = "fn main() { shader_build::build(); }";

/// Adds a package to `folder`. `extra` follows its `[package]` table, and each of `dependencies` is a line.
fn add_package(folder: &Folder, dir: &str, name: &str, extra: &str, dependencies: &str) {
    let ours = |name: &str| format!("{name} = {{ path = {:?} }}", checkout().join(name));
    let head = format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n{extra}");
    let (runtime, compiler) = (ours("shader-build-runtime"), ours("shader-build"));
    let dependencies = dependencies.replace("RELOAD", &ours("shader-build-reload"));
    let manifest = format!("{head}\n[dependencies]\n{runtime}\n{dependencies}\n[build-dependencies]\n{compiler}\n");
    folder.write(&format!("{dir}/Cargo.toml"), &manifest);
    folder.write(&format!("{dir}/build.rs"), BUILD_SCRIPT);
    fs::copy(checkout().join("Cargo.lock"), folder.path(dir).join("Cargo.lock")).unwrap();
}

fn cargo(folder: &Folder, line: &str) -> Run {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages");
    folder.run(Command::new(env!("CARGO")).args(line.split(' ')).arg("--offline").env("CARGO_TARGET_DIR", target))
}

/// A program that prints the thread group width of each of these shaders.
fn printing_widths(shaders: &[&str]) -> String {
    let each = |(at, path)| {
        format!(
            "{{ shader_build_runtime::include_shader!({path:?} as s{at}); print!(\"{{}} \", s{at}::MAIN.info().thread_group_size[0]); }}"
        )
    };
    format!("fn main() {{ {} }}", shaders.iter().enumerate().map(each).collect::<String>())
}

fn of_width(width: &str) -> String {
    format!("#include \"width.h\"\n[numthreads({width}, 1, 1)] void main() {{}}")
}

#[test]
fn cargo_reruns_after_each_change_that_matters_and_never_otherwise() {
    let files = [("shaders/width.h", "#define W 1"), ("shaders/a.hlsl", &of_width("W")), ("top.hlsl", &of_width("W"))];
    let folder = Folder::with(&files);
    add_package(&folder, ".", "reruns", "", "");
    folder.write("src/main.rs", &printing_widths(&["a.hlsl", "top.hlsl"]));
    let assert_prints = |expected: &str| {
        assert_eq!(cargo(&folder, "run").passes().stdout, expected);
        let idle = cargo(&folder, "build -v").passes().stderr;
        // On Windows the script reruns for as long as an include looks in vain beside `Cargo.toml`.
        let awaits = cfg!(windows) && !folder.path("width.h").exists();
        assert!(idle.contains("Fresh reruns") != awaits, "after printing `{expected}`:\n{idle}");
    };
    assert_prints("1 1 ");
    folder.write("shaders/width.h", "#define W 2");
    assert_prints("2 2 ");
    folder.write("width.h", "#define W 3");
    assert_prints("2 3 ");

    folder.write("brand/new/b.hlsl", &of_width("4"));
    folder.write("src/main.rs", &printing_widths(&["brand/new/b.hlsl"]));
    assert_prints("4 ");
    // Here Rust names the shader before it exists.
    folder.write("src/main.rs", &printing_widths(&["late/c.hlsl"]));
    cargo(&folder, "build").fails_with(&["no shader is called `late/c.hlsl`"]);
    folder.write("late/c.hlsl", &of_width("5"));
    assert_prints("5 ");

    folder.write("logs/run.txt", "A program's output is no reason to build.");
    assert!(cargo(&folder, "build -v").passes().stderr.contains("Fresh reruns"));
    fs::rename(folder.path("late/c.hlsl"), folder.path("late/d.hlsl")).unwrap();
    cargo(&folder, "build").fails_with(&["did you mean `late/d.hlsl`?"]);
}

#[test]
fn a_header_is_not_missed_when_an_older_file_takes_its_place() {
    let folder = Folder::with(&[("include/width.h", "#define W 1"), ("old.h", "#define W 2")]);
    folder.write("a.hlsl", &of_width("W").replace("width.h", "include/width.h"));
    add_package(&folder, ".", "restored", "", "");
    folder.write("src/main.rs", &printing_widths(&["a.hlsl"]));
    assert_eq!(cargo(&folder, "run").passes().stdout, "1 ");
    fs::rename(folder.path("old.h"), folder.path("include/width.h")).unwrap();
    assert_eq!(cargo(&folder, "run").passes().stdout, "2 ");
}

#[test]
fn a_header_that_the_script_writes_is_no_reason_to_rerun() {
    let folder = Folder::with(&[("shaders/a.hlsl", &of_width("W")), ("src/main.rs", &printing_widths(&["a.hlsl"]))]);
    add_package(&folder, ".", "generates", "", "");
    let script = r##"fn main() {
        let out_dir = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
        std::fs::write(out_dir.join("width.h"), "#define W 3").unwrap();
        shader_build::Config::new().include_dirs([out_dir]).build();
    }"##;
    folder.write("build.rs", script);
    assert_eq!(cargo(&folder, "run").passes().stdout, "3 ");
    assert!(cargo(&folder, "build -v").passes().stderr.contains("Fresh generates"));
}

#[test]
fn an_error_fails_the_build_and_text_stays_text() {
    let folder = Folder::with(&[("src/lib.rs", ""), ("shaders/a.hlsl", &storing("missing"))]);
    add_package(&folder, ".", "errors", "", "");
    cargo(&folder, "check").fails_with(&["shaders/a.hlsl:2:49", "result[0] = missing;", "^^^^^^^"]);

    folder.write("shaders/a.hlsl", "#pragma message(\"x\\ncargo::rustc-cfg=injected\\rcargo::rustc-cfg=injected\")");
    if cfg!(unix) {
        folder.write("shaders/b\ncargo::rustc-cfg=injected\n.hlsl", &storing("int2(1, 2)"));
    }
    folder.write("src/lib.rs", "#[cfg(injected)] compile_error!(\"a directive got through\");");
    assert!(cargo(&folder, "check").passes().stderr.contains("cargo::rustc-cfg=injected"));
}

#[test]
fn headers_and_their_types_come_through_an_intermediate_crate() {
    let folder = Folder::with(&[
        ("lights/include/light.hlsli", "struct Light { float3 color; };\n#define W 6"),
        ("lights/src/lib.rs", "shader_build_runtime::include_shader!(\"include/light.hlsli\" as pub light);"),
        ("engine/src/lib.rs", "pub use lights::light;"),
        ("shaders/width.h", "#include \"light.hlsli\""),
        ("shaders/a.hlsl", &of_width("W")),
        ("src/main.rs", &(printing_widths(&["a.hlsl"]) + "const _: usize = size_of::<engine::light::Light>();")),
    ]);
    add_package(&folder, "lights", "lights", "links = 'lights'\nmetadata.shader-build.export = ['include']", "");
    add_package(&folder, "engine", "engine", "links = 'engine'", "lights = { path = '../lights' }");
    add_package(&folder, ".", "game", "", "engine = { path = 'engine' }");
    assert_eq!(cargo(&folder, "run").passes().stdout, "6 ");
    folder.write("lights/include/light.hlsli", "struct Light { float3 color; };\n#define W 7");
    assert_eq!(cargo(&folder, "run").passes().stdout, "7 ");
    assert!(folder.shader_build("reflect a.hlsl").passes().stdout.contains("7x1x1 threads"));
}

#[test]
fn prebuilt_shaders_need_no_build_dependency() {
    let folder = Folder::with(&[("shaders/width.h", ""), ("shaders/a.hlsl", &of_width("8"))]);
    add_package(&folder, ".", "prebuilt", "", "");
    folder.write("src/main.rs", &printing_widths(&["a.hlsl"]));
    folder.write("Cargo.toml", folder.text("Cargo.toml").split("[build-dependencies]").next().unwrap());
    fs::remove_file(folder.path("build.rs")).unwrap();
    cargo(&folder, "build").fails_with(&["shader-build build --out"]);
    for width in ["8", "9"] {
        folder.write("shaders/a.hlsl", &of_width(width));
        folder.shader_build("build --out compiled").passes();
        assert_eq!(cargo(&folder, "run").passes().stdout.trim(), width);
    }
    assert!(!cargo(&folder, "tree").passes().stdout.contains("shader-build-hlsl"));
}

#[test]
fn a_running_program_gets_new_code() {
    let shader = format!("#include \"../common/value.h\"\n{}", storing("VALUE"));
    let folder = Folder::with(&[("shaders/a.hlsl", &shader), ("common/value.h", "#define VALUE 1001")]);
    add_package(&folder, ".", "reloads", "", "RELOAD");
    folder.write("shaders/late.hlsl", &storing("2001"));
    folder.write("src/main.rs", include_str!("programs/reloads.rs"));
    insta::assert_snapshot!(cargo(&folder, "run").passes().stdout);
}

#[test]
fn new_code_must_fit_the_layouts_of_the_program() {
    let shader = "#pragma shader_build permute FOG
        #if FOG
        Texture2D fog;
        #endif
        Texture2D image; SamplerState bilinear; Texture2D unused : register(t0, space1);
        cbuffer Frame { float4 corner; }
        struct Push { float4 tint; }; [[vk::push_constant]] Push push;
        float4 vs_main() : SV_Position { return corner; }
        float4 ps_main(float4 at : SV_Position) : SV_Target { return image.Sample(bilinear, at.xy); }";
    let folder =
        Folder::with(&[("shaders/a.hlsl", shader), ("src/main.rs", include_str!("programs/keeps_layouts.rs"))]);
    add_package(&folder, ".", "keeps-layouts", "", "RELOAD");
    insta::assert_snapshot!(cargo(&folder, "run").passes().stdout);
}
