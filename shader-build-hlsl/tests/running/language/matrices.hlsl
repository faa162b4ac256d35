#include "check.hlsli"

void bump(inout float2 pair) { pair += 10; }

MAIN {
    float2x3 m = float2x3(1, 2, 3, 4, 5, 6) * V(1.0);
    CHECK(m[1] == float3(4, 5, 6));
    CHECK(m._m01 == 2 && m._21 == 4 && m[V(1)][V(2)] == 6);
    CHECK(mul(m, float3(1, 10, 100)) == float2(321, 654));
    CHECK(mul(float2(1, 10), m) == float3(41, 52, 63));
    CHECK(mul(m, transpose(m)) == float2x2(14, 32, 32, 77));
    CHECK(mul((int2x3)m, int3x1(1, 1, 1)) == int2x1(6, 15));
    CHECK((float2x2)m == float2x2(1, 2, 4, 5));
    CHECK((float4)(float2x2)m == float4(1, 2, 4, 5));
    CHECK(determinant((float2x2)m) == -3);
    CHECK((m > 2) == bool2x3(0, 0, 1, 1, 1, 1));

    m._m00_m12 = m._m12_m00;
    m[V(1)].xy *= 2;
    bump(m._12_13);
    CHECK(m == float2x3(6, 12, 13, 8, 10, 1));
    int2x2 counted = V(3);
    counted++;
    counted <<= int2x2(0, 1, 2, 3);
    CHECK(counted % 7 == int2x2(4, 1, 2, 4));
    float3x2 regrouped = { m[0], m[1] };
    CHECK(regrouped[1] == float2(13, 8));
}
