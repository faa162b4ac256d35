#include "lighting.hlsli"

struct Material {
    float4x4 model;
    float4 tint;
};
ConstantBuffer<Material> material : register(b0, space1);
Texture2D albedo_map : register(t0, space1);
SamplerState bilinear : register(s0, space1);

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};
struct Varyings {
    float4 position : SV_Position;
    float3 world : WORLD;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

Varyings vs_main(Vertex vertex) {
    float4 world = mul(material.model, float4(vertex.position, 1.0));
    float3 normal = mul(material.model, float4(vertex.normal, 0.0)).xyz;
    Varyings varyings = {mul(frame.view_projection, world), world.xyz, normal, vertex.uv};
    return varyings;
}

float4 ps_main(Varyings varyings) : SV_Target {
    float4 albedo = albedo_map.Sample(bilinear, varyings.uv) * material.tint;
    float3 color = albedo.rgb * (SEED);
    for (uint i = 0; i < uint(frame.eye.w); i++) {
        color += shade(lights[i], varyings.world, normalize(varyings.normal), albedo.rgb, albedo.a);
    }
    return float4(color, 1.0);
}
