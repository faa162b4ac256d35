//! The vertex buffers of a vertex shader, and the structs that they hold.

use std::collections::{HashMap, HashSet};

use shader_build_reflect::{
    DescriptorKind, EntryPoint, Field, Placement, Reflection, Scalar, Stage, StageVariable, Struct, Type,
};

use crate::names::pascal_case;

pub struct VertexBuffer {
    /// An index into the structs.
    pub element: usize,
    pub per_instance: bool,
    /// The location, offset and name of the format of each attribute.
    pub attributes: Vec<(u32, u32, String)>,
}

/// The scalar type, length and first location of each vector in a stage variable.
pub fn locations(variable: &StageVariable) -> Vec<(Scalar, u32, u32)> {
    let Some(first) = variable.location else { return Vec::new() };
    let (scalar, length, vectors) = match *variable.ty.innermost() {
        Type::Scalar(scalar) => (scalar, 1, 1),
        Type::Vector(scalar, length) => (scalar, length, 1),
        Type::Matrix { scalar, rows, columns, .. } => (scalar, columns, rows),
        _ => (Scalar::Int32, 1, 1),
    };
    // No device has this many, and the limit keeps a damaged module from asking for billions.
    const MOST: u32 = 1024;
    let count = variable.ty.array_lengths().into_iter().fold(vectors, u32::saturating_mul).min(MOST);
    let step = (scalar.size() * length).div_ceil(16);
    (0..count).map(|index| (scalar, length, first.saturating_add(index * step))).collect()
}

/// The vertex buffers of each entry point. Structs that they need are added to `reflection`.
pub fn plan(reflection: &mut Reflection) -> Result<Vec<Vec<VertexBuffer>>, String> {
    let mut structs = VertexStructs::new(reflection);
    let mut all = Vec::new();
    for entry in reflection.entry_points.clone() {
        let mut groups: Vec<Vec<&StageVariable>> = Vec::new();
        for input in entry.inputs.iter().filter(|input| entry.stage == Stage::Vertex && input.location.is_some()) {
            let same = |first: &StageVariable| (&first.group, first.per_instance) == (&input.group, input.per_instance);
            match groups.iter_mut().find(|group| same(group[0])) {
                Some(group) => group.push(input),
                None => groups.push(vec![input]),
            }
        }
        let buffers = groups.iter().map(|inputs| {
            let (packed, attributes) = pack(&entry, inputs)?;
            let element = structs.settle(reflection, packed, &entry, inputs[0]);
            Ok(VertexBuffer { element, per_instance: inputs[0].per_instance, attributes })
        });
        all.push(buffers.collect::<Result<_, String>>()?);
    }
    Ok(all)
}

type Attributes = Vec<(u32, u32, String)>;

/// A nameless struct of `inputs` as a vertex buffer holds them, and its attributes.
fn pack(entry: &EntryPoint, inputs: &[&StageVariable]) -> Result<(Struct, Attributes), String> {
    let mut packed = Struct { position: entry.position.clone(), ..Struct::default() };
    let (mut attributes, mut end, mut alignment) = (Vec::new(), 0_u32, 4);
    for input in inputs {
        let vectors = locations(input);
        let Some(&(declared, declared_length, _)) = vectors.first() else { continue };
        let (format, scalar, length, innermost) = match (&input.format, input.ty.innermost()) {
            (Some(format), Type::Scalar(_) | Type::Vector(..)) => {
                let (name, scalar, length) = parse_format(format)
                    .ok_or_else(|| format!("{}: `{format}` is not a vertex format", entry.position))?;
                (name, scalar, length, if length == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, length) })
            }
            (Some(_), _) => {
                return Err(format!("{}: the matrix `{}` cannot have a format", entry.position, input.name));
            }
            (None, ty) => {
                // Each location takes a row.
                let ty = match *ty {
                    Type::Matrix { scalar, rows, columns, .. } => {
                        Type::Matrix { scalar, rows, columns, row_major: true }
                    }
                    ref other => other.clone(),
                };
                (plain_format(declared, declared_length), declared, declared_length, ty)
            }
        };
        let own_alignment = scalar.size().max(4);
        let (offset, stride) = (end.next_multiple_of(own_alignment), (scalar.size() * length).next_multiple_of(4));
        attributes.extend((0..).zip(&vectors).map(|(index, &(.., at))| (at, offset + index * stride, format.clone())));
        (end, alignment) = (offset + vectors.len() as u32 * stride, alignment.max(own_alignment));

        let mut placement = Placement { offset, ..Placement::default() };
        let (mut ty, mut size) = (innermost, stride);
        if let Type::Matrix { rows, .. } = ty {
            (placement.matrix_stride, size) = (stride, stride * rows);
        }
        for length in input.ty.array_lengths().into_iter().rev() {
            placement.array_strides.insert(0, size);
            (ty, size) = (Type::Array(Box::new(ty), length), size.saturating_mul(length));
        }
        let (name, doc, constant, structured) = (input.name.clone(), input.doc.clone(), placement.clone(), placement);
        packed.fields.push(Field { name, doc, ty, constant, structured, bits: None, default: Vec::new() });
    }
    packed.structured_size = end.next_multiple_of(alignment);
    packed.constant_size = packed.structured_size;
    Ok((packed, attributes))
}

