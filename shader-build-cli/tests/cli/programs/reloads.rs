//! Edits its own shader, and prints what hot reload makes of each edit.

use std::sync::mpsc;
use std::thread::sleep;
use std::time::Duration;

use shader_build_runtime::flavor;

shader_build_runtime::include_shaders!();

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let reloader = shader_build_reload::reloader!()?;
    let (sender, woken) = mpsc::channel();
    reloader.on_event(move || _ = sender.send(()));
    let mut module = reloader.hot(|code| code.wgpu(a::MAIN).module::<flavor::Wgpu>())?;
    for header in
        ["#define VALUE 1002", "#define VALUE misspelt", "#define VALUE 1003\nTexture2D added;", "#define VALUE 1004"]
    {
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
    // Windows may keep the name until the watch has let go of the folder.
    (0..500).find(|_| std::fs::create_dir("common").inspect_err(|_| sleep(Duration::from_millis(10))).is_ok());
    for value in [1005, 1006] {
        std::fs::write("common/value.h", format!("#define VALUE {value}"))?;
        while !module.words.contains(&value) {
            woken.recv_timeout(Duration::from_secs(60))?;
            module.update()?;
        }
        println!("stores {value}");
    }

    // An editor runs the build script after an edit, and only then does the program ask for the shader.
    let edit_late = |from: &str, to: &str| -> std::io::Result<()> {
        std::fs::write("shaders/late.hlsl", std::fs::read_to_string("shaders/late.hlsl")?.replace(from, to))
    };
    edit_late("2001", "2002")?;
    assert!(std::process::Command::new(env!("CARGO")).args(["check", "--offline"]).status()?.success());
    let mut late = reloader.hot(|code| code.wgpu(late::MAIN).module::<flavor::Wgpu>())?;
    let mut await_value = |value| -> Result<(), Box<dyn std::error::Error>> {
        while !late.words.contains(&value) {
            woken.recv_timeout(Duration::from_secs(60))?;
            late.update()?;
        }
        println!("stores {value}");
        Ok(())
    };
    await_value(2002)?;

    // The header appears in another letter case than the include has.
    reloader.events();
    edit_late("RWStructuredBuffer", "#include \"../COMMON/New.h\"\nRWStructuredBuffer")?;
    edit_late("2002", "VALUE")?;
    while reloader.events().is_empty() {
        woken.recv_timeout(Duration::from_secs(60))?;
    }
    std::fs::write("common/new.h", "#define VALUE 2003")?;
    await_value(2003)?;
    Ok(())
}
