struct Frame {
    float4x4 view_projection;
    float4 eye;
};
struct Light {
    float4 position;
    float4 color;
};
ConstantBuffer<Frame> frame : register(b0);
StructuredBuffer<Light> lights : register(t0);

float distribution(float n_dot_h, float roughness) {
    float a2 = roughness * roughness * roughness * roughness;
    float d = n_dot_h * n_dot_h * (a2 - 1.0) + 1.0;
    return a2 / (3.14159 * d * d);
}

float3 shade(Light light, float3 world, float3 normal, float3 albedo, float roughness) {
    float3 to_light = light.position.xyz - world;
    float3 l = normalize(to_light);
    float3 h = normalize(l + normalize(frame.eye.xyz - world));
    float3 fresnel = lerp(albedo, float3(1.0, 1.0, 1.0), pow(1.0 - saturate(dot(h, l)), 5.0));
    float3 specular = fresnel * distribution(saturate(dot(normal, h)), roughness);
    return (albedo + specular) * light.color.rgb * saturate(dot(normal, l)) / dot(to_light, to_light);
}
