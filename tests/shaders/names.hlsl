// Names and comments that would break generated Rust, or become part of it, if they were copied as they are.

/// ```
/// panic!("a comment became a doctest");
/// ```
///
///     panic!("an indented comment became a doctest");
///
/// "] pub const INJECTED: u32 = 1; #[doc = " \" */ <script> [broken link] {braces} https://example.com
/// rustc refuses a comment that changes the direction of text: ‮ {
struct Option {
    uint type;
    uint self;
    uint self_;
    uint crate;
    uint fn;
    uint _;
};

struct Space0 { float match; };
struct Layout0 { float x; };
struct Api { float x; };
struct f32 { float x; };
struct Self { f32 x; };
struct Default { Option Some; };
struct Main { float x; };
enum Data { None, Some, move };
namespace lights { struct Spot { float angle; }; static const uint COUNT = 3; }
template <typename T> struct Pair { T first, second; };

static const uint f = 1;
static const uint __at = 2;
static const uint REFLECTION_JSON = 3;
static const uint MAIN = 4;

RWStructuredBuffer<Option> impl;
StructuredBuffer<Pair<float> > fields;
ConstantBuffer<Api> a;

[numthreads(1, 1, 1)]
void main() {
    impl[0].type = fields[0].first + a.x;
}
