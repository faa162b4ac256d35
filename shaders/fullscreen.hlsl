// One triangle that covers the screen, for the pixel shaders of other files.

struct Corner {
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
    float2 clip : CLIP;
};

Corner vs_main(uint index : SV_VertexID) {
    Corner corner;
    corner.uv = float2(index & 1, index >> 1) * 2;
    corner.clip = corner.uv * float2(2, -2) + float2(-1, 1);
    corner.position = float4(corner.clip, 1, 1);
    return corner;
}
