//! Reads DXC's arguments.

use shader_build_hlsl::EntryPoints;
use shader_build_hlsl::options::{
    BindingPoint, BufferLayout, DebugInfo, Define, Denormals, Extensions, Flavor, LanguageVersion, Options,
    RegisterBinding, ShaderModel, Shift, StageIoOrder, TargetEnv, WarningLevel,
};
use shader_build_reflect::Stage;

/// The first half of each `-T` profile but `lib`.
pub const PROFILES: [(&str, Stage); 8] = [
    ("vs", Stage::Vertex),
    ("ps", Stage::Pixel),
    ("cs", Stage::Compute),
    ("gs", Stage::Geometry),
    ("hs", Stage::Hull),
    ("ds", Stage::Domain),
    ("ms", Stage::Mesh),
    ("as", Stage::Amplification),
];

/// Options that change nothing that a SPIR-V module means: they tune the optimizer or concern DXIL.
const IGNORED: &str = "nologo Vd Gfa Gfp Ges Zss Zsb Zs Cc Ni No Lx Qembed_debug Qstrip_debug Qstrip_priv \
    Qstrip_reflect Qstrip_rootsignature Qsource_in_debug_module Qpdb_in_private Qunused-arguments \
    Qkeep_reflect_in_dxil Qstrip_reflect_from_dxil all-resources-bound all_resources_bound res-may-alias \
    res_may_alias pack-prefix-stable pack_prefix_stable flegacy-resource-reservation export-shaders-only \
    enable-lifetime-markers disable-lifetime-markers enable-payload-qualifiers disable-payload-qualifiers \
    fdiagnostics-color fdiagnostics-show-option fno-diagnostics-show-option fdisable-loc-tracking \
    fnew-inlining-behavior funsafe-math-optimizations fno-unsafe-math-optimizations fassociative-math \
    fno-associative-math fno-reciprocal-math fsigned-zeros fhonor-infinities fno-honor-infinities \
    fspv-reduce-load-size fspv-fix-func-call-arguments fspv-use-emulated-heap";
/// The same, for options whose value follows `=`.
const IGNORED_WITH_EQUALS: &str = "Oconfig ferror-limit fdiagnostics-color fdiagnostics-format \
    fdiagnostics-show-category fconstexpr-depth fconstexpr-steps fconstexpr-backtrace-limit";
/// The same, for options whose value is the next argument.
const IGNORED_WITH_VALUE: &str = "validator-version rootsig-define force-rootsig-ver force_rootsig_ver opt-enable \
    opt-disable memdep-block-scan-limit default-linkage fspv-max-id";
/// Options whose value is either joined to them or the next argument.
const JOINED_OR_SEPARATE: [&str; 13] = ["D", "I", "T", "E", "Fo", "Fc", "Fh", "Fe", "Fi", "Vn", "MF", "HV", "denorm"];

/// One DXC command line.
#[derive(Clone, Debug)]
pub struct Arguments<'a> {
    /// The compiler's options.
    pub options: Options,
    /// The source file.
    pub source: Option<&'a str>,
    /// `-T`.
    pub profile: Option<&'a str>,
    /// `-E`.
    pub entry_point: Option<&'a str>,
    /// `-spirv`.
    pub spirv: bool,
    /// `--flavor`.
    pub flavor: Flavor,
    /// `-Fo`: the module.
    pub object: Option<&'a str>,
    /// `-Fc`: its disassembly.
    pub listing: Option<&'a str>,
    /// `-Fh`: the module as a C array.
    pub header: Option<&'a str>,
    /// `-Vn`: that array's name.
    pub variable: Option<&'a str>,
    /// `-Fe`: the messages.
    pub errors: Option<&'a str>,
    /// `-reflection-json`.
    pub reflection: Option<&'a str>,
    /// `-P`: only preprocess.
    pub preprocess: bool,
    /// `-Fi`: the preprocessed text.
    pub preprocessed: Option<&'a str>,
    /// `-M`: print the dependencies and write nothing else.
    pub only_dependencies: bool,
    /// `-MD`: write a depfile beside the module.
    pub dependencies: bool,
    /// `-MF`: the depfile.
    pub depfile: Option<&'a str>,
    /// `--print-ir`.
    pub print_ir: bool,
    /// Whether `-fspv-debug` was given, after which `-Zi` adds nothing.
    chooses_debug_info: bool,
}

