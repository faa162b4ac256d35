//! The version, features, extensions and limits that shaders need.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CStr;

use ash::vk::{self, DescriptorBindingFlags as Flags, DescriptorType as Type};

use super::DeviceSetup;
use super::capabilities::{
    ACCELERATION_STRUCTURE, Feature, MUTABLE_DESCRIPTORS, after_bind, companions_of, extension_for, feature_for, flag,
};
use super::layout::{HEAP_TYPES, Slot, slots, updates_after_bind};
use crate::info::{EntryInfo, GroupInfo, Kind, Stage, Usage};
use crate::{Capacities, Compiled, Entry, Error, GroupLayout, Result, flavor};

/// What a set of shaders needs of a device.
///
/// ```text
/// let needs = Requirements::new().with(&scene::VS_MAIN).with(&scene::PS_MAIN);
/// let mut setup = needs.device_setup(&instance, physical_device)?;
/// setup.extensions.push(ash::khr::swapchain::NAME);
/// let device = setup.create_device(&instance, physical_device, &queues)?;
/// ```
#[derive(Clone, Debug, Default)]
pub struct Requirements {
    capacities: Capacities,
    /// Each with the first shader that needs it.
    needs: Vec<(Need, String)>,
    /// Turned on where the device has them.
    welcome: Vec<Feature>,
}

#[derive(Clone, Copy, Debug)]
enum Need {
    Version(u32),
    Extension(&'static CStr),
    Feature(Feature),
    Limit(&'static str, fn(&vk::PhysicalDeviceLimits, &vk::PhysicalDeviceVulkan12Properties<'_>) -> u32, u32),
}

impl Need {
    fn covers(&self, other: &Need) -> bool {
        match (self, other) {
            (Need::Version(version), Need::Version(other)) => version >= other,
            (Need::Extension(name), Need::Extension(other)) => name == other,
            (Need::Feature(feature), Need::Feature(other)) => feature.is(other),
            (Need::Limit(name, _, needed), Need::Limit(other, _, less)) => name == other && needed >= less,
            _ => false,
        }
    }
}

macro_rules! limit {
    (v12.$name:ident, $needed:expr) => { Need::Limit(stringify!($name), |_, limits| limits.$name, $needed) };
    ($name:ident $([$axis:literal])?, $needed:expr) => {
        Need::Limit(stringify!($name $([$axis])?), |limits, _| limits.$name $([$axis])?, $needed)
    };
}

impl Requirements {
    /// No requirements yet, with the default capacities.
    pub fn new() -> Self {
        Self::default()
    }

    /// No requirements yet, with the capacities that the [`Gpu`](super::Gpu) will have.
    pub fn with_capacities(capacities: Capacities) -> Self {
        Requirements { capacities, ..Self::default() }
    }

    /// Adds the needs of an entry point and of the sets that it uses.
    #[must_use]
    pub fn with<E: Compiled<flavor::Vulkan>>(self, _entry: &Entry<E>) -> Self {
        self.with_info(E::INFO)
    }

    /// The same for an entry point's table, so that a list of them can be added in a loop.
    #[must_use]
    pub fn with_info(mut self, info: &EntryInfo) -> Self {
        self.add_stage(info);
        self
    }

    /// Adds the needs of a set that is bound although no listed entry point uses it.
    #[must_use]
    pub fn with_layout<L: GroupLayout>(mut self) -> Self {
        self.add_groups([L::GROUP], &format!("`{}`", std::any::type_name::<L>()));
        self
    }

    /// The Vulkan version that the instance and the device need.
    pub fn api_version(&self) -> u32 {
        let versions = self.needs.iter().map(|(need, _)| if let Need::Version(version) = need { *version } else { 0 });
        versions.fold(vk::API_VERSION_1_2, u32::max)
    }

