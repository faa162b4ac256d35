//! Shaders that run on a device, and what they must compute.

#[path = "../support/device.rs"]
mod device;
mod folding;
mod language;
#[path = "../support/mod.rs"]
mod support;
