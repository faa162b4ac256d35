//! The formats of storage textures.

/// Calls `$table` with each format's name in `[[vk::image_format]]`, in wgpu and in Vulkan.
macro_rules! image_formats {
    ($table:ident) => {
        $table! {
            "rgba32f" Rgba32Float R32G32B32A32_SFLOAT "rg32f" Rg32Float R32G32_SFLOAT "r32f" R32Float R32_SFLOAT
            "rgba16f" Rgba16Float R16G16B16A16_SFLOAT "rg16f" Rg16Float R16G16_SFLOAT "r16f" R16Float R16_SFLOAT
            "rgba16" Rgba16Unorm R16G16B16A16_UNORM "rg16" Rg16Unorm R16G16_UNORM "r16" R16Unorm R16_UNORM
            "rgba8" Rgba8Unorm R8G8B8A8_UNORM "rg8" Rg8Unorm R8G8_UNORM "r8" R8Unorm R8_UNORM
            "rgba16snorm" Rgba16Snorm R16G16B16A16_SNORM "rg16snorm" Rg16Snorm R16G16_SNORM "r16snorm" R16Snorm R16_SNORM
            "rgba8snorm" Rgba8Snorm R8G8B8A8_SNORM "rg8snorm" Rg8Snorm R8G8_SNORM "r8snorm" R8Snorm R8_SNORM
            "rgba32i" Rgba32Sint R32G32B32A32_SINT "rg32i" Rg32Sint R32G32_SINT "r32i" R32Sint R32_SINT
            "rgba16i" Rgba16Sint R16G16B16A16_SINT "rg16i" Rg16Sint R16G16_SINT "r16i" R16Sint R16_SINT
            "rgba8i" Rgba8Sint R8G8B8A8_SINT "rg8i" Rg8Sint R8G8_SINT "r8i" R8Sint R8_SINT
            "rgba32ui" Rgba32Uint R32G32B32A32_UINT "rg32ui" Rg32Uint R32G32_UINT "r32ui" R32Uint R32_UINT
            "rgba16ui" Rgba16Uint R16G16B16A16_UINT "rg16ui" Rg16Uint R16G16_UINT "r16ui" R16Uint R16_UINT
            "rgba8ui" Rgba8Uint R8G8B8A8_UINT "rg8ui" Rg8Uint R8G8_UINT "r8ui" R8Uint R8_UINT
            "r11g11b10f" Rg11b10Ufloat B10G11R11_UFLOAT_PACK32 "rgb10a2" Rgb10a2Unorm A2B10G10R10_UNORM_PACK32
            "rgb10a2ui" Rgb10a2Uint A2B10G10R10_UINT_PACK32 "r64ui" R64Uint R64_UINT
        }
    };
}
pub(crate) use image_formats;
