//! Registers, sets, bindings and the pragmas about them.

use shader_build::reflect::{DescriptorKind, Stage};

use crate::project::Project;

const MAIN: &str = "\n[numthreads(1, 1, 1)] void main()";

/// Each resource as `name register set.binding`.
#[track_caller]
fn assert_places(options: &str, source: &str, expected: &[&str]) {
    let project = Project::new(options, &[("a.hlsl", source)]);
    project.build();
    let places = project.reflection("a.hlsl").descriptors.into_iter().map(|it| {
        let register = it.register.map_or("-".to_owned(), |at| format!("{}{}s{}", at.class, at.index, at.space));
        format!("{} {register} {}.{}", it.name, it.set, it.binding)
    });
    assert_eq!(places.collect::<Vec<_>>(), expected);
}

#[test]
fn each_letter_has_bindings_of_its_own() {
    let source = "cbuffer C { float c; }; float loose; Texture2D free; Texture2D t : register(t0);
        SamplerState s : register(s0); RWTexture2D<float> u : register(u3, space2); [[vk::binding(7, 1)]] Texture2D v;";
    let expected =
        ["C b1s0 0.257", "Globals b0s0 0.256", "free t1s0 0.1", "t t0s0 0.0", "s s0s0 0.128", "u u3s2 2.387"];
    assert_places("", source, &[&expected[..], &["v t2s0 1.7"]].concat());
}

#[test]
fn an_unbounded_array_takes_the_rest_of_a_space_or_a_space_of_its_own() {
    let source = "struct M { Texture2D t; SamplerState s; };
        Texture2D rest[] : register(t1); Texture2D first; Texture2D other : register(t0, space2); Texture2D own[]; M m[];";
    let expected =
        ["rest t1s0 0.1", "first t0s0 0.0", "other t0s2 2.0", "own t0s1 1.0", "m.t t0s3 3.0", "m.s s0s4 4.128"];
    assert_places("", source, &expected);
}

#[test]
fn an_automatic_binding_never_lands_on_another() {
    let source = "Texture2D many[128]; Texture2D after; SamplerState s; [[vk::binding(0)]] RWTexture2D<float> u;";
    assert_places("", source, &["many t0s0 0.1", "after t128s0 0.2", "s s0s0 0.128", "u u0s0 0.0"]);
}

#[test]
fn counters_and_heaps_get_bindings_when_used() {
    let body = "{ Texture2D t = ResourceDescriptorHeap[0]; list[list.IncrementCounter()] = t[uint2(0, 0)].x; }";
    let source = format!("RWStructuredBuffer<float> list : register(u2);{MAIN} {body}");
    assert_places("", &source, &["list u2s0 0.386", "ResourceDescriptorHeap - 1.0", "list.counter - 0.514"]);
}

#[test]
fn options_change_the_mapping() {
    let source = "Texture2D t : register(t1, space100); SamplerState s : register(s2); Texture2D free;";
    let shifted = ["t t1s100 1.1", "s s2s0 0.18", "free t0s0 0.0"];
    assert_places("sets = { space100 = 1 }\nshifts = { s = 16 }", source, &shifted);
    assert_places("mapping = 'dxc'", source, &["t t1s100 100.1", "s s2s0 0.2", "free t0s0 0.0"]);
}

#[test]
fn an_overlap_is_an_error_only_if_one_entry_point_uses_both() {
    let declarations =
        "ByteAddressBuffer a[] : register(t0);\nByteAddressBuffer b : register(t5);\nRWByteAddressBuffer o;";
    let project = Project::new("", &[("a.hlsl", &format!("{declarations}{MAIN} {{ o.Store(0, b.Load(0)); }}"))]);
    project.build();
    project.write("a.hlsl", format!("{declarations}{MAIN} {{ o.Store(0, b.Load(a[0].Load(0))); }}"));
    project.assert_fails_with(&[
        "`main` uses both `a` and `b`",
        "register t5 of space 0",
        "a.hlsl:2:19",
        "a.hlsl:1:19",
    ]);
}

#[test]
fn aliases_are_for_vulkan_only() {
    let declarations = "[[vk::binding(0)]] RWByteAddressBuffer a; [[vk::binding(0)]] StructuredBuffer<uint> b;";
    let project = Project::new("", &[("a.hlsl", &format!("{declarations}{MAIN} {{ a.Store(0, b[1]); }}"))]);
    project.build();
    let refusal = project.reflection("a.hlsl").entry_points.remove(0).wgpu_refusal.unwrap();
    assert!(refusal.message.contains("aliases") && refusal.line.contains("vk::binding"), "{refusal:?}");
}

#[test]
fn use_is_shared_between_the_shaders_of_a_set() {
    let vertex = "#include \"frame.h\"\nfloat4 main() : SV_Position { return eye; }";
    let pixel = "#include \"frame.h\"\nfloat4 main() : SV_Target { return eye; }";
    let project =
        Project::new("", &[("frame.h", "cbuffer Frame { float4 eye; }"), ("v.hlsl", vertex), ("p.hlsl", pixel)]);
    project.build();
    assert_eq!(project.reflection("v.hlsl").descriptors[0].usage.stages, [Stage::Vertex, Stage::Pixel]);
    std::fs::remove_file(project.path("p.hlsl")).unwrap();
    assert!(project.build().compiled.is_empty());
    assert_eq!(project.reflection("v.hlsl").descriptors[0].usage.stages, [Stage::Vertex]);
}

#[test]
fn pragmas_annotate_resources_and_vertex_inputs() {
    let source = "
        #pragma shader_build dynamic_offset camera
        #pragma shader_build capacity textures 512
        #pragma shader_build visibility textures compute
        #pragma shader_build vertex_format Instance.color unorm8x4
        #pragma shader_build per_instance Instance
        struct Instance { float4 color : COLOR; };
        /// Where we look from.
        ConstantBuffer<Instance> camera;
        Texture2D textures[]; // One for each material.
        float4 main(float4 p : P, Instance i) : SV_Position { return p + i.color; }";
    let project = Project::new("", &[("a.hlsl", source)]);
    project.build();
    let reflection = project.reflection("a.hlsl");
    let [camera, textures] = &reflection.descriptors[..] else { panic!("{reflection:?}") };
    assert!(camera.annotations.dynamic_offset && matches!(camera.kind, DescriptorKind::ConstantBuffer(_)));
    assert_eq!((textures.annotations.capacity, &textures.usage.stages[..]), (Some(512), &[Stage::Compute][..]));
    assert_eq!([&camera.doc, &textures.doc], ["Where we look from.", "One for each material."]);
    let inputs = reflection.entry_points[0].inputs.iter().map(|it| (it.format.as_deref(), it.per_instance));
    assert_eq!(inputs.collect::<Vec<_>>(), [(None, false), (Some("unorm8x4"), true)]);
}

#[test]
fn a_wrong_pragma_is_an_error() {
    for (pragma, message) in [
        ("capasity textures 4", "did you mean `capacity`?"),
        ("capacity texture 4", "did you mean `textures`?"),
        ("capacity textures 0", "not a number above 0"),
        ("dynamic_offset textures", "does not apply"),
        ("vertex_format V.p rgba8", "not a vertex format"),
    ] {
        let source = format!("#pragma shader_build {pragma}\nTexture2D textures[];");
        Project::new("", &[("a.hlsl", &source)]).assert_fails_with(&["a.hlsl:1:", message]);
    }
}
