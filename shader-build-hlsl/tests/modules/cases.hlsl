//// a geometry shader
// has: OutputTriangleStrip
struct Vertex { float4 position : SV_Position; float clip : SV_ClipDistance; };
struct Layered { Vertex vertex; uint layer : SV_RenderTargetArrayIndex; };
[maxvertexcount(3)] [instance(2)]
void main(triangle Vertex corners[3], uint layer : SV_GSInstanceID, inout TriangleStream<Layered> stream) {
    for (int i = 0; i < 3; i++) { Layered layered = { corners[i], layer }; stream.Append(layered); }
    stream.RestartStrip();
}
//// tessellation
// has: TessLevelOuter
struct Point { float3 position : POSITION; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float bulge : BULGE; };
Factors factors(InputPatch<Point, 3> points, OutputPatch<Point, 3> moved) {
    Factors result = { points[0].position, 2, moved[1].position.x };
    return result;
}
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("factors")]
Point hull(InputPatch<Point, 3> points, uint index : SV_OutputControlPointID) { return points[index]; }
[domain("tri")]
float4 domain(Factors patch, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> points) : SV_Position {
    return float4(points[0].position * at.x, patch.bulge);
}
//// mesh and amplification shaders
// has: OpEmitMeshTasksEXT
// has: PerPrimitiveEXT
struct Payload { float heights[4]; };
struct Vertex { float4 position : SV_Position; float2 uv : UV; };
struct Face { bool culled : SV_CullPrimitive; uint material : MATERIAL; };
groupshared Payload work;
[numthreads(4, 1, 1)]
void amplify(uint thread : SV_GroupIndex) { work.heights[thread] = thread; DispatchMesh(1, 1, 1, work); }
[numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint thread : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[3], out indices uint3 triangles[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[thread].position = given.heights[thread];
    corners[thread].uv.y = 1;
    triangles[0] = uint3(0, 1, 2);
    faces[0] = (Face)0;
}
//// the stages of ray tracing
// has: OpTraceRayKHR
// has: OpReportIntersectionKHR
struct Payload { float3 color; };
struct Hit { float2 at; };
RaytracingAccelerationStructure scene;
RWTexture2D<float4> picture;
[shader("raygeneration")] void generate() {
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 100 };
    Payload carried = (Payload)0;
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, carried);
    CallShader(0, carried);
    picture[DispatchRaysIndex().xy] = carried.color.xyzz;
}
[shader("intersection")] void intersect() { Hit hit = { ObjectRayOrigin().xy }; ReportHit(RayTCurrent(), 0, hit); }
[shader("anyhit")] void any_hit(inout Payload carried, Hit hit) { if (hit.at.x > 1) IgnoreHit(); carried.color += 1; }
[shader("closesthit")] void closest(inout Payload carried, Hit hit) { carried.color = mul(ObjectToWorld3x4(), hit.at.xyxy); }
[shader("miss")] void miss(inout Payload carried) { carried.color = WorldRayDirection(); }
[shader("callable")] void callable(inout Payload carried) { carried.color *= 2; }
//// a ray query, a heap, and a buffer pointer
// has: OpRayQueryProceedKHR
// has: NonUniform
struct Node { vk::BufferPointer<Node> next; float weight; };
struct Push { vk::BufferPointer<Node> first; };
[[vk::push_constant]] Push push;
[[vk::constant_id(3)]] const float reach = 10;
[numthreads(1, 1, 1)] void main(uint thread : SV_DispatchThreadID) {
    RaytracingAccelerationStructure scene = ResourceDescriptorHeap[0];
    RWStructuredBuffer<float> results = ResourceDescriptorHeap[NonUniformResourceIndex(thread)];
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, reach };
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 0xff, ray);
    while (query.Proceed()) {}
    results[0] = query.CommittedRayT() * push.first.Get().next.Get().weight;
}
//// textures, counters and packed constants
// has: OpImageDrefGather
// has: Offset 36
Texture2D<float> shadows[4];
TextureCubeArray sky;
Texture2DMS<float4> samples;
Buffer<uint2> pairs;
SamplerState linear_sampler;
SamplerComparisonState comparer;
AppendStructuredBuffer<float3> found;
cbuffer Packed : register(b1, space2) { row_major float2x3 skew : packoffset(c0); uint light : packoffset(c2.y); };
float exposure;
float4 main(centroid float4 at : AT, nointerpolation uint index : INDEX, out float depth : SV_DepthGreaterEqual) : SV_Target {
    uint width, height, levels;
    shadows[light].GetDimensions(0, width, height, levels);
    clip(at.x);
    found.Append(mul(pairs[index], skew));
    depth = shadows[1].mips[levels][at.xy] + ddx(at.y) * exposure;
    return shadows[light].GatherCmp(comparer, at.xy, at.z, int2(1, 0)) + sky.SampleBias(linear_sampler, at, 1) + samples.Load(at.xy, 2);
}
//// refused: depends on the path taken
Texture2D a, b;
float4 main(float4 at : SV_Position) : SV_Target { Texture2D chosen = a; if (at.x > 1) chosen = b; return chosen[at.xy]; }
//// refused: calls itself
float again(float x) { return again(x); }
float4 main() : SV_Target { return again(1); }
//// what Vulkan lacks, where no entry point reaches it
sampler2D old;
float4 unused(float2 uv) { abort(); return tex2Dlod(old, uv.xyxy) * GetRenderTargetSampleCount(); }
float4 main() : SV_Target { return 1; }
//// refused: no counterpart in Vulkan
float4 main() : SV_Target { return GetRenderTargetSampleCount(); }
//// a barrier by flags
// has: OpControlBarrier %uint_2 %uint_2 %uint_264
// has: OpMemoryBarrier %uint_1 %uint_2120
[numthreads(2, 1, 1)] void main() { Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE); Barrier(UAV_MEMORY, DEVICE_SCOPE); }
//// refused: cannot have the type
float1x4 main() : SV_Position { return 0; }
//// an alias of an inline type with a capability
// has: OpCapability Int8
using Byte [[vk::ext_capability(39)]] = vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >, vk::Literal<vk::integral_constant<uint, 0> > >;
[[vk::ext_instruction(113)]] Byte narrow(uint word);
[[vk::ext_instruction(113)]] uint widen(Byte byte);
RWStructuredBuffer<uint> words;
[numthreads(1, 1, 1)] void main() { words[0] = widen(narrow(words[1])); }
//// inline types that the compiler has too are declared once
// has: OpTypeSampledImage
template<uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
typedef vk::SpirvOpaqueType<27, Texture2D> Combined;
[[vk::ext_instruction(86)]] Combined combine(Texture2D image, SamplerState how);
[[vk::ext_instruction(87)]] float4 sample_of(Combined image, float2 at);
[[vk::ext_instruction(84)]] vk::SpirvOpaqueType<24, float4, Word<4> > flip(float4x4 matrix_);
[[vk::ext_instruction(83)]] vk::SpirvOpaqueType<26> same(SamplerState how);
Texture2D picture;
SamplerState how;
float4 main(float4x4 at : AT) : SV_Target { flip(at); same(how); return sample_of(combine(picture, how), at[0].xy); }
//// an inline ray query lives in a variable
// lacks: OpConstantNull
typedef vk::SpirvOpaqueType<4472> Query;
[[vk::ext_instruction(4477)]] bool proceed([[vk::ext_reference]] Query query);
RWStructuredBuffer<uint> words;
[numthreads(1, 1, 1)] void main() { Query query; while (proceed(query)) words[0]++; }
//// an inline instruction ends its block
struct Payload { float hits; };
[[vk::ext_instruction(4448)]] void ignore();
[shader("anyhit")] void main(inout Payload carried, BuiltInTriangleIntersectionAttributes hit) { if (hit.barycentrics.x > 0) ignore(); carried.hits++; }
//// refused: takes two `vk::Literal`s
[[vk::ext_instruction(1)]] vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >[2], vk::Literal<vk::integral_constant<uint, 0> > > make();
[numthreads(1, 1, 1)] void main() { make(); }
//// refused: takes two `vk::Literal`s
[[vk::ext_instruction(1)]] vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 7> >, vk::Literal<vk::integral_constant<uint, 0> > > make();
[numthreads(1, 1, 1)] void main() { make(); }
//// refused: takes a scalar type
[[vk::ext_instruction(1)]] vk::SpirvOpaqueType<23, float2, vk::Literal<vk::integral_constant<uint, 2> > > make();
[numthreads(1, 1, 1)] void main() { make(); }
//// refused: length above 0
[[vk::ext_instruction(1)]] vk::SpirvOpaqueType<28, float, vk::Literal<vk::integral_constant<uint, 2> > > make();
[numthreads(1, 1, 1)] void main() { make(); }
//// refused: declares no type
[[vk::ext_instruction(1)]] vk::SpirvOpaqueType<61> make();
[numthreads(1, 1, 1)] void main() { make(); }
//// refused: has no values
[[vk::ext_instruction(1)]] vk::SpirvOpaqueType<19> make();
[numthreads(1, 1, 1)] void main() { make(); }
//// refused: has no opcode
[[vk::ext_instruction(1)]] vk::ext_type<3> make();
[numthreads(1, 1, 1)] void main() { make(); }
//// refused: made of itself
[[vk::ext_type_def(0, 29)]] void define([[vk::ext_reference]] vk::ext_type<0> element);
[numthreads(1, 1, 1)] void main() { vk::ext_type<0> self; define(self); }
//// refused: no binding can be made
vk::SpirvOpaqueType<26> how;
[[vk::ext_instruction(83)]] vk::SpirvOpaqueType<26> same(vk::SpirvOpaqueType<26> value);
[numthreads(1, 1, 1)] void main() { same(how); }
//// refused: `OpIAdd` takes at least 2 operands
[[vk::ext_instruction(128)]] uint add(uint left);
[numthreads(1, 1, 1)] void main() { add(1); }
//// refused: has no result
[[vk::ext_instruction(225)]] uint fence(uint scope, uint semantics);
[numthreads(1, 1, 1)] void main() { fence(1, 72); }
//// refused: cannot be used in `vk::ext_instruction`
[[vk::ext_instruction(71)]] void decorate(uint target);
[numthreads(1, 1, 1)] void main() { decorate(1); }
//// refused: no instruction set `GLSL.std.460`
[[vk::ext_instruction(13, "GLSL.std.460")]] float sine(float angle);
[numthreads(1, 1, 1)] void main() { sine(1); }
//// refused: `Pow` takes 2 operands
[[vk::ext_instruction(26, "GLSL.std.450")]] float power(float base);
[numthreads(1, 1, 1)] void main() { power(1); }
//// refused: `Component` takes `vk::ext_decorate` with 1 operand
float4 main([[vk::ext_decorate(31)]] float shade : SHADE) : SV_Target { return shade; }
//// refused: `DenormPreserve` takes `vk::ext_execution_mode` with 1 operand
[numthreads(1, 1, 1)] void main() { vk::ext_execution_mode(4459); }
//// an unbounded parameter takes a row, or a local array
// has: %grid %uint_4
// has: %second
Texture2D<uint> grid[2][3], first, second;
RWStructuredBuffer<uint> o;
uint load(Texture2D<uint> all[], uint at) { return all[at].Load(0); }
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { Texture2D<uint> both[2] = { first, second }; o[0] = load(grid[1], 1) + load(both, i); }
//// refused: the parameter needs a length
RWStructuredBuffer<uint> o;
uint second(uint values[]) { return values[1]; }
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { uint values[2] = { 1, 2 }; o[0] = second(values); }
//// a resource is first assigned in a loop
// has: OpImageFetch
// has: OpPhi %uint %uint_0
Texture2D<uint> all[4];
RWStructuredBuffer<uint> o;
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { Texture2D<uint> last; while (i-- > 0) if (o[i]) last = all[i]; o[0] = last.Load(0); }
//// refused: this texture is read-only
Texture2D<uint> counts;
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { InterlockedAdd(counts[i.xx], 1); }
//// refused: not the format R16ui
[[vk::image_format("r16ui")]] RWTexture2D<uint> counts;
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { InterlockedAdd(counts[i.xx], 1); }
//// a method of a read-only texel changes a copy
// lacks: OpImageWrite
struct Texel { float2 value; void clear() { value = 0; } };
Texture2D<Texel> texels;
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { texels[i.xx].clear(); }
//// refused: the scope of a clock
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { vk::ReadClock(0); }
//// refused: this property of a hit
RWStructuredBuffer<uint> o;
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = PrimitiveIndex(); }
//// refused: only one type of hit attributes
struct A { float x; };
struct B { float y; };
[shader("intersection")] void main() { ReportHit(1, 0, (A)1); ReportHit(1, 0, (B)1); }
//// refused: only one payload
struct Payload { float x; };
groupshared Payload a, b;
[shader("amplification")] [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { if (i) DispatchMesh(1, 1, 1, a); else DispatchMesh(1, 1, 1, b); }
//// refused: more than one promise about depth
[shader("pixel")] void main(out float a : SV_DepthGreaterEqual, out float b : SV_DepthLessEqual) { a = 0; b = 1; }
//// refused: more than one size of its thread group
[numthreads(2, 1, 1)] [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {}
//// refused: does not fit 32 bits
[numthreads(65536, 65536, 2)] void main() {}
//// refused: a compute shader has no `vk::post_depth_coverage`
[[vk::post_depth_coverage]] [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {}
//// a hull shader waits for its group
// has: OpControlBarrier %uint_2 %uint_1
struct V { float4 p : P; };
struct F { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
F f() { return (F)1; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("f")]
V main(InputPatch<V, 3> points) { GroupMemoryBarrierWithGroupSync(); return points[0]; }
//// refused: the number of the hull shader's control points
struct V { float4 p : P; };
struct F { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
F f(OutputPatch<V, 4> points) { return (F)points[3].p.x; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("f")]
V main(InputPatch<V, 3> points) { return points[0]; }
//// an input's array of structs takes a computed index
struct Layer { float weight : WEIGHT; };
struct V { float4 p : SV_Position; Layer layers[2] : LAYER; };
uint chosen;
[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) { V w = v[0]; w.p = v[0].layers[chosen].weight; s.Append(w); }
//// a mesh shader writes a part of a precise output
// has: NoContraction
struct V { float4 p : SV_Position; precise float2x2 m : M; };
float scale;
[outputtopology("triangle")] [numthreads(1, 1, 1)] void main(out vertices V v[3], out indices uint3 t[1]) { v[0].m[1][0] = scale * scale; }
//// refused: a read of an output
struct V { float4 p : SV_Position; bool flags[2][1] : FLAGS; };
[outputtopology("triangle")] [numthreads(1, 1, 1)] void main(out vertices V v[3], out indices uint3 t[1]) { v[0].flags[1][0] = true; }
//// refused: locations of this value do not fit
float4 main([[vk::location(4294967295)]] float4x4 m : M) : SV_Position { return m[1]; }
//// refused: between stages needs a length
float4 main(float4 colors[] : COLOR) : SV_Target { return colors[1]; }
//// refused: only 32-bit floats
float4 main(float16_t4 color : COLOR) : SV_Target { return EvaluateAttributeCentroid(color); }
//// refused: `a` cannot lie at byte 2
struct S { [[vk::offset(2)]] uint a; };
StructuredBuffer<S> all;
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {}
//// refused: the next place for it is 16
cbuffer C { float3 straddling : packoffset(c0.z); }
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {}
//// a bit-field of no bits ends its word
// has: OpMemberDecorate %S 1 Offset 4
struct S { uint a : 3; uint : 0; uint b : 3; };
RWStructuredBuffer<S> all;
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { all[0] = all[1]; all[2].b = i; }
//// refused: cannot have a name
struct S { uint a : 0; };
//// refused: expected a `float` here, not a `Texture2D
struct S { float f; Texture2D t; };
void f(S s) { float2 both = { s }; }
//// refused: no array without a length
StructuredBuffer<uint[]> all;
//// refused: which has no address
uint f(vk::BufferPointer<Texture2D> p) { return p.Get().Load(0).x; }
//// refused: a power of two
uint f(vk::BufferPointer<uint> p) { return vk::reinterpret_pointer_cast<uint, 3>(p).Get(); }
//// refused: can be a `vk::combinedImageSampler`
[[vk::combinedImageSampler]] RWTexture2D<float4> image;
//// refused: passed in another way
void f(out uint x);
void f(inout uint x) { x++; }
//// refused: more than one namespace
namespace a { static const uint k = 1; }
namespace b { static const uint k = 2; }
using namespace a;
using namespace b;
static uint chosen = k;
//// refused: depends on the path taken
Buffer<uint> a, b;
RWBuffer<uint> sums;
[numthreads(1, 1, 1)] void main(uint n : SV_GroupIndex) {
    Buffer<uint> last;
    for (uint i = 0; i < n; i++) {
        if (i > 0) sums[i] = last[0];
        if (sums[0] > 1) last = a; else last = b;
    }
}
//// a loop may leave different resources in a variable that nothing reads afterwards
Buffer<uint> a, b;
RWBuffer<uint> sums;
[numthreads(1, 1, 1)] void main(uint n : SV_GroupIndex) {
    Buffer<uint> last;
    for (uint i = 0; i < n; i++) {
        if (sums[0] > 1) { last = a; sums[i] = last[0]; } else { last = b; sums[i] = last[1]; }
    }
}
//// refused: would be 4294967296
enum Wrapping : uint { Last = 0xffffffff, Beyond };
//// elements of a resource array meet with indices of both signs
Texture2D<uint> textures[8];
RWStructuredBuffer<int> data;
[numthreads(1, 1, 1)] void main() {
    Texture2D<uint> chosen = textures[0];
    if (data[0]) chosen = textures[data[1]];
    for (int i = 0; i < data[2]; i++) { data[3] += chosen.Load(0); chosen = textures[i]; }
}
//// a non-uniform index comes round a loop
// has: SampledImageArrayNonUniformIndexing
// has: StorageBufferArrayNonUniformIndexing
Texture2D<uint> textures[8];
RWStructuredBuffer<uint> buffers[8];
[numthreads(8, 1, 1)] void main(uint thread : SV_GroupIndex) {
    uint index = 0, next = 1;
    RWStructuredBuffer<uint> target = buffers[0];
    for (uint i = 0; i < 4; i++) {
        target[i] = textures[index + 1].Load(0);
        index = next;
        next = NonUniformResourceIndex(thread);
        target = buffers[next];
    }
}
//// a non-uniform index passes through local arrays
// has: SampledImageArrayNonUniformIndexing
// has: StorageBufferArrayNonUniformIndexing
Texture2D<uint> textures[8];
RWStructuredBuffer<uint> buffers[8];
[numthreads(8, 1, 1)] void main(uint thread : SV_GroupIndex, uint3 group : SV_GroupID) {
    uint written[2] = { 0, 0 }, fixed[2] = { 0, NonUniformResourceIndex(thread) };
    written[group.x] = NonUniformResourceIndex(thread);
    buffers[fixed[group.y]][0] = textures[written[1]].Load(0);
}
//// a loop leaves a uniform index uniform
// lacks: StorageBufferArrayNonUniformIndexing
Texture2D<uint> textures[8];
RWStructuredBuffer<uint> buffers[8];
[numthreads(8, 1, 1)] void main(uint thread : SV_GroupIndex) {
    uint index = 0;
    for (uint i = 0; i < 4; i++) { buffers[i][0] = textures[index].Load(0); index = NonUniformResourceIndex(thread); }
}
//// a raw buffer's long atomics widen their operands
// has: OpAtomicUMax %ulong
// has: OpAtomicSMin %ulong
RWByteAddressBuffer bytes;
[numthreads(8, 1, 1)] void main(uint thread : SV_GroupIndex) {
    bytes.InterlockedAdd64(0, thread);
    bytes.InterlockedMax64(8, 5);
    bytes.InterlockedMin64(16, -5);
}
//// refused: cannot be a bit-field
struct Counts { uint low : 4; uint high : 4; };
groupshared Counts counts;
[numthreads(8, 1, 1)] void main() { InterlockedAdd(counts.low, 1); }
//// the condition of a do loop ends the invocation
struct Payload { int count; };
bool is_last(int count) { if (count == 3) IgnoreHit(); return count > 8; }
[shader("anyhit")] void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    do payload.count++; while (!is_last(payload.count));
}
//// a step that may never end
RWStructuredBuffer<int> data;
int next(int i) { if (data[0]) { while (true) data[1]++; } return i + 1; }
[numthreads(1, 1, 1)] void main() { for (int i = 0; i < data[2]; i = next(i)) data[i] = 1; }
//// a computed component of a swizzle is written alone
// has: OpAtomicIAdd
// lacks: OpLoad %v4uint
RWStructuredBuffer<uint4> data;
[numthreads(2, 1, 1)] void main(uint thread : SV_GroupIndex) {
    data[0].wy[thread] = 1;
    InterlockedAdd(data[1].zx[thread], 1);
}
//// refused: compares only floats
Texture2D<int> numbers;
SamplerComparisonState comparer;
float4 main(float2 uv : UV) : SV_Target { return numbers.SampleCmp(comparer, uv, 1); }
