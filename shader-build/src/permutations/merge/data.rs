//! Joins the structs, enums and constants of two permutations.

use std::collections::HashMap;

use shader_build_reflect::{DescriptorKind, Enum, Field, Reflection, Struct, Type};

use super::{Conflict, Merged, find_or_add};

/// The index in the union of each struct and enum of one permutation.
pub struct TypeMap {
    structs: Vec<usize>,
    enums: Vec<usize>,
}

/// How much of a struct the host depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// It is in no buffer, so it may differ.
    Nothing,
    /// It is a whole constant buffer, so it may lack fields as long as the others stay in place.
    Fields,
    /// Its size counts too.
    Everything,
}

impl TypeMap {
    /// Moves the types and constants of `variant` into `union`.
    pub fn merge(union: &mut Reflection, variant: &mut Reflection) -> Merged<TypeMap> {
        let (needs, known_needs) = (needs(variant), needs(union));
        // A `cbuffer` and a struct may have one name, and then their order pairs them.
        let mut by_name = HashMap::<&str, Vec<usize>>::new();
        for (at, item) in union.structs.iter().enumerate().rev() {
            by_name.entry(&item.name).or_default().push(at);
        }
        let mut fresh = union.structs.len()..;
        let index = |item: &Struct| by_name.get_mut(&*item.name).and_then(Vec::pop).or_else(|| fresh.next());
        let structs = variant.structs.iter().filter_map(index).collect();
        let enums = variant.enums.drain(..).map(|item| merge_enum(&mut union.enums, item)).collect();
        let map = TypeMap { structs, enums };

        for ((mut new, &at), need) in variant.structs.drain(..).zip(&map.structs).zip(needs) {
            new.fields.iter_mut().for_each(|field| map.apply(&mut field.ty));
            let Some(known) = union.structs.get_mut(at) else {
                union.structs.push(new);
                continue;
            };
            let known_need = known_needs.get(at).copied().unwrap_or(Need::Nothing);
            let fits = |part: &Struct, whole: &Struct, need| match need {
                Need::Nothing => true,
                Need::Fields => part.fields.iter().all(|field| whole.fields.iter().any(|other| same(field, other))),
                Need::Everything => {
                    part.fields.len() == whole.fields.len()
                        && part.fields.iter().zip(&whole.fields).all(|(a, b)| same(a, b))
                }
            };
            if fits(&new, known, need) {
                continue;
            } else if !fits(known, &new, known_need) {
                return Err(Conflict::new(format!("the struct `{}`", new.name), "has another layout", &new.position));
            }
            *known = new;
        }
        // A constant that differs between permutations has no one value to give Rust.
        variant.constants.iter_mut().for_each(|constant| map.apply(&mut constant.ty));
        let values: HashMap<_, _> =
            variant.constants.iter().map(|item| (&item.name, (&item.ty, &item.value))).collect();
        union.constants.retain(|item| values.get(&item.name).is_none_or(|&value| value == (&item.ty, &item.value)));
        Ok(map)
    }

    pub fn of_struct(&self, index: usize) -> usize {
        self.structs[index]
    }

    pub fn apply(&self, ty: &mut Type) {
        match ty {
            Type::Struct(index) => *index = self.structs[*index],
            Type::Enum(index) => *index = self.enums[*index],
            Type::Array(inner, _) | Type::Pointer(inner) => self.apply(inner),
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } => {}
        }
    }

    pub fn apply_to_kind(&self, kind: &mut DescriptorKind) {
        match kind {
            DescriptorKind::ConstantBuffer(block) | DescriptorKind::StorageBlock { block, .. } => {
                *block = self.structs[*block];
            }
            DescriptorKind::StructuredBuffer { element, .. } => self.apply(&mut element.ty),
            _ => {}
        }
    }
}

/// Gives the index of `new` in the `union`. Like a constant, an enumerator whose value differs is left out.
fn merge_enum(union: &mut Vec<Enum>, new: Enum) -> usize {
    let values: HashMap<String, u64> = new.values.iter().map(|item| (item.name.clone(), item.value)).collect();
    let at = find_or_add(union, new, |known, new| known.name == new.name);
    union[at].values.retain(|item| values.get(&item.name).is_none_or(|&value| value == item.value));
    at
}

fn same(a: &Field, b: &Field) -> bool {
    (&a.name, &a.ty, &a.constant, &a.structured, a.bits) == (&b.name, &b.ty, &b.constant, &b.structured, b.bits)
}

/// What the host depends on, for each struct of `model`.
fn needs(model: &Reflection) -> Vec<Need> {
    let mut needs = vec![Need::Nothing; model.structs.len()];
    let mut blocks: Vec<usize> = model.push_constants.iter().map(|constants| constants.block).collect();
    let mut inner: Vec<&Type> = Vec::new();
    for descriptor in &model.descriptors {
        match &descriptor.kind {
            DescriptorKind::ConstantBuffer(block) | DescriptorKind::StorageBlock { block, .. } => blocks.push(*block),
            DescriptorKind::StructuredBuffer { element, .. } => inner.push(&element.ty),
            _ => {}
        }
    }
    let field_types = |index: usize| model.structs[index].fields.iter().map(|field| &field.ty);
    for block in blocks {
        needs[block] = Need::Fields;
        inner.extend(field_types(block));
    }
    while let Some(ty) = inner.pop() {
        match ty {
            Type::Array(element, _) | Type::Pointer(element) => inner.push(element),
            Type::Struct(index) if needs[*index] < Need::Everything => {
                needs[*index] = Need::Everything;
                inner.extend(field_types(*index));
            }
            _ => {}
        }
    }
    needs
}
