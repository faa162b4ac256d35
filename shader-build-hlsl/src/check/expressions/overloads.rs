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
    pub candidates: Vec<Candidate>,
    /// The built-in functions of the same name, which compete with those outside structs.
    pub intrinsics: &'static [Row],
    pub are_methods: bool,
    /// In a large set, the candidates by the keys of their parameter types. Templates have the key 0.
    index: HashMap<u64, Vec<Candidate>>,
    indexed: usize,
}

impl Overloads {
    /// Ever wider lists of candidates for a call: those with exactly these types, those that differ only in numbers, and
    /// all. A fitting candidate in one list is better than any that only a later list has.
    pub fn narrowed(&self, types: &[TypeId], width: u32) -> Option<Vec<Candidate>> {
        if self.candidates.len() <= SMALL_SET || width == 2 {
            return (width == 0 || self.candidates.len() > SMALL_SET).then(|| self.candidates.clone());
        }
        let lists = [key(types, width == 0), 0].map(|key| self.index.get(&key).map_or(&[][..], Vec::as_slice));
        // Templates alone would win over a closer function that only a wider list has.
        (width < 2).then(|| if lists[0].is_empty() { Vec::new() } else { lists.concat() })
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
        set.candidates.push(candidate);
        while set.candidates.len() > SMALL_SET && set.indexed < set.candidates.len() {
            let candidate = set.candidates[set.indexed];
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
            self.overloads[set.0 as usize].candidates.iter().map(|&it| (it, ())).collect();
        for candidate in self.overloads[other.0 as usize].candidates.clone() {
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
        if set.candidates.is_empty() {
            return None;
        }
        let types: Vec<_> = parameters.iter().map(|parameter| parameter.ty).collect();
        set.narrowed(&types, 0)?.into_iter().find_map(|candidate| match candidate {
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
