//! Chooses the SPIR-V version and the extensions that provide what a module needs.

use spirv::Capability::{self, *};

use shader_build_reflect::sort;

use crate::diagnostics::Diagnostics;
use crate::ir::{Module, Need};
use crate::options::{CodeGenOptions, TargetEnv};
use crate::source::Span;

type Version = (u8, u8);

const NEVER: Version = (u8::MAX, 0);

pub struct Features {
    pub version: Version,
    pub capabilities: Vec<Capability>,
    pub raw_capabilities: Vec<u32>,
    pub extensions: Vec<String>,
}

impl Features {
    pub fn of(module: &Module, options: &CodeGenOptions, diagnostics: &mut Diagnostics) -> Features {
        let least = module.needs.iter().map(|&(need, _)| least_version(need)).max().unwrap_or((1, 0));
        let version = match options.target_env {
            // naga reads no version, but tells storage buffers by the class that came with 1.3.
            _ if module.for_wgpu => (1, 3),
            Some(environment) => environment.spirv_version(),
            None => least.max((1, 3)),
        };
        let mut features =
            Features { version, capabilities: vec![Shader], raw_capabilities: Vec::new(), extensions: Vec::new() };
        if module.entry_points.is_empty() {
            features.capabilities.push(Linkage);
        }
        if options.debug.non_semantic && !module.for_wgpu && version < (1, 6) {
            features.extensions.push("SPV_KHR_non_semantic_info".into());
        }
        for &(need, span) in &module.needs {
            if least_version(need) > version {
                let enough = TargetEnv::NAMED.iter().find(|it| it.1.spirv_version() >= least_version(need));
                let name = enough.map_or("vulkan1.3", |it| it.0);
                diagnostics
                    .error(span, format!("this needs {name} or later"))
                    .help(format!("add `-fspv-target-env={name}`"));
            }
            match need {
                Need::Capability(capability) => {
                    features.capabilities.push(capability);
                    let (names, core) = extensions(capability);
                    if version < core {
                        features.extend(names, span, options, diagnostics);
                    }
                }
                Need::KnownExtension(name) => features.extend(&[name], span, options, diagnostics),
                Need::RawCapability(number) => match Capability::from_u32(number) {
                    Some(capability) => features.capabilities.push(capability),
                    None => features.raw_capabilities.push(number),
                },
                Need::Extension(name) => features.extensions.push(module.text(name).to_owned()),
            }
        }
        sort::ascending(&mut features.capabilities);
        features.capabilities.dedup();
        sort::ascending(&mut features.extensions);
        features.extensions.dedup();
        features
    }

    /// Adds the first of some equivalent extensions that the options allow.
    fn extend(&mut self, names: &[&str], span: Span, options: &CodeGenOptions, diagnostics: &mut Diagnostics) {
        match names.iter().find(|name| options.extensions.allows(name)) {
            Some(&name) => self.extensions.push(name.to_owned()),
            None => {
                let text = format!("this needs the extension {}, which the options do not allow", names[0]);
                diagnostics.error(span, text).help(format!("add `-fspv-extension={}`", names[0]));
            }
        }
    }
}

fn least_version(need: Need) -> Version {
    match need {
        Need::Capability(RayTracingKHR | MeshShadingEXT) => (1, 4),
        Need::Capability(VulkanMemoryModel | GroupNonUniformPartitionedEXT) => (1, 3),
        Need::Capability(capability) if (GroupNonUniform..=GroupNonUniformQuad).contains(&capability) => (1, 3),
        _ => (1, 0),
    }
}

/// The extensions of which one provides a capability, and the version from which none is needed.
fn extensions(capability: Capability) -> (&'static [&'static str], Version) {
    match capability {
        DrawParameters => (&["SPV_KHR_shader_draw_parameters"], (1, 3)),
        DeviceGroup => (&["SPV_KHR_device_group"], (1, 3)),
        MultiView => (&["SPV_KHR_multiview"], (1, 3)),
        _ if (StorageBuffer16BitAccess..=StorageInputOutput16).contains(&capability) => {
            (&["SPV_KHR_16bit_storage"], (1, 3))
        }
        DenormPreserve | DenormFlushToZero => (&["SPV_KHR_float_controls"], (1, 4)),
        _ if (ShaderNonUniform..=StorageTexelBufferArrayNonUniformIndexing).contains(&capability) => {
            (&["SPV_EXT_descriptor_indexing"], (1, 5))
        }
        PhysicalStorageBufferAddresses => {
            (&["SPV_KHR_physical_storage_buffer", "SPV_EXT_physical_storage_buffer"], (1, 5))
        }
        VulkanMemoryModel => (&["SPV_KHR_vulkan_memory_model"], (1, 5)),
        DemoteToHelperInvocation => (&["SPV_EXT_demote_to_helper_invocation"], (1, 6)),
        ShaderViewportIndexLayerEXT => (&["SPV_EXT_shader_viewport_index_layer"], NEVER),
        StencilExportEXT => (&["SPV_EXT_shader_stencil_export"], NEVER),
        FragmentFullyCoveredEXT => (&["SPV_EXT_fragment_fully_covered"], NEVER),
        FragmentBarycentricKHR => (&["SPV_KHR_fragment_shader_barycentric"], NEVER),
        FragmentShadingRateKHR => (&["SPV_KHR_fragment_shading_rate"], NEVER),
        SampleMaskPostDepthCoverage => (&["SPV_KHR_post_depth_coverage"], NEVER),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT | FragmentShaderShadingRateInterlockEXT => {
            (&["SPV_EXT_fragment_shader_interlock"], NEVER)
        }
        ComputeDerivativeGroupLinearKHR | ComputeDerivativeGroupQuadsKHR => {
            (&["SPV_KHR_compute_shader_derivatives", "SPV_NV_compute_shader_derivatives"], NEVER)
        }
        GroupNonUniformPartitionedEXT => (&["SPV_NV_shader_subgroup_partitioned"], NEVER),
        QuadControlKHR => (&["SPV_KHR_quad_control"], NEVER),
        Int64ImageEXT => (&["SPV_EXT_shader_image_int64"], NEVER),
        ShaderClockKHR => (&["SPV_KHR_shader_clock"], NEVER),
        RayQueryKHR => (&["SPV_KHR_ray_query"], NEVER),
        RayTracingKHR => (&["SPV_KHR_ray_tracing"], NEVER),
        MeshShadingEXT => (&["SPV_EXT_mesh_shader"], NEVER),
        _ => (&[], (1, 0)),
    }
}
