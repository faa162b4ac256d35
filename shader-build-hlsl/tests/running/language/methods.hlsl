#include "check.hlsli"

struct Counter {
    int count;
    static const int step = 2;
    static int made;
    void advance() { count += step; }
    int twice() { advance(); this.advance(); return count; }
    static Counter starting_at(int count) { Counter counter; counter.count = count; made++; return counter; }
};
static int Counter::made = 0;

struct Scaled : Counter {
    int scale;
    int thrice() { int tripled(int x); return tripled(count); }
    int twice() { return Counter::twice() * scale; }
};

struct Complex {
    float re, im;
    Complex operator*(Complex other) { Complex product = { re * other.re - im * other.im, re * other.im + im * other.re }; return product; }
    bool operator==(Complex other) { return re == other.re && im == other.im; }
    float operator[](int part) { return part ? im : re; }
    float operator()(float x) { return re + im * x; }
};

int tripled(int x) { return 3 * x; }
int count_of(Counter counter) { return counter.count; }
void reset(inout Counter counter) { counter.count = 0; }

MAIN {
    Counter counters[2] = { Counter::starting_at(V(1)), Counter::starting_at(V(5)) };
    CHECK(counters[V(1)].twice() == 9 && counters[1].count == 9 && counters[0].count == 1 && Counter::made == 2);

    Scaled scaled = { V(1), 3 };
    CHECK(scaled.twice() == 15 && count_of(scaled) == 5 && scaled.thrice() == 15);
    reset(scaled);
    CHECK(scaled.count == 0 && scaled.scale == 3);

    Complex i = { 0, V(1) }, minus_one = { -1, 0 };
    CHECK(i * i == minus_one && (i * minus_one)[V(1)] == -1 && i(4) == 4);
}
