// A resource in a struct, an inlined early return, a loop, and a constant that folds.
struct Source { StructuredBuffer<float> values; uint count; };

StructuredBuffer<float> input;
RWStructuredBuffer<uint> found;

uint first_above(Source source, float limit) {
    for (uint i = 0; i < source.count; i++) {
        if (source.values[i] > limit) return i;
    }
    return source.count;
}

[numthreads(8, 1, 1)]
void main(uint thread : SV_DispatchThreadID) {
    Source source = { input, thread };
    found[thread] = first_above(source, sqrt(16.0));
}
