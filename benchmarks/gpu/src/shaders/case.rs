//! A case is a folder: the peer's module, the modules to compare with it, and the settings of their input.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use example_app::Result;
use shader_build_reflect::{EntryPoint, Reflection, import_spirv};
use shader_build_runtime::Data;
use shader_build_runtime::ash::Requirements;
use shader_build_runtime::info::EntryInfo;

pub const SETTINGS: &str = "settings";
pub const PEER: &str = "peer.spv";
/// The vertex shader that feeds a pixel shader.
pub const VERTEX: &str = "vertex";

pub struct Case {
    pub name: String,
    pub settings: HashMap<String, Vec<f64>>,
    /// The peer's comes first.
    pub modules: Vec<Module>,
    pub vertex: Option<Module>,
}

pub struct Module {
    pub label: String,
    pub words: Vec<u32>,
    pub reflection: Reflection,
}

impl Module {
    pub fn load(path: &Path) -> Result<Module> {
        let bytes = fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        let (reflection, _) = import_spirv(&path.to_string_lossy(), &bytes)?;
        Ok(Module { label: stem(path), words: u32::slice_from_bytes(&bytes), reflection })
    }

    pub fn entry(&self) -> &EntryPoint {
        &self.reflection.entry_points[0]
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort_by_key(|path| (!path.ends_with(PEER), path.clone()));
    Ok(paths)
}

pub fn load_all(folder: &Path) -> Result<Vec<Case>> {
    entries(folder)?.iter().map(|folder| Case::load(folder)).collect()
}

impl Case {
    fn load(folder: &Path) -> Result<Case> {
        let mut settings = HashMap::new();
        for setting in fs::read_to_string(folder.join(SETTINGS))?.split_whitespace() {
            let (name, values) = setting.split_once('=').ok_or_else(|| format!("`{setting}` is not NAME=VALUE"))?;
            settings.insert(name.to_owned(), values.split(',').map(|value| Ok(value.parse()?)).collect::<Result<_>>()?);
        }
        let paths = entries(folder)?.into_iter().filter(|path| path.extension().is_some_and(|it| it == "spv"));
        let modules = paths.map(|path| Module::load(&path)).collect::<Result<_>>()?;
        let vertex = folder.join(VERTEX).exists().then(|| Module::load(&folder.join(VERTEX))).transpose()?;
        Ok(Case { name: stem(folder), settings, modules, vertex })
    }

    pub fn peer(&self) -> &Module {
        &self.modules[0]
    }

    pub fn numbers<const N: usize>(&self, name: &str, default: [u32; N]) -> [u32; N] {
        let given = self.settings.get(name).map_or(&[][..], Vec::as_slice);
        std::array::from_fn(|index| given.get(index).map_or(default[index], |&value| value as u32))
    }

    pub fn size(&self) -> [u32; 2] {
        self.numbers("size", [2048; 2])
    }

    pub fn groups(&self) -> [u32; 3] {
        let ([width, height], [x, y, _]) = (self.size(), self.peer().entry().thread_group_size.unwrap_or([1; 3]));
        self.numbers("groups", if y == 1 { [width * height / x, 1, 1] } else { [width / x, height / y, 1] })
    }
}

/// What a device needs to run all of `cases`.
pub fn requirements(cases: &[Case]) -> Requirements {
    let leak = |names: &[String]| &*Vec::from_iter(names.iter().map(|name| &*name.clone().leak())).leak();
    let modules = cases.iter().flat_map(|case| case.modules.iter().chain(&case.vertex));
    modules.fold(example_app::with_ash::requirements(), |all, module| {
        let needs = &module.entry().requirements;
        all.with_info(&EntryInfo {
            path: module.reflection.source.clone().leak(),
            capabilities: leak(&needs.capabilities),
            extensions: leak(&needs.extensions),
            scalar_block_layout: needs.scalar_block_layout,
            ..EntryInfo::EMPTY
        })
    })
}
