//! The application's side of Vulkan: a device, memory and synchronization, each in its plainest form.
//!
//! Every object has its own memory and lives as long as the context. Images stay in the `GENERAL` layout, and a full
//! barrier separates passes.

mod buffers;
mod images;

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::Mutex;

use ash::vk;
use shader_build_runtime::ash::{Gpu, Requirements};

pub use images::Image;

use crate::Result;

type Destructor = Box<dyn FnOnce(&ash::Device)>;

/// A device with one queue. It runs under the validation layer if that is installed and this is a debug build.
pub struct Context {
    /// The device's name.
    pub name: String,
    /// The instance.
    pub instance: ash::Instance,
    /// The physical device.
    pub physical: vk::PhysicalDevice,
    /// Whether the validation layer is on.
    pub validated: bool,
    /// The pool of its command buffers.
    pub commands: vk::CommandPool,
    device: ash::Device,
    gpu: Option<Gpu>,
    queue: vk::Queue,
    mapped: RefCell<Vec<(vk::Buffer, *const [u8])>>,
    destructors: RefCell<Vec<Destructor>>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    messages: Box<Mutex<Vec<String>>>,
    entry: ash::Entry,
}

unsafe extern "system" fn keep_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data, and the pointer that `Context::new` gave it, whose box outlives the messenger.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Mutex<Vec<String>>>()) };
    let text = text.unwrap_or_default().to_string_lossy();
    eprintln!("{text}");
    messages.lock().iter_mut().for_each(|messages| messages.push(text.to_string()));
    vk::FALSE
}

impl Context {
    /// Opens the first Vulkan 1.3 device that meets `requirements`.
    pub fn new(requirements: &Requirements) -> Result<Context> {
        const LAYER: &std::ffi::CStr = c"VK_LAYER_KHRONOS_validation";
        // SAFETY: each object is made from live ones, with valid descriptions.
        unsafe {
            let entry = ash::Entry::load()?;
            let layers = entry.enumerate_instance_layer_properties()?;
            let validated =
                cfg!(debug_assertions) && layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(LAYER));
            let (layers, extensions) = ([LAYER.as_ptr()], [ash::ext::debug_utils::NAME.as_ptr()]);
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let mut info = vk::InstanceCreateInfo::default().application_info(&application);
            if validated {
                info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
            }
            let instance = entry.create_instance(&info, None)?;

            let messages = Box::<Mutex<Vec<String>>>::default();
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(
                    vk::DebugUtilsMessageSeverityFlagsEXT::WARNING | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
                )
                .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
                .pfn_user_callback(Some(keep_message))
                .user_data(std::ptr::from_ref(&*messages).cast_mut().cast());
            let debug =
                || ash::ext::debug_utils::Instance::new(&entry, &instance).create_debug_utils_messenger(&info, None);
            let messenger = validated.then(debug).transpose()?;

            let setups = instance.enumerate_physical_devices()?.into_iter();
            let setups =
                setups.map(|physical| requirements.device_setup(&instance, physical).map(|setup| (physical, setup)));
            let (physical, setup) = setups.reduce(std::result::Result::or).ok_or("there is no Vulkan device")??;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS));
            let family = family.ok_or("the device cannot draw")? as u32;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let device = setup.create_device(&instance, physical, &queues)?;
            Ok(Context {
                name: instance
                    .get_physical_device_properties(physical)
                    .device_name_as_c_str()?
                    .to_string_lossy()
                    .into_owned(),
                gpu: Some(Gpu::new(&device)),
                queue: device.get_device_queue(family, 0),
                commands: device
                    .create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None)?,
                mapped: RefCell::default(),
                destructors: RefCell::default(),
                instance,
                physical,
                validated,
                device,
                messenger,
                messages,
                entry,
            })
        }
    }

    /// The runtime's view of the device. What is made from it must be dropped before the context.
    pub fn gpu(&self) -> &Gpu {
        self.gpu.as_ref().expect("only `drop` takes it")
    }

    /// The validation layer's warnings and errors so far.
    pub fn messages(&self) -> Vec<String> {
        self.messages.lock().map(|messages| messages.clone()).unwrap_or_default()
    }

    /// Has `destroy` called when the context is dropped, before those that were given earlier.
    pub fn defer(&self, destroy: impl FnOnce(&ash::Device) + 'static) {
        self.destructors.borrow_mut().push(Box::new(destroy));
    }

    /// Runs the commands that `record` records, and waits for them.
    ///
    /// # Safety
    /// The commands must be valid.
    pub unsafe fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        let info = vk::CommandBufferAllocateInfo::default().command_pool(self.commands).command_buffer_count(1);
        // SAFETY: the context is not `Sync`, so no other thread uses the pool or the queue.
        unsafe {
            let buffers = self.device.allocate_command_buffers(&info)?;
            self.device.begin_command_buffer(buffers[0], &Default::default())?;
            self.barrier(buffers[0]);
            record(buffers[0]);
            self.barrier(buffers[0]);
            self.device.end_command_buffer(buffers[0])?;
            self.device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&buffers)],
                vk::Fence::null(),
            )?;
            self.device.queue_wait_idle(self.queue)?;
            self.device.free_command_buffers(self.commands, &buffers);
        }
        Ok(())
    }

    /// Makes all that was recorded visible to all that follows, and to the host.
    ///
    /// # Safety
    /// `commands` must be recording, outside a pass.
    pub unsafe fn barrier(&self, commands: vk::CommandBuffer) {
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let later = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE | vk::AccessFlags::HOST_READ;
        let barrier =
            vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(later);
        // SAFETY: the caller's promise.
        unsafe {
            self.device.cmd_pipeline_barrier(
                commands,
                all,
                all | vk::PipelineStageFlags::HOST,
                Default::default(),
                &[barrier],
                &[],
                &[],
            )
        };
    }

    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        properties: vk::MemoryPropertyFlags,
        addressed: bool,
    ) -> Result<vk::DeviceMemory> {
        // SAFETY: the type is one that `needs` allows, and the memory is freed after the object that uses it.
        unsafe {
            let types = self.instance.get_physical_device_memory_properties(self.physical);
            let has = |index: u32, wanted| types.memory_types[index as usize].property_flags.contains(wanted);
            let fitting = (0..types.memory_type_count)
                .filter(|&index| needs.memory_type_bits >> index & 1 == 1 && has(index, properties));
            // Reading uncached memory is very slow.
            let cached = fitting.min_by_key(|&index| !has(index, vk::MemoryPropertyFlags::HOST_CACHED));
            let index = cached.ok_or("no memory type fits")?;
            let mut flags = vk::MemoryAllocateFlagsInfo::default();
            if addressed {
                flags.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
            }
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(index)
                .push_next(&mut flags);
            let memory = self.device.allocate_memory(&info, None)?;
            self.defer(move |device| device.free_memory(memory, None));
            Ok(memory)
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.gpu = None;
        self.destructors.take().into_iter().rev().for_each(|destroy| destroy(&self.device));
        // SAFETY: `submit` leaves the device idle, and everything that was made from these is gone.
        unsafe {
            self.device.destroy_command_pool(self.commands, None);
            self.device.destroy_device(None);
            if let Some(messenger) = self.messenger {
                ash::ext::debug_utils::Instance::new(&self.entry, &self.instance)
                    .destroy_debug_utils_messenger(messenger, None);
            }
            self.instance.destroy_instance(None);
        }
    }
}
