// Each stage adds its own digit to a value on its way to the pixel shader.

struct Corner { float2 corner : CORNER; float sum : SUM; };
struct Reordered { float sum : SUM; float2 corner : CORNER; };
struct Placed { float4 position : SV_Position; float padding : PADDING; float sum : SUM; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

float2 corner_of(uint index) { return float2(index & 1, index >> 1) * 4 - 1; }

[shader("vertex")]
Corner vertex(uint index : SV_VertexID) {
    Corner output = { corner_of(index), 1 };
    return output;
}

Factors factors() {
    Factors output = { 1, 1, 1, 1 };
    return output;
}

[shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Reordered hull(InputPatch<Reordered, 3> patch, uint index : SV_OutputControlPointID) {
    Reordered output = { patch[index].sum + 20, patch[index].corner };
    return output;
}

[shader("domain")] [domain("tri")]
Corner domain(Factors unused, float3 weights : SV_DomainLocation, const OutputPatch<Corner, 3> patch) {
    Corner output = { patch[0].corner * weights.x + patch[1].corner * weights.y + patch[2].corner * weights.z, patch[0].sum + 300 };
    return output;
}

[shader("geometry")] [maxvertexcount(3)]
void geometry(triangle Reordered corners[3], inout TriangleStream<Placed> stream) {
    for (int index = 0; index < 3; index++) {
        Placed output = { float4(corners[index].corner, 0, 1), 0, corners[index].sum + 4000 };
        stream.Append(output);
    }
}

struct Payload { float sum; };
groupshared Payload shared_payload;

[shader("amplification")] [numthreads(1, 1, 1)]
void amplification() {
    shared_payload.sum = 5;
    DispatchMesh(1, 1, 1, shared_payload);
}

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void mesh(in payload Payload given, out vertices Placed corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    for (uint index = 0; index < 3; index++) {
        Placed output = { float4(corner_of(index), 0, 1), 0, given.sum + 60 };
        corners[index] = output;
    }
    triangles[0] = uint3(0, 1, 2);
}

[shader("pixel")]
float4 pixel(nointerpolation float sum : SUM) : SV_Target { return sum; }
