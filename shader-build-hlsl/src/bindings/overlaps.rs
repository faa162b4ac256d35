//! Finds resources that one entry point uses and that stand in each other's place.

use shader_build_reflect::sort;

use super::{Bindings, Context, Register, Registers, letter};
use crate::diagnostics::Diagnostics;
use crate::hir::RegisterClass;
use crate::options::Mapping;
use crate::resources::{DescriptorId, DescriptorKind, Origin};
use crate::types::{Access, Dimension, ObjectKind};

/// Two descriptors in one place.
pub struct Overlap {
    first: DescriptorId,
    second: DescriptorId,
    place: String,
    /// Whether the source puts them there on purpose and Vulkan allows it.
    pub is_alias: bool,
}

/// The overlaps among `used`.
pub fn overlaps(
    context: Context<'_>,
    bindings: &Bindings,
    registers: &Registers,
    used: &[DescriptorId],
) -> Vec<Overlap> {
    let register = |id: DescriptorId| registers.of[id.0 as usize];
    let has_binding = |id: DescriptorId| bindings.stated[id.0 as usize].binding.is_some();
    let mut found = Vec::new();

    let mut by_point: Vec<_> = used.iter().filter_map(|&id| Some((bindings.points[id.0 as usize]?, id))).collect();
    sort::ascending(&mut by_point);
    for pair in by_point.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let (point, first, second) = (pair[0].0, pair[0].1, pair[1].1);
        let spaces_differ = register(first).zip(register(second)).is_some_and(|(a, b)| a.space != b.space);
        let on_purpose = spaces_differ || has_binding(first) && has_binding(second);
        let is_alias = [first, second].iter().all(|&id| matches!(context.resources[id].origin, Origin::Heap(_)))
            || on_purpose && vulkan_type(context.resources[first].kind) == vulkan_type(context.resources[second].kind);
        found.push(Overlap {
            first,
            second,
            place: format!("binding {} of set {}", point.binding, point.set),
            is_alias,
        });
    }

    // In Vulkan an array takes one binding, but the same source must mean the same in Direct3D.
    let is_stated = |&(register, id): &(Register, DescriptorId)| register.stated && !has_binding(id);
    let mut by_register: Vec<_> = used.iter().filter_map(|&id| Some((register(id)?, id))).filter(is_stated).collect();
    by_register.retain(|_| context.options.mapping == Mapping::Shifted);
    sort::by_key(&mut by_register, |&(register, id)| (register.space, register.class as u8, register.index, id));
    for pair in by_register.windows(2) {
        let ((outer, first), (inner, second)) = (pair[0], pair[1]);
        let is_inside = inner.index > outer.index && ((inner.index - outer.index) as u64) < outer.count;
        if (outer.space, outer.class) == (inner.space, inner.class) && is_inside {
            let place = format!("register {}{} of space {}", letter(inner.class), inner.index, inner.space);
            found.push(Overlap { first, second, place, is_alias: false });
        }
    }
    found
}

impl Overlap {
    /// Reports it as an error of the entry point called `entry`.
    pub fn report(&self, context: Context<'_>, entry: &str, diagnostics: &mut Diagnostics) {
        let (first, second) = (&context.resources[self.first], &context.resources[self.second]);
        let [first_name, second_name] = [first, second].map(|it| it.name(context.program, context.names));
        let problem = if self.is_alias { "wgpu has no aliases, but " } else { "" };
        let text =
            format!("{problem}`{entry}` uses both `{first_name}` and `{second_name}`, which share {}", self.place);
        let error = diagnostics.error(second.span, text).note(first.span, format!("`{first_name}` is declared here"));
        if super::class_of(first.kind) != super::class_of(second.kind) {
            error.help("give one another register, or keep the letters apart with the `shifts` option");
        } else if !self.is_alias {
            error.help("give one another register or space; an array takes a register for each element");
        }
    }
}

/// Equal for descriptors of one `VkDescriptorType`.
fn vulkan_type(kind: DescriptorKind) -> (RegisterClass, Option<ObjectKind>, Option<Dimension>) {
    let buffer = (RegisterClass::U, Some(ObjectKind::Raw(Access::Read)), None);
    let DescriptorKind::Object(object) = kind else { return buffer };
    match object.kind {
        ObjectKind::Image(image) => {
            let special = Some(image.dimension).filter(|it| matches!(it, Dimension::Buffer | Dimension::Subpass));
            (super::class_of(kind), image.combined.then_some(ObjectKind::Sampler), special)
        }
        ObjectKind::Sampler | ObjectKind::ComparisonSampler | ObjectKind::ConstantBuffer => {
            (super::class_of(kind), None, None)
        }
        ObjectKind::AccelerationStructure => (RegisterClass::T, Some(object.kind), None),
        _ => buffer,
    }
}
