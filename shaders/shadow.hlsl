// Draws the spheres' depth as the sun sees it.
#include "frame.hlsli"
#include "sphere.hlsli"

float4 vs_main(Vertex vertex, Sphere sphere) : SV_Position {
    return mul(frame.sun_projection, float4(sphere.center + vertex.position * sphere.radius, 1));
}
