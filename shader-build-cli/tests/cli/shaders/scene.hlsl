#pragma shader_build capacity materials 256

/// The view of one frame.
struct Camera {
    float4x4 view_projection;
    float3 eye;
    float weights[2];
};
struct Material {
    Texture2D albedo;
    SamplerState filter;
};
struct Varyings {
    float4 position : SV_Position;
    float2 uv : TEXCOORD1;
};

ConstantBuffer<Camera> camera : register(b0);
RWStructuredBuffer<uint> hits : register(u1);
Material materials[];
[[vk::constant_id(4)]] const uint LAYER = 2;

Varyings vs_main(float3 position : POSITION) {
    Varyings varyings = {mul(camera.view_projection, float4(position, 1)), position.xy};
    return varyings;
}

float4 ps_main(Varyings varyings) : SV_Target {
    hits[0] = 1;
    return materials[LAYER].albedo.Sample(materials[LAYER].filter, varyings.uv);
}
