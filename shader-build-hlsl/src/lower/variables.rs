//! The variables of the invocation: what each holds, and a journal by which a branch's assignments are undone.

use spirv::StorageClass;

use shader_build_reflect::sort;

use super::effects::GlobalEffects;
use super::fields::Fields;
use super::places::PlaceId;
use super::values::Pick;
use super::{Held, Lowerer};
use crate::hir::{Declaration, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Modifiers, Storage};
use crate::ir::{TypeDef, Value};
use crate::source::Span;
use crate::types::{ObjectKind, Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SlotId(pub u32);

#[derive(Clone, Copy)]
pub struct Slot {
    pub held: Held,
    pub ty: TypeId,
    /// The place that a parameter passed by reference stands for.
    pub alias: Option<PlaceId>,
    /// The clock at its declaration. A construct that began earlier has no need to merge it.
    pub birth: u32,
    /// The start of the construct in whose current region it was last journaled.
    pub journaled: u32,
    is_precise: bool,
}

/// An inlined call.
#[derive(Clone, Copy)]
pub struct Frame {
    pub function: FunctionId,
    pub call: Span,
    /// The slot of the result. The locals follow it.
    pub result: SlotId,
}

#[derive(Default)]
pub struct Variables {
    pub slots: Vec<Slot>,
    pub frames: Vec<Frame>,
    /// Slots as they were before their first assignment in each open region.
    pub journal: Vec<(SlotId, Slot)>,
    /// Advances when a region of a construct begins.
    pub clock: u32,
    /// The clock at the start of the innermost construct's current region.
    pub region_start: u32,
    /// The slot of each used global that the host does not supply. The next tells whether it is initialized.
    pub globals: Vec<SlotId>,
    /// `groupshared` variables and specialization constants, which all entry points of a module share.
    shared: Vec<Held>,
}

impl std::ops::Index<SlotId> for Variables {
    type Output = Slot;

    fn index(&self, id: SlotId) -> &Slot {
        &self.slots[id.0 as usize]
    }
}

impl Lowerer<'_> {
    /// A new slot, which holds nothing.
    pub(super) fn temporary(&mut self, ty: TypeId) -> SlotId {
        let birth = self.variables.clock;
        self.variables.slots.push(Slot { held: Held::Unset, ty, alias: None, birth, journaled: 0, is_precise: false });
        SlotId(self.variables.slots.len() as u32 - 1)
    }

    /// Frees a slot and all later ones, and returns what it held.
    pub(super) fn take_temporary(&mut self, slot: SlotId) -> Held {
        let held = self.variables[slot].held;
        self.variables.slots.truncate(slot.0 as usize);
        held
    }

    pub(super) fn set(&mut self, id: SlotId, held: Held) {
        let variables = &mut self.variables;
        let slot = &mut variables.slots[id.0 as usize];
        if slot.birth < variables.region_start && slot.journaled != variables.region_start {
            variables.journal.push((id, *slot));
            slot.journaled = variables.region_start;
        }
        let old = std::mem::replace(&mut slot.held, held);
        if slot.is_precise {
            self.mark_changes_precise(&[old, held]);
        }
    }

    /// Marks what the second of two values has and the first lacks, and returns the second.
    fn mark_changes_precise(&mut self, both: &[Held]) -> Held {
        if self.combine_parts(both, &mut |this, _, both| this.mark_changes_precise(both)).is_none() {
            self.mark_precise(both[1]);
        }
        both[1]
    }

    pub(super) fn mark_precise(&mut self, held: Held) {
        match held {
            Held::Value(value) => self.precise.push(value),
            Held::Memory(pointer) => self.precise.push(self.memory[pointer].base),
            Held::Parts(parts) => (0..parts.len).for_each(|at| self.mark_precise(self.parts.get(parts, at))),
            _ => {}
        }
    }

    pub(super) fn frame(&self) -> Frame {
        self.variables.frames[self.variables.frames.len() - 1]
    }

    pub(super) fn local_slot(&self, local: LocalId) -> SlotId {
        SlotId(self.frame().result.0 + 1 + local.0)
    }

    pub(super) fn declare_local(&mut self, local: LocalId, initial: Held) {
        let function = self.frame().function;
        let (declaration, written) = (
            &self.program[function].locals[local.0 as usize],
            self.effects.function(function).written[local.0 as usize],
        );
        self.declare(self.local_slot(local), declaration, written, initial);
    }

    /// Brings a variable to life. `written` says which of its fields are assigned later.
    pub(super) fn declare(&mut self, id: SlotId, declaration: &Declaration, written: Fields, initial: Held) {
        let ty = declaration.ty;
        let held = if ty.is_numeric() { initial } else { self.give_storage(declaration, ty, written, initial) };
        let slot = &mut self.variables.slots[id.0 as usize];
        (slot.birth, slot.ty, slot.is_precise) =
            (self.variables.clock, ty, declaration.modifiers.has(Modifiers::PRECISE));
        self.set(id, held);
    }

    /// Puts arrays that are written in memory, where any index can reach them, and makes ray queries.
    fn give_storage(&mut self, declaration: &Declaration, ty: TypeId, written: Fields, initial: Held) -> Held {
        let (types, name) = (&self.program.types, self.names.text(declaration.name));
        let traits = types.traits(ty);
        let may_hold_query = traits.opaque && initial == Held::Unset;
        match types.get(ty) {
            Type::Spirv(_) if self.is_inline_object(ty) && !matches!(initial, Held::Query(_)) => {
                let stored = self.value_type(ty);
                Held::Query(self.builder.variable(name, StorageClass::Function, stored))
            }
            _ if !(may_hold_query || traits.arrays && !written.is_empty()) => initial,
            Type::Object(object) if object.kind == ObjectKind::RayQuery => {
                let query = self.builder.module.types.intern(TypeDef::RayQuery);
                Held::Query(self.builder.variable(name, StorageClass::Function, query))
            }
            Type::Array(..) if !traits.opaque => {
                let stored = self.value_type(ty);
                let variable = self.builder.variable(name, StorageClass::Function, stored);
                let pointer = self.pointer_to(variable, ty);
                self.store(pointer, initial);
                Held::Memory(self.memory.add(pointer))
            }
            Type::Array(_, Some(_)) | Type::Struct(_) => self.group_with(ty, &mut |this, index, part_ty| {
                let is_written = written.has(index) || !written.is_empty() && types.fields(ty).is_empty();
                let part = this.part(initial, ty, Pick::Fixed(index));
                this.give_storage(declaration, part_ty, if is_written { Fields::ALL } else { Fields::NONE }, part)
            }),
            _ => initial,
        }
    }

    /// Makes the globals that the entry point uses, and runs their initializers.
    pub(super) fn start_globals(&mut self) {
        let (program, count) = (self.program, self.program.globals.len());
        self.variables.slots.clear();
        self.variables.globals.resize(count, SlotId(0));
        self.variables.shared.resize(count, Held::Unset);
        let is_own = |id: &GlobalId| {
            self.effects.globals[id.0 as usize].is_used && self.resources.roots[id.0 as usize].is_none()
        };
        let mut used: Vec<_> = (0..count as u32).map(GlobalId).filter(is_own).collect();
        for &id in &used {
            self.variables.globals[id.0 as usize] = self.temporary(program[id].declaration.ty);
            let (flag, no) = (self.temporary(TypeId::BOOL), self.builder.boolean(false));
            self.set(flag, Held::Value(no));
        }
        // A function that an initializer calls may have constants of its own, declared later.
        sort::by_key(&mut used, |id| !self.effects.globals[id.0 as usize].is_timeless);
        for id in used {
            self.start_global(id);
        }
    }

    fn start_global(&mut self, id: GlobalId) {
        let (index, global) = (id.0 as usize, &self.program[id]);
        let (declaration, slot) = (&global.declaration, self.variables.globals[index]);
        self.builder.span = declaration.span;
        if global.storage == Storage::Static {
            if let Some(held) = self.inline_variable(declaration) {
                return self.set(slot, held);
            }
            let zero = Held::Value(self.builder.uint(0));
            let initial = match global.initializer {
                Some(initializer) => self.expr(initializer),
                None if matches!(self.program.types.get(declaration.ty), Type::Object(_) | Type::Spirv(_)) => {
                    Held::Unset
                }
                None => self.convert(zero, TypeId::UINT, declaration.ty),
            };
            return self.declare(slot, declaration, self.effects.globals[index].written, initial);
        }
        if self.variables.shared[index] == Held::Unset {
            self.variables.shared[index] = self.shared_global(id);
        }
        let mut held = self.variables.shared[index];
        // naga evaluates all that follows from an override, and refuses the module over some of it, such as a
        // guarded division by zero. It does not look through a variable.
        if let (Held::Value(constant), true) = (held, self.for_wgpu()) {
            let ty = self.builder.ty(constant);
            let variable = self.builder.variable("", StorageClass::Function, ty);
            let pointer = self.pointer_to(variable, declaration.ty);
            self.store(pointer, held);
            held = self.load(pointer);
        }
        self.set(slot, held);
    }

    pub(super) fn shared_global(&mut self, id: GlobalId) -> Held {
        let global = &self.program[id];
        let (name, ty) = (self.names.text(global.declaration.name), global.declaration.ty);
        match global.storage {
            Storage::Specialization(number) => {
                let default = global.initializer.map_or(Held::Unset, |initializer| self.expr(initializer));
                let default = self.value_of(default, ty);
                if !matches!(global.initializer.map(|it| self.program[it].kind), Some(ExprKind::Constant(_)))
                    && !self.builder.is_constant(default)
                {
                    self.error("the default of a specialization constant must be a constant");
                }
                let constant = self.builder.specialization_constant(name, default);
                self.builder.variable_mut(constant).decorate(spirv::Decoration::SpecId, &[number]);
                Held::Value(constant)
            }
            Storage::GroupShared => {
                if self.program.types.traits(ty).opaque {
                    self.error(format!("`{name}` is `groupshared`, so it cannot hold a resource"));
                }
                let GlobalEffects { is_payload, is_atomic, .. } = self.effects.globals[id.0 as usize];
                let class = if is_payload { StorageClass::TaskPayloadWorkgroupEXT } else { StorageClass::Workgroup };
                let pointer = self.group_variable(name, class, ty, is_atomic);
                Held::Memory(self.memory.add(pointer))
            }
            _ if !self.program.types.traits(ty).opaque => {
                let text = format!("`{name}` has an opaque inline type, for which no binding can be made");
                self.error(text).map(|it| it.help("declare it `static`, or give it a `vk::ext_storage_class`"));
                Held::Unset
            }
            _ => Held::Unset,
        }
    }

    /// Keeps the specialization constants that no code uses, as DXC does.
    pub(super) fn keep_specialization_constants(&mut self) {
        for (global, index) in self.program.globals.iter().zip(0..) {
            if matches!(global.storage, Storage::Specialization(_)) {
                let known = self.variables.shared.get(index).copied().filter(|&held| held != Held::Unset);
                if let Held::Value(constant) = known.unwrap_or_else(|| self.shared_global(GlobalId(index as u32))) {
                    self.builder.variable_mut(constant).kept = true;
                }
            }
        }
    }

    pub(super) fn global(&mut self, id: GlobalId) -> Held {
        match self.resources.roots[id.0 as usize] {
            // The name of a block stands for its members.
            Some(node)
                if self
                    .program
                    .types
                    .object(self.program.types.innermost(self.program[id].declaration.ty))
                    .is_none() =>
            {
                self.block_contents(node)
            }
            Some(node) => Held::Resource(node, Value::NONE),
            None => self.variables[self.variables.globals[id.0 as usize]].held,
        }
    }

    pub(super) fn initialize_once(&mut self, id: GlobalId, initializer: ExprId) {
        let slot = self.variables.globals[id.0 as usize];
        let flag = SlotId(slot.0 + 1);
        let done = self.value_of(self.variables[flag].held, TypeId::BOOL);
        let pending = self.builder.unary(crate::types::fold::UnaryOp::Not, done);
        self.when(pending, &mut |this| {
            let (initial, place) = (this.expr(initializer), this.slot_place(slot));
            this.write(place, initial);
        });
        let yes = self.builder.boolean(true);
        self.set(flag, Held::Value(yes));
    }
}
