#include "shared.hlsli"
Texture2D unused : register(t0, space0);

[numthreads(1, 1, 1)]
void main() { counters[0].count += settings.amount; }
