//! Draws the example's picture to a PNG file, or in a window.

use std::path::PathBuf;

use example_app::{Result, vulkan, with_ash, with_wgpu};

const USAGE: &str = "usage: example-app [--ash] [PICTURE.png]\n       example-app --window";
const SIZE: [u32; 2] = [1280, 560];

fn main() -> std::process::ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            std::process::ExitCode::FAILURE
        },
        |()| std::process::ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let (mut use_ash, mut path) = (false, PathBuf::from("example.png"));
    for argument in std::env::args_os().skip(1) {
        match argument.to_str() {
            Some("--ash") => use_ash = true,
            #[cfg(feature = "window")]
            Some("--window") => return example_app::window::run(SIZE),
            #[cfg(not(feature = "window"))]
            Some("--window") => return Err("the window needs `cargo run --features window -- --window`".into()),
            Some(option) if option.starts_with('-') => return Err(USAGE.into()),
            _ => path = argument.into(),
        }
    }

    let (picture, device) = if use_ash {
        let context = vulkan::Context::new(&with_ash::requirements())?;
        (with_ash::draw(&context, SIZE)?, format!("ash on {}", context.name))
    } else {
        match with_wgpu::open_device(&wgpu::Instance::default(), None) {
            Ok((adapter, device)) => (with_wgpu::draw(&device, SIZE)?, format!("wgpu on {}", adapter.get_info().name)),
            Err(reason) => return validate_only(&reason.to_string()),
        }
    };
    picture.save(&path)?;
    println!("Drew {} through {device}.", path.display());
    Ok(())
}

/// Makes the same calls on wgpu's noop device, which checks them and computes nothing.
fn validate_only(reason: &str) -> Result<()> {
    with_wgpu::draw(&with_wgpu::noop_device(), SIZE)?;
    println!("No suitable GPU was found: {reason}.");
    println!("The shaders compiled, and wgpu's noop device accepted every call, but there is no picture.");
    println!("To get one, use a GPU with Vulkan, Metal or Direct3D 12, or run `scripts/with-tools cargo run`.");
    Ok(())
}
