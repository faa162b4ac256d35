#include "check.hlsli"
#pragma once

#define PASTE(a, b) a##b
#define EXPANDED_PASTE(a, b) PASTE(a, b)
#define TWICE(x) ((x) + (x))
#define SIZE 3
#define FIRST(a, ...) a
#define COUNT(...) PICK(__VA_ARGS__, 3, 2, 1, 0)
#define PICK(a, b, c, n, ...) n
#define EACH(X) X(1) X(20) \
    X(300)
#define PLUS(x) + x

#if defined(SIZE) && SIZE * 2 == 6 && !defined MISSING && (1 ? -1 : 0u) > 0
#define BRANCH 1
#elif 1 / 0
#error not reached
#else
#define BRANCH 2
#endif

#pragma push_macro("SIZE")
#undef SIZE
#define SIZE 4
static const int inner = SIZE; /* a comment
over two lines */
#pragma pop_macro("SIZE")

MAIN {
    EXPANDED_PASTE(float, SIZE) v = V(1);
    CHECK(dot(v, 1) == 3 && TWICE(TWICE(2)) == 8 && FIRST(7, 8, 9) == 7 && COUNT(a, (b, c)) == 2);
    CHECK(0 EACH(PLUS) == 321 && BRANCH == 1 && inner == 4 && SIZE == 3 && __LINE__ == 33);
}
