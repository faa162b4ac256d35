struct Camera { float4x4 view_projection; };
struct Light { float3 direction; };
struct Tint { float4 color; };
struct Vertex { float3 position : POSITION; };

ConstantBuffer<Camera> camera : register(b0, space0);
Texture2D albedo : register(t0, space1);
SamplerComparisonState shadow : register(s0, space1);
Texture2D cascades[3] : register(t0, space2);
[[vk::push_constant]] Tint tint;

float4 vs_main(Vertex vertex, out float2 uv : TEXCOORD0) : SV_Position {
    uv = vertex.position.xy;
    return mul(camera.view_projection, float4(vertex.position, 1));
}

float4 ps_main(float2 uv : TEXCOORD0) : SV_Target { return tint.color * albedo.SampleCmp(shadow, uv, 0.5); }
float4 ps_normal(float3 normal : NORMAL) : SV_Target { return normal.xyzz; }
float4 ps_volume(float3 uvw : TEXCOORD0) : SV_Target { return uvw.xyzz; }
