//! Compiles single permutations again, for hot reload.

use std::path::PathBuf;

use shader_build_hlsl::Output;
use shader_build_reflect::Reflection;

use crate::permutations::{Merger, Plan};
use crate::shader::{compile, inputs_of};
use crate::{Package, Workers};

impl Package {
    /// Compiles shaders again, for a program that was built when they had these reflections. The number is that of a
    /// permutation.
    ///
    /// The modules have the bindings and locations that the program knows. The paths are those of the files that were
    /// read or looked for.
    pub fn recompile(&self, shaders: &[(&Reflection, u32)]) -> Vec<(Output, Vec<PathBuf>)> {
        let package = self.open();
        Workers::new(None).map(shaders.len(), &|compiler, at| {
            let (built, permutation) = shaders[at];
            let compiled = package.as_ref().map_err(Clone::clone).and_then(|package| {
                let settings = package.shader_settings(&package.settings.overrides_of(&built.source));
                let settings = settings.map_err(|message| vec![*message])?;
                let (files, defines) = (&package.files, Plan::of_axes(built.permutations.clone()).defines(permutation));
                let output = compile(compiler, files, &built.source, &settings, defines);
                let inputs = inputs_of(&built.source, &output).map(|path| files.locate(&files.name_of(&path)));
                let inputs = inputs.collect();
                Ok((output, inputs))
            });
            let (mut output, inputs) =
                compiled.unwrap_or_else(|messages| (Output { messages, ..Output::default() }, Vec::new()));
            if !built.permutations.is_empty() {
                let mut merger = Merger::starting_from(built.clone());
                merger.fit(&mut output, "the edited one");
                output.reflection = Some(merger.union);
            }
            (output, inputs)
        })
    }
}
