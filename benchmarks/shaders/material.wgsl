struct Frame { view_projection: mat4x4f, eye: vec4f }
struct Light { position: vec4f, color: vec4f }
struct Material { model: mat4x4f, tint: vec4f }
@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> lights: array<Light>;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var albedo_map: texture_2d<f32>;
@group(1) @binding(2) var bilinear: sampler;

fn distribution(n_dot_h: f32, roughness: f32) -> f32 {
    let a2 = roughness * roughness * roughness * roughness;
    let d = n_dot_h * n_dot_h * (a2 - 1.0) + 1.0;
    return a2 / (3.14159 * d * d);
}

fn shade(light: Light, world: vec3f, normal: vec3f, albedo: vec3f, roughness: f32) -> vec3f {
    let to_light = light.position.xyz - world;
    let l = normalize(to_light);
    let h = normalize(l + normalize(frame.eye.xyz - world));
    let fresnel = mix(albedo, vec3f(1.0), pow(1.0 - saturate(dot(h, l)), 5.0));
    let specular = fresnel * distribution(saturate(dot(normal, h)), roughness);
    return (albedo + specular) * light.color.rgb * saturate(dot(normal, l)) / dot(to_light, to_light);
}

struct Vertex { @location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f }
struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

@vertex
fn vs_main(vertex: Vertex) -> Varyings {
    let world = material.model * vec4f(vertex.position, 1.0);
    let normal = (material.model * vec4f(vertex.normal, 0.0)).xyz;
    return Varyings(frame.view_projection * world, world.xyz, normal, vertex.uv);
}

@fragment
fn ps_main(varyings: Varyings) -> @location(0) vec4f {
    let albedo = textureSample(albedo_map, bilinear, varyings.uv) * material.tint;
    var color = albedo.rgb * (SEED);
    for (var i = 0u; i < u32(frame.eye.w); i++) {
        color += shade(lights[i], varyings.world, normalize(varyings.normal), albedo.rgb, albedo.a);
    }
    return vec4f(color, 1.0);
}
