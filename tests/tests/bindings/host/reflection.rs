//! Reflection as JSON, and from SPIR-V.

use shader_build_reflect::{Count, DescriptorKind, Reflection, Stage, import_spirv, slang};
use shader_build_runtime::{Compiled, flavor, include_shader};

include_shader!("five_spaces.hlsl");
include_shader!("buffers.hlsl");
include_shader!("linked.vert.hlsl");

fn module<E: Compiled<flavor::Vulkan>>() -> &'static [u8] {
    E::bytes(0).unwrap()
}

#[test]
fn json_is_read_back_as_it_was_written() {
    for json in [
        five_spaces::REFLECTION_JSON,
        buffers::REFLECTION_JSON,
        linked_vert::REFLECTION_JSON,
        shader_build_tests::data::REFLECTION_JSON,
    ] {
        let reflection = Reflection::from_json(json).unwrap();
        assert_eq!(Reflection::from_json(&reflection.to_json(&slang::Program::default())).unwrap(), reflection);
    }
}

#[test]
fn damaged_json_is_an_error() {
    let error = |from, to| Reflection::from_json(&buffers::REFLECTION_JSON.replace(from, to)).unwrap_err().to_string();
    assert!(error("\"formatVersion\":1", "\"formatVersion\":9").contains("format 9"));
    assert!(error("\"descriptor\":", "\"descriptor\":99").contains("not listed"));
    assert!(error("\"set\":1", "\"set\":-1").contains("descriptors: set: expected a whole number"));
}

#[test]
fn a_module_reflects_as_its_source_does() {
    let (source, (imported, _)) = (
        Reflection::from_json(five_spaces::REFLECTION_JSON).unwrap(),
        import_spirv("a.spv", module::<five_spaces::Main>()).unwrap(),
    );
    let places = |reflection: &Reflection| {
        let place = |one: &shader_build_reflect::Descriptor| {
            (one.set, one.binding, one.count == Count::Unbounded, matches!(one.kind, DescriptorKind::Texture(_)))
        };
        std::collections::BTreeSet::from_iter(reflection.descriptors.iter().map(place))
    };
    assert_eq!(places(&imported), places(&source));
    assert_eq!(
        (imported.entry_points[0].stage, imported.entry_points[0].thread_group_size),
        (Stage::Compute, Some([1; 3]))
    );
}

#[test]
fn a_truncated_module_is_an_error_and_a_damaged_one_does_not_panic() {
    for bytes in [
        module::<buffers::LookUp>(),
        module::<linked_vert::Main>(),
        include_bytes!(concat!(env!("OUT_DIR"), "/generated/foreign.spv")),
    ] {
        for length in 4..bytes.len() {
            let error = import_spirv("a.spv", &bytes[..length]).unwrap_err().to_string();
            assert!(error.contains("truncated"), "at {length}: {error}");
        }
        for (at, byte) in (0..bytes.len()).step_by(2).flat_map(|at| [(at, 0), (at, bytes[at] ^ 1), (at + 1, 0xff)]) {
            let mut damaged = bytes.to_vec();
            damaged[at] = byte;
            import_spirv("a.spv", &damaged).iter().for_each(|(reflection, _)| reflection.validate().unwrap());
        }
    }
    assert!(import_spirv("a.spv", b"float4 main() {}").unwrap_err().to_string().contains("not SPIR-V"));
}
