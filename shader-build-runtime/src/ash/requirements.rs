//! The version, features, extensions and limits that shaders need.

use std::any::Any;
use std::ffi::{CStr, c_char};

use ash::vk::{self, DescriptorBindingFlags as Flags, DescriptorType as Type};

use super::capabilities::{ACCELERATION_STRUCTURE, Feature, companions_of, extension_for, feature_for, flag};
use super::layout::{HEAP_TYPES, Slot, slots};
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
        self.add_group(&L::GROUP, &format!("`{}`", std::any::type_name::<L>()));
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
        self.needs.push((need, shader.to_owned()));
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

        self.welcome.extend(info.capabilities.iter().flat_map(|capability| companions_of(capability)));
        self.welcome.push(flag!(v13.maintenance4));
        if !info.bounds_checked {
            let exact = flag!(PhysicalDeviceRobustness2FeaturesEXT.robust_buffer_access2 in ext::robustness2);
            self.welcome.extend([exact, flag!(v13.robust_image_access)]);
        }
        if matches!(info.stage, Stage::Vertex | Stage::Mesh) {
            self.welcome.extend([flag!(v13.dynamic_rendering), flag!(core.independent_blend)]);
        }

        let [x, y, z] = if info.stage == Stage::Compute { info.thread_group_size } else { [0; 3] };
        let attributes = info.vertex_buffers.iter().flat_map(|buffer| buffer.attributes);
        for need in [
            limit!(max_push_constants_size, info.push_constants.map_or(0, |push| push.size)),
            limit!(max_compute_work_group_size[0], x),
            limit!(max_compute_work_group_size[1], y),
            limit!(max_compute_work_group_size[2], z),
            limit!(max_compute_work_group_invocations, x.saturating_mul(y).saturating_mul(z)),
            limit!(max_compute_shared_memory_size, info.group_shared_size),
            limit!(max_vertex_input_attributes, attributes.map(|(location, ..)| location + 1).max().unwrap_or(0)),
            limit!(max_color_attachments, info.targets.last().map_or(0, |last| last + 1)),
        ] {
            self.need(need, shader);
        }
        info.sets.iter().for_each(|&front| self.add_group(&GroupInfo { front, pixel: None }, shader));
    }

    fn add_acceleration_structures(&mut self, shader: &str) {
        self.need(Need::Feature(ACCELERATION_STRUCTURE), shader);
        self.need(Need::Feature(flag!(v12.buffer_device_address)), shader);
        self.need(Need::Extension(ash::khr::deferred_host_operations::NAME), shader);
    }

    fn add_group(&mut self, group: &GroupInfo, shader: &str) {
        self.need(limit!(max_bound_descriptor_sets, group.set().saturating_add(1)), shader);
        for Slot { binding, ty, capacity, flags } in slots(group, &self.capacities) {
            let mut features = Vec::new();
            match binding.info.kind {
                Kind::Uniform { size, .. } => self.need(limit!(max_uniform_buffer_range, size), shader),
                Kind::AccelerationStructure => self.add_acceleration_structures(shader),
                Kind::Heap => features.push(
                    flag!(PhysicalDeviceMutableDescriptorTypeFeaturesEXT.mutable_descriptor_type in ext::mutable_descriptor_type),
                ),
                _ => {}
            }
            if flags.contains(Flags::PARTIALLY_BOUND) {
                features.push(flag!(v12.descriptor_binding_partially_bound));
                features.push(flag!(v12.descriptor_binding_update_unused_while_pending));
            }
            let types = if ty == Type::MUTABLE_EXT { &HEAP_TYPES[..] } else { &[ty] };
            for (feature, limit) in
                types.iter().filter(|_| flags.contains(Flags::UPDATE_AFTER_BIND)).map(|&ty| after_bind(ty, capacity))
            {
                features.push(feature);
                self.need(limit, shader);
            }
            features.into_iter().for_each(|feature| self.need(Need::Feature(feature), shader));
        }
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
                    setup.enable(met);
                    continue;
                }
            };
            return Err(Error::Unsupported { need, shader: shader.clone() });
        }
        self.welcome
            .iter()
            .filter(|feature| has_feature(feature))
            .for_each(|&feature| setup.enable(Need::Feature(feature)));
        Ok(setup)
    }
}

