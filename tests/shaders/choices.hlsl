#pragma shader_build permute DOUBLED
#pragma shader_build permute WIDTH 1 4
#pragma shader_build permute TONE LOW HIGH
#pragma shader_build exclude DOUBLED TONE=HIGH

[[vk::constant_id(7)]] const float scale = 1;
[[vk::constant_id(2)]] const bool negated = false;
[[vk::constant_id(3)]] const int shift = 0;
[[vk::constant_id(4)]] const uint unused = 0;

RWStructuredBuffer<float> values;

[numthreads(WIDTH, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float value = values[id] * scale + shift;
#if DOUBLED
    value *= 2;
#endif
    values[id] = negated ? -value : value;
}
