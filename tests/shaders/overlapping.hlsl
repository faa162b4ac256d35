// Two entry points give one register different meanings, so each has its own type for the space.
RWStructuredBuffer<uint> whole : register(u0);
RWStructuredBuffer<float> fraction : register(u0);
cbuffer Input : register(b0) { float given; };

[numthreads(1, 1, 1)]
void round_down() { whole[0] = given; }

[numthreads(1, 1, 1)]
void remainder() { fraction[0] = frac(given); }

// Its name is that of the first in Rust's conventions.
[numthreads(1, 1, 1)]
void RoundDown() { fraction[0] = floor(given); }
