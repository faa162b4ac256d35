//! Surrounds a shader with resources of the kinds that it declares.

use ash::vk;
use example_app::Result;
use example_app::vulkan::{Context, Image};
use shader_build_reflect::{Descriptor, DescriptorKind, Dimension, Element, Placement, Scalar, Texture, Type};

use super::case::Case;
use super::data::Filler;
use super::pipeline::{Layout, TARGET, descriptor_count, descriptor_type};

/// Random contents repeat after this many elements. It is a prime, so that they do not line up with rows or groups.
const TILE: u32 = 65_521;
const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// Device memory that a shader reads or writes.
pub struct Memory {
    /// What it holds before each run.
    pub before: Vec<u8>,
    source: vk::Buffer,
    copy: vk::Buffer,
    object: Object,
}

#[derive(Clone, Copy)]
enum Object {
    Buffer(vk::Buffer),
    Image(Image),
}

impl Memory {
    fn new(context: &Context, object: Object, before: Vec<u8>) -> Result<Memory> {
        let (source, copy) = (context.buffer(&before, Default::default())?, vk::Buffer::null());
        let memory = Memory { before, source, copy, object };
        // SAFETY: the objects are the context's.
        unsafe { context.submit(|commands| memory.reset(context.gpu().device(), commands)) }?;
        Ok(memory)
    }

    /// # Safety
    /// `commands` must be recording, outside a pass.
    pub unsafe fn reset(&self, device: &ash::Device, commands: vk::CommandBuffer) {
        let all = vk::BufferCopy::default().size(self.before.len() as u64);
        // SAFETY: the caller's promise. The source has the size of the object.
        unsafe {
            match self.object {
                Object::Buffer(buffer) => device.cmd_copy_buffer(commands, self.source, buffer, &[all]),
                Object::Image(image) => {
                    device.cmd_copy_buffer_to_image(commands, self.source, image.raw, GENERAL, &[image.level(0, 0)])
                }
            }
        }
    }

    /// What an output holds now.
    pub fn read(&self, context: &Context) -> Result<Vec<u8>> {
        let (device, all) = (context.gpu().device(), vk::BufferCopy::default().size(self.before.len() as u64));
        // SAFETY: the copy has the size of the object.
        unsafe {
            context.submit(|commands| match self.object {
                Object::Buffer(buffer) => device.cmd_copy_buffer(commands, buffer, self.copy, &[all]),
                Object::Image(image) => {
                    device.cmd_copy_image_to_buffer(commands, image.raw, GENERAL, self.copy, &[image.level(0, 0)])
                }
            })
        }?;
        context.bytes(self.copy)
    }
}

/// All that a case is run with.
pub struct Resources<'a> {
    context: &'a Context,
    case: &'a Case,
    pub sets: Vec<vk::DescriptorSet>,
    pub push_constants: Vec<u8>,
    pub target: Option<Image>,
    pub outputs: Vec<Memory>,
}

impl<'a> Resources<'a> {
    pub fn new(context: &'a Context, case: &'a Case, layout: &Layout<'a>) -> Result<Self> {
        let sets = layout.allocate(context)?;
        let mut all = Resources { context, case, sets, push_constants: Vec::new(), target: None, outputs: Vec::new() };
        for (descriptor, module) in layout.descriptors.values() {
            let (constants, seed) = (matches!(descriptor.kind, DescriptorKind::ConstantBuffer(_)), descriptor.binding);
            let rng = fastrand::Rng::with_seed(seed.into());
            all.add(descriptor, &mut Filler { case, reflection: &module.reflection, constants, rng })?;
        }
        let (reflection, rng) = (&case.peer().reflection, fastrand::Rng::with_seed(0));
        if let Some(push) = reflection.push_constants.first() {
            let mut filler = Filler { case, reflection, constants: true, rng };
            all.push_constants = vec![0; reflection.structs[push.block].structured_size.next_multiple_of(4) as usize];
            filler.fill(&push.name, &Type::Struct(push.block), &Placement::default(), &mut all.push_constants);
        }
        if case.vertex.is_some() {
            let ([width, height], image) = (case.size(), context.image(case.size(), TARGET, 1)?);
            all.target = Some(image);
            all.keep(Object::Image(image), vec![0; (width * height * 16) as usize], true)?;
        }
        Ok(all)
    }

    fn keep(&mut self, object: Object, before: Vec<u8>, written: bool) -> Result<()> {
        let memory = Memory::new(self.context, object, before)?;
        if written {
            self.outputs.push(Memory { copy: self.context.buffer(&memory.before, Default::default())?, ..memory });
        }
        Ok(())
    }

