struct Transform {
    float weight;
    float4x4 full;
    row_major float3x3 turn;
    float3x4 affine;
    int2 cell;
};
struct Aligned { float4 color; float3 position; uint id; };

static const float2x2 TURN = { 1, 2, 3, 4 };
static const float3 UP = float3(0, 1, 0);

ConstantBuffer<Transform> transform;
RWStructuredBuffer<float4> vectors;

[numthreads(1, 1, 1)]
void main() {
    vectors[0] = mul(transform.full, vectors[0]);
    vectors[1].xyz = mul(transform.turn, vectors[1].xyz);
}
