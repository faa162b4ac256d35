//! Random well-defined programs, built in several ways, must compute on a device what an interpreter computes.
//!
//! - `SEEDS=0..20000` chooses the programs.
//! - `BUILDS=Optimized,Dxc` chooses among `Optimized`, `Unoptimized`, `ThroughNaga` and `Dxc`; the default is ours.
//! - `REDUCE=1` prints each failing program, made as small as it gets.

mod builds;
#[path = "../support/device.rs"]
mod device;
mod generate;
mod interpret;
mod operations;
mod print;
mod reduce;
#[path = "../support/mod.rs"]
mod support;
mod tree;

use builds::Build;
use tree::{INPUTS, Program, THREADS};

#[derive(Debug, PartialEq)]
enum Fault {
    /// The first line of the error.
    Refused(String),
    WrongValue,
}

fn fault(program: &Program, input: &[u32], build: Build) -> Option<Fault> {
    match build.module(&print::hlsl(program)) {
        Ok(module) => {
            (device::run(&module, input)[..THREADS] != interpret::run(program, input)).then_some(Fault::WrongValue)
        }
        Err(text) => Some(Fault::Refused(text.lines().next().unwrap_or_default().chars().take(120).collect())),
    }
}

/// Words of every size, with the extremes.
fn input(seed: u64) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(!seed);
    let word = |_| match random.u8(..8) {
        0 => [0, 1, u32::MAX, 1 << 31, u32::MAX >> 1][random.usize(..5)],
        _ => random.u32(..) >> random.u32(..28),
    };
    (0..THREADS * INPUTS).map(word).collect()
}

#[test]
fn generated_programs_compute_what_they_mean() {
    let setting = |name, default: &str| std::env::var(name).unwrap_or(default.to_owned());
    let (seeds, builds) = (setting("SEEDS", "0..24"), setting("BUILDS", "Optimized,Unoptimized,ThroughNaga"));
    let (first, end) = seeds.split_once("..").expect("SEEDS is FIRST..END");
    let all = [Build::Optimized, Build::Unoptimized, Build::ThroughNaga, Build::Dxc];
    let chosen: Vec<_> = all.into_iter().filter(|it| builds.split(',').any(|name| name == format!("{it:?}"))).collect();
    let mut faults = 0;
    support::with_deep_stack(|| {
        for seed in first.parse().unwrap()..end.parse().unwrap() {
            let (program, input) = (generate::program(seed), input(seed));
            for &build in &chosen {
                let Some(found) = fault(&program, &input, build) else { continue };
                println!("seed {seed}, {build:?}: {found:?}");
                faults += 1;
                if setting("REDUCE", "0") == "1" {
                    let mut fails = |it: &Program| fault(it, &input, build).as_ref() == Some(&found);
                    let reduced = reduce::reduce(program.clone(), &mut fails);
                    println!(
                        "{}input {input:?}\nexpected {:?}",
                        print::hlsl(&reduced),
                        interpret::run(&reduced, &input)
                    );
                }
            }
        }
    });
    assert_eq!(faults, 0);
}

#[test]
fn the_reducer_keeps_only_what_a_failure_needs() {
    let fails = |program: &Program| {
        let source = print::hlsl(program);
        source.contains("switch (") && Build::Optimized.module(&source).is_ok()
    };
    let program = (0..).map(generate::program).find(fails).unwrap();
    let reduced = support::with_deep_stack(|| reduce::reduce(program, &mut { fails }));
    assert_eq!(reduced.functions.iter().map(|function| function.body.len()).sum::<usize>(), 1);
}
