//! The type, table and modules of each entry point.

use std::collections::{BTreeSet, HashMap};

use shader_build_reflect::outputs::{Modules, Stored};
use shader_build_reflect::{EntryPoint, Stage, StageVariable, fingerprint};

use super::refusals::wgpu_refusal;
use super::types::hlsl_scalar;
use super::{file_type, include_bytes};
use crate::names::Scope;
use crate::plan::{Entry, Plan, locations};
use crate::text::{commas, diagnostic, doc, option, plain, put, type_list};

/// The items that entry points share, in a module of their own, where no HLSL name can clash with them.
#[derive(Default)]
struct Support<'a> {
    /// For each file of modules, the call that gives its bytes, so that it is included once.
    files: HashMap<&'a str, String>,
    inputs: BTreeSet<String>,
    refusals: String,
}

pub fn entry_points(out: &mut String, plan: &Plan) {
    let mut support = Support::default();
    for (index, (point, entry)) in plan.reflection.entry_points.iter().zip(&plan.entries).enumerate() {
        shader(out, plan, point, entry);
        links(out, point, entry, &mut support);
        let refusal = wgpu_refusal(plan, point, entry);
        let mut flavor = |name, module: fn(&Modules) -> &Option<Stored>, refused: bool| {
            let variants = plan.record.variants.iter().filter(|_| !refused);
            let modules = variants.filter_map(|it| Some((it.number, module(it.entry_points.get(index)?).as_ref()?)));
            compiled(out, plan, entry, name, &modules.collect::<Vec<_>>(), &mut support.files)
        };
        let has_vulkan = flavor("Vulkan", |modules| &modules.vulkan, false);
        let has_wgpu = flavor("Wgpu", |modules| &modules.wgpu, refusal.is_some());
        if has_vulkan && has_wgpu {
            continue;
        }

        // A bound that nothing meets carries the message.
        let (api, shader) = (if has_wgpu { "Vulkan" } else { "wgpu" }, format!("`{}` in {}", point.name, plan.path));
        let (message, note) = match refusal {
            Some(refusal) => (
                format!("wgpu cannot run {shader}: {}", refusal.message),
                format!("{}: {}", refusal.position, refusal.line.trim()),
            ),
            None => (format!("{shader} was not compiled for {api}"), "see the `targets` option".to_owned()),
        };
        let (message, note) = (diagnostic(&message), diagnostic(note.trim_end_matches([':', ' '])));
        put!(
            support.refusals,
            "#[diagnostic::on_unimplemented(message = {message}, label = \"this shader\", note = {note})]"
        );
        put!(support.refusals, "pub trait Runs{index} {{}}");
        put!(
            out,
            "__rt::bounded! {{\nimpl<AnyFlavor: hlsl::Runs{index}> __rt::Compiled<AnyFlavor> for {} {{",
            entry.type_name
        );
        put!(out, "fn modules() -> __rt::Modules {{ __rt::Default::default() }}\n}}\n}}");
    }

    if !support.inputs.is_empty() || !support.refusals.is_empty() {
        put!(out, "#[doc(hidden)]\npub mod hlsl {{");
        support.inputs.iter().for_each(|input| put!(out, "pub enum {input} {{}}"));
        put!(out, "{}}}", support.refusals);
    }
}

