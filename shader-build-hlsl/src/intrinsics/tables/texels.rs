//! Reading and writing images without a sampler, and asking for their size.

use spirv::{Dim, ImageOperands, Scope};

use super::prelude::*;
use crate::ir::{self, StructType, TypeDef};
use crate::lower::memory::Handle;

pub fn image_of(object: Object) -> Option<Image> {
    if let ObjectKind::Image(image) = object.kind { Some(image) } else { None }
}

fn is_multisampled(object: Object) -> bool {
    image_of(object).is_some_and(|image| image.multisampled && image.dimension != Dimension::Subpass)
}

fn is_subpass(object: Object, multisampled: bool) -> bool {
    image_of(object).is_some_and(|image| image.dimension == Dimension::Subpass && image.multisampled == multisampled)
}

/// For textures with mips, with samples, and with neither.
#[rustfmt::skip]
pub const LOAD: [Row; 3] = [
    custom("Load", &[coordinate(I32, 1), OFFSET, out(UINT)], ELEMENT, load_mip).optional(2)
        .of(|object| image_of(object).is_some_and(|image| image.has_mips() && image.dimension != Dimension::Cube)),
    custom("Load", &[coordinate(I32, 0), INT, OFFSET, out(UINT)], ELEMENT, load_sample).optional(2).of(is_multisampled),
    custom("Load", &[coordinate(I32, 0), out(UINT)], ELEMENT, load_plain).optional(1)
        .of(|object| image_of(object).is_some_and(|image| !image.has_mips() && !image.multisampled && image.dimension != Dimension::Subpass)),
];

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    custom("SubpassLoad", &[], ELEMENT, load_subpass).of(|object| is_subpass(object, false)),
    custom("SubpassLoad", &[INT], ELEMENT, load_subpass).of(|object| is_subpass(object, true)),
    custom("GetSamplePosition", &[INT], of(F32, 2), sample_position).of(is_multisampled),
];

pub const CHECK_ACCESS: Row =
    row("CheckAccessFullyMapped", &[UINT], BOOL, PLAIN, Whole(|b, ty, x| b.pure(Op::ImageSparseTexelsResident, ty, x)));

/// The optional operands of an image instruction. They must be added in the order of their bits.
#[derive(Default)]
pub struct Extras {
    mask: u32,
    values: Vec<Value>,
}

impl Extras {
    pub fn add(&mut self, kind: ImageOperands, values: &[Value]) {
        self.mask |= kind.bits();
        self.values.extend_from_slice(values);
    }

    pub fn after(&self, fixed: &[Value]) -> Vec<Value> {
        if self.mask == 0 { fixed.to_vec() } else { [fixed, &[Value::literal(self.mask)], &self.values].concat() }
    }
}

/// Runs an instruction that gives a texel or, if a status is wanted, its sparse twin. Returns the texel and the status.
pub fn with_status(lowerer: &mut Lowerer, ops: [Op; 2], ty: Ty, operands: &[Value], is_sparse: bool) -> (Value, Value) {
    let builder = &mut lowerer.builder;
    if !is_sparse {
        let may_change = ops[0] == Op::ImageRead;
        let texel = if may_change { builder.observe(ops[0], ty, operands) } else { builder.pure(ops[0], ty, operands) };
        // An index that was read from a non-uniform resource says nothing of another.
        builder.module[texel].flags &= !ir::flag::NON_UNIFORM;
        return (texel, Value::NONE);
    }
    let members =
        [Ty::UINT, ty].map(|ty| ir::Member { name: ir::Text::default(), ty, offset: None, matrix_stride: 0 }).to_vec();
    let pair = builder.module.types.add_struct(StructType { members, ..StructType::default() });
    let both = builder.observe(ops[1], pair, operands);
    (builder.extract(both, 1), builder.extract(both, 0))
}

/// The declared element type, from the four components that Vulkan gives.
pub fn as_element(lowerer: &mut Lowerer, texel: Value, element: TypeId) -> Held {
    let ty = lowerer.builder.ty(texel);
    lowerer.convert(Held::Value(texel), TypeId::numeric(ty.scalar(), Shape::of_length(ty.length() as u8)), element)
}

/// The image alone, also where it is combined with a sampler.
fn bare_image(lowerer: &mut Lowerer, held: Held) -> Option<(Handle, ir::ImageType)> {
    let mut handle = lowerer.handle(held)?;
    let image = handle.image?;
    if handle.is_combined {
        let ty = lowerer.builder.module.types.intern(TypeDef::Image(image));
        handle.value = lowerer.builder.pure(Op::Image, ty, &[handle.value]);
    }
    Some((handle, image))
}

