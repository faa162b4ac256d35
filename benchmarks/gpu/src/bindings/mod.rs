//! What the host pays for generated bindings, beside the same calls written by hand. The shaders are the example's.

mod on_ash;
mod on_wgpu;

use std::time::Instant;

use example_app::Result;

/// How often an operation is repeated between two readings of the clock.
const BATCH: u32 = 200;
const ROUNDS: usize = 501;

#[derive(Clone, Copy)]
enum Way {
    ByHand,
    Generated,
}

pub fn run() -> Result<()> {
    println!("| Back end | Operation | By hand, ns | Generated, ns | Ratio |\n|---|---|---|---|---|");
    on_wgpu::run()?;
    on_ash::run()
}

/// Prints a row. `batch` returns the seconds that it spent on the operation itself.
fn compare(name: &str, mut batch: impl FnMut(Way) -> f64) {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..ROUNDS {
        let ways = if round % 2 == 0 { [Way::ByHand, Way::Generated] } else { [Way::Generated, Way::ByHand] };
        ways.into_iter().for_each(|way| times[way as usize].push(batch(way)));
    }
    // Other work on the machine only ever adds time, so the lower quartile is steadier than the median.
    let [by_hand, generated] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 4] * 1e9 / f64::from(BATCH)
    });
    println!("| {name} | {by_hand:.0} | {generated:.0} | {:.3} |", generated / by_hand);
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The seconds that a batch of `operation` takes.
fn repeated<T>(mut operation: impl FnMut() -> T) -> f64 {
    seconds(|| (0..BATCH).for_each(|_| drop(std::hint::black_box(operation()))))
}
