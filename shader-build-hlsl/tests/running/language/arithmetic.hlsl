#include "check.hlsli"

MAIN {
    int seven = V(7), minus_seven = V(-7);
    uint most = V(0xffffffffu), one = V(1u);
    CHECK(minus_seven / 2 == -3 && minus_seven % 2 == -1 && seven % -2 == 1);
    CHECK(most / 2 == 0x7fffffff && most + one == 0 && one - 2 > 0);
    CHECK(minus_seven >> 1 == -4 && most >> 31 == 1 && one << V(33) == 2);
    CHECK(minus_seven > one);
    CHECK(V(-7.5) % 2.0 == -1.5 && (int)V(-2.75) == -2 && (uint)V(2.75) == 2);
    CHECK(V(true) + V(true) == 2 && -V(true) == -1 && (bool)V(0.25) && ~seven == -8);
    CHECK((float)most == 4294967296.0 && (uint64_t)minus_seven == 0xfffffffffffffff9);
    CHECK((uint64_t)one << 40 == 1099511627776 && (int64_t)most == 4294967295);
    CHECK((uint16_t)V(0x12345) == 0x2345 && (int16_t)V(0x8000) == -32768 && (float)(float16_t)V(2048.5) == 2048);
    CHECK((double)V(16777217) == 16777217.0l && (V(false) ? 1 : 2.5) == 2.5);

    int narrowed = seven;
    narrowed *= 0.5;
    narrowed += 0.75;
    CHECK(narrowed == 3);
    int3 v = int3(1, 2, 3) * seven;
    v.zx = v.xz;
    v.yz.x += 1;
    v[V(2)]--;
    CHECK(v == int3(21, 15, 6));
    CHECK(select(v > 10, v, -v) == int3(21, 15, -6));
    CHECK(and(v > 10, v < 20) == bool3(false, true, false));
    CHECK(seven.xxx + 1.5.xxx == 8.5);

    int steps = 0;
    bool skipped = V(false) && ++steps > 0 || V(true) || ++steps > 0;
    int chosen = skipped ? steps++ : steps--;
    CHECK(steps == 1 && chosen == 0 && (steps += 2, steps * 2) == 6);
    CHECK(max(0x80000000, 1) == 0x80000000u && min(0xffffffff, 1) == 1 && max(0x80000000, -1) > 0);
    CHECK(firstbithigh(0x80000000) == 31 && firstbithigh(0xffffffff) == 31 && countbits(0x300000000) == 2);
}