    fn need(&mut self, need: Need, shader: &str) {
        if let Need::Feature(feature) = need {
            self.need(Need::Version(feature.version), shader);
            feature.extension.into_iter().for_each(|name| self.need(Need::Extension(name), shader));
        }
        if !self.needs.iter().any(|(known, _)| known.covers(&need)) {
            self.needs.push((need, shader.to_owned()));
        }
    }

    fn add_stage(&mut self, info: &EntryInfo) {
        let shader = &info.to_string();
        self.need(
            Need::Version(if info.spirv_version >= [1, 6] { vk::API_VERSION_1_3 } else { vk::API_VERSION_1_2 }),
            shader,
        );
        let mut bindings =
            info.sets.iter().flat_map(|set| set.bindings).filter(|binding| binding.usage.has(Usage::by(info.stage)));
        let stores = bindings.any(|binding| {
            let writable =
                matches!(binding.kind, Kind::Storage { writable: true, .. } | Kind::TexelBuffer { writable: true });
            writable || matches!(binding.kind, Kind::StorageTexture { .. } | Kind::Heap)
        });
        let in_front = matches!(info.stage, Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry);
        let task = flag!(PhysicalDeviceMeshShaderFeaturesEXT.task_shader in ext::mesh_shader);
        let conditional = [
            (!info.bounds_checked, flag!(core.robust_buffer_access)),
            (info.scalar_block_layout, flag!(v12.scalar_block_layout)),
            (info.dual_source, flag!(core.dual_src_blend)),
            (stores && in_front, flag!(core.vertex_pipeline_stores_and_atomics)),
            (stores && info.stage == Stage::Pixel, flag!(core.fragment_stores_and_atomics)),
            (info.stage == Stage::Amplification, task),
        ];
        let features = conditional.into_iter().filter_map(|(needed, feature)| needed.then_some(feature));
        for feature in features.chain(info.capabilities.iter().filter_map(|capability| feature_for(capability))) {
            self.need(Need::Feature(feature), shader);
        }
        for name in info.extensions.iter().filter_map(|name| extension_for(name)) {
            self.need(Need::Extension(name), shader);
        }
        if info.capabilities.iter().any(|capability| capability.starts_with("Ray")) {
            self.add_acceleration_structures(shader);
        }

        let mut welcome = Vec::from_iter(info.capabilities.iter().flat_map(|capability| companions_of(capability)));
        welcome.push(flag!(v13.maintenance4));
        if !info.bounds_checked {
            let exact = flag!(PhysicalDeviceRobustness2FeaturesEXT.robust_buffer_access2 in ext::robustness2);
            welcome.extend([exact, flag!(v13.robust_image_access)]);
        }
        if matches!(info.stage, Stage::Vertex | Stage::Mesh) {
            welcome.extend([flag!(v13.dynamic_rendering), flag!(core.independent_blend)]);
        }
        welcome.retain(|feature| !self.welcome.iter().any(|known| known.is(feature)));
        self.welcome.extend(welcome);

        let [x, y, z] = if info.stage == Stage::Compute { info.thread_group_size } else { [0; 3] };
        let attributes = info.vertex_buffers.iter().flat_map(|buffer| buffer.attributes);
        for need in [
            limit!(max_push_constants_size, info.push_constants.map_or(0, |push| push.size)),
            limit!(max_compute_work_group_size[0], x),
            limit!(max_compute_work_group_size[1], y),
            limit!(max_compute_work_group_size[2], z),
            limit!(max_compute_work_group_invocations, x.saturating_mul(y).saturating_mul(z)),
            limit!(max_compute_shared_memory_size, info.group_shared_size),
            limit!(
                max_vertex_input_attributes,
                attributes.map(|(location, ..)| location.saturating_add(1)).max().unwrap_or(0)
            ),
            limit!(max_color_attachments, info.targets.last().map_or(0, |last| last.saturating_add(1))),
        ] {
            self.need(need, shader);
        }
        self.add_groups(info.sets.iter().map(|&front| GroupInfo { front, pixel: None }), shader);
    }

