// Draws the lit spheres.
#include "lighting.hlsli"

struct Surface {
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    nointerpolation uint material : MATERIAL;
    nointerpolation float tilt : TILT;
};

Surface vs_main(Vertex vertex, Sphere sphere) {
    float3 position = sphere.center + vertex.position * sphere.radius;
    Surface surface = { mul(frame.view_projection, float4(position, 1)), position, vertex.position, sphere.material, sphere.tilt };
    return surface;
}

float4 ps_main(Surface surface) : SV_Target {
    float3 normal = normalize(surface.normal);
    return float4(shade(surface.position, normal, sphere_uv(normal, surface.tilt), surface.material), 1);
}
