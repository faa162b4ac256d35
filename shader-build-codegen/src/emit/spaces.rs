//! The struct, layout type and table of a space.

use shader_build_reflect::outputs::usage_bits;
use shader_build_reflect::{Count, DescriptorKind, Dimension, Texture};

use super::types::rust_type;
use crate::plan::{Binding, Class, Plan, Space};
use crate::text::{commas, doc, option, plain, put};

/// No device has more sets, so the types need not tell higher numbers apart.
const LAST_DISTINCT_SET: u32 = 40;

pub fn space(out: &mut String, plan: &Plan, space: &Space) {
    let Space { set, name, layout_name: layout, bindings, .. } = space;
    doc(out, "", &format!("The resources of set {set}. Binding them gives a group of the layout `{layout}`."));
    put!(out, "pub struct {name}<'a, Api: __rt::Backend> {{");
    let (mut tables, mut values) = (String::new(), Vec::new());
    for binding in bindings {
        let Binding { field, descriptor, .. } = binding;
        let handle = handle_type(plan, binding);
        doc(out, &descriptor.doc, &format!("Binding {}. {}", descriptor.binding, plain(&descriptor.line)));
        match descriptor.count {
            Count::One => put!(out, "pub {field}: &'a dyn __rt::Binds<{handle}>,"),
            Count::Fixed(length) => put!(out, "pub {field}: &'a dyn __rt::Binds<[{handle}; {length}]>,"),
            Count::Unbounded => {
                put!(out, "pub {field}: &'a [{handle}],");
                doc(&mut tables, "", "Names the array, so that its slots can be replaced.");
                put!(tables, "pub const fn {field}<Api: __rt::Backend>() -> __rt::Table<Self, {handle}> {{");
                put!(tables, "__rt::Table::new({})\n}}", descriptor.binding);
            }
        }
        values.push(format!("{}self.{field}", if descriptor.count == Count::Unbounded { "&" } else { "" }));
    }
    put!(
        out,
        "}}\nimpl<Api: __rt::Backend> __rt::Space for {name}<'_, Api> {{\ntype Backend = Api;\ntype Layout = {layout};"
    );
    put!(out, "#[inline]\nfn fields(&self) -> impl __rt::AsRef<[&dyn __rt::Resources<Api>]> {{");
    put!(out, "__rt::fields([{}])\n}}\n}}", commas(values));

    doc(out, "", &format!("The layout of set {set}: a group bound from `{name}` is a `BindGroup<{layout}>`."));
    put!(out, "pub enum {layout} {{}}");
    if !tables.is_empty() {
        put!(out, "impl {layout} {{\n{tables}}}");
    }
    let depth = (*set).min(LAST_DISTINCT_SET) as usize;
    let offsets: u64 = (bindings.iter().filter(|binding| is_dynamic(binding)))
        .map(|binding| if let Count::Fixed(length) = binding.descriptor.count { length.into() } else { 1 })
        .sum();
    put!(out, "impl __rt::Layout for {layout} {{\ntype Fingerprint = __rt::Id<{:#x}>;", space.fingerprint);
    put!(out, "type Set = {}__rt::Zero{};", "__rt::Next<".repeat(depth), ">".repeat(depth));
    put!(out, "type Offsets = __rt::Length<{offsets}>;\nconst INFO: &'static __rt::SetInfo = &__rt::SetInfo {{");
    put!(out, "set: {set},\nfingerprint: {:#x},\nuse_fingerprint: {:#x},", space.fingerprint, space.use_fingerprint);
    put!(out, "bindings: &[");
    bindings.iter().for_each(|binding| binding_info(out, plan, binding));
    put!(out, "],\n}};\n}}");
}

pub fn is_dynamic(binding: &Binding) -> bool {
    binding.descriptor.annotations.dynamic_offset
        && matches!(Class::of(&binding.descriptor), Class::Uniform | Class::Storage)
}

fn shape(texture: &Texture) -> String {
    let dimension = match texture.dimension {
        Dimension::D1 | Dimension::Buffer => "D1",
        Dimension::D2 => "D2",
        Dimension::D3 => return "D3".to_owned(),
        Dimension::Cube => "Cube",
        Dimension::Subpass(_) => "Subpass",
    };
    let multisampled = texture.multisampled && matches!(texture.dimension, Dimension::D2 | Dimension::Subpass(_));
    let arrayed = texture.arrayed && dimension != "Subpass";
    format!("{dimension}{}{}", if multisampled { "Multisampled" } else { "" }, if arrayed { "Array" } else { "" })
}

/// The marker type and the table's name of a texture's sample type.
fn sample(texture: &Texture) -> (&'static str, &'static str) {
    match texture.scalar {
        scalar if scalar.is_float() => ("f32", "Float"),
        scalar if scalar.is_signed() => ("i32", "Sint"),
        _ => ("u32", "Uint"),
    }
}

