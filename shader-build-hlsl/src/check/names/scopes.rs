//! The tables behind names. Locals and file-scope names, which are most, are found without hashing.
//!
//! A job that goes on from a shared header clones them, so each is one vector of plain values.

use super::Entity;
use crate::source::{Interner, Span, Symbol, SymbolTable};
use crate::types::StructId;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

impl ScopeId {
    pub const GLOBAL: ScopeId = ScopeId(0);
    pub const VK: ScopeId = ScopeId(1);
    /// The built-in names that were asked for so far. It encloses the global scope.
    pub const BUILTIN: ScopeId = ScopeId(2);
    /// Likewise, the built-in methods.
    pub const METHODS: ScopeId = ScopeId(3);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace,
    Struct(StructId),
    /// An enum's names, a template's arguments, or what a `using` in a function brings in.
    Other,
}

/// How many names and functions were declared when a template was defined. Its instances are checked later.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Horizon {
    bindings: u32,
    pub functions: u32,
}

impl Horizon {
    pub const NONE: Horizon = Horizon { bindings: u32::MAX, functions: u32::MAX };
}

#[derive(Clone)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    pub name: Symbol,
    pub kind: ScopeKind,
    /// Base structs, or namespaces that are being used.
    pub imports: Vec<ScopeId>,
    /// That of the template whose instance it is or lies inside.
    pub horizon: Horizon,
    /// An error cost it some names.
    pub is_damaged: bool,
    /// The number of its latest entry.
    last: u32,
}

impl Scope {
    pub fn is_instance(&self) -> bool {
        self.horizon != Horizon::NONE
    }
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub entity: Entity,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct LocalBinding {
    pub binding: Binding,
    pub name: Symbol,
    /// The variable of a `for` that outlives its loop, as it does before HLSL 2021.
    pub is_leaked: bool,
    shadowed: u32,
}

#[derive(Clone, Copy)]
struct Entry {
    binding: Binding,
    scope: ScopeId,
    name: Symbol,
    /// The number of the entry before it in its scope.
    previous: u32,
}

#[derive(Clone)]
pub struct Scopes {
    all: Vec<Scope>,
    /// The number of an entry is its index plus one. The tables below hold numbers, and 0 for none.
    entries: Vec<Entry>,
    global: SymbolTable,
    builtin: SymbolTable,
    /// For all other scopes: open-addressed by scope and name, and at most half full.
    others: Vec<u32>,
    other_count: usize,
    pub locals: Vec<LocalBinding>,
    innermost_local: SymbolTable,
    /// The scope of each enum.
    pub of_enums: Vec<ScopeId>,
}

impl Scopes {
    pub fn new(interner: &Interner) -> Scopes {
        let mut scopes = Scopes {
            all: Vec::with_capacity(16),
            entries: Vec::with_capacity(64),
            global: SymbolTable::new(interner),
            builtin: SymbolTable::new(interner),
            others: vec![0; 128],
            other_count: 0,
            locals: Vec::with_capacity(32),
            innermost_local: SymbolTable::new(interner),
            of_enums: Vec::new(),
        };
        scopes.add(None, Symbol::EMPTY, ScopeKind::Namespace);
        scopes.add(Some(ScopeId::GLOBAL), Symbol::VK, ScopeKind::Namespace);
        scopes.add(None, Symbol::EMPTY, ScopeKind::Other);
        scopes.add(None, Symbol::EMPTY, ScopeKind::Other);
        scopes
    }

    pub fn add(&mut self, parent: Option<ScopeId>, name: Symbol, kind: ScopeKind) -> ScopeId {
        let horizon = parent.map_or(Horizon::NONE, |parent| self[parent].horizon);
        self.all.push(Scope { parent, name, kind, imports: Vec::new(), horizon, is_damaged: false, last: 0 });
        ScopeId(self.all.len() as u32 - 1)
    }

