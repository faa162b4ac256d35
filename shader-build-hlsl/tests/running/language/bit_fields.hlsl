#include "check.hlsli"

struct Color { uint red : 8; uint green : 8; uint blue : 8; uint alpha : 8; };
struct Mixed { int low : 4; int high : 4; uint plain; };
struct Outer { Color colors[2]; };

MAIN {
    Color color = (Color)V(0x04030201);
    CHECK(uint4(color.red, color.green, color.blue, color.alpha) == uint4(1, 2, 3, 4));
    color.green = V(0x1ff);
    CHECK((uint)color == 0x0403ff01);

    Mixed mixed = (Mixed)V(0x2f);
    CHECK(mixed.low == -1 && mixed.high == 2 && mixed.plain == 0x2f && (int)mixed == 0x2f);
    Outer outer = (Outer)V(0x0500);
    CHECK(outer.colors[1].green == 5 && (uint)outer == 0x0500);

    static const Color fixed = { 1, 2, 3, 4 };
    static const uint packed = (uint)fixed;
    CHECK(packed == 0x04030201);
    CHECK((uint4)fixed == uint4(1, 2, 3, 4));
}