/// The format that reads an input as it is declared.
fn plain_format(scalar: Scalar, length: u32) -> String {
    let kind = if scalar.is_float() {
        "Float"
    } else if scalar.is_signed() {
        "Sint"
    } else {
        "Uint"
    };
    // Formats of three narrow components do not exist, so the padding after them is read as a fourth.
    match if length == 3 && scalar.size() < 4 { 4 } else { length.min(4) } {
        1 => format!("{kind}{}", scalar.size() * 8),
        length => format!("{kind}{}x{length}", scalar.size() * 8),
    }
}

/// The runtime's name for a format, and the scalars that it is written as.
fn parse_format(format: &str) -> Option<(String, Scalar, u32)> {
    use Scalar::*;
    match format {
        "unorm10_10_10_2" => return Some(("Unorm10_10_10_2".to_owned(), Uint32, 1)),
        "snorm10_10_10_2" => return Some(("Snorm10_10_10_2".to_owned(), Uint32, 1)),
        "unorm8x4_bgra" => return Some(("Unorm8x4Bgra".to_owned(), Uint8, 4)),
        _ => {}
    }
    let (component, length) = format.split_once('x').unwrap_or((format, ""));
    let scalar = match component {
        "uint8" | "unorm8" => Uint8,
        "sint8" | "snorm8" => Int8,
        "uint16" | "unorm16" => Uint16,
        "sint16" | "snorm16" => Int16,
        "uint32" => Uint32,
        "sint32" => Int32,
        "float16" => Float16,
        "float32" => Float32,
        "float64" => Float64,
        _ => return None,
    };
    let length = match length {
        "" if format == component => 1,
        "2" => 2,
        "3" if scalar.size() >= 4 => 3,
        "4" => 4,
        _ => return None,
    };
    Some((pascal_case(format), scalar, length))
}

/// Decides which struct stands for a vertex buffer.
struct VertexStructs {
    /// Each name's struct: HLSL's, or the one made for it.
    by_name: HashMap<String, usize>,
    /// The structs whose layout something depends on.
    pinned: HashSet<usize>,
}

impl VertexStructs {
    fn new(reflection: &Reflection) -> Self {
        let fields = reflection.structs.iter().flat_map(|item| &item.fields).map(|field| &field.ty);
        let mut pinned: HashSet<usize> = reflection.push_constants.iter().map(|push| push.block).collect();
        pinned.extend(fields.chain(reflection.constants.iter().map(|constant| &constant.ty)).filter_map(held_struct));
        for descriptor in &reflection.descriptors {
            match &descriptor.kind {
                DescriptorKind::ConstantBuffer(block) | DescriptorKind::StorageBlock { block, .. } => {
                    _ = pinned.insert(*block)
                }
                DescriptorKind::StructuredBuffer { element, .. } => pinned.extend(held_struct(&element.ty)),
                _ => {}
            }
        }
        let by_name = reflection.structs.iter().enumerate().map(|(index, item)| (item.name.clone(), index)).collect();
        VertexStructs { by_name, pinned }
    }

    /// The HLSL struct serves if it has the packed layout, or can be given it. Otherwise a struct is added.
    fn settle(
        &mut self,
        reflection: &mut Reflection,
        packed: Struct,
        entry: &EntryPoint,
        first: &StageVariable,
    ) -> usize {
        let suffix = if first.per_instance { "Instance" } else { "Vertex" };
        let mut packed = match first.group.as_ref().and_then(|name| self.by_name.get(name)) {
            Some(&index) => {
                let declared = &mut reflection.structs[index];
                let same_names = declared.fields.iter().map(|f| &f.name).eq(packed.fields.iter().map(|f| &f.name));
                if !same_layout(declared, &packed) && same_names && !self.pinned.contains(&index) {
                    (declared.constant_size, declared.structured_size) = (packed.constant_size, packed.structured_size);
                    declared.fields.clone_from(&packed.fields);
                }
                if same_layout(declared, &packed) {
                    self.pinned.insert(index);
                    return index;
                }
                Struct { name: format!("{}{suffix}", declared.name), position: declared.position.clone(), ..packed }
            }
            None => Struct { name: first.group.clone().unwrap_or_else(|| pascal_case(&entry.name) + suffix), ..packed },
        };
        if let Some(&known) =
            self.by_name.get(&packed.name).filter(|&&known| same_layout(&reflection.structs[known], &packed))
        {
            return known;
        }
        packed.doc = format!("What {} reads from a vertex buffer, per {}.", entry.name, suffix.to_lowercase());
        let index = reflection.structs.len();
        self.by_name.entry(packed.name.clone()).or_insert(index);
        self.pinned.insert(index);
        reflection.structs.push(packed);
        index
    }
}

fn held_struct(ty: &Type) -> Option<usize> {
    match ty.innermost() {
        Type::Struct(index) => Some(*index),
        Type::Pointer(pointee) => held_struct(pointee),
        _ => None,
    }
}

fn same_layout(first: &Struct, second: &Struct) -> bool {
    fn shape(field: &Field) -> (&str, &Type, &Placement, bool) {
        (&field.name, &field.ty, &field.structured, field.bits.is_some())
    }
    first.structured_size == second.structured_size
        && first.fields.iter().map(shape).eq(second.fields.iter().map(shape))
}