/// Implements `Compiled` for a flavour, if it has any module.
fn compiled<'a>(
    out: &mut String,
    plan: &Plan,
    entry: &Entry,
    flavor: &str,
    modules: &[(u32, &'a Stored)],
    files: &mut HashMap<&'a str, String>,
) -> bool {
    let Some((_, Stored { file, .. })) = modules.first() else { return false };
    let (compiled, name) = (format!("__rt::Compiled<__rt::flavor::{flavor}>"), &entry.type_name);
    let code = files.get(file.as_str()).cloned().unwrap_or_else(|| {
        files.insert(file, format!("<{name} as {compiled}>::modules().code"));
        include_bytes(&plan.outputs.locate(file))
    });
    let places = commas(
        modules.iter().map(|(permutation, it)| format!("({permutation}, {}, {})", it.bytes.start, it.bytes.end)),
    );
    // A static costs rustc more memory, and a constant or an inlined function may be linked more than once.
    put!(out, "impl {compiled} for {name} {{\n#[inline(never)]\nfn modules() -> __rt::Modules {{");
    put!(out, "__rt::Modules {{ places: &[{places}], code: {code} }}\n}}\n}}");
    true
}

fn shader(out: &mut String, plan: &Plan, point: &EntryPoint, entry: &Entry) {
    let (name, stage) = (&entry.type_name, point.stage);
    let summary =
        format!("The {} shader {}, from {}.", stage.name(), plain(&point.name), plain(&point.position.to_string()));
    doc(out, &point.doc, &summary);
    put!(out, "pub const {}: __rt::Entry<{name}> = __rt::Entry::DEFAULT;", entry.constant_name);
    doc(out, "", &format!("The type of `{}`, which the types of pipelines name.", entry.constant_name));
    put!(out, "pub enum {name} {{}}\nimpl __rt::Shader for {name} {{\ntype Stage = __rt::stage::{stage:?}Shader;");

    let layouts = |spaces: &[usize]| type_list(spaces.iter().map(|&index| plan.spaces[index].layout_name.as_str()));
    put!(out, "type Used = {};\ntype Declared = {};", layouts(&entry.used), layouts(&entry.declared));
    let blocks = &plan.reflection.push_constants;
    match (point.push_constants, blocks.as_slice()) {
        (Some(index), _) => put!(out, "type Push = __rt::Uses<{}>;", plan.names.structs[blocks[index].block]),
        (None, [only]) => put!(out, "type Push = __rt::Ignores<{}>;", plan.names.structs[only.block]),
        (None, _) => put!(out, "type Push = __rt::NoPush;"),
    }
    let vertices = type_list(entry.vertex_buffers.iter().map(|buffer| plan.names.structs[buffer.element].as_str()));
    put!(out, "type Vertices = {vertices};\ntype Targets = __rt::Length<{}>;", targets(point).len());
    put!(out, "type File = {};\nconst INFO: &'static __rt::EntryInfo = &__rt::EntryInfo {{", file_type(plan));
    table(out, plan, point, entry);
    put!(out, "..__rt::EntryInfo::EMPTY\n}};\n}}");
}

fn table(out: &mut String, plan: &Plan, point: &EntryPoint, entry: &Entry) {
    let needs = &point.requirements;
    let push = point.push_constants.map(|index| {
        let block = plan.reflection.push_constants[index].block;
        let size = plan.reflection.structs[block].structured_size.div_ceil(4).saturating_mul(4);
        format!("__rt::PushInfo {{ size: {size}, fingerprint: {:#x} }}", plan.struct_fingerprints[block])
    });
    let sets = entry.used.iter().map(|&index| format!("<{} as __rt::Layout>::INFO", plan.spaces[index].layout_name));
    let buffers = entry.vertex_buffers.iter().map(|buffer| {
        let attribute =
            |(location, offset, format): &_| format!("({location}, {offset}, __rt::VertexFormat::{format})");
        let (stride, attributes) = (plan.reflection.structs[buffer.element].structured_size, buffer.attributes.iter());
        let (per_instance, attributes) = (buffer.per_instance, commas(attributes.map(attribute)));
        format!(
            "__rt::VertexBufferInfo {{ stride: {stride}, per_instance: {per_instance}, attributes: &[{attributes}] }}"
        )
    });
    let varyings = |varyings: Vec<Varying>| {
        let rows = varyings.into_iter().map(|Varying { semantic, location, continues, .. }| {
            format!("__rt::Varying {{ semantic: {semantic:?}, location: {location}, continues: {continues} }}")
        });
        format!("&[{}]", commas(rows))
    };
    let fields = [
        ("path", format!("{:?}", plan.path)),
        ("name", format!("{:?}", point.name)),
        ("stage", format!("__rt::Stage::{:?}", point.stage)),
        ("interface", format!("{:#x}", plan.interface)),
        ("thread_group_size", point.thread_group_size.map(|size| format!("{size:?}")).unwrap_or_default()),
        ("sets", format!("&[{}]", commas(sets))),
        ("push_constants", option(push)),
        ("inputs", varyings(inputs(point))),
        ("outputs", varyings(outputs(point))),
        ("vertex_buffers", format!("&[{}]", commas(buffers))),
        ("targets", format!("&{:?}", Vec::from_iter(targets(point)))),
        ("dual_source", point.outputs.iter().any(|output| output.blend_index != 0).to_string()),
        ("spirv_version", format!("{:?}", needs.spirv_version)),
        ("capabilities", format!("&{:?}", needs.capabilities)),
        ("extensions", format!("&{:?}", needs.extensions)),
        ("group_shared_size", needs.group_shared_size.to_string()),
        ("scalar_block_layout", needs.scalar_block_layout.to_string()),
        ("bounds_checked", needs.bounds_checked.to_string()),
    ];
    for (field, value) in fields {
        if !matches!(value.as_str(), "" | "&[]" | "false" | "0" | "__rt::None") {
            put!(out, "{field}: {value},");
        }
    }
}

fn targets(point: &EntryPoint) -> BTreeSet<u32> {
    let outputs = point.outputs.iter().filter(|_| point.stage == Stage::Pixel);
    outputs.flat_map(locations).map(|(.., location)| location).collect()
}

/// One location that passes between stages.
struct Varying {
    semantic: String,
    location: u32,
    continues: bool,
    /// Its type and semantic, as a Rust name: `float2_TEXCOORD0`.
    typed: String,
}

fn varyings(variables: &[StageVariable]) -> Vec<Varying> {
    let mut varyings = Vec::new();
    for variable in variables {
        for (index, (scalar, length, location)) in (0..).zip(locations(variable)) {
            let semantic = format!("{}{}", variable.semantic, variable.semantic_index.saturating_add(index));
            let length = if length == 1 { String::new() } else { length.to_string() };
            let typed = Scope::default().claim(&format!("{}{length}_{semantic}", hlsl_scalar(scalar)));
            varyings.push(Varying { semantic, location, continues: index > 0, typed });
        }
    }
    varyings
}

fn inputs(point: &EntryPoint) -> Vec<Varying> {
    varyings(if point.stage == Stage::Vertex { &[] } else { &point.inputs })
}

fn outputs(point: &EntryPoint) -> Vec<Varying> {
    varyings(if point.stage == Stage::Pixel { &[] } else { &point.outputs })
}

/// States what the entry point writes for the next stage and needs of the previous one.
fn links(out: &mut String, point: &EntryPoint, entry: &Entry, support: &mut Support<'_>) {
    let name = &entry.type_name;
    for id in outputs(point).iter().map(|output| fingerprint(&output.typed)).collect::<BTreeSet<_>>() {
        put!(out, "#[diagnostic::do_not_recommend]\nimpl<AnyInput> __rt::Writes<{id:#x}, AnyInput> for {name} {{}}");
    }
    if matches!(point.stage, Stage::Hull | Stage::Domain | Stage::Geometry | Stage::Pixel) {
        let inputs: BTreeSet<String> = inputs(point).into_iter().map(|input| input.typed).collect();
        let bounds: Vec<String> =
            inputs.iter().map(|input| format!("__rt::Writes<{:#x}, hlsl::{input}>", fingerprint(input))).collect();
        put!(
            out,
            "__rt::bounded! {{\nimpl<Previous: {}> __rt::Follows<Previous> for {name} {{}}\n}}",
            bounds.join(" + ")
        );
        support.inputs.extend(inputs);
    }
}
