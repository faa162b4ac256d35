//! Refuses what naga cannot read, or would read wrongly, with the place in the source.

use shader_build_reflect::Stage;
use spirv::Capability::{self, *};

use crate::diagnostics::Diagnostics;
use crate::ir::{Module, Need, Value};

pub fn run(module: &Module, index: usize, _code: &[Value], diagnostics: &mut Diagnostics) {
    let entry = &module.entry_points[index];
    if !matches!(entry.stage, Stage::Vertex | Stage::Pixel | Stage::Compute) {
        diagnostics.error(entry.span, format!("wgpu has no {} shaders", entry.stage.name()));
        return;
    }
    for &(need, span) in &module.needs {
        let lacking = match need {
            Need::Capability(capability) if is_supported(capability) => continue,
            Need::Capability(capability) => format!("the capability {capability:?}"),
            Need::RawCapability(_) | Need::Extension(_) => "inline SPIR-V".to_owned(),
            Need::KnownExtension(name) => name.to_owned(),
        };
        diagnostics.error(span, format!("wgpu lacks {lacking}"));
    }
}

fn is_supported(capability: Capability) -> bool {
    matches!(
        capability,
        ClipDistance
            | SampleRateShading
            | DerivativeControl
            | ImageQuery
            | Sampled1D
            | Image1D
            | SampledCubeArray
            | StorageImageExtendedFormats
            | Int16
            | Int64
            | Int64Atomics
            | Float16
            | Float64
            | Geometry
            | MultiView
            | StorageBuffer16BitAccess
            | UniformAndStorageBuffer16BitAccess
            | GroupNonUniform
            | GroupNonUniformVote
            | GroupNonUniformArithmetic
            | GroupNonUniformBallot
            | GroupNonUniformShuffle
            | RuntimeDescriptorArray
            | FragmentBarycentricKHR
    )
}
