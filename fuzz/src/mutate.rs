//! Changes to a shader that often leave it valid, so that the fuzzer gets past the checker.

use fastrand::Rng;

/// Words that can stand for one another.
const FAMILIES: [&str; 9] = [
    "bool int uint half float double uint16_t float16_t int64_t min16int float1 float2 float3 float4 bool2 int2 uint3 \
     int4 double3 float16_t3 float1x1 float1x3 float3x1 float2x2 float2x3 float4x4 int2x2 bool3x2",
    "0 1 2 3 4 17 -1 0.5 1e40 0xffffffff 0x100000000 true",
    "+ - * / % & | ^ < > = ,",
    "x y w xy yx xx xyz zyx xyzw _m00 _m01_m10",
    "in out inout const static uniform precise groupshared row_major nointerpolation centroid sample",
    "Texture1D Texture2D Texture3D TextureCube Texture2DArray Texture2DMS RWTexture2D RWTexture3D Buffer RWBuffer \
     StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConstantBuffer TextureBuffer RasterizerOrderedBuffer",
    "SV_Position SV_Target SV_Target1 SV_Depth SV_ClipDistance SV_CullDistance1 SV_Coverage SV_PrimitiveID SV_VertexID \
     SV_InstanceID SV_GroupIndex SV_IsFrontFace SV_TessFactor SV_RenderTargetArrayIndex SV_ViewID SV_Barycentrics UV",
    "break continue return discard",
    "if while switch",
];

/// `text` with one word, line or pair of brackets changed.
pub fn mutated(text: &str, seed: u32) -> String {
    let mut random = Rng::with_seed(seed.into());
    if random.u8(..4) == 0 {
        let mut lines: Vec<&str> = text.split_inclusive(['\n', ';']).collect();
        let (from, to) = (random.usize(..lines.len().max(1)), random.usize(..=lines.len()));
        match lines.get(from) {
            Some(&line) if random.bool() => lines.insert(to, line),
            Some(_) => _ = lines.remove(from),
            None => {}
        }
        return lines.concat();
    }
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = if is_word(first) { rest.find(|it| !is_word(it)).unwrap_or(rest.len()) } else { first.len_utf8() };
        words.push(&rest[..length]);
        rest = &rest[length..];
    }
    let family = |word: &str| FAMILIES.into_iter().find(|family| family.split(' ').any(|member| member == word));
    let candidates: Vec<_> =
        (0..words.len()).filter(|&at| words[at].starts_with(is_word) || family(words[at]).is_some()).collect();
    let Some(&at) = random.choice(&candidates) else { return text.to_owned() };
    let other = words[candidates[random.usize(..candidates.len())]];
    match (family(words[at]), random.u8(..8)) {
        (_, 0) => words.insert(at + 1, ["[1]", "[2]", "[]", ".x", ".xx"][random.usize(..5)]),
        (Some(family), _) => words[at] = random.choice(family.split(' ').collect::<Vec<_>>()).unwrap_or(other),
        (None, _) => words[at] = other,
    }
    words.concat()
}
