// Direct3D packs all of this in ways that WGSL cannot declare.
struct Step { float time; float3 wind; float weights[2]; row_major float2x2 turn; bool reversed; };
struct Particle { float mass; float3 position; };

ConstantBuffer<Step> step;
RWStructuredBuffer<Particle> particles;
RWStructuredBuffer<uint> total;
groupshared uint moved;

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Particle particle = particles[id];
    particle.position.xy = mul(step.turn, particle.position.xy);
    particle.position += step.wind * step.weights[id] * (step.reversed ? -step.time : step.time);
    particles[id] = particle;

    if (id == 0) moved = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(moved, (uint)particle.mass);
    GroupMemoryBarrierWithGroupSync();
    if (id == 0) total[0] = moved;
}
