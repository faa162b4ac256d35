#include "check.hlsli"

int falls_through(int selector) {
    int sum = 0;
    switch (selector) {
        case 0: sum += 1;
        default: sum += 10;
        case 1: case 2: sum += 100; break;
        case 3: return -1;
    }
    return sum;
}

int first_pair(int product) {
    for (int a = 1; a < 10; a++) {
        int b = 0;
        while (true) {
            switch (++b) {
                case 2: continue;
                case 10: break;
                default: if (a * b == product) return a * 10 + b;
            }
            if (b == 10) break;
        }
    }
    return 0;
}

int successor(int value) {
    switch (value) { case 0: return 2; default: return value + 1; }
}
bool is_small(int value) {
    for (int i = 0; i < V(2); i++) { if (value < 4) return true; else return false; }
    return false;
}

MAIN {
    CHECK(int4(falls_through(V(0)), falls_through(V(9)), falls_through(V(2)), falls_through(V(3))) == int4(111, 110, 100, -1));
    CHECK(first_pair(V(14)) == 27 && first_pair(V(11)) == 0);

    int a = V(1), b = V(2), rounds = 0;
    do {
        int kept = a;
        a = b;
        b = kept;
        if (++rounds < 2) continue;
        a += 10;
    } while (rounds < V(3));
    CHECK(a == 12 && b == 11);

    int sum = 0;
    [unroll] for (int i = 0; i < 8; i++) {
        if (i == V(2)) continue;
        if (i == V(5)) break;
        sum += i;
    }
    CHECK(sum == 8);
    [flatten] if (int doubled = sum * 2) sum = doubled; else sum = -1;
    CHECK(sum == 16);

    int walked = rounds = 0;
    for (; int stride = V(5) - walked; walked += stride) {
        rounds++;
        stride = 2;
        if (walked < 4) continue;
        stride = 1;
    }
    CHECK(rounds == 3);

    int visited = 0, passes = 0;
    for (int at = 0; at < V(9); at = successor(at)) {
        if (at == 3) continue;
        if (at == 5) break;
        visited = visited * 10 + at + 1;
    }
    do { if (++passes == V(2)) continue; visited++; } while (is_small(passes));
    CHECK(visited == 138 && passes == 4);
}
