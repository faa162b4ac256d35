Texture2D images[] : register(t8, space0);
Texture2D elsewhere[] : register(t0, space1);
SamplerState beside : register(s0, space0);
SamplerState apart : register(s0, space1);

float4 ps_same_space() : SV_Target { return images[0].Sample(beside, 0); }
float4 ps_own_space() : SV_Target { return elsewhere[0].Sample(apart, 0); }
