//! Makes its shaders ask for more than their pipeline has, and prints what hot reload says.

use std::sync::mpsc;
use std::time::Duration;

use shader_build_runtime::{Error, flavor};

shader_build_runtime::include_shader!("a.hlsl");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let reloader = shader_build_reload::reloader!()?;
    let (sender, woken) = mpsc::channel();
    reloader.on_event(move || _ = sender.send(()));
    let _modules = reloader.hot(|code| {
        let pixel = code.wgpu(a::PS_MAIN.permutation(a::Permutation { fog: true })).module::<flavor::Wgpu>()?;
        let vertex = code.wgpu(a::VS_MAIN.permutation(a::Permutation { fog: true })).module::<flavor::Wgpu>()?;
        Ok::<_, Error>((vertex, pixel))
    })?;
    let source = std::fs::read_to_string("shaders/a.hlsl")?;
    for (old, new) in [
        ("return image", "return 2 * image"),
        ("return image", "return unused[uint2(0, 0)] * image"),
        ("return corner", "return image[uint2(0, 0)] * corner"),
        ("return image", "return push.tint * image"),
    ] {
        std::fs::write("shaders/a.tmp", source.replace(old, new))?;
        std::fs::rename("shaders/a.tmp", "shaders/a.hlsl")?;
        woken.recv_timeout(Duration::from_secs(60))?;
        reloader.events().iter().for_each(|event| println!("{event}"));
    }
    Ok(())
}
