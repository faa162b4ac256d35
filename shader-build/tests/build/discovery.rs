//! Which files are shaders, and which functions are entry points.

use shader_build::reflect::Stage::{self, *};

use crate::project::{Project, module_of, storing};

#[test]
fn searches_the_package_but_not_what_is_foreign_to_it() {
    let shader = storing("1");
    let found = ["a.hlsl", "assets/deep/b.HLSL", "src/c.hlsl"];
    let passed_over = ["target/d.hlsl", ".cache/e.hlsl", "nested/f.hlsl", "src/._c.hlsl", "g.hlsli", "old/h.hlsl"];
    let files: Vec<_> = found.iter().chain(&passed_over).map(|path| (*path, shader.as_str())).collect();
    let project = Project::new("exclude = ['old']", &files);
    project.write("nested/Cargo.toml", "");
    assert_eq!(project.build().shaders, found);
}

#[test]
fn listed_folders_replace_the_search_and_admit_spirv() {
    let project = Project::new("dirs = ['gpu', '../common']", &[("a.hlsl", "broken"), ("gpu/b.hlsl", &storing("1"))]);
    project.write("../common/c.spv", module_of(&storing("2")));
    assert_eq!(project.build().shaders, ["../common/c.spv", "gpu/b.hlsl"]);
    assert_eq!(project.reflection("c.spv").descriptors[0].binding, 384);

    project.write("gpu/cut.spv", &module_of(&storing("2"))[..50]);
    project.assert_fails_with(&["cannot import `gpu/cut.spv`"]);
}

#[test]
fn a_name_must_mean_one_shader() {
    let project = Project::new("", &[("a.hlsl", ""), ("shaders/a.hlsl", ""), ("shaders/post/blur.hlsl", "")]);
    project.build();
    let resolve = |name| project.outputs().resolve(name);
    assert_eq!(resolve("post\\blur.hlsl").unwrap(), "shaders/post/blur.hlsl");
    assert!(resolve("a.hlsl").unwrap_err().contains("`a.hlsl` or `shaders/a.hlsl`"));
    assert!(resolve("post/blurr.hlsl").unwrap_err().contains("did you mean `post/blur.hlsl`?"));
}

#[test]
fn a_header_may_fail_alone_only_if_something_includes_it() {
    let user = format!("#define VALUE 3\n#include \"header.hlsl\"\n{}", storing("value()"));
    let project = Project::new("", &[("header.hlsl", "int value() { return VALUE; }"), ("user.hlsl", &user)]);
    assert!(project.build().messages.is_empty());
    assert!(project.record("header.hlsl").error.unwrap().contains("header.hlsl:1:22"));

    project.write("user.hlsl", storing("3"));
    project.assert_fails_with(&["header.hlsl:1:22", "int value() { return VALUE; }"]);
}

#[test]
fn the_errors_of_all_shaders_are_shown() {
    let project = Project::new("", &[("a.hlsl", &storing("first")), ("b.hlsl", &storing("second"))]);
    project.assert_fails_with(&["a.hlsl:2:49", "first", "b.hlsl:2:49", "second"]);
}

#[track_caller]
fn assert_entry_points(file: &str, source: &str, expected: &[(&str, Stage)]) {
    let structs = "struct In { float3 p : POSITION; }; struct Out { float4 p : SV_Position; };\n";
    let project = Project::new("", &[(file, &format!("{structs}{source}"))]);
    project.build();
    let found = project.reflection(file).entry_points;
    assert_eq!(found.iter().map(|it| (it.name.as_str(), it.stage)).collect::<Vec<_>>(), expected);
}

#[test]
fn semantics_tell_entry_points_from_helpers() {
    let source = "
        Out project(In input) { Out o = { float4(input.p, 1) }; return o; }
        Out unused_helper(Out o) { return o; }
        float brightness(Out o) { return o.p.x; }
        Out shadow(In input) { return project(input); }
        float4 tint(Out o) : SV_Target { return 1; }
        [numthreads(8, 8, 1)] bool stray(float x) { return x > 0; }
        [numthreads(8, 8, 1)] void clear() { stray(1); }
        [maxvertexcount(1)] void pass_on(point Out o[1], inout PointStream<Out> s) { s.Append(o[0]); }";
    let expected = [("shadow", Vertex), ("tint", Pixel), ("clear", Compute), ("pass_on", Geometry)];
    assert_entry_points("a.hlsl", source, &expected);
}

#[test]
fn names_settle_what_semantics_leave_open() {
    let passes_on = |name: &str| format!("float4 {name}(float4 c : COLOR) : COLOR {{ return c; }}");
    assert_entry_points("a.hlsl", &passes_on("VSMain"), &[("VSMain", Vertex)]);
    assert_entry_points("a.vs.hlsl", &passes_on("main"), &[("main", Vertex)]);
    assert_entry_points("depthPS.hlsl", "void main() {}", &[("main", Pixel)]);
    assert_entry_points("a.hlsl", "float4 vs_helper(float x) { return x; }", &[]);
}

#[test]
fn an_amplification_shader_is_one_that_dispatches_meshes() {
    let source = "
        struct P { uint id; }; groupshared P p;
        void launch() { DispatchMesh(1, 1, 1, p); }
        [numthreads(1, 1, 1)] void task() { launch(); }
        [numthreads(1, 1, 1)] void cull() {}";
    assert_entry_points("a.hlsl", source, &[("task", Amplification), ("cull", Compute)]);
}

#[test]
fn a_main_without_a_semantic_is_an_error_and_not_a_header() {
    Project::new("", &[("a.hlsl", "float4 ps_main(float2 uv) { return 1; }")])
        .assert_fails_with(&["a.hlsl:1:", "semantic"]);
}
