//! More elements or variables than one instruction can list.

use shader_build_hlsl::options::Options;

use crate::support::{compile, disassemble, render, valid_modules};

fn shader(body: &str) -> String {
    let elements: String = (0..70_000).map(|at| format!("{},", at / 1024)).collect();
    format!(
        "static const uint TABLE[] = {{ {elements} }}; struct Holder {{ uint table[70000]; }};
         uint main(uint i : I) : SV_Target {{ {body} }}"
    )
}

#[test]
fn a_long_table_is_indexed_in_two_steps() {
    let text = disassemble(&valid_modules(&[("a.hlsl", &shader("return TABLE[i];"))], &Options::default())[0]);
    let last_of = |op: &str| text.lines().rfind(|line| line.contains(op)).unwrap();
    assert!(last_of("OpShiftRightLogical").ends_with("%uint_10") && last_of("OpBitwiseAnd").ends_with("%uint_1023"));
    let chunks: Vec<_> =
        text.lines().filter(|line| line.contains("OpConstantComposite %_arr_uint_uint_1024")).collect();
    assert!(chunks.len() == 69 && chunks[67].ends_with(&" %uint_67".repeat(1024)));
}

#[test]
fn an_instruction_that_is_too_long_is_an_error() {
    let source = shader("Holder holders[2] = { TABLE, TABLE }; return holders[i].table[i];");
    let messages = render(&compile(&[("a.hlsl", &source)], &Options::default()).messages);
    assert!(messages.contains("limit of 65,535 words") && messages.contains("a.hlsl:2:"), "{:.300}", messages);
}

#[test]
fn too_many_global_variables_are_an_error() {
    let declarations: String = (0..65_536).map(|at| format!("groupshared uint g{at};\n")).collect();
    let writes: String = (0..65_536).map(|at| format!("g{at} = 1;\n")).collect();
    let source = format!("{declarations} [numthreads(1, 1, 1)] void main() {{ {writes} }}");
    let messages = render(&compile(&[("a.hlsl", &source)], &Options::default()).messages);
    assert!(messages.contains("more global variables") && messages.contains("a.hlsl:65537:"), "{:.300}", messages);
}
