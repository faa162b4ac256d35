//! The wording of errors about calls that fit no function, or several.

use super::OverloadsId;
use super::overloads::Candidate;
use super::resolution::{Misfit, Site};
use crate::check::{Checker, count};
use crate::hir::FunctionId;
use crate::intrinsics::{Mode, Row};
use crate::source::Span;
use crate::types::TypeId;

/// How many candidates an error lists.
const MAX_LISTED: usize = 8;

impl Checker<'_> {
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
        let candidates = set.map_or(Vec::new(), |set| self.overloads[set.0 as usize].candidates().to_vec());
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
