//! The sizes of unbounded arrays.

use crate::info::{BindingInfo, Count, Kind};

/// How many slots a layout gives each unbounded array.
///
/// An array named here has that capacity. Any other has the one that a pragma gives it, else the default for its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capacities {
    /// The default for arrays of textures and buffers: 1,024.
    pub resources: u32,
    /// The default for arrays of samplers: 64.
    pub samplers: u32,
    named: Vec<(String, u32)>,
}

impl Default for Capacities {
    fn default() -> Self {
        Capacities { resources: 1024, samplers: 64, named: Vec::new() }
    }
}

impl Capacities {
    /// Gives `capacity` to every unbounded array with this HLSL name.
    #[must_use]
    pub fn with(mut self, name: &str, capacity: u32) -> Self {
        self.named.insert(0, (name.to_owned(), capacity));
        self
    }

    /// The number of descriptors that a layout has for `binding`.
    pub fn of(&self, binding: &BindingInfo) -> u32 {
        match binding.count {
            Count::One => 1,
            Count::Fixed(length) => length,
            Count::Unbounded(stated) => {
                let named = self.named.iter().find(|(name, _)| name == binding.name).map(|&(_, capacity)| capacity);
                let default = if matches!(binding.kind, Kind::Sampler { .. }) { self.samplers } else { self.resources };
                named.or(stated).unwrap_or(default).max(1)
            }
        }
    }
}
