//! Runs a compute shader once on a Vulkan device, with one buffer in and one out.

use std::sync::{LazyLock, Mutex};

use ash::vk;

/// The words in each buffer.
pub const WORDS: usize = 1 << 16;

/// Made once, and never destroyed. Its two buffers are bound to bindings 0 and 1 of set 0.
struct Device {
    _loader: ash::Entry,
    device: ash::Device,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    commands: vk::CommandBuffer,
    buffers: [&'static mut [u32]; 2],
}

/// Dispatches one group of the entry point `main`, and gives the second buffer, which starts as zeros.
pub fn run(module: &[u32], input: &[u32]) -> Vec<u32> {
    // SAFETY: each call gets handles of this device that outlive it, and the lock keeps other threads off them.
    static DEVICE: LazyLock<Mutex<Device>> = LazyLock::new(|| Mutex::new(unsafe { Device::new() }.unwrap()));
    let mut device = DEVICE.lock().unwrap();
    device.buffers[0][..input.len()].copy_from_slice(input);
    device.buffers[1].fill(0);
    // SAFETY: as above; the caller has validated the module.
    unsafe { device.dispatch(module) }.unwrap();
    device.buffers[1].to_vec()
}

#[allow(unsafe_op_in_unsafe_fn, reason = "nearly every line calls Vulkan")]
impl Device {
    unsafe fn new() -> ash::prelude::VkResult<Device> {
        let loader = ash::Entry::load().expect("these tests need Vulkan; run them with `scripts/test`");
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let physical = instance.enumerate_physical_devices()?[0];
        let (mut features_11, mut features_12) =
            (vk::PhysicalDeviceVulkan11Features::default(), vk::PhysicalDeviceVulkan12Features::default());
        let mut features =
            vk::PhysicalDeviceFeatures2::default().push_next(&mut features_11).push_next(&mut features_12);
        instance.get_physical_device_features2(physical, &mut features);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
        let device = instance.create_device(physical, &info, None)?;

        let kind = vk::DescriptorType::STORAGE_BUFFER;
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(kind).descriptor_count(1);
        let bindings = [0, 1].map(|number| binding.binding(number).stage_flags(vk::ShaderStageFlags::COMPUTE));
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let sets = [device.create_descriptor_set_layout(&info, None)?];
        let layout =
            device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 2 }];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = device.create_descriptor_pool(&info, None)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets);
        let set = device.allocate_descriptor_sets(&info)?[0];

        let mappable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let types = instance.get_physical_device_memory_properties(physical).memory_types;
        let memory_type = types.iter().position(|it| it.property_flags.contains(mappable)).unwrap() as u32;
        let bind = |binding| -> ash::prelude::VkResult<&'static mut [u32]> {
            let size = WORDS as u64 * 4;
            let info = vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::STORAGE_BUFFER);
            let buffer = device.create_buffer(&info, None)?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(size).memory_type_index(memory_type);
            let memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let ranges = [vk::DescriptorBufferInfo { buffer, offset: 0, range: size }];
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(kind);
            device.update_descriptor_sets(&[write.buffer_info(&ranges)], &[]);
            let start = device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?;
            Ok(std::slice::from_raw_parts_mut(start.cast(), WORDS))
        };
        let buffers = [bind(0)?, bind(1)?];

        let info = vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
        let pool = device.create_command_pool(&info, None)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info)?[0];
        Ok(Device { _loader: loader, device, layout, set, commands, buffers })
    }

    unsafe fn dispatch(&self, module: &[u32]) -> ash::prelude::VkResult<()> {
        let (device, commands, compute) = (&self.device, self.commands, vk::PipelineBindPoint::COMPUTE);
        let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(module), None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
        let info =
            vk::ComputePipelineCreateInfo::default().stage(stage.module(module).name(c"main")).layout(self.layout);
        let pipeline = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).map_err(|it| it.1)?[0];
        device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
        device.cmd_bind_pipeline(commands, compute, pipeline);
        device.cmd_bind_descriptor_sets(commands, compute, self.layout, 0, &[self.set], &[]);
        device.cmd_dispatch(commands, 1, 1, 1);
        device.end_command_buffer(commands)?;
        let queue = device.get_device_queue(0, 0);
        device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
        device.queue_wait_idle(queue)?;
        device.destroy_pipeline(pipeline, None);
        device.destroy_shader_module(module, None);
        Ok(())
    }
}
