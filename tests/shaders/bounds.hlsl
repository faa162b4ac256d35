StructuredBuffer<uint> indices : register(t0);
RWStructuredBuffer<uint> part : register(u0);
RWStructuredBuffer<uint> found : register(u1);
groupshared uint group[2];

[numthreads(1, 1, 1)]
void main() {
    uint inside = indices[0], outside = indices[1];
    uint local[2] = { 5, 6 };
    group[0] = 7;
    group[1] = 8;
    local[outside] = group[outside] = part[outside] = 99;
    found[0] = local[inside];
    found[1] = local[outside];
    found[2] = group[inside];
    found[3] = group[outside];
    found[4] = part[inside];
    found[5] = part[outside];
}
