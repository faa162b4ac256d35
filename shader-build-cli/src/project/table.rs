//! `shader-build reflect`: a shader's interface as tables.

use std::fmt::Write;

use shader_build::reflect::{
    Count, Descriptor, DescriptorKind, Dimension, EntryPoint, Reflection, Scalar, Struct, Texture, Type,
};

use super::inspect::Built;
use crate::Failure;

pub fn of(built: &Built) -> Result<String, Failure> {
    let mut reflection = built.reflection()?;
    built.outputs.share_usage(&mut reflection);
    let mut page = Page { text: String::new(), reflection: &reflection };
    for (set, members) in reflection.sets() {
        let rows = members.iter().map(|&at| page.descriptor(&reflection.descriptors[at])).collect();
        page.table(&format!("Set {set}"), &["binding", "register", "name", "type", "stages"], rows);
    }
    let rows = reflection.push_constants.iter().map(|it| vec![it.name.clone(), page.name_of(&Type::Struct(it.block))]);
    page.table("Push constants", &["name", "type"], rows.collect());
    let rows = reflection.specialization_constants.iter();
    let rows = rows.map(|it| vec![it.id.to_string(), it.name.clone(), scalar_name(it.scalar).to_owned()]);
    page.table("Specialization constants", &["id", "name", "type"], rows.collect());
    reflection.structs.iter().for_each(|item| page.structure(item));
    reflection.entry_points.iter().for_each(|entry| page.entry_point(entry));
    let values = |values: &[String]| if values.is_empty() { "off, on".to_owned() } else { values.join(", ") };
    let rows = reflection.permutations.iter().map(|axis| vec![axis.name.clone(), values(&axis.values)]).collect();
    page.table(&format!("{} permutations", built.record.variants.len()), &["define", "values"], rows);
    Ok(page.text)
}

struct Page<'a> {
    text: String,
    reflection: &'a Reflection,
}

