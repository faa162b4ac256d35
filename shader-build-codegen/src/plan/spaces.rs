//! The spaces of a file: which descriptors form one Rust field, and which cannot be in one struct.

use std::collections::{BTreeMap, HashMap, HashSet};

use shader_build_reflect::sort;
use shader_build_reflect::{
    Count, Descriptor, DescriptorKind, Dimension, Fingerprints, Reflection, Usage, fingerprint,
};

use crate::names::{Scope, pascal_case};

pub struct Space {
    pub set: u32,
    pub name: String,
    pub layout_name: String,
    pub bindings: Vec<Binding>,
    pub fingerprint: u64,
    pub use_fingerprint: u64,
}

/// One field of a space.
pub struct Binding {
    pub field: String,
    /// The declarations on its binding number, as one.
    pub descriptor: Descriptor,
    /// Whether they have different types, so that the field has none.
    pub untyped: bool,
    /// Whether several declarations share it.
    pub aliased: bool,
    pub fingerprint: u64,
}

/// Vulkan's descriptor types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Uniform,
    Storage,
    Texture,
    StorageTexture,
    TexelBuffer { writable: bool },
    InputAttachment,
    Combined,
    Sampler,
    AccelerationStructure,
    Heap,
}

impl Class {
    pub fn of(descriptor: &Descriptor) -> Class {
        use DescriptorKind::*;
        match &descriptor.kind {
            Sampler { .. } => Class::Sampler,
            Counter => Class::Storage,
            _ if descriptor.heap => Class::Heap,
            ConstantBuffer(_) => Class::Uniform,
            StorageBlock { .. } | StructuredBuffer { .. } | RawBuffer { .. } => Class::Storage,
            Texture(texture) | CombinedTextureSampler(texture) if texture.dimension == Dimension::Buffer => {
                Class::TexelBuffer { writable: texture.writable }
            }
            Texture(texture) if matches!(texture.dimension, Dimension::Subpass(_)) => Class::InputAttachment,
            Texture(texture) if texture.writable => Class::StorageTexture,
            Texture(_) => Class::Texture,
            CombinedTextureSampler(_) => Class::Combined,
            AccelerationStructure => Class::AccelerationStructure,
        }
    }

    /// Whether one descriptor can serve both. A texture and a sampler on one binding are a combined image sampler.
    fn shares_with(self, other: Class) -> bool {
        let sampling = |class| matches!(class, Class::Texture | Class::Sampler | Class::Combined);
        self == other || sampling(self) && sampling(other)
    }
}

/// The indices of the spaces that an entry point declares and uses.
type EntrySpaces = (Vec<usize>, Vec<usize>);

pub fn plan(reflection: &Reflection, fingerprints: &mut Fingerprints<'_>) -> (Vec<Space>, Vec<EntrySpaces>) {
    let uses: Vec<HashSet<usize>> =
        reflection.entry_points.iter().map(|entry| entry.uses.iter().map(|used| used.descriptor).collect()).collect();
    let (mut spaces, mut entries) = (Vec::new(), vec![EntrySpaces::default(); uses.len()]);
    for (set, members) in reflection.sets() {
        // Of declarations that overlap, each entry point gets those that it uses.
        let overlapping = overlapping(&reflection.descriptors, &members);
        let choose = |used: &HashSet<usize>| -> Vec<usize> {
            let mut own: Vec<usize> = used.iter().copied().filter(|member| overlapping.contains(member)).collect();
            sort::ascending(&mut own);
            own
        };
        let choices: Vec<Vec<usize>> = uses.iter().map(choose).collect();
        let one_type = choices.windows(2).all(|pair| pair[0] == pair[1]);
        let mut add = |own: &[usize], suffix: &str| {
            let chosen = members.iter().filter(|member| !overlapping.contains(member)).chain(own);
            let space = space(set, suffix, chosen.map(|&member| &reflection.descriptors[member]), fingerprints)?;
            spaces.push(space);
            Some(spaces.len() - 1)
        };
        if uses.is_empty() {
            add(&[], "");
        }
        let mut made = HashMap::new();
        for (index, entry) in reflection.entry_points.iter().enumerate() {
            let suffix = if one_type { String::new() } else { pascal_case(&entry.name) };
            let space = *made.entry((suffix.clone(), &choices[index])).or_insert_with(|| add(&choices[index], &suffix));
            entries[index].0.extend(space);
            if uses[index].iter().any(|&used| reflection.descriptors[used].set == set) {
                entries[index].1.extend(space);
            }
        }
    }
    (spaces, entries)
}

