//! The wording of errors about names.

use super::Checker;
use super::names::{Entity, ScopeId};
use crate::diagnostics::nearest;
use crate::source::{Span, Symbol};

/// GLSL's and Metal's names for what HLSL has too.
const FOREIGN_NAMES: [(&str, &str); 22] = [
    ("vec2", "float2"),
    ("vec3", "float3"),
    ("vec4", "float4"),
    ("ivec2", "int2"),
    ("ivec3", "int3"),
    ("ivec4", "int4"),
    ("uvec2", "uint2"),
    ("uvec3", "uint3"),
    ("uvec4", "uint4"),
    ("mat2", "float2x2"),
    ("mat3", "float3x3"),
    ("mat4", "float4x4"),
    ("mix", "lerp"),
    ("fract", "frac"),
    ("mod", "fmod"),
    ("inversesqrt", "rsqrt"),
    ("dFdx", "ddx"),
    ("dFdy", "ddy"),
    ("floatBitsToUint", "asuint"),
    ("uintBitsToFloat", "asfloat"),
    ("barrier", "GroupMemoryBarrierWithGroupSync"),
    ("long", "int64_t"),
];

impl Checker<'_> {
    /// Reports that `name` is not declared in `within`, or anywhere in sight. `what` says what was wanted.
    pub(super) fn report_unknown(&mut self, what: &str, name: Symbol, span: Span, within: Option<ScopeId>) {
        if name.is(Symbol::EMPTY) || self.is_lost(name) || within.is_some_and(|scope| self.scopes[scope].is_damaged) {
            return;
        }
        let text = self.text(name);
        let message = match within {
            Some(scope) if scope != ScopeId::GLOBAL => {
                format!("`{}` has no {what} `{text}`", self.text(self.scopes[scope].name))
            }
            _ => format!("unknown {what} `{text}`"),
        };
        let help = if self.diagnostics.is_full() { None } else { self.advice_for(name, within) };
        let error = self.diagnostics.error(span, message);
        if let Some(help) = help {
            error.help(help);
        }
        // One report for each function is enough.
        if within.is_none() && self.context.function.is_some() {
            self.declare(name, span, Entity::Error);
        }
    }

    /// Whether the name's declaration may have been dropped after a syntax error.
    fn is_lost(&self, name: Symbol) -> bool {
        !self.diagnostics.is_full() && self.ast.skipped_words.binary_search_by_key(&name.0, |word| word.0).is_ok()
    }

    fn advice_for(&self, name: Symbol, within: Option<ScopeId>) -> Option<String> {
        let text = self.text(name);
        if within.is_none() {
            if let Some((_, ours)) = FOREIGN_NAMES.iter().find(|(foreign, _)| *foreign == text) {
                return Some(format!("HLSL calls it `{ours}`"));
            }

            if self.is_declared_later(name) {
                return Some("it is declared further down; move that before this use, or add a prototype".into());
            }
            if let Some(namespace) = self.scopes.namespace_holding(name) {
                return Some(format!("did you mean `{}::{text}`?", self.text(namespace)));
            }
        }
        let visible = self.visible_names(within);
        nearest(text, &mut visible.iter().map(String::as_str)).map(|nearest| format!("did you mean `{nearest}`?"))
    }

    fn is_declared_later(&self, name: Symbol) -> bool {
        use crate::syntax::ast::{Declarator, ItemKind};
        self.ast.items.iter().any(|item| match &item.kind {
            ItemKind::Function(function) => {
                matches!(self.ast[*function].declarator, Declarator { name: own, path: None, .. } if own == name)
            }
            ItemKind::Variables(_, declarators) => declarators.iter().any(|declarator| declarator.name == name),
            _ => false,
        })
    }

    pub(super) fn report_redefinition(&mut self, name: Symbol, span: Span, earlier: Span) {
        let text = format!("`{}` is already defined", self.text(name));
        self.diagnostics.error(span, text).note(earlier, "the earlier definition is here");
    }
}

/// `1 argument`, `2 arguments`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
