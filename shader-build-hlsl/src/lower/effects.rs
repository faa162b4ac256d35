//! What each reached function and loop may write. Lowering needs this before it walks them.

use shader_build_reflect::Stage;

use super::Entry;
use super::fields::Fields;
use crate::diagnostics::Diagnostics;
use crate::hash::HashMap;
use crate::hir::{
    Argument, AttributeKind, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Modifiers, Program, Run, StmtId,
    StmtKind, Storage,
};
use crate::source::{Interner, Span};
use crate::types::fold::BinaryOp;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Root {
    Local(u32),
    Global(GlobalId),
}

#[derive(Default)]
pub struct FunctionEffects {
    /// For each local, what is written after its declaration.
    pub written: Vec<Fields>,
    /// The locals that are destinations of atomics.
    pub atomic: Vec<LocalId>,
    /// The statics that it and its callees write.
    pub globals: Vec<(Root, Fields)>,
    /// Whether it or a callee may change anything but its own locals.
    has_effects: bool,
    pub returns: u32,
    /// How many loops that stay loops it has, and calls that reach one.
    plain_loops: u32,
}

#[derive(Default)]
pub struct LoopEffects {
    /// Without the locals that it declares.
    pub writes: Vec<(Root, Fields)>,
    pub breaks: bool,
    pub continues: bool,
    /// Whether DXC would not unroll it: its step is no sum, or a loop that stays runs inside it.
    pub suits_driver: bool,
}

#[derive(Clone, Copy, Default)]
pub struct GlobalEffects {
    pub is_used: bool,
    pub written: Fields,
    /// Whether its initializer calls nothing and reads only such constants, so that its time does not matter.
    pub is_timeless: bool,
    /// Whether an intrinsic takes the whole of it by reference, as `DispatchMesh` takes its payload.
    pub is_payload: bool,
    /// Whether a part of it is the destination of an atomic.
    pub is_atomic: bool,
}

#[derive(Default)]
pub struct Effects {
    functions: Vec<Option<FunctionEffects>>,
    pub loops: HashMap<StmtId, LoopEffects>,
    pub globals: Vec<GlobalEffects>,
    /// Every call in what is reached, of functions and of intrinsics that are not arithmetic.
    pub calls: Vec<ExprId>,
}

impl Effects {
    pub fn of(program: &Program, names: &Interner, entries: &[Entry], diagnostics: &mut Diagnostics) -> Effects {
        let mut effects =
            Effects { globals: vec![GlobalEffects::default(); program.globals.len()], ..Effects::default() };
        effects.functions.resize_with(program.functions.len(), || None);
        let active = vec![false; program.functions.len()];
        let mut walk = Walk { program, names, diagnostics, effects, active, body: Body::default(), depth: 0 };
        for entry in entries {
            let declaration = &program[entry.function].declaration;
            walk.function(entry.function, declaration.span);
            for attribute in &declaration.attributes {
                if let (AttributeKind::PatchConstantFunction(function), Stage::Hull) = (&attribute.kind, entry.stage) {
                    walk.function(*function, attribute.span);
                }
            }
        }
        // An initializer runs even if nothing reads its variable.
        for (global, id) in program.globals.iter().zip((0..).map(GlobalId)) {
            if global.storage == Storage::Static && !global.declaration.modifiers.has(Modifiers::CONST) {
                let has_effects =
                    global.initializer.is_some_and(|it| walk.apart(|walk| walk.expr(it)).effects.has_effects);
                if has_effects {
                    walk.global(id);
                }
            }
        }
        walk.effects
    }

    pub fn reached(&self) -> impl Iterator<Item = FunctionId> {
        (0..).map(FunctionId).zip(&self.functions).filter_map(|(id, effects)| effects.as_ref().map(|_| id))
    }

    pub fn function(&self, id: FunctionId) -> &FunctionEffects {
        static UNREACHED: FunctionEffects = FunctionEffects {
            written: Vec::new(),
            atomic: Vec::new(),
            globals: Vec::new(),
            has_effects: false,
            returns: 0,
            plain_loops: 0,
        };
        self.functions[id.0 as usize].as_ref().unwrap_or(&UNREACHED)
    }
}

/// What is known of the function or initializer being walked.
#[derive(Default)]
struct Body {
    effects: FunctionEffects,
    writes: Vec<(Root, Fields)>,
    declared: Vec<Root>,
    breaks: bool,
    continues: bool,
    depends_on_time: bool,
}

struct Walk<'a> {
    program: &'a Program,
    names: &'a Interner,
    diagnostics: &'a mut Diagnostics,
    effects: Effects,
    active: Vec<bool>,
    body: Body,
    depth: u32,
}

