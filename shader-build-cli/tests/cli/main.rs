//! Runs the program, and Cargo on packages that use the crates.

#[cfg(feature = "project")]
mod cargo;
#[cfg(feature = "project")]
mod commands;
mod dxc;
mod folder;
