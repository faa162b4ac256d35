// Reads, without a comparison, a texture that another file makes a depth texture.
#include "shadows.hlsli"

[numthreads(1, 1, 1)]
void main() { found[1] = 2 * shadow_map[uint2(0, 0)]; }
