//! What is drawn, whichever API draws it.

use std::f32::consts::{PI, TAU};

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Vec2, Vec3, vec2, vec3};

use crate::shaders::arrange::Arrangement;
use crate::shaders::scene::{Frame, Material, Vertex};

/// The width and height of the shadow map.
pub const SHADOW_SIZE: u32 = 2048;
/// The width and height of each pattern.
pub const PATTERN_SIZE: u32 = 256;

/// The camera and the sun, for a picture of this width and height.
pub fn frame([width, height]: [u32; 2]) -> Frame {
    let (eye, sun) = (vec3(0.0, 4.3, 13.0), vec3(-0.78, 0.52, 0.30).normalize());
    let projection = directx::perspective(0.50, width as f32 / height as f32, 0.5, 200.0);
    let view_projection = projection * look_at_mat4(eye, vec3(0.0, 0.35, 0.6), Vec3::Y);
    let sun_projection =
        directx::orthographic(-11.0, 11.0, -11.0, 11.0, 0.0, 40.0) * look_at_mat4(sun * 20.0, Vec3::ZERO, Vec3::Y);
    Frame { view_projection, clip_to_world: view_projection.inverse(), sun_projection, eye, sun }
}

/// The push constants of the compute pass, `time` seconds in.
pub fn arrangement(time: f32) -> Arrangement {
    Arrangement { time, material_count: SURFACES.len() as u32 - 1 }
}

/// The vertices and triangles of a unit sphere.
pub fn sphere() -> (Vec<Vertex>, Vec<u16>) {
    const RINGS: u16 = 32;
    const SEGMENTS: u16 = 64;
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for ring in 0..=RINGS {
        for segment in 0..SEGMENTS {
            let (radius, y) = (PI * f32::from(ring) / f32::from(RINGS)).sin_cos();
            let around = Vec2::from_angle(TAU * f32::from(segment) / f32::from(SEGMENTS)) * radius;
            vertices.push(Vertex { position: vec3(around.x, y, around.y) });
            let (here, next) = (ring * SEGMENTS + segment, ring * SEGMENTS + (segment + 1) % SEGMENTS);
            if ring < RINGS {
                indices.extend([here, next, here + SEGMENTS, next, next + SEGMENTS, here + SEGMENTS]);
            }
        }
    }
    (vertices, indices)
}

/// Two colours, where the second shows, and the gloss.
type Surface = ([u8; 3], [u8; 3], fn(Vec2) -> bool, f32);

const CREAM: [u8; 3] = [244, 234, 216];
const NAVY: [u8; 3] = [22, 44, 84];

/// The floor's comes first.
const SURFACES: [Surface; 8] = [
    ([206, 198, 190], [172, 166, 164], |uv| (uv.x < 0.5) == (uv.y < 0.5), 0.55),
    ([222, 84, 34], CREAM, |uv| (uv.y * 7.0 + (uv.x * TAU * 2.0).cos() * 0.22).fract() < 0.3, 1.0),
    ([12, 128, 140], CREAM, |uv| ((uv * 6.0).fract() - 0.5).length() < 0.24, 0.9),
    (CREAM, NAVY, |uv| ((uv.x * 6.0).fract() < 0.5) == ((uv.y * 6.0).fract() < 0.5), 0.8),
    ([244, 176, 40], [120, 60, 20], |uv| (uv.y - 0.5).abs() < 0.09, 1.0),
    (NAVY, [240, 190, 90], |uv| (uv * 6.0).fract().min_element() < 0.09, 1.0),
    (CREAM, [200, 40, 56], |uv| (uv.x * 3.0).fract() < 0.5, 0.7),
    ([84, 150, 92], CREAM, |uv| (uv.y * 5.0 + ((uv.x * 6.0).fract() - 0.5).abs()).fract() < 0.3, 0.5),
];

/// One material for each pattern.
pub fn materials() -> Vec<Material> {
    (0..).zip(SURFACES).map(|(pattern, (.., gloss))| Material { pattern, gloss }).collect()
}

/// The number of mip levels of a pattern.
pub const PATTERN_LEVELS: u32 = PATTERN_SIZE.ilog2() + 1;

/// The sRGB texels of each pattern, level after level.
pub fn patterns() -> impl Iterator<Item = Vec<u8>> {
    SURFACES.into_iter().map(|(first, second, shows, _)| {
        let mut size = PATTERN_SIZE as usize * 2;
        let at = |index: usize| (vec2((index % size) as f32, (index / size) as f32) + 0.5) / size as f32;
        let mut coverage: Vec<f32> = (0..size * size).map(|index| f32::from(u8::from(shows(at(index))))).collect();
        let mut texels = Vec::new();
        while size > 1 {
            let corners = (0..size).step_by(2).flat_map(|y| (0..size).step_by(2).map(move |x| y * size + x));
            coverage = corners
                .map(|at| (coverage[at] + coverage[at + 1] + coverage[at + size] + coverage[at + size + 1]) / 4.0)
                .collect();
            size /= 2;
            for share in &coverage {
                let mix = |channel: usize| {
                    (f32::from(first[channel]) * (1.0 - share) + f32::from(second[channel]) * share) as u8
                };
                texels.extend([mix(0), mix(1), mix(2), u8::MAX]);
            }
        }
        texels
    })
}