impl Page<'_> {
    fn title(&mut self, title: &str) {
        let gap = if self.text.is_empty() { "" } else { "\n" };
        _ = writeln!(self.text, "{gap}\x1b[1m{title}\x1b[0m");
    }

    /// Adds a table, unless it has no rows.
    fn table(&mut self, title: &str, headings: &[&str], rows: Vec<Vec<String>>) {
        if !rows.is_empty() {
            self.title(title);
            self.rows(headings, rows);
        }
    }

    fn rows(&mut self, headings: &[&str], mut rows: Vec<Vec<String>>) {
        rows.insert(0, headings.iter().map(|&heading| heading.to_owned()).collect());
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..headings.len()).map(width).collect();
        for (at, row) in rows.iter().enumerate() {
            let line: String = row.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:width$}")).collect();
            _ = writeln!(self.text, "{}{}\x1b[0m", if at == 0 { "\x1b[2m" } else { "" }, line.trim_end());
        }
    }

    fn descriptor(&self, descriptor: &Descriptor) -> Vec<String> {
        let register = descriptor.register.map(|it| format!("{}{}, space{}", it.class, it.index, it.space));
        let writes = |writable: &bool| if *writable { "RW" } else { "" };
        let kind = match &descriptor.kind {
            DescriptorKind::ConstantBuffer(block) => format!("ConstantBuffer<{}>", self.name_of(&Type::Struct(*block))),
            DescriptorKind::StorageBlock { block, tail, writable, .. } => {
                let tail = tail.as_ref().map(|tail| format!(", {}[]", self.name_of(&tail.ty))).unwrap_or_default();
                format!("{}StorageBuffer<{}{tail}>", writes(writable), self.name_of(&Type::Struct(*block)))
            }
            DescriptorKind::StructuredBuffer { element, writable } => {
                format!("{}StructuredBuffer<{}>", writes(writable), self.name_of(&element.ty))
            }
            DescriptorKind::RawBuffer { writable } => format!("{}ByteAddressBuffer", writes(writable)),
            DescriptorKind::Counter => "counter".to_owned(),
            DescriptorKind::Texture(texture) => texture_name(texture),
            DescriptorKind::CombinedTextureSampler(texture) => texture_name(texture) + " with a sampler",
            DescriptorKind::Sampler { comparison: false } => "SamplerState".to_owned(),
            DescriptorKind::Sampler { comparison: true } => "SamplerComparisonState".to_owned(),
            DescriptorKind::AccelerationStructure => "RaytracingAccelerationStructure".to_owned(),
        };
        let name = match descriptor.count {
            Count::One => descriptor.name.clone(),
            Count::Fixed(count) => format!("{}[{count}]", descriptor.name),
            Count::Unbounded => format!("{}[]", descriptor.name),
        };
        let stages: Vec<&str> = descriptor.usage.stages.iter().map(|stage| stage.name()).collect();
        let stages = if stages.is_empty() { "unused".to_owned() } else { stages.join(", ") };
        vec![descriptor.binding.to_string(), register.unwrap_or_default(), name, kind, stages]
    }

    fn structure(&mut self, item: &Struct) {
        let mut rows = Vec::new();
        for field in &item.fields {
            let bits = field.bits.map(|bits| format!(" (bits {}..{})", bits.offset, bits.offset + bits.width));
            let ty = self.name_of(&field.ty) + &bits.unwrap_or_default();
            rows.push(vec![
                field.constant.offset.to_string(),
                field.structured.offset.to_string(),
                field.name.clone(),
                ty,
            ]);
        }
        let (constant, structured) = (item.constant_size, item.structured_size);
        let title =
            format!("struct {}: {constant} bytes in a constant buffer, {structured} in a structured one", item.name);
        self.table(&title, &["constant", "structured", "name", "type"], rows);
    }

    fn entry_point(&mut self, entry: &EntryPoint) {
        let threads = entry.thread_group_size.map(|[x, y, z]| format!(", {x}x{y}x{z} threads")).unwrap_or_default();
        self.title(&format!("{}: {} shader{threads}", entry.name, entry.stage.name()));
        let mut rows = Vec::new();
        for (direction, it) in
            entry.inputs.iter().map(|it| ("in", it)).chain(entry.outputs.iter().map(|it| ("out", it)))
        {
            let location = it.location.map_or("built in".to_owned(), |location| location.to_string());
            let semantic = format!("{}{}", it.semantic, it.semantic_index);
            rows.push(vec![direction.to_owned(), location, semantic, it.name.clone(), self.name_of(&it.ty)]);
        }
        if !rows.is_empty() {
            self.rows(&["", "location", "semantic", "name", "type"], rows);
        }
        if let Some(refusal) = &entry.wgpu_refusal {
            _ = writeln!(self.text, "  not for wgpu: {} ({})", refusal.message, refusal.position);
        }
    }

    fn name_of(&self, ty: &Type) -> String {
        let lengths: String = ty.array_lengths().iter().map(|length| format!("[{length}]")).collect();
        let innermost = match ty.innermost() {
            Type::Scalar(scalar) => scalar_name(*scalar).to_owned(),
            Type::Vector(scalar, length) => format!("{}{length}", scalar_name(*scalar)),
            Type::Matrix { scalar, rows, columns, row_major } => {
                format!("{}{}{rows}x{columns}", if *row_major { "row_major " } else { "" }, scalar_name(*scalar))
            }
            Type::Struct(index) => self.reflection.structs[*index].name.clone(),
            Type::Enum(index) => self.reflection.enums[*index].name.clone(),
            Type::Pointer(inner) | Type::Array(inner, _) => format!("vk::BufferPointer<{}>", self.name_of(inner)),
        };
        innermost + &lengths
    }
}

fn texture_name(texture: &Texture) -> String {
    let shape = match texture.dimension {
        Dimension::D1 => "Texture1D",
        Dimension::D2 => "Texture2D",
        Dimension::D3 => "Texture3D",
        Dimension::Cube => "TextureCube",
        Dimension::Buffer => "Buffer",
        Dimension::Subpass(_) => "SubpassInput",
    };
    let parts = [(texture.writable, "RW"), (true, shape), (texture.multisampled, "MS"), (texture.arrayed, "Array")];
    let name: String = parts.iter().filter(|(applies, _)| *applies).map(|(_, part)| *part).collect();
    let length = if texture.components > 1 { texture.components.to_string() } else { String::new() };
    format!("{name}<{}{length}>", scalar_name(texture.scalar))
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::Int8 => "int8_t",
        Scalar::Uint8 => "uint8_t",
        Scalar::Int16 => "int16_t",
        Scalar::Uint16 => "uint16_t",
        Scalar::Int32 => "int",
        Scalar::Uint32 => "uint",
        Scalar::Int64 => "int64_t",
        Scalar::Uint64 => "uint64_t",
        Scalar::Float16 => "float16_t",
        Scalar::Float32 => "float",
        Scalar::Float64 => "double",
    }
}
