//! The macros that exist before the first line: DXC's, and those of `-D`.

use std::fmt::Write;

use shader_build_reflect::Stage;

use crate::options::{Options, TargetEnv};
use crate::source::SourceFile;

const CONSTANT: &str = "\
#define __hlsl_dx_compiler 1
#define __spirv__ 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 8
#define __DXC_VERSION_RELEASE 2505
#define __DXC_VERSION_COMMITS 0
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
";

/// The definitions, as a file that is read before the main one.
pub(super) fn source(options: &Options) -> SourceFile {
    let language = &options.language;
    let mut text = String::with_capacity(1024) + CONSTANT;
    let mut define = |name: &str, value: &dyn std::fmt::Display| {
        // The blank line keeps a value that ends in a backslash from swallowing the next definition.
        _ = writeln!(text, "#define {name} {value}\n");
    };
    let stage = match language.stage {
        Some(Stage::Pixel) => 0,
        Some(Stage::Vertex) => 1,
        Some(Stage::Geometry) => 2,
        Some(Stage::Hull) => 3,
        Some(Stage::Domain) => 4,
        Some(Stage::Compute) => 5,
        Some(Stage::Mesh) => 13,
        Some(Stage::Amplification) => 14,
        _ => 6,
    };
    let spirv_version = options.codegen.target_env.unwrap_or(TargetEnv::Vulkan1_1).spirv_version();
    define("__HLSL_VERSION", &language.version.year());
    define("__SHADER_TARGET_STAGE", &stage);
    define("__SHADER_TARGET_MAJOR", &language.shader_model.major);
    define("__SHADER_TARGET_MINOR", &language.shader_model.minor);
    define("__SPIRV_MAJOR_VERSION__", &spirv_version.0);
    define("__SPIRV_MINOR_VERSION__", &spirv_version.1);
    if language.enable_16bit_types {
        define("__HLSL_ENABLE_16_BIT", &1);
    }
    for given in &language.defines {
        define(&given.name.replace(['\n', '\r'], " "), &given.value.replace(['\n', '\r'], " "));
    }
    SourceFile { path: "<command line>".into(), text }
}