    fn add_acceleration_structures(&mut self, shader: &str) {
        self.need(Need::Feature(ACCELERATION_STRUCTURE), shader);
        self.need(Need::Feature(flag!(v12.buffer_device_address)), shader);
        self.need(Need::Extension(ash::khr::deferred_host_operations::NAME), shader);
    }

    /// Adds the needs of the sets of one pipeline layout.
    fn add_groups(&mut self, groups: impl IntoIterator<Item = GroupInfo>, shader: &str) {
        // For each limit, the descriptors in sets that cannot be updated after binding, and in all sets.
        let mut totals = BTreeMap::<Type, (u32, u32)>::new();
        for group in groups {
            self.need(limit!(max_bound_descriptor_sets, group.set().saturating_add(1)), shader);
            let slots = slots(&group, &self.capacities);
            let is_plain = !updates_after_bind(&slots);
            for slot in &slots {
                self.add_slot(slot, shader);
                for &ty in BTreeSet::from_iter(held_types(slot).iter().flat_map(counted_as)) {
                    let (plain, all) = totals.entry(ty).or_default();
                    *plain = plain.saturating_add(if is_plain { slot.capacity } else { 0 });
                    *all = all.saturating_add(slot.capacity);
                }
            }
        }
        for (ty, (plain, all)) in totals {
            let [first, second] = count_limits(ty, plain, if all > plain { all } else { 0 });
            self.need(first, shader);
            self.need(second, shader);
        }
    }

    fn add_slot(&mut self, slot: &Slot, shader: &str) {
        let mut features = Vec::new();
        match slot.binding.info.kind {
            Kind::Uniform { size, .. } => self.need(limit!(max_uniform_buffer_range, size), shader),
            Kind::AccelerationStructure => self.add_acceleration_structures(shader),
            Kind::Heap => features.push(MUTABLE_DESCRIPTORS),
            _ => {}
        }
        if slot.flags.contains(Flags::PARTIALLY_BOUND) {
            features.push(flag!(v12.descriptor_binding_partially_bound));
            features.push(flag!(v12.descriptor_binding_update_unused_while_pending));
        }
        if slot.flags.contains(Flags::UPDATE_AFTER_BIND) {
            features.extend(held_types(slot).iter().map(|&ty| after_bind(ty)));
        }
        features.into_iter().for_each(|feature| self.need(Need::Feature(feature), shader));
    }

    /// The features and extensions to create a device with.
    ///
    /// # Errors
    /// If the device lacks something. The error names it and the shader.
    ///
    /// # Safety
    /// `device` must belong to `instance`, whose `api_version` must be at least the device's or 1.3.
    pub unsafe fn device_setup(&self, instance: &ash::Instance, device: vk::PhysicalDevice) -> Result<DeviceSetup> {
        // SAFETY: the caller's promise.
        let (properties, extensions) = unsafe {
            (instance.get_physical_device_properties(device), instance.enumerate_device_extension_properties(device)?)
        };
        let has_extension = |name: &CStr| extensions.iter().any(|known| known.extension_name_as_c_str() == Ok(name));
        let can_ask = |feature: &Feature| {
            properties.api_version >= feature.version && feature.extension.is_none_or(has_extension)
        };
        let has_feature = |feature: &Feature| {
            let mut offered = DeviceSetup::default();
            (feature.flag)(&mut offered);
            can_ask(feature) && {
                let mut chain = offered.chain();
                // SAFETY: the caller's promise. The device knows the one struct in the chain.
                unsafe { instance.get_physical_device_features2(device, &mut chain) };
                offered.core = chain.features;
                *(feature.flag)(&mut offered) == vk::TRUE
            }
        };
        let mut newer = vk::PhysicalDeviceVulkan12Properties::default();
        if properties.api_version >= vk::API_VERSION_1_2 {
            // SAFETY: the caller's promise. The device knows this struct.
            unsafe {
                instance.get_physical_device_properties2(
                    device,
                    &mut vk::PhysicalDeviceProperties2::default().push_next(&mut newer),
                )
            };
        }

        let mut setup = DeviceSetup::default();
        for (need, shader) in &self.needs {
            let need = match *need {
                Need::Version(version) if properties.api_version < version => {
                    format!("Vulkan 1.{}", vk::api_version_minor(version))
                }
                Need::Extension(name) if !has_extension(name) => format!("the extension {}", name.to_string_lossy()),
                Need::Feature(feature) if !has_feature(&feature) => format!("the feature {}", feature.name),
                Need::Limit(name, offered, needed) if offered(&properties.limits, &newer) < needed => {
                    format!("a {name} of {needed} (it has {})", offered(&properties.limits, &newer))
                }
                met => {
                    match met {
                        Need::Extension(name) => setup.enable_extension(name),
                        Need::Feature(feature) => setup.enable(feature),
                        Need::Version(_) | Need::Limit(..) => {}
                    }
                    continue;
                }
            };
            return Err(Error::Unsupported { need, shader: shader.clone() });
        }
        self.welcome.iter().filter(|feature| has_feature(feature)).for_each(|&feature| setup.enable(feature));
        Ok(setup)
    }
}

