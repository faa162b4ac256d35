Texture2D<float> shadow_map : register(t0);
SamplerComparisonState comparing : register(s0);
RWStructuredBuffer<float> found : register(u0);
RWTexture2D<float> scratch : register(u1);
Texture2D<float> plain : register(t1);
