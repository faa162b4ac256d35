//! What can be assigned to.

use crate::check::Checker;
use crate::hir::{Declaration, ExprId, ExprKind, Modifiers, Storage};
use crate::source::Span;
use crate::types::{Access, Type};

/// Why something cannot be assigned to.
pub(super) enum ReadOnly {
    /// It failed to check.
    Failed,
    Value,
    Constant(Span),
    Uniform,
    Resource(ExprId),
    RepeatedComponent,
}

impl Checker<'_> {
    pub(super) fn assignability(&self, place: ExprId) -> Result<(), ReadOnly> {
        let declared = |declaration: &Declaration| {
            if declaration.modifiers.has(Modifiers::CONST) { Err(ReadOnly::Constant(declaration.span)) } else { Ok(()) }
        };
        let through = |resource: ExprId| match self.program.types.object(self.type_of(resource)) {
            Some(object) if object.kind.access() == Access::Read => Err(ReadOnly::Resource(resource)),
            _ => Ok(()),
        };
        match self.node(place).kind {
            ExprKind::Local(id) => declared(&self.context.locals.as_slice()[id.0 as usize]),
            ExprKind::Global(id) => match self.program[id].storage {
                Storage::Static | Storage::GroupShared => declared(&self.program[id].declaration),
                _ => Err(ReadOnly::Uniform),
            },
            ExprKind::Field(base, index) => {
                self.assignability(base)?;
                self.program
                    .types
                    .fields(self.type_of(base))
                    .get(index as usize)
                    .map_or(Ok(()), |field| declared(&field.declaration))
            }
            ExprKind::Swizzle(base, swizzle) => {
                let components = swizzle.as_slice();
                if (1..components.len()).any(|at| components[..at].contains(&components[at])) {
                    return Err(ReadOnly::RepeatedComponent);
                }
                self.assignability(base)
            }
            ExprKind::Index(base, _) if !matches!(self.kind_of(self.type_of(base)), Type::Object(_)) => {
                self.assignability(base)
            }
            ExprKind::Index(resource, _) | ExprKind::Texel { image: resource, .. } | ExprKind::Contents(resource) => {
                through(resource)
            }
            ExprKind::Constant(_) => Err(ReadOnly::Constant(Span::default())),
            ExprKind::Error => Err(ReadOnly::Failed),
            _ => Err(ReadOnly::Value),
        }
    }

    /// `false` has been reported.
    pub(super) fn require_assignable(&mut self, place: ExprId) -> bool {
        let Err(reason) = self.assignability(place) else { return true };
        let span = self.node(place).span;
        match reason {
            ReadOnly::Failed => {}
            ReadOnly::Value => self.error(span, "cannot assign to this: it is a computed value, not a variable"),
            ReadOnly::RepeatedComponent => self.error(span, "cannot assign to a swizzle that repeats a component"),
            ReadOnly::Constant(declared) => {
                let error = self.diagnostics.error(span, "cannot assign to a constant");
                if !declared.is_none() {
                    error.note(declared, "it is `const` here");
                }
            }
            ReadOnly::Uniform => {
                let error = self.diagnostics.error(span, "cannot assign to this: the host supplies it");
                error.help("copy it to a local, or declare it `static` if each invocation should have its own");
            }
            ReadOnly::Resource(resource) => {
                let name = self.show(self.type_of(resource));
                let error = self.diagnostics.error(span, format!("cannot assign to this: a `{name}` is read-only"));
                if ["Texture1", "Texture2", "Texture3", "Buffer", "Structured"]
                    .iter()
                    .any(|stem| name.starts_with(stem))
                {
                    error.help(format!("a `RW{name}` can be written"));
                }
            }
        }
        false
    }

    pub(in crate::check) fn is_declared_const(&self, place: ExprId) -> bool {
        matches!(self.assignability(place), Err(ReadOnly::Constant(declared)) if !declared.is_none())
    }

    /// Whether the expression names storage, even if that is read-only.
    pub(super) fn is_place(&self, value: ExprId) -> bool {
        !matches!(self.assignability(value), Err(ReadOnly::Value))
            && !matches!(self.node(value).kind, ExprKind::Constant(_))
    }

    /// As in C++, `++a` and `a = b` can be assigned to. This gives the `a`, and adds the rest to `effects`.
    pub(super) fn split_place(&mut self, value: ExprId, effects: &mut Option<ExprId>) -> ExprId {
        let Some(place) = self.yielded_place(value) else { return value };
        *effects = Some(self.after(*effects, value));
        place
    }

    /// The place that an assignment yields, if naming it a second time does no harm.
    pub(super) fn yielded_place(&self, value: ExprId) -> Option<ExprId> {
        match self.node(value).kind {
            ExprKind::Assign { target, .. } | ExprKind::Update { target, postfix: false, .. } => {
                Some(target).filter(|&target| !self.has_effects(target))
            }
            ExprKind::Sequence(_, last) => self.yielded_place(last),
            _ => None,
        }
    }

    fn has_effects(&self, value: ExprId) -> bool {
        use ExprKind::*;
        let mut found = matches!(self.node(value).kind, Assign { .. } | Update { .. } | Call(..) | Intrinsic(..));
        self.program.for_each_operand(value, &mut |operand| found = found || self.has_effects(operand));
        found
    }

    pub(super) fn after(&mut self, effects: Option<ExprId>, value: ExprId) -> ExprId {
        let Some(effects) = effects else { return value };
        self.add(ExprKind::Sequence(effects, value), self.type_of(value), self.node(value).span)
    }
}
