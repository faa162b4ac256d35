//! Overload resolution: which function a call means.

use super::{Candidate, OverloadsId};
use crate::check::Checker;
use crate::hir::{ExprId, FunctionId};
use crate::intrinsics::{self, Mode, Row, TemplateArgument};
use crate::source::{Span, Symbol};
use crate::types::{Shape, TypeId};

/// A call whose arguments are checked.
pub(super) struct Site {
    pub name: Symbol,
    /// The name's place, and the whole call's.
    pub name_span: Span,
    pub span: Span,
    pub receiver: Option<ExprId>,
    /// What stands between angle brackets, if there are any.
    pub template: Option<Vec<TemplateArgument>>,
    pub arguments: Vec<ExprId>,
    pub types: Vec<TypeId>,
}

impl Site {
    /// To a built-in function, `Load<const T>` is `Load<T>`.
    pub fn drop_qualifiers(&mut self) {
        for argument in self.template.as_deref_mut().unwrap_or_default() {
            *argument = argument.unqualified();
        }
    }
}

pub(super) enum Callee {
    Function(FunctionId),
    Intrinsic(&'static Row, intrinsics::Signature),
}

/// Lower is better: the cost of the conversions, then a rank among equals.
pub(super) type Score = (u64, i64);

/// Why a candidate does not fit.
pub(super) enum Misfit {
    Count,
    Argument(usize, Mode, TypeId),
    Other(&'static str),
}

#[derive(Default)]
pub(super) struct Choice {
    pub best: Option<(Score, Callee)>,
    /// A function that is as good as the best.
    pub rival: Option<FunctionId>,
}

impl Choice {
    fn consider(&mut self, score: Score, callee: Callee) {
        match (&self.best, callee) {
            (Some((best, _)), _) if *best < score => {}
            (Some((best, Callee::Function(first))), Callee::Function(other)) if *best == score && *first != other => {
                self.rival = Some(other)
            }
            (Some((best, _)), _) if *best == score => {}
            (_, callee) => *self = Choice { best: Some((score, callee)), rival: None },
        }
    }
}

impl Checker<'_> {
    pub(super) fn choose_callee(&mut self, site: &Site, set: Option<OverloadsId>, rows: &'static [Row]) -> Choice {
        let mut choice = Choice::default();
        if let Some(set) = set {
            self.choose_function(site, set, !rows.is_empty(), &mut choice);
        }
        // A row reads the fields of the types between angle brackets, as in `Load<T>`.
        for argument in site.template.as_deref().filter(|_| !rows.is_empty()).unwrap_or(&[]) {
            if let TemplateArgument::Type(ty) = *argument {
                self.complete(ty, site.name_span);
            }
        }
        for row in rows {
            if let Some(signature) = self.row_signature(site, row)
                && let Ok(cost) = self.arguments_cost(site, &mut signature.parameters.iter().copied())
            {
                choice.consider((cost, i64::MAX), Callee::Intrinsic(row, signature));
            }
        }
        choice
    }

    fn choose_function(&mut self, site: &Site, set: OverloadsId, has_intrinsics: bool, choice: &mut Choice) {
        let mut consider = |this: &mut Self, candidate| {
            if let Ok((score, id)) = this.try_candidate(site, candidate) {
                // HLSL has no recursion, so a function that wraps an intrinsic of its own name means the intrinsic.
                let is_last_resort =
                    has_intrinsics && this.context.function == Some(id) || this.is_out_of_sight(candidate, site);
                choice.consider((score.0 | u64::from(is_last_resort) << 63, score.1), Callee::Function(id));
            }
            choice.best.is_some()
        };
        for is_exact in [true, false] {
            let Some(narrowed) = self.overloads[set.0 as usize].narrowed(&site.types, is_exact) else { break };
            if narrowed.into_iter().fold(false, |_, candidate| consider(self, candidate)) {
                return;
            }
        }
        let (mut index, count) = (0, self.overloads[set.0 as usize].candidates().len());
        while index < count {
            consider(self, self.overloads[set.0 as usize].candidates()[index]);
            index += 1;
        }
    }

    /// Whether the candidate follows the template that holds the call, and no argument's type could lead to it.
    fn is_out_of_sight(&self, candidate: Candidate, site: &Site) -> bool {
        let horizon = self.scopes[self.context.scope].horizon;
        matches!(candidate, Candidate::Function(id) if id.0 >= horizon.functions && !self.program[id].is_member_or_instance)
            && site.types.iter().all(|ty| matches!(ty.as_numeric(), Some((_, Shape::Scalar))))
    }

    pub(super) fn row_signature(&mut self, site: &Site, row: &Row) -> Option<intrinsics::Signature> {
        let receiver =
            site.receiver.map(|receiver| self.type_of(receiver)).filter(|&ty| self.program.types.object(ty).is_some());
        let call =
            intrinsics::Call { receiver, template: site.template.as_deref().unwrap_or(&[]), arguments: &site.types };
        row.signature(&call, &mut self.program.types)
    }

    pub(super) fn try_candidate(&mut self, site: &Site, candidate: Candidate) -> Result<(Score, FunctionId), Misfit> {
        let (id, mut rank) = match candidate {
            Candidate::Function(_) if site.template.is_some() => return Err(Misfit::Other("it is not a template")),
            Candidate::Function(id) => (id, i64::MIN),
            Candidate::Template(template) => {
                let id =
                    self.deduce_call(template, site.template.as_deref().unwrap_or(&[]), &site.types, site.name_span);
                (id.map_err(Misfit::Other)?, -2 * self.template_rank(template))
            }
        };
        let info = &self.functions[id.0 as usize];
        let given = site.types.len();
        if given > info.parameters.len() || info.parameters[given..].iter().any(|parameter| parameter.default.is_none())
        {
            return Err(Misfit::Count);
        }
        if let (Some(_), Some(receiver)) = (info.receiver, site.receiver) {
            rank += i64::from(info.is_const == self.assignability(receiver).is_ok());
        }
        let cost =
            self.arguments_cost(site, &mut info.parameters.iter().map(|parameter| (parameter.mode, parameter.ty)))?;
        Ok(((cost, rank), id))
    }

    pub(super) fn arguments_cost(
        &self,
        site: &Site,
        parameters: &mut dyn Iterator<Item = (Mode, TypeId)>,
    ) -> Result<u64, Misfit> {
        let (mut total, mut index) = (0_u64, 0);
        let types = site.types.as_slice();
        while index < types.len() {
            let Some((mode, wanted)) = parameters.next() else { return Err(Misfit::Count) };
            let given = types[index];
            let cost = match mode {
                _ if given == wanted && matches!(mode, Mode::In) => Some(0),
                Mode::In => self.conversion_cost(given, wanted),
                Mode::Reference => (given == wanted || wanted == TypeId::ERROR).then_some(0),
                // What is no variable costs the most, so that it is reported only if no overload takes a value.
                _ if self.assignability(site.arguments[index]).is_err() => {
                    self.conversion_cost(given, wanted).map(|_| 1 << 60)
                }
                _ if self.path_to_base(given, wanted).is_some() => self.conversion_cost(given, wanted),
                Mode::Out => self.conversion_cost(wanted, given),
                Mode::InOut => {
                    self.conversion_cost(given, wanted).zip(self.conversion_cost(wanted, given)).map(|(a, b)| a + b)
                }
            };
            let Some(cost) = cost else { return Err(Misfit::Argument(index, mode, wanted)) };
            total = total.saturating_add(cost);
            index += 1;
        }
        Ok(total)
    }
}
