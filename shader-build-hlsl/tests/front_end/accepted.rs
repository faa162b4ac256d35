//! Programs that must be accepted. Their `static_assert`s pin the types and values that the checker finds.

use shader_build_hlsl::Compiler;
use shader_build_hlsl::options::{LanguageVersion, Options};

use crate::{check, check_with, render};

const PRELUDE: &str = "
    template <typename A, typename B> struct Same { static const bool value = false; };
    template <typename A> struct Same<A, A> { static const bool value = true; };
    #define HAS_TYPE(expression, ...) static_assert(Same<decltype(expression), __VA_ARGS__>::value, #expression);
";

#[track_caller]
fn accept(source: &str) {
    assert_eq!(render(&check(&format!("{PRELUDE}{source}"))), "");
}

#[test]
fn a_false_assertion_is_an_error() {
    assert_eq!(check(&format!("{PRELUDE} HAS_TYPE(1, float)"))[0].text, "static assertion failed: 1");
}

#[test]
fn literals_take_the_type_that_they_meet() {
    accept(
        "static uint u; static half h; static double d; static bool b; static int64_t wide;
        HAS_TYPE(u + 1, uint) HAS_TYPE(h * 0.5, half) HAS_TYPE(d * 0.1, double) HAS_TYPE(u * 0.5, float)
        HAS_TYPE(b + b, int) HAS_TYPE(1 << u, uint) HAS_TYPE(wide << u, int64_t) HAS_TYPE(1.xxx, int3)
        HAS_TYPE(b ? 1 : 2.5, float) HAS_TYPE(1ul, uint64_t) HAS_TYPE(1.0l, double) HAS_TYPE(0x1e+1, int)
        static_assert((1 << 40) >> 38 == 4); static_assert(010 + 0x10 + 0b10 + 'a' == 123);
        static_assert(-7 / 2 == -3 && -7 % 2 == -1 && 1u - 2 > 0 && 1.#INF > 1e38);",
    );
}

#[test]
fn specializations_tell_qualified_types_apart() {
    accept(
        "template <typename T> struct Plain { typedef T Type; static const bool was_const = false; };
        template <typename T> struct Plain<const T> { typedef T Type; static const bool was_const = true; };
        static_assert(!Plain<int>::was_const && Plain<const int>::was_const && !Same<int, const int>::value);
        static_assert(Same<Plain<const float2>::Type, float2>::value);
        static int list[2];
        static_assert(!Same<__decltype(list[0]), int>::value);
        static const int fixed[2] = { 1, 2 };
        static_assert(!Same<__decltype(list[0]), __decltype(fixed[0])>::value);
        template <typename T> T any_value() {}
        static_assert(Same<__decltype(any_value<int>()), int>::value);
        namespace traits { template <typename T> static const bool is_int = Same<T, int>::value; }
        static_assert(traits::is_int<int> && !traits::is_int<uint>);
        ByteAddressBuffer bytes; HAS_TYPE(bytes.Load<const float>(0), float)",
    );
}

#[test]
fn constants_of_every_shape_are_evaluated() {
    accept(
        "struct Range { int first; uint2 size; };
        static const uint3 group = uint3(8, 4, 1) * 2;
        static const Range ranges[] = { 1, 2, 3, { 4, group.yx } };
        static const int2x2 grid = { 1, 2, 3, 4 };
        static_assert(ranges[1].size.y == 16 && grid._m10 + grid[0][1] == 5 && sizeof(ranges) == 24);
        static_assert(max(group.x, 3u) == 16);
        enum Flags : uint { A = 1, B = A << 3, C };
        static_assert(C == 9); HAS_TYPE(A | B, Flags)",
    );
}

#[test]
fn overloads_rank_as_in_dxc() {
    accept(
        "int2 f(int x); int3 f(float x); int4 f(float2 x); uint2 g(float x); uint3 g(double x);
        struct Base { int a; }; struct Middle : Base {}; struct Last : Middle {};
        float2 h(Base x); float3 h(Middle x);
        static Last last;
        HAS_TYPE(f(1), int2) HAS_TYPE(f(1u), int2) HAS_TYPE(f(1.5), int3) HAS_TYPE(f(1.0h), int3)
        HAS_TYPE(f(int2(1, 2)), int4) HAS_TYPE(g(1), uint2) HAS_TYPE(g(1.0l), uint3) HAS_TYPE(h(last), float3)
        float max(float3 v) { return max(v.x, max(v.y, v.z)); }",
    );
}

#[test]
fn templates_deduce_specialize_and_drop_out() {
    accept(
        "template <bool B, typename T = void> struct If {};
        template <typename T> struct If<true, T> { using Type = T; };
        template <typename T> typename If<sizeof(T) == 4, int2>::Type wide(T x) { return 0; }
        template <typename T> typename If<sizeof(T) != 4, int3>::Type wide(T x) { return 0; }
        template <typename T> T head(T x) { return x; }
        template <typename T, int N> T head(vector<T, N> v) { return v[0]; }
        template <typename T, int N> T head(T list[N]) { return list[0]; }
        template <typename T> using Pair = vector<T, 2>;
        template <typename T> T second(Pair<T> p) { return p.y; }
        template <int N> struct Sum { static const int value = N + Sum<N - 1>::value; };
        template <> struct Sum<0> { static const int value = 0; };
        template <typename T> static const uint bits = 8 * sizeof(T);
        static half list[3];
        HAS_TYPE(wide(1.f), int2) HAS_TYPE(wide(1.l), int3) HAS_TYPE(head(uint3(1, 2, 3)), uint)
        HAS_TYPE(head(list), half) HAS_TYPE(second(float2(1, 2)), float)
        static_assert(Sum<(9 >> 1)>::value == 10 && bits<Pair<double>> == 128);",
    );
}

#[test]
fn members_may_be_defined_outside() {
    accept(
        "struct Plain { static const int count; float f(float x = 1) const; static float g(); float v; };
        const int Plain::count = 3;
        float Plain::f(float y) const { return v * y + g(); }
        float Plain::g() { return count; }
        template <typename T> struct Box { T get(); template <typename U> U as(); T v; };
        template <typename V> V Box<V>::get() { return v; }
        template <typename T> template <typename U> U Box<T>::as() { return (U)get(); }
        float use(Plain p, Box<int> b) { return p.f() + b.as<float>(); }
        static_assert(Plain::count == 3);",
    );
}

#[test]
fn namespaces_and_operators() {
    accept(
        "namespace geo {
            struct V { float x; V operator+(V o) { V r = { x + o.x }; return r; } float operator[](int i) { return x; } };
            float size(V v) { return v.x; }
            namespace detail { static const int two = 2; int2 pick(int2 x); }
        }
        int3 pick(int3 x);
        using namespace geo::detail;
        HAS_TYPE(pick(int2(1, two)), int2) HAS_TYPE(pick(int3(1, 2, 3)), int3)
        float f(geo::V a) { return size(a + a) + a[0]; }",
    );
}

