//! Options that turn Direct3D's registers into Vulkan's sets and bindings.

/// Which set and binding each resource gets. `vk::binding` wins over all of this.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BindingOptions {
    /// The rule for resources that no other option names.
    pub mapping: Mapping,
    /// Pairs of a register space and its set. Any other space is the set of the same number.
    pub space_sets: Vec<(u32, u32)>,
    /// `-fvk-b-shift` and its kin. A shift for one space beats one for all; otherwise the last holds.
    pub shifts: Vec<Shift>,
    /// `-fvk-auto-shift-bindings`: shifts apply to resources without a register too.
    pub auto_shift: bool,
    /// `-fvk-bind-register`. Once one is given, every resource needs a register that is listed.
    pub registers: Vec<RegisterBinding>,
    /// `-auto-binding-space`: the space of resources that name none.
    pub default_space: u32,
    /// `-fvk-bind-globals`.
    pub globals: Option<BindingPoint>,
    /// `-fvk-bind-resource-heap`.
    pub resource_heap: Option<BindingPoint>,
    /// `-fvk-bind-sampler-heap`.
    pub sampler_heap: Option<BindingPoint>,
    /// `-fvk-bind-counter-heap`.
    pub counter_heap: Option<BindingPoint>,
    /// `-fspv-flatten-resource-arrays`: each element of a sized array of resources has a binding of its own.
    pub flatten_arrays: bool,
    /// Whether one entry point may use two resources that have the same binding, as DXC lets it.
    pub allow_overlaps: bool,
}

impl BindingOptions {
    /// DXC's defaults.
    pub fn dxc() -> BindingOptions {
        BindingOptions { mapping: Mapping::Dxc, allow_overlaps: true, ..BindingOptions::default() }
    }
}

/// A rule that gives resources their bindings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mapping {
    /// Every resource has a Direct3D register, and its binding is that plus 0 for `t`, 128 for `s`, 256 for `b` and
    /// 384 for `u`, unless a [`Shift`] says otherwise.
    #[default]
    Shifted,
    /// The binding is the register's number, whatever its letter. A resource without a register takes the lowest free
    /// binding.
    Dxc,
}

/// A number added to registers of one letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shift {
    /// `b`, `s`, `t` or `u`.
    pub letter: char,
    /// The space that it applies to, or `None` for all.
    pub space: Option<u32>,
    /// What is added.
    pub amount: u32,
}

/// The binding of one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegisterBinding {
    /// `b`, `s`, `t` or `u`.
    pub letter: char,
    /// The register's number.
    pub register: u32,
    /// The register's space.
    pub space: u32,
    /// Where it goes.
    pub point: BindingPoint,
}

/// A place in a Vulkan pipeline layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BindingPoint {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
}
