Texture2D pair[2] : register(t0, space0);
SamplerState nearest : register(s0, space0);
[[vk::image_format("r32f")]] RWTexture2D<float> sum : register(u0, space1);

[numthreads(2, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    float2 uv = float2(id.x * 0.5 + 0.25, 0.5);
    sum[id] = round(255 * (pair[0].SampleLevel(nearest, uv, 0).r + 2 * pair[1].SampleLevel(nearest, uv, 0).r));
}
