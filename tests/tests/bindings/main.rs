//! Generated bindings, used as a program would. The device tests need a Vulkan driver; `scripts/test` installs one.
#![allow(clippy::duplicate_mod, reason = "the same tests are compiled once for each back end")]

mod host {
    mod data;
    mod names;
    mod reflection;
}

mod devices {
    pub mod on_ash;
    pub mod on_wgpu;
}

mod example;

#[path = "."]
mod with_ash {
    use shader_build_runtime::ash::Requirements;

    use crate::devices::on_ash::Device;

    #[path = "both/mod.rs"]
    mod both;
    #[path = "only/ash.rs"]
    mod only;
}

#[path = "."]
mod with_wgpu {
    use shader_build_runtime::wgpu::Requirements;

    use crate::devices::on_wgpu::Device;

    #[path = "both/mod.rs"]
    mod both;
    #[path = "only/wgpu.rs"]
    mod only;
}
