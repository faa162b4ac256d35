//! A panic is our fault, and ends only its own job.

use std::path::Path;

use shader_build::compile_guarded;
use shader_build::hlsl::options::{Flavor, Options};
use shader_build::hlsl::source::{LoadError, Loader, SourceFile};
use shader_build::hlsl::{Compiler, EntryPoints, Job};

use crate::project::storing;

/// Panics in the middle of a job, as a fault in the compiler would.
struct Faulty;

impl Loader for Faulty {
    fn load(&self, path: &Path) -> Result<SourceFile, LoadError> {
        let text = match path.to_str() {
            Some("crashes.hlsl") => "#include \"fault.h\"".to_owned(),
            Some("wrong.hlsl") => storing("misspelt"),
            _ => panic!("a planted fault"),
        };
        Ok(SourceFile { path: path.into(), text })
    }
}

#[test]
fn a_panic_names_the_shader_and_the_next_job_still_runs() {
    let (mut compiler, options) = (Compiler::default(), &Options::default());
    let mut message_of = |path: &str| {
        let (path, entry_points, flavors) = (Path::new(path), &EntryPoints::Discover, &[Flavor::Vulkan][..]);
        let job = Job { path, options, entry_points, flavors, reflect: true, print_ir: false };
        compile_guarded(&mut compiler, &job, &Faulty).messages[0].to_string()
    };
    let crash = message_of("crashes.hlsl");
    assert!(
        ["`crashes.hlsl`", "a fault of shader-build", "a planted fault"].iter().all(|it| crash.contains(it)),
        "{crash}"
    );
    assert!(message_of("wrong.hlsl").contains("wrong.hlsl:2:"));
}
