#include "check.hlsli"

// More fields than one run of parts holds, and more than two levels of them.
#define FOUR(p) p##0, p##1, p##2, p##3
#define SIXTEEN(p) FOUR(p##0), FOUR(p##1), FOUR(p##2), FOUR(p##3)
#define SIXTY_FOUR(p) SIXTEEN(p##0), SIXTEEN(p##1), SIXTEEN(p##2), SIXTEEN(p##3)
struct Wide { int SIXTY_FOUR(a), SIXTY_FOUR(b), list[2], SIXTY_FOUR(c), SIXTY_FOUR(d), SIXTEEN(e), last; };

void bump(inout Wide wide) { wide.last++; }

MAIN {
    Wide wide = (Wide)V(1);
    wide.a000 = 2;
    Wide copy = wide;
    wide.list[V(1)] = 3;
    if (V(true)) { wide.d333 = 4; wide.e00 = 5; } else wide.b123 = 6;
    for (int i = 0; i < V(3); i++) { wide.c001 += i; bump(wide); }
    CHECK(int4(wide.a000, wide.list[1], wide.d333, wide.e00) == int4(2, 3, 4, 5));
    CHECK(int4(wide.b123, wide.c001, wide.last, wide.list[0]) == int4(1, 4, 4, 1));
    CHECK(int4(copy.a000, copy.list[1], copy.d333, copy.last) == int4(2, 1, 1, 1));
    for (int j = 0; j < V(2); j++) { wide.d000 += wide.b001; wide.a001++; wide.b001 *= 3; wide.list[0]++; }
    CHECK(int4(wide.d000, wide.a001, wide.b001, wide.list[0]) == int4(5, 3, 9, 3));
    if (V(true)) copy = wide;
    wide.list[V(1)] = 7;
    CHECK(copy.list[1] == 3 && copy.e00 == 5);
}
