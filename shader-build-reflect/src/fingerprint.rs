//! Fingerprints, by which separately compiled shaders recognize the structs and sets that they share.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use crate::{Descriptor, DescriptorKind, Element, Reflection, Type, Usage};

/// Hashes a description with 64-bit FNV-1a, which no Rust release or platform can change.
pub fn fingerprint(description: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for &byte in description.as_bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    hash
}

/// The fingerprints of one file's structs and sets. They cover names, layouts and bindings, but no comment,
/// position or use.
pub struct Fingerprints<'a> {
    reflection: &'a Reflection,
    structs: Vec<Option<u64>>,
}

impl<'a> Fingerprints<'a> {
    /// Prepares to fingerprint the items of `reflection`.
    pub fn new(reflection: &'a Reflection) -> Self {
        Fingerprints { reflection, structs: vec![None; reflection.structs.len()] }
    }

    /// The fingerprint of the struct with this index.
    pub fn of_struct(&mut self, index: usize) -> u64 {
        if let Some(known) = self.structs[index] {
            return known;
        }
        let item = &self.reflection.structs[index];
        let mut text = format!("{} {} {}", item.name, item.constant_size, item.structured_size);
        for field in &item.fields {
            let ty = self.describe(&field.ty);
            _ = write!(text, ";{} {ty} {:?} {:?} {:?}", field.name, field.constant, field.structured, field.bits);
        }
        *self.structs[index].insert(fingerprint(&text))
    }

    /// The fingerprint of a buffer's element.
    pub fn of_element(&mut self, element: &Element) -> u64 {
        fingerprint(&format!("{} {:?} {}", self.describe(&element.ty), element.placement, element.stride))
    }

    /// The fingerprint of a set that holds these descriptors, in any order.
    pub fn of_set<'d>(&mut self, descriptors: impl IntoIterator<Item = &'d Descriptor>) -> u64 {
        let mut lines: Vec<String> = descriptors.into_iter().map(|item| self.describe_descriptor(item)).collect();
        lines.sort();
        fingerprint(&lines.join("\n"))
    }

    fn describe_descriptor(&mut self, descriptor: &Descriptor) -> String {
        let kind = match &descriptor.kind {
            DescriptorKind::ConstantBuffer(block) => format!("constant {}", self.of_struct(*block)),
            DescriptorKind::StorageBlock { block, constant_form, tail, writable } => {
                let tail = tail.as_ref().map(|tail| self.of_element(tail));
                format!("block {} {constant_form} {tail:?} {writable}", self.of_struct(*block))
            }
            DescriptorKind::StructuredBuffer { element, writable } => {
                format!("structured {} {writable}", self.of_element(element))
            }
            other => format!("{other:?}"),
        };
        let Descriptor { name, count, set, binding, annotations: notes, .. } = descriptor;
        format!("{set} {binding} {name} {kind} {count:?} {} {:?}", notes.dynamic_offset, notes.capacity)
    }

    fn describe(&mut self, ty: &Type) -> String {
        match ty {
            Type::Array(element, length) => format!("{}[{length}]", self.describe(element)),
            Type::Struct(index) => self.of_struct(*index).to_string(),
            Type::Enum(index) => {
                let item = &self.reflection.enums[*index];
                format!("{} {:?}", item.name, item.scalar)
            }
            // A struct may point to itself, so a pointee counts by its name alone.
            Type::Pointer(pointee) => match **pointee {
                Type::Struct(index) => format!("*{}", self.reflection.structs[index].name),
                _ => "*".to_owned(),
            },
            plain => format!("{plain:?}"),
        }
    }
}

impl Reflection {
    /// The indices of the descriptors in each set.
    pub fn sets(&self) -> BTreeMap<u32, Vec<usize>> {
        let mut sets = BTreeMap::<u32, Vec<usize>>::new();
        for (index, descriptor) in self.descriptors.iter().enumerate() {
            sets.entry(descriptor.set).or_default().push(index);
        }
        sets
    }
}

/// Sets every [`Descriptor::usage`] to the sum of that resource's uses and annotations in all the files that declare
/// the same set. wgpu shares a bind group only between equal layouts, and these decide the layout.
pub fn merge_usage(package: &mut [&mut Reflection]) {
    let mut merged = HashMap::<(u64, String), Usage>::new();
    let mut set_fingerprints = Vec::new();
    for reflection in package.iter() {
        let mut fingerprints = Fingerprints::new(reflection);
        let sets: BTreeMap<u32, u64> = (reflection.sets().into_iter())
            .map(|(set, members)| (set, fingerprints.of_set(members.iter().map(|&at| &reflection.descriptors[at]))))
            .collect();
        let mut add = |descriptor: &Descriptor, usage: &Usage| {
            merged.entry((sets[&descriptor.set], descriptor.name.clone())).or_default().merge(usage);
        };
        for descriptor in &reflection.descriptors {
            add(descriptor, &descriptor.annotations.usage);
        }
        for entry in &reflection.entry_points {
            for used in &entry.uses {
                add(&reflection.descriptors[used.descriptor], &Usage { stages: vec![entry.stage], ..used.usage });
            }
        }
        set_fingerprints.push(sets);
    }
    for (reflection, sets) in package.iter_mut().zip(set_fingerprints) {
        for descriptor in &mut reflection.descriptors {
            descriptor.usage = merged[&(sets[&descriptor.set], descriptor.name.clone())].clone();
        }
    }
}