    /// Where `others` has `name` of `scope`, or else the free place for it.
    fn place(&self, scope: ScopeId, name: Symbol) -> usize {
        let (others, entries) = (self.others.as_slice(), self.entries.as_slice());
        let hash = ((scope.0 as u64) << 32 | name.0 as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut at = (hash >> 32) as usize & (others.len() - 1);
        while others[at] != 0 {
            let entry = &entries[others[at] as usize - 1];
            if entry.scope.0 == scope.0 && entry.name.0 == name.0 {
                break;
            }
            at = (at + 1) & (others.len() - 1);
        }
        at
    }

    fn grow_others(&mut self) {
        let length = self.others.len() * 4;
        for number in std::mem::replace(&mut self.others, vec![0; length]) {
            if number != 0 {
                let Entry { scope, name, .. } = self.entries[number as usize - 1];
                let at = self.place(scope, name);
                self.others[at] = number;
            }
        }
    }

    #[inline(always)]
    fn number(&self, scope: ScopeId, name: Symbol) -> u32 {
        match scope {
            ScopeId::GLOBAL => self.global.get(name),
            ScopeId::BUILTIN => self.builtin.get(name),
            _ => self.others.as_slice()[self.place(scope, name)],
        }
    }

    /// What `scope` itself holds under `name`.
    #[inline]
    pub fn get(&self, scope: ScopeId, name: Symbol) -> Option<&Binding> {
        let number = self.number(scope, name);
        if number == 0 { None } else { Some(&self.entries.as_slice()[number as usize - 1].binding) }
    }

    /// The horizon of a template that is being declared, once `functions` functions are.
    pub fn horizon(&self, functions: usize) -> Horizon {
        // The next binding may be the template's own name.
        Horizon { bindings: self.entries.len() as u32 + 1, functions: functions as u32 }
    }

    /// Whether `scope` is a namespace that declared `name` only after a template.
    pub fn is_beyond(&self, horizon: Horizon, scope: ScopeId, name: Symbol) -> bool {
        self[scope].kind == ScopeKind::Namespace && self.number(scope, name) > horizon.bindings
    }

    pub fn set(&mut self, scope: ScopeId, name: Symbol, binding: Binding) {
        let number = self.entries.len() as u32 + 1;
        let previous = std::mem::replace(&mut self[scope].last, number);
        self.entries.push(Entry { binding, scope, name, previous });
        match scope {
            ScopeId::GLOBAL => self.global.set(name, number),
            ScopeId::BUILTIN => self.builtin.set(name, number),
            _ => {
                let at = self.place(scope, name);
                self.others[at] = number;
                self.other_count += 1;
                if self.other_count * 2 > self.others.len() {
                    self.grow_others();
                }
            }
        }
    }

    /// The names that `scope` declares, in that order.
    pub fn names_in(&self, scope: ScopeId) -> Vec<Symbol> {
        let entry = |number: u32| self.entries.get((number as usize).checked_sub(1)?);
        let entries = std::iter::successors(entry(self[scope].last), |later| entry(later.previous));
        let mut names: Vec<_> = entries.map(|entry| entry.name).collect();
        names.reverse();
        names
    }

    /// The index of the innermost local binding of `name`, if it is at least `floor`.
    #[inline(always)]
    pub fn find_local(&self, name: Symbol, floor: usize) -> Option<usize> {
        let number = self.innermost_local.get(name) as usize;
        if number > floor { Some(number - 1) } else { None }
    }

    pub fn add_local(&mut self, name: Symbol, binding: Binding) {
        self.locals.push(LocalBinding { binding, name, is_leaked: false, shadowed: self.innermost_local.get(name) });
        self.innermost_local.set(name, self.locals.len() as u32);
    }

    pub fn local_count(&self) -> usize {
        self.locals.len()
    }

    pub fn drop_locals(&mut self, keep: usize) {
        while self.locals.len() > keep {
            let Some(local) = self.locals.pop() else { break };
            self.innermost_local.set(local.name, local.shadowed);
        }
    }

    /// The innermost namespace that is or encloses `scope`.
    pub fn namespace_around(&self, mut scope: ScopeId) -> ScopeId {
        while self[scope].kind != ScopeKind::Namespace {
            scope = self[scope].parent.unwrap_or(ScopeId::GLOBAL);
        }
        scope
    }

    /// The names of `scope` and those around it, outermost first.
    pub fn path(&self, scope: ScopeId) -> Vec<Symbol> {
        let (mut path, mut next) = (Vec::new(), scope);
        while let Scope { parent: Some(parent), name, .. } = self[next] {
            if !name.is(Symbol::EMPTY) {
                path.insert(0, name);
            }
            next = parent;
        }
        path
    }

    /// The first named scope outside structs that declares `name`.
    pub fn namespace_holding(&self, name: Symbol) -> Option<ScopeId> {
        let is_named = |scope: &Scope| !scope.name.is(Symbol::EMPTY) && !matches!(scope.kind, ScopeKind::Struct(_));
        self.entries.iter().find(|entry| entry.name == name && is_named(&self[entry.scope])).map(|entry| entry.scope)
    }
}

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;

    #[inline(always)]
    fn index(&self, id: ScopeId) -> &Scope {
        &self.all.as_slice()[id.0 as usize]
    }
}

impl std::ops::IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.all[id.0 as usize]
    }
}
