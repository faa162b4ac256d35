//! The printed IR and the disassembly of the shaders in `golden/`, so that any change to the output is reviewed.

use shader_build_hlsl::options::Options;

use crate::support::{compile, disassemble, valid_modules};

#[test]
fn output_is_as_reviewed() {
    for (name, source) in [("compute", include_str!("golden/compute.hlsl")), ("draw", include_str!("golden/draw.hlsl"))]
    {
        let (files, options) = ([("shader.hlsl", source)], Options::default());
        insta::assert_snapshot!(format!("{name}_ir"), compile(&files, &options).ir);
        let listings: Vec<_> = valid_modules(&files, &options).iter().map(|module| disassemble(module)).collect();
        insta::assert_snapshot!(format!("{name}_spirv"), listings.join("\n"));
    }
}
