//! Edits its own shader, and prints what hot reload makes of each edit.

use std::sync::mpsc;
use std::time::Duration;

use shader_build_runtime::flavor;

shader_build_runtime::include_shader!("a.hlsl");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let reloader = shader_build_reload::reloader!()?;
    let (sender, woken) = mpsc::channel();
    reloader.on_event(move || _ = sender.send(()));
    let mut module = reloader.hot(|code| code.wgpu(a::MAIN).module::<flavor::Wgpu>())?;
    for header in [
        "#define VALUE 1002",
        "#define VALUE misspelt",
        "#define VALUE 1003\nTexture2D added;",
        "#define VALUE 1004",
    ] {
        // As many editors do.
        std::fs::write("common/value.tmp", header)?;
        std::fs::rename("common/value.tmp", "common/value.h")?;
        woken.recv_timeout(Duration::from_secs(60))?;
        reloader.events().iter().for_each(|event| println!("{event}"));
        let replaced = module.update()?.is_some();
        println!("replaced: {replaced}, stores {:?}\n", module.words.iter().find(|word| (1001..1005).contains(*word)));
    }

    // As a checkout of another branch does. The second edit needs a watch on the new folder.
    std::fs::remove_dir_all("common")?;
    std::fs::create_dir("common")?;
    for value in [1005, 1006] {
        std::fs::write("common/value.h", format!("#define VALUE {value}"))?;
        while !module.words.contains(&value) {
            woken.recv_timeout(Duration::from_secs(60))?;
            module.update()?;
        }
        println!("stores {value}");
    }
    Ok(())
}
