//! Why wgpu cannot run an entry point.

use shader_build_reflect::sort;
use shader_build_reflect::{Count, EntryPoint, Refusal, Stage};

use super::spaces::is_dynamic;
use crate::plan::{Binding, Class, Entry, Plan};

/// The compiler's refusal, or one that follows from the layouts of the entry point's sets.
pub fn wgpu_refusal(plan: &Plan, point: &EntryPoint, entry: &Entry) -> Option<Refusal> {
    if point.wgpu_refusal.is_some() {
        return point.wgpu_refusal.clone();
    } else if !matches!(point.stage, Stage::Vertex | Stage::Pixel | Stage::Compute) {
        let message = format!("wgpu cannot read a {} shader from SPIR-V", point.stage.name());
        return Some(Refusal { message, position: point.position.clone(), line: String::new() });
    }
    let refuse = |binding: &Binding, message: String| {
        Some(Refusal { message, position: binding.descriptor.position.clone(), line: binding.descriptor.line.clone() })
    };
    let descriptors = &plan.reflection.descriptors;
    let mut own: Vec<(u32, u32)> = point
        .uses
        .iter()
        .map(|used| (descriptors[used.descriptor].set, descriptors[used.descriptor].binding))
        .collect();
    sort::ascending(&mut own);
    for space in entry.used.iter().map(|&index| &plan.spaces[index]) {
        for binding in
            space.bindings.iter().filter(|one| own.binary_search(&(space.set, one.descriptor.binding)).is_ok())
        {
            let lacking = match Class::of(&binding.descriptor) {
                _ if binding.descriptor.heap => "descriptor heaps",
                _ if binding.aliased => "aliases on one binding",
                Class::Combined => "bindings that hold both a texture and a sampler",
                Class::TexelBuffer { .. } => "texel buffers",
                Class::InputAttachment => "subpass inputs",
                _ => continue,
            };
            return refuse(binding, format!("wgpu has no {lacking}"));
        }
        // The layout is shared, so use by any shader of the package counts.
        let used = |binding: &Binding| !binding.descriptor.usage.stages.is_empty();
        let array = space.bindings.iter().find(|one| used(one) && one.descriptor.count != Count::One);
        let uniform = |one: &&Binding| is_dynamic(one) || used(one) && Class::of(&one.descriptor) == Class::Uniform;
        if let (Some(array), Some(uniform)) = (array, space.bindings.iter().find(uniform)) {
            let (array, name) = (&array.descriptor.name, &uniform.descriptor.name);
            let rule = "in wgpu, a space with an array holds no constant buffer and no dynamic offset";
            return refuse(uniform, format!("{rule}; move `{array}` or `{name}` to another space"));
        }
    }
    None
}
