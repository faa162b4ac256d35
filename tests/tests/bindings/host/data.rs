//! Bytes and constants, without a device.

use std::borrow::Cow;

use shader_build_runtime::{Data, Half, bytemuck, glam, include_shader, mint};
use shader_build_tests::data::{self, Kind, Mixed, Tight};

const MIXED: Mixed = Mixed {
    first: 1.0,
    second: [2.0, 3.0, 4.0],
    third: [5.0, 6.0],
    weights: [7.0, 8.0],
    on: true,
    by_rows: [[11.0, 21.0], [12.0, 22.0], [13.0, 23.0]],
    by_columns: [[11.0, 21.0], [12.0, 22.0], [13.0, 23.0]],
    low: 5,
    high: 3,
    kind: Kind::Spot,
};

/// Words as numbers: small ones as they are, others as the floats that they hold.
fn numbers(bytes: &[u8]) -> Vec<u32> {
    u32::slice_from_bytes(bytes)
        .into_iter()
        .map(|word| if word < 256 { word } else { f32::from_bits(word) as u32 })
        .collect()
}

#[test]
fn one_struct_writes_and_reads_both_forms() {
    let structured = Mixed::slice_to_bytes(&[MIXED]);
    assert_eq!(
        numbers(&structured),
        [1, 2, 3, 4, 5, 6, 7, 8, 1, 11, 12, 13, 21, 22, 23, 11, 21, 12, 22, 13, 23, 29, 4]
    );
    assert_eq!(Mixed::slice_from_bytes(&structured), [MIXED]);

    let rows = [
        [1, 2, 3, 4],
        [5, 6, 0, 0],
        [7, 0, 0, 0],
        [8, 1, 0, 0],
        [11, 12, 13, 0],
        [21, 22, 23, 0],
        [11, 21, 0, 0],
        [12, 22, 0, 0],
        [13, 23, 29, 4],
    ];
    assert_eq!(numbers(&MIXED.to_constant_bytes()), rows.as_flattened());
    assert_eq!(Mixed::read_constant(&MIXED.to_constant_bytes()), Some(MIXED));
    assert_eq!(Mixed::read_constant(&[0; 140]), None);
}

#[test]
fn a_struct_that_is_its_own_bytes_is_spread_over_the_constant_form() {
    let third = Tight { position: [6.0, 7.0, 8.0], id: 9 };
    let outer = data::Outer { inner: data::Spread { first: [1.0, 2.0], second: [3.0, 4.0, 5.0], third, last: 10.0 } };
    let bytes = outer.inner.to_constant_bytes();
    assert_eq!(numbers(&bytes), [[1, 2, 0, 0], [3, 4, 5, 0], [6, 7, 8, 9], [10, 0, 0, 0]].as_flattened());
    assert_eq!(data::Outer::read_constant(&bytes), Some(outer));
    assert_eq!(outer.to_constant_bytes(), bytes);
    assert_eq!(numbers(&Data::slice_to_bytes(&[outer])), Vec::from_iter(1..=10));
}

#[test]
fn a_bit_field_keeps_to_its_bits() {
    let bytes = Mixed { low: u32::MAX, high: 0, ..MIXED }.to_constant_bytes();
    assert_eq!(Mixed::read_constant(&bytes), Some(Mixed { low: 7, high: 0, ..MIXED }));
}

#[test]
fn a_tightly_packed_struct_is_pod_and_is_not_copied() {
    assert!(
        matches!(Tight::slice_to_bytes(&data::POINTS), Cow::Borrowed(bytes) if bytes == bytemuck::cast_slice::<_, u8>(&data::POINTS))
    );
}

#[test]
fn constants_have_their_values() {
    assert_eq!((data::SCALE, data::LOWEST, data::BIG, data::SMALL), (0.25, i32::MIN, 1 << 40, Half::from_f32(1.5)));
    assert_eq!(data::MATRIX, [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]);
    assert_eq!(data::POINTS[1], Tight { position: [5.0, 6.0, 7.0], id: 8 });
    assert!(matches!(data::FAVOURITE, Kind::Spot) && Kind::Spot.0 == 4);
}

#[test]
fn math_types_have_the_bytes_of_arrays() {
    include_shader!("math_arrays.hlsl");
    include_shader!("math_glam.hlsl");
    include_shader!("math_mint.hlsl");
    let bytes = Vec::from_iter((0..math_arrays::Transform::SIZE / 4).flat_map(|word| (word as f32).to_le_bytes()));
    let expected = math_arrays::Transform::slice_from_bytes(&bytes)[0];
    let (with_glam, with_mint) =
        (math_glam::Transform::slice_from_bytes(&bytes)[0], math_mint::Transform::slice_from_bytes(&bytes)[0]);
    assert_eq!((with_glam.turn.to_cols_array_2d(), with_mint.affine.into()), (expected.turn, expected.affine));
    assert_eq!(
        [with_glam.to_constant_bytes(), with_mint.to_constant_bytes()],
        [expected.to_constant_bytes(), expected.to_constant_bytes()]
    );

    assert_eq!((math_glam::TURN.to_cols_array_2d(), math_mint::TURN.into()), (math_arrays::TURN, math_arrays::TURN));
    assert_eq!((math_glam::UP, math_mint::UP), (glam::Vec3::Y, mint::Vector3 { x: 0.0, y: 1.0, z: 0.0 }));
    assert_eq!(bytemuck::bytes_of(&math_glam::Aligned::default()).len(), 32);
}

#[test]
fn every_half_converts_both_ways_and_ties_go_to_even() {
    for bits in 0..0x7c00 {
        let (value, next) = (Half(bits).to_f32(), if bits == 0x7bff { 65536.0 } else { Half(bits + 1).to_f32() });
        let tie = (value + next) / 2.0;
        assert_eq!([value, -value].map(|value| Half::from_f32(value).0), [bits, bits | 0x8000]);
        assert_eq!(
            [tie.next_down(), tie, tie.next_up()].map(|value| Half::from_f32(value).0),
            [bits, bits + bits % 2, bits + 1]
        );
    }
    assert_eq!(
        [1, 0x3c00, 0x7bff, 0x7c00].map(|bits| Half(bits).to_f32()),
        [2_f32.powi(-24), 1.0, 65504.0, f32::INFINITY]
    );
    assert!(Half::from_f32(f32::NAN).to_f32().is_nan());
}
