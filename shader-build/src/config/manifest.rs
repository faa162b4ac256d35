//! Reads `[package.metadata.shader-build]`.

use std::fs;
use std::ops::Range;
use std::path::Path;

use serde_json::Value;
use shader_build_hlsl::source::Location;
use shader_build_reflect::sort;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::Entry;
use crate::{Message, error_at, files};

const TABLE: &str = "shader-build";

/// What a `Cargo.toml` says about shaders.
#[derive(Clone, Debug, Default)]
pub struct Manifest {
    pub entries: Vec<Entry>,
    /// The names that can be Cargo features: those declared, and the dependencies.
    pub features: Vec<String>,
    pub has_links: bool,
}

impl Manifest {
    /// Reads the manifest of the package in `root`.
    pub fn read(root: &Path) -> Result<Manifest, Box<Message>> {
        let path = root.join("Cargo.toml");
        if !path.exists() {
            return Ok(Manifest::default());
        }
        let bytes =
            fs::read(&path).map_err(|error| Message::error(format!("cannot read {}: {error}", path.display())))?;
        let text = files::decode(&bytes);
        let fail = |span: Range<usize>, message: &str| Box::new(error_at(Some(&locate(&text, span)), message));
        let document = DeTable::parse(&text).map_err(|error| fail(error.span().unwrap_or(0..0), error.message()))?;
        let document = DeValue::Table(document.into_inner());

        let mut manifest =
            Manifest { has_links: find(&document, &["package", "links"]).is_some(), ..Manifest::default() };
        let platforms = members(find(&document, &["target"]));
        for holder in platforms.into_iter().map(|(_, platform)| platform).chain([&document]) {
            for table in ["features", "dependencies", "build-dependencies"] {
                let names = members(find(holder, &[table])).into_iter().map(|(key, _)| key.get_ref().to_string());
                manifest.features.extend(names);
            }
        }
        let misplaced = |name: &Spanned<DeString<'_>>| match name
            .get_ref()
            .replace(['_', '-'], "")
            .eq_ignore_ascii_case("shaderbuild")
        {
            true => Err(fail(name.span(), "the table of options is `[package.metadata.shader-build]`")),
            false => Ok(()),
        };
        for (name, _) in members(find(&document, &["workspace", "metadata"])) {
            misplaced(name)?;
        }
        for (name, table) in members(find(&document, &["package", "metadata"])) {
            if name.get_ref() != TABLE {
                misplaced(name)?;
                continue;
            }
            let as_table = |name: &Spanned<DeString<'_>>, value: &DeValue<'_>| match value.is_table() {
                true => Ok(()),
                false => Err(fail(name.span(), &format!("`{}` must be a table", name.get_ref()))),
            };
            let entry = |glob: Option<&str>, (key, value): Member<'_, '_>| Entry {
                glob: glob.map(str::to_owned),
                key: key.get_ref().to_string(),
                value: to_json(value),
                location: Some(locate(&text, key.span())),
            };
            as_table(name, table)?;
            let (overrides, plain): (Vec<_>, _) =
                members(Some(table)).into_iter().partition(|(key, _)| key.get_ref() == "overrides");
            manifest.entries.extend(plain.into_iter().map(|member| entry(None, member)));
            for (name, globs) in overrides {
                as_table(name, globs)?;
                for (glob, table) in members(Some(globs)) {
                    as_table(glob, table)?;
                    let entries = members(Some(table)).into_iter().map(|member| entry(Some(glob.get_ref()), member));
                    manifest.entries.extend(entries);
                }
            }
        }
        Ok(manifest)
    }
}

/// The name of the package in `root`, if there is one.
pub fn package_name(root: &Path) -> Option<String> {
    let text = files::decode(&fs::read(root.join("Cargo.toml")).ok()?);
    let document = DeValue::Table(DeTable::parse(&text).ok()?.into_inner());
    find(&document, &["package", "name"])?.as_str().map(str::to_owned)
}

type Member<'v, 't> = (&'v Spanned<DeString<'t>>, &'v DeValue<'t>);

fn find<'v, 't>(value: &'v DeValue<'t>, path: &[&str]) -> Option<&'v DeValue<'t>> {
    path.iter().try_fold(value, |value, key| Some(value.get(*key)?.get_ref()))
}

/// The members of a table in the order of their keys. `cargo package` sorts tables, so no meaning may rest on the
/// order of the file.
fn members<'v, 't>(table: Option<&'v DeValue<'t>>) -> Vec<Member<'v, 't>> {
    let table = table.and_then(DeValue::as_table).into_iter().flatten();
    let mut members: Vec<_> = table.map(|(key, value)| (key, value.get_ref())).collect();
    sort::by_key(&mut members, |&(key, _)| key.get_ref());
    members
}

fn to_json(value: &DeValue<'_>) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok().into(),
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Datetime(time) => time.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| to_json(item.get_ref())).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, value)| (key.get_ref().to_string(), to_json(value.get_ref()))).collect()
        }
    }
}

fn locate(text: &str, span: Range<usize>) -> Location {
    let line_start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let source_line = text[line_start..].lines().next().unwrap_or_default().to_owned();
    Location {
        file: "Cargo.toml".to_owned(),
        line: text[..span.start].matches('\n').count() as u32 + 1,
        column: text[line_start..span.start].chars().count() as u32 + 1,
        length: text[span].chars().count() as u32,
        source_line,
    }
}
