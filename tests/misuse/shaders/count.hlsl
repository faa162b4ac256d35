RWStructuredBuffer<uint> counts : register(u0, space0);
cbuffer Step : register(b0, space3) { uint amount; };
#pragma shader_build dynamic_offset Step

[numthreads(1, 1, 1)]
void main() { counts[0] += 1; }
