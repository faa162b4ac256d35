//! The Vulkan features and extensions behind SPIR-V's, from the specification's appendix "Vulkan Environment for
//! SPIR-V". What Vulkan 1.2 always has is left out.

use std::ffi::CStr;

use ash::vk;

use super::DeviceSetup;

/// One flag of one feature struct.
#[derive(Clone, Copy, Debug)]
pub(super) struct Feature {
    pub name: &'static str,
    pub flag: fn(&mut DeviceSetup) -> &mut vk::Bool32,
    /// The Vulkan version and the extension that its struct needs.
    pub version: u32,
    pub extension: Option<&'static CStr>,
}

impl Feature {
    pub fn is(&self, other: &Feature) -> bool {
        (self.name, self.extension) == (other.name, other.extension)
    }
}

/// `flag!(core.x)`, `flag!(v12.x)`, or `flag!(Struct.x in vendor::extension)`.
macro_rules! flag {
    (core.$flag:ident) => { flag!(@ $flag, |setup| &mut setup.core.$flag, API_VERSION_1_2, None) };
    (v11.$flag:ident) => { flag!(@in PhysicalDeviceVulkan11Features.$flag, API_VERSION_1_2, None) };
    (v12.$flag:ident) => { flag!(@in PhysicalDeviceVulkan12Features.$flag, API_VERSION_1_2, None) };
    (v13.$flag:ident) => { flag!(@in PhysicalDeviceVulkan13Features.$flag, API_VERSION_1_3, None) };
    ($owner:ident.$flag:ident in $vendor:ident::$extension:ident) => {
        flag!(@in $owner.$flag, API_VERSION_1_2, Some(ash::$vendor::$extension::NAME))
    };
    (@in $owner:ident.$flag:ident, $version:ident, $extension:expr) => {
        flag!(@ $flag, |setup| &mut setup.features::<vk::$owner<'static>>().$flag, $version, $extension)
    };
    (@ $name:ident, $flag:expr, $version:ident, $extension:expr) => {
        Feature { name: stringify!($name), flag: $flag, version: vk::$version, extension: $extension }
    };
}
pub(super) use flag;

pub(super) const ACCELERATION_STRUCTURE: Feature =
    flag!(PhysicalDeviceAccelerationStructureFeaturesKHR.acceleration_structure in khr::acceleration_structure);

pub(super) const MUTABLE_DESCRIPTORS: Feature =
    flag!(PhysicalDeviceMutableDescriptorTypeFeaturesEXT.mutable_descriptor_type in ext::mutable_descriptor_type);

/// What lets descriptors of this type be updated while their set is bound.
#[rustfmt::skip]
pub(super) fn after_bind(ty: vk::DescriptorType) -> Feature {
    use vk::DescriptorType as Type;
    match ty {
        Type::UNIFORM_BUFFER => flag!(v12.descriptor_binding_uniform_buffer_update_after_bind),
        Type::STORAGE_BUFFER => flag!(v12.descriptor_binding_storage_buffer_update_after_bind),
        Type::STORAGE_IMAGE => flag!(v12.descriptor_binding_storage_image_update_after_bind),
        Type::STORAGE_TEXEL_BUFFER => flag!(v12.descriptor_binding_storage_texel_buffer_update_after_bind),
        Type::UNIFORM_TEXEL_BUFFER => flag!(v12.descriptor_binding_uniform_texel_buffer_update_after_bind),
        Type::ACCELERATION_STRUCTURE_KHR => {
            flag!(PhysicalDeviceAccelerationStructureFeaturesKHR.descriptor_binding_acceleration_structure_update_after_bind in khr::acceleration_structure)
        }
        _ => flag!(v12.descriptor_binding_sampled_image_update_after_bind),
    }
}

#[rustfmt::skip]
pub(super) fn feature_for(capability: &str) -> Option<Feature> {
    Some(match capability {
        "Geometry" => flag!(core.geometry_shader),
        "Tessellation" => flag!(core.tessellation_shader),
        "GeometryPointSize" | "TessellationPointSize" => flag!(core.shader_tessellation_and_geometry_point_size),
        "Float64" => flag!(core.shader_float64),
        "Int64" => flag!(core.shader_int64),
        "Int16" => flag!(core.shader_int16),
        "ImageGatherExtended" => flag!(core.shader_image_gather_extended),
        "StorageImageMultisample" | "ImageMSArray" => flag!(core.shader_storage_image_multisample),
        "UniformBufferArrayDynamicIndexing" => flag!(core.shader_uniform_buffer_array_dynamic_indexing),
        "SampledImageArrayDynamicIndexing" => flag!(core.shader_sampled_image_array_dynamic_indexing),
        "StorageBufferArrayDynamicIndexing" => flag!(core.shader_storage_buffer_array_dynamic_indexing),
        "StorageImageArrayDynamicIndexing" => flag!(core.shader_storage_image_array_dynamic_indexing),
        "ClipDistance" => flag!(core.shader_clip_distance),
        "CullDistance" => flag!(core.shader_cull_distance),
        "ImageCubeArray" | "SampledCubeArray" => flag!(core.image_cube_array),
        "SampleRateShading" | "InterpolationFunction" => flag!(core.sample_rate_shading),
        "SparseResidency" => flag!(core.shader_resource_residency),
        "MinLod" => flag!(core.shader_resource_min_lod),
        "StorageImageReadWithoutFormat" => flag!(core.shader_storage_image_read_without_format),
        "StorageImageWriteWithoutFormat" => flag!(core.shader_storage_image_write_without_format),
        "MultiViewport" => flag!(core.multi_viewport),
        "DrawParameters" => flag!(v11.shader_draw_parameters),
        "MultiView" => flag!(v11.multiview),
        "VariablePointersStorageBuffer" => flag!(v11.variable_pointers_storage_buffer),
        "VariablePointers" => flag!(v11.variable_pointers),
        "StorageBuffer16BitAccess" => flag!(v11.storage_buffer16_bit_access),
        "UniformAndStorageBuffer16BitAccess" => flag!(v11.uniform_and_storage_buffer16_bit_access),
        "StoragePushConstant16" => flag!(v11.storage_push_constant16),
        "StorageInputOutput16" => flag!(v11.storage_input_output16),
        "Float16" => flag!(v12.shader_float16),
        "Int8" => flag!(v12.shader_int8),
        "Int64Atomics" => flag!(v12.shader_buffer_int64_atomics),
        "StorageBuffer8BitAccess" => flag!(v12.storage_buffer8_bit_access),
        "UniformAndStorageBuffer8BitAccess" => flag!(v12.uniform_and_storage_buffer8_bit_access),
        "StoragePushConstant8" => flag!(v12.storage_push_constant8),
        "ShaderViewportIndex" => flag!(v12.shader_output_viewport_index),
        "ShaderLayer" => flag!(v12.shader_output_layer),
        "RuntimeDescriptorArray" => flag!(v12.runtime_descriptor_array),
        "InputAttachmentArrayDynamicIndexing" => flag!(v12.shader_input_attachment_array_dynamic_indexing),
        "UniformTexelBufferArrayDynamicIndexing" => flag!(v12.shader_uniform_texel_buffer_array_dynamic_indexing),
        "StorageTexelBufferArrayDynamicIndexing" => flag!(v12.shader_storage_texel_buffer_array_dynamic_indexing),
        "UniformBufferArrayNonUniformIndexing" => flag!(v12.shader_uniform_buffer_array_non_uniform_indexing),
        "SampledImageArrayNonUniformIndexing" => flag!(v12.shader_sampled_image_array_non_uniform_indexing),
        "StorageBufferArrayNonUniformIndexing" => flag!(v12.shader_storage_buffer_array_non_uniform_indexing),
        "StorageImageArrayNonUniformIndexing" => flag!(v12.shader_storage_image_array_non_uniform_indexing),
        "InputAttachmentArrayNonUniformIndexing" => flag!(v12.shader_input_attachment_array_non_uniform_indexing),
        "UniformTexelBufferArrayNonUniformIndexing" => flag!(v12.shader_uniform_texel_buffer_array_non_uniform_indexing),
        "StorageTexelBufferArrayNonUniformIndexing" => flag!(v12.shader_storage_texel_buffer_array_non_uniform_indexing),
        "VulkanMemoryModel" => flag!(v12.vulkan_memory_model),
        "VulkanMemoryModelDeviceScope" => flag!(v12.vulkan_memory_model_device_scope),
        "PhysicalStorageBufferAddresses" => flag!(v12.buffer_device_address),
        "DemoteToHelperInvocation" => flag!(v13.shader_demote_to_helper_invocation),
        "DotProduct" | "DotProductInput4x8BitPacked" | "DotProductInput4x8Bit" | "DotProductInputAll" => {
            flag!(v13.shader_integer_dot_product)
        }
        "RayQueryKHR" => flag!(PhysicalDeviceRayQueryFeaturesKHR.ray_query in khr::ray_query),
        "RayTracingKHR" => flag!(PhysicalDeviceRayTracingPipelineFeaturesKHR.ray_tracing_pipeline in khr::ray_tracing_pipeline),
        "RayTraversalPrimitiveCullingKHR" => {
            flag!(PhysicalDeviceRayTracingPipelineFeaturesKHR.ray_traversal_primitive_culling in khr::ray_tracing_pipeline)
        }
        "RayTracingPositionFetchKHR" | "RayQueryPositionFetchKHR" => {
            flag!(PhysicalDeviceRayTracingPositionFetchFeaturesKHR.ray_tracing_position_fetch in khr::ray_tracing_position_fetch)
        }
        "MeshShadingEXT" => flag!(PhysicalDeviceMeshShaderFeaturesEXT.mesh_shader in ext::mesh_shader),
        "MeshShadingNV" => flag!(PhysicalDeviceMeshShaderFeaturesNV.mesh_shader in nv::mesh_shader),
        "FragmentBarycentricKHR" => {
            flag!(PhysicalDeviceFragmentShaderBarycentricFeaturesKHR.fragment_shader_barycentric in khr::fragment_shader_barycentric)
        }
        "FragmentShadingRateKHR" => {
            flag!(PhysicalDeviceFragmentShadingRateFeaturesKHR.pipeline_fragment_shading_rate in khr::fragment_shading_rate)
        }
        "FragmentDensityEXT" => flag!(PhysicalDeviceFragmentDensityMapFeaturesEXT.fragment_density_map in ext::fragment_density_map),
        "FragmentShaderPixelInterlockEXT" => {
            flag!(PhysicalDeviceFragmentShaderInterlockFeaturesEXT.fragment_shader_pixel_interlock in ext::fragment_shader_interlock)
        }
        "FragmentShaderSampleInterlockEXT" => {
            flag!(PhysicalDeviceFragmentShaderInterlockFeaturesEXT.fragment_shader_sample_interlock in ext::fragment_shader_interlock)
        }
        "AtomicFloat32AddEXT" => {
            flag!(PhysicalDeviceShaderAtomicFloatFeaturesEXT.shader_buffer_float32_atomic_add in ext::shader_atomic_float)
        }
        "Int64ImageEXT" => {
            flag!(PhysicalDeviceShaderImageAtomicInt64FeaturesEXT.shader_image_int64_atomics in ext::shader_image_atomic_int64)
        }
        "ShaderClockKHR" => flag!(PhysicalDeviceShaderClockFeaturesKHR.shader_subgroup_clock in khr::shader_clock),
        "QuadControlKHR" => flag!(PhysicalDeviceShaderQuadControlFeaturesKHR.shader_quad_control in khr::shader_quad_control),
        "CooperativeMatrixKHR" => flag!(PhysicalDeviceCooperativeMatrixFeaturesKHR.cooperative_matrix in khr::cooperative_matrix),
        "ComputeDerivativeGroupQuadsKHR" => {
            flag!(PhysicalDeviceComputeShaderDerivativesFeaturesNV.compute_derivative_group_quads in nv::compute_shader_derivatives)
        }
        "ComputeDerivativeGroupLinearKHR" => {
            flag!(PhysicalDeviceComputeShaderDerivativesFeaturesNV.compute_derivative_group_linear in nv::compute_shader_derivatives)
        }
        _ => return None,
    })
}

/// Features that a module with this capability may need besides, depending on where it uses it.
pub(super) fn companions_of(capability: &str) -> Vec<Feature> {
    match capability {
        "Int64Atomics" => vec![flag!(v12.shader_shared_int64_atomics)],
        "GroupNonUniform" => {
            vec![flag!(v12.shader_subgroup_extended_types), flag!(v12.subgroup_broadcast_dynamic_id)]
        }
        "ShaderClockKHR" => {
            vec![flag!(PhysicalDeviceShaderClockFeaturesKHR.shader_device_clock in khr::shader_clock)]
        }
        "ShaderViewportIndexLayerEXT" => {
            vec![flag!(v12.shader_output_layer), flag!(v12.shader_output_viewport_index)]
        }
        _ => Vec::new(),
    }
}

/// The extension behind a SPIR-V extension that no capability stands for.
pub(super) fn extension_for(spirv_extension: &str) -> Option<&'static CStr> {
    Some(match spirv_extension {
        "SPV_EXT_shader_stencil_export" => ash::ext::shader_stencil_export::NAME,
        "SPV_EXT_fragment_fully_covered" => ash::ext::conservative_rasterization::NAME,
        "SPV_KHR_post_depth_coverage" => ash::ext::post_depth_coverage::NAME,
        "SPV_KHR_non_semantic_info" => ash::khr::shader_non_semantic_info::NAME,
        "SPV_KHR_maximal_reconvergence" => ash::khr::shader_maximal_reconvergence::NAME,
        "SPV_KHR_compute_shader_derivatives" => c"VK_KHR_compute_shader_derivatives",
        "SPV_NV_shader_subgroup_partitioned" => ash::nv::shader_subgroup_partitioned::NAME,
        "SPV_GOOGLE_hlsl_functionality1" => ash::google::hlsl_functionality1::NAME,
        "SPV_GOOGLE_user_type" => ash::google::user_type::NAME,
        _ => return None,
    })
}