/// One entry for each root, the one first written last.
///
/// That is DXC's order of a loop's phis. Another order can cost a tenth in NVIDIA's register allocator.
fn merged(writes: &[(Root, Fields)]) -> Vec<(Root, Fields)> {
    let (mut merged, mut positions) = (Vec::<(Root, Fields)>::new(), HashMap::default());
    for &(root, fields) in writes {
        let position = *positions.entry(root).or_insert(merged.len());
        match merged.get_mut(position) {
            Some(known) => known.1.add(fields),
            None => merged.push((root, fields)),
        }
    }
    merged.reverse();
    merged
}

impl Walk<'_> {
    fn apart(&mut self, walk: impl FnOnce(&mut Self)) -> Body {
        let outer = std::mem::take(&mut self.body);
        walk(self);
        std::mem::replace(&mut self.body, outer)
    }

    fn function(&mut self, id: FunctionId, call: Span) {
        let (index, function) = (id.0 as usize, &self.program[id]);
        if self.effects.functions[index].is_some() {
            return;
        }
        let name = self.names.text(function.declaration.name);
        if self.active[index] {
            self.diagnostics
                .error(call, format!("`{name}` calls itself, and HLSL has no recursion"))
                .note(function.declaration.span, "it is declared here");
            return;
        }
        if function.body.is_none() && super::inline_spirv::instruction_of(function).is_none() {
            self.diagnostics
                .error(call, format!("`{name}` is declared but never defined"))
                .note(function.declaration.span, "it is declared here");
        }
        self.active[index] = true;
        let mut body = self.apart(|walk| {
            walk.body.effects.written =
                vec![if function.body.is_none() { Fields::ALL } else { Fields::NONE }; function.locals.len()];
            walk.body.effects.has_effects = function.body.is_none();
            match function.body {
                Some(_) if walk.depth > super::DEPTH_LIMIT => {
                    walk.diagnostics.error(
                        call,
                        format!("calls and expressions nest deeper than the limit of {}", super::DEPTH_LIMIT),
                    );
                }
                Some(body) => walk.stmt(body),
                None => {}
            }
        });
        body.writes.retain(|write| matches!(write.0, Root::Global(_)));
        body.effects.globals = merged(&body.writes);
        self.effects.functions[index] = Some(body.effects);
    }

    fn global(&mut self, id: GlobalId) {
        let (index, global) = (id.0 as usize, &self.program[id]);
        if !std::mem::replace(&mut self.effects.globals[index].is_used, true) {
            let body = self.apart(|walk| global.initializer.into_iter().for_each(|initializer| walk.expr(initializer)));
            self.effects.globals[index].is_timeless = !body.depends_on_time;
        }
        let is_fixed = global.declaration.modifiers.has(Modifiers::CONST) && self.effects.globals[index].is_timeless;
        self.body.depends_on_time |= global.storage == Storage::Static && !is_fixed;
    }

    fn stmts(&mut self, run: Run) {
        for &stmt in run.of(&self.program.stmt_lists) {
            self.stmt(stmt);
        }
    }

    fn stmt(&mut self, id: StmtId) {
        self.depth += 1;
        match self.program[id].kind {
            StmtKind::Block(run) => self.stmts(run),
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::Declare(local, initializer) => {
                self.body.declared.push(Root::Local(local.0));
                initializer.into_iter().for_each(|expr| self.expr(expr));
            }
            StmtKind::InitializeOnce(global, expr) => {
                self.expr(expr);
                self.global(global);
                self.record(Root::Global(global), Fields::ALL);
            }
            StmtKind::If { condition, then, otherwise, .. } => {
                self.expr(condition);
                self.stmt(then);
                otherwise.into_iter().for_each(|arm| self.stmt(arm));
            }
            StmtKind::Loop { condition, step, body, hint, .. } => {
                let plain_loops = self.body.effects.plain_loops;
                let (start, outer) = (self.body.writes.len(), (self.body.breaks, self.body.continues));
                let declared = self.body.declared.len();
                (self.body.breaks, self.body.continues) = (false, false);
                condition.into_iter().chain(step).for_each(|expr| self.expr(expr));
                self.stmt(body);
                let (mut writes, declared) = (merged(&self.body.writes[start..]), &mut self.body.declared[declared..]);
                declared.sort_unstable();
                writes.retain(|write| declared.binary_search(&write.0).is_err());
                let Body { breaks, continues, ref mut effects, .. } = self.body;
                let is_geometric = step.is_some_and(|step| {
                    matches!(self.program[step].kind, ExprKind::Update { op, .. } if !matches!(op, BinaryOp::Add | BinaryOp::Subtract))
                });
                let suits_driver = is_geometric || effects.plain_loops > plain_loops;
                effects.plain_loops += u32::from(is_geometric || hint != crate::hir::Hint::Unroll);
                self.effects.loops.insert(id, LoopEffects { writes, breaks, continues, suits_driver });
                (self.body.breaks, self.body.continues) = outer;
            }
            StmtKind::Switch { selector, cases, .. } => {
                let outer = self.body.breaks;
                self.expr(selector);
                cases.of(&self.program.cases).iter().for_each(|case| self.stmts(case.body));
                self.body.breaks = outer;
            }
            StmtKind::Break => self.body.breaks = true,
            StmtKind::Continue => self.body.continues = true,
            StmtKind::Discard => self.body.effects.has_effects = true,
            StmtKind::Return(value) => {
                self.body.effects.returns += 1;
                value.into_iter().for_each(|expr| self.expr(expr));
            }
        }
        self.depth -= 1;
    }

    fn expr(&mut self, id: ExprId) {
        use ExprKind::*;
        let program = self.program;
        self.depth += 1;
        match program.exprs[id.0 as usize].kind {
            Error | Constant(_) | String(_) | Local(_) => {}
            Global(global) => self.global(global),
            Field(a, _) | Swizzle(a, _) | Contents(a) | Heap { index: a, .. } | Unary(_, a) | Convert(a) => {
                self.expr(a)
            }
            Index(a, b) | Binary(_, a, b) | Sequence(a, b) | Texel { image: a, at: b, level: None } => {
                self.expr(a);
                self.expr(b);
            }
            Conditional(a, b, c) | Select(a, b, c) | Texel { image: a, at: b, level: Some(c) } => {
                self.expr(a);
                self.expr(b);
                self.expr(c);
            }
            Assign { target, value } | Update { target, value, .. } => {
                self.expr(target);
                self.expr(value);
                self.write(target, Fields::ALL, false);
            }
            Compose(run) => run.of(&program.expr_lists).iter().for_each(|&part| self.expr(part)),
            Call(function, arguments) => {
                self.effects.calls.push(id);
                self.call(function, arguments, program[id].span);
            }
            Intrinsic(row, arguments) => {
                if !row.is_arithmetic() {
                    self.body.effects.has_effects = true;
                    self.effects.calls.push(id);
                }
                for &argument in arguments.of(&program.arguments) {
                    self.expr(argument.expr());
                    if let (Argument::Reference(_), Global(global)) = (argument, program[argument.expr()].kind) {
                        self.effects.globals[global.0 as usize].is_payload |=
                            !program[global].declaration.ty.is_numeric();
                    }
                    if !matches!(argument, Argument::In(_)) {
                        self.write(argument.expr(), Fields::ALL, matches!(argument, Argument::Reference(_)));
                    }
                }
            }
        }
        self.depth -= 1;
    }

    fn call(&mut self, function: FunctionId, arguments: Run, span: Span) {
        self.function(function, span);
        self.body.depends_on_time = true;
        for (&argument, index) in arguments.of(&self.program.arguments).iter().zip(0..) {
            self.expr(argument.expr());
            let callee = self.effects.function(function);
            let (written, atomic) = (
                callee.written.get(index as usize).copied().unwrap_or_default(),
                callee.atomic.contains(&LocalId(index)),
            );
            match argument {
                Argument::In(_) => {}
                Argument::Out(place, _) => self.write(place, Fields::ALL, atomic),
                Argument::InOut(place, ty) if ty != self.program[place].ty => self.write(place, Fields::ALL, atomic),
                Argument::InOut(place, _) | Argument::Reference(place) => self.write(place, written, atomic),
            }
        }
        let callee = self.effects.function(function);
        self.body.effects.has_effects |= callee.has_effects;
        self.body.effects.plain_loops += callee.plain_loops.min(1);
        self.body.writes.extend_from_slice(&callee.globals);
    }

    fn write(&mut self, place: ExprId, fields: Fields, atomic: bool) {
        match self.program[place].kind {
            _ if fields.is_empty() => {}
            ExprKind::Local(local) => {
                self.body.effects.atomic.extend(atomic.then_some(local));
                self.record(Root::Local(local.0), fields);
            }
            ExprKind::Global(global) => {
                self.effects.globals[global.0 as usize].is_atomic |= atomic;
                self.record(Root::Global(global), fields);
            }
            ExprKind::Field(base, index) => self.write(base, Fields::only(index), atomic),
            // Writing an element of a buffer leaves the variable that names the buffer as it is.
            ExprKind::Index(base, _) if self.program.types.object(self.program[base].ty).is_some() => {
                self.body.effects.has_effects = true
            }
            ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => self.write(base, Fields::ALL, atomic),
            ExprKind::Sequence(_, place)
            | ExprKind::Assign { target: place, .. }
            | ExprKind::Update { target: place, .. } => {
                self.write(place, fields, atomic);
            }
            _ => self.body.effects.has_effects = true,
        }
    }

    fn record(&mut self, root: Root, fields: Fields) {
        match root {
            Root::Local(local) => self.body.effects.written[local as usize].add(fields),
            Root::Global(global) => {
                self.effects.globals[global.0 as usize].written.add(fields);
                self.body.effects.has_effects = true;
            }
        }
        self.body.writes.push((root, fields));
    }
}
