//! The features and limits that shaders need.

use wgpu::{BindingType, BufferBindingType, Features, Limits, ShaderStages, StorageTextureAccess, TextureFormat};

use super::Gpu;
use super::layout::{Slot, slots};
use crate::info::{EntryInfo, GroupInfo, Stage, Usage};
use crate::spirv::{capabilities, words};
use crate::{Capacities, Compiled, Entry, Error, Modules, Result, flavor};

/// Features that a module may turn out to need, or that spare work, and that cost nothing to ask for.
const WELCOME: Features = Features::PARTIALLY_BOUND_BINDING_ARRAY
    .union(Features::SHADER_EARLY_DEPTH_TEST)
    .union(Features::SUBGROUP_BARRIER)
    .union(Features::MEMORY_DECORATION_COHERENT)
    .union(Features::MEMORY_DECORATION_VOLATILE)
    .union(Features::FLOAT32_FILTERABLE);

/// What a set of shaders needs of a device.
///
/// ```text
/// let needs = Requirements::new().with(&scene::VS_MAIN).with(&scene::PS_MAIN);
/// let (device, queue) = adapter.request_device(&needs.device_descriptor(&adapter)?).await?;
/// ```
#[derive(Clone, Debug, Default)]
pub struct Requirements {
    capacities: Capacities,
    /// Each feature with the first shader that needs it.
    features: Vec<(Features, String)>,
    /// Each limit with the shader that needs the most of it.
    limits: Vec<(Limit, u32, String)>,
}

