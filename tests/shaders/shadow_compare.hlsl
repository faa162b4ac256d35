#include "shadows.hlsli"

[numthreads(1, 1, 1)]
void main() { found[0] = scratch[uint2(0, 0)] = shadow_map.SampleCmpLevelZero(comparing, 0.5, 0.5); }
