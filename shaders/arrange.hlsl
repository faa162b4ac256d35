// Places the spheres on a sunflower's spiral.
#include "sphere.hlsli"

struct Arrangement {
    /// In seconds.
    float time;
    /// How many materials the spheres choose from, after the floor's.
    uint material_count;
};

[[vk::push_constant]] Arrangement arrangement;
RWStructuredBuffer<Sphere> spheres : register(u0);

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    if (index >= SPHERE_COUNT) return;
    float angle = index * 2.39996323 + arrangement.time * 0.1;
    float distance = index == 0 ? 0 : 0.86 * sqrt(index + 3.6);

    Sphere sphere;
    sphere.radius = index == 0 ? 1.35 : (0.66 - 0.0036 * index) * (1 - 0.11 * (index * 7 % 5));
    sphere.center = float3(distance * cos(angle), sphere.radius, distance * sin(angle));
    sphere.material = 1 + index % arrangement.material_count;
    sphere.tilt = 0.5 + index * 1.7;
    spheres[index] = sphere;
}
