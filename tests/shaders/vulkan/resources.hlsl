// Resources that only Vulkan has.

RWStructuredBuffer<float> found : register(u0, space0);

Buffer<float> texels : register(t0, space1);
RWBuffer<float> written : register(u0, space1);
[[vk::combinedImageSampler]] [[vk::binding(5, 1)]] Texture2D image;
[[vk::combinedImageSampler]] [[vk::binding(5, 1)]] SamplerState image_sampler;

[numthreads(1, 1, 1)]
void plain() {
    written[0] = texels[1];
    found[0] = round(255 * image.SampleLevel(image_sampler, 0.1, 0).r);
}

[[vk::binding(0, 2)]] StructuredBuffer<float> as_floats[];
[[vk::binding(0, 2)]] ByteAddressBuffer as_bytes[];

[numthreads(1, 1, 1)]
void aliased() { found[0] = as_floats[0][0] + as_bytes[1].Load(0); }

Texture2D table[] : register(t0, space3);
#pragma shader_build capacity table 8

[numthreads(1, 1, 1)]
void streamed() { found[0] = round(255 * table[5][uint2(0, 0)].r); }

Texture2D many[] : register(t0, space4);

[numthreads(1, 1, 1)]
void chosen(uint id : SV_DispatchThreadID) { found[id] = round(255 * many[NonUniformResourceIndex(id)][uint2(0, 0)].r); }
