//! The sets of functions that share a name.

use std::hash::BuildHasher;

use crate::check::Checker;
use crate::check::declarations::Parameter;
use crate::check::names::{Entity, ScopeId, ScopeKind};
use crate::check::templates::TemplateId;
use crate::hash::HashMap;
use crate::hir::FunctionId;
use crate::intrinsics::{Mode, Row};
use crate::source::{Span, Symbol};
use crate::types::TypeId;

/// Sets up to this size are simply searched.
const SMALL_SET: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct OverloadsId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Candidate {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Default)]
pub struct Overloads {
    /// Most sets have one candidate, which needs no allocation. Those of any other set are all in `several`.
    only: Option<Candidate>,
    several: Vec<Candidate>,
    /// The built-in functions of the same name, which compete with those outside structs.
    pub intrinsics: &'static [Row],
    pub are_methods: bool,
    /// In a large set, the candidates by the keys of their parameter types. Templates have the key 0.
    index: HashMap<u64, Vec<Candidate>>,
    indexed: usize,
}

impl Overloads {
    pub fn candidates(&self) -> &[Candidate] {
        if self.only.is_some() { self.only.as_slice() } else { &self.several }
    }

    /// The candidates of a large set that have exactly these types or, if not `is_exact`, that differ only in numbers.
    /// One that fits is better than any other candidate. A small set gives none, and is simply searched.
    pub fn narrowed(&self, types: &[TypeId], is_exact: bool) -> Option<Vec<Candidate>> {
        if self.indexed == 0 {
            return None;
        }
        let lists = [key(types, is_exact), 0].map(|key| self.index.get(&key).map_or(&[][..], Vec::as_slice));
        // Templates alone would win over a closer function that only a wider list has.
        Some(if lists[0].is_empty() { Vec::new() } else { lists.concat() })
    }
}

fn key(types: &[TypeId], is_exact: bool) -> u64 {
    let kept: Vec<_> = types.iter().enumerate().filter(|(_, ty)| is_exact || !ty.is_numeric()).collect();
    rustc_hash::FxBuildHasher.hash_one((is_exact, kept)) | 1
}

impl Checker<'_> {
    /// The set called `name` in `scope`, made if it is new.
    pub(in crate::check) fn overloads_in(&mut self, scope: ScopeId, name: Symbol, span: Span) -> OverloadsId {
        if let Some(Entity::Functions(set)) = self.scopes.get(scope, name).map(|binding| binding.entity) {
            return set;
        }
        let are_methods = matches!(self.scopes[scope].kind, ScopeKind::Struct(_));
        let intrinsics = if are_methods { &[] } else { self.intrinsics_named(name) };
        let set = OverloadsId(self.overloads.len() as u32);
        self.overloads.push(Overloads { intrinsics, are_methods, ..Overloads::default() });
        self.declare_in(scope, name, span, Entity::Functions(set));
        set
    }

    pub(in crate::check) fn add_overload(&mut self, set: OverloadsId, candidate: Candidate) {
        let set = &mut self.overloads[set.0 as usize];
        match set.only.take() {
            Some(first) => set.several.extend([first, candidate]),
            None if set.several.is_empty() => set.only = Some(candidate),
            None => set.several.push(candidate),
        }
        while set.several.len() > SMALL_SET && set.indexed < set.several.len() {
            let candidate = set.several[set.indexed];
            set.indexed += 1;
            let Candidate::Function(id) = candidate else {
                set.index.entry(0).or_default().push(candidate);
                continue;
            };
            let types: Vec<_> = self.functions[id.0 as usize].parameters.iter().map(|parameter| parameter.ty).collect();
            for is_exact in [true, false] {
                set.index.entry(key(&types, is_exact)).or_default().push(candidate);
            }
        }
    }

    pub(in crate::check) fn extend_overloads(&mut self, set: OverloadsId, other: OverloadsId) {
        let known: HashMap<Candidate, ()> =
            self.overloads[set.0 as usize].candidates().iter().map(|&it| (it, ())).collect();
        for candidate in self.overloads[other.0 as usize].candidates().to_vec() {
            if !known.contains_key(&candidate) {
                self.add_overload(set, candidate);
            }
        }
    }

    /// A new set with the candidates of both.
    pub(in crate::check) fn join_overloads(&mut self, a: OverloadsId, b: OverloadsId) -> OverloadsId {
        let set = OverloadsId(self.overloads.len() as u32);
        self.overloads.push(self.overloads[a.0 as usize].clone());
        self.extend_overloads(set, b);
        set
    }

    /// The function in `set` that has these parameters.
    pub(in crate::check) fn find_declared(
        &self,
        set: OverloadsId,
        parameters: &[Parameter],
        is_const: bool,
    ) -> Option<FunctionId> {
        let set = &self.overloads[set.0 as usize];
        let types = || parameters.iter().map(|parameter| parameter.ty).collect::<Vec<_>>();
        let narrowed = (set.indexed > 0).then(|| set.narrowed(&types(), true)).flatten();
        narrowed.as_deref().unwrap_or(set.candidates()).iter().find_map(|&candidate| match candidate {
            Candidate::Function(id) if self.has_parameters(id, parameters, is_const) => Some(id),
            _ => None,
        })
    }

    pub(in crate::check) fn has_parameters(&self, id: FunctionId, parameters: &[Parameter], is_const: bool) -> bool {
        let info = &self.functions[id.0 as usize];
        let same = |(a, b): (&Parameter, &Parameter)| {
            a.ty == b.ty && a.ty != TypeId::ERROR && (a.mode == Mode::In) == (b.mode == Mode::In)
        };
        info.is_const == is_const
            && info.parameters.len() == parameters.len()
            && info.parameters.iter().zip(parameters).all(same)
    }
}
