//! The `#pragma shader_build` lines that annotate resources and vertex inputs.

use shader_build_reflect::outputs::nearest;
use shader_build_reflect::{Count, Descriptor, DescriptorKind, Reflection, Stage, StageVariable};

use crate::diagnostics::Diagnostics;
use crate::preprocess::Pragma;

/// The verbs that the caller of the compiler acts on.
pub const PERMUTATION_VERBS: [&str; 2] = ["permute", "exclude"];

/// Each verb, with an example of what follows it.
const VERBS: [(&str, &str); 9] = [
    ("dynamic_offset", "camera"),
    ("capacity", "textures 1024"),
    ("unfilterable", "heights"),
    ("filterable", "albedo"),
    ("depth", "shadow_map"),
    ("access", "image read write"),
    ("visibility", "camera vertex pixel"),
    ("vertex_format", "Vertex.color unorm8x4"),
    ("per_instance", "Instance"),
];

/// The words of a pragma. A path such as `Vertex.color` or `lights::sun` is one word.
pub fn words(pragma: &Pragma) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut joins = false;
    for (token, _) in pragma.tokens.iter().filter(|(token, _)| !matches!(token.as_str(), "(" | ")" | "," | "=")) {
        let is_joint = matches!(token.as_str(), "." | "::");
        match words.last_mut().filter(|_| joins || is_joint) {
            Some(word) => word.push_str(token),
            None => words.push(token.clone()),
        }
        joins = is_joint;
    }
    words
}

pub fn annotate(model: &mut Reflection, pragmas: &[Pragma], diagnostics: &mut Diagnostics) {
    for pragma in pragmas {
        let words = words(pragma);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let verb = words.first().copied().unwrap_or_default();
        match VERBS.iter().find(|(known, _)| *known == verb) {
            _ if PERMUTATION_VERBS.contains(&verb) => {}
            Some((_, example)) => {
                if let Err(text) = apply(model, verb, &words[1..]) {
                    diagnostics
                        .error(pragma.span, text)
                        .help(format!("for example: `#pragma shader_build {verb} {example}`"));
                }
            }
            None => {
                let verbs: Vec<&str> = VERBS.iter().map(|&(verb, _)| verb).chain(PERMUTATION_VERBS).collect();
                let text = unknown("`#pragma shader_build` has no", verb, verbs.iter().copied());
                diagnostics.error(pragma.span, text).help(format!("it has `{}`", verbs.join("`, `")));
            }
        }
    }
}

fn unknown<'a>(start: &str, wanted: &str, known: impl Iterator<Item = &'a str>) -> String {
    let suggestion = nearest(wanted, known).map(|name| format!("; did you mean `{name}`?"));
    format!("{start} `{wanted}`{}", suggestion.unwrap_or_default())
}

fn apply(model: &mut Reflection, verb: &str, operands: &[&str]) -> Result<(), String> {
    match (verb, operands) {
        ("vertex_format", &[target, format]) => {
            let format = Some(format.to_lowercase()).filter(|format| is_vertex_format(format));
            let format = format.ok_or_else(|| format!("`{}` is not a vertex format", operands[1]))?;
            each_input(model, target, &|input| input.format = Some(format.clone()))
        }
        ("per_instance", [_, ..]) => {
            operands.iter().try_for_each(|target| each_input(model, target, &|input| input.per_instance = true))
        }
        ("capacity" | "access" | "visibility", [name, values @ ..]) if !values.is_empty() => {
            each_descriptor(model, name, &|it| values.iter().try_for_each(|value| set(it, verb, value)))
        }
        ("dynamic_offset" | "unfilterable" | "filterable" | "depth", [_, ..]) => {
            operands.iter().try_for_each(|name| each_descriptor(model, name, &|it| set(it, verb, "")))
        }
        _ => Err(format!("`{verb}` has too few or too many words")),
    }
}

