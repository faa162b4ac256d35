Texture2D<float> shadow_map : register(t0);
SamplerComparisonState comparing : register(s0);
RWStructuredBuffer<float> found : register(u0);