/// What a storage image's access needs besides its coordinate.
fn storage_extras(lowerer: &mut Lowerer, handle: Handle, sample: Value, publish: ImageOperands) -> Extras {
    let mut extras = Extras::default();
    if handle.image.is_some_and(|image| image.multisampled) {
        let mut sample = if sample == Value::NONE { lowerer.builder.uint(0) } else { sample };
        // naga finds this operand only if it is computed in the same construct.
        if lowerer.for_wgpu() {
            sample = lowerer.builder.observe(Op::CopyObject, lowerer.builder.ty(sample), &[sample]);
        }
        extras.add(ImageOperands::SAMPLE, &[sample]);
    }
    if lowerer.options.vulkan_memory_model && handle.is_coherent {
        extras.add(publish | ImageOperands::NON_PRIVATE_TEXEL, &[lowerer.builder.uint(Scope::QueueFamily as u32)]);
    }
    extras
}

/// The texel and the status. `level` is the mip or the sample, or `Value::NONE` for the first.
fn fetch(lowerer: &mut Lowerer, image: Held, at: Value, level: Value, is_sparse: bool) -> Option<(Value, Value)> {
    let (handle, image) = bare_image(lowerer, image)?;
    let mut extras = storage_extras(lowerer, handle, level, ImageOperands::MAKE_TEXEL_VISIBLE);
    if !image.storage && !image.multisampled && image.dim != Dim::DimBuffer {
        extras.add(ImageOperands::LOD, &[if level == Value::NONE { lowerer.builder.zero(Ty::INT) } else { level }]);
    }
    let ops = if image.storage { [Op::ImageRead, Op::ImageSparseRead] } else { [Op::ImageFetch, Op::ImageSparseFetch] };
    Some(with_status(lowerer, ops, Ty::vector(image.texel, 4), &extras.after(&[handle.value, at]), is_sparse))
}

pub fn read_texel(lowerer: &mut Lowerer, image: Held, at: Value, level: Value, element: TypeId) -> Held {
    fetch(lowerer, image, at, level, false).map_or(Held::Unset, |(texel, _)| as_element(lowerer, texel, element))
}

pub fn write_texel(lowerer: &mut Lowerer, image: Held, at: Value, sample: Value, new: Held, element: TypeId) {
    // What a method changes in the texel of a read-only texture is lost.
    let Some((handle, image)) = bare_image(lowerer, image).filter(|it| it.1.storage) else { return };
    let count = lowerer.program.types.traits(element).leaves.clamp(1, 4);
    let ty = TypeId::vector(image.texel, count as u8);
    let converted = lowerer.convert(new, element, ty);
    // The format may have more components than the element type, and each must be given.
    let (given, zero) = (lowerer.value_of(converted, ty), lowerer.builder.zero(Ty::vector(image.texel, 4)));
    let is_enough = count == 1
        && !lowerer.for_wgpu()
        && matches!(image.format, spirv::ImageFormat::R32f | spirv::ImageFormat::R32i | spirv::ImageFormat::R32ui);
    let texel =
        if is_enough { given } else { lowerer.builder.insert_lanes(zero, &[0, 1, 2, 3][..count as usize], given) };
    let extras = storage_extras(lowerer, handle, sample, ImageOperands::MAKE_TEXEL_AVAILABLE);
    lowerer.builder.effect(Op::ImageWrite, Ty::NONE, &extras.after(&[handle.value, at, texel]));
}

/// `status` is the index of that argument. An offset comes just before it, and is simply added.
fn load(
    lowerer: &mut Lowerer,
    call: &Invocation,
    mut at: Value,
    level: Value,
    offset: Option<Value>,
    status: usize,
) -> Held {
    if let Some(offset) = offset {
        let (zero, axes) = (lowerer.builder.zero(lowerer.builder.ty(at)), lowerer.builder.ty(offset).length());
        let offset = lowerer.builder.insert_lanes(zero, &[0, 1, 2][..axes as usize], offset);
        at = lowerer.builder.binary(Add, at, offset);
    }
    let Some((texel, residency)) = fetch(lowerer, call.receiver, at, level, call.get(status).is_some()) else {
        return Held::Unset;
    };
    lowerer.give(call, status, residency);
    as_element(lowerer, texel, call.result)
}

