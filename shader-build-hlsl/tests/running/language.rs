//! The shaders in `language/` check their own results: see `check.hlsli`.

use shader_build_hlsl::options::{Define, LanguageVersion, Options};

use crate::device;
use crate::support::valid_modules;

/// Runs a shader with its inputs known to the compiler, and with them hidden from it.
fn run(source: &str) {
    for hidden in ["HIDDEN=0", "HIDDEN=1"] {
        let mut options = Options::default();
        options.language.defines.push(Define::parse(hidden));
        options.language.enable_16bit_types = source.contains("16_t");
        if source.contains("HLSL 2018") {
            options.language.version = LanguageVersion::V2018;
        }
        let files = [("test.hlsl", source), ("check.hlsli", include_str!("language/check.hlsli"))];
        let verdicts = device::run(&valid_modules(&files, &options)[0], &[0]);
        for (line, number) in source.lines().zip(1..).filter(|(line, _)| line.contains("CHECK(")) {
            assert_eq!(verdicts[number], 1, "with {hidden}, line {number}: {line}");
        }
    }
}

macro_rules! shaders {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            run(include_str!(concat!("language/", stringify!($name), ".hlsl")));
        }
    )*};
}

shaders!(aggregates arithmetic bit_fields calls control_flow hlsl_2018 matrices memory methods preprocessor templates wide_structs);

#[test]
#[should_panic(expected = "line 2")]
fn a_false_check_fails() {
    run("#include \"check.hlsli\"\nMAIN { CHECK(V(1) == 2); }");
}
