//! Reflection as JSON: Slang's keys, then the model under `shaderBuild`.

mod model;
mod slang;
mod value;

use serde_json::Value;

use crate::error::{Result, fail};
use crate::{Error, Reflection};
use value::{Object, Read};

/// The version of the JSON under the `shaderBuild` key.
pub const FORMAT_VERSION: u32 = 1;

impl Reflection {
    /// The reflection JSON of a file, given its declarations as Slang would report them.
    pub fn to_json(&self, declarations: &crate::slang::Program) -> String {
        let mut text = String::with_capacity(4096);
        Object::new(&mut text)
            .always("parameters", &declarations.parameters)
            .always("entryPoints", &declarations.entry_points)
            .always("formatVersion", &FORMAT_VERSION)
            .always("shaderBuild", self)
            .end();
        text
    }

    /// Reads what [`to_json`](Self::to_json) wrote, and [validates](Self::validate) it.
    pub fn from_json(text: &str) -> Result<Reflection> {
        // Slang's keys are half the text, and the macros parse it without optimization.
        let ours = text.split_once(",\"formatVersion\":").map(|(_, rest)| format!("{{\"formatVersion\":{rest}"));
        let root: Value =
            ours.as_deref().unwrap_or(text).parse().map_err(|error| Error(format!("invalid JSON: {error}")))?;
        match root["formatVersion"].as_u64() {
            Some(version) if version == u64::from(FORMAT_VERSION) => {}
            Some(version) => fail!("the reflection has format {version}, and this release reads {FORMAT_VERSION}"),
            None => fail!("the JSON has no `formatVersion`, so shader-build did not write it"),
        }
        let reflection = Reflection::read_key(&root, "shaderBuild")?;
        reflection.validate()?;
        Ok(reflection)
    }
}
