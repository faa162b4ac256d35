//! One Rust type for each HLSL declaration, across the modules of a tree.

use std::collections::HashMap;

use shader_build_reflect::outputs::Math;
use shader_build_reflect::{Position, fingerprint};

use crate::plan::Plan;
use crate::text::put;

/// Something that several files can get from one header.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Struct(usize),
    Enum(usize),
    Space(usize),
}

pub fn items(plan: &Plan) -> impl Iterator<Item = Item> + use<> {
    let enums = (0..plan.reflection.enums.len()).map(Item::Enum);
    enums.chain((0..plan.reflection.structs.len()).map(Item::Struct)).chain((0..plan.spaces.len()).map(Item::Space))
}

/// Macros can give one declaration different contents in different files, so its place alone does not identify it.
type Key = (Position, u64, Math);

struct Definition {
    module: Vec<String>,
    item: Item,
    names: Vec<String>,
}

/// Where each item is defined.
#[derive(Default)]
pub struct Shared(HashMap<Key, Definition>);

fn describe(plan: &Plan, item: Item) -> (Key, Vec<String>) {
    let (position, contents, names) = match item {
        Item::Struct(index) => {
            let declared = &plan.reflection.structs[index];
            let defaults: Vec<_> = declared.fields.iter().map(|field| &field.default).collect();
            let contents = plan.struct_fingerprints[index] ^ fingerprint(&format!("{defaults:?}"));
            (&declared.position, contents, vec![&plan.names.structs[index]])
        }
        Item::Enum(index) => {
            let declared = &plan.reflection.enums[index];
            (&declared.position, fingerprint(&format!("{declared:?}")), vec![&plan.names.enums[index]])
        }
        Item::Space(index) => {
            let space = &plan.spaces[index];
            (&space.bindings[0].descriptor.position, space.use_fingerprint, vec![&space.name, &space.layout_name])
        }
    };
    ((position.clone(), contents, plan.record.math), names.into_iter().cloned().collect())
}

impl Shared {
    /// Lets the module at `path` define its items that no other does; with `own_only`, just those of its own file.
    pub fn offer(&mut self, plan: &Plan, path: &[String], own_only: bool) {
        for item in items(plan) {
            let (key, names) = describe(plan, item);
            if !own_only || key.0.file == plan.reflection.source {
                self.0.entry(key).or_insert_with(|| Definition { module: path.to_vec(), item, names });
            }
        }
    }

    /// Re-exports `item` if it is defined elsewhere.
    pub fn import(&self, out: &mut String, plan: &Plan, item: Item, path: &[String]) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let (key, names) = describe(plan, item);
        let Some(definition) = self.0.get(&key).filter(|known| known.module != path || known.item != item) else {
            return false;
        };
        for (theirs, ours) in definition.names.iter().zip(names) {
            put!(out, "pub use {}{}::{theirs} as {ours};", "super::".repeat(path.len()), definition.module.join("::"));
        }
        true
    }
}
