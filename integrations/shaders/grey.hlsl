#include "color.hlsli"

Texture2D scene : register(t0);

float4 main(float4 position : SV_Position) : SV_Target {
    return luminance(scene[uint2(position.xy)].rgb) * EXPOSURE;
}
