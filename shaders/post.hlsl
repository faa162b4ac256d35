// Halves the supersampled picture and maps it to the range of a display.

/// The lit scene, at twice the size of the target.
Texture2D hdr : register(t0);

float3 tone_map(float3 color) {
    return saturate(color * (2.2 * color + 0.12) / (color * (2.15 * color + 0.95) + 0.22));
}

float4 ps_main(float4 pixel : SV_Position, float2 uv : TEXCOORD) : SV_Target {
    float exposure = 1.3 - 1.1 * dot(uv - 0.5, uv - 0.5);
    float3 sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        sum += tone_map(hdr[int2(pixel.xy) * 2 + int2(corner & 1, corner >> 1)].rgb * exposure);
    }
    return float4(sum / 4, 1);
}
