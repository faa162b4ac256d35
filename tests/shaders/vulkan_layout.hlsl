// Under DXC's layout a `float3` has a stride of 16, so Rust gets a struct for the element.
RWStructuredBuffer<float3> points;

[numthreads(1, 1, 1)]
void main() { points[1] = points[0].zyx; }
