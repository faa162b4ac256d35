//! The `shader-build` program.

mod dxc;
mod jobs;
#[cfg(feature = "project")]
mod project;

use std::io::{self, Write};
use std::process::ExitCode;

use shader_build::Message;

/// Why a command gave up, as a sentence for the user.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Whether the input was free of errors, which are already shown.
type Outcome = Result<bool, Failure>;

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    // These two take DXC's arguments, which follow no convention that clap knows.
    let outcome = shader_build::on_roomy_stack(|| match words.split_first() {
        Some((command, words)) if command == "dxc" => dxc::run(words),
        Some((command, words)) if command == "jobs" => jobs::run(words),
        #[cfg(feature = "project")]
        _ => project::run(),
        #[cfg(not(feature = "project"))]
        _ => Err("without the `project` feature, the commands are `dxc` and `jobs`".into()),
    });
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(failure) => {
            show(&[Message::error(failure.to_string())]);
            ExitCode::FAILURE
        }
    }
}

/// Prints messages to standard error, in colour on a terminal.
fn show(messages: &[Message]) {
    if !messages.is_empty() {
        let text: String = messages.iter().map(|message| message.render(true) + "\n\n").collect();
        _ = anstream::stderr().write_all(text.as_bytes());
    }
}

/// Prints to standard output, in colour on a terminal.
fn print(text: &str) -> Result<(), Failure> {
    print_to(&mut anstream::stdout(), text)
}

/// A reader that has left, as `head` does, is no failure.
fn print_to(stream: &mut dyn Write, text: &str) -> Result<(), Failure> {
    match stream.write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
