// The vertex half of a pipeline. Its outputs come in another order than the pixel half's inputs.

struct Vertex {
    float2 position : POSITION;
    float4 color : COLOR;
    float2 uv : TEXCOORD0;
};
#pragma shader_build vertex_format Vertex.color unorm8x4
#pragma shader_build vertex_format Vertex.uv float16x2

struct Instance { float2x3 mix : MIX; };
#pragma shader_build per_instance Instance

cbuffer Shared : register(b0) { float gain; };
cbuffer Placing : register(b1) { float2 shift; };

struct Output {
    float unread : UNREAD;
    float4 color : COLOR;
    float corner : CORNER;
    float2 mixed[2] : TEXCOORD2;
    float4 position : SV_Position;
};

Output main(Vertex vertex, Instance instance, uint index : SV_VertexID) {
    Output output;
    output.unread = -1;
    output.color = vertex.color * gain;
    output.corner = 10 + index;
    output.mixed[0] = vertex.uv;
    output.mixed[1] = mul(instance.mix, float3(1, 10, 100));
    output.position = float4(vertex.position + shift, 0, 1);
    return output;
}
