#include "check.hlsli"

struct Record { float2x3 m; uint16_t small; bool flag; double wide; };
struct Holder { RWByteAddressBuffer buffer; uint start; };

[[vk::binding(1)]] RWByteAddressBuffer bytes;
groupshared int cells[4];
groupshared float3 shared_vector;

// Past the verdicts.
static const uint scratch = 4096;

Holder holder_at(uint start) { Holder holder = { bytes, start }; return holder; }
void put(Holder holder, uint value) { holder.buffer.Store(holder.start, value); }
void add(inout int cell, int amount) { InterlockedAdd(cell, amount); }

MAIN {
    Record record = { float2x3(1, 2, 3, 4, 5, 6), 7, true, 0.5 };
    bytes.Store(scratch + V(0), record);
    Record loaded = bytes.Load<Record>(scratch);
    CHECK(loaded.m[1][0] == 4 && loaded.small == 7 && loaded.flag && loaded.wide == 0.5);
    CHECK(asfloat(bytes.Load3(scratch)) == float3(1, 4, 2));

    put(holder_at(scratch + V(64)), 5);
    uint before;
    bytes.InterlockedMax(scratch + 64, V(8u), before);
    CHECK(before == 5 && bytes.Load(scratch + 64) == 8);

    bytes.Store3(scratch + 80, V(0xf0000000u));
    bytes.InterlockedMin(scratch + 80, 5);
    bytes.InterlockedMax(scratch + 84, 5);
    bytes.InterlockedMax(scratch + 88, -5);
    CHECK(bytes.Load3(scratch + 80) == uint3(5, 0xf0000000u, 0xfffffffbu));

    uint2 pair = V(7u);
    [unroll] for (uint i = 0; i < 3; i++) bytes.Store(scratch + 80 + 4 * i, pair[i]);
    CHECK(bytes.Load3(scratch + 80) == uint3(7, 7, 0));

    cells[V(1)] = -3;
    add(cells[1], 1);
    int original;
    InterlockedCompareExchange(cells[V(1)], -2, 6, original);
    InterlockedMin(cells[1], V(-9));
    GroupMemoryBarrierWithGroupSync();
    CHECK(original == -2 && cells[1] == -9);

    shared_vector = 1;
    shared_vector.zx = float2(V(2), 3);
    CHECK(shared_vector == float3(3, 1, 2));

    shared_vector = 0;
    shared_vector.zx[V(0)] = 1;
    shared_vector.zxy[V(2)] += 2;
    CHECK(shared_vector == float3(0, 2, 1));
}
