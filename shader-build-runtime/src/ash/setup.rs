//! The features and extensions of a device that is about to be created.

use std::any::Any;
use std::ffi::{CStr, c_char};

use ash::vk;

use super::capabilities::Feature;
use crate::Result;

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

    pub(super) fn enable(&mut self, feature: Feature) {
        *(feature.flag)(self) = vk::TRUE;
        feature.extension.into_iter().for_each(|name| self.enable_extension(name));
    }

    pub(super) fn enable_extension(&mut self, name: &'static CStr) {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
    }

    pub(super) fn chain(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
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
