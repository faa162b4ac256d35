// Each space has a part that the pixel shader declares too.
StructuredBuffer<float> weights : register(t0);
Texture2D layers[] : register(t0, space1);

float4 main() : SV_Position { return weights[0]; }
