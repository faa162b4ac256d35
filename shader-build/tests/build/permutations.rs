//! One shader under every combination of some defines.

use std::collections::HashSet;

use shader_build::reflect::import_spirv;

use crate::project::{Project, contents, module_of, storing};

fn project(pragmas: &[&str], source: &str) -> Project {
    let lines: String = pragmas.iter().map(|pragma| format!("#pragma shader_build {pragma}\n")).collect();
    Project::new("", &[("a.hlsl", &(lines + source))])
}

#[test]
fn each_combination_is_compiled_unless_excluded() {
    let source =
        format!("#ifdef FOG\n#define TENS 10\n#else\n#define TENS 0\n#endif\n{}", storing("TENS + (Q == HIGH) + TAPS"));
    let pragmas = [
        "permute FOG",
        "permute Q LOW HIGH",
        "permute TAPS = 100, 200",
        "exclude FOG && Q != HIGH",
        "exclude !FOG TAPS=200",
    ];
    let project = project(&pragmas, &source);
    project.build();
    let numbers: Vec<u32> = project.record("a.hlsl").variants.iter().map(|it| it.number).collect();
    assert_eq!(numbers, [0, 2, 3, 7]);
    for (at, value) in ["100", "101", "111", "211"].into_iter().enumerate() {
        assert_eq!(project.module("a.hlsl", at), module_of(&storing(value)), "{value}");
    }
}

#[test]
fn options_declare_permutations_too_and_equal_modules_are_stored_once() {
    let options = "permutations = { IDLE = true, N = [1, 2, 3] }\nexclude-permutations = ['N=3']\ntargets = ['vulkan']";
    let project = Project::new(options, &[("a.hlsl", &storing("N"))]);
    project.build();
    assert_eq!(project.record("a.hlsl").variants.len(), 4);
    let distinct: HashSet<Vec<u8>> = (0..4).map(|at| project.module("a.hlsl", at)).collect();
    let files = contents(&project.out_dir()).into_iter().filter(|(path, _)| path.starts_with("modules"));
    assert_eq!(distinct.len(), 2);
    assert_eq!(files.map(|(_, bytes)| bytes.len()).sum::<usize>(), distinct.iter().map(Vec::len).sum::<usize>());
}

#[test]
fn what_the_compiler_numbers_is_numbered_alike_in_all() {
    let source = "
        #if A
        #define FIRST a
        #else
        #define FIRST b
        #endif
        #if B
        Buffer<float4> FIRST;
        #endif
        Buffer<float4> last;
        cbuffer Frame { float4 tint;
        #if !A
            float4 extra;
        #endif
        }
        float4 main(
        #if B
            float4 normal : NORMAL,
        #endif
            float4 color : COLOR) : SV_Target { return color * last[0] * tint; }";
    let project = project(&["permute A", "permute B"], source);
    project.build();
    let union = project.reflection("a.hlsl");
    let places: Vec<_> = union.descriptors.iter().map(|it| (it.name.as_str(), it.binding)).collect();
    assert_eq!(places, [("a", 0), ("last", 1), ("Frame", 256), ("b", 2)]);
    assert_eq!(union.structs[0].fields.len(), 2);
    for at in 0..4 {
        let (own, _) = import_spirv("a.spv", &project.module("a.hlsl", at)).unwrap();
        assert_eq!(own.descriptors.iter().find(|it| it.name == "last").unwrap().binding, 1);
        assert_eq!(own.entry_points[0].inputs.iter().filter_map(|it| it.location).max(), Some(1));
    }
}

#[test]
fn a_real_conflict_names_both_permutations() {
    for (with, without, problem) in [
        ("Texture2D t;", "Texture3D t;", "`t` in permutation `A` has another type in permutation `!A`"),
        ("Texture2D t : register(t0);", "Texture2D t : register(t1);", "has another register"),
        ("Texture2D t : register(t0);", "Texture2D u : register(t0);", "has the same register as `u`"),
        (
            "cbuffer C { float a; float b; }",
            "cbuffer C { float b; }",
            "the struct `C` in permutation `A` has another layout",
        ),
    ] {
        let source = format!("#if A\n{with}\n#else\n{without}\n#endif\n{}", storing("1"));
        project(&["permute A"], &source).assert_fails_with(&[problem, "a.hlsl:5:"]);
    }
}

#[test]
fn an_error_names_its_permutation() {
    let source = format!("#if Q == LOW\n#error too low\n#endif\n{}", storing("1"));
    project(&["permute Q LOW HIGH"], &source).assert_fails_with(&["too low", "permutation `Q=LOW`"]);
}

#[test]
fn each_permutation_has_its_own_thread_group_size() {
    let project = project(&["permute WIDTH 32 64"], "[numthreads(WIDTH, 1, 1)] void main() {}");
    project.build();
    let sizes: Vec<_> =
        project.record("a.hlsl").variants.iter().map(|it| it.entry_points[0].thread_group_size).collect();
    assert_eq!(sizes, [Some([32, 1, 1]), Some([64, 1, 1])]);
}

#[test]
fn wrong_declarations_are_errors() {
    let many: Vec<String> = (0..40).map(|at| format!("permute A{at}")).collect();
    for (pragmas, message) in [
        (vec!["permute FOG", "exclude FOGG"], "did you mean `FOG`?"),
        (vec!["permute Q LOW HIGH", "exclude Q"], "compare `Q` with one of `LOW`, `HIGH`"),
        (vec!["permute A ON OFF", "permute B OFF ON"], "would stand for two numbers"),
        (vec!["permute MODE PLAIN FOG", "permute FOG"], "`FOG` is both permuted and a value"),
        (vec!["permute FOG", "permute MODE PLAIN FOG"], "`FOG` is both permuted and a value"),
        (vec!["permute A", "exclude A", "exclude !A"], "every permutation is excluded"),
        (many.iter().map(String::as_str).collect(), "more than 100000 permutations"),
    ] {
        project(&pragmas, "").assert_fails_with(&["a.hlsl:", message]);
    }
}

#[test]
fn a_permuted_define_is_off_even_if_an_option_defines_it() {
    let source = format!("#ifndef FOG\n#define FOG 7\n#endif\n{}", storing("FOG"));
    let project = project(&["permute FOG"], &source);
    project.set_options("defines = ['FOG']");
    project.build();
    assert_eq!([0, 1].map(|at| project.module("a.hlsl", at)), ["7", "1"].map(|value| module_of(&storing(value))));
}

#[test]
fn rust_gets_only_the_values_that_all_permutations_share() {
    let source = "static const int SAME = 1, MOVES = N; enum Kind { First, Moved = N }; StructuredBuffer<Kind> kinds;";
    let project = project(&["permute N 2 3"], source);
    project.build();
    let union = project.reflection("a.hlsl");
    assert_eq!(Vec::from_iter(union.constants.iter().map(|it| &it.name)), ["SAME"]);
    assert_eq!(Vec::from_iter(union.enums[0].values.iter().map(|it| &it.name)), ["First"]);
}
