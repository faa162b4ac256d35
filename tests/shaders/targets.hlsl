struct Corner { float2 position : POSITION; };
struct Colors { float4 first : SV_Target0; float4 third : SV_Target2; };
cbuffer Paint : register(b0) { float shade; };

float4 vs_main(Corner corner) : SV_Position { return float4(corner.position, 0, 1); }

Colors ps_two() {
    Colors colors = { (float4)shade, (float4)(shade * 2) };
    return colors;
}

float4 ps_one() : SV_Target { return shade; }
