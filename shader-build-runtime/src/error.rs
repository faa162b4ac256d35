//! What only run time can find wrong.

use std::fmt;

/// The result of a runtime call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that the types could not rule out.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A value does not fit the binding that it was given for.
    Binding {
        /// The resource's HLSL name.
        resource: &'static str,
        /// Where HLSL declares it.
        declared_at: &'static str,
        /// What is wrong.
        problem: String,
    },
    /// A raw object does not fit the typed handle that it was to become, or a range lies outside a buffer.
    Handle(String),
    /// The device lacks a feature, an extension or a limit.
    Unsupported {
        /// What it lacks, in the API's own words.
        need: String,
        /// The shader that needs it.
        shader: String,
    },
    /// A module or a pipeline cannot be made.
    Pipeline {
        /// The shaders in it.
        shader: String,
        /// What is wrong.
        problem: String,
    },
    /// The API reports a failure.
    Device(String),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Binding { resource, declared_at, problem } => {
                write!(formatter, "cannot bind `{resource}` ({declared_at}): {problem}")
            }
            Error::Unsupported { need, shader } => write!(formatter, "the device lacks {need}, which {shader} needs"),
            Error::Pipeline { shader, problem } => write!(formatter, "cannot build a pipeline of {shader}: {problem}"),
            Error::Handle(problem) | Error::Device(problem) => formatter.write_str(problem),
        }
    }
}

/// The same as `Display`, because `unwrap` and a `main` that returns an error show this.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
