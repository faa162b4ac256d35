//! Times shader-build beside its peers, and prints Markdown tables. `docs/performance.md` explains each figure.

mod chart;
mod compiling;
mod generated;
mod macros;
mod measure;
mod projects;
mod scaling;
mod workflow;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times shader-build beside its peers
#[derive(Parser)]
struct Arguments {
    /// Folders of shaders, or lists that `shader-build jobs` printed [default: the example's shaders]
    shaders: Vec<PathBuf>,
    /// Which benchmarks to run [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    only: Vec<Benchmark>,
    /// A compiler with DXC's command line. It is timed with `--batch` if it has that, else as a process for each job
    #[arg(long, default_value = "dxc")]
    peer: String,
    /// Draw the speed of compiling in this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    /// The compiler on the given shaders: time, memory and size
    Compiling,
    /// The compiler on generated shaders of two sizes
    Scaling,
    /// The build, the macros' generator and the import of `.spv` files on those shaders, at opt-level 0
    Tools,
    /// The build script on 1,000 shaders
    Script,
    /// Whole builds of 1,000 and 10,000 permutations
    Permutations,
    /// The Rust compiler on the macros and their output, for inputs of two sizes
    Macros,
    /// The runtime on a space of 5,000 resources, and of a tenth of those
    Runtime,
    /// Hot reload of one shader and of a hundred
    Reload,
    /// The cold build of a package with one shader
    Cold,
    /// Edits in a package of 100 shaders
    Edits,
}

fn main() -> Result<()> {
    let mut arguments = Arguments::parse();
    if arguments.shaders.is_empty() {
        arguments.shaders.push(measure::checkout().join("shaders"));
    }
    for benchmark in Benchmark::value_variants() {
        match benchmark {
            _ if !arguments.only.is_empty() && !arguments.only.contains(benchmark) => {}
            Benchmark::Compiling => compiling::run(&arguments.shaders, &arguments.peer, arguments.chart.as_deref())?,
            Benchmark::Scaling => scaling::compiler()?,
            Benchmark::Tools => scaling::tools()?,
            Benchmark::Script => workflow::script()?,
            Benchmark::Permutations => workflow::permutations()?,
            Benchmark::Macros => macros::run()?,
            Benchmark::Runtime => macros::runtime()?,
            Benchmark::Reload => workflow::reload()?,
            Benchmark::Cold => projects::cold_builds()?,
            Benchmark::Edits => projects::edits()?,
        }
    }
    Ok(())
}