#[test]
fn ambiguous_syntax_is_read_by_meaning() {
    accept(
        "typedef float Real; static const int a = 5, b = 2;
        static_assert((a) - b * 2 == 1); HAS_TYPE((Real)-a, float) HAS_TYPE((float[2])0, float[2])
        struct Early { bool f() { return (low) - 1 < high && high > (low); } int low, high; };
        template <typename T> T same(T x) { return x; }
        struct Base { int T; }; struct Derived : Base { int f() { return (T) - 1; } };
        float names(float sample, float linear, float point) {
            float line = sample, vector = linear, matrix = point;
            unsigned triangle = unsigned(1);
            if (int shared = triangle) line += shared;
            return line < vector || matrix > (line);
        }",
    );
}

#[test]
fn effect_syntax_only_warns() {
    let messages = check(
        "float gain < string name = \"Gain\"; >;
        sampler2D old = sampler_state { Texture = <picture>; };
        SamplerState bilinear { Filter = MIN_MAG_MIP_LINEAR; };
        technique10 Main { pass P0 { SetPixelShader(NULL); } }",
    );
    assert_eq!(messages.iter().filter(|it| it.name.as_deref() == Some("effects-syntax")).count(), 4);
    assert_eq!(messages.len(), 4);
}

#[test]
fn older_rules_hold_by_option() {
    let source = "struct A { float x; }; struct B { float y; };
        float4 f(float4 v, A a) {
            for (int i = 0; i < 2; i++) {}
            B operator = a;
            return v > i && v < 9 ? v : operator.y;
        }";
    let mut options = Options::default();
    options.language.version = LanguageVersion::V2018;
    assert_eq!(render(&check_with(&mut Compiler::default(), &[("old.hlsl", source)], &options).messages), "");
    assert!(check(source).iter().any(|message| message.is_error()));
}

#[test]
fn more_than_variables_can_be_assigned_to() {
    accept(
        "struct A { float x; }; struct B { float y; };
        void bump(inout int i) { i++; }
        void clear(inout B b) { b.y = 0; }
        void f(int i, float4 v, A a) {
            ++i = 2; (i += 1) *= 2; bump(--i);
            (float2)v = 1;
            clear((B)a);
            struct { float z; } unnamed = a;
        }",
    );
}

#[test]
fn types_may_be_named_before_they_are_defined() {
    accept(
        "typedef struct node_s Node;
        struct node_s { vk::BufferPointer<Node> next; float value; };
        float second(struct node_s first) { return first.next.Get().value; }
        void restart() { RayQuery<RAY_FLAG_NONE> query = RayQuery<RAY_FLAG_NONE>(); }",
    );
}
