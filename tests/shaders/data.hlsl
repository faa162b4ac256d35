// Structs and constants whose bytes and values the tests know.

/// The kinds of light.
enum class Kind : uint { Sun = 1, Spot = 4 };

struct Tight { float3 position; uint id; };

// The constant form moves whole fields of the first, and pads one of the second within.
struct Spread { float2 first; float3 second; Tight third; float last; };
struct Outer { Spread inner; };

struct Mixed {
    float first;
    float3 second;
    float2 third;
    float weights[2];
    bool on;
    row_major float2x3 by_rows;
    float2x3 by_columns;
    uint low : 3;
    uint high : 5;
    Kind kind;
};

static const float SCALE = 0.25;
static const int LOWEST = -2147483647 - 1;
static const uint64_t BIG = 1ull << 40;
static const half SMALL = 1.5;
static const float2x3 MATRIX = { 1, 2, 3, 4, 5, 6 };
static const Tight POINTS[2] = { { float3(1, 2, 3), 4 }, { float3(5, 6, 7), 8 } };
static const Kind FAVOURITE = Kind::Spot;