/// The members that share a register with another, or a binding with one that they cannot be an alias of.
fn overlapping(descriptors: &[Descriptor], members: &[usize]) -> HashSet<usize> {
    let mut found = HashSet::new();
    for on_binding in by_binding(members.iter().copied(), |&member| descriptors[member].binding) {
        let first = Class::of(&descriptors[on_binding[0]]);
        if !on_binding.iter().all(|&member| first.shares_with(Class::of(&descriptors[member]))) {
            found.extend(on_binding);
        }
    }

    let mut ranges = Vec::new();
    for &member in members {
        let descriptor = &descriptors[member];
        if let Some(register) =
            descriptor.register.filter(|_| !descriptor.heap && descriptor.kind != DescriptorKind::Counter)
        {
            let end = match descriptor.count {
                Count::One => register.index.saturating_add(1),
                Count::Fixed(length) => register.index.saturating_add(length),
                Count::Unbounded => u32::MAX,
            };
            ranges.push(((register.class, register.space), register.index, end, member));
        }
    }
    sort::ascending(&mut ranges);
    let mut furthest = None;
    for (file, start, end, member) in ranges {
        match furthest {
            Some((last_file, last_end, last)) if last_file == file && start < last_end => {
                found.extend([last, member]);
                furthest = furthest.max(Some((file, end, member)));
            }
            _ => furthest = Some((file, end, member)),
        }
    }
    found
}

fn by_binding<T>(items: impl Iterator<Item = T>, binding: impl Fn(&T) -> u32) -> impl Iterator<Item = Vec<T>> {
    let mut groups = BTreeMap::<u32, Vec<T>>::new();
    for item in items {
        groups.entry(binding(&item)).or_default().push(item);
    }
    groups.into_values()
}

fn space<'a>(
    set: u32,
    suffix: &str,
    members: impl Iterator<Item = &'a Descriptor>,
    fingerprints: &mut Fingerprints<'_>,
) -> Option<Space> {
    let mut scope = Scope::default();
    let bindings: Vec<Binding> =
        by_binding(members, |member| member.binding).map(|shared| binding(&shared, &mut scope, fingerprints)).collect();
    let own = fingerprint(&format!("{:?}", bindings.iter().map(|binding| binding.fingerprint).collect::<Vec<_>>()));
    let uses: Vec<(&Usage, bool)> = bindings
        .iter()
        .map(|Binding { descriptor, .. }| (&descriptor.usage, descriptor.annotations.unfilterable))
        .collect();
    let use_fingerprint = fingerprint(&format!("{own} {uses:?}"));
    let (name, layout_name) = (format!("{set}{suffix}"), String::new());
    (!bindings.is_empty()).then_some(Space { set, name, layout_name, bindings, fingerprint: own, use_fingerprint })
}

fn binding(shared: &[&Descriptor], scope: &mut Scope, fingerprints: &mut Fingerprints<'_>) -> Binding {
    let is_sampler = |descriptor: &Descriptor| Class::of(descriptor) == Class::Sampler;
    let combined = shared.iter().any(|one| is_sampler(one)) && !shared.iter().all(|one| is_sampler(one));
    let typed: Vec<&Descriptor> = shared.iter().copied().filter(|one| !(combined && is_sampler(one))).collect();
    let mut descriptor = typed[0].clone();
    let untyped = descriptor.heap || typed.iter().any(|other| other.kind != descriptor.kind);
    for other in shared {
        descriptor.usage.merge(&other.usage);
        descriptor.annotations.capacity = descriptor.annotations.capacity.max(other.annotations.capacity);
        descriptor.count = match (descriptor.count, other.count) {
            (Count::Unbounded, _) | (_, Count::Unbounded) => Count::Unbounded,
            (Count::Fixed(first), Count::Fixed(second)) => Count::Fixed(first.max(second)),
            (Count::One, count) | (count, Count::One) => count,
        };
    }
    if let (true, DescriptorKind::Texture(texture)) = (combined, &descriptor.kind) {
        descriptor.kind = DescriptorKind::CombinedTextureSampler(texture.clone());
    }
    // The views of a heap depend on each shader's code, so they are no part of its type.
    let own = if descriptor.heap {
        fingerprint(&format!("heap {} {} {}", descriptor.set, descriptor.binding, descriptor.name))
    } else {
        fingerprints.of_set(shared.iter().copied())
    };
    Binding { field: scope.claim(&descriptor.name), descriptor, untyped, aliased: typed.len() > 1, fingerprint: own }
}
