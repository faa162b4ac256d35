//// a misspelt variable
float4 main(float4 color : COLOR) : SV_Target { return colour; }
//// a misspelt intrinsic
float4 main(float3 n : NORMAL) : SV_Target { return float4(normalise(n), 1); }
//// a misspelt field
struct Input { float4 position : SV_Position; };
float4 main(Input input) : SV_Target { return input.positon; }
//// a misspelt type
flaot4 tint;
float4 main() : SV_Target { return tint * 2; }
//// a misspelt method
Texture2D albedo; SamplerState bilinear;
float4 main(float2 uv : UV) : SV_Target { return albedo.sample(bilinear, uv); }
//// a misspelt attribute
[numthread(8, 8, 1)] void other() {}
float4 main() : SV_Target { return 0; }
//// names from GLSL
float4 main(float4 a : A) : SV_Target { vec3 b = a.xyz; return mix(a, b.xyzz, 0.5); }
//// sampling as in Direct3D 9
sampler2D albedo;
float4 main(float2 uv : UV) : SV_Target { return tex2D(albedo, uv); }
//// a function used before its declaration
float4 main() : SV_Target { return shade(); }
float4 shade() { return 1; }
//// a missing namespace
namespace lighting { float ambient() { return 0.1; } }
float4 main() : SV_Target { return ambient(); }
//// a missing semicolon
float4 main() : SV_Target {
    float a = 1
    return a;
}
//// a missing semicolon after a struct
struct Light { float3 color; }
float4 main() : SV_Target { return 0; }
//// a missing parenthesis
float4 main(float x : X) : SV_Target { return saturate((x + 1) * 2; }
//// a missing brace
float one() {
    if (true) { return 1;
    return 0;
}
float4 main() : SV_Target { return one(); }
//// a missing include
#include "comon.hlsli"
float4 main() : SV_Target { return 0; }
//// a missing #endif
#ifdef SHADOWS
float4 main() : SV_Target { return 0; }
//// too few arguments for a macro
#define SCALE(x, by) ((x) * (by))
float4 main() : SV_Target { return SCALE(1); }
//// a fault inside a macro
#define RED(c) (c).red
#define TWICE_RED(c) (2 * RED(c))
float4 main(float4 c : C) : SV_Target { return TWICE_RED(c); }
//// a keyword as a name
float4 main(float4 c : C) : SV_Target { float4 out = c; return c; }
//// a vector that is too short
float4 main(float3 color : COLOR) : SV_Target { return color; }
//// a vector that is too long
float4 main(float4 c : C) : SV_Target { float3 rgb = c; return rgb.rgbb; }
//// one argument for a vector
float4 main() : SV_Target { return float4(1.0); }
//// too many values in a list
static const float weights[3] = { 0.1, 0.2, 0.3, 0.4 };
float4 main() : SV_Target { return weights[0]; }
//// a constructor for a struct
struct Hit { float t; uint id; };
float4 main() : SV_Target { Hit hit = Hit(1.0, 2); return hit.t; }
//// a swizzle past the end
float4 main(float2 uv : UV) : SV_Target { return uv.xyzw; }
//// `*` for a matrix product
float4x4 transform;
float4 main(float4 p : P) : SV_Target { return transform * p; }
//// `mul` with one argument
float4 main(float4 p : P) : SV_Target { return mul(p); }
//// `^` for a power
float4 main(float x : X) : SV_Target { return x ^ 2; }
//// too few arguments
float scale(float x, float by) { return x * by; }
float4 main() : SV_Target { return scale(1); }
//// an argument of the wrong type
float luma(float3 color) { return color.g; }
float luma(float4 color) { return color.g; }
float4 main(float2 uv : UV) : SV_Target { return luma(uv); }
//// an ambiguous call
float pick(float2 a) { return 2; }
float pick(float3 a) { return 3; }
float4 main(float x : X) : SV_Target { return pick(x); }
//// sampling without a sampler
Texture2D albedo;
float4 main(float2 uv : UV) : SV_Target { return albedo.Sample(uv); }
//// a coordinate that is too short
Texture2D albedo;
float4 main(int2 at : AT) : SV_Target { return albedo.Load(at); }
//// writing to a read-only resource
Texture2D<float4> target;
float4 main() : SV_Target { target[uint2(0, 0)] = 1; return 0; }
//// writing to a uniform
float counter;
float4 main() : SV_Target { counter += 1; return counter; }
//// writing to a constant
float4 main(float x : X) : SV_Target { const float y = x; y = 2; return y; }
//// a value for an `out` parameter
void split(float x, out float whole) { whole = floor(x); }
float4 main(float x : X) : SV_Target { split(x, x + 1); return x; }
//// an array sized by a uniform
const int count = 4;
float4 main() : SV_Target { float values[count]; return 0; }
//// an index past the end
float4 main(float3 v : V) : SV_Target { return v[3]; }
//// a vector as a condition
float4 main(float3 v : V) : SV_Target { if (v > 0) return 1; return 0; }
//// `?:` on vectors
float4 main(float4 v : V) : SV_Target { return v > 0 ? v : 0; }
//// `=` for `==`
float4 main(int mode : MODE) : SV_Target { if (mode = 1) return 1; return 0; }
//// a name defined twice
float4 main() : SV_Target { float a = 1; float a = 2; return a; }
//// a missing return
float side(float x) { if (x > 0) return 1; }
float4 main(float x : X) : SV_Target { return side(x); }
//// an output that is not set
void hit(float t, out float distance) { if (t > 0) distance = t; }
float4 main(float t : T) : SV_Target { float d; hit(t, d); return d; }
//// a variable used before it is set
float4 main(float x : X) : SV_Target { float sum; return sum + x; }
//// a reference parameter
void twice(float &x) { x *= 2; }
float4 main() : SV_Target { return 0; }
//// a fault inside a template
template <typename T> T first(T v) { return v.first; }
float4 main(float4 v : V) : SV_Target { return first(v); }
