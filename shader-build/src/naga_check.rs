//! Reads a module as wgpu will, so that a refusal comes at build time and not when the program runs.

/// The module as naga reads and validates it, or why naga refuses it.
#[cfg(feature = "wgpu")]
pub fn read_with_naga(words: &[u32]) -> Result<(naga::Module, naga::valid::ModuleInfo), String> {
    use naga::front::spv;
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    fn explain(error: &dyn std::error::Error) -> String {
        let causes = std::iter::successors(Some(error), |error| error.source());
        causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
    }

    let read = || {
        let options = spv::Options { adjust_coordinate_space: false, strict_capabilities: true, ..Default::default() };
        let module = spv::Frontend::new(words.iter().copied(), &options).parse().map_err(|error| explain(&error))?;
        let validated = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        validated.map(|info| (module, info)).map_err(|error| explain(error.as_inner()))
    };
    let outcome = std::panic::catch_unwind(read).unwrap_or_else(|_| Err("naga panics".to_owned()));
    outcome.map_err(|cause| format!("wgpu's shader reader, naga, refuses the module: {cause}"))
}

/// Why naga refuses the module, if it does.
#[cfg(feature = "wgpu")]
pub fn refusal(words: &[u32]) -> Option<String> {
    read_with_naga(words).err()
}

/// Without the `wgpu` feature nothing is checked.
#[cfg(not(feature = "wgpu"))]
pub fn refusal(_words: &[u32]) -> Option<String> {
    None
}
