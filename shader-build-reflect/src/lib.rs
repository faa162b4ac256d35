//! What a host needs to know about a shader: its resources, their layouts and its entry points.

mod stage;

pub use stage::Stage;
