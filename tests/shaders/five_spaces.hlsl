// Unbounded arrays of samplers, textures and structs of both, across five spaces.

struct Layer {
    Texture2D image;
    SamplerState wrapping;
};

SamplerState samplers[];                         // space 2
Texture2D first : register(t0);
Texture2D near[] : register(t2);
Texture2D far[] : register(t1, space1);
Texture2D second : register(t0, space1);
Layer layers[];                                  // spaces 3 and 4
RWStructuredBuffer<float4> found;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    // A sampler that clamps finds the right texel here, and one that repeats finds the left.
    float2 beyond = float2(1.25, 0.5);
    uint index = id.x;
    found[index * 2] = 255 * float4(
        near[index].SampleLevel(samplers[index], beyond, 0).r,
        far[index].SampleLevel(samplers[index], beyond, 0).r,
        layers[index].image.SampleLevel(layers[index].wrapping, beyond, 0).r,
        0);
    found[index * 2 + 1] = 255 * float4(first[uint2(index & 1, 0)].r, second[uint2(index & 1, 0)].r, 0, 0);
}
