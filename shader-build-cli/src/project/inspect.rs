//! Builds one shader, for the commands that show something of it.

use std::fs;
use std::path::{Path, PathBuf};

use shader_build::Package;
use shader_build::reflect::Reflection;
use shader_build::reflect::outputs::{Outputs, Record, normalize, reflection_file};

use super::member::Member;
use super::workspace::{Selection, nearest_manifest};
use crate::{Failure, Outcome, print, show};

/// One shader.
#[derive(clap::Args)]
pub struct Shader {
    /// A file, or a name as `include_shader!` takes it. A file outside any package gets the default options
    pub shader: PathBuf,
    #[command(flatten)]
    selection: Selection,
}

/// The outputs of one shader.
pub struct Built {
    pub outputs: Outputs,
    pub path: String,
    pub record: Record,
}

impl Built {
    pub fn json(&self) -> Result<String, Failure> {
        Ok(fs::read_to_string(self.outputs.locate(&reflection_file(&self.path)))? + "\n")
    }

    pub fn reflection(&self) -> Result<Reflection, Failure> {
        Reflection::from_json(&self.json()?).map_err(|error| error.to_string().into())
    }

    pub fn rust(&self) -> Result<String, Failure> {
        Ok(shader_build_codegen::expand_file(&self.outputs, &self.path)?)
    }
}

impl Shader {
    /// Builds the shader and prints what `describe` makes of it.
    pub fn show(&self, describe: &dyn Fn(&Built) -> Result<String, Failure>) -> Outcome {
        let scratch = tempfile::tempdir()?;
        let (mut member, name) = self.member(scratch.path())?;
        let mut report = member.build();
        let listed = |path: &String| report.shaders.contains(path);
        let mut path = Outputs::open(member.outputs()).and_then(|outputs| outputs.resolve(&name)).ok().filter(listed);
        if path.is_none() && self.shader.is_file() {
            // The package's search leaves the file out, but its options still apply.
            (member.package.only, member.work_dir) = (Some(name.clone()), scratch.path().to_owned());
            report = member.build();
            path = Some(name.clone());
        }
        if report.shaders.is_empty() && report.failed() {
            show(&report.messages);
            return Ok(false);
        }
        let outputs = Outputs::open(member.outputs())?;
        let path = path.map_or_else(|| outputs.resolve(&name), Ok)?;
        let record = outputs.record(&path)?;
        if let Some(messages) = &record.error {
            anstream::eprintln!("{messages}");
            return Ok(false);
        }
        print(&describe(&Built { outputs, path, record })?).map(|()| true)
    }

    /// The package of the shader, and its name there.
    fn member(&self, scratch: &Path) -> Result<(Member, String), Failure> {
        let mut selection = self.selection.clone();
        let file = self.shader.is_file().then(|| in_real_folder(&self.shader)).transpose()?;
        if let Some((file, folder)) = file.as_ref().and_then(|file| Some((file, file.parent()?)))
            && selection.manifest_path.is_none()
            && selection.package.is_empty()
        {
            selection.manifest_path = nearest_manifest(folder);
            if selection.manifest_path.as_deref().and_then(Path::parent).and_then(Package::name_in).is_none() {
                let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let package = Package { only: Some(name.clone()), ..Package::new(folder) };
                return Ok((Member::new(name.clone(), package, scratch.to_owned()), name));
            }
        }
        let [member] =
            <[Member; 1]>::try_from(selection.members()?).map_err(|_| "choose a package with `--package`")?;
        let root = dunce::canonicalize(&member.package.root)?;
        let name = file.as_deref().map_or(self.shader.as_path(), |file| file.strip_prefix(&root).unwrap_or(file));
        Ok((member, normalize(&name.to_string_lossy())))
    }
}

/// The absolute path of `file`, with the links in its folder's path resolved.
fn in_real_folder(file: &Path) -> std::io::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    Ok(dunce::canonicalize(file.parent().unwrap_or(&file))?.join(file.file_name().unwrap_or_default()))
}
