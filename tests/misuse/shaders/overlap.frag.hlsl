Texture2D albedo : register(t5);
cbuffer Painting : register(b0, space1) { float4 color; };

float4 textured() : SV_Target { return albedo[uint2(0, 0)]; }
float4 painted() : SV_Target { return color; }

struct Fade { float alpha; };
[[vk::push_constant]] Fade fade;
float4 faded() : SV_Target { return fade.alpha; }