fn held_types(slot: &Slot) -> &[Type] {
    if slot.ty == Type::MUTABLE_EXT { &HEAP_TYPES } else { std::slice::from_ref(&slot.ty) }
}

/// The types whose limits a descriptor counts against.
fn counted_as(ty: &Type) -> &[Type] {
    match *ty {
        Type::COMBINED_IMAGE_SAMPLER => &[Type::SAMPLER, Type::SAMPLED_IMAGE],
        Type::UNIFORM_TEXEL_BUFFER => &[Type::SAMPLED_IMAGE],
        Type::STORAGE_TEXEL_BUFFER => &[Type::STORAGE_IMAGE],
        Type::UNIFORM_BUFFER_DYNAMIC => &[Type::UNIFORM_BUFFER, Type::UNIFORM_BUFFER_DYNAMIC],
        Type::STORAGE_BUFFER_DYNAMIC => &[Type::STORAGE_BUFFER, Type::STORAGE_BUFFER_DYNAMIC],
        Type::ACCELERATION_STRUCTURE_KHR => &[],
        _ => std::slice::from_ref(ty),
    }
}

/// The limits on one type of descriptor: in sets that cannot be updated after binding, and in all sets.
#[rustfmt::skip]
fn count_limits(ty: Type, plain: u32, all: u32) -> [Need; 2] {
    macro_rules! limits {
        ($plain:ident, $all:ident) => { [limit!($plain, plain), limit!(v12.$all, all)] };
    }
    match ty {
        Type::SAMPLER => limits!(max_per_stage_descriptor_samplers, max_per_stage_descriptor_update_after_bind_samplers),
        Type::SAMPLED_IMAGE => limits!(max_per_stage_descriptor_sampled_images, max_per_stage_descriptor_update_after_bind_sampled_images),
        Type::STORAGE_IMAGE => limits!(max_per_stage_descriptor_storage_images, max_per_stage_descriptor_update_after_bind_storage_images),
        Type::UNIFORM_BUFFER => limits!(max_per_stage_descriptor_uniform_buffers, max_per_stage_descriptor_update_after_bind_uniform_buffers),
        Type::STORAGE_BUFFER => limits!(max_per_stage_descriptor_storage_buffers, max_per_stage_descriptor_update_after_bind_storage_buffers),
        Type::UNIFORM_BUFFER_DYNAMIC => limits!(max_descriptor_set_uniform_buffers_dynamic, max_descriptor_set_update_after_bind_uniform_buffers_dynamic),
        Type::STORAGE_BUFFER_DYNAMIC => limits!(max_descriptor_set_storage_buffers_dynamic, max_descriptor_set_update_after_bind_storage_buffers_dynamic),
        _ => limits!(max_per_stage_descriptor_input_attachments, max_per_stage_descriptor_update_after_bind_input_attachments),
    }
}
