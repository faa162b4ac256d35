//! The tests that run on both back ends.

mod buffers;
mod pipelines;
mod random_structs;
mod textures;

use super::{Device, Requirements};
