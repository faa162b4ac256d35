//! The commands that work on Cargo packages.

mod check;
pub mod disassemble;
mod init;
mod inspect;
mod member;
mod prebuilt;
mod table;
mod workspace;

use std::path::PathBuf;

use clap::{CommandFactory, Parser};

use crate::{Outcome, print};
use workspace::Selection;

/// Compiles HLSL to SPIR-V, with the options in a package's Cargo.toml
#[derive(Parser)]
#[command(name = "shader-build", version)]
enum Command {
    /// Show the errors in a package's shaders, and fail if its prebuilt folder is stale
    Check(check::Check),
    /// Compile a package's shaders, for `include_shader!` to read with no build script
    Build {
        #[command(flatten)]
        selection: Selection,
        /// The folder to write [default: the prebuilt folder inside the package, else one under `target`]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Show a shader's spaces, registers, byte offsets and entry points
    Reflect {
        #[command(flatten)]
        shader: inspect::Shader,
        /// Print the reflection JSON
        #[arg(long)]
        json: bool,
    },
    /// Show the Rust that `include_shader!` makes of a shader
    Expand {
        #[command(flatten)]
        shader: inspect::Shader,
    },
    /// Show a shader's modules as SPIR-V assembly or as WGSL
    Disassemble {
        #[command(flatten)]
        shader: inspect::Shader,
        #[command(flatten)]
        choice: disassemble::Choice,
    },
    /// Set up an existing package to build shaders; overwrites nothing
    Init(init::Init),
    /// Compile one file with DXC's arguments and defaults
    Dxc {
        /// See `shader-build dxc --help`
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Print a line of DXC arguments for each entry point under a folder
    Jobs {
        /// The folder
        dir: PathBuf,
    },
    /// Print a script that completes this program's arguments in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub fn run() -> Outcome {
    match Command::parse() {
        Command::Check(check) => check.run(),
        Command::Build { selection, out } => prebuilt::build(&selection, out.as_deref()),
        Command::Reflect { shader, json } => shader.show(&|built| if json { built.json() } else { table::of(built) }),
        Command::Expand { shader } => shader.show(&inspect::Built::rust),
        Command::Disassemble { shader, choice } => choice.run(&shader),
        Command::Init(init) => init.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "shader-build", &mut script);
            print(&String::from_utf8(script)?).map(|()| true)
        }
        Command::Dxc { .. } | Command::Jobs { .. } => Err("`dxc` and `jobs` must be the first argument".into()),
    }
}

/// Prints a line about the work, in Cargo's manner.
fn status(verb: &str, text: &str) {
    anstream::eprintln!("\x1b[1;32m{verb:>12}\x1b[0m {text}");
}