#[derive(Clone, Copy, Debug)]
struct Limit(&'static str, fn(&mut Limits) -> &mut u32);

macro_rules! limit {
    ($name:ident) => {
        Limit(stringify!($name), |limits| &mut limits.$name)
    };
}

impl Requirements {
    /// No requirements yet, with the default capacities.
    pub fn new() -> Self {
        Self::default()
    }

    /// No requirements yet, with the capacities that the [`Gpu`] will have.
    pub fn with_capacities(capacities: Capacities) -> Self {
        Requirements { capacities, ..Self::default() }
    }

    /// Adds the needs of an entry point, in all its permutations.
    #[must_use]
    pub fn with<E: Compiled<flavor::Wgpu>>(self, _entry: &Entry<E>) -> Self {
        self.of_permutations(E::INFO, E::modules())
    }

    fn of_permutations(mut self, info: &EntryInfo, modules: Modules) -> Self {
        let all = modules.places.iter().filter_map(|&(_, start, end)| modules.code.get(start..end));
        all.for_each(|bytes| self.add_code(info, words(bytes)));
        self.of_stage(info, std::iter::empty())
    }

    /// The features that the shaders need.
    pub fn features(&self) -> Features {
        self.features.iter().fold(Features::empty(), |all, (feature, _)| all | *feature)
    }

    /// wgpu's default limits, raised where the shaders need more.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        for (Limit(_, field), needed, _) in &self.limits {
            *field(&mut limits) = (*needed).max(*field(&mut limits));
        }
        limits
    }

    /// A description of a device for these shaders, with all the adapter's limits.
    ///
    /// # Errors
    /// If the adapter lacks something. The error names it and the shader.
    pub fn device_descriptor(&self, adapter: &wgpu::Adapter) -> Result<wgpu::DeviceDescriptor<'static>> {
        self.check(adapter.features(), &adapter.limits())?;
        let required_features = self.features() | WELCOME & adapter.features();
        Ok(wgpu::DeviceDescriptor { required_features, required_limits: adapter.limits(), ..Default::default() })
    }

    /// Checks the features and limits of an adapter or device.
    pub fn check(&self, features: Features, limits: &Limits) -> Result<()> {
        if let Some((feature, shader)) = self.features.iter().find(|(feature, _)| !features.contains(*feature)) {
            return Err(Error::Unsupported { need: format!("the feature {feature}"), shader: shader.clone() });
        }
        let mut limits = limits.clone();
        for (Limit(name, field), needed, shader) in &self.limits {
            let offered = *field(&mut limits);
            if offered < *needed {
                return Err(Error::Unsupported {
                    need: format!("a {name} of {needed} (it has {offered})"),
                    shader: shader.clone(),
                });
            }
        }
        Ok(())
    }

    pub(super) fn check_device(&self, gpu: &Gpu) -> Result<()> {
        self.check(gpu.0.features, &gpu.0.limits)
    }

    fn need(&mut self, features: Features, shader: &str) {
        self.features.extend((features - self.features()).iter().map(|feature| (feature, shader.to_owned())));
    }

    fn at_least(&mut self, limit: Limit, needed: u32, shader: &str) {
        match self.limits.iter_mut().find(|(known, ..)| known.0 == limit.0) {
            Some((_, most, _)) if *most >= needed => {}
            Some(known) => *known = (limit, needed, shader.to_owned()),
            None => self.limits.push((limit, needed, shader.to_owned())),
        }
    }

    /// Adds the needs of a module's instructions, which the two flavours may spell with different capabilities.
    fn add_code(&mut self, info: &EntryInfo, words: impl Iterator<Item = u32>) {
        let each = capabilities(words).map(|capability| capability_features(capability, info.stage));
        self.need(each.fold(Features::empty(), Features::union), &info.to_string());
    }

    /// Adds the needs of one module of an entry point.
    pub(super) fn of_stage(mut self, info: &EntryInfo, words: impl Iterator<Item = u32>) -> Self {
        let shader = &info.to_string();
        self.add_code(info, words);
        if info.dual_source {
            self.need(Features::DUAL_SOURCE_BLENDING, shader);
        }
        if let Some(push) = info.push_constants {
            self.need(Features::IMMEDIATES, shader);
            self.at_least(limit!(max_immediate_size), immediate_size(push.size), shader);
        }
        let attributes = || info.vertex_buffers.iter().flat_map(|buffer| buffer.attributes);
        let (float64, float64x4) = (crate::VertexFormat::Float64 as u32, crate::VertexFormat::Float64x4 as u32);
        if attributes().any(|&(.., format)| (float64..=float64x4).contains(&(format as u32))) {
            self.need(Features::VERTEX_ATTRIBUTE_64BIT, shader);
        }
        let [x, y, z] = if info.stage == Stage::Compute { info.thread_group_size } else { [0; 3] };
        let varyings = info.inputs.iter().chain(info.outputs).map(|varying| varying.location.saturating_add(1));
        for (limit, needed) in [
            (limit!(max_compute_workgroup_size_x), x),
            (limit!(max_compute_workgroup_size_y), y),
            (limit!(max_compute_workgroup_size_z), z),
            (limit!(max_compute_invocations_per_workgroup), x.saturating_mul(y).saturating_mul(z)),
            (limit!(max_compute_workgroup_storage_size), info.group_shared_size),
            (limit!(max_vertex_buffers), info.vertex_buffers.len() as u32),
            (limit!(max_vertex_buffer_array_stride), info.vertex_buffers.iter().map(|it| it.stride).max().unwrap_or(0)),
            (
                limit!(max_vertex_attributes),
                attributes().map(|(location, ..)| location.saturating_add(1)).max().unwrap_or(0),
            ),
            (limit!(max_inter_stage_shader_variables), varyings.max().unwrap_or(0)),
            (limit!(max_color_attachments), info.targets.last().map_or(0, |last| last.saturating_add(1))),
        ] {
            self.at_least(limit, needed, shader);
        }
        self.of_groups(info.sets.iter().map(|&front| GroupInfo { front, pixel: None }), shader)
    }

    /// Adds the needs of the groups of one pipeline layout.
    pub(super) fn of_groups(self, groups: impl IntoIterator<Item = GroupInfo>, shader: &str) -> Self {
        let sets = Vec::from_iter(groups.into_iter().map(|group| (group.set(), slots(&group, &self.capacities))));
        self.of_slots(&Vec::from_iter(sets.iter().map(|(set, slots)| (*set, slots.as_slice()))), shader)
    }

    /// The same, given the number and the slots of each group.
    pub(super) fn of_slots(mut self, sets: &[(u32, &[Slot])], shader: &str) -> Self {
        for (set, _) in sets {
            self.at_least(limit!(max_bind_groups), set.saturating_add(1), shader);
        }
        let all = || sets.iter().flat_map(|(_, slots)| *slots);
        for slot in all() {
            self.need(binding_features(slot), shader);
            self.at_least(limit!(max_bindings_per_bind_group), slot.entry.binding.saturating_add(1), shader);
        }
        for stage in [ShaderStages::VERTEX, ShaderStages::FRAGMENT, ShaderStages::COMPUTE] {
            let mut totals: Vec<(Limit, u32)> = Vec::new();
            for slot in all().filter(|slot| slot.entry.visibility.contains(stage)) {
                for limit in counted_by(&slot.entry, stage) {
                    let count = slot.entry.count.map_or(1, |count| count.get());
                    match totals.iter_mut().find(|(known, _)| known.0 == limit.0) {
                        Some((_, total)) => *total = total.saturating_add(count),
                        None => totals.push((limit, count)),
                    }
                }
            }
            totals.into_iter().for_each(|(limit, total)| self.at_least(limit, total, shader));
        }
        self
    }
}

/// The room that a layout gives push constants. naga rounds a struct up to the alignment of its vectors.
pub(super) fn immediate_size(push_size: u32) -> u32 {
    push_size.next_multiple_of(16)
}

