//! Gives stage values their locations, and makes their variables.

use shader_build_reflect::Stage;
use shader_build_reflect::sort;
use spirv::{BuiltIn, Decoration, StorageClass};

use super::semantics::{self, Kind};
use super::{Leaf, Variables};
use crate::hir::{AttributeKind, Declaration, Modifiers};
use crate::ir::{Ty, TypeDef, Value};
use crate::lower::Lowerer;
use crate::options::StageIoOrder;
use crate::types::{Scalar, Type, TypeId};

/// Whether inline SPIR-V gives a variable its location, or makes it a built-in.
pub fn has_raw_placement(declaration: &Declaration) -> bool {
    let places = |kind: u32| kind == Decoration::Location as u32 || kind == Decoration::BuiltIn as u32;
    declaration
        .attributes
        .iter()
        .any(|it| matches!(&it.kind, AttributeKind::Decorate(words) if words.first().is_some_and(|&kind| places(kind))))
}

impl Leaf<'_> {
    pub(super) fn class(&self) -> StorageClass {
        if self.point.has(semantics::INPUTS) { StorageClass::Input } else { StorageClass::Output }
    }
}

impl Lowerer<'_> {
    pub(super) fn location_count(&self, ty: Ty) -> u32 {
        match self.builder.module.types.get(ty) {
            Some(TypeDef::Array { element, length, .. }) => {
                self.location_count(element).saturating_mul(length.unwrap_or(1))
            }
            None if ty.is_numeric() => ty.vectors() * (ty.scalar().size() * ty.length()).div_ceil(16),
            _ => 1,
        }
    }

    pub(super) fn declare_stage_variables(&mut self) {
        for index in 0..self.interface.leaves.len() {
            self.interface.leaves[index].stored = self.stored_type(index);
        }
        for class in [StorageClass::Input, StorageClass::Output] {
            self.assign_locations(class);
        }
        for index in 0..self.interface.leaves.len() {
            let leaf = self.interface.leaves[index].clone();
            self.builder.span = leaf.declaration.span;
            self.interface.leaves[index].variables = self.variables_for(&leaf);
            let entry = self.entry();
            if leaf.class() == StorageClass::Input { &mut entry.inputs } else { &mut entry.outputs }.push(leaf.public);
        }
        // naga insists on a position, and gives it a default value.
        if self.for_wgpu() && self.entry().stage == Stage::Vertex {
            let position = self.built_in_variable(BuiltIn::Position, StorageClass::Output, Ty::vector(Scalar::F32, 4));
            self.builder.variable_mut(position).kept = true;
        }
    }

    fn stored_type(&mut self, index: usize) -> Ty {
        let (leaves, types) = (&self.interface.leaves, &self.program.types);
        let leaf = &leaves[index];
        match leaf.built_in {
            None => self.without_booleans(leaf.public.ty),
            Some((_, Kind::Vector(scalar, length))) => Ty::vector(scalar, length),
            Some((BuiltIn::SampleMask, _)) if self.for_wgpu() => Ty::UINT,
            Some((_, Kind::Array(scalar, length))) => self.builder.module.types.array(Ty::vector(scalar, 1), length),
            Some((_, Kind::Distances)) => {
                let sharing =
                    leaves.iter().filter(|other| other.built_in == leaf.built_in && other.class() == leaf.class());
                let count = |other: &Leaf| types.traits(other.public.ty).leaves;
                let first = sharing
                    .clone()
                    .filter(|other| other.public.semantic_index < leaf.public.semantic_index)
                    .map(count)
                    .sum();
                let total = sharing.map(count).sum();
                self.interface.leaves[index].first = first;
                self.builder.module.types.array(Ty::FLOAT, total)
            }
        }
    }

    fn without_booleans(&mut self, ty: TypeId) -> Ty {
        if let Type::Array(element, length) = self.program.types.get(ty) {
            let element = self.without_booleans(element);
            return self.builder.module.types.array(element, length.unwrap_or(1));
        }
        let ty = self.value_type(ty);
        if ty.is_numeric() && ty.scalar().is_bool() { ty.with(Scalar::U32) } else { ty }
    }

    fn assign_locations(&mut self, class: StorageClass) {
        let (stage, leaves) = (self.entry().stage, &self.interface.leaves);
        let is_located = |&index: &usize| {
            leaves[index].class() == class
                && leaves[index].built_in.is_none()
                && !has_raw_placement(leaves[index].declaration)
        };
        let mut order: Vec<_> = (0..leaves.len()).filter(is_located).collect();
        // The two tessellation stages declare what they exchange in different orders.
        let is_sorted =
            matches!((stage, class), (Stage::Hull, StorageClass::Output) | (Stage::Domain, StorageClass::Input));
        if is_sorted || self.options.stage_io_order == StageIoOrder::Alphabetical {
            sort::by_key(&mut order, |&index| self.names.text(leaves[index].spelled));
        }
        if let Some(&explicit) = order.iter().find(|&&index| leaves[index].public.location.is_some())
            && let Some(&implicit) = order.iter().find(|&&index| leaves[index].public.location.is_none())
        {
            let (explicit, implicit) = (leaves[explicit].declaration.span, leaves[implicit].declaration.span);
            if let Some(diagnostic) = self.error_at(implicit, "this needs `vk::location`, since another has one") {
                diagnostic.note(explicit, "this one has it");
            }
        }
        let (mut next, mut taken) = (0u32, Vec::<(std::ops::Range<u32>, u32, usize)>::new());
        for index in order {
            let (count, leaf) =
                (self.location_count(self.interface.leaves[index].stored), &mut self.interface.leaves[index].public);
            let start = *leaf.location.get_or_insert(if *leaf.semantic == *semantics::TARGET {
                leaf.semantic_index
            } else {
                next
            });
            next = start.saturating_add(count);
            let (span, blend_index) = (leaf.span, leaf.blend_index);
            if start.checked_add(count).is_none() {
                self.error_at(span, "the locations of this value do not fit 32 bits");
            }
            if let Some((range, _, other)) =
                taken.iter().find(|it| it.1 == blend_index && it.0.start < next && start < it.0.end)
            {
                let other = self.interface.leaves[*other].public.span;
                if let Some(diagnostic) =
                    self.error_at(span, format!("location {} is already taken", start.max(range.start)))
                {
                    diagnostic.note(other, "by this one");
                }
            }
            taken.push((start..next, blend_index, index));
        }
    }

    fn variables_for(&mut self, leaf: &Leaf) -> Variables {
        let class = leaf.class();
        let whole = leaf.vertices.map_or(leaf.stored, |count| self.builder.module.types.array(leaf.stored, count));
        let variables = if let Some((built_in, _)) = leaf.built_in {
            if built_in == BuiltIn::HelperInvocation {
                return Variables::NONE;
            }
            Variables { first: self.built_in_variable(built_in, class, whole), count: 1 }
        } else {
            let mut name = std::mem::take(&mut self.interface.name);
            name.clear();
            name += if class == StorageClass::Input { "in.var." } else { "out.var." };
            name += self.names.text(leaf.spelled);
            // naga takes only scalars and vectors.
            let mut part = whole;
            while self.for_wgpu() && !part.is_flat() && self.builder.module.types.part_count(part) > 0 {
                part = self.builder.module.types.part(part, 0);
            }
            let step = self.location_count(part);
            let first = Value(self.builder.module.instructions.len() as u32);
            let count = self.location_count(whole) / step;
            for index in 0..count {
                let variable = self.builder.variable(&name, class, part);
                if let Some(location) = leaf.public.location {
                    self.builder
                        .variable_mut(variable)
                        .decorate(Decoration::Location, &[location.saturating_add(index * step)]);
                }
            }
            self.interface.name = name;
            Variables { first, count }
        };
        variables.iter().for_each(|variable| self.decorate_stage_variable(variable, leaf));
        variables
    }

    fn decorate_stage_variable(&mut self, variable: Value, leaf: &Leaf) {
        let (modifiers, built_in) = (leaf.modifiers, leaf.built_in.map(|it| it.0));
        let scalar = self.program.types.first_scalar(leaf.public.ty).unwrap_or(Scalar::U32);
        let interpolates = leaf.point.has(semantics::INTERPOLATED) && built_in.is_none();
        let is_flat = !scalar.is_float() || scalar.size() == 8 || modifiers.has(Modifiers::NO_INTERPOLATION);
        let is_smooth = interpolates && !is_flat;
        let is_barycentric = matches!(built_in, Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR));
        let is_per_patch = match built_in {
            Some(built_in) => matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner),
            None => leaf.point.has(semantics::PER_PATCH),
        };
        // An input that makes the shader run for each sample matters even if it is not read.
        let is_per_sample = built_in == Some(BuiltIn::SampleId) || modifiers.has(Modifiers::SAMPLE);
        let is_kept = self.interface.is_preserved
            || self.keeps_outputs() && (leaf.class() == StorageClass::Output || is_per_sample);
        // naga takes an index only where there are two sources.
        let has_index = leaf.declaration.attributes.iter().any(|it| matches!(it.kind, AttributeKind::Index(_)))
            && (!self.for_wgpu() || self.interface.leaves.iter().any(|it| it.public.blend_index == 1));
        let declared = self.builder.variable_mut(variable);
        declared.kept |= is_kept;
        for (decoration, applies) in [
            (Decoration::Flat, interpolates && is_flat),
            (Decoration::NoPerspective, is_smooth && modifiers.has(Modifiers::NO_PERSPECTIVE)),
            (Decoration::Centroid, (is_smooth || is_barycentric) && modifiers.has(Modifiers::CENTROID)),
            (
                Decoration::Sample,
                (is_smooth || is_barycentric || built_in == Some(BuiltIn::FragCoord))
                    && modifiers.has(Modifiers::SAMPLE),
            ),
            (Decoration::Patch, is_per_patch),
            (Decoration::PerPrimitiveEXT, leaf.point == semantics::PRIMITIVE_OUT),
            (
                Decoration::Invariant,
                built_in == Some(BuiltIn::Position)
                    && leaf.point.has(semantics::RASTERIZED)
                    && modifiers.has(Modifiers::PRECISE),
            ),
        ] {
            if applies && !declared.has(decoration) {
                declared.decorate(decoration, &[]);
            }
        }
        if has_index {
            declared.decorate(Decoration::Index, &[leaf.public.blend_index]);
        }
        if self.options.reflect_decorations && !self.for_wgpu() && leaf.first == 0 {
            self.add_reflection(
                variable,
                Decoration::UserSemantic,
                self.names.text(leaf.spelled),
                "SPV_GOOGLE_hlsl_functionality1",
            );
        }
        if modifiers.has(Modifiers::PRECISE) {
            self.precise.push(variable);
        }
        self.decorate_inline(variable, leaf.declaration);
    }

    /// An output that is never written stays, since the next stage may declare it; but see `preserved`.
    pub(super) fn keeps_outputs(&self) -> bool {
        self.interface.is_preserved || !self.options.preserve_interface
    }

    /// The entry point's one variable for a built-in.
    pub fn built_in_variable(&mut self, built_in: BuiltIn, class: StorageClass, ty: Ty) -> Value {
        if let Some(&(_, _, known)) = self.interface.built_ins.iter().find(|it| it.0 == built_in && it.1 == class) {
            if self.builder.variable_mut(known).ty == ty {
                return known;
            }
            self.error(format!("the built-in {built_in:?} is declared with two types"));
        }
        let (variable, stage) = (self.builder.variable("", class, ty), self.entry().stage);
        let is_integer = ty.is_numeric() && ty.scalar().is_integer() || built_in == BuiltIn::SampleMask;
        let for_vulkan = !self.for_wgpu();
        let declared = self.builder.variable_mut(variable);
        declared.built_in = Some(built_in);
        if stage == Stage::Pixel && class == StorageClass::Input && is_integer && for_vulkan {
            declared.decorate(Decoration::Flat, &[]);
        }
        if self.is_volatile(built_in) && !self.options.vulkan_memory_model {
            self.builder.variable_mut(variable).decorate(Decoration::Volatile, &[]);
        }
        self.interface.built_ins.push((built_in, class, variable));
        variable
    }

    /// Whether a built-in may change, because tracing a ray regroups invocations and reporting a hit shortens the ray.
    pub(super) fn is_volatile(&mut self, built_in: BuiltIn) -> bool {
        match (built_in, self.entry().stage) {
            (BuiltIn::RayTmaxKHR, stage) => stage == Stage::Intersection,
            (BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId, stage) => {
                stage.is_ray_tracing() && stage != Stage::AnyHit
            }
            _ => false,
        }
    }
}
