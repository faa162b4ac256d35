RWStructuredBuffer<float> found : register(u0);
Buffer<float> texels : register(t0);
Texture2D images[] : register(t0, space1);
cbuffer Choice : register(b0, space1) { uint chosen; };
SamplerState nearest : register(s0, space1);

[numthreads(1, 1, 1)]
void fetch() { found[0] = texels[0]; }

[numthreads(1, 1, 1)]
void choose() { found[0] = images[chosen].SampleLevel(nearest, 0.5, 0).r; }
