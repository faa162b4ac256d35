//! The table of options, and `Config`.

use shader_build::reflect::Stage;

use crate::project::{Project, module_of, storing, text_of};

#[test]
fn a_wrong_option_is_an_error_at_its_line() {
    for (options, message) in [
        ("include_dirs = []", "no option `include_dirs`; did you mean `include-dirs`?"),
        ("invert-y = 'yes'", "`invert-y` takes true or false"),
        ("layout = 'std140'", "`layout` takes `d3d`, `vulkan`, `gl`, `scalar`, not `std140`"),
        ("dirs = ['nowhere']", "`nowhere`, which is not a folder"),
        ("targets = []", "needs `vulkan`, `wgpu` or both"),
        ("feature-defines = { shadow = 'S' }", "did you mean `shadows`?"),
        ("overrides.'*'.dirs = []", "`dirs` is for the whole package"),
        ("exclude = ['a[']", "bad glob"),
        ("export = ['.']", "needs `links"),
        ("dxc-args = ['-fancy']", "`-fancy` is not supported"),
        ("defines = ", "Cargo.toml:6:"),
    ] {
        Project::new(options, &[]).assert_fails_with(&["Cargo.toml:6:", message]);
    }
}

#[test]
fn a_misspelt_table_is_not_passed_over() {
    let project = Project::new("[package.metadata.shader_build]\ndirs = []", &[]);
    project.assert_fails_with(&["Cargo.toml:6:", "`[package.metadata.shader-build]`"]);
    project.set_options("[workspace.metadata.shader-build]\ndirs = []");
    project.assert_fails_with(&["Cargo.toml:6:", "`[package.metadata.shader-build]`"]);
}

#[test]
fn any_optional_dependency_is_a_feature() {
    let options = "feature-defines = { a = 'A', b = 'B' }
        [build-dependencies]
        a = { version = '1', optional = true }
        [target.'cfg(windows)'.dependencies]
        b = { version = '1', optional = true }";
    assert!(Project::new(options, &[]).build().messages.is_empty());
}

#[test]
fn a_glob_can_be_anchored() {
    for glob in ["/old", "./old", ".\\old\\"] {
        let project = Project::new(&format!("exclude = ['{glob}']"), &[("old/a.hlsl", ""), ("new/old/b.hlsl", "")]);
        assert_eq!(project.build().shaders, ["new/old/b.hlsl"], "{glob}");
    }
}

#[test]
fn a_build_that_stops_early_offers_no_shader() {
    let project = Project::new("", &[("a.hlsl", "")]);
    project.build();
    project.set_options(
        "overrides.'a*'.dxc-args = ['-fvk-bind-register', 't0', 0, 0, 0]
        overrides.'a.hlsl'.dxc-args = ['-fvk-t-shift', 1, 0]",
    );
    let report = project.build_in(&project.out_dir());
    assert!(report.failed() && report.shaders.is_empty());
}

#[test]
fn the_more_specific_override_wins_and_code_comes_last() {
    let options = "defines = { N = 1 }
        overrides.'post/**'.defines = { N = 2 }
        overrides.'post/blur*'.defines = ['N=3']
        overrides.'*.hlsl'.optimize = true";
    let source = storing("N");
    let names = ["shaders/a.hlsl", "shaders/post/b.hlsl", "shaders/post/blur.hlsl", "shaders/post/c.hlsl"];
    let mut project = Project::new(options, &names.map(|name| (name, source.as_str())));
    project.package.config.overrides("c.hlsl", |config| config.define("N", "4"));
    project.build();
    for (name, value) in names.iter().zip(["1", "2", "3", "4"]) {
        assert_eq!(project.module(name, 0), module_of(&storing(value)), "{name}");
    }
}

#[test]
fn an_override_that_matches_nothing_is_a_warning() {
    let project = Project::new("overrides.'legcy/**'.hlsl-version = 2018", &[("legacy/a.hlsl", "")]);
    assert!(text_of(&project.build()).contains("warning: no shader matches `legcy/**`"));
}

#[test]
fn features_define_macros() {
    let source = format!("#ifndef SHADOWS\n#define SHADOWS 0\n#endif\n{}", storing("SHADOWS"));
    let mut project = Project::new("feature-defines = { shadows = 'SHADOWS=7' }", &[("a.hlsl", &source)]);
    project.build();
    assert_eq!(project.module("a.hlsl", 0), module_of(&storing("0")));
    project.package.features.push("shadows".to_owned());
    project.build();
    assert_eq!(project.module("a.hlsl", 0), module_of(&storing("7")));
}

#[test]
fn entry_points_and_targets_can_be_chosen() {
    let source = "float4 a() : OUT { return 1; } float4 b() : SV_Target { return 1; }";
    let project = Project::new("entry-points = { a = 'vertex' }\ntargets = ['vulkan']", &[("a.hlsl", source)]);
    project.build();
    let found = project.reflection("a.hlsl").entry_points;
    assert_eq!(found.iter().map(|it| (it.name.as_str(), it.stage)).collect::<Vec<_>>(), [("a", Stage::Vertex)]);
    assert_eq!(project.record("a.hlsl").variants[0].entry_points[0].wgpu, None);
}

#[test]
fn debug_information_follows_the_profile() {
    let mut project = Project::new("", &[("named.hlsl", &storing("1"))]);
    let names_its_file = |project: &Project| {
        project.build();
        project.module("named.hlsl", 0).windows(10).any(|bytes| bytes == b"named.hlsl")
    };
    assert!(!names_its_file(&project));
    project.package.debug = true;
    assert!(names_its_file(&project));
    project.set_options("debug = false");
    assert!(!names_its_file(&project));
}

#[test]
fn warnings_can_be_silenced_or_denied_and_are_repeated_when_nothing_compiles() {
    let project = Project::new("", &[("a.hlsl", &storing("int2(1, 2)"))]);
    let first = project.build();
    let again = project.build();
    assert!(first.messages.len() == 1 && again.compiled.is_empty() && again.messages == first.messages);
    project.set_options("allow = ['conversion']");
    assert!(project.build().messages.is_empty());
    project.set_options("warnings = 'deny'");
    project.assert_fails_with(&["a.hlsl:2:"]);
}

#[test]
fn the_stage_macro_has_each_entry_points_stage() {
    let source = "
        #if __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX
        #define VALUE 2
        #else
        #define VALUE 1
        #endif
        float4 vs() : SV_Position { return VALUE; }
        float4 ps() : SV_Target { return VALUE; }";
    assert_eq!(module_of(source), module_of("float4 vs() : SV_Position { return 2; }"));
}
