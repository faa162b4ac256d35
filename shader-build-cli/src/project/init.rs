//! `shader-build init`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, InlineTable, Item};

use super::status;
use super::workspace::Selection;
use crate::{Failure, Outcome};

const BUILD_SCRIPT: &str = "fn main() {\n    shader_build::build();\n}\n";
const FIRST_SHADER: &str = "\
RWStructuredBuffer<float> values : register(u0);

[numthreads(64, 1, 1)]
void double_values(uint3 id : SV_DispatchThreadID) {
    values[id.x] *= 2;
}
";

#[derive(clap::Args)]
pub struct Init {
    /// The package's Cargo.toml [default: the nearest]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// The graphics API [default: those that the package depends on]
    #[arg(long, value_parser = ["wgpu", "ash"], value_delimiter = ',')]
    api: Vec<String>,
    /// Take the crates from this git repository
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Take the crates from this checkout
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

impl Init {
    pub fn run(&self) -> Outcome {
        let manifest = Selection::at(self.manifest_path.clone()).manifest()?;
        let root = manifest.parent().unwrap_or(Path::new(""));
        let before = fs::read_to_string(&manifest)?;
        let mut document: DocumentMut = before.parse()?;
        let package = document.get("package").ok_or("this Cargo.toml is a workspace's: run `init` in a package")?;
        if package.get("build").and_then(Item::as_bool) == Some(false) {
            return Err("the package says `build = false`, but shaders need a build script".into());
        }
        let script = root.join(package.get("build").and_then(Item::as_str).unwrap_or("build.rs"));

        let depends_on = |name: &str| document.get("dependencies").is_some_and(|table| table.get(name).is_some());
        let is_wanted =
            |api: &&str| if self.api.is_empty() { depends_on(api) } else { self.api.iter().any(|it| it == api) };
        let apis: Vec<&str> = ["wgpu", "ash"].into_iter().filter(is_wanted).collect();
        self.add(&mut document, "dependencies", "shader-build-runtime", &apis)?;
        self.add(
            &mut document,
            "build-dependencies",
            "shader-build",
            if apis.contains(&"wgpu") { &["wgpu"] } else { &[] },
        )?;
        let after = document.to_string();
        let after = if before.contains("\r\n") { after.replace("\r\n", "\n").replace('\n', "\r\n") } else { after };
        shader_build::write_if_changed(&manifest, after.as_bytes())?;

        if !create(&script, BUILD_SCRIPT)? && !fs::read_to_string(&script)?.contains("shader_build") {
            status("To do", &format!("call `shader_build::build();` in the `main` of {}", script.display()));
        }
        let is_shader =
            |entry: walkdir::DirEntry| entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("hlsl"));
        let entries = walkdir::WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != "target");
        if !entries.flatten().any(is_shader) && create(&root.join("shaders/example.hlsl"), FIRST_SHADER)? {
            status("Next", "add `shader_build_runtime::include_shader!(\"example.hlsl\");` to your Rust code");
        }
        Ok(true)
    }

    fn add(&self, document: &mut DocumentMut, table: &str, name: &str, features: &[&str]) -> Result<(), Failure> {
        let dependencies = document.entry(table).or_insert_with(toml_edit::table).as_table_like_mut();
        let dependencies = dependencies.ok_or_else(|| format!("`{table}` is not a table"))?;
        if dependencies.contains_key(name) {
            return Ok(());
        }
        let mut source = InlineTable::new();
        match (&self.git, &self.path) {
            (Some(url), _) => source.insert("git", url.into()),
            (_, Some(checkout)) => {
                source.insert("path", (&*std::path::absolute(checkout.join(name))?.to_string_lossy()).into())
            }
            _ => source.insert("version", env!("CARGO_PKG_VERSION").into()),
        };
        if !features.is_empty() {
            source.insert("features", Array::from_iter(features.iter().copied()).into());
        }
        dependencies.insert(name, toml_edit::value(source));
        status("Added", &format!("{name} to [{table}]"));
        Ok(())
    }
}

/// Writes a file unless there is one, and says whether it did.
fn create(path: &Path, text: &str) -> Result<bool, Failure> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::File::create_new(path)?.write_all(text.as_bytes())?;
    status("Created", &path.display().to_string());
    Ok(true)
}
