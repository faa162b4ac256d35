Texture2D heights[] : register(t0);
cbuffer Placing : register(b0, space1) { float4 origin; };

float4 unbounded() : SV_Position { return heights[0][uint2(0, 0)]; }
float4 placed() : SV_Position { return origin; }

struct Lift { float height; };
[[vk::push_constant]] Lift lift;
float4 lifted() : SV_Position { return lift.height; }
