//! Tests that are generated from the tables, so that a new row is tested by being there.

mod calls;
#[path = "../../../tests/support/device.rs"]
mod device;
mod folding;
#[path = "../../../tests/support/mod.rs"]
mod support;
mod validity;

use super::{Row, Scope};
use crate::options::Options;

fn rows(scope: Scope) -> impl Iterator<Item = &'static Row> {
    scope.tables().iter().copied().flatten()
}

fn options() -> Options {
    let mut options = Options::default();
    options.language.enable_16bit_types = true;
    options
}