fn handle_type(plan: &Plan, binding: &Binding) -> String {
    use DescriptorKind::*;
    let buffer = |element: &str, writable: bool| {
        format!("Buffer<Api, {element}, __rt::{}>", if writable { "ReadWrite" } else { "ReadOnly" })
    };
    let handle = match &binding.descriptor.kind {
        _ if binding.untyped => "AnyResource<Api>".to_owned(),
        ConstantBuffer(block) => format!("Uniform<Api, {}>", plan.names.structs[*block]),
        StorageBlock { tail: Some(_), writable, .. } | RawBuffer { writable } => buffer("__rt::Bytes", *writable),
        StorageBlock { block, constant_form: true, writable, .. } => {
            buffer(&format!("__rt::ConstantForm<{}>", plan.names.structs[*block]), *writable)
        }
        StorageBlock { block, writable, .. } => buffer(&plan.names.structs[*block], *writable),
        StructuredBuffer { element, writable } => buffer(&rust_type(plan, &element.ty), *writable),
        Counter => buffer("u32", true),
        Texture(texture) | CombinedTextureSampler(texture) => {
            let (shape, sample) = (shape(texture), sample(texture).0);
            match Class::of(&binding.descriptor) {
                Class::TexelBuffer { writable: false } => format!("TexelBuffer<Api, {sample}>"),
                Class::TexelBuffer { writable: true } => format!("StorageTexelBuffer<Api, {sample}>"),
                Class::StorageTexture => format!("StorageTexture<Api, __rt::dim::{shape}, {sample}>"),
                Class::Combined => format!("Combined<Api, __rt::dim::{shape}, {sample}>"),
                _ => format!("Texture<Api, __rt::dim::{shape}, {sample}>"),
            }
        }
        Sampler { comparison: false } => "Sampler<Api>".to_owned(),
        Sampler { comparison: true } => "ComparisonSampler<Api>".to_owned(),
        AccelerationStructure => "AccelerationStructure<Api>".to_owned(),
    };
    format!("__rt::{handle}")
}

fn kind(plan: &Plan, binding: &Binding) -> String {
    use DescriptorKind::*;
    let (descriptor, structs) = (&binding.descriptor, &plan.reflection.structs);
    let (dynamic, unfilterable) = (is_dynamic(binding), descriptor.annotations.unfilterable);
    let storage =
        |size: u32, writable: bool| format!("Storage {{ size: {size}, dynamic: {dynamic}, writable: {writable} }}");
    let format =
        |format: &Option<String>| option(format.as_ref().filter(|_| !binding.untyped).map(|name| format!("{name:?}")));
    match (Class::of(descriptor), &descriptor.kind) {
        (Class::Heap, _) => "Heap".to_owned(),
        (Class::TexelBuffer { writable }, _) => format!("TexelBuffer {{ writable: {writable} }}"),
        (Class::InputAttachment, _) => "InputAttachment".to_owned(),
        (_, ConstantBuffer(block)) => {
            format!("Uniform {{ size: {}, dynamic: {dynamic} }}", structs[*block].constant_size)
        }
        (_, StorageBlock { block, constant_form, tail, writable }) => {
            let own = if *constant_form { structs[*block].constant_size } else { structs[*block].structured_size };
            storage(tail.as_ref().map_or(own, |tail| tail.placement.offset.saturating_add(tail.stride)), *writable)
        }
        (_, StructuredBuffer { element, writable }) => storage(element.stride, *writable),
        (_, RawBuffer { writable }) => storage(4, *writable),
        (_, Counter) => storage(4, true),
        (_, Texture(texture)) if texture.writable => {
            let (shape, stated, wgpu) = (shape(texture), format(&texture.format), format(&texture.wgpu_format));
            format!("StorageTexture {{ shape: __rt::Shape::{shape}, format: {stated}, wgpu_format: {wgpu} }}")
        }
        (_, Texture(texture)) => {
            let (shape, sample) = (shape(texture), sample(texture).1);
            format!(
                "Texture {{ shape: __rt::Shape::{shape}, sample: __rt::Sample::{sample}, unfilterable: {unfilterable} }}"
            )
        }
        (_, CombinedTextureSampler(_)) => "Combined".to_owned(),
        (_, Sampler { comparison }) => format!("Sampler {{ comparison: {comparison}, unfilterable: {unfilterable} }}"),
        (_, AccelerationStructure) => "AccelerationStructure".to_owned(),
    }
}

fn binding_info(out: &mut String, plan: &Plan, binding: &Binding) {
    let descriptor = &binding.descriptor;
    let count = match descriptor.count {
        Count::One => "One".to_owned(),
        Count::Fixed(length) => format!("Fixed({length})"),
        Count::Unbounded => {
            format!("Unbounded({})", option(descriptor.annotations.capacity.map(|slots| slots.to_string())))
        }
    };
    let register = descriptor.register.filter(|_| !descriptor.heap && descriptor.kind != DescriptorKind::Counter);
    let register = option(register.map(|register| format!("{:?}", (register.class, register.index, register.space))));
    put!(out, "__rt::BindingInfo {{\nname: {:?},\nposition: {:?},", descriptor.name, descriptor.position.to_string());
    put!(out, "line: {:?},\nbinding: {},", descriptor.line.trim(), descriptor.binding);
    put!(out, "kind: __rt::Kind::{},\ncount: __rt::Count::{count},\nregister: {register},", kind(plan, binding));
    put!(
        out,
        "fingerprint: {:#x},\nusage: __rt::Usage({:#x}),\n}},",
        binding.fingerprint,
        usage_bits(&descriptor.usage)
    );
}
