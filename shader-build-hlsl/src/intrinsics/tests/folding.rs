//! A call on constants gives what the device computes from the same arguments.

use super::calls::{Spelled, admitted};
use super::support::valid_modules;
use super::{device, options};
use crate::intrinsics::tables::{bits, linear_algebra, math};
use crate::intrinsics::{Mode, Row};
use crate::source::Interner;
use crate::types::{Scalar, Shape, TypeId, Types};

const FLOATS: [&str; 9] = ["0.3125", "-0.75", "2.5", "0.875", "-3.5", "1.25", "0.0625", "5.75", "-1.375"];
const INTEGERS: [&str; 9] = ["3", "-1", "0", "77", "-20000", "0x12345678", "1", "0x8000000000000100", "-6"];

/// The bytes between one result and the next: room for nine 64-bit scalars.
const STRIDE: usize = 72;

const PRELUDE: &str = "[[vk::binding(0)]] StructuredBuffer<uint> zeros;
    [[vk::binding(1)]] RWByteAddressBuffer results;
    [numthreads(1, 1, 1)] void main() {\n";

/// Statements that store the result of the call on constants in slot `2 * number`, and on hidden values in the next.
fn statements(row: &Row, call: &Spelled, number: usize, random: &mut fastrand::Rng) -> String {
    let show = |scalar, shape| Types::default().display(TypeId::numeric(scalar, shape), &Interner::default());
    let mut numbers = call.numbers.iter().flatten().copied();
    let mut constant = |(scalar, shape): (Scalar, Shape)| {
        let pool = if scalar.is_float() { FLOATS } else { INTEGERS };
        let parts: Vec<_> = (0..shape.count()).map(|_| random.choice(pool).unwrap()).collect();
        format!("{}({})", show(scalar, shape), parts.join(", "))
    };
    let constants: Vec<_> = numbers.by_ref().take(call.parameters.len()).map(&mut constant).collect();
    let hidden: Vec<_> = constants.iter().map(|it| format!("(zeros[0] == 0 ? {it} : 0)")).collect();
    let (scalar, shape) = numbers.next().unwrap();
    let wide = show(if scalar.is_float() { Scalar::F64 } else { Scalar::U64 }, shape);
    let store = |(arguments, slot): (&Vec<String>, usize)| {
        format!("results.Store({}, ({wide}){}({}));\n", slot * STRIDE, row.name, arguments.join(", "))
    };
    [&constants, &hidden].into_iter().zip(2 * number..).map(store).collect()
}

fn agree(call: &Spelled, folded: u64, executed: u64) -> bool {
    let scalar = call.numbers.last().unwrap().unwrap().0;
    let (want, got) = (f64::from_bits(folded), f64::from_bits(executed));
    let tolerance = if scalar.size() == 2 { 2e-2 } else { 1e-3 };
    // Outside its domain a function gives what the device likes.
    folded == executed
        || scalar.is_float() && (!want.is_finite() || (want - got).abs() <= tolerance * want.abs().max(1.0))
}

#[test]
fn folded_results_equal_executed_ones() {
    let (mut random, mut failures) = (fastrand::Rng::with_seed(1), String::new());
    for row in [math::ROWS, bits::ROWS, linear_algebra::ROWS].into_iter().flatten() {
        let mut calls = admitted(row, &[Shape::Vector(4), Shape::Matrix(2, 2)]);
        calls.retain(|call| call.result != "void" && call.parameters.iter().all(|it| it.0 == Mode::In));
        if calls.is_empty() {
            continue;
        }
        let lines: Vec<_> = calls.iter().enumerate().map(|(at, call)| statements(row, call, at, &mut random)).collect();
        let source = format!("{PRELUDE}{}}}", lines.concat());
        let words = device::run(&valid_modules(&[("row.hlsl", &source)], &options())[0], &[0]);
        let scalars: Vec<u64> = words.chunks(2).map(|pair| pair[0] as u64 | (pair[1] as u64) << 32).collect();
        for ((call, line), both) in calls.iter().zip(&lines).zip(scalars.chunks(STRIDE / 4)) {
            let (folded, executed) = both.split_at(STRIDE / 8);
            if !folded.iter().zip(executed).all(|(&folded, &executed)| agree(call, folded, executed)) {
                failures += &format!("{line}{folded:x?}\n{executed:x?}\n");
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
