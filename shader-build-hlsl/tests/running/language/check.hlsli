[[vk::binding(0)]] StructuredBuffer<uint> zeros;
// For each line: 1 if its checks ran and held, and more if one failed.
[[vk::binding(1)]] RWStructuredBuffer<uint> verdicts;

#define CHECK(...) verdicts[__LINE__] |= all(__VA_ARGS__) ? 1 : 2
#define MAIN [numthreads(1, 1, 1)] void main()

// A value that the compiler can fold in one run, and cannot in the other.
#if HIDDEN
#define V(x) (zeros[0] == 0 ? (x) : 0)
#else
#define V(x) (x)
#endif
