// A texture of every shape and sample type that both back ends have.
Texture1D row : register(t0);
Texture2DArray<uint4> layers : register(t1);
Texture3D<int> volume : register(t2);
TextureCube sky : register(t3);
TextureCubeArray skies : register(t4);
Texture2DMS<float4> samples : register(t5);
Texture2D<float> exact : register(t6);
SamplerState smooth : register(s0);
SamplerState nearest : register(s1);
#pragma shader_build unfilterable exact nearest
RWStructuredBuffer<float> found : register(u0);

[numthreads(1, 1, 1)]
void main() {
    found[0] = row[0].x + layers.Load(0).x + volume[uint3(0, 0, 0)] + samples.Load(int2(0, 0), 1).x;
    found[0] += sky.SampleLevel(smooth, 1, 0).x + skies.SampleLevel(smooth, float4(1, 0, 0, 0), 0).x;
    found[1] = exact.SampleLevel(nearest, 0.9, 0);
}
