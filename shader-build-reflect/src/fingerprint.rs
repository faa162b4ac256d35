//! Fingerprints, by which separately compiled shaders recognize the structs and sets that they share.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::sort;
use crate::{Descriptor, DescriptorKind, Element, Reflection, StageVariable, Type};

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
        sort::ascending(&mut lines);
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

    /// A fingerprint of all that generated Rust depends on. A module can replace another at run time only if their
    /// files have the same one. Function bodies, comments, positions and the values of constants do not count.
    pub fn interface_fingerprint(&self) -> u64 {
        let mut fingerprints = Fingerprints::new(self);
        let mut text = format!("{} {:?}", fingerprints.of_set(&self.descriptors), self.permutations);
        for push in &self.push_constants {
            _ = write!(text, ";{}", fingerprints.of_struct(push.block));
        }
        for constant in &self.specialization_constants {
            _ = write!(text, ";{} {} {:?}", constant.name, constant.id, constant.scalar);
        }
        for entry in &self.entry_points {
            _ = write!(text, ";{} {:?} {:?}", entry.name, entry.stage, entry.thread_group_size);
            for variable in entry.inputs.iter().chain(&entry.outputs).filter(|variable| variable.location.is_some()) {
                let StageVariable { semantic, semantic_index, location, format, per_instance, .. } = variable;
                let ty = fingerprints.describe(&variable.ty);
                _ = write!(text, ",{semantic} {semantic_index} {location:?} {ty} {format:?} {per_instance}");
            }
        }
        fingerprint(&text)
    }
}
