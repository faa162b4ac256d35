RaytracingAccelerationStructure world : register(t0);
RWStructuredBuffer<float> found : register(u0);

struct [raypayload] Payload { float value : read(caller) : write(caller, closesthit, miss); };

[shader("raygeneration")]
void generation() {
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), 10 };
    Payload payload = { 0 };
    TraceRay(world, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    found[0] = payload.value;
}

[shader("miss")]
void miss(inout Payload payload) { payload.value = 7; }

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) { payload.value = 1; }
