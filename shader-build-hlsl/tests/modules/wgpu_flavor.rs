//! The wgpu flavour: naga accepts what it holds, and the rest is refused at its place.

use shader_build_hlsl::options::{BufferLayout, Flavor, Options};

use crate::support::{module_in, through_naga, with_deep_stack};

const RESOURCES: &str = "
Texture2D t : register(t0); Texture2D many[] : register(t0, space1); Texture2DArray layers : register(t1);
Texture2DMS<float4> samples : register(t2); Texture2D<float> shadow : register(t3); Buffer<float> texels : register(t4);
StructuredBuffer<float> buffers[2] : register(t5); RWTexture2D<uint> counts : register(u0);
RWTexture2D<float> images[2] : register(u1); RWStructuredBuffer<uint2> pairs : register(u3);
SamplerState s : register(s0); SamplerComparisonState c : register(s1); SamplerComparisonState cs[2] : register(s2);
";

/// A pixel shader with `body` as its line 7.
fn pixel_shader(body: &str) -> Result<Vec<u32>, String> {
    shader(&format!("{RESOURCES}float4 main(float2 uv : UV, uint i : I) : SV_Target {{ {body} }}"))
}

fn shader(source: &str) -> Result<Vec<u32>, String> {
    let mut options = Options::default();
    options.language.enable_16bit_types = true;
    with_deep_stack(|| module_in(Flavor::Wgpu, source, &options))
}

#[test]
fn naga_accepts_the_roundabout_spellings() {
    let bodies = [
        "return many[i].Load(int3(uv, 0)) + many[1][uint2(i, i)];",
        "uint w, h, n; layers.GetDimensions(w, h, n); return w + h;",
        "uint k = i; for (; k < 9; k += i) { if (uv.x > k) break; } return samples.Load(uv, k);",
        "static const int16_t table[] = { -1, 2, 3 }; return table[i] + (int16_t)i * (int16_t)-7;",
        "static const float far[] = { 1.#INF, 2 }; return min(far[i], float4(uv, -1.#INF, 0));",
        "return (i / uint2(2, 0)).x + (i % uint2(i, 0)).x;",
        "struct Empty {}; struct Tagged { Empty tag; uint n; }; Tagged two[2]; two[i].n = 1; return two[uv.x].n;",
        "return shadow.SampleCmpLevelZero(c, uv, 0.5) + shadow.SampleLevel(s, uv, 1) + shadow[uint2(uv)];",
    ];
    let shaders = [
        "struct Bin { uint count; float sums[2]; }; groupshared Bin bins[2]; RWStructuredBuffer<Bin> all;
        [numthreads(2, 1, 1)] void main() { bins[0] = all[0]; InterlockedAdd(bins[0].count, 1); all[1] = bins[1]; }",
        "struct Empty {}; StructuredBuffer<Empty> b; uint main() : SV_Target { uint n, s; b.GetDimensions(n, s); return n; }",
        "[[vk::constant_id(0)]] const uint k = 0; uint main(uint i : I) : SV_Target { return k ? i / k : uint2(k, 1)[i]; }",
        "Texture2DArray<uint4> t; uint4 main() : SV_Target { return t[uint3(0, 0, 0)] + t.Load(int4(1, 1, 1, 0)); }",
        "[shader(\"vertex\")] float main(float x : X) : Y { return x; }",
        "struct V { float4 at : SV_Position; float3 one[1] : A; }; [shader(\"vertex\")] V main(V v) { return v; }",
        "void main([[vk::location(0), vk::index(0)]] out float4 color : SV_Target) { color = 1; }",
    ];
    for (source, module) in
        bodies.map(|it| (it, pixel_shader(it))).into_iter().chain(shaders.map(|it| (it, shader(it))))
    {
        assert_eq!(module.and_then(|it| through_naga(&it)).err(), None, "{source}");
    }
}

#[test]
fn what_naga_lacks_is_refused_at_its_line() {
    for (body, reason) in [
        ("return texels[i];", "`Buffer` and `RWBuffer`"),
        ("return buffers[i][0];", "arrays of buffers"),
        ("images[i][uv] = 1; return 0;", "arrays of writable textures"),
        ("InterlockedAdd(counts[uv], 1); return 0;", "atomics on a texture"),
        ("InterlockedAdd(pairs[i].y, 1); return 0;", "a component of a vector"),
        ("uint w, h, n; layers.GetDimensions(w, h, n); return n;", "number of layers"),
        ("return t.CalculateLevelOfDetail(s, uv);", "`CalculateLevelOfDetail`"),
        ("switch ((uint64_t)i) { case 1: return 1; default: return 2; }", "64-bit number"),
        ("return t.Gather(s, uv, i);", "offsets that are not constants"),
        ("return shadow.SampleCmpLevel(c, uv, 0.5, 2);", "level other than 0"),
        ("return shadow.SampleCmp(cs[i], uv, 0.5);", "arrays of comparison samplers"),
        ("return shadow.SampleCmp(c, uv, 0.5) + shadow.Gather(s, uv);", "`Gather` on a texture that is also compared"),
        ("return shadow.SampleCmp(c, uv, 0.5) + shadow.SampleLevel(s, uv, uv.x);", "fractional level"),
    ] {
        let refusal = pixel_shader(body).expect_err(body);
        assert!(refusal.contains(reason) && refusal.contains("main.hlsl:7:"), "{refusal}");
    }
}

#[test]
fn an_atomic_on_a_shared_float_is_refused() {
    let source =
        "groupshared float x; [numthreads(1, 1, 1)] void main() { float old; InterlockedExchange(x, 1, old); }";
    assert!(shader(source).unwrap_err().contains("`groupshared` float"));
}

#[test]
fn a_member_in_the_tail_padding_of_a_struct_is_refused() {
    let source = "struct Inner { float wide; half narrow; }; struct Outer { Inner inner; half next; half last; };
        RWStructuredBuffer<Outer> data; [numthreads(1, 1, 1)] void main() { data[0] = data[1]; }";
    let mut options = Options::default();
    options.language.enable_16bit_types = true;
    options.codegen.layout = BufferLayout::Scalar;
    let refusal = module_in(Flavor::Wgpu, source, &options).unwrap_err();
    assert!(refusal.contains("cannot place `next`"), "{refusal}");
}
