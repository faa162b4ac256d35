//! The renderer on ash.

use ash::vk;
use shader_build_runtime::ash::{ComparisonSampler, Requirements, Sampler};

use crate::content::{self, PATTERN_LEVELS, PATTERN_SIZE, SHADOW_SIZE};
use crate::shaders::{arrange, backdrop, fullscreen, post, scene, shadow};
use crate::vulkan::Context;
use crate::{Picture, Result};

const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const HDR: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
const SRGB: vk::Format = vk::Format::R8G8B8A8_SRGB;

/// What the shaders need of a device.
pub fn requirements() -> Requirements {
    let vertex = Requirements::new().with(&shadow::VS_MAIN).with(&scene::VS_MAIN).with(&fullscreen::VS_MAIN);
    vertex.with(&arrange::MAIN).with(&scene::PS_MAIN).with(&backdrop::PS_MAIN).with(&post::PS_MAIN)
}

/// Draws the picture with a context that was made for [`requirements`].
pub fn draw(context: &Context, size: [u32; 2]) -> Result<Picture> {
    let gpu = context.gpu();
    let shadow_map = context.image([SHADOW_SIZE; 2], DEPTH, 1)?;
    let (hdr, depth) =
        (context.image(size.map(|side| side * 2), HDR, 1)?, context.image(size.map(|side| side * 2), DEPTH, 1)?);
    let target = context.image(size, SRGB, 1)?;
    let upload = |texels: Vec<u8>| Ok(context.image_of([PATTERN_SIZE; 2], SRGB, PATTERN_LEVELS, &texels)?.texture());
    let textures = content::patterns().map(upload).collect::<Result<Vec<_>>>()?;

    let smooth = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
    let trilinear = Sampler::from_raw(
        context.sampler(smooth.mipmap_mode(vk::SamplerMipmapMode::LINEAR).max_lod(vk::LOD_CLAMP_NONE))?,
    );
    let clamped = smooth
        .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
        .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE);
    let shadow_sampler = ComparisonSampler::from_raw(
        context.sampler(clamped.compare_enable(true).compare_op(vk::CompareOp::LESS_OR_EQUAL))?,
    );

    let (vertices, indices) = content::sphere();
    let (vertices, indices) = (context.storage(&vertices)?, context.storage(&indices)?);
    let spheres = context.storage(&[scene::Sphere::default(); scene::SPHERE_COUNT as usize])?;
    let (frame, materials) = (context.uniform(&content::frame(size))?, context.storage(&content::materials())?);

    // SAFETY: the context made the device for these shaders and owns every object that the handles name. `submit`
    // waits for the device, so nothing is dropped while it is in use. The materials index only the given textures.
    unsafe {
        let pool = gpu.pool().room_for::<arrange::Layout0>(1).room_for::<post::Layout0>(1);
        let pool =
            pool.room_for::<scene::Layout0>(1).room_for::<scene::Layout1>(1).room_for::<scene::Layout2>(1).build()?;
        let arranged = gpu.bind(pool.raw(), arrange::Space0 { spheres: &spheres })?;
        let frame = gpu.bind(pool.raw(), scene::Space0 { frame: &frame })?;
        let lighting =
            scene::Space1 { spheres: &spheres, shadow_map: &shadow_map.texture(), shadow_sampler: &shadow_sampler };
        let lighting = gpu.bind(pool.raw(), lighting)?;
        let materials =
            gpu.bind(pool.raw(), scene::Space2 { materials: &materials, textures: &textures, trilinear: &trilinear })?;
        let finished = gpu.bind(pool.raw(), post::Space0 { hdr: &hdr.texture() })?;

        // With one layout, the sets stay bound from one pipeline to the next.
        let layout = gpu.pipeline_layout(&[scene::VS_MAIN.info(), scene::PS_MAIN.info()])?;
        let culled =
            |state: vk::PipelineRasterizationStateCreateInfo<'static>| state.cull_mode(vk::CullModeFlags::BACK);
        let behind = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
        let arrange = gpu.compute_pipeline(arrange::MAIN).build()?;
        let shadow = gpu.render_pipeline(shadow::VS_MAIN).depth(DEPTH).rasterization(culled).layout(&layout).build()?;
        let scene = gpu.render_pipeline(scene::VS_MAIN).pixel(scene::PS_MAIN, [HDR]);
        let scene = scene.depth(DEPTH).rasterization(culled).layout(&layout).build()?;
        let backdrop = gpu.render_pipeline(fullscreen::VS_MAIN).pixel(backdrop::PS_MAIN, [HDR]);
        let backdrop = backdrop.depth_stencil(DEPTH, behind).layout(&layout).build()?;
        let post = gpu.render_pipeline(fullscreen::VS_MAIN).pixel(post::PS_MAIN, [SRGB]).build()?;

        context.submit(|commands| {
            arrange.set(commands, &arranged).push(&content::arrangement(0.0)).dispatch_threads([
                scene::SPHERE_COUNT,
                1,
                1,
            ]);
            context.pass(commands, None, Some(&shadow_map), || {
                shadow.set(commands, &frame).draw_indexed((&vertices, &spheres), &indices);
            });
            context.pass(commands, Some(&hdr), Some(&depth), || {
                scene
                    .set(commands, (frame.still_bound(), &lighting, &materials))
                    .draw_indexed((&vertices, &spheres), &indices);
                backdrop.set(commands, (frame.still_bound(), lighting.still_bound(), materials.still_bound())).draw(3);
            });
            context.pass(commands, Some(&target), None, || post.set(commands, &finished).draw(3));
        })?;
    }
    Ok(Picture { size, pixels: context.download(&target, 4)? })
}
