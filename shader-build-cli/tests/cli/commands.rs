//! The commands that work on packages.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::folder::{Folder, PROGRAM, SCENE, storing};

const MANIFEST: &str = "[package]\nname = \"app\" # Ours.\nversion = \"0.1.0\"\nedition = \"2024\"\n";

fn package(more_manifest: &str, shader: &str) -> Folder {
    Folder::with(&[
        ("Cargo.toml", &format!("{MANIFEST}{more_manifest}")),
        ("src/lib.rs", ""),
        ("shaders/a.hlsl", shader),
    ])
}

#[test]
fn check_reads_the_options_and_features_of_the_package() {
    let options =
        "[features]\ndefault = ['big']\nbig = ['n']\nn = []\n[package.metadata.shader-build]\nfeature-defines.n = 'N'";
    let folder = package(options, &storing("N"));
    assert!(folder.shader_build("check").passes().stderr.contains("1 compiled"));
    assert!(folder.shader_build("check").passes().stderr.contains("0 compiled"));
    folder.shader_build("check --no-default-features").fails_with(&["shaders/a.hlsl:2:49"]);
    folder.shader_build("check --no-default-features --features n").passes();
}

#[test]
fn check_writes_json_for_editors() {
    let run = package("", &storing("N")).shader_build("check --message-format json").fails_with(&[]);
    let message: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((&message["severity"], &message["location"]["column"]), (&"error".into(), &49.into()));
    assert!(std::path::Path::new(message["location"]["file"].as_str().unwrap()).is_absolute());
}

#[test]
fn check_watches_for_changes() {
    let folder = package("", &format!("#include \"../inc/n.h\"\n{}", storing("N")));
    folder.write("inc/n.h", "#define N 1");
    let mut command = Command::new(PROGRAM);
    command.args(["check", "--watch", "--message-format", "json"]).env_remove("CARGO_TARGET_DIR");
    let mut child = command.current_dir(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let await_line = |part: &str| {
        std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(60)).ok())
            .any(|line| line.contains(part))
    };
    let started = await_line("finished");
    folder.write("inc/n.h", "#define N misspelt");
    let noticed = await_line("misspelt");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(started && noticed);
}

#[test]
fn a_prebuilt_folder_is_checked_for_staleness() {
    let folder = package("", &storing("1"));
    folder.shader_build("build --out assets/compiled").passes();
    let count_modules = || folder.path("assets/compiled/modules").read_dir().unwrap().count();
    let modules = count_modules();
    folder.shader_build("check").passes();
    folder.write("shaders/a.hlsl", &storing("2"));
    folder.shader_build("check").fails_with(&["stale", "shader-build build --out"]);
    folder.shader_build("build").passes();
    folder.shader_build("check").passes();
    assert_eq!(count_modules(), modules);
}

#[test]
fn build_touches_no_folder_with_other_files() {
    let folder = package("", &storing("1"));
    folder.shader_build("build --out .").fails_with(&["it holds other files"]);
    assert_eq!(folder.text("shaders/a.hlsl"), storing("1"));
}

#[test]
fn build_deletes_only_files_of_its_own() {
    let folder = package("", &storing("1"));
    folder.write("assets/.DS_Store", "");
    folder.shader_build("build --out assets").passes();
    let mine = ["assets/shaders/materials.json", "assets/modules/level.bin", "assets/modules/vendor.spv"];
    mine.iter().for_each(|path| folder.write(path, "mine"));
    folder.shader_build("check").passes();
    folder.shader_build("build").passes();
    assert_eq!(mine.map(|path| folder.text(path)), ["mine"; 3]);
}

#[test]
fn the_outputs_of_one_package_are_not_the_prebuilt_folder_of_another() {
    let folder = package("[workspace]\nmembers = ['aa']", &storing("1"));
    folder.write("aa/Cargo.toml", &MANIFEST.replace("app", "aa"));
    folder.write("aa/src/lib.rs", "");
    folder.shader_build("check --package aa --package app").passes();
}

#[test]
fn the_headers_of_dependencies_count_as_they_do_for_cargo() {
    let probe = "#if __has_include(\"lights.hlsli\")\n#define W 2\n#else\n#define W 1\n#endif\n";
    let shader = format!("{probe}[numthreads(W, 1, 1)] void main() {{}}");
    let folder = package("[dependencies]\nlights.path = 'lights'", &shader);
    let exports = "links = 'lights'\nmetadata.shader-build.export = 'gpu'";
    folder.write("lights/Cargo.toml", &(MANIFEST.replace("app", "lights") + exports));
    ["lights/build.rs", "lights/src/lib.rs", "lights/gpu/lights.hlsli"].iter().for_each(|path| folder.write(path, ""));
    assert!(folder.shader_build("reflect a.hlsl").passes().stdout.contains("2x1x1 threads"));
    assert!(folder.shader_build("check").passes().stderr.contains("0 compiled"));
}

#[test]
fn reflect_prints_tables() {
    insta::assert_snapshot!(package("", SCENE).shader_build("reflect a.hlsl").passes().stdout);
}

#[test]
fn a_file_outside_any_package_can_be_inspected() {
    let folder = Folder::with(&[("a.hlsl", &storing("42"))]);
    let printed = |line| folder.shader_build(line).passes().stdout;
    let json: Value = serde_json::from_str(&printed("reflect --json a.hlsl")).unwrap();
    assert_eq!(json["parameters"][0]["name"], "result");
    assert!(printed("expand a.hlsl").contains("pub struct Space0"));
    assert!(printed("disassemble --wgsl a.hlsl").contains("@compute @workgroup_size(1, 1, 1)"));
    insta::assert_snapshot!(printed("disassemble a.hlsl"));
}

#[test]
fn init_adds_and_never_overwrites() {
    let folder =
        Folder::with(&[("Cargo.toml", &format!("{MANIFEST}\n[dependencies]\nwgpu = \"31\"\n")), ("src/lib.rs", "")]);
    folder.shader_build("init").passes();
    insta::assert_snapshot!(folder.text("Cargo.toml"));
    folder.shader_build("check").passes();

    let manifest = folder.text("Cargo.toml");
    folder.write("build.rs", "fn main() {}");
    folder.write("shaders/example.hlsl", "// Mine.");
    assert!(folder.shader_build("init").passes().stderr.contains("call `shader_build::build();`"));
    let after = ["Cargo.toml", "build.rs", "shaders/example.hlsl"].map(|path| folder.text(path));
    assert_eq!(after, [&manifest, "fn main() {}", "// Mine."]);
}

#[test]
fn completions_name_the_commands() {
    assert!(Folder::with(&[]).shader_build("completions bash").passes().stdout.contains("disassemble"));
}
