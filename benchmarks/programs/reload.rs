//! Edits a function body, and prints how long each edit takes to become new code.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use shader_build_runtime::flavor;

shader_build_runtime::include_shader!("a.hlsl");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let reloader = shader_build_reload::reloader!()?;
    let (sender, woken) = mpsc::channel();
    reloader.on_event(move || _ = sender.send(()));
    let mut module = reloader.hot(|code| code.wgpu(a::PS_MAIN).module::<flavor::Wgpu>())?;
    let source = std::fs::read_to_string("shaders/a.hlsl")?;
    let mut times = Vec::new();
    for seed in 1..=21 {
        std::thread::sleep(Duration::from_millis(200));
        let start = Instant::now();
        std::fs::write("shaders/a.hlsl", source.replace("(0.5)", &format!("({seed}.5)")))?;
        woken.recv()?;
        module.update()?.ok_or("the edit was rejected")?;
        times.push(start.elapsed().as_millis());
    }
    times.sort();
    println!("| {} | {} |", times[10], times[20]);
    Ok(())
}
