#include "check.hlsli"

struct Inner { int2 pair; float scale; };
struct Outer { Inner parts[2]; bool flag; };
struct Packed { uint low : 3; uint high : 29; int middle : 5; };
enum class Mode : uint { Off, On = 4, Next };
typedef float Row[3];

static const Outer table[] = { { 1, 2, 3, 4, 5, 6, true }, (Outer)7 };
static int zeroed[4];

Row reversed(Row row) {
    Row result = { row[2], row[1], row[0] };
    return result;
}

MAIN {
    Outer a = table[V(0)];
    Outer b = a;
    b.parts[V(1)].pair.y = 50;
    CHECK(a.parts[1].pair.y == 5 && b.parts[1].pair.y == 50 && b.flag);
    CHECK(table[V(1)].parts[1].scale == 7 && zeroed[V(3)] == 0);

    float flat[7] = (float[7])b;
    CHECK(flat[V(4)] == 50 && flat[6] == 1);
    CHECK((float3)a.parts[0] == float3(1, 2, 3));
    Inner poured = (Inner)float4(V(1.5), 2.5, 3.5, 4.5);
    CHECK(poured.pair.y == 2 && poured.scale == 3.5);

    int grid[2][3] = { int4(1, 2, 3, 4), poured.pair };
    grid[V(0)] = grid[1];
    grid[1][V(0)] = 9;
    CHECK(grid[0][0] == 4 && grid[0][2] == 2 && grid[1][0] == 9);
    Row row = { 1, 2, V(3) };
    row = reversed(row);
    CHECK(row[0] == 3 && row[2] == 1);

    Packed packed = { V(9), 1, V(17) };
    packed.low += 7;
    CHECK(packed.low == 0 && packed.middle == -15 && packed.high == 1 && sizeof(Packed) == 8);
    CHECK((uint)Mode::Next == 5 && (Mode)V(4) == Mode::On && sizeof(Outer) == 28);
}
