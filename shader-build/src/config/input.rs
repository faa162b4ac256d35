//! Reads an option's value as the type that its key takes. An error continues a sentence that starts with the key.

use std::path::PathBuf;

use serde_json::Value;
use shader_build_hlsl::Pragma;
use shader_build_reflect::sort;

use super::Entry;
use crate::Files;

/// What the meaning of a value can depend on.
#[derive(Clone, Debug)]
pub struct Context {
    pub root: PathBuf,
    /// The Cargo features that are on.
    pub features: Vec<String>,
    pub known_features: Vec<String>,
    pub has_links: bool,
}

/// An entry's value, or a part of it.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub value: &'a Value,
    pub entry: &'a Entry,
    pub context: &'a Context,
}

impl<'a> Input<'a> {
    fn wanted(self, what: &str) -> String {
        format!("takes {what}, not `{}`", self.value)
    }

    pub fn flag(self) -> Result<bool, String> {
        self.value.as_bool().ok_or_else(|| self.wanted("true or false"))
    }

    pub fn number(self) -> Result<u32, String> {
        self.value.as_u64().and_then(|number| number.try_into().ok()).ok_or_else(|| self.wanted("a whole number"))
    }

    pub fn text(self) -> Result<String, String> {
        match self.value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(self.wanted("a string")),
        }
    }

    /// A list of strings, or one string.
    pub fn list(self) -> Result<Vec<String>, String> {
        let items = self.value.as_array().map_or(std::slice::from_ref(self.value), Vec::as_slice);
        let texts: Result<_, _> = items.iter().map(|value| Input { value, ..self }.text()).collect();
        texts.map_err(|_| self.wanted("a list of strings"))
    }

    pub fn each(self, visit: &mut dyn FnMut(&str) -> Result<(), String>) -> Result<(), String> {
        self.list()?.iter().try_for_each(|text| visit(text))
    }

    /// Visits a table in the order of its keys, whichever features another crate gives `serde_json`.
    pub fn each_member(self, visit: &mut dyn FnMut(&str, Input<'a>) -> Result<(), String>) -> Result<(), String> {
        let mut members: Vec<_> = self.value.as_object().ok_or_else(|| self.wanted("a table"))?.iter().collect();
        sort::by_key(&mut members, |(key, _)| *key);
        members.into_iter().try_for_each(|(key, value)| visit(key, Input { value, ..self }))
    }

    /// Folders, each by the name that the compiler knows it by.
    pub fn existing_folders(self) -> Result<Vec<String>, String> {
        let files = Files::of_package(self.context.root.clone(), Vec::new());
        let folder = |text: &String| {
            let name = Some(files.name_of(text)).filter(|name| files.locate(name).is_dir());
            name.ok_or_else(|| format!("names `{text}`, which is not a folder"))
        };
        self.list()?.iter().map(folder).collect()
    }

    pub fn pragma(self, text: String) -> Pragma {
        Pragma { text, location: self.entry.location.clone() }
    }
}
