#include "check.hlsli"

static int calls = 0;
static int seeded = V(40) + 2;

int next() { return ++calls; }
int counter() { static int count = 10; return count++; }
void both(inout int a, inout int b) { a += 1; b += 10; }
void split(float x, out int whole, out float part) { whole = x; part = x - whole; }
int changes_its_copy(int values[2]) { values[0] = 9; return values[0] + values[1]; }
int first_of(int values[2], int) { return values[0]; }
int defaulted(int a, int b = 5, int c = 6) { return a * 100 + b * 10 + c; }
int declared_first(int x);

int which(int) { return 1; }
int which(uint) { return 2; }
int which(float) { return 3; }
int which(float2) { return 4; }

namespace outer { namespace inner { int which(int) { return 5; } } int nested() { return inner::which(0) + ::which(0u); } }

MAIN {
    int x = V(1), y = V(2);
    both(x, y);
    CHECK(x == 2 && y == 12);
    float whole;
    int2 parts = 7;
    split(V(2.75), whole, parts.y);
    CHECK(whole == 2 && parts.x == 7 && parts.y == 0);

    int values[2] = { x, y };
    CHECK(changes_its_copy(values) == 21 && values[0] == 2);
    both(values[next() - 1], x);
    values[next() - 1] *= 2;
    CHECK(values[0] == 3 && values[1] == 24 && calls == 2);
    CHECK(first_of(values, values[0] = 8) == 3);

    counter();
    CHECK(counter() == 11 && seeded == 42);
    CHECK(defaulted(V(1)) == 156 && defaulted(1, 2) == 126 && declared_first(x) == 24);
    CHECK(int4(which(x), which(1u), which(whole), which(whole.xx)) == int4(1, 2, 3, 4));
    CHECK(outer::nested() == 7);
}

int declared_first(int x) { return x * 2; }
