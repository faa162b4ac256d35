// Direct3D's packing, a column-major matrix, stage variables, and a texture.
cbuffer Frame { float4x4 transform; float exposure; float3 tint; };
Texture2D albedo;
SamplerState bilinear;

struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD; };

Varyings vs_main(float3 position : POSITION) {
    Varyings output = { mul(transform, float4(position, 1)), position.xy };
    return output;
}

float4 ps_main(Varyings input) : SV_Target {
    return albedo.Sample(bilinear, input.uv) * float4(tint, exposure);
}
