cbuffer Shared : register(b0) { float gain; };
StructuredBuffer<float> extra : register(t0);

float4 main(float2 product : texcoord3, nointerpolation float corner : Corner0, float2 uv : TEXCOORD2, float4 color : COLOR0) : SV_Target {
    return float4(product, corner + extra[0] * gain, color.g + uv.y);
}
