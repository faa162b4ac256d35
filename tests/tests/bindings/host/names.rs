//! The Rust names of HLSL declarations.

use std::any::TypeId;
use std::collections::HashSet;

use shader_build_runtime::info::EntryInfo;
use shader_build_runtime::{Data, Layout};
use shader_build_tests::{data, names, tree};

#[test]
fn keywords_and_clashes_get_usable_names() {
    let value = names::Option { r#type: 1, self_: 2, self__: 3, crate_: 4, r#fn: 5, __: 6 };
    assert_eq!(u32::slice_from_bytes(&Data::slice_to_bytes(&[names::Default { Some: value }])), [1, 2, 3, 4, 5, 6]);
    assert_eq!((names::f_, names::__at_, names::REFLECTION_JSON_, names::MAIN, names::lights_COUNT), (1, 2, 3, 4, 3));
    assert_eq!((names::Data::r#move.0, names::MAIN_.info().name), (2, "main"));
    assert_eq!(names::Space0_::SIZE + names::Self_::SIZE + names::lights_Spot::SIZE + names::Pair_float::SIZE, 20);
    assert_eq!(
        Vec::from_iter(names::Layout0_::INFO.bindings.iter().map(|binding| binding.name)),
        ["fields", "a", "impl"]
    );
}

#[test]
fn entry_points_whose_rust_names_clash_keep_their_own_spaces() {
    shader_build_runtime::include_shader!("overlapping.hlsl" as shader);
    let written = |info: &EntryInfo| (info.name, info.sets[0].bindings[1].name);
    assert_eq!(written(shader::ROUND_DOWN.info()), ("round_down", "whole"));
    assert_eq!(written(shader::ROUND_DOWN_.info()), ("RoundDown", "fraction"));
}

#[test]
fn a_tree_has_one_type_for_each_declaration() {
    use tree::{add, effects::multiply};
    assert_eq!(
        TypeId::of::<(add::Settings, add::Mode, add::Layout1)>(),
        TypeId::of::<(multiply::Settings, multiply::Mode, multiply::Layout1)>()
    );
}

#[test]
fn the_macros_put_attributes_on_named_structs() {
    assert!(data::POINTS[0] < data::POINTS[1] && data::Kind::Sun.max(data::Kind::Spot) == data::Kind::Spot);
    assert_eq!(HashSet::from([1, 2, 1].map(|count| tree::effects::multiply::Counter { count })).len(), 2);
}
