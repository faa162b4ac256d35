#include "check.hlsli"

template <typename T, int N = 2>
struct Stack {
    T items[N];
    int size;
    void push(T item) { items[size++] = item; }
    template <typename F> T fold(F combine);
};

template <typename T, int N>
template <typename F>
T Stack<T, N>::fold(F combine) {
    T total = items[0];
    for (int i = 1; i < size; i++) total = combine(total, items[i]);
    return total;
}

template <typename T> struct Sum { T operator()(T a, T b) { return a + b; } };

template <uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const uint value = 1; };

template <typename T> struct Traits { typedef T Scalar; static const int length = 1; };
template <typename T, int N> struct Traits<vector<T, N> > { using Scalar = T; static const int length = N; };

template <template <typename> class Combine, typename T> T with_itself(T x) { Combine<T> combine; return combine(x, x); }
template <typename T> struct Rebound;
template <template <typename> class Holder, typename T> struct Rebound<Holder<T> > { typedef Holder<float> Type; };

template <typename T> T halved(T x) { return x / 2; }
template <> uint halved<uint>(uint x) { return 99; }
template <typename T, int N> T last(vector<T, N> v) { return v[N - 1]; }
struct Doubling { int apply(int x) { return 2 * x; } static Doubling make() { return (Doubling)0; } };
struct Negating { int apply(int x) { return -x; } };
template <typename Map> int mapped(int x, Map map = Doubling::make()) { return map.apply(x); }
template <typename T> void exchange(inout T a, inout T b) { T kept = a; a = b; b = kept; }

// A template sees what precedes it, and what the namespaces of its arguments have.
static const int level = 1;
int pick(float) { return 1; }
namespace early {
    template <typename T> int sees(T) { return level * 100 + pick(1u) * 10 + length(1.0); }
    static const int level = 2;
}
int pick(uint) { return 2; }
static float length = 5;
template <typename T> int named(T) { return 1; }
namespace other { struct Tag { int x; }; int named(Tag) { return 2; } }

MAIN {
    CHECK(early::sees(V(0)) == 111 && named((other::Tag)0) == 2);
    Stack<float2, 3> stack = (Stack<float2, 3>)0;
    stack.push(V(1.5));
    stack.push(float2(1, 2));
    Sum<float2> sum;
    CHECK(stack.fold(sum) == float2(2.5, 3.5));

    typename Traits<int3>::Scalar seven = V(7);
    CHECK(Factorial<5>::value == 120 && Traits<int3>::length == 3 && Traits<float>::length == 1);
    CHECK(halved(seven) == 3 && halved<float>(seven) == 3.5 && halved(7u) == 99 && last(int3(1, 2, seven)) == 7);
    CHECK(mapped(seven, (Negating)0) == -7 && mapped<Doubling>(seven) == 14);
    Rebound<Sum<int> >::Type real_sum;
    CHECK(with_itself<Sum>(seven) == 14 && real_sum(0.25, seven) == 7.25);
    exchange(stack.items[0], stack.items[V(1)]);
    CHECK(stack.items[0] == float2(1, 2));
}
