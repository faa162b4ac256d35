// One entry point for each kind of buffer. Each has a space of its own.

struct Step { uint slot; float value; };
ConstantBuffer<Step> step : register(b0, space0);
RWStructuredBuffer<float> steps : register(u0, space0);
#pragma shader_build dynamic_offset step

[numthreads(1, 1, 1)]
void stepped() { steps[step.slot] = step.value; }

ByteAddressBuffer words : register(t0, space1);
AppendStructuredBuffer<uint> even : register(u0, space1);
Texture2D never_used : register(t1, space1);
SamplerState never_sampled : register(s0, space1);
ConstantBuffer<Step> never_read : register(b0, space1);

[numthreads(4, 1, 1)]
void keep_even(uint id : SV_DispatchThreadID) {
    uint word = words.Load(id * 4);
    if (word % 2 == 0) even.Append(word);
}

tbuffer Table : register(t0, space2) { float entries[2]; float last; };
struct Skew { row_major float2x3 value; };
StructuredBuffer<bool> flags : register(t1, space2);
RWStructuredBuffer<float> looked_up : register(u0, space2);

[numthreads(1, 1, 1)]
void look_up() { looked_up[0] = entries[1] * 10 + last + (flags[1] ? 100 : 0); }
