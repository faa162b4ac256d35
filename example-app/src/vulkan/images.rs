//! Images, samplers and render passes.

use ash::vk::{self, ImageUsageFlags as Usage};
use shader_build_runtime::ash::{Texture, viewport};
use shader_build_runtime::dim::D2;

use super::Context;
use crate::Result;

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// An image with a view of all of it.
#[derive(Clone, Copy)]
pub struct Image {
    /// The image.
    pub raw: vk::Image,
    /// The view.
    pub view: vk::ImageView,
    extent: vk::Extent3D,
    layers: u32,
}

impl Image {
    /// A handle with which shaders read it.
    pub fn texture<S>(&self) -> Texture<D2, S> {
        Texture::from_raw(self.view, GENERAL)
    }

    /// The copy between one mip level and the bytes of a buffer from `buffer_offset` on.
    pub fn level(&self, level: u32, buffer_offset: u64) -> vk::BufferImageCopy {
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .mip_level(level)
            .layer_count(self.layers);
        let extent = vk::Extent3D {
            width: (self.extent.width >> level).max(1),
            height: (self.extent.height >> level).max(1),
            depth: (self.extent.depth >> level).max(1),
        };
        vk::BufferImageCopy::default().buffer_offset(buffer_offset).image_subresource(layers).image_extent(extent)
    }
}

impl Context {
    /// An image that can be drawn to, read and copied, and written by shaders if its format allows.
    pub fn image(&self, [width, height]: [u32; 2], format: vk::Format, levels: u32) -> Result<Image> {
        self.shaped_image(vk::ImageViewType::TYPE_2D, [width, height, 1], format, levels)
    }

    /// The same in any shape. The last of its sizes is the depth or the number of layers.
    pub fn shaped_image(
        &self,
        shape: vk::ImageViewType,
        [width, height, third]: [u32; 3],
        format: vk::Format,
        levels: u32,
    ) -> Result<Image> {
        let (aspect, attachment) = match format {
            vk::Format::D32_SFLOAT => (vk::ImageAspectFlags::DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT),
            vk::Format::R8G8B8A8_SRGB => (vk::ImageAspectFlags::COLOR, Usage::COLOR_ATTACHMENT),
            _ => (vk::ImageAspectFlags::COLOR, Usage::COLOR_ATTACHMENT | Usage::STORAGE),
        };
        let (ty, depth, layers) = match shape {
            vk::ImageViewType::TYPE_3D => (vk::ImageType::TYPE_3D, third, 1),
            _ => (vk::ImageType::TYPE_2D, 1, third),
        };
        let cube = shape == vk::ImageViewType::CUBE;
        let extent = vk::Extent3D { width, height, depth };
        let info = vk::ImageCreateInfo::default()
            .flags(if cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { Default::default() })
            .image_type(ty)
            .format(format)
            .extent(extent)
            .mip_levels(levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(attachment | Usage::SAMPLED | Usage::INPUT_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let all = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(levels).layer_count(layers);
        // SAFETY: each object is made from live ones, and is destroyed before them.
        unsafe {
            let raw = self.device.create_image(&info, None)?;
            let memory = self.allocate(
                self.device.get_image_memory_requirements(raw),
                vk::MemoryPropertyFlags::DEVICE_LOCAL,
                false,
            )?;
            self.defer(move |device| device.destroy_image(raw, None));
            self.device.bind_image_memory(raw, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(raw).view_type(shape).format(format);
            let view = self.device.create_image_view(&info.subresource_range(all), None)?;
            self.defer(move |device| device.destroy_image_view(view, None));

            let barrier = vk::ImageMemoryBarrier::default().image(raw).new_layout(GENERAL).subresource_range(all);
            let stages = vk::PipelineStageFlags::ALL_COMMANDS;
            self.submit(|commands| {
                self.device.cmd_pipeline_barrier(commands, stages, stages, Default::default(), &[], &[], &[barrier])
            })?;
            Ok(Image { raw, view, extent, layers })
        }
    }

    /// An image of four-byte texels, which are given level after level.
    pub fn image_of(&self, size: [u32; 2], format: vk::Format, levels: u32, texels: &[u8]) -> Result<Image> {
        let (image, source) = (self.image(size, format, levels)?, self.buffer(texels, Default::default())?);
        let (mut regions, mut end) = (Vec::new(), 0);
        for level in 0..levels {
            let region = image.level(level, end);
            end += u64::from(region.image_extent.width * region.image_extent.height * 4);
            regions.push(region);
        }
        assert_eq!(end, texels.len() as u64, "the texels fill the levels");
        // SAFETY: the regions lie within the buffer and the image.
        unsafe {
            self.submit(|commands| self.device.cmd_copy_buffer_to_image(commands, source, image.raw, GENERAL, &regions))
        }?;
        Ok(image)
    }

    /// The texels of a colour image whose format has `texel_size` bytes, up to 16.
    pub fn download(&self, image: &Image, texel_size: usize) -> Result<Vec<u8>> {
        let count = (image.extent.width * image.extent.height) as usize;
        let target = self.buffer(&vec![0; count * 16], Default::default())?;
        // SAFETY: the buffer has room for the largest texels.
        unsafe {
            self.submit(|commands| {
                self.device.cmd_copy_image_to_buffer(commands, image.raw, GENERAL, target, &[image.level(0, 0)])
            })
        }?;
        Ok(self.bytes(target)?[..count * texel_size].to_vec())
    }

    /// A sampler.
    pub fn sampler(&self, info: vk::SamplerCreateInfo<'_>) -> Result<vk::Sampler> {
        // SAFETY: the device is alive, and idle when the sampler is destroyed.
        unsafe {
            let sampler = self.device.create_sampler(&info, None)?;
            self.defer(move |device| device.destroy_sampler(sampler, None));
            Ok(sampler)
        }
    }

    /// Records a pass that clears its attachments.
    ///
    /// # Safety
    /// `commands` must be recording, and the attachments must have one size.
    pub unsafe fn pass(
        &self,
        commands: vk::CommandBuffer,
        color: Option<&Image>,
        depth: Option<&Image>,
        record: impl FnOnce(),
    ) {
        let cleared = |image: Option<&Image>, value| {
            let attachment =
                vk::RenderingAttachmentInfo::default().image_layout(GENERAL).load_op(vk::AttachmentLoadOp::CLEAR);
            image.map(|image| attachment.image_view(image.view).clear_value(value))
        };
        let vk::Extent3D { width, height, .. } = color.or(depth).map(|image| image.extent).unwrap_or_default();
        let extent = vk::Extent2D { width, height };
        let color = cleared(color, vk::ClearValue::default());
        let depth =
            cleared(depth, vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } })
                .unwrap_or_default();
        let info = vk::RenderingInfo::default().render_area(extent.into()).layer_count(1);
        // SAFETY: the caller's promise.
        unsafe {
            self.barrier(commands);
            self.device
                .cmd_begin_rendering(commands, &info.color_attachments(color.as_slice()).depth_attachment(&depth));
            self.device.cmd_set_viewport(commands, 0, &[viewport(extent)]);
            self.device.cmd_set_scissor(commands, 0, &[extent.into()]);
            record();
            self.device.cmd_end_rendering(commands);
        }
    }
}
