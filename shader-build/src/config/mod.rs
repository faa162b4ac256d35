//! Options, whether from `Cargo.toml` or from code.

mod input;
mod keys;
mod manifest;
mod settings;

use serde_json::{Value, json};
use shader_build_hlsl::source::Location;

pub(crate) use manifest::{Manifest, package_name};
pub(crate) use settings::{Glob, PackageSettings, Settings, ShaderSettings, USUAL_DIR};

/// One option with its value, in the form that both sources share.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// The shaders that it applies to, if not all.
    pub glob: Option<String>,
    pub key: String,
    pub value: Value,
    pub location: Option<Location>,
}

/// Options set from code. They apply after those in `[package.metadata.shader-build]`, and each method has the
/// meaning of the key of the same name there.
///
/// ```no_run
/// shader_build::Config::new()
///     .dirs(["assets/shaders"])
///     .define("MAX_LIGHTS", "64")
///     .overrides("legacy/**", |legacy| legacy.hlsl_version("2018"))
///     .build();
/// ```
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub(crate) entries: Vec<Entry>,
}

macro_rules! list_setters {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(&mut self, items: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> &mut Self {
            let items = items.into_iter().map(|item| item.as_ref().to_string_lossy().into_owned());
            self.set(stringify!($name), items.collect())
        }
    )*};
}

macro_rules! value_setters {
    ($($(#[$doc:meta])* $name:ident($value:ty);)*) => {$(
        $(#[$doc])*
        pub fn $name(&mut self, value: $value) -> &mut Self {
            self.set(stringify!($name), value.into())
        }
    )*};
}

impl Config {
    /// No options besides those of `Cargo.toml`.
    pub fn new() -> Config {
        Config::default()
    }

    /// Compiles every shader of the package, as [`build`](crate::build) does. Call it from `build.rs`.
    pub fn build(&self) {
        crate::cargo::run_build_script(self);
    }

    /// Applies the options that `configure` sets to the shaders that match `glob`.
    pub fn overrides(&mut self, glob: &str, configure: impl FnOnce(&mut Config) -> &mut Config) -> &mut Self {
        let mut inner = Config::new();
        configure(&mut inner);
        self.entries.extend(inner.entries.into_iter().map(|entry| Entry { glob: Some(glob.to_owned()), ..entry }));
        self
    }

    list_setters! {
        /// Searches these folders, not the whole package. `.spv` files in them count too.
        dirs;
        /// Leaves out the files and folders that match these globs.
        exclude;
        /// The endings of shader files, in place of `hlsl`.
        extensions;
        /// Lets dependent crates include the headers in these folders. The package needs a `links` key.
        export;
        /// More folders for `#include` to search.
        include_dirs;
        /// The flavours to build: `vulkan`, `wgpu` or both.
        targets;
        /// The only SPIR-V extensions that modules may use.
        spirv_extensions;
        /// Warnings to silence, by name.
        allow;
        /// Combinations of permuted defines to leave out, each like `"!SHADOWS QUALITY=HIGH"`.
        exclude_permutations;
        /// Further options, as DXC spells them.
        dxc_args;
    }

    value_setters! {
        /// `2016`, `2017`, `2018`, `2021` or `202x`.
        hlsl_version(&str);
        /// Such as `6.6`.
        shader_model(&str);
        /// Whether `half` has 16 bits.
        enable_16bit_types(bool);
        /// Whether a matrix that does not say otherwise is `row_major`.
        row_major(bool);
        /// The packing of buffers: `d3d`, `vulkan`, `gl` or `scalar`.
        layout(&str);
        /// How registers become bindings: `shifted` or `dxc`.
        mapping(&str);
        /// The Vulkan version to compile for, such as `vulkan1.2`.
        target_env(&str);
        /// Whether the Vulkan flavour negates `SV_Position.y`.
        invert_y(bool);
        /// Whether a pixel shader's `SV_Position.w` is Direct3D's.
        dx_position_w(bool);
        /// Whether `SV_VertexID` leaves out the draw's base, in the Vulkan flavour.
        subtract_base_vertex(bool);
        /// Whether `SV_InstanceID` leaves out the draw's base, in the Vulkan flavour.
        subtract_base_instance(bool);
        /// Whether an index out of range reads zero and writes nothing.
        bounds_checks(bool);
        /// Whether modules are optimized.
        optimize(bool);
        /// Debug information: `none`, `lines` or `source`.
        debug(&str);
        /// What warnings are: `allow`, `warn` or `deny`.
        warnings(&str);
        /// The Rust types of vectors and matrices: `arrays`, `glam` or `mint`.
        math(&str);
    }

    /// Defines a macro.
    pub fn define(&mut self, name: &str, value: &str) -> &mut Self {
        self.set("defines", json!({ name: value }))
    }

    /// Defines `NAME` or `NAME=VALUE` when the Cargo feature is on.
    pub fn feature_define(&mut self, feature: &str, define: &str) -> &mut Self {
        self.set("feature-defines", json!({ feature: define }))
    }

    /// Compiles these functions and no others. Each comes with its stage, as `[shader("...")]` spells it.
    pub fn entry_points<'a>(&mut self, functions: impl IntoIterator<Item = (&'a str, &'a str)>) -> &mut Self {
        self.set("entry-points", functions.into_iter().collect())
    }

    /// Puts a register space in the descriptor set `set`.
    pub fn map_space(&mut self, space: u32, set: u32) -> &mut Self {
        self.set("sets", json!({ space.to_string(): set }))
    }

    /// Adds `amount` to registers of one letter to give their bindings.
    pub fn shift(&mut self, letter: char, amount: u32) -> &mut Self {
        self.set("shifts", json!({ letter.to_string(): amount }))
    }

    /// Compiles shaders once for each of the `values` of a define, or with and without it if there are none.
    pub fn permute(&mut self, define: &str, values: &[&str]) -> &mut Self {
        self.set("permutations", json!({ define: values }))
    }

    fn set(&mut self, key: &str, value: Value) -> &mut Self {
        self.entries.push(Entry { glob: None, key: key.replace('_', "-"), value, location: None });
        self
    }

    pub(crate) fn to_json(&self) -> Value {
        self.entries.iter().map(|entry| json!([entry.glob, entry.key, entry.value])).collect()
    }

    pub(crate) fn from_json(json: &Value) -> Option<Config> {
        let entry = |json: &Value| {
            let (glob, key) = (json[0].as_str().map(str::to_owned), json[1].as_str()?.to_owned());
            Some(Entry { glob, key, value: json[2].clone(), location: None })
        };
        Some(Config { entries: json.as_array()?.iter().map(entry).collect::<Option<_>>()? })
    }
}
