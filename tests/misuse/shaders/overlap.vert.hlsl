Texture2D heights[] : register(t0);
cbuffer Placing : register(b0, space1) { float4 origin; };

float4 unbounded() : SV_Position { return heights[0][uint2(0, 0)]; }
float4 placed() : SV_Position { return origin; }

struct Lift { float height; };
[[vk::push_constant]] Lift lift;
float4 lifted() : SV_Position { return lift.height; }

struct Corner { float4 position : SV_Position; };
[shader("geometry")] [maxvertexcount(1)]
void raised(point Corner corner[1], inout PointStream<Corner> stream) {
    Corner moved = { corner[0].position + lift.height };
    stream.Append(moved);
}
