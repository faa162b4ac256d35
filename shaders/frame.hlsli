#pragma once

/// What every pass of one frame shares.
struct Frame {
    float4x4 view_projection;
    float4x4 clip_to_world;
    float4x4 sun_projection;
    float3 eye;
    /// The direction towards the sun.
    float3 sun;
};

ConstantBuffer<Frame> frame : register(b0, space0);
