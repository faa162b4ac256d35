#pragma once

/// How many spheres the scene has.
static const uint SPHERE_COUNT = 110;

/// One sphere. The compute pass writes these, and the later passes read them as instances and as a buffer.
struct Sphere {
    float3 center : CENTER;
    float radius : RADIUS;
    /// An index into the materials.
    uint material : MATERIAL;
    /// How far its pattern is tilted, in radians.
    float tilt : TILT;
};
#pragma shader_build per_instance Sphere

/// A point of the unit sphere.
struct Vertex {
    float3 position : POSITION;
};
