//! Decides whether new code fits the layouts and types that the program was compiled with.

use shader_build::hlsl::Output;
use shader_build::hlsl::options::Flavor;
use shader_build::reflect::outputs::usage_bits;
use shader_build::reflect::{EntryPoint, Fingerprints, Reflection, Usage};
use shader_build_runtime::Module;
use shader_build_runtime::info::EntryInfo;

use crate::Unit;

/// The modules of `output` that replace those `in_use`, or why they cannot. `built` only serves to explain that.
pub fn fitting_modules(
    unit: Unit,
    built: Option<&Reflection>,
    in_use: &[Module],
    output: Output,
) -> Result<Vec<Module>, String> {
    let changed = |what: String| format!("{what}; Rust was compiled against the old interface, so build it again");
    let new = output.reflection.unwrap_or_default().model;
    if new.interface_fingerprint() != unit.interface {
        return Err(changed(built.map_or("it declares something else".to_owned(), |old| difference(old, &new))));
    }
    let replace = |old: &Module| {
        let name = old.info.name;
        let entry_changed = || changed(format!("the entry point `{name}` changed"));
        let entry = new.entry_points.iter().find(|entry| entry.name == name).ok_or_else(entry_changed)?;
        let compiled = output.entry_points.iter().find(|compiled| compiled.name == name).ok_or_else(entry_changed)?;
        if let Some(need) = new_need(unit.flavor, old.info, &new, entry) {
            return Err(changed(format!("`{name}` now {need}")));
        }
        let words =
            if unit.flavor == Flavor::Wgpu { compiled.wgpu.iter().flatten().next() } else { compiled.vulkan.as_ref() };
        let refusal = || entry.wgpu_refusal.as_ref().map(|it| format!("{}: {}", it.position, it.message));
        let words = words.ok_or_else(|| refusal().unwrap_or("the `targets` option drops this flavour".to_owned()))?;
        let module = Module { info: old.info, words: words.clone() };
        // The fingerprint has the `[numthreads]` of one permutation only.
        if module.thread_group_size() == old.thread_group_size() { Ok(module) } else { Err(entry_changed()) }
    };
    in_use.iter().map(replace).collect()
}

/// Something that `entry` asks of its pipeline layout or its device, and did not when it was `built`.
fn new_need(flavor: Flavor, built: &EntryInfo, new: &Reflection, entry: &EntryPoint) -> Option<String> {
    for used in &entry.uses {
        let descriptor = &new.descriptors[used.descriptor];
        let (name, sets) = (&descriptor.name, built.sets.iter().filter(|set| set.set == descriptor.set));
        let Some(known) = sets.flat_map(|set| set.bindings).find(|known| known.binding == descriptor.binding) else {
            return Some(format!("uses `{name}`, which is not in its pipeline's layout"));
        };
        let needed = usage_bits(&Usage { stages: vec![entry.stage], ..used.usage });
        if flavor == Flavor::Wgpu && needed & !known.usage.0 != 0 {
            let way = "in a way that wgpu's layout lacks (`#pragma shader_build` can widen it)";
            return Some(format!("uses `{name}` {way}"));
        }
    }
    if entry.push_constants.is_some() && built.push_constants.is_none() {
        return Some("uses push constants".to_owned());
    }
    // Every Vulkan device has these.
    let common = ["Shader", "Matrix", "ImageQuery", "DerivativeControl", "Sampled1D", "Image1D", "SampledBuffer"];
    let is_new = |name: &&str| !built.capabilities.contains(name) && !common.contains(name);
    let capability = entry.requirements.capabilities.iter().map(String::as_str).find(is_new)?;
    Some(format!("needs the capability {capability}, which the device may have been made without"))
}

/// Names what differs between two interfaces.
fn difference(old: &Reflection, new: &Reflection) -> String {
    let (before, now) = (parts(old), parts(new));
    let lacking = |from: &[(String, String)], other: &[(String, String)], same_name: bool| {
        let found =
            from.iter().find(|part| !other.contains(part) && other.iter().any(|it| it.0 == part.0) == same_name);
        found.map(|(name, _)| name.clone())
    };
    (lacking(&now, &before, true).map(|name| format!("{name} changed")))
        .or_else(|| lacking(&now, &before, false).map(|name| format!("{name} is new")))
        .or_else(|| lacking(&before, &now, false).map(|name| format!("{name} is gone")))
        .unwrap_or_else(|| "a constant or a pragma changed".to_owned())
}

/// The name of each part of an interface, with text that changes when the part does.
fn parts(reflection: &Reflection) -> Vec<(String, String)> {
    let (mut parts, mut fingerprints) = (Vec::new(), Fingerprints::new(reflection));
    for entry in &reflection.entry_points {
        let variables = entry.inputs.iter().chain(&entry.outputs).filter(|it| it.location.is_some());
        let variables: Vec<_> = variables.map(|it| (&it.semantic, it.semantic_index, it.location, &it.ty)).collect();
        let text = format!("{:?}", (entry.stage, entry.thread_group_size, variables));
        parts.push((format!("the entry point `{}`", entry.name), text));
    }
    for (at, item) in reflection.structs.iter().enumerate() {
        parts.push((format!("the struct `{}`", item.name), fingerprints.of_struct(at).to_string()));
    }
    for descriptor in &reflection.descriptors {
        parts.push((format!("the resource `{}`", descriptor.name), fingerprints.of_set([descriptor]).to_string()));
    }
    parts
}