/// The features behind a SPIR-V capability that naga reads.
fn capability_features(capability: u32, stage: Stage) -> Features {
    use crate::spirv::capability::*;
    match capability {
        FLOAT16 => Features::SHADER_F16,
        FLOAT64 => Features::SHADER_F64,
        INT16 => Features::SHADER_I16,
        INT64 => Features::SHADER_INT64,
        INT64_ATOMICS => Features::SHADER_INT64_ATOMIC_ALL_OPS,
        ATOMIC_FLOAT32_ADD => Features::SHADER_FLOAT32_ATOMIC,
        CLIP_DISTANCE => Features::CLIP_DISTANCES,
        MULTI_VIEW => Features::MULTIVIEW,
        GEOMETRY => Features::PRIMITIVE_INDEX,
        FRAGMENT_BARYCENTRIC => Features::SHADER_BARYCENTRICS,
        FIRST_WAVE..=LAST_WAVE if stage == Stage::Vertex => Features::SUBGROUP | Features::SUBGROUP_VERTEX,
        FIRST_WAVE..=LAST_WAVE => Features::SUBGROUP,
        _ => Features::empty(),
    }
}

fn binding_features(slot: &Slot) -> Features {
    use TextureFormat::*;
    let (entry, mut features) = (&slot.entry, Features::empty());
    let (is_buffer, mut writable, mut storage) = (matches!(entry.ty, BindingType::Buffer { .. }), false, false);
    match entry.ty {
        BindingType::Buffer { ty: BufferBindingType::Storage { read_only }, .. } => {
            (storage, writable) = (true, !read_only)
        }
        BindingType::StorageTexture { access, format, .. } => {
            (storage, writable) = (true, access != StorageTextureAccess::ReadOnly);
            features |= format.required_features();
            features.set(Features::TEXTURE_ATOMIC, access == StorageTextureAccess::Atomic);
            let guaranteed = format
                .guaranteed_format_features(features)
                .allowed_usages
                .contains(wgpu::TextureUsages::STORAGE_BINDING)
                && (access != StorageTextureAccess::ReadWrite || matches!(format, R32Float | R32Uint | R32Sint));
            features.set(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES, !guaranteed);
        }
        _ => {}
    }
    features.set(Features::VERTEX_WRITABLE_STORAGE, writable && entry.visibility.contains(ShaderStages::VERTEX));
    if entry.count.is_some() {
        features |= if is_buffer { Features::BUFFER_BINDING_ARRAY } else { Features::TEXTURE_BINDING_ARRAY };
        features.set(Features::STORAGE_RESOURCE_BINDING_ARRAY, storage);
        // naga decides for itself which indices vary, with or without `NonUniformResourceIndex`.
        if slot.binding.info.usage.has(Usage::USED) {
            features |= match (is_buffer, storage) {
                (false, true) => Features::STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING,
                _ => Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING,
            };
        }
    }
    features
}

/// The limits that a binding counts against in one stage.
fn counted_by(entry: &wgpu::BindGroupLayoutEntry, stage: ShaderStages) -> Vec<Limit> {
    let single = entry.count.is_none();
    let (sampler, texture) =
        (matches!(entry.ty, BindingType::Sampler(_)), matches!(entry.ty, BindingType::Texture { .. }));
    let storage_texture = single && matches!(entry.ty, BindingType::StorageTexture { .. });
    let (uniform, storage, dynamic) = match entry.ty {
        BindingType::Buffer { ty, has_dynamic_offset, .. } if single => {
            (ty == BufferBindingType::Uniform, ty != BufferBindingType::Uniform, has_dynamic_offset)
        }
        _ => (false, false, false),
    };
    let (vertex, pixel) = (stage == ShaderStages::VERTEX, stage == ShaderStages::FRAGMENT);
    let limits = [
        (!single, limit!(max_binding_array_elements_per_shader_stage)),
        (!single && sampler, limit!(max_binding_array_sampler_elements_per_shader_stage)),
        (single && sampler, limit!(max_samplers_per_shader_stage)),
        (single && texture, limit!(max_sampled_textures_per_shader_stage)),
        (uniform || storage, limit!(max_buffers_and_acceleration_structures_per_shader_stage)),
        (uniform, limit!(max_uniform_buffers_per_shader_stage)),
        (uniform && dynamic, limit!(max_dynamic_uniform_buffers_per_pipeline_layout)),
        (storage, limit!(max_storage_buffers_per_shader_stage)),
        (storage && dynamic, limit!(max_dynamic_storage_buffers_per_pipeline_layout)),
        (storage && vertex, limit!(max_storage_buffers_in_vertex_stage)),
        (storage && pixel, limit!(max_storage_buffers_in_fragment_stage)),
        (storage_texture, limit!(max_storage_textures_per_shader_stage)),
        (storage_texture && vertex, limit!(max_storage_textures_in_vertex_stage)),
        (storage_texture && pixel, limit!(max_storage_textures_in_fragment_stage)),
    ];
    limits.into_iter().filter_map(|(counts, limit)| counts.then_some(limit)).collect()
}