    /// Makes the resource of `descriptor`, and writes it to every slot of its binding.
    fn add(&mut self, descriptor: &Descriptor, filler: &mut Filler<'_>) -> Result<()> {
        let (context, device, ty) = (self.context, self.context.gpu().device(), descriptor_type(descriptor)?);
        let (mut buffer, mut image) = (vk::DescriptorBufferInfo::default(), vk::DescriptorImageInfo::default());
        let mut view = vk::BufferView::null();
        match &descriptor.kind {
            DescriptorKind::Sampler { comparison } => {
                let info =
                    vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
                image.sampler = context.sampler(info.compare_enable(*comparison).compare_op(vk::CompareOp::LESS))?;
            }
            DescriptorKind::Texture(texture) if texture.dimension != Dimension::Buffer => {
                image = image.image_view(self.image(descriptor, texture, filler)?.view).image_layout(GENERAL);
            }
            _ => buffer = buffer.buffer(self.buffer(descriptor, filler)?).range(vk::WHOLE_SIZE),
        }
        if let (DescriptorKind::Texture(texture), true) = (&descriptor.kind, buffer.range != 0) {
            let info = vk::BufferViewCreateInfo::default().buffer(buffer.buffer).format(texel(texture)?.0);
            // SAFETY: every buffer of the context can be viewed as texels, and outlives the view.
            unsafe {
                view = device.create_buffer_view(&info.range(vk::WHOLE_SIZE), None)?;
                context.defer(move |device| device.destroy_buffer_view(view, None));
            }
        }
        let (buffers, images, views) = ([buffer], [image], [view]);
        let write = vk::WriteDescriptorSet::default().dst_set(self.sets[descriptor.set as usize]);
        let write = write.dst_binding(descriptor.binding).descriptor_type(ty);
        let write = write.buffer_info(&buffers).image_info(&images).texel_buffer_view(&views);
        let writes = Vec::from_iter((0..descriptor_count(descriptor)).map(|slot| write.dst_array_element(slot)));
        // SAFETY: Vulkan reads only the list that the descriptor's type calls for.
        unsafe { device.update_descriptor_sets(&writes, &[]) };
        Ok(())
    }

    fn buffer(&mut self, descriptor: &Descriptor, filler: &mut Filler<'_>) -> Result<vk::Buffer> {
        let plain = |ty, stride| Element { ty, placement: Placement::default(), stride };
        let (element, writable) = match &descriptor.kind {
            DescriptorKind::ConstantBuffer(block) => {
                let size = filler.reflection.structs[*block].constant_size.next_multiple_of(16);
                (plain(Type::Struct(*block), size), false)
            }
            DescriptorKind::StructuredBuffer { element, writable } => (element.clone(), *writable),
            DescriptorKind::Texture(texture) => (plain(Type::Scalar(texture.scalar), 4), texture.writable),
            kind => (plain(Type::Scalar(Scalar::Uint32), 4), *kind != DescriptorKind::RawBuffer { writable: false }),
        };
        let count = if filler.constants { 1 } else { self.case.numbers("bytes", [64 << 20])[0] / element.stride };
        let before = elements(filler, &descriptor.name, element, count);
        let buffer = self.context.device_buffer(before.len() as u64)?;
        self.keep(Object::Buffer(buffer), before, writable)?;
        Ok(buffer)
    }

    fn image(&mut self, descriptor: &Descriptor, texture: &Texture, filler: &mut Filler<'_>) -> Result<Image> {
        use vk::ImageViewType as View;
        let [width, height] = self.case.size();
        let (shape, size) = match (texture.dimension, texture.arrayed) {
            (Dimension::D2, false) => (View::TYPE_2D, [width, height, 1]),
            (Dimension::D2, true) => (View::TYPE_2D_ARRAY, [width, height, 4]),
            (Dimension::D3, _) => (View::TYPE_3D, [64; 3]),
            (Dimension::Cube, false) => (View::CUBE, [256, 256, 6]),
            _ => return Err(format!("the shape of `{}` is not supported", descriptor.name).into()),
        };
        let (format, scalar, channels) = texel(texture)?;
        let image = self.context.shaped_image(shape, size, format, 1)?;
        let element = Element {
            ty: Type::Vector(scalar, channels),
            placement: Placement::default(),
            stride: scalar.size() * channels,
        };
        let before = elements(filler, &descriptor.name, element, size.iter().product());
        self.keep(Object::Image(image), before, texture.writable)?;
        Ok(image)
    }
}

fn elements(
    filler: &mut Filler<'_>,
    name: &str,
    Element { ty, mut placement, stride }: Element,
    count: u32,
) -> Vec<u8> {
    let period = filler.case.settings.get(name).map_or(TILE, |values| values.len() as u32).min(count);
    let mut tile = vec![0; (period * stride) as usize];
    placement.array_strides.insert(0, stride);
    filler.fill(name, &Type::Array(Box::new(ty), period), &placement, &mut tile);
    let mut all = tile.repeat(count.div_ceil(period) as usize);
    all.truncate((count * stride) as usize);
    all
}

/// The format of a texture, and the scalars of a texel. Textures that are only read are narrow, as real ones are.
fn texel(texture: &Texture) -> Result<(vk::Format, Scalar, u32)> {
    use vk::Format;
    let narrow = texture.dimension != Dimension::Buffer && !texture.writable;
    Ok(match (texture.format.as_deref().filter(|_| texture.writable), texture.scalar) {
        (None, Scalar::Float32) if narrow => (Format::R16G16B16A16_SFLOAT, Scalar::Float16, 4),
        (None | Some("r32f"), Scalar::Float32) => (Format::R32_SFLOAT, Scalar::Float32, 1),
        (None | Some("r32ui"), Scalar::Uint32) => (Format::R32_UINT, Scalar::Uint32, 1),
        (None | Some("r32i"), Scalar::Int32) => (Format::R32_SINT, Scalar::Int32, 1),
        (Some("rg32f"), _) => (Format::R32G32_SFLOAT, Scalar::Float32, 2),
        (Some("rgba32f"), _) => (Format::R32G32B32A32_SFLOAT, Scalar::Float32, 4),
        (Some("rgba32ui"), _) => (Format::R32G32B32A32_UINT, Scalar::Uint32, 4),
        (format, scalar) => return Err(format!("textures of {scalar:?} as {format:?} are not supported").into()),
    })
}
