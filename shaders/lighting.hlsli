#pragma once
#include "frame.hlsli"
#include "sphere.hlsli"

/// How a surface looks.
struct Material {
    /// An index into the textures.
    uint pattern;
    /// From 0 for matte to 1 for polished.
    float gloss;
};

StructuredBuffer<Sphere> spheres : register(t0, space1);
/// Depth as the sun sees it.
Texture2D<float> shadow_map : register(t1, space1);
SamplerComparisonState shadow_sampler : register(s0, space1);

StructuredBuffer<Material> materials : register(t0, space2);
Texture2D textures[] : register(t1, space2);
SamplerState trilinear : register(s0, space2);
#pragma shader_build capacity textures 64

static const float3 SUNLIGHT = float3(3.3, 2.6, 1.9);
static const float3 HAZE = float3(0.95, 0.80, 0.70);

float3 sky(float3 direction) {
    float glow = saturate(dot(direction, frame.sun));
    float3 blue = lerp(HAZE, float3(0.20, 0.38, 0.80), sqrt(saturate(direction.y)));
    return blue + SUNLIGHT * 0.25 * pow(glow, 12);
}

/// The share of the sun that reaches a point.
float sunlit(float3 position, float3 normal) {
    float3 seen = mul(frame.sun_projection, float4(position + normal * 0.03, 1)).xyz;
    float2 uv = seen.xy * float2(0.5, -0.5) + 0.5;
    float sum = 0;
    for (int tap = 0; tap < 16; tap++) {
        float2 offset = sqrt((tap + 0.5) / 16) * float2(cos(tap * 2.4), sin(tap * 2.4));
        sum += shadow_map.SampleCmpLevelZero(shadow_sampler, uv + offset * 0.0016, saturate(seen.z) - 0.001);
    }
    return sum / 16;
}

/// Texture coordinates on a sphere. They mirror at the back, so that they have no seam.
float2 sphere_uv(float3 normal, float tilt) {
    float s = sin(tilt), c = cos(tilt);
    float3 turned = float3(c * normal.x + s * normal.y, c * normal.y - s * normal.x, normal.z);
    return float2(abs(atan2(turned.x, turned.z)), acos(clamp(turned.y, -1, 1))) / 3.14159265 * 0.96 + 0.02;
}

/// What the spheres do to a point: how much of the sky they leave it, and what a ray from it meets.
void look_around(float3 position, float3 normal, float3 ray, out float openness, out float3 seen) {
    float nearest = 1e9;
    uint hit = SPHERE_COUNT;
    openness = 1;
    for (uint index = 0; index < SPHERE_COUNT; index++) {
        float3 offset = spheres[index].center - position;
        float radius2 = spheres[index].radius * spheres[index].radius, distance2 = dot(offset, offset);
        openness *= 1 - saturate(dot(normal, offset) * rsqrt(distance2) * radius2 / distance2);

        float along = dot(offset, ray), inside = radius2 - distance2 + along * along;
        if (along > 0 && inside > 0 && along - sqrt(inside) < nearest) {
            nearest = along - sqrt(inside);
            hit = index;
        }
    }
    seen = ray.y < 0 ? HAZE * 0.6 : sky(ray);
    if (hit < SPHERE_COUNT) {
        Sphere sphere = spheres[hit];
        float3 facing = normalize(position + ray * nearest - sphere.center);
        uint pattern = materials[sphere.material].pattern;
        float3 albedo = textures[NonUniformResourceIndex(pattern)].SampleLevel(trilinear, sphere_uv(facing, sphere.tilt), 2).rgb;
        seen = albedo * (0.35 + SUNLIGHT * 0.5 * saturate(dot(facing, frame.sun)));
    }
}

float3 shade(float3 position, float3 normal, float2 uv, uint index) {
    Material material = materials[index];
    float3 albedo = textures[NonUniformResourceIndex(material.pattern)].Sample(trilinear, uv).rgb;
    float3 view = normalize(position - frame.eye), mirrored = reflect(view, normal);

    float openness;
    float3 seen;
    look_around(position, normal, mirrored, openness, seen);
    float3 sun = SUNLIGHT * saturate(dot(normal, frame.sun)) * sunlit(position, normal);
    float3 ambient = openness * lerp(float3(0.30, 0.23, 0.19), float3(0.26, 0.35, 0.54), normal.y * 0.5 + 0.5);
    float highlight = material.gloss * 6 * pow(saturate(dot(mirrored, frame.sun)), 20 + 400 * material.gloss);
    float fresnel = material.gloss * lerp(0.05, 0.9, pow(1 - saturate(-dot(view, normal)), 5));
    float3 color = lerp(albedo * (sun * 0.6 + ambient), seen, fresnel) + sun * highlight;

    float far = length(position - frame.eye) / 48;
    return lerp(sky(view), color, exp(-far * far * far));
}