fn load_mip(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let (location, offset) = (lowerer.argument(call, 0), lowerer.optional(call, 1));
    let last = lowerer.builder.ty(location).length() - 1;
    let (at, level) = (lowerer.builder.slice(location, 0, last), lowerer.builder.extract(location, last));
    load(lowerer, call, at, level, offset, 2)
}

fn load_sample(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let (at, sample, offset) = (lowerer.argument(call, 0), lowerer.argument(call, 1), lowerer.optional(call, 2));
    load(lowerer, call, at, sample, offset, 3)
}

fn load_plain(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let at = lowerer.argument(call, 0);
    load(lowerer, call, at, Value::NONE, None, 1)
}

fn load_subpass(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    if lowerer.entry().stage != shader_build_reflect::Stage::Pixel {
        lowerer.error("only a pixel shader can read a subpass input");
    }
    let (here, sample) = (lowerer.builder.zero(Ty::vector(I32, 2)), lowerer.optional(call, 0));
    read_texel(lowerer, call.receiver, here, sample.unwrap_or(Value::NONE), call.result)
}

/// The size, then the number of samples; or a mip level, its size, and the number of levels.
pub fn dimensions_signature(call: &Call, types: &mut Types) -> Option<Signature> {
    let image = image_of(types.object(call.receiver?)?)?;
    let plain = image.extents() as usize + image.multisampled as usize;
    let takes_level = image.has_mips() && call.arguments.len() == plain + 2;
    let parameters = (0..call.arguments.len())
        .map(|index| (if index == 0 && takes_level { Mode::In } else { Mode::Out }, TypeId::UINT));
    (takes_level || call.arguments.len() == plain)
        .then(|| Signature { parameters: parameters.collect(), result: TypeId::VOID })
}

pub fn dimensions(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let (Some((handle, _)), Some(image)) = (bare_image(lowerer, call.receiver), call.object.and_then(image_of)) else {
        return Held::Unset;
    };
    let (extents, takes_level) = (image.extents() as u32, call.get(0).is_some_and(|operand| operand.place.is_none()));
    let level = if takes_level { lowerer.argument(call, 0) } else { lowerer.builder.uint(0) };
    let size = match image.has_mips() {
        true => lowerer.builder.pure(Op::ImageQuerySizeLod, Ty::vector(U32, extents), &[handle.value, level]),
        false => lowerer.builder.pure(Op::ImageQuerySize, Ty::vector(U32, extents), &[handle.value]),
    };
    for index in 0..extents {
        let extent = lowerer.builder.extract(size, index);
        lowerer.give(call, takes_level as usize + index as usize, extent);
    }
    let last = lowerer.builder.pure(
        if takes_level { Op::ImageQueryLevels } else { Op::ImageQuerySamples },
        Ty::UINT,
        &[handle.value],
    );
    lowerer.give(call, takes_level as usize + extents as usize, last);
    Held::Unset
}

/// The standard patterns in sixteenths of a pixel. That of `n` samples starts at index `n`.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0], [0, 0], [4, 4], [-4, -4], [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// Vulkan cannot be asked, so this assumes the standard pattern, as DXC does.
fn sample_position(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let (Some((handle, _)), sample) = (bare_image(lowerer, call.receiver), lowerer.argument(call, 0)) else {
        return Held::Unset;
    };
    let builder = &mut lowerer.builder;
    let (count, sample) =
        (builder.pure(Op::ImageQuerySamples, Ty::UINT, &[handle.value]), builder.bitcast(sample, U32));
    let (exists, is_listed) = (builder.binary(Less, sample, count), builder.binary_with(LessOrEqual, count, 16));
    let (is_known, index, zero) =
        (builder.binary(And, exists, is_listed), builder.binary(Add, count, sample), builder.uint(0));
    let index = builder.select(is_known, index, zero);
    let positions = SAMPLE_POSITIONS.map(|position| {
        let parts = position.map(|sixteenths| builder.number(Ty::FLOAT, sixteenths as f64 / 16.0));
        builder.concatenate(&parts)
    });
    let ty = builder.module.types.array(Ty::vector(F32, 2), 32);
    let (table, contents) = (builder.variable("", spirv::StorageClass::Private, ty), builder.construct(ty, &positions));
    builder.variable_mut(table).initializer = Some(contents);
    let pointer = builder.module.types.pointer(spirv::StorageClass::Private, Ty::vector(F32, 2));
    let address = builder.pure(Op::AccessChain, pointer, &[table, index]);
    Held::Value(builder.pure(Op::Load, Ty::vector(F32, 2), &[address]))
}
