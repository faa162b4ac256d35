//! Edits function bodies, and prints how long each edit takes to become new code.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use shader_build_runtime::flavor;

shader_build_runtime::include_shaders!();

macro_rules! modules {
    ($code:ident: $($shader:ident),*) => { [$($code.wgpu($shader::PS_MAIN).module::<flavor::Wgpu>()?),*] };
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let reloader = shader_build_reload::reloader!()?;
    let (sender, woken) = mpsc::channel();
    reloader.on_event(move || _ = sender.send(()));
    let mut modules = reloader.hot(|code| Ok::<_, shader_build_runtime::Error>(modules!(code: SHADERS)))?;
    // The reloader starts by compiling every shader in use.
    std::thread::sleep(Duration::from_secs(10));
    let edits = [("one shader", "shaders/s0.hlsl", "0.5", 1), ("their header", "shaders/lighting.hlsli", "3.14159", 100)];
    for (name, file, number, count) in edits {
        let (source, mut times) = (std::fs::read_to_string(file)?, Vec::new());
        for seed in 1..=11 {
            std::thread::sleep(Duration::from_millis(200));
            let start = Instant::now();
            std::fs::write(file, source.replace(number, &format!("{seed}.25")))?;
            (0..count).try_for_each(|_| woken.recv_timeout(Duration::from_secs(60)))?;
            modules.update()?.ok_or("the edit was rejected")?;
            times.push(start.elapsed().as_millis());
        }
        times.sort();
        println!("| {name} | {} | {} |", times[5], times[10]);
    }
    Ok(())
}