type Words<'w, 'a> = &'w mut dyn Iterator<Item = &'a str>;

impl<'a> Arguments<'a> {
    /// Reads `words`, which change `options`. The error is a message for the user.
    pub fn parse(options: Options, words: Words<'_, 'a>) -> Result<Arguments<'a>, String> {
        let mut arguments = Arguments {
            options,
            source: None,
            profile: None,
            entry_point: None,
            spirv: false,
            flavor: Flavor::Vulkan,
            object: None,
            listing: None,
            header: None,
            variable: None,
            errors: None,
            reflection: None,
            preprocess: false,
            preprocessed: None,
            only_dependencies: false,
            dependencies: false,
            depfile: None,
            print_ir: false,
            chooses_debug_info: false,
        };
        while let Some(word) = words.next() {
            let name = word.strip_prefix(['-', '/']).filter(|_| !is_absolute_path(word));
            match name {
                Some(name) if arguments.option(name, words).map_err(|error| format!("`{word}` {error}"))? => {}
                Some(_) if word.starts_with('-') => return Err(format!("the option `{word}` is not supported")),
                _ if word.is_empty() => {}
                _ => {
                    if let Some(first) = arguments.source.replace(word) {
                        return Err(format!("there are two source files: `{first}` and `{word}`"));
                    }
                }
            }
        }
        Ok(arguments)
    }

    /// The functions that `-T` and `-E` ask for.
    pub fn entry_points(&self) -> EntryPoints {
        match self.options.language.stage {
            Some(stage) => EntryPoints::Named(vec![(self.entry_point.unwrap_or("main").to_owned(), Some(stage))]),
            None => EntryPoints::Library,
        }
    }

    /// Reads the option `name` and its values, if it is known.
    fn option(&mut self, name: &'a str, words: Words<'_, 'a>) -> Result<bool, String> {
        if self.flag(name) || self.binding_option(name, words)? {
            return Ok(true);
        }
        if let Some(key) = JOINED_OR_SEPARATE.iter().find(|key| name.starts_with(**key)) {
            let value = if name.len() > key.len() { &name[key.len()..] } else { next(words)? };
            return self.valued(key, value);
        }
        match name.split_once('=') {
            Some((key, value)) => Ok(self.valued(key, value)? || is_listed(IGNORED_WITH_EQUALS, key)),
            None if matches!(name, "reflection-json" | "-flavor" | "encoding") => self.valued(name, next(words)?),
            None if is_listed(IGNORED_WITH_VALUE, name) => next(words).map(|_| true),
            None => Ok(self.warning(name) || is_listed(IGNORED, name)),
        }
    }

    fn flag(&mut self, name: &str) -> bool {
        let Options { language, codegen, bindings, warnings } = &mut self.options;
        match name {
            "spirv" => self.spirv = true,
            "P" => self.preprocess = true,
            "M" => self.only_dependencies = true,
            "MD" => self.dependencies = true,
            "-print-ir" => self.print_ir = true,
            "-verify-ir" => codegen.verify = true,
            "-bounds-checks" => codegen.bounds_checks = true,
            "Od" | "O0" | "fcgl" => codegen.optimize = false,
            "O1" | "O2" | "O3" => codegen.optimize = true,
            "Zi" if !self.chooses_debug_info => codegen.debug = DebugInfo::FULL,
            "Zi" => {}
            "Zpr" => language.row_major = true,
            "Zpc" => language.row_major = false,
            "Gec" => language.backward_compatible = true,
            "Gis" => codegen.ieee_strict = true,
            "WX" | "Werror" => warnings.level = WarningLevel::Deny,
            "no-warnings" => warnings.level = WarningLevel::Allow,
            "enable-16bit-types" => language.enable_16bit_types = true,
            "flegacy-macro-expansion" => language.legacy_macro_expansion = true,
            "ignore-line-directives" => language.ignore_line_directives = true,
            "ffinite-math-only" | "fno-honor-nans" => codegen.finite_math_only = true,
            "fno-finite-math-only" | "fhonor-nans" => codegen.finite_math_only = false,
            "fvk-use-dx-layout" => codegen.layout = BufferLayout::Direct3D,
            "fvk-use-gl-layout" => codegen.layout = BufferLayout::OpenGl,
            "fvk-use-scalar-layout" => codegen.layout = BufferLayout::Scalar,
            "fvk-invert-y" => codegen.invert_y = true,
            "fvk-use-dx-position-w" => codegen.dx_position_w = true,
            "fvk-support-nonzero-base-vertex" => codegen.subtract_base_vertex = true,
            "fvk-support-nonzero-base-instance" => codegen.subtract_base_instance = true,
            "fvk-auto-shift-bindings" => bindings.auto_shift = true,
            "fspv-flatten-resource-arrays" => bindings.flatten_arrays = true,
            "fspv-use-legacy-buffer-matrix-order" => codegen.legacy_raw_matrix_order = true,
            "fspv-use-unknown-image-format" => codegen.guess_image_formats = false,
            "fspv-use-vulkan-memory-model" => codegen.vulkan_memory_model = true,
            "fspv-enable-maximal-reconvergence" => codegen.maximal_reconvergence = true,
            "fspv-reflect" => codegen.reflect_decorations = true,
            "fspv-preserve-bindings" => codegen.preserve_bindings = true,
            "fspv-preserve-interface" => codegen.preserve_interface = true,
            _ => return false,
        }
        true
    }

    fn valued(&mut self, key: &str, value: &'a str) -> Result<bool, String> {
        let Options { language, codegen, warnings, .. } = &mut self.options;
        let unknown = || format!("does not know the value `{value}`");
        match key {
            "D" => language.defines.push(Define::parse(value)),
            "I" => language.include_dirs.push(value.to_owned()),
            "E" => self.entry_point = Some(value),
            "Fo" => self.object = Some(value),
            "Fc" => self.listing = Some(value),
            "Fh" => self.header = Some(value),
            "Fe" => self.errors = Some(value),
            "Fi" => self.preprocessed = Some(value),
            "Vn" => self.variable = Some(value),
            "MF" => self.depfile = Some(value),
            "reflection-json" => self.reflection = Some(value),
            "T" => {
                let (kind, model) = value.split_once('_').ok_or_else(unknown)?;
                language.shader_model = ShaderModel::from_name(model).ok_or_else(unknown)?;
                language.stage = if kind == "lib" { None } else { Some(one_of(&PROFILES, kind)?) };
                self.profile = Some(value);
            }
            "HV" => language.version = LanguageVersion::from_name(value).ok_or_else(unknown)?,
            "-flavor" => self.flavor = one_of(&[("vulkan", Flavor::Vulkan), ("wgpu", Flavor::Wgpu)], value)?,
            "encoding" => one_of(&[("utf8", ())], value)?,
            "denorm" => {
                let modes =
                    [("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];
                codegen.denormals = one_of(&modes, value)?;
            }
            "fvk-stage-io-order" => {
                let orders = [("decl", StageIoOrder::Declaration), ("alpha", StageIoOrder::Alphabetical)];
                codegen.stage_io_order = one_of(&orders, value)?;
            }
            "fspv-target-env" => codegen.target_env = Some(one_of(&TargetEnv::NAMED, value)?),
            "fspv-entrypoint-name" => codegen.entry_point_name = Some(value.to_owned()),
            "fspv-extension" if value != "KHR" && !value.starts_with("SPV_") => return Err(unknown()),
            "fspv-extension" => match &mut codegen.extensions {
                Extensions::Only(names) => names.push(value.to_owned()),
                all => *all = Extensions::Only(vec![value.to_owned()]),
            },
            "fspv-debug" => {
                self.chooses_debug_info = true;
                let debug = &mut codegen.debug;
                debug.files |= value != "tool";
                debug.source |= matches!(value, "source" | "line" | "rich-with-source" | "vulkan-with-source");
                debug.lines |= value == "line" || value.starts_with("rich") || value.starts_with("vulkan");
                debug.non_semantic |= value.starts_with("vulkan");
                if !is_listed("file source line tool rich rich-with-source vulkan vulkan-with-source", value) {
                    return Err(unknown());
                }
            }
            "Werror" => warnings.by_name.push((value.to_owned(), WarningLevel::Deny)),
            "Wno-error" => warnings.by_name.push((value.to_owned(), WarningLevel::Warn)),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn warning(&mut self, option: &str) -> bool {
        let Some(name) = option.strip_prefix('W') else { return false };
        // Every warning is on unless it is silenced, so `-WNAME` only takes that back.
        match name.strip_prefix("no-") {
            Some(name) => self.options.warnings.by_name.push((name.to_owned(), WarningLevel::Allow)),
            None => self.options.warnings.by_name.retain(|(known, _)| known != name),
        }
        true
    }

    fn binding_option(&mut self, name: &str, words: Words<'_, 'a>) -> Result<bool, String> {
        let bindings = &mut self.options.bindings;
        match name {
            "auto-binding-space" => bindings.default_space = number(next(words)?)?,
            "fvk-bind-globals" => bindings.globals = Some(binding_point(words)?),
            "fvk-bind-resource-heap" => bindings.resource_heap = Some(binding_point(words)?),
            "fvk-bind-sampler-heap" => bindings.sampler_heap = Some(binding_point(words)?),
            "fvk-bind-counter-heap" => bindings.counter_heap = Some(binding_point(words)?),
            "fvk-b-shift" | "fvk-s-shift" | "fvk-t-shift" | "fvk-u-shift" => {
                let (amount, space) = (number(next(words)?)?, next(words)?);
                let space = if space.eq_ignore_ascii_case("all") { None } else { Some(number(space)?) };
                bindings.shifts.push(Shift { letter: char::from(name.as_bytes()["fvk-".len()]), space, amount });
            }
            "fvk-bind-register" | "vkbr" => {
                let register = next(words)?.to_ascii_lowercase();
                let index = register.strip_prefix(['b', 's', 't', 'u']).ok_or("needs a register such as `t3`")?;
                let (letter, register) = (char::from(register.as_bytes()[0]), number(index)?);
                let space = number(next(words)?)?;
                bindings.registers.push(RegisterBinding { letter, register, space, point: binding_point(words)? });
            }
            _ => return Ok(false),
        }
        if bindings.registers.is_empty() || bindings.shifts.is_empty() {
            Ok(true)
        } else {
            Err("cannot be used here: `-fvk-bind-register` and the shifts exclude each other".to_owned())
        }
    }
}

/// Tells the file `/Data/a.hlsl` from the options `/Zpr` and `/Foout/a.spv`, by whether its first name exists.
fn is_absolute_path(word: &str) -> bool {
    let Some(rest) = word.strip_prefix('/') else { return false };
    std::path::Path::new(&word[..=rest.find('/').unwrap_or(rest.len())]).exists()
}

fn is_listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == name)
}

fn next<'a>(words: Words<'_, 'a>) -> Result<&'a str, String> {
    words.next().ok_or_else(|| "lacks a value".to_owned())
}

fn number(word: &str) -> Result<u32, String> {
    word.parse().map_err(|_| format!("needs a number that is not negative, not `{word}`"))
}

fn binding_point(words: Words<'_, '_>) -> Result<BindingPoint, String> {
    let binding = number(next(words)?)?;
    Ok(BindingPoint { set: number(next(words)?)?, binding })
}

/// The choice called `name`. The error continues a sentence that starts with the option.
pub(crate) fn one_of<T: Copy>(choices: &[(&str, T)], name: &str) -> Result<T, String> {
    choices.iter().find(|(known, _)| *known == name).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(known, _)| known).collect();
        format!("takes `{}`, not `{name}`", names.join("`, `"))
    })
}
