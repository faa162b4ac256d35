//! A small renderer that draws one picture through wgpu and through ash.
//!
//! A compute pass places spheres, a shadow pass draws them as the sun sees them, the main pass lights them with
//! bindless materials, and a post-process pass halves and tone-maps the result. [`with_wgpu`] and [`with_ash`] run
//! those passes with the same generated types.

pub mod content;
pub mod pipelines;
pub mod vulkan;
#[cfg(feature = "window")]
pub mod window;
pub mod with_ash;
pub mod with_wgpu;

shader_build_runtime::include_shaders!(as pub shaders);

/// The result of anything that the example does.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Rows of sRGB pixels with four bytes each, from the top.
pub struct Picture {
    /// The width and height.
    pub size: [u32; 2],
    /// The bytes.
    pub pixels: Vec<u8>,
}

impl Picture {
    /// Writes it as a PNG file.
    pub fn save(&self, path: &std::path::Path) -> Result<()> {
        let file = std::fs::File::create(path).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        let mut encoder = png::Encoder::new(std::io::BufWriter::new(file), self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        Ok(writer.finish()?)
    }
}