fn set(descriptor: &mut Descriptor, verb: &str, value: &str) -> Result<(), String> {
    use DescriptorKind::*;
    let Descriptor { name, kind, count, annotations, .. } = descriptor;
    let is_buffer =
        matches!(kind, ConstantBuffer(_) | StorageBlock { .. } | StructuredBuffer { .. } | RawBuffer { .. });
    let writes =
        if let Texture(texture) | CombinedTextureSampler(texture) = kind { Some(texture.writable) } else { None };
    match (verb, value) {
        ("dynamic_offset", _) if is_buffer && *count == Count::One => annotations.dynamic_offset = true,
        ("capacity", _) if *count == Count::Unbounded => {
            let capacity = value.parse().ok().filter(|&capacity| capacity > 0);
            annotations.capacity = Some(capacity.ok_or_else(|| format!("`{value}` is not a number above 0"))?);
        }
        ("unfilterable", _) if writes == Some(false) || matches!(kind, Sampler { .. }) => {
            annotations.unfilterable = true
        }
        ("filterable", _) if writes == Some(false) => annotations.usage.sampled = true,
        ("depth", _) if writes == Some(false) => annotations.usage.compared = true,
        ("access", "read") if writes == Some(true) => annotations.usage.read = true,
        ("access", "write") if writes == Some(true) => annotations.usage.written = true,
        ("access", _) if writes == Some(true) => return Err(format!("`{value}` is neither `read` nor `write`")),
        ("visibility", _) => {
            let stage = Stage::from_name(value);
            let stage =
                stage.ok_or_else(|| unknown("there is no stage", value, Stage::ALL.iter().map(|it| it.name())))?;
            annotations.usage.merge(&shader_build_reflect::Usage { stages: vec![stage], ..Default::default() });
        }
        _ => return Err(format!("`{verb}` does not apply to a resource of the kind that `{name}` is")),
    }
    Ok(())
}

/// Visits the resource called `name`, or all that a struct of that name holds.
fn each_descriptor(
    model: &mut Reflection,
    name: &str,
    visit: &dyn Fn(&mut Descriptor) -> Result<(), String>,
) -> Result<(), String> {
    let is_meant = |it: &Descriptor| match it.name.strip_prefix(name) {
        Some(rest) => rest.is_empty() || rest.starts_with(['.', '[']) && it.kind != DescriptorKind::Counter,
        None => false,
    };
    // A heap has views only where it is used, and a header may annotate it for everyone.
    if !model.descriptors.iter().any(is_meant) && !name.ends_with("DescriptorHeap") {
        return Err(unknown("there is no resource", name, model.descriptors.iter().map(|it| it.name.as_str())));
    }
    model.descriptors.iter_mut().filter(|it| is_meant(it)).try_for_each(visit)
}

/// Visits the vertex inputs that `target` names: a struct, `Struct.field`, or a parameter.
fn each_input(model: &mut Reflection, target: &str, visit: &dyn Fn(&mut StageVariable)) -> Result<(), String> {
    let mut known: Vec<String> = Vec::new();
    for item in &model.structs {
        known
            .extend(item.fields.iter().map(|field| format!("{}.{}", item.name, field.name)).chain([item.name.clone()]));
    }
    for input in model.entry_points.iter_mut().filter(|it| it.stage == Stage::Vertex).flat_map(|it| &mut it.inputs) {
        let path = input.group.iter().chain([&input.name]).cloned().collect::<Vec<_>>().join(".");
        if path == target || input.group.as_deref() == Some(target) {
            visit(input);
        }
        known.push(path);
    }
    match known.iter().any(|name| name == target) {
        true => Ok(()),
        false => Err(unknown("there is no struct, field or vertex input", target, known.iter().map(String::as_str))),
    }
}

/// Whether wgpu has a vertex format of this name.
fn is_vertex_format(name: &str) -> bool {
    let (element, count) = name.split_once('x').unwrap_or((name, "1"));
    let narrow = ["uint8", "sint8", "unorm8", "snorm8", "uint16", "sint16", "unorm16", "snorm16", "float16"];
    matches!(name, "unorm10_10_10_2" | "unorm8x4_bgra" | "unorm8x4bgra")
        || narrow.contains(&element) && matches!(count, "1" | "2" | "4")
        || ["uint32", "sint32", "float32", "float64"].contains(&element) && matches!(count, "1" | "2" | "3" | "4")
}
