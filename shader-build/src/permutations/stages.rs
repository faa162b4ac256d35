//! A file that reads `__SHADER_TARGET_STAGE` is permuted by stage, since DXC compiles it once for each.

use shader_build_hlsl::{Compiler, EntryPoints, Job, Output};
use shader_build_reflect::Stage;

use super::Merger;
use crate::dxc::PROFILES;
use crate::{Files, compile_guarded};

/// Runs `job` for each stage that has entry points. `as_library` is what it gave without a stage.
pub fn compile_each(compiler: &mut Compiler, job: Job<'_>, files: &Files, mut as_library: Output) -> Output {
    // An entry point may be hidden from the other stages, most likely from its partner.
    let is_raster = |stage| matches!(stage, Some(Stage::Vertex | Stage::Pixel));
    let found: Vec<_> = as_library.entry_points.iter().map(|entry| entry.stage).collect();
    let is_likely = |&it: &Option<Stage>| {
        found.is_empty() || found.iter().any(|&known| profile_of(known) == it || is_raster(known) && is_raster(it))
    };
    let (mut all, mut merger) = (Output::default(), Merger::default());
    let mut declarations = Vec::new();
    for stage in PROFILES.iter().map(|&(_, stage)| Some(stage)).chain([None]).filter(is_likely) {
        let mut options = job.options.clone();
        options.language.stage = stage;
        let search = compile_guarded(compiler, &Job { options: &options, flavors: &[], ..job }, files);
        as_library.files.extend(search.files);
        as_library.missing.extend(search.missing);
        let own = search.entry_points.into_iter().filter(|entry| profile_of(entry.stage) == stage);
        let own: Vec<_> = own.map(|entry| (entry.name, entry.stage)).collect();
        if own.is_empty() {
            continue;
        }
        let job = Job { options: &options, entry_points: &EntryPoints::Named(own), ..job };
        let mut output = compile_guarded(compiler, &job, files);
        declarations.extend(output.reflection.iter().flat_map(|reflected| reflected.slang.entry_points.clone()));
        merger.fit(&mut output, &format!("the {} stage", stage.map_or("ray tracing", Stage::name)));
        all.messages.extend(output.messages);
        all.entry_points.extend(output.entry_points);
    }
    if all.entry_points.is_empty() && !all.failed() {
        return as_library;
    }
    merger.union.slang.entry_points = declarations;
    let reflection = Some(merger.union).filter(|_| !all.failed());
    Output { messages: all.messages, entry_points: all.entry_points, reflection, ..as_library }
}

/// The stage of the profile that DXC compiles an entry point under. Ray tracing shaders are in libraries.
fn profile_of(stage: Option<Stage>) -> Option<Stage> {
    stage.filter(|stage| !stage.is_ray_tracing())
}
