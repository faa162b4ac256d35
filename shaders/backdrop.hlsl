// Draws the endless floor and the sky.
#include "lighting.hlsli"

float4 ps_main(float2 clip : CLIP) : SV_Target {
    float4 far = mul(frame.clip_to_world, float4(clip, 0.9, 1));
    float3 ray = normalize(far.xyz / far.w - frame.eye);
    // Above the horizon the floor is so far away that only haze is left of it.
    float3 position = frame.eye + ray * frame.eye.y / max(-ray.y, 0.01);
    return float4(shade(position, float3(0, 1, 0), position.xz / 3, 0), 1);
}
