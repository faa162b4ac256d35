//! The built-in functions and methods, as static tables. A row holds all that the compiler knows about one: its
//! signature over a family of types, how it folds, and how it is lowered.
//!
//! The checker looks a name up, asks each row for its [`Signature`] at the call's argument types, and ranks those as
//! it ranks overloads of the program's own functions.

mod pattern;
mod row;
mod signature;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub use row::Row;
pub use tables::texels::{read_texel, write_texel};

pub use signature::{Call, Mode, Signature, TemplateArgument};
use tables::*;

use crate::hash::HashMap;

/// A row of the tables.
pub type Intrinsic = &'static Row;

/// Where a name is looked up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Global,
    /// The namespace `vk`.
    Vk,
    /// The methods of all objects. A row gives no signature for a receiver that lacks it.
    Method,
}

impl Scope {
    /// Every row, for suggestions and tests. Rows of one name are neighbours.
    pub fn tables(self) -> &'static [&'static [Row]] {
        static GLOBAL: &[&[Row]] = &[
            math::ROWS,
            linear_algebra::ROWS,
            bits::ROWS,
            pixel::ROWS,
            atomics::FUNCTIONS,
            group::ROWS,
            wave::ROWS,
            rays::FUNCTIONS,
            debugging::ROWS,
            unavailable::FUNCTIONS,
        ];
        static VK: &[&[Row]] = &[vk::ROWS];
        static METHODS: &[&[Row]] =
            &[sampling::ROWS, buffers::ROWS, texels::ROWS, atomics::METHODS, rays::METHODS, unavailable::METHODS];
        match self {
            Scope::Global => GLOBAL,
            Scope::Vk => VK,
            Scope::Method => METHODS,
        }
    }

    /// The rows called `name`.
    pub fn find(self, name: &str) -> &'static [Row] {
        static BY_NAME: [OnceLock<HashMap<&str, &[Row]>>; 3] = [const { OnceLock::new() }; 3];
        let by_name = BY_NAME[self as usize].get_or_init(|| {
            let runs = self.tables().iter().flat_map(|table| table.chunk_by(|a, b| a.name == b.name));
            runs.map(|rows| (rows[0].name, rows)).collect()
        });
        by_name.get(name).copied().unwrap_or(&[])
    }
}
