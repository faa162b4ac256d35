StructuredBuffer<float> weights : register(t0);
Texture2D layers[] : register(t0, space1);
StructuredBuffer<float4> tint : register(t1);
SamplerState nearest : register(s0, space1);

float4 main() : SV_Target { return weights[1] * tint[0] * layers[1].Sample(nearest, 0.5); }