/// What an update-after-bind array of `capacity` descriptors needs.
#[rustfmt::skip]
fn after_bind(ty: Type, capacity: u32) -> (Feature, Need) {
    let sampled = limit!(v12.max_per_stage_descriptor_update_after_bind_sampled_images, capacity);
    let stored = limit!(v12.max_per_stage_descriptor_update_after_bind_storage_images, capacity);
    match ty {
        Type::SAMPLER => (
            flag!(v12.descriptor_binding_sampled_image_update_after_bind),
            limit!(v12.max_per_stage_descriptor_update_after_bind_samplers, capacity),
        ),
        Type::UNIFORM_BUFFER => (
            flag!(v12.descriptor_binding_uniform_buffer_update_after_bind),
            limit!(v12.max_per_stage_descriptor_update_after_bind_uniform_buffers, capacity),
        ),
        Type::STORAGE_BUFFER => (
            flag!(v12.descriptor_binding_storage_buffer_update_after_bind),
            limit!(v12.max_per_stage_descriptor_update_after_bind_storage_buffers, capacity),
        ),
        Type::ACCELERATION_STRUCTURE_KHR => (
            flag!(PhysicalDeviceAccelerationStructureFeaturesKHR.descriptor_binding_acceleration_structure_update_after_bind in khr::acceleration_structure),
            limit!(v12.max_per_stage_update_after_bind_resources, capacity),
        ),
        Type::STORAGE_IMAGE => (flag!(v12.descriptor_binding_storage_image_update_after_bind), stored),
        Type::STORAGE_TEXEL_BUFFER => (flag!(v12.descriptor_binding_storage_texel_buffer_update_after_bind), stored),
        Type::UNIFORM_TEXEL_BUFFER => (flag!(v12.descriptor_binding_uniform_texel_buffer_update_after_bind), sampled),
        _ => (flag!(v12.descriptor_binding_sampled_image_update_after_bind), sampled),
    }
}

trait FeatureStruct: Any + vk::ExtendsPhysicalDeviceFeatures2 {}

impl<T: Any + vk::ExtendsPhysicalDeviceFeatures2> FeatureStruct for T {}

/// The features and extensions of a device that is about to be created. The application adds its own to them.
#[derive(Default)]
pub struct DeviceSetup {
    /// The features of Vulkan 1.0.
    pub core: vk::PhysicalDeviceFeatures,
    /// The extensions.
    pub extensions: Vec<&'static CStr>,
    structs: Vec<Box<dyn FeatureStruct>>,
}

impl DeviceSetup {
    /// The feature struct `T`, such as `vk::PhysicalDeviceVulkan13Features`, which is added if it is new.
    pub fn features<T: vk::ExtendsPhysicalDeviceFeatures2 + Default + 'static>(&mut self) -> &mut T {
        if !self.structs.iter().any(|known| (&**known as &dyn Any).is::<T>()) {
            self.structs.push(Box::new(T::default()));
        }
        self.structs
            .iter_mut()
            .find_map(|known| (&mut **known as &mut dyn Any).downcast_mut())
            .expect("it was just added")
    }

    fn enable(&mut self, need: Need) {
        match need {
            Need::Extension(name) if !self.extensions.contains(&name) => self.extensions.push(name),
            Need::Feature(feature) => {
                *(feature.flag)(self) = vk::TRUE;
                feature.extension.into_iter().for_each(|name| self.enable(Need::Extension(name)));
            }
            _ => {}
        }
    }

    fn chain(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
        let mut head = vk::PhysicalDeviceFeatures2::default().features(self.core);
        for known in &mut self.structs {
            let link = std::ptr::from_mut(&mut **known).cast::<vk::BaseOutStructure<'_>>();
            // SAFETY: ash's unsafe marker trait promises that the struct starts as a `BaseOutStructure` does.
            unsafe { (*link).p_next = head.p_next.cast() };
            head.p_next = link.cast();
        }
        head
    }

    /// Creates the device.
    ///
    /// # Safety
    /// `queues`, and what the application added, must be valid for `vkCreateDevice`.
    pub unsafe fn create_device(
        mut self,
        instance: &ash::Instance,
        device: vk::PhysicalDevice,
        queues: &[vk::DeviceQueueCreateInfo<'_>],
    ) -> Result<ash::Device> {
        let names: Vec<*const c_char> = self.extensions.iter().map(|name| name.as_ptr()).collect();
        let mut chain = self.chain();
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(queues)
            .enabled_extension_names(&names)
            .push_next(&mut chain);
        // SAFETY: the caller's promise.
        Ok(unsafe { instance.create_device(device, &info, None) }?)
    }
}

impl std::fmt::Debug for DeviceSetup {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("DeviceSetup")
            .field("core", &self.core)
            .field("extensions", &self.extensions)
            .finish_non_exhaustive()
    }
}
