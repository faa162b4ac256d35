//! Overload resolution: which function a call means, or why it means none.

use super::{Candidate, OverloadsId};
use crate::check::Checker;
use crate::check::report::count;
use crate::hir::{ExprId, FunctionId};
use crate::intrinsics::{self, Mode, Row, TemplateArgument};
use crate::source::{Span, Symbol};
use crate::types::{Shape, TypeId};

/// How many candidates an error lists.
const MAX_LISTED: usize = 8;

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
type Score = (u64, i64);

/// Why a candidate does not fit.
enum Misfit {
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
        let mut width = 0;
        while let Some(candidates) = set.and_then(|set| self.overloads[set.0 as usize].narrowed(&site.types, width)) {
            for candidate in candidates {
                if let Ok((score, id)) = self.try_candidate(site, candidate) {
                    // HLSL has no recursion, so a function that wraps an intrinsic of its own name means the intrinsic.
                    let is_recursive = self.context.function == Some(id) && !rows.is_empty();
                    let last_resort = (score.0 | 1 << 63, score.1);
                    let score = if is_recursive || self.is_out_of_sight(candidate, site) { last_resort } else { score };
                    choice.consider(score, Callee::Function(id));
                }
            }
            if choice.best.is_some() {
                break;
            }
            width += 1;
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

    /// Whether the candidate follows the template that holds the call, and no argument's type could lead to it.
    fn is_out_of_sight(&self, candidate: Candidate, site: &Site) -> bool {
        let horizon = self.scopes[self.context.scope].horizon;
        matches!(candidate, Candidate::Function(id) if id.0 >= horizon.functions && !self.program[id].is_member_or_instance)
            && site.types.iter().all(|ty| matches!(ty.as_numeric(), Some((_, Shape::Scalar))))
    }

    fn row_signature(&mut self, site: &Site, row: &Row) -> Option<intrinsics::Signature> {
        let receiver =
            site.receiver.map(|receiver| self.type_of(receiver)).filter(|&ty| self.program.types.object(ty).is_some());
        let call =
            intrinsics::Call { receiver, template: site.template.as_deref().unwrap_or(&[]), arguments: &site.types };
        row.signature(&call, &mut self.program.types)
    }

    fn try_candidate(&mut self, site: &Site, candidate: Candidate) -> Result<(Score, FunctionId), Misfit> {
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

    fn arguments_cost(&self, site: &Site, parameters: &mut dyn Iterator<Item = (Mode, TypeId)>) -> Result<u64, Misfit> {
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

    fn show_function(&self, id: FunctionId) -> String {
        let parameters =
            self.functions[id.0 as usize].parameters.iter().map(|parameter| (parameter.mode, parameter.ty));
        self.show_signature(self.text(self.program[id].declaration.name), &parameters.collect::<Vec<_>>())
    }

    fn show_signature(&self, name: &str, parameters: &[(Mode, TypeId)]) -> String {
        let show = |&(mode, ty): &(Mode, TypeId)| match mode {
            Mode::Out => format!("out {}", self.show(ty)),
            Mode::InOut => format!("inout {}", self.show(ty)),
            _ => self.show(ty),
        };
        format!("{name}({})", parameters.iter().map(show).collect::<Vec<_>>().join(", "))
    }

    fn show_call(&self, site: &Site) -> String {
        self.show_signature(self.text(site.name), &site.types.iter().map(|&ty| (Mode::In, ty)).collect::<Vec<_>>())
    }

    fn show_misfit(&self, site: &Site, misfit: Misfit, parameters: usize) -> String {
        match misfit {
            Misfit::Count => format!("it takes {}, not {}", count(parameters, "argument"), site.types.len()),
            Misfit::Argument(index, mode, wanted) => {
                let relation = if mode == Mode::In { "does not convert to" } else { "cannot be written back from" };
                format!(
                    "argument {} is `{}`, which {relation} `{}`",
                    index + 1,
                    self.show(site.types[index]),
                    self.show(wanted)
                )
            }
            Misfit::Other(reason) => reason.into(),
        }
    }

    pub(super) fn report_ambiguity(&mut self, site: &Site, functions: [FunctionId; 2]) {
        let notes =
            functions.map(|id| (self.program[id].declaration.span, format!("`{}` fits", self.show_function(id))));
        let error = self.diagnostics.error(site.name_span, format!("the call `{}` is ambiguous", self.show_call(site)));
        for (span, text) in notes {
            error.note(span, text);
        }
        error.help("cast an argument to the type that is meant");
    }

    pub(super) fn report_no_match(&mut self, site: &Site, set: Option<OverloadsId>, rows: &'static [Row]) {
        let candidates = set.map_or(Vec::new(), |set| self.overloads[set.0 as usize].candidates.clone());
        let mut notes = Vec::new();
        for &candidate in candidates.iter().take(MAX_LISTED) {
            let Err(misfit) = self.try_candidate(site, candidate) else { continue };
            let (span, name, parameters) = match candidate {
                Candidate::Function(id) => (
                    self.program[id].declaration.span,
                    self.show_function(id),
                    self.functions[id.0 as usize].parameters.len(),
                ),
                Candidate::Template(id) => {
                    (self.templates[id].span, self.text(site.name).to_owned(), self.template_arity(id))
                }
            };
            notes.push((span, format!("`{name}` does not fit: {}", self.show_misfit(site, misfit, parameters))));
        }
        if candidates.len() > MAX_LISTED {
            notes.push((Span::default(), format!("nor do {} more", candidates.len() - MAX_LISTED)));
        }
        let receiver = site.receiver.and_then(|receiver| self.program.types.object(self.type_of(receiver)));
        for row in rows.iter().filter(|row| row.is_method_of(receiver)).take(MAX_LISTED) {
            let text = match self.row_signature(site, row) {
                Some(signature) => match self.arguments_cost(site, &mut signature.parameters.iter().copied()) {
                    Err(misfit) => {
                        let reason = self.show_misfit(site, misfit, signature.parameters.len());
                        format!("`{}` does not fit: {reason}", self.show_signature(row.name, &signature.parameters))
                    }
                    Ok(_) => continue,
                },
                None => self.describe_row(site, row),
            };
            if notes.iter().all(|(_, known)| *known != text) {
                notes.push((Span::default(), text));
            }
        }
        let error =
            self.diagnostics.error(site.name_span, format!("no function fits the call `{}`", self.show_call(site)));
        for (span, text) in notes {
            error.note(span, text);
        }
    }

    /// What a built-in function would take, for a call that it has no signature for.
    fn describe_row(&mut self, site: &Site, row: &Row) -> String {
        let mut fitting = Vec::new();
        for length in 0..=MAX_LISTED {
            let types = site.types.iter().copied().chain(std::iter::repeat(TypeId::FLOAT)).take(length).collect();
            let trial = Site { types, arguments: Vec::new(), template: site.template.clone(), ..*site };
            fitting.extend(self.row_signature(&trial, row).map(|signature| signature.parameters));
        }
        let (Some(shortest), Some(longest)) = (fitting.first(), fitting.last()) else {
            return format!("the built-in `{}` does not take these types", row.name);
        };
        let more = match longest.len() - shortest.len() {
            0 => String::new(),
            more => format!(", with up to {}", count(more, "further argument")),
        };
        format!("the built-in function is `{}`{more}", self.show_signature(row.name, shortest))
    }
}
