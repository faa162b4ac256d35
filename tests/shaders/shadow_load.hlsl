// Only loads from textures that another file compares with and writes.
#include "shadows.hlsli"

[numthreads(1, 1, 1)]
void main() { found[1] = 2 * shadow_map[uint2(0, 0)] + scratch[uint2(0, 0)] + plain[uint2(0, 0)]; }
