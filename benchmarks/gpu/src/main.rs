//! The benchmarks that need a device. They print Markdown tables, which `docs/performance.md` explains.

mod bindings;
mod shaders;

use std::path::Path;

use example_app::Result;
use shaders::{case, compile, timing};

const USAGE: &str = "usage: gpu-benchmarks bindings
       gpu-benchmarks compile JOBS FOLDER PEER OURS   (each compiler takes DXC's arguments)
       gpu-benchmarks time FOLDER

A line of JOBS has tab-separated DXC arguments, with paths relative to that file. It may start with `NAME SETTING... |`:
  size=WIDTH,HEIGHT   of every texture and target, and the threads of a dispatch (default 2048,2048)
  groups=X,Y,Z        the thread groups of a dispatch, instead
  bytes=COUNT         of every buffer (default 64 MiB)
  channels=COUNT      of every four words of output to compare, such as 3 for a RWTexture2D<float3>
  NAME=VALUE,...      what the field or buffer of this name holds, over and over; all else is random";

fn main() -> Result<()> {
    // SAFETY: no other thread exists yet.
    unsafe {
        std::env::set_var("__GL_SHADER_DISK_CACHE", "0");
        std::env::set_var("MESA_SHADER_CACHE_DISABLE", "true");
    }
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["bindings"] => bindings::run(),
        ["compile", jobs, folder, peer, ours] => compile::run(Path::new(jobs), Path::new(folder), peer, ours),
        ["time", folder] => timing::run(&case::load_all(Path::new(folder))?),
        _ => {
            eprintln!("{USAGE}");
            std::process::exit(2)
        }
    }
}
