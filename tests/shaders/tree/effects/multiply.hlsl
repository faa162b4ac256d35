#include "../shared.hlsli"

[numthreads(1, 1, 1)]
void main() { counters[0].count *= settings.amount; }
