// HLSL 2018
#include "check.hlsli"

struct First { int a; float b; };
struct Second { int c; float d; };

float second_of(Second second) { return second.d; }

MAIN {
    int steps = 0;
    bool both = V(false) && ++steps > 0;
    int chosen = V(true) ? 1 : ++steps;
    CHECK(!both && chosen == 1 && steps == 2);

    int3 v = int3(1, 0, 3) * V(1);
    CHECK((v ? 10 : v - 1) == int3(10, -1, 10));
    CHECK((v && v < 2) == bool3(true, false, false));

    for (int i = 0; i < V(3); i++) {}
    CHECK(i == 3);
    First first = { 1, V(2.5) };
    CHECK(second_of(first) == 2.5);
}
