//! Options that change what a module holds.

use shader_build_hlsl::options::{DebugInfo, Options};

use crate::support::{disassemble, valid_modules};

fn listing(source: &str, choose: impl FnOnce(&mut Options)) -> String {
    let mut options = Options::default();
    choose(&mut options);
    disassemble(&valid_modules(&[("shader.hlsl", source)], &options)[0])
}

/// A shader with loops and branches, and too long for one instruction.
fn long_shader() -> String {
    format!("{}// {}", include_str!("golden/compute.hlsl"), "é".repeat(150_000))
}

#[test]
fn sources_and_lines_are_recorded() {
    let text = listing(&long_shader(), |options| options.codegen.debug = DebugInfo::FULL);
    assert!(text.contains("return source.count;") && text.contains("OpSourceContinued"));
    assert!(text.lines().any(|line| line.starts_with("OpLine") && line.contains(" 9 ")));
}

#[test]
fn a_debugger_can_step() {
    let text = listing(&long_shader(), |it| it.codegen.debug = DebugInfo { non_semantic: true, ..DebugInfo::FULL });
    for words in ["return source.count;", "DebugSourceContinued", "DebugEntryPoint", "DebugScope", "%uint_9 %uint_9"] {
        assert!(text.contains(words), "{words}");
    }
}

#[test]
fn three_components_imply_no_format() {
    let source =
        "RWTexture2D<float3> a; RWTexture2D<float2> b; [numthreads(1, 1, 1)] void main() { a[0..xx] = b[0..xx].xyy; }";
    let text = listing(source, |options| options.codegen.guess_image_formats = true);
    assert!(text.contains("2 Unknown") && text.contains("2 Rg32f"), "{text}");
}

#[test]
fn a_block_of_resources_alone_is_not_preserved() {
    let source = "cbuffer Block { Texture2D image; } float4 main() : SV_Target { return image[0..xx]; }";
    assert!(!listing(source, |options| options.codegen.preserve_bindings = true).contains("Block\n"));
}

#[test]
fn interfaces_are_preserved_where_dxc_preserves_them() {
    let keeps_unused = |globals: &str, statement: &str| {
        let source =
            format!("{globals} float4 main(float4 a : A, float4 b : UNUSED) : SV_Target {{ {statement}; return a; }}");
        listing(&source, |options| options.codegen.preserve_interface = true).contains("UNUSED")
    };
    assert!(keeps_unused("[[vk::image_format(\"unknown\")]] RWTexture2D<float> t;", "t[a.xy] = 1"));
    assert!(!keeps_unused("[[vk::image_format(\"r32f\")]] RWTexture2D<float> t;", "t[a.xy] = 1"));
    assert!(keeps_unused("void f(out float4 x) { x = 1; }", "f(a)"));
    assert!(!keeps_unused("void f(out float x) { x = 1; }", "f(a.x)"));
    assert!(keeps_unused("Texture2D t; SamplerState s;", "a = t.Sample(s, a.xy, 1)"));
    assert!(!keeps_unused(
        "Texture2D t; SamplerState s;",
        "[unroll] for (int i = 0; i < 2; i++) a += t.Sample(s, a.xy, i)"
    ));
}
