//! Decides whether new code fits the layouts and types that the program was compiled with.

use shader_build::hlsl::Output;
use shader_build::hlsl::options::Flavor;
use shader_build::reflect::{EntryPoint, Fingerprints, Reflection, Usage};

use crate::watcher::Built;
use crate::{Modules, Unit};

/// The modules of `output` that replace those `in_use`, or why they cannot.
pub fn fitting_modules(unit: Unit, built: &Built, in_use: &Modules, output: Output) -> Result<Modules, String> {
    let changed = |what: String| format!("{what}; Rust was compiled against the old interface, so build it again");
    let (old, new) = (&built.reflection, output.reflection.unwrap_or_default().model);
    if new.interface_fingerprint() != unit.interface {
        return Err(changed(difference(old, &new)));
    }
    let mut modules = Modules::new();
    for ((before, now), size) in old.entry_points.iter().zip(&new.entry_points).zip(&built.thread_group_sizes) {
        if !in_use.contains_key(&now.name) {
            continue;
        }
        let compiled = output.entry_points.iter().find(|compiled| compiled.name == now.name);
        let compiled = compiled.filter(|compiled| compiled.thread_group_size == *size);
        let compiled = compiled.ok_or_else(|| changed(format!("the entry point `{}` changed", now.name)))?;
        if let Some(need) = new_need(unit.flavor, (old, before), (&new, now)) {
            return Err(changed(format!("`{}` now {need}", now.name)));
        }
        let words =
            if unit.flavor == Flavor::Wgpu { compiled.wgpu.iter().flatten().next() } else { compiled.vulkan.as_ref() };
        let refusal = || now.wgpu_refusal.as_ref().map(|it| format!("{}: {}", it.position, it.message));
        let words = words.ok_or_else(|| refusal().unwrap_or("the `targets` option drops this flavour".to_owned()))?;
        modules.insert(now.name.clone(), words.clone());
    }
    Ok(modules)
}

/// Something that the entry point asks of its pipeline layout or its device, and did not at build time.
fn new_need(
    flavor: Flavor,
    (old, before): (&Reflection, &EntryPoint),
    (new, now): (&Reflection, &EntryPoint),
) -> Option<String> {
    for used in &now.uses {
        let descriptor = &new.descriptors[used.descriptor];
        if !before.uses.iter().any(|known| old.descriptors[known.descriptor].set == descriptor.set) {
            return Some(format!("uses `{}`, whose set is not in its pipeline's layout", descriptor.name));
        }
        let allowed = &old.descriptors.iter().find(|known| known.name == descriptor.name)?.usage;
        let mut needed = allowed.clone();
        needed.merge(&Usage { stages: vec![now.stage], ..used.usage });
        if flavor == Flavor::Wgpu && needed != *allowed {
            let name = &descriptor.name;
            return Some(format!(
                "uses `{name}` in a way that wgpu's layout lacks (`#pragma shader_build` can widen it)"
            ));
        }
    }
    if now.push_constants.is_some() && before.push_constants.is_none() {
        return Some("uses push constants".to_owned());
    }
    // Every Vulkan device has these.
    let is_new = |name: &&String| {
        let common = ["Shader", "Matrix", "ImageQuery", "DerivativeControl", "Sampled1D", "Image1D", "SampledBuffer"];
        !before.requirements.capabilities.contains(name) && !common.contains(&name.as_str())
    };
    let capability = now.requirements.capabilities.iter().find(is_new)?;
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
