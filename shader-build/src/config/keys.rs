//! The table of options: what each key accepts and what it changes.

use shader_build_hlsl::EntryPoints;
use shader_build_hlsl::options::{
    BufferLayout, DebugInfo, Define, Extensions, Flavor, LanguageVersion, Mapping, ShaderModel, Shift, TargetEnv,
    WarningLevel,
};
use shader_build_reflect::Stage;
use shader_build_reflect::outputs::Math;

use super::input::{Context, Input};
use super::{Entry, Glob, PackageSettings, ShaderSettings};
use crate::dxc::{Arguments, one_of};
use crate::with_suggestion;

/// An error continues a sentence that starts with the key.
type Setter<T> = fn(&mut T, Input<'_>) -> Result<(), String>;

const PACKAGE_KEYS: [(&str, Setter<PackageSettings>); 4] = [
    ("dirs", |package, input| set(&mut package.dirs, Some(input.existing_folders()?))),
    ("exclude", |package, input| input.each(&mut |glob| push(&mut package.exclude, Glob::new(glob)?))),
    ("extensions", |package, input| {
        let endings = input.list()?.into_iter().map(|text| text.trim_start_matches(['*', '.']).to_lowercase());
        set(&mut package.extensions, Some(endings.collect()))
    }),
    ("export", |package, input| match input.context.has_links {
        true => set(&mut package.export, input.existing_folders()?),
        false => Err("needs `links = \"NAME\"` under `[package]`: Cargo tells dependents nothing otherwise".to_owned()),
    }),
];

const SHADER_KEYS: [(&str, Setter<ShaderSettings>); 28] = [
    ("include-dirs", |shader, input| {
        shader.options.language.include_dirs.extend(input.existing_folders()?);
        Ok(())
    }),
    ("defines", defines),
    ("feature-defines", feature_defines),
    ("entry-points", entry_points),
    ("targets", |shader, input| {
        shader.flavors.clear();
        let flavors = [("vulkan", Flavor::Vulkan), ("wgpu", Flavor::Wgpu)];
        input.each(&mut |name| push(&mut shader.flavors, one_of(&flavors, name)?))?;
        if shader.flavors.is_empty() { Err("needs `vulkan`, `wgpu` or both".to_owned()) } else { Ok(()) }
    }),
    ("hlsl-version", |shader, input| {
        let version = LanguageVersion::from_name(&input.text()?);
        set(&mut shader.options.language.version, version.ok_or("takes 2016, 2017, 2018, 2021 or \"202x\"")?)
    }),
    ("shader-model", |shader, input| {
        let model = ShaderModel::from_name(&input.text()?);
        set(&mut shader.options.language.shader_model, model.ok_or("takes a model such as \"6.6\"")?)
    }),
    ("enable-16bit-types", |shader, input| set(&mut shader.options.language.enable_16bit_types, input.flag()?)),
    ("row-major", |shader, input| set(&mut shader.options.language.row_major, input.flag()?)),
    ("layout", |shader, input| {
        use BufferLayout::{Direct3D, OpenGl, Scalar, Vulkan};
        let layouts = [("d3d", Direct3D), ("vulkan", Vulkan), ("gl", OpenGl), ("scalar", Scalar)];
        set(&mut shader.options.codegen.layout, one_of(&layouts, &input.text()?)?)
    }),
    ("mapping", |shader, input| {
        let mappings = [("shifted", Mapping::Shifted), ("dxc", Mapping::Dxc)];
        set(&mut shader.options.bindings.mapping, one_of(&mappings, &input.text()?)?)
    }),
    ("sets", |shader, input| {
        input.each_member(&mut |space, set| {
            let number = space.trim_start_matches("space").parse();
            let space = number.map_err(|_| format!("has `{space}` where a space such as `space100` belongs"))?;
            push(&mut shader.options.bindings.space_sets, (space, set.number()?))
        })
    }),
    ("shifts", |shader, input| {
        input.each_member(&mut |letter, amount| {
            let letter = one_of(&[("b", 'b'), ("s", 's'), ("t", 't'), ("u", 'u')], letter)?;
            push(&mut shader.options.bindings.shifts, Shift { letter, space: None, amount: amount.number()? })
        })
    }),
    ("target-env", |shader, input| {
        set(&mut shader.options.codegen.target_env, Some(one_of(&TargetEnv::NAMED, &input.text()?)?))
    }),
    ("spirv-extensions", |shader, input| set(&mut shader.options.codegen.extensions, Extensions::Only(input.list()?))),
    ("invert-y", |shader, input| set(&mut shader.options.codegen.invert_y, input.flag()?)),
    ("dx-position-w", |shader, input| set(&mut shader.options.codegen.dx_position_w, input.flag()?)),
    ("subtract-base-vertex", |shader, input| set(&mut shader.options.codegen.subtract_base_vertex, input.flag()?)),
    ("subtract-base-instance", |shader, input| set(&mut shader.options.codegen.subtract_base_instance, input.flag()?)),
    ("bounds-checks", |shader, input| set(&mut shader.options.codegen.bounds_checks, input.flag()?)),
    ("optimize", |shader, input| set(&mut shader.options.codegen.optimize, input.flag()?)),
    ("debug", |shader, input| {
        let (none, full) = (DebugInfo::default(), DebugInfo::FULL);
        let levels = [("none", none), ("lines", DebugInfo { source: false, ..full }), ("source", full)];
        let level = input.flag().map(|on| if on { full } else { none }).or_else(|_| one_of(&levels, &input.text()?));
        set(&mut shader.options.codegen.debug, level?)
    }),
    ("warnings", |shader, input| {
        let levels = [("allow", WarningLevel::Allow), ("warn", WarningLevel::Warn), ("deny", WarningLevel::Deny)];
        set(&mut shader.options.warnings.level, one_of(&levels, &input.text()?)?)
    }),
    ("allow", |shader, input| {
        input.each(&mut |name| push(&mut shader.options.warnings.by_name, (name.to_owned(), WarningLevel::Allow)))
    }),
    ("math", |shader, input| set(&mut shader.math, one_of(&Math::NAMED, &input.text()?)?)),
    ("permutations", |shader, input| {
        input.each_member(&mut |name, values| {
            let values = if values.value == true { Vec::new() } else { values.list()? };
            push(&mut shader.permutations, input.pragma(format!("permute {name} {}", values.join(" "))))
        })
    }),
    ("exclude-permutations", |shader, input| {
        input.each(&mut |terms| push(&mut shader.permutations, input.pragma(format!("exclude {terms}"))))
    }),
    ("dxc-args", |shader, input| {
        let words = input.list()?;
        let parsed = Arguments::parse(shader.options.clone(), &mut words.iter().map(String::as_str));
        let arguments = parsed.map_err(|error| format!("is wrong: {error}"))?;
        match arguments.source.or(arguments.profile).or(arguments.entry_point).or(arguments.object) {
            Some(word) => Err(format!("cannot name a file, a profile or an entry point, as `{word}` does")),
            None => set(&mut shader.options, arguments.options),
        }
    }),
];

/// Applies one entry. An override has no `package` to change.
pub fn apply(
    entry: &Entry,
    package: Option<&mut PackageSettings>,
    shader: &mut ShaderSettings,
    context: &Context,
) -> Result<(), String> {
    let (key, input) = (entry.key.as_str(), Input { value: &entry.value, entry, context });
    let outcome = if let Some((_, setter)) = SHADER_KEYS.iter().find(|(known, _)| *known == key) {
        setter(shader, input)
    } else if let Some((_, setter)) = PACKAGE_KEYS.iter().find(|(known, _)| *known == key) {
        package.map_or(Err("is for the whole package, not for an override".to_owned()), |all| setter(all, input))
    } else {
        let keys = SHADER_KEYS.iter().map(|(known, _)| *known).chain(PACKAGE_KEYS.iter().map(|(known, _)| *known));
        return Err(with_suggestion(format!("shader-build has no option `{key}`"), key, keys.chain(["overrides"])));
    };
    outcome.map_err(|error| format!("`{key}` {error}"))
}

fn defines(shader: &mut ShaderSettings, input: Input<'_>) -> Result<(), String> {
    let defines = &mut shader.options.language.defines;
    if !input.value.is_object() {
        return input.each(&mut |text| redefine(defines, Define::parse(text)));
    }
    input.each_member(&mut |name, value| match value.flag() {
        Ok(true) => redefine(defines, Define::parse(name)),
        Ok(false) => {
            defines.retain(|define| define.name != name);
            Ok(())
        }
        Err(_) => redefine(defines, Define { name: name.to_owned(), value: value.text()? }),
    })
}

fn redefine(defines: &mut Vec<Define>, define: Define) -> Result<(), String> {
    if !define.name.starts_with(|c: char| c.is_alphabetic() || c == '_') || define.value.contains(['\n', '\r']) {
        return Err(format!("needs a macro's name and one line of text for `{}`", define.name));
    }
    defines.retain(|known| known.name != define.name);
    push(defines, define)
}

fn feature_defines(shader: &mut ShaderSettings, input: Input<'_>) -> Result<(), String> {
    let Context { features, known_features, .. } = input.context;
    input.each_member(&mut |feature, value| {
        if features.iter().any(|on| on == feature) {
            defines(shader, value)
        } else if known_features.iter().any(|known| known == feature) {
            defines(&mut shader.clone(), value)
        } else {
            let text = format!("names `{feature}`, which is not a feature of the package");
            Err(with_suggestion(text, feature, known_features.iter().map(String::as_str)))
        }
    })
}

fn entry_points(shader: &mut ShaderSettings, input: Input<'_>) -> Result<(), String> {
    let mut functions = Vec::new();
    if input.value.is_object() {
        let stages = Stage::ALL.map(|stage| (stage.name(), stage));
        input.each_member(&mut |name, stage| {
            let stage = stage.text()?;
            let stage = Stage::from_name(&stage).map_or_else(|| one_of(&stages, &stage), Ok)?;
            push(&mut functions, (name.to_owned(), Some(stage)))
        })?;
    } else {
        input.each(&mut |name| push(&mut functions, (name.to_owned(), None)))?;
    }
    set(&mut shader.entry_points, EntryPoints::Named(functions))
}

fn set<T>(place: &mut T, value: T) -> Result<(), String> {
    *place = value;
    Ok(())
}

fn push<T>(list: &mut Vec<T>, item: T) -> Result<(), String> {
    list.push(item);
    Ok(())
}
