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

pub use row::Row;
pub use tables::texels::{read_texel, write_texel};

pub use signature::{Call, Mode, Signature, TemplateArgument};
use tables::*;

/// A row of the tables.
pub type Intrinsic = &'static Row;

/// Where a name is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    /// The rows called `name`. This searches the tables, so a caller remembers the answer for each symbol.
    pub fn find(self, name: &str) -> &'static [Row] {
        for table in self.tables() {
            let mut start = 0;
            while start < table.len() {
                if table[start].name.len() == name.len() && table[start].name == name {
                    let count = table[start..].iter().take_while(|row| row.name == name).count();
                    return &table[start..start + count];
                }
                start += 1;
            }
        }
        &[]
    }
}
