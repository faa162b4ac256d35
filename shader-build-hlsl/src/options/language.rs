//! Options that the preprocessor, the parser and the checker read.

use shader_build_reflect::Stage;

/// What the source text means.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LanguageOptions {
    /// `-HV`.
    pub version: LanguageVersion,
    /// The version in `-T`.
    pub shader_model: ShaderModel,
    /// The stage in `-T`, which sets `__SHADER_TARGET_STAGE`. `None` is a library, as is any file whose entry points
    /// are still to be found.
    pub stage: Option<Stage>,
    /// `-D`, in order.
    pub defines: Vec<Define>,
    /// `-I`: folders that `#include` searches, in order, after those of the including files.
    pub include_dirs: Vec<String>,
    /// `-enable-16bit-types`: `half` and the minimum-precision types have 16 bits, and `float16_t` and its kin exist.
    pub enable_16bit_types: bool,
    /// `-Zpr`: a matrix that does not say otherwise is `row_major`.
    pub row_major: bool,
    /// `-Gec`: loose globals may be assigned to, as in Direct3D 9.
    pub backward_compatible: bool,
    /// `-flegacy-macro-expansion`: the operands of `##` are expanded first, as by FXC.
    pub legacy_macro_expansion: bool,
    /// `-ignore-line-directives`.
    pub ignore_line_directives: bool,
}

/// A macro that is defined before the first line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Define {
    /// The macro's name, with its parameter list if it has one.
    pub name: String,
    /// The replacement text.
    pub value: String,
}

impl Define {
    /// Reads `NAME=VALUE`, or `NAME` for the value 1.
    pub fn parse(text: &str) -> Define {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        Define { name: name.to_owned(), value: value.to_owned() }
    }
}

/// An edition of HLSL. Later editions compare greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the variants are years")]
pub enum LanguageVersion {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    /// The edition in progress, whose literals have C's types.
    V202x,
}

impl LanguageVersion {
    /// The edition that `-HV` calls `name`.
    pub fn from_name(name: &str) -> Option<LanguageVersion> {
        Some(match name {
            "2016" => LanguageVersion::V2016,
            "2017" => LanguageVersion::V2017,
            "2018" => LanguageVersion::V2018,
            "2021" => LanguageVersion::V2021,
            "202x" => LanguageVersion::V202x,
            _ => return None,
        })
    }

    /// The value of `__HLSL_VERSION`.
    pub fn year(self) -> u32 {
        match self {
            LanguageVersion::V2016 => 2016,
            LanguageVersion::V2017 => 2017,
            LanguageVersion::V2018 => 2018,
            LanguageVersion::V2021 => 2021,
            LanguageVersion::V202x => 2029,
        }
    }
}

/// A shader model, such as 6.8. Later models compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel {
    /// `__SHADER_TARGET_MAJOR`.
    pub major: u8,
    /// `__SHADER_TARGET_MINOR`.
    pub minor: u8,
}

impl Default for ShaderModel {
    fn default() -> ShaderModel {
        ShaderModel { major: 6, minor: 8 }
    }
}

impl ShaderModel {
    /// Reads `6_8` or `6.8`. Models below 6.0 become 6.0, as in DXC.
    pub fn from_name(name: &str) -> Option<ShaderModel> {
        let (major, minor) = name.split_once(['_', '.'])?;
        match (major.parse().ok()?, minor) {
            (4 | 5, "0" | "1") => Some(ShaderModel { major: 6, minor: 0 }),
            (6, "x") => Some(ShaderModel { major: 6, minor: 15 }),
            (6, _) => minor.parse().ok().filter(|&minor| minor <= 10).map(|minor| ShaderModel { major: 6, minor }),
            _ => None,
        }
    }
}
